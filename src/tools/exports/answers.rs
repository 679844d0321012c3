//! Counting the answers to a question, without showing anyone's own.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;

use super::groups::{self, LEAST_ORDERS, Traits};
use super::tickets::{Given, Standing, Ticket, Tickets};
use crate::domain::say;
use crate::toolkit::prelude::*;

const HOLDING_A_PLACE: [Standing; 2] = [Standing::Paid, Standing::Pending];
const MOST_NUMBERS: usize = 100;
/// Up to here a number is taken for a quantity. A sum of ages or member numbers stays hidden.
const LARGEST_QUANTITY: u8 = 10;

/// Count the answers to a choice, yes/no or number question: how many vegans, or shirts by size.
/// It never gives free text or one person's answer; for those, use create_export.
#[derive(Deserialize, JsonSchema)]
pub struct Args {
    event: EventSlug,
    /// From list_questions.
    question_id: Id,
    /// Only tickets for this date.
    subevent: Option<Id>,
    /// Only tickets of this product.
    item: Option<Id>,
    /// Of the orders. Default: paid and pending.
    #[serde(default)]
    status: Vec<Standing>,
    /// Count test orders too.
    #[serde(default)]
    include_test_orders: bool,
    /// `next_cursor` of the previous page.
    #[serde(rename = "cursor")]
    _cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    question: String,
    /// Those that the question is for.
    tickets: usize,
    unanswered: usize,
    /// With multiple choice, a ticket counts for each of its choices.
    answers: Vec<Count>,
    /// Tickets whose answer is not listed: a rare number, or one that no longer fits the question.
    other_answers: Option<usize>,
    /// Of a number question.
    sum: Option<String>,
    /// Answered tickets that are not counted, because that would give single answers away.
    withheld: Option<usize>,
    /// If false, the counts are too low.
    complete: bool,
    note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Count {
    answer: String,
    option_id: Option<Id>,
    count: usize,
}

/// An answer, with the number of its order.
type Counted<'a> = (usize, &'a Given);

#[derive(Default)]
struct Tally {
    answers: Vec<Count>,
    others: usize,
    sum: Option<Decimal>,
}

pub async fn report(cx: Context, args: Args) -> Result<Fitted<Output>> {
    let event = cx.event(&args.event).await?;
    let (question, ..) = tokio::try_join!(
        event.find::<Question>(args.question_id),
        event.find_optional::<Subevent>(args.subevent),
        event.find_optional::<Item>(args.item),
    )?;
    let kind = question.kind;
    if !kind.has_options() && !matches!(kind, QuestionType::YesOrNo | QuestionType::Number) {
        return Err(Problem::invalid(format!(
            "question_id: {} is of the type \"{}\", and only choice, yes/no and number answers are \
             counted.",
            excerpt(&question.question),
            kind.to_text()
        ))
        .next(match kind {
            QuestionType::File => "Give a person the files with create_export(answerfiles).",
            _ => "Give a person the answers with create_export(checkinlist).",
        }));
    }
    let is_masked = cx.pii_mode() == PiiMode::Redacted;
    if is_masked {
        // Two reports, before and after one order changes, tell of that order. So each is on record.
        let query = Personal::from(question.id.to_string());
        cx.search(&event, say!(by_answers_to, id = question.id.to_string()), Some(&query)).await?;
    }
    // Filtering by product or status here would change the groups.
    let listing = event
        .collection::<Order>()
        .filter("subevent", args.subevent)
        .filter("testmode", (!args.include_test_orders).then_some(false));
    let mut tickets = Tickets::read(&event, listing, &question, cx.deadline).await?;
    tickets.all.retain(|ticket| args.subevent.is_none_or(|date| ticket.subevent == Some(date)));
    let wanted = if args.status.is_empty() { &HOLDING_A_PLACE[..] } else { &args.status };
    let is_selected = |ticket: &Ticket| {
        wanted.contains(&ticket.standing) && args.item.is_none_or(|item| item == ticket.item)
    };
    let selected = || tickets.all.iter().filter(|ticket| is_selected(ticket));
    let answered = selected().filter(|ticket| ticket.answer.is_some()).count();
    let shown =
        if is_masked { whole_groups(&tickets.all, is_selected) } else { selected().collect() };
    let counted: Vec<Counted> =
        shown.iter().filter_map(|ticket| Some((ticket.order, ticket.answer.as_ref()?))).collect();
    let withheld = answered.saturating_sub(counted.len());
    let tally = match kind {
        // A row of zeros would read as a result.
        _ if counted.is_empty() && withheld > 0 => Tally::default(),
        QuestionType::Number => numbers(&counted, is_masked),
        QuestionType::YesOrNo => yes_and_no(&counted),
        _ => choices(&counted, &question),
    };
    let whole = Output {
        question: question.question.clone(),
        tickets: selected().count(),
        unanswered: selected().count() - answered,
        answers: tally.answers,
        other_answers: Some(tally.others).filter(|count| *count > 0),
        sum: tally.sum.map(|sum| sum.normalize().to_string()),
        withheld: Some(withheld).filter(|count| *count > 0),
        complete: tickets.orders_unread == 0,
        note: note(tickets.orders_unread, withheld),
    };
    cx.fit(&whole, &["/answers"])
}

/// The answered tickets of those groups that lie wholly within the selection.
fn whole_groups(all: &[Ticket], is_selected: impl Fn(&Ticket) -> bool) -> Vec<&Ticket> {
    let answered = Vec::from_iter(all.iter().filter(|ticket| ticket.answer.is_some()));
    let traits = answered.iter().map(|ticket| Traits {
        order: ticket.order,
        kind: u8::from(ticket.is_test) * 2 + u8::from(HOLDING_A_PLACE.contains(&ticket.standing)),
        keys: [ticket.subevent.map_or(0, |date| date.0), ticket.item.0, ticket.standing as u64],
    });
    let groups = groups::divide(&Vec::from_iter(traits)).into_iter();
    let whole = groups.filter(|group| group.iter().all(|place| is_selected(answered[*place])));
    whole.flatten().map(|place| answered[place]).collect()
}

fn choices(counted: &[Counted], question: &Question) -> Tally {
    let answers = question.options.iter().map(|option| Count {
        answer: option.answer.clone(),
        option_id: Some(option.id),
        count: counted.iter().filter(|(_, given)| given.options.contains(&option.id)).count(),
    });
    let others = counted.iter().filter(|(_, given)| given.options.is_empty()).count();
    Tally { answers: answers.collect(), others, sum: None }
}

fn yes_and_no(counted: &[Counted]) -> Tally {
    let answers = [("yes", "True"), ("no", "False")].map(|(answer, stored)| Count {
        answer: answer.to_owned(),
        option_id: None,
        count: counted.iter().filter(|(_, given)| given.answer.reveal() == stored).count(),
    });
    let others = counted.len() - answers.iter().map(|one| one.count).sum::<usize>();
    Tally { answers: answers.into(), others, sum: None }
}

/// A number can be personal by itself, so under masking only one that many share is named.
fn numbers(counted: &[Counted], is_masked: bool) -> Tally {
    let mut orders = BTreeMap::<Decimal, Vec<usize>>::new();
    for (order, given) in counted {
        if let Ok(number) = given.answer.reveal().trim().parse::<Decimal>() {
            orders.entry(number.normalize()).or_default().push(*order);
        }
    }
    let is_quantity = |number: &Decimal| {
        number.is_integer() && (Decimal::ZERO..=LARGEST_QUANTITY.into()).contains(number)
    };
    let are_quantities = orders.keys().all(is_quantity);
    let sum = orders.iter().try_fold(Decimal::ZERO, |sum, (number, orders)| {
        sum.checked_add(number.checked_mul(orders.len().into())?)
    });
    let is_open = !is_masked || are_quantities;
    orders.retain(|_, orders| is_open || BTreeSet::from_iter(&*orders).len() >= LEAST_ORDERS);
    let answers = Vec::from_iter(orders.iter().take(MOST_NUMBERS).map(|(number, orders)| Count {
        answer: number.to_string(),
        option_id: None,
        count: orders.len(),
    }));
    let others = counted.len() - answers.iter().map(|one| one.count).sum::<usize>();
    Tally { answers, others, sum: sum.filter(|_| is_open) }
}

fn note(orders_unread: usize, withheld: usize) -> Option<String> {
    let unread = (orders_unread > 0).then(|| {
        format!(
            "pretix did not deliver {orders_unread} of the orders in time, so they are not counted."
        )
    });
    let hidden = (withheld > 0).then(|| {
        format!(
            "Answers are counted only in groups of at least {LEAST_ORDERS} orders; a report with \
             fewer filters may cover more."
        )
    });
    let causes = Vec::from_iter(unread.into_iter().chain(hidden)).join(" ");
    (!causes.is_empty()).then(|| causes + " For every answer, give a person a create_export.")
}
