//! Handing a plan's letters to the outbox.

use super::{Place, Progress, StepState};
use crate::audit::Tx;
use crate::domain::{Id, Result};
use crate::nudges::letters::{self, Posting};
use crate::plan::letter::{GiftCardSource, Letter};
use crate::plan::{Plan, Step};

/// In the transaction that records the step as done. `made` is the id of what it created.
pub(super) async fn post(
    tx: &mut Tx<'_>,
    id: &str,
    (place, step): (Place, &Step),
    made: Option<u64>,
    progress: &Progress,
) -> Result<()> {
    let Some(letter) = &step.letter else { return Ok(()) };
    let gift_card = match letter.gift_card {
        Some(GiftCardSource::Step(own)) if own == place.1 => made.map(Id),
        _ => gift_card(letter, place.0, progress),
    };
    letters::enqueue(tx, id, Posting { letter, place, gift_card, may_have_left: false }).await
}

/// After a person has settled a doubt: those of all steps that are done. None enters twice.
pub(super) async fn post_settled(
    tx: &mut Tx<'_>,
    (id, plan): (&str, &Plan),
    progress: &Progress,
    may_have_left: bool,
) -> Result<()> {
    for (index, part) in (0..).zip(&plan.parts) {
        for (place, step) in (0..).map(|number| (index, number)).zip(&part.steps) {
            let is_done = progress.get(place).is_some_and(|it| it.state == StepState::Done);
            if let Some(letter) = step.letter.as_deref().filter(|_| is_done) {
                let gift_card = gift_card(letter, index, progress);
                let posting = Posting { letter, place, gift_card, may_have_left };
                letters::enqueue(tx, id, posting).await?;
            }
        }
    }
    Ok(())
}

/// `None` if it has no card, or if pretix's answer to that step is not on record.
pub(super) fn gift_card(letter: &Letter, part: u32, progress: &Progress) -> Option<Id> {
    match letter.gift_card? {
        GiftCardSource::Known(id) => Some(id),
        GiftCardSource::Step(step) => progress.get((part, step))?.result.as_ref()?.id.map(Id),
    }
}
