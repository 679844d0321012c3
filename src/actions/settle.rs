//! A person has looked in pretix, and says what became of an action whose outcome was unknown.

use sqlx::types::Json;

use super::store::load;
use super::transition::transition;
use super::{Place, Progress, State, StepState, Store, marks};
use crate::audit::{Actor, Kind};
use crate::domain::{Code, Problem, Result};

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Applied,
    Partly,
    NotApplied,
}

impl Store {
    /// Of one step, or of the whole action if no step of it is marked unknown. Sends nothing.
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
        let doubts = Vec::from_iter(progress.unknown_steps(&plan).map(|(place, ..)| place));
        if action.state != State::Unknown
            || place.map_or(!doubts.is_empty(), |place| !doubts.contains(&place))
        {
            return Err(Problem::conflict("This has been settled already."));
        }
        let found = |code, how: &str| {
            Problem::new(code, format!("A person looked in pretix: it was {how}."))
        };
        let not_applied = found(Code::PretixUnavailable, "not applied");
        let step = progress.unknown_steps(&plan).find(|(own, ..)| Some(*own) == place);
        let (state, problem) =
            match (step.zip(place.and_then(|place| progress.get(place)).cloned()), finding) {
                (Some(_), Finding::Partly) => {
                    return Err(Problem::invalid("One step is applied or not."));
                }
                (Some(((_, part, step), mut record)), _) => {
                    (record.state, record.problem) = match finding {
                        Finding::Applied => (StepState::Done, None),
                        _ => (StepState::Failed, Some(Json(not_applied))),
                    };
                    if finding == Finding::Applied {
                        marks::record(tx.db(), &part.event.slug, &action.agent_id, &step.marks)
                            .await?;
                    }
                    record.save(tx.db(), &action.id).await?;
                    progress.insert(record);
                    progress.conclusion(&plan)
                }
                (None, Finding::Applied) => (State::Executed, None),
                (None, Finding::Partly) => {
                    (State::Partial, Some(found(Code::Partial, "applied in part")))
                }
                (None, Finding::NotApplied) => (State::Failed, Some(not_applied)),
            };
        (action.state, action.problem) = (state, problem.map(Json));
        transition(&mut tx, State::Unknown, &action, Kind::Settled, actor).await?;
        tx.commit().await
    }
}
