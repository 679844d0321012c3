//! How a run ends, and what of it was applied.

use schemars::JsonSchema;
use serde::Serialize;

use super::life::{Ending, Trigger};
use super::transition::apply;
use super::{Action, Progress, StepState};
use crate::audit::{Actor, Tx};
use crate::domain::{Code, Problem, Result, Text, say};
use crate::plan::{Part, Plan, Step, Totals};

/// Why a run ends before its steps say how.
pub(super) enum Cut {
    /// With the cause.
    Stop(Text),
    By(Problem),
}

/// What has become of one change of an action.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PartState {
    Done,
    Running,
    HalfDone,
    Skipped,
    Failed,
    Unknown,
    NeverStarted,
}

/// A change of an action, and how far it has come.
pub struct PartReport<'a> {
    pub index: u32,
    pub part: &'a Part,
    pub state: PartState,
    pub problem: Option<&'a Problem>,
    pub applied: &'a [Step],
    pub missing: &'a [Step],
}

impl Progress {
    pub fn parts<'a>(
        &'a self,
        plan: &'a Plan,
        is_running: bool,
    ) -> impl Iterator<Item = PartReport<'a>> {
        (0..).zip(&plan.parts).map(move |(index, part)| {
            let is_done = |(number, _): &(u32, &Step)| {
                self.get((index, *number)).is_some_and(|record| record.state == StepState::Done)
            };
            let count = (0..).zip(&part.steps).take_while(is_done).count();
            let (applied, missing) = part.steps.split_at_checked(count).unwrap_or_default();
            let (at, problem) = self.of_part(index, part);
            let state = match at {
                StepState::Done => PartState::Done,
                StepState::Unknown => PartState::Unknown,
                StepState::Sending if is_running => PartState::Running,
                _ if !applied.is_empty() => PartState::HalfDone,
                StepState::Skipped => PartState::Skipped,
                StepState::Failed => PartState::Failed,
                StepState::NotRun | StepState::Sending => PartState::NeverStarted,
            };
            PartReport { index, part, state, problem, applied, missing }
        })
    }

    /// The effects of the steps that are done. A half-done change counts only if it is to an order.
    pub fn applied<'a>(&'a self, plan: &'a Plan) -> Totals<'a> {
        Totals::of(self.parts(plan, false).filter_map(|report| {
            let effects = match report.state {
                PartState::Done => &report.part.effects,
                _ => report.applied.last()?.effects_so_far.as_deref()?,
            };
            Some((effects, &report.part.scope))
        }))
    }

    /// How the action ends, and why if that is not `executed`.
    pub(super) fn ending(&self, plan: &Plan, cut: Option<Cut>) -> (Ending, Option<Problem>) {
        if let Some(doubt) = self.first_in(StepState::Unknown) {
            return (Ending::Unknown, doubt.problem.as_deref().cloned());
        }
        let done = self.count_parts(plan, StepState::Done);
        // A nudge has no steps, and starts only if nothing has cut in.
        if done == plan.parts.len() && (cut.is_none() || self.has_applied_any()) {
            return (Ending::Executed, None);
        }
        let differences = self.differences();
        let worst = self.first_in(StepState::Failed).or(self.first_in(StepState::Skipped));
        let problem = match (cut, worst.and_then(|record| record.problem.as_deref())) {
            (Some(Cut::Stop(cause)), _) => Problem::new(Code::Withdrawn, cause),
            (Some(Cut::By(problem)), _) => problem,
            _ if !differences.is_empty() => super::progress::held_back(&differences),
            (_, Some(problem)) => problem.clone(),
            // A person has settled the step at which it stopped.
            (None, None) => Problem::new(Code::Partial, say!(rest_never_sent)),
        };
        if !self.has_applied_any() {
            return match problem.code {
                Code::Withdrawn => (Ending::Withdrawn, Some(problem)),
                Code::Stale => (Ending::Stale, Some(problem)),
                Code::Expired => (Ending::Expired, None),
                _ => (Ending::Failed, Some(problem)),
            };
        }
        let share = match &plan.parts[..] {
            [part] => {
                let applied: usize =
                    self.parts(plan, false).map(|report| report.applied.len()).sum();
                say!(only_some_steps, applied, count = part.steps.len())
            }
            all => {
                let half = self
                    .parts(plan, false)
                    .filter(|report| report.state == PartState::HalfDone)
                    .count();
                match half {
                    0 => say!(only_some_changes, done, count = all.len()),
                    _ => say!(only_some_changes_and_parts, done, count = all.len(), half),
                }
            }
        };
        let cause = share + " " + problem.cause;
        (Ending::Partial, Some(Problem::new(Code::Partial, cause)))
    }
}

/// Ends a running action as its steps say. Returns how.
pub(super) async fn end(
    tx: &mut Tx<'_>,
    action: &mut Action,
    plan: &Plan,
    progress: &Progress,
    cut: Option<Cut>,
) -> Result<Ending> {
    let (ending, problem) = progress.ending(plan, cut);
    if ending == Ending::Partial {
        action.headline.show_as_applied(&progress.applied(plan));
    }
    apply(tx, action, Trigger::End(ending), Actor::Server, problem).await?;
    Ok(ending)
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use sqlx::types::Json;

    use super::*;
    use crate::actions::StepRecord;
    use crate::shop::sample::shop;

    /// A bulk action whose changes have two steps each. A word tells of one change, and a letter
    /// of one step: done, skipped, failed or unknown.
    fn action(story: &str) -> (Plan, Progress) {
        let event = shop(json!({}), &[]).event;
        let step = Step::delete("Delete it".into(), &event.path);
        let part = Part::new(&event, "A change.".into()).step(step.clone()).step(step);
        let (mut parts, mut progress) = (Vec::new(), Progress::default());
        for (index, word) in (0..).zip(story.split(' ')) {
            parts.push(part.clone());
            for (number, letter) in (0..).zip(word.chars()) {
                let (state, code) = match letter {
                    'd' => (StepState::Done, None),
                    's' => (StepState::Skipped, Some(Code::Stale)),
                    'f' => (StepState::Failed, Some(Code::PretixRefused)),
                    'u' => (StepState::Unknown, Some(Code::UnknownOutcome)),
                    _ => continue,
                };
                let mut record = StepRecord::new((index, number), state);
                record.problem = code.map(|code| Json(Problem::new(code, format!("({code})"))));
                progress.insert(record);
            }
        }
        (Plan::bulk("All.".into(), parts), progress)
    }

    #[test]
    fn each_change_has_one_fate() {
        let (plan, progress) = action("dd df d- s- f- du --");
        let fates =
            progress.parts(&plan, false).map(|one| format!("{} {}", one.state, one.missing.len()));
        let expected =
            "done 0, half_done 1, half_done 1, skipped 2, failed 2, unknown 1, never_started 2";
        assert_eq!(Vec::from_iter(fates).join(", "), expected);
    }

    #[test]
    fn the_steps_decide_how_it_ends() {
        for (story, is_stopped, expected) in [
            ("dd dd", false, "Executed: "),
            ("dd dd", true, "Executed: "),
            ("s- s-", false, "Stale: (stale)"),
            ("s- f-", false, "Failed: (pretix_refused)"),
            ("-- --", true, "Withdrawn: Stopped."),
            ("dd u-", true, "Unknown: (unknown_outcome)"),
            ("df", false, "Partial: Only 1 of 2 steps went through. (pretix_refused)"),
            ("dd s-", false, "Partial: Only 1 of 2 changes went through. (stale)"),
            (
                "dd d-",
                true,
                "Partial: Only 1 of 2 changes went through, and 1 more in part. Stopped.",
            ),
        ] {
            let (plan, progress) = action(story);
            let (ending, problem) =
                progress.ending(&plan, is_stopped.then(|| Cut::Stop("Stopped.".into())));
            let cause = problem.map(|problem| problem.to_string()).unwrap_or_default();
            assert_eq!(format!("{ending:?}: {cause}"), expected, "{story}");
        }
    }
}
