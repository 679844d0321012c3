//! The reverse of an executed field change, as a new plan.

use super::verify::Readings;
use super::{Action, Actions, State};
use crate::domain::{Origin, Problem, Result, Text, say};
use crate::plan::{Check, Part, Plan, Row, Source, Step, describe_change};

/// The facts that say what was changed, and so hold for the reverse too.
fn identifies(fact: &Row) -> bool {
    // By their English, in which the first format stored them.
    ["Buyer", "Code", "Product"].contains(&fact.label.to_string().as_str())
}

impl Actions {
    /// Each part keeps its tool and class, so the same policy applies to it.
    pub async fn reversal(&self, action: &Action) -> Result<Plan> {
        let cannot = |cause: Text| {
            Problem::conflict(say!(cannot_be_undone_because, id = action.id, cause)).next(
                "Read the current state, and make the change that you want with the fitting tool.",
            )
        };
        if action.state != State::Executed {
            return Err(cannot(say!(is_not_executed, state = action.state)));
        }
        if !self.store.is_of_this_shop(action).await? {
            return Err(cannot(say!(made_for_another_shop)));
        }
        let plan = self.store.plan(action).await?;
        if let Some(cause) = plan.why_final() {
            return Err(cannot(cause));
        }
        let progress = self.store.progress(action).await?;
        let (mut parts, mut readings) = (Vec::new(), Readings::default());
        for (index, part) in (0..).zip(&plan.parts) {
            self.policy.admits(part)?;
            let mut reverse = Part {
                origin: part.origin.clone().map(|origin| Origin {
                    tool: part.undone_by.clone().unwrap_or(origin.tool),
                    ..origin
                }),
                facts: part.facts.iter().filter(|fact| identifies(fact)).cloned().collect(),
                target: part.target.clone(),
                is_undo: true,
                call: part.call,
                control_page: part.control_page.clone(),
                ..Part::new(part.scope.clone(), Text::default())
            };
            let mut sentences = Vec::new();
            for (number, step) in (0..).zip(&part.steps) {
                let result =
                    progress.get((index, number)).and_then(|record| record.result.as_deref());
                let result = result.ok_or_else(|| cannot(say!(stored_values_unknown)))?;
                let source = Source::Object(step.request.path.clone());
                let check =
                    Check::of_digests(what_changes(part, step), source, result.written.clone());
                if let Some(drift) = check.drift(readings.of(&check.source, &self.reader).await?) {
                    return Err(cannot(say!(since_it_ran, drift)));
                }
                let reversed = step.reversed();
                let sentence = reversed.iter().map(|reversed| match step.splice {
                    Some(_) => say!(undo_added_line, step = step.title),
                    None => describe_change(&check.what, &reversed.rows),
                });
                sentences.splice(..0, sentence);
                reverse.checks.push(check);
                reverse.steps.splice(..0, reversed);
            }
            reverse.summary = Text::join(sentences, " ");
            parts.insert(0, reverse);
        }
        let summary = match &parts[..] {
            [only] => only.summary.clone(),
            all => say!(undo_several, count = all.len()),
        };
        let mut undo = Plan::together(summary, parts);
        undo.undoes = Some(action.id.clone());
        Ok(undo)
    }
}

/// What the step changes, by the name that its part's check gives it.
fn what_changes(part: &Part, step: &Step) -> Text {
    let source = Source::Object(step.request.path.clone());
    let check = part.checks.iter().find(|check| check.source == source);
    check.map_or_else(|| say!(target_of_step, step = step.title), |check| check.what.clone())
}
