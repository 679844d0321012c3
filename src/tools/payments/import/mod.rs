//! Matching the lines of a bank statement to orders.

mod booked;
mod debits;
mod finder;
mod ledger;
mod overlap;
mod reference;
mod unbooked;

use std::collections::{BTreeMap, HashMap};

use self::debits::Debit;
use self::finder::{Finder, MOST_SEARCHED, Match};
use self::ledger::{Credit, Ledger};
use self::unbooked::{Concern, Unbooked};
use super::statement::{self, DateOrder, Line, Transfer, squeezed};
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
    let debits = list_debits(&mut finder, &debits, &mut unbooked).await?;
    let mut parts = Vec::new();
    for (event, orders) in assign(&mut finder, &incoming, &mut unbooked).await? {
        let debits = debits.iter().filter_map(|(line, transfer, named)| {
            let own = named.iter().filter(|one| one.event == event);
            let codes = Vec::from_iter(own.map(|one| one.code.clone()));
            let debit = Debit { place: line.place, transfer, codes };
            (named.is_empty() || !debit.codes.is_empty()).then_some(debit)
        });
        let event = finder.event(event).ok_or_else(|| Problem::internal("a match has no event"))?;
        let mut ledger = Ledger::open(&cx, event, debits.collect(), args.send_email).await?;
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
    }
    let count = debits.iter().filter(|(.., named)| !named.is_empty()).count();
    if count > 0 {
        first.effects.notes.push(say!(bank_debits_name_orders, count));
    }
    if incoming.iter().any(|(line, _)| line.has_own_iban) {
        first.effects.notes.push(say!(bank_own_iban));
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
fn transfers<'a>(lines: &'a [Line], unbooked: &mut Unbooked) -> Vec<(&'a Line, &'a Transfer)> {
    let (mut kept, mut firsts) = (Vec::new(), HashMap::new());
    for line in lines {
        let transfer = match &line.transfer {
            Ok(transfer) => transfer,
            Err(flaw) => {
                unbooked.add(line.place, None, (Concern::Unreadable, flaw.clone()));
                continue;
            }
        };
        let words =
            [&transfer.reference, &transfer.payer.name].map(|value| squeezed(value.reveal()));
        let first: &Line =
            firsts.entry((transfer.day, transfer.amount.hundredths(), words)).or_insert(line);
        if first.section != line.section {
            let concern = if is_expense(transfer) { Concern::Expense } else { Concern::Settled };
            let reason = say!(bank_repeats, place = first.place.name());
            unbooked.add(line.place, Some(transfer), (concern, reason));
        } else if transfer.is_reversal && transfer.amount.is_positive() {
            unbooked.add(line.place, Some(transfer), (Concern::NoOrder, say!(bank_reversal)));
        } else {
            kept.push((line, transfer));
        }
    }
    kept
}

fn is_expense(transfer: &Transfer) -> bool {
    !transfer.amount.is_positive() && !transfer.is_reversal
}

/// Each with the orders that it names.
async fn list_debits<'a>(
    finder: &mut Finder<'_>,
    debits: &[(&'a Line, &'a Transfer)],
    unbooked: &mut Unbooked,
) -> Result<Vec<(&'a Line, &'a Transfer, Vec<Match>)>> {
    let mut all = Vec::new();
    for &(line, debit) in debits {
        let named = finder.orders_in(&debit.reference).await?;
        let doubt = if !named.is_empty() {
            (Concern::Order, say!(bank_debit_names_order, orders = finder.names(&named)))
        } else if is_expense(debit) {
            (Concern::Expense, say!(bank_debit))
        } else {
            (Concern::Order, say!(bank_reversed_credit))
        };
        unbooked.add(line.place, Some(debit), doubt);
        all.push((line, debit, named));
    }
    Ok(all)
}

async fn assign<'a>(
    finder: &mut Finder<'_>,
    incoming: &[(&Line, &'a Transfer)],
    unbooked: &mut Unbooked,
) -> Result<Credits<'a>> {
    let mut credits = Credits::new();
    for &(&Line { place, section, .. }, transfer) in incoming {
        match &finder.orders_in(&transfer.reference).await?[..] {
            [] => {
                unbooked.add(place, Some(transfer), (Concern::NoOrder, say!(bank_names_no_order)))
            }
            [Match { event, code, is_bare }] => {
                let orders = credits.entry(*event).or_default();
                let credit = Credit { place, section, transfer, is_bare: *is_bare };
                match orders.iter_mut().find(|(known, _)| known == code) {
                    Some((_, own)) => own.push(credit),
                    None => orders.push((code.clone(), vec![credit])),
                }
            }
            several => {
                let reason = say!(bank_names_several_orders, orders = finder.names(several));
                unbooked.add(place, Some(transfer), (Concern::Order, reason));
            }
        }
    }
    Ok(credits)
}
