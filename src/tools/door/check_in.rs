//! Scans by hand: letting a ticket in or out, and taking that back.

use std::time::Duration;

use jiff::Timestamp;

use super::tickets::Ticket;
use crate::actions::marks;
use crate::clock::{self, Millis};
use crate::pretix::{Path, parse};
use crate::shop::order::Standing;
use crate::toolkit::prelude::*;

/// pretix annuls no older scan.
const UNDO_TIME: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Direction {
    #[default]
    Entry,
    Exit,
}

/// Check a ticket in by hand, as if it had been scanned, or record that its holder has left. Refused
/// if the door would refuse it, unless you set force.
#[derive(Deserialize, JsonSchema)]
pub struct CheckInArgs {
    event: EventSlug,
    /// List id.
    checkin_list_id: Id,
    /// The ticket's id.
    position_id: Id,
    /// entry (default) or exit.
    #[serde(rename = "type")]
    direction: Option<Direction>,
    /// Let it in despite the door's rules.
    #[serde(default)]
    force: bool,
}

pub async fn check_in(cx: Context, args: CheckInArgs) -> Result<Part> {
    let ticket = Ticket::load(&cx, &args.event, args.position_id).await?;
    let Ticket { event, position, order } = &ticket;
    let list = event.find::<CheckinList>(args.checkin_list_id).await?;
    let direction = args.direction.unwrap_or_default();
    let (is_entry, refusals) = (direction == Direction::Entry, refusals(&ticket, &list, direction));
    let can_be_forced = matches!(order.status, OrderStatus::Paid | OrderStatus::Pending);
    if let Some(cause) = refusals.first().filter(|_| !(args.force && can_be_forced)) {
        let advice = match can_be_forced {
            true => "If the organiser wants to let it through all the same, call again with force.",
            false => "Bring its order back first, or issue a new ticket with create_order.",
        };
        let cause = format!("The door refuses {}: {cause}.", position.title());
        return Err(Problem::conflict(cause).next(advice));
    }
    let names = event.names(vec![position.item], Vec::new()).await?;
    let needs_medium = names.item(position.item).is_some_and(|it| it.rules.media_policy.is_some());
    if needs_medium && !args.force {
        return Err(crate::shop::unsupported(say!(unsupported_media_exchange)));
    }
    let has_rules = list.raw["rules"].as_object().is_some_and(|rules| !rules.is_empty());
    let (title, kind) = match (position.title(), &list.name) {
        (ticket, list) if is_entry => (say!(check_in_at, ticket, list), "check-in"),
        (ticket, list) => (say!(check_out_at, ticket, list), "exit"),
    };
    let nonce = Nonce::next(position, list.id)?.to_string();
    let fields = Fields::new(&event.locale)
        .technical("type", direction.to_string())
        .technical("force", args.force)
        .technical("ignore_unpaid", list.include_pending)
        .technical("questions_supported", false)
        .technical("nonce", nonce.as_str());
    let path = list.path.join("positions").key(position.id).join("redeem");
    let step = Step::post(title.clone(), path, fields)?
        .witnessed_by(Probe::object(&position.path, &["checkins.id"]))
        .reports(Verb::Created, kind, &["status"])
        .telling("position_id", position.id.0)
        .marking(MarkKind::Scan, [nonce]);
    let frees_seat = !is_entry && is_released_on_exit(event, position).await?;
    let part = ticket.part(title + ".", &["checkins.id", "blocked"]).await?;
    Ok(part
        .check(Check::fields(order, &["status"]))
        .step(step)
        .when(!refusals.is_empty(), |part| {
            part.fact(say!(door_would_refuse), Text::join(&refusals, "; "))
        })
        .when(has_rules && is_entry && !args.force, |part| part.caution(Caution::DoorHasRules))
        // Whoever may check tickets in unasked may not therefore override the door.
        .when(args.force, |part| {
            part.standing_for("update_checkin_list", Toolset::Door, Class::Guarded)
        })
        .when(frees_seat, |part| part.note(say!(exit_frees_seat)))
        .irreversible(say!(check_in_is_final)))
}

/// Why the door would turn it away, as far as reads can tell.
fn refusals(ticket: &Ticket, list: &CheckinList, direction: Direction) -> Vec<Text> {
    let Ticket { position, order, .. } = ticket;
    let may_be_unpaid = order.status == OrderStatus::Pending
        && !order.require_approval
        && (order.valid_if_pending || list.include_pending);
    let scans = || position.checkins.iter().filter(|scan| scan.list == list.id);
    let is_exit = |scan: &Checkin| scan.direction == "exit";
    let has_left = scans().max_by_key(|scan| scan.datetime.at).is_some_and(is_exit);
    let may_enter = list.allow_multiple_entries
        || scans().all(is_exit)
        || has_left && list.allow_entry_after_exit;
    let (now, is_entry) = (clock::now().timestamp(), direction == Direction::Entry);
    let reasons = [
        (
            order.status != OrderStatus::Paid && !may_be_unpaid,
            say!(door_order_is, status = Standing::of(order.status, order.require_approval)),
        ),
        (!ticket.blocks().is_empty(), say!(door_ticket_blocked)),
        (
            !list.all_products && !list.limit_products.contains(&position.item),
            say!(door_other_product),
        ),
        (list.subevent.is_some_and(|date| Some(date) != position.subevent), say!(door_other_date)),
        (
            is_entry && position.valid_from.as_ref().is_some_and(|it| now < it.at),
            say!(door_too_early),
        ),
        (
            is_entry && position.valid_until.as_ref().is_some_and(|it| it.at < now),
            say!(door_too_late),
        ),
        (is_entry && !may_enter, say!(door_inside_already)),
    ];
    reasons.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
}

async fn is_released_on_exit(event: &Event, ticket: &Position) -> Result<bool> {
    let listing = event.collection::<Quota>().filter("subevent", ticket.subevent);
    let quotas = event.all_in::<Quota>(&listing).await?;
    Ok(quotas.iter().any(|quota| {
        quota.covers(ticket.item, ticket.variation) && quota.raw["release_after_exit"] == true
    }))
}

/// Take back the latest entry or exit that check_in_attendee recorded for a ticket. pretix allows it
/// for 15 minutes, approval included, and never for a scanner's scans.
#[derive(Deserialize, JsonSchema)]
pub struct UndoArgs {
    event: EventSlug,
    /// The ticket's id.
    position_id: Id,
}

pub async fn undo(cx: Context, args: UndoArgs) -> Result<Part> {
    let ticket = Ticket::load(&cx, &args.event, args.position_id).await?;
    let Ticket { event, position, .. } = &ticket;
    let (ours, scans) = (Nonce::start(position.id), scans_of(position)?);
    let ours = marks::scans(cx.store().db(), &event.slug, &ours).await?;
    let standing =
        ours.iter().filter_map(|nonce| Some((nonce, Nonce::parse(nonce)?.scan_among(&scans)?)));
    let Some((nonce, scan)) = standing.max_by_key(|(_, scan)| scan.id) else {
        let cause =
            format!("The {} has no scan that was made through this server.", position.title());
        return Err(Problem::conflict(cause).next(ONLY_IN_PRETIX));
    };
    let last_chance = Millis::from(scan.datetime.at).plus(UNDO_TIME);
    if last_chance < clock::now() {
        let cause = "That scan is more than 15 minutes old, so pretix no longer takes it back.";
        return Err(Problem::conflict(cause).next(ONLY_IN_PRETIX));
    }
    let list = event.find::<CheckinList>(scan.list).await?;
    let title = match (position.title(), &list.name) {
        (ticket, list) if scan.direction == "exit" => say!(undo_exit_at, ticket, list),
        (ticket, list) => say!(undo_check_in_at, ticket, list),
    };
    let fields = Fields::new(&event.locale)
        .technical("lists", [list.id.0])
        .technical("nonce", nonce.as_str());
    let step =
        Step::post(title.clone(), Path::organizer().join("checkinrpc").join("annul"), fields)?
            .witnessed_by(Probe::object(&position.path, &["checkins.id"]))
            .reports(Verb::Deleted, "check-in", &[])
            .telling("position_id", position.id.0)
            .marking(MarkKind::ScanUndone, [nonce.clone()]);
    let part = ticket.part(title + ".", &["checkins.id"]).await?;
    Ok(part
        .fact(say!(scanned_at), event.locale.time(scan.datetime.at))
        .step(step)
        .note(say!(undo_only_until, time = event.locale.time(last_chance.timestamp()))))
}

const ONLY_IN_PRETIX: &str = "Let the holder in with check_in_attendee(force), or ask the organiser to remove the scan in pretix.";

#[derive(Deserialize)]
struct Scan {
    id: u64,
    list: Id,
    datetime: Time,
    #[serde(rename = "type")]
    direction: String,
    device: Option<Id>,
}

fn scans_of(ticket: &Found<Position>) -> Result<Vec<Scan>> {
    parse(ticket.raw["checkins"].clone())
}

/// pretix undoes a scan by its nonce, but never shows one. So ours says which scan it belongs to.
struct Nonce {
    ticket: Id,
    list: Id,
    /// The id of the ticket's scan before it.
    after: u64,
    /// It keeps a scan apart from one that was undone.
    millisecond: i64,
}

impl Nonce {
    fn next(ticket: &Found<Position>, list: Id) -> Result<Self> {
        let after = scans_of(ticket)?.iter().map(|scan| scan.id).max().unwrap_or(0);
        let now: Timestamp = clock::now().timestamp();
        Ok(Self { ticket: ticket.id, list, after, millisecond: now.as_millisecond() })
    }

    fn start(ticket: Id) -> String {
        format!("mcp-{ticket}-")
    }

    fn parse(text: &str) -> Option<Self> {
        let ["mcp", ticket, list, after, millisecond] = text.split('-').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Self {
            ticket: Id(ticket.parse().ok()?),
            list: Id(list.parse().ok()?),
            after: after.parse().ok()?,
            millisecond: millisecond.parse().ok()?,
        })
    }

    fn scan_among<'a>(&self, scans: &'a [Scan]) -> Option<&'a Scan> {
        let next = scans.iter().filter(|scan| scan.id > self.after).min_by_key(|scan| scan.id);
        next.filter(|scan| scan.list == self.list && scan.device.is_none())
    }
}

impl std::fmt::Display for Nonce {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}-{}-{}", Self::start(self.ticket), self.list, self.after, self.millisecond)
    }
}
