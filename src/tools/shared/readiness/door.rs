//! What keeps ticket holders from getting in.

use super::Inspection;
use super::Stops::Entry;
use crate::clock::DAY;
use crate::shop::door_times::times_in;
use crate::toolkit::prelude::*;

impl Inspection {
    pub(super) fn door(&mut self, lists: &[Found<CheckinList>]) {
        let event = self.shop.event.clone();
        let is_downloadable = event.settings["ticket_download"] == true;
        self.note(
            !is_downloadable,
            Entry,
            say!(caution_no_ticket_download),
            "Set ticket_download with update_event_settings.",
        );
        let makes_tickets = |plugin: &String| {
            plugin.ends_with(".ticketoutputpdf") || !plugin.starts_with("pretix.plugins.")
        };
        self.note(is_downloadable && !event.plugins.iter().any(makes_tickets), Entry, say!(no_ticket_plugin), "Switch ticketoutputpdf on with set_event_plugins. A person must then enable it under Tickets in pretix.");
        let ticketless =
            self.sold_where(|item, _| item.admission && item.raw["generate_tickets"] == false);
        self.note_of(
            ticketless,
            Entry,
            |products| say!(products_make_no_ticket, products),
            "A person must change that on the product in pretix.",
        );
        self.note(
            lists.is_empty(),
            Entry,
            say!(caution_no_check_in_list),
            "Add one with create_checkin_list.",
        );
        let unlisted = self.sold_where(|item, (.., date)| {
            let admits = |list: &Found<CheckinList>| {
                (list.all_products || list.limit_products.contains(&item.id))
                    && list.subevent.is_none_or(|own| Some(own) == date)
            };
            item.admission && !lists.is_empty() && !lists.iter().any(admits)
        });
        self.note_of(
            unlisted,
            Entry,
            |products| say!(products_on_no_list, products),
            "Add them with update_checkin_list or create_checkin_list.",
        );
        let lapsed = self.sold_where(|item, (.., date)| {
            let date = self.shop.names.subevent(date);
            let (start, end) =
                date.map_or((&event.date_from, &event.date_to), |it| (&it.date_from, &it.date_to));
            let last =
                end.as_ref().map_or(start.at.saturating_add(DAY).unwrap_or(start.at), |end| end.at);
            let rules = &item.rules;
            rules.validity_mode.as_deref() == Some("fixed")
                && (rules.validity_fixed_until.as_ref().is_some_and(|until| until.at < start.at)
                    || rules.validity_fixed_from.as_ref().is_some_and(|from| from.at > last))
        });
        self.note_of(
            lapsed,
            Entry,
            |products| say!(products_valid_otherwise, products),
            "A person must change their validity in pretix.",
        );
        // "From the evening before" is an ordinary rule, so only older times count.
        let eve = event.date_from.at.saturating_sub(DAY).unwrap_or(event.date_from.at);
        for list in lists {
            let is_outdated =
                times_in(&list.raw["rules"]).iter().max().is_some_and(|last| *last < eve);
            self.note(
                is_outdated,
                Entry,
                say!(caution_door_times_passed, list = list.name),
                "A person must change its rules in pretix.",
            );
        }
    }
}
