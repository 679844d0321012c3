//! What a partial action left undone, as a new plan.

use sqlx::SqliteConnection;

use super::ending::{PartReport, PartState};
use super::guests::{self, Guest};
use super::store::{actions_where, load};
use super::verify::Readings;
use super::{Action, Actions, Progress, State, Store, letters};
use crate::auth::Agent;
use crate::domain::{Code, EventSlug, OrderCode, Problem, Result, Text, say};
use crate::plan::letter::GiftCardSource;
use crate::plan::{Effects, IdSource, Message, Part, Plan, Step, show_list};

/// So many of those that are left out are named.
const NAMED: usize = 20;

impl Store {
    /// The action that finishes this one or is about to.
    pub async fn finisher_of(&self, id: &str) -> Result<Option<String>> {
        finisher_of(&mut *self.db().acquire().await?, id).await
    }

    /// The orders whose cancellation went through, but not the refund that belonged to it.
    pub async fn unrefunded_orders(&self, event: &EventSlug) -> Result<Vec<OrderCode>> {
        let unfinished = actions_where!(
            "stored_state IN ('partial', 'unknown') AND NOT is_purged AND NOT may_have_run
             AND ?2 IN (SELECT value FROM json_each(events))",
            event.as_str(),
        );
        let mut codes = Vec::new();
        for action in unfinished.fetch_all(self.db()).await? {
            if !action.has_plan() || !self.is_of_this_shop(&action).await? {
                continue;
            }
            let (plan, progress) = (self.plan(&action).await?, self.progress(&action).await?);
            let unrefunded =
                progress.parts(&plan, false).filter(|PartReport { part, state, .. }| {
                    *state == PartState::HalfDone
                        && part.scope.slug() == Some(event)
                        && part.origin.as_ref().is_some_and(|origin| origin.tool == "cancel_orders")
                });
            codes.extend(unrefunded.filter_map(|report| report.part.order()));
        }
        Ok(codes)
    }
}

pub(super) async fn finisher_of(db: &mut SqliteConnection, id: &str) -> Result<Option<String>> {
    let finisher = actions_where!(
        "finishes = ?2
           AND (may_have_run
             OR state NOT IN ('rejected', 'expired', 'withdrawn', 'stale', 'failed'))",
        id,
    );
    Ok(finisher.fetch_optional(db).await?.map(|action| action.id))
}

pub(super) fn finished_already(id: &str, finisher: &str) -> Problem {
    Problem::conflict(say!(rest_proposed_already, id, finisher))
        .next("Follow that one with get_pending_action.")
}

/// Whether a backup has been restored since action `id` was proposed.
pub(super) async fn was_restored(db: &mut SqliteConnection, id: &str) -> Result<bool> {
    let was_restored = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT * FROM audit WHERE kind = 'restored'
             AND id > (SELECT min(id) FROM audit WHERE action_id = ?)) AS "any!: bool""#,
        id
    );
    Ok(was_restored.fetch_one(db).await?)
}

/// Why the rest of action `id` waits for a person, whatever the policy says.
pub(super) async fn reasons_to_ask(
    db: &mut SqliteConnection,
    id: &str,
    asker: &Agent,
) -> Result<Vec<Text>> {
    let was_restored = was_restored(db, id).await?;
    let stop = load(db, id).await?.stop_cause;
    let reasons = [
        stop.map(|cause| say!(finishes_stopped_action, id, cause)),
        was_restored.then(|| say!(rest_may_have_run)),
        Agent::operator_behind(&asker.id).map(|_| say!(asker_sees_rest_first)),
    ];
    Ok(reasons.into_iter().flatten().collect())
}

impl Actions {
    /// Each part keeps its tool and class, so the same policy applies to it.
    pub async fn remainder(&self, action: &Action) -> Result<Plan> {
        let cannot = |cause: Text| {
            Problem::conflict(say!(cannot_be_finished, id = action.id, cause)).next(
                "Read the current state, and propose what is still wanted with the fitting tool.",
            )
        };
        match self.store.finisher_of(&action.id).await? {
            Some(finisher) => return Err(finished_already(&action.id, &finisher)),
            None if action.state != State::Partial => {
                return Err(cannot(say!(is_not_partial, state = action.state)));
            }
            None if action.may_have_run => {
                return Err(cannot(say!(progress_not_in_backup)));
            }
            None if !self.store.is_of_this_shop(action).await? => {
                return Err(cannot(say!(made_for_another_shop)));
            }
            None => {}
        }
        let (plan, progress) = (self.store.plan(action).await?, self.store.progress(action).await?);
        for event in plan.events() {
            plan.require_same_event(&self.reader, event).await?;
        }
        let verifier = self.verifier(action, &plan);
        let served = guests::served_otherwise(&self.reader, (action, &plan, &progress)).await?;
        let (mut parts, mut changed) = (Vec::new(), Vec::new());
        for report in progress.parts(&plan, false).filter(|report| report.state != PartState::Done)
        {
            self.policy.admits(report.part)?;
            if let Some(guest) = report.part.new_order().and_then(Guest::of)
                && let Some(slug) = report.part.scope.slug()
                && served.contains(&(slug.clone(), guest))
            {
                changed.extend(report.missing.first());
                continue;
            }
            match verifier
                .as_previewed(report.part, report.applied.len() as u32, &mut Readings::default())
                .await
            {
                Ok(()) => parts.push(rest_of(&report, &progress)?),
                Err(problem) if matches!(problem.code, Code::Stale | Code::Partial) => {
                    changed.extend(report.missing.first())
                }
                Err(problem) => return Err(problem),
            }
        }
        let named = show_list(changed.iter().take(NAMED).map(|step| step.title.clone()));
        let Some(first) = parts.first_mut() else {
            return Err(cannot(say!(rest_has_changed, named)));
        };
        if !changed.is_empty() {
            let count = changed.len();
            first.effects.notes.push(say!(rest_leaves_out, count, named));
        }
        let summary = match &parts[..] {
            [only] => only.summary.clone(),
            all => say!(finish_changes, changes = say!(count_change, count = all.len())),
        };
        let mut rest = Plan::together(summary, parts);
        (rest.finishes, rest.lists_results) = (Some(action.id.clone()), plan.lists_results);
        Ok(rest)
    }
}

/// Its effects are worked out anew, from pretix as it is now.
fn rest_of(report: &PartReport, progress: &Progress) -> Result<Part> {
    let PartReport { index, part, applied, missing, .. } = *report;
    let done = applied.len() as u32;
    let renumbered = |step: &Step| {
        let mut rest =
            Step { expects: None, effects_so_far: None, late_ids: Vec::new(), ..step.clone() };
        let lost = || Problem::conflict(say!(basis_not_on_record, step = step.title));
        if let Some(letter) = &mut rest.letter
            && let Some(GiftCardSource::Step(earlier)) = letter.gift_card
        {
            letter.gift_card = Some(match earlier.checked_sub(done) {
                Some(renumbered) => GiftCardSource::Step(renumbered),
                None => GiftCardSource::Known(
                    letters::gift_card(letter, index, progress).ok_or_else(lost)?,
                ),
            });
        }
        for mut late in step.late_ids.clone() {
            match late.source {
                IdSource::Step(earlier) if earlier < done => {
                    let id = progress
                        .get((index, earlier))
                        .and_then(|record| record.result.as_ref()?.id);
                    rest.fill(&late.slot, id.ok_or_else(lost)?);
                    continue;
                }
                IdSource::Step(earlier) => late.source = IdSource::Step(earlier - done),
                IdSource::Row { .. } => {}
            }
            rest.late_ids.push(late);
        }
        Ok(rest)
    };
    let steps = missing.iter().map(renumbered).collect::<Result<Vec<Step>>>()?;
    let mut effects = Effects::unknown(part.scope.currency());
    if done == 0 {
        (effects.irreversible, effects.notes) =
            (part.effects.irreversible.clone(), part.effects.notes.clone());
        effects.messages.extend(
            part.effects.messages.iter().filter(|message| Message::is_planners(message)).cloned(),
        );
        return Ok(Part { steps, effects, leaves_no_tickets_in: None, ..part.clone() });
    }
    effects
        .notes
        .push(say!(done_already, steps = show_list(applied.iter().map(|step| step.title.clone()))));
    effects.notes.extend(part.effects.notes.iter().cloned());
    effects.irreversible.clone_from(&part.effects.irreversible);
    Ok(Part {
        summary: show_list(missing.iter().map(|step| &step.title)) + ".",
        checks: steps.first().map(|step| step.checks.clone()).unwrap_or_default(),
        steps,
        effects,
        leaves_no_tickets_in: None,
        ..part.clone()
    })
}
