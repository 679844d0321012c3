//! What would go wrong for buyers or at the door if an event went on sale as it is.

use crate::clock::DAY;
use crate::shop::door_times::times_in;
use crate::toolkit::prelude::*;

pub fn cautions(event: &Event, lists: &[Found<CheckinList>]) -> Vec<Caution> {
    let settings = &event.settings;
    let is_blank = |key: &str| settings[key].as_str().is_none_or(|text| text.trim().is_empty());
    let has_no_sender = is_blank("invoice_address_from_name") || is_blank("invoice_address_from");
    let gaps = [
        (settings["ticket_download"] != true, Caution::NoTicketDownload),
        (lists.is_empty(), Caution::NoCheckinList),
        (settings["invoice_generate"] != "False" && has_no_sender, Caution::NoInvoiceSender),
    ];
    // "From the evening before" is an ordinary rule, so only older times count.
    let eve = event.date_from.at.saturating_sub(DAY).unwrap_or(event.date_from.at);
    let outdated = lists
        .iter()
        .filter(|list| times_in(&list.raw["rules"]).iter().max().is_some_and(|last| *last < eve));
    let outdated = outdated.map(|list| Caution::DoorTimesPassed { list: list.name.clone() });
    gaps.into_iter()
        .filter_map(|(is_so, caution)| is_so.then_some(caution))
        .chain(outdated)
        .collect()
}
