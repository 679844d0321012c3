//! The lines of a statement that are not booked, each with its reason.

use crate::domain::say;
use crate::toolkit::prelude::*;
use crate::tools::payments::statement::{Place, Transfer};

/// So many are named in an error.
const NAMED: usize = 40;

#[derive(Default)]
pub struct Unbooked(Vec<Entry>);

/// What a line is about. Those that most need a person are listed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Order,
    Unreadable,
    /// It is in pretix already, or another line stands for it.
    Settled,
    NoOrder,
    /// Money that went out for something else.
    Expense,
}

pub type Doubt = (Concern, Text);

struct Entry {
    concern: Concern,
    place: Place,
    /// Its date, amount, payer and reference.
    details: [Text; 4],
    reason: Text,
}

impl Unbooked {
    pub fn add(&mut self, place: Place, transfer: Option<&Transfer>, (concern, reason): Doubt) {
        let is_private = concern == Concern::Expense;
        let details =
            transfer.map(|Transfer { day, amount, currency, payer, reference, .. }| {
                let amount =
                    currency.as_ref().map_or(Text::decimal(amount), |own| own.show(*amount));
                // Wages and rent are none of the shop's business.
                let shown = |value: &Personal| {
                    if is_private || value.is_empty() { Text::default() } else { value.into() }
                };
                [Time::day(*day), amount, shown(&payer.name), shown(reference)]
            });
        self.0.push(Entry { concern, place, details: details.unwrap_or_default(), reason });
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    fn sorted(mut self) -> impl Iterator<Item = Entry> {
        self.0.sort_by_key(|entry| (entry.concern, entry.place));
        self.0.into_iter()
    }

    pub fn table(self) -> Table {
        let columns = [
            say!(bank_place),
            say!(date),
            say!(payment_amount),
            say!(bank_payer),
            say!(bank_reference),
            say!(bank_reason),
        ];
        let row = |entry: Entry| {
            [entry.place.name()].into_iter().chain(entry.details).chain([entry.reason]).collect()
        };
        Table::new(say!(bank_unbooked), columns, self.sorted().map(row).collect()).about_plan()
    }

    /// For a statement of which nothing can be booked.
    pub fn refusal(self) -> Problem {
        let more = self.count().saturating_sub(NAMED);
        let named = self.sorted().take(NAMED).map(|entry| entry.place.name() + ": " + entry.reason);
        let lines = [say!(bank_nothing_to_book)].into_iter().chain(named);
        let more = (more > 0).then(|| say!(bank_more_lines, count = more));
        Problem::conflict(Text::join(lines.chain(more), "\n")).next(
            "Mend what a line names, or tell the organiser. record_payment books a single transfer \
             whose order is known.",
        )
    }
}
