//! What a change does beyond its fields: to money, to inboxes, and for good.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::domain::{Currency, Money, Text, count_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    Refund,
    GiveAway,
    MarkedPaid,
    Canceled,
    OwedToBuyer,
    OwedByBuyer,
}

impl Flow {
    pub fn label(self) -> &'static str {
        match self {
            Self::Refund => "refund",
            Self::GiveAway => "give-away at most",
            Self::MarkedPaid => "booked as paid",
            Self::Canceled => "in cancelled sales",
            Self::OwedToBuyer => "left to pay back",
            Self::OwedByBuyer => "left to collect",
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Effects {
    pub money: Vec<(Flow, Currency, Money)>,
    /// One entry a mail.
    pub mail_to: Vec<Text>,
    /// At most so many messages of a nudge, to people who are not named.
    #[serde(default)]
    pub nudges: u32,
    pub irreversible: Vec<String>,
    /// What the approver should know besides.
    pub notes: Vec<String>,
    /// What a voucher hands out; on a real event, any of it needs approval.
    pub gives_away: Vec<String>,
    /// The order whose link is mailed again.
    pub resends: Option<String>,
}

/// The effects of all parts of a plan, added up.
#[derive(Default)]
pub struct Totals<'a> {
    money: BTreeMap<(Flow, &'a Currency), Money>,
    mail_to: Vec<&'a Text>,
    nudges: usize,
    pub irreversible: Vec<&'a str>,
    pub notes: Vec<&'a str>,
}

impl<'a> Totals<'a> {
    pub(super) fn of(all: impl Iterator<Item = &'a Effects>) -> Self {
        let add_new = |known: &mut Vec<&'a str>, lines: &'a [String]| {
            for line in lines {
                if !known.contains(&line.as_str()) {
                    known.push(line);
                }
            }
        };
        let mut totals = Self::default();
        for effects in all {
            for (flow, currency, amount) in &effects.money {
                let sum = totals.money.entry((*flow, currency)).or_default();
                *sum += *amount;
            }
            totals.mail_to.extend(&effects.mail_to);
            totals.nudges += effects.nudges as usize;
            add_new(&mut totals.irreversible, &effects.irreversible);
            add_new(&mut totals.notes, &effects.notes);
        }
        totals
    }

    /// Each sum with what it stands for, such as `("20.00 EUR", "refund")`.
    pub fn money(&self) -> Vec<(String, &'static str)> {
        self.money.iter().map(|((flow, unit), sum)| (unit.show(*sum), flow.label())).collect()
    }

    pub fn mails(&self) -> usize {
        self.mail_to.len() + self.nudges
    }

    pub fn mail(&self) -> Text {
        const NAMED: usize = 3;
        let named = Text::join(self.mail_to.iter().take(NAMED).map(|to| (*to).clone()), ", ");
        let start = Text::from(format!("{} to ", count_of(self.mail_to.len(), "mail"))) + named;
        match self.mail_to.len() {
            0 if self.nudges > 0 => format!("At most {}", count_of(self.nudges, "message")).into(),
            0 => "None".into(),
            1..=NAMED => start,
            all => start + format!(" and {} more", all - NAMED),
        }
    }
}
