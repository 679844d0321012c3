//! The reverse of an executed field change, as a new plan.

use super::verify::Readings;
use super::{Action, Actions, State};
use crate::domain::{Origin, Problem, Result, Text};
use crate::plan::{Check, Part, Plan, Source};

/// The facts that say what was changed, and so hold for the reverse too.
const IDENTIFYING: [&str; 3] = ["Buyer", "Code", "Product"];

impl Actions {
    /// Each part keeps its tool and class, so the same policy applies to it.
    pub async fn reversal(&self, action: &Action) -> Result<Plan> {
        let cannot = |cause: String| {
            Problem::conflict(format!("Action {} cannot be undone: {cause}.", action.id)).next(
                "Read the current state, and make the change that you want with the fitting tool.",
            )
        };
        if action.state != State::Executed {
            return Err(cannot(format!("it is {}, not executed", action.state)));
        }
        if !self.store.is_of_this_shop(action).await? {
            return Err(cannot("it was made for another shop".to_owned()));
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
                facts: part
                    .facts
                    .iter()
                    .filter(|fact| IDENTIFYING.contains(&fact.label.as_str()))
                    .cloned()
                    .collect(),
                target: part.target.clone(),
                is_undo: true,
                call: part.call,
                control_page: part.control_page.clone(),
                ..Part::new(part.event.clone(), Text::from("Undo: ") + part.summary.clone())
            };
            for (number, step) in (0..).zip(&part.steps) {
                let result =
                    progress.get((index, number)).and_then(|record| record.result.as_deref());
                let result = result
                    .ok_or_else(|| cannot("it is not on record what pretix stored".to_owned()))?;
                let check = Check {
                    what: step.title.trim_start_matches("Change ").to_owned(),
                    source: Source::Object(step.request.path.clone()),
                    expected: result.written.clone(),
                };
                if let Some(drift) = check.drift(readings.of(&check.source, &self.reader).await?) {
                    return Err(cannot(format!("since it ran, {drift}")));
                }
                reverse.checks.push(check);
                reverse.steps.splice(..0, step.reversed());
            }
            parts.insert(0, reverse);
        }
        Ok(Plan::together(Text::from("Undo: ") + plan.summary.clone(), parts))
    }
}
