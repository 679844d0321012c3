//! Matching the lines of a bank statement to orders.

mod booked;
mod finder;
mod ledger;
mod reference;
mod unbooked;

use std::collections::{BTreeMap, HashMap};

use self::finder::{Finder, MOST_SEARCHED, Match};
use self::ledger::{Credit, Ledger};
use self::unbooked::Unbooked;
use super::statement::{self, DateOrder, Line, Place, Transfer, squeezed};
use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::shared::orders::yes;

const MOST_CHARS: usize = 2_000_000;

/// Book the incoming transfers of a bank statement, up to 5,000 lines, on the orders that their
/// references name. Doubtful lines stay unbooked, with the reason. Nothing is booked twice.
#[derive(Deserialize, JsonSchema)]
pub struct ImportArgs {
    /// The file's text, unchanged: CSV with its headings, CAMT.053 or MT940.
    #[schemars(length(min = 1, max = MOST_CHARS))]
    statement: Personal,
    /// Only this event's orders. Default: all events.
    event: Option<EventSlug>,
    /// For dates like 01/02/2027, if the statement does not show it.
    date_order: Option<DateOrder>,
    /// Mail a confirmation to buyers whose orders turn paid.
    #[serde(default = "yes")]
    send_email: bool,
}

/// The credits of each order, by its event's place in the finder.
type Credits<'a> = BTreeMap<usize, Vec<(OrderCode, Vec<Credit<'a>>)>>;

pub fn measure(arguments: &serde_json::Value) -> Size {
    let lines = statement::read(arguments["statement"].as_str().unwrap_or_default(), None);
    Size { changes: lines.map_or(1, |lines| lines.len()), new: 0 }
}

pub async fn import(cx: Context, args: ImportArgs) -> Result<Plan> {
    let mut finder = Finder::new(&cx, args.event.as_ref()).await?;
    let lines = statement::read(args.statement.reveal(), args.date_order)?;
    let mut unbooked = Unbooked::default();
    let (incoming, debits): (Vec<_>, Vec<_>) =
        transfers(&lines, &mut unbooked).into_iter().partition(|(_, one)| one.amount.is_positive());
    for (place, debit) in &debits {
        let reason = if debit.is_reversal { say!(bank_reversed_credit) } else { say!(bank_debit) };
        unbooked.add(*place, Some(debit), reason);
    }
    let mut parts = Vec::new();
    for (event, orders) in assign(&mut finder, &incoming, &mut unbooked).await? {
        let event = finder.event(event).ok_or_else(|| Problem::internal("a match has no event"))?;
        let mut ledger = Ledger::open(&cx, event, &debits, args.send_email).await?;
        for (code, credits) in orders {
            parts.extend(ledger.book(&code, credits, &mut unbooked).await?);
        }
    }
    let (orders, left) = (say!(count_order, count = parts.len()), unbooked.count());
    let mut summary = say!(bank_book_statement, count = lines.len() - left, orders);
    let Some(first) = parts.first_mut() else { return Err(unbooked.refusal()) };
    if left > 0 {
        summary = summary + " " + say!(bank_lines_stay_unbooked, count = left);
        first.tables.push(unbooked.table());
        first.effects.notes.push(say!(bank_where_unbooked_are));
    }
    if incoming.iter().any(|(_, transfer)| transfer.currency.is_none()) {
        first.effects.notes.push(say!(bank_names_no_currency));
    }
    if left > 0 && finder.leaves_events_out() {
        first.effects.notes.push(say!(bank_events_left_out, most = MOST_SEARCHED));
    }
    Ok(Plan::bulk(summary, parts))
}

/// Those that could be read. Where statements that were pasted together overlap, the first counts.
fn transfers<'a>(lines: &'a [Line], unbooked: &mut Unbooked) -> Vec<(Place, &'a Transfer)> {
    let (mut kept, mut firsts) = (Vec::new(), HashMap::new());
    for line in lines {
        let transfer = match &line.transfer {
            Ok(transfer) => transfer,
            Err(flaw) => {
                unbooked.add(line.place, None, flaw.clone());
                continue;
            }
        };
        let words =
            [&transfer.reference, &transfer.payer.name].map(|value| squeezed(value.reveal()));
        let first: &Line =
            firsts.entry((transfer.day, transfer.amount.hundredths(), words)).or_insert(line);
        if first.section != line.section {
            unbooked.add(
                line.place,
                Some(transfer),
                say!(bank_repeats, place = first.place.name()),
            );
        } else if transfer.is_reversal && transfer.amount.is_positive() {
            unbooked.add(line.place, Some(transfer), say!(bank_reversal));
        } else {
            kept.push((line.place, transfer));
        }
    }
    kept
}

async fn assign<'a>(
    finder: &mut Finder<'_>,
    incoming: &[(Place, &'a Transfer)],
    unbooked: &mut Unbooked,
) -> Result<Credits<'a>> {
    let mut credits = Credits::new();
    for &(place, transfer) in incoming {
        match &finder.orders_in(&transfer.reference).await?[..] {
            [] => unbooked.add(place, Some(transfer), say!(bank_names_no_order)),
            [Match { event, code, is_bare }] => {
                let orders = credits.entry(*event).or_default();
                let credit = Credit { place, transfer, is_bare: *is_bare };
                match orders.iter_mut().find(|(known, _)| known == code) {
                    Some((_, own)) => own.push(credit),
                    None => orders.push((code.clone(), vec![credit])),
                }
            }
            several => {
                let name = |one: &Match| {
                    let slug = finder.event(one.event).map_or("", |event| event.slug.as_str());
                    format!("{}-{}", slug.to_uppercase(), one.code)
                };
                let orders = first_few(several.iter().map(name), 5);
                unbooked.add(place, Some(transfer), say!(bank_names_several_orders, orders));
            }
        }
    }
    Ok(credits)
}
