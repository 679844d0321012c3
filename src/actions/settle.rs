//! A person has looked in pretix, and says what became of an action whose outcome was unknown.

use super::life::{Ending, Trigger};
use super::remainder::was_restored;
use super::store::load;
use super::transition::apply_saying;
use super::{Place, Progress, State, Store, letters, marks};
use crate::audit::Actor;
use crate::domain::{Code, Problem, Result, Text, ToText, say};

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Applied,
    Partly,
    NotApplied,
}

impl ToText for Finding {
    fn to_text(&self) -> Text {
        match self {
            Self::Applied => say!(found_applied),
            Self::Partly => say!(found_partly),
            Self::NotApplied => say!(found_not_applied),
        }
    }
}

impl Finding {
    fn ending(self) -> Ending {
        match self {
            Self::Applied => Ending::Executed,
            Self::Partly => Ending::Partial,
            Self::NotApplied => Ending::Failed,
        }
    }

    fn problem(self) -> Option<Problem> {
        let code = match self {
            Self::Applied => return None,
            Self::Partly => Code::Partial,
            Self::NotApplied => Code::PretixUnavailable,
        };
        Some(Problem::new(code, say!(person_found, finding = self)))
    }
}

impl Store {
    /// Of one step, or of the whole action if no step of it is marked unknown. Sends no request.
    pub async fn settle(
        &self,
        id: &str,
        place: Option<Place>,
        finding: Finding,
        actor: Actor<'_>,
    ) -> Result<()> {
        let plan = self.plan_or_none(&self.get(id).await?).await?;
        let mut tx = self.audit.begin().await?;
        let mut action = load(tx.db(), id).await?;
        let mut progress = Progress::load(tx.db(), &action.id).await?;
        let doubts = Vec::from_iter(progress.unknown_steps(&plan));
        let doubt = doubts.iter().find(|(own, ..)| Some(*own) == place);
        let is_whole = place.is_none() && doubts.is_empty();
        if action.state != State::Unknown || !(is_whole || doubt.is_some()) {
            return Err(Problem::conflict(say!(settled_already)));
        }
        let (what, (ending, problem)) = match doubt {
            None => {
                if finding != Finding::Partly {
                    progress.settle_all(tx.db(), (&action.id, &plan), finding.problem()).await?;
                }
                (say!(the_whole_action), (finding.ending(), finding.problem()))
            }
            Some(_) if finding == Finding::Partly => {
                return Err(Problem::invalid(say!(step_is_not_partly)));
            }
            Some(&(place, part, step)) => {
                if finding == Finding::Applied {
                    marks::record(tx.db(), &part.scope, &action.agent_id, &step.marks).await?;
                }
                progress.settle(tx.db(), &action.id, place, finding.problem()).await?;
                let what =
                    say!(step_numbered, part = place.0 + 1, step = place.1 + 1, title = step.title);
                (
                    what,
                    progress.ending(&plan, action.stop_cause.clone().map(super::ending::Cut::Stop)),
                )
            }
        };
        if finding == Finding::Applied {
            let may_have_left = was_restored(tx.db(), &action.id).await?;
            letters::post_settled(&mut tx, (&action.id, &plan), &progress, may_have_left).await?;
        }
        if ending == Ending::Partial && !is_whole {
            action.headline.show_as_applied(&progress.applied(&plan));
        }
        // How far a partly applied one came is still not on record.
        action.may_have_run &= !is_whole || finding == Finding::Partly;
        let detail = say!(settled_as, what, finding, state = State::from(ending));
        apply_saying(&mut tx, &mut action, Trigger::Settle(ending), actor, problem, detail).await?;
        tx.commit().await
    }
}
