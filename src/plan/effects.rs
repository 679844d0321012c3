//! What a change does to money, tickets, inboxes and documents. Only `diff` works these out.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::{Counted, Message, first_few};
use crate::domain::{Currency, Money, Text, say};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    Refund,
    GiveAway,
    MarkedPaid,
    Canceled,
    /// Their price, which a fee or an earlier credit can make more than [`Self::Canceled`].
    CanceledTickets,
    OwedToBuyer,
    OwedByBuyer,
    /// The price of tickets that the door stops admitting, though they are not cancelled.
    Voided,
    /// What is unpaid on an order whose tickets work.
    OnCredit,
    GiftCards,
    OffGiftCards,
    /// It could be any of the others.
    Unknown,
}

impl Flow {
    pub fn label(self) -> Text {
        match self {
            Self::Refund => say!(flow_refund),
            Self::GiveAway => say!(flow_give_away),
            Self::MarkedPaid => say!(flow_marked_paid),
            Self::Canceled => say!(flow_canceled),
            Self::CanceledTickets => say!(flow_canceled_tickets),
            Self::OwedToBuyer => say!(flow_owed_to_buyer),
            Self::OwedByBuyer => say!(flow_owed_by_buyer),
            Self::Voided => say!(flow_voided),
            Self::OnCredit => say!(flow_on_credit),
            Self::GiftCards => say!(flow_gift_cards),
            Self::OffGiftCards => say!(flow_off_gift_cards),
            Self::Unknown => say!(flow_unknown),
        }
    }
}

/// An amount, as far as it can be known beforehand.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Sum {
    Known(Money),
    /// It depends on something that pretix does not show.
    UpTo {
        up_to: Money,
    },
    /// Above every bound.
    Unpriced,
}

impl Sum {
    pub const ZERO: Self = Self::Known(Money::ZERO);

    /// The most that it can be.
    pub fn most(self) -> Option<Money> {
        match self {
            Self::Known(most) | Self::UpTo { up_to: most } => Some(most),
            Self::Unpriced => None,
        }
    }

    pub fn show(self, currency: &Currency) -> Text {
        match self {
            Self::Known(amount) => currency.show(amount),
            Self::UpTo { up_to } => say!(up_to_amount, amount = currency.show(up_to)),
            Self::Unpriced => say!(an_unknown_amount),
        }
    }
}

impl Add for Sum {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other, self.most().zip(other.most())) {
            (Self::Known(a), Self::Known(b), _) => Self::Known(a + b),
            (_, _, Some((a, b))) => Self::UpTo { up_to: a + b },
            _ => Self::Unpriced,
        }
    }
}

/// What a policy rule can name in `effects`.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Effect {
    Refund,
    GiveAway,
    MarkPaid,
    CancelTickets,
    VoidTickets,
    AdmitUnpaid,
    GiftCard,
    IssueTickets,
    Invoice,
    Mail,
    ChangePrices,
    ChangeDoor,
}

impl Effect {
    /// The sums that a rule's bounds apply to.
    pub fn flows(self) -> &'static [Flow] {
        match self {
            Self::Refund => &[Flow::Refund],
            Self::GiveAway => &[Flow::GiveAway],
            Self::MarkPaid => &[Flow::MarkedPaid],
            Self::CancelTickets => &[Flow::Canceled, Flow::CanceledTickets],
            Self::VoidTickets => &[Flow::Voided],
            Self::AdmitUnpaid => &[Flow::OnCredit],
            Self::GiftCard => &[Flow::GiftCards, Flow::OffGiftCards],
            Self::IssueTickets
            | Self::Invoice
            | Self::Mail
            | Self::ChangePrices
            | Self::ChangeDoor => &[],
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Effects {
    pub money: Vec<(Flow, Currency, Sum)>,
    /// One entry a mail.
    pub mail_to: Vec<Text>,
    /// Mails that depend on a setting which pretix does not show.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub may_mail_to: Vec<Text>,
    /// At most so many people on the waiting list get a voucher when pretix next looks.
    #[serde(default)]
    pub waiting_list_offers: u32,
    /// At most so many messages of a nudge, to people who are not named.
    #[serde(default)]
    pub nudges: u32,
    /// For each of pretix's scheduled mails, how many it would send with today's orders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scheduled_mails: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    /// What may happen besides, depending on something that pretix does not show.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible: Vec<Message>,
    /// The planner's own words, like `notes`. Policy reads neither.
    pub irreversible: Vec<Text>,
    pub notes: Vec<Text>,
    /// What a voucher hands out; on a real event, any of it needs approval.
    pub gives_away: Vec<Text>,
    /// The order whose link is mailed again.
    pub resends: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint: Option<Joint>,
}

/// Marks one of several parts on the same order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Joint {
    /// Its path.
    pub order: String,
    /// On the last of them: the sums and counts that stand for all of them in the totals.
    pub together: Option<Box<Effects>>,
}

impl Effects {
    /// Those of a change that nothing has been worked out for.
    pub fn unknown(currency: &Currency) -> Self {
        Self { money: vec![(Flow::Unknown, currency.clone(), Sum::Unpriced)], ..Self::default() }
    }

    pub fn has(&self, flow: Flow) -> bool {
        self.money.iter().any(|(own, ..)| *own == flow)
    }

    /// At most.
    pub fn mails(&self) -> usize {
        let unnamed = self.waiting_list_offers as usize + self.nudges as usize;
        self.mail_to.len() + self.may_mail_to.len() + unnamed + scheduled(&self.scheduled_mails)
    }

    /// All that it does or may do.
    pub fn kinds(&self) -> BTreeSet<Effect> {
        let all = <Effect as strum::VariantArray>::VARIANTS.iter().copied();
        let moves = |effect: &Effect| {
            self.has(Flow::Unknown) || effect.flows().iter().any(|flow| self.has(*flow))
        };
        let told = self.messages.iter().chain(&self.possible).filter_map(|message| match message {
            Message::Price { .. } => Some(Effect::ChangePrices),
            Message::Count(what, _) => match what {
                Counted::TicketsIssued => Some(Effect::IssueTickets),
                Counted::TicketsCanceled => Some(Effect::CancelTickets),
                Counted::DoorRefuses => Some(Effect::VoidTickets),
                Counted::InvoicesIssued | Counted::InvoicesCanceled => Some(Effect::Invoice),
                Counted::DoorsChanged | Counted::ForcedEntries | Counted::ScannersAdded => {
                    Some(Effect::ChangeDoor)
                }
                Counted::DiscountsChanged | Counted::AddonsChanged | Counted::BundlesChanged => {
                    Some(Effect::ChangePrices)
                }
                _ => None,
            },
            _ => None,
        });
        let mut kinds: BTreeSet<Effect> = all.filter(moves).chain(told).collect();
        kinds.extend((self.mails() > 0).then_some(Effect::Mail));
        kinds.extend((!self.gives_away.is_empty()).then_some(Effect::GiveAway));
        kinds
    }
}

/// The effects of all parts of a plan, added up.
#[derive(Default)]
pub struct Totals<'a> {
    money: BTreeMap<(Flow, &'a Currency), Sum>,
    mail_to: Vec<&'a Text>,
    may_mail_to: Vec<&'a Text>,
    waiting_list_offers: usize,
    nudges: usize,
    scheduled_mails: Vec<u32>,
    /// What happens to people, tickets and documents.
    pub results: Vec<Text>,
    pub possible: Vec<Text>,
    pub irreversible: Vec<Text>,
    pub notes: Vec<Text>,
}

impl<'a> Totals<'a> {
    pub fn of(all: impl Iterator<Item = (&'a Effects, &'a super::Scope)>) -> Self {
        let add_new = |known: &mut Vec<Text>, line: &Text| {
            if !known.iter().any(|old| old == line) {
                known.push(line.clone());
            }
        };
        let mut totals = Self::default();
        let (mut certain, mut possible) = (BTreeMap::new(), BTreeMap::new());
        let all: Vec<_> = all.collect();
        let joints = all.iter().filter_map(|(effects, _)| effects.joint.as_ref());
        let completed: BTreeSet<&String> =
            joints.filter(|joint| joint.together.is_some()).map(|joint| &joint.order).collect();
        for (effects, scope) in all {
            let counted = match effects.joint.as_ref().filter(|it| completed.contains(&it.order)) {
                Some(joint) => joint.together.as_deref(),
                None => Some(effects),
            };
            let unpriced = effects.money.iter().filter(|(flow, ..)| *flow == Flow::Unknown);
            let priced = counted.iter().flat_map(|counted| &counted.money);
            for (flow, currency, amount) in priced.chain(unpriced) {
                let sum = totals.money.entry((*flow, currency)).or_insert(Sum::ZERO);
                *sum = *sum + *amount;
            }
            totals.mail_to.extend(&effects.mail_to);
            totals.may_mail_to.extend(&effects.may_mail_to);
            totals.waiting_list_offers += effects.waiting_list_offers as usize;
            totals.nudges += effects.nudges as usize;
            totals.scheduled_mails.extend(&effects.scheduled_mails);
            effects.irreversible.iter().for_each(|line| add_new(&mut totals.irreversible, line));
            effects.notes.iter().for_each(|line| add_new(&mut totals.notes, line));
            for message in effects.messages.iter().chain(&effects.possible) {
                if let Message::Caution(caution) = message {
                    add_new(&mut totals.notes, &caution.sentence(&scope.locale()));
                }
            }
            let Some(counted) = counted else { continue };
            for (messages, counts) in
                [(&counted.messages, &mut certain), (&counted.possible, &mut possible)]
            {
                for message in messages {
                    if let Message::Count(what, count) = message {
                        *counts.entry(*what).or_insert(0) += count;
                    }
                }
            }
        }
        let sentences = |counts: BTreeMap<Counted, u64>| {
            counts.into_iter().map(|(what, count)| what.sentence(count)).collect()
        };
        Self { results: sentences(certain), possible: sentences(possible), ..totals }
    }

    /// Each sum with what it stands for, such as `("20.00 EUR", "refund")`.
    pub fn money(&self) -> Vec<(Text, Text)> {
        let shown = self.money.iter().filter(|((flow, unit), sum)| match flow {
            Flow::CanceledTickets => self.exceeds_canceled_sales(**sum, unit),
            _ => true,
        });
        shown.map(|((flow, unit), sum)| (sum.show(unit), flow.label())).collect()
    }

    fn exceeds_canceled_sales(&self, tickets: Sum, currency: &'a Currency) -> bool {
        let sales = self.money.get(&(Flow::Canceled, currency)).unwrap_or(&Sum::ZERO);
        tickets.most().zip(sales.most()).is_none_or(|(tickets, sales)| tickets > sales)
    }

    pub fn money_lines(&self) -> Vec<Text> {
        self.money().into_iter().map(|(sum, what)| sum + " " + what).collect()
    }

    /// At most.
    pub fn mails(&self) -> usize {
        let unnamed = self.waiting_list_offers + self.nudges + scheduled(&self.scheduled_mails);
        self.mail_to.len() + self.may_mail_to.len() + unnamed
    }

    pub fn mail(&self) -> Text {
        let some = |count: usize, text: Text| (count > 0).then_some(text);
        let kinds = [
            some(self.mail_to.len(), mails_to(&self.mail_to)),
            some(self.may_mail_to.len(), say!(possibly_mails, mails = mails_to(&self.may_mail_to))),
            some(
                self.waiting_list_offers,
                say!(waiting_list_offers_later, count = self.waiting_list_offers),
            ),
            some(self.nudges, say!(at_most_messages, count = self.nudges)),
            some(
                self.scheduled_mails.len(),
                say!(scheduled_mails_today, count = self.scheduled_mails.iter().sum::<u32>()),
            ),
        ];
        if self.mails() == 0 {
            say!(no_mail)
        } else {
            Text::join(kinds.into_iter().flatten(), "; ")
        }
    }
}

/// A rule that nobody meets today still mails those who order later.
fn scheduled(counts: &[u32]) -> usize {
    counts.iter().map(|count| (*count as usize).max(1)).sum()
}

fn mails_to(recipients: &[&Text]) -> Text {
    say!(mails_to, count = recipients.len(), recipients = first_few(recipients.iter(), 3))
}
