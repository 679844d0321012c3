//! The life of an action: every way in which its state can change, as one pure function.

use super::State;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Trigger {
    Plan {
        needs_approval: bool,
    },
    FailPlanning,
    Approve {
        is_enough: bool,
    },
    Reject,
    /// Somebody takes an approval back, or loses the right to have given it.
    TakeBack,
    /// An approver has changed the call, so it has a new plan and no approvals.
    Edit,
    Start,
    Withdraw,
    /// The runner ends it once the request in flight is accounted for.
    Stop,
    /// It has started, and must wait for pretix.
    Halt,
    /// pretix cannot be reached before it has started, so the approval is not spent.
    Postpone,
    /// It rests on something that is no longer so.
    Outdate,
    Expire {
        may_have_run: bool,
    },
    End(Ending),
    /// A person says what became of it.
    Settle(Ending),
    /// It was open in a backup that has been restored.
    Restore {
        is_overdue: bool,
    },
}

/// How a run can end.
#[derive(Debug, Clone, Copy, PartialEq, strum::VariantArray)]
pub enum Ending {
    Executed,
    Partial,
    Unknown,
    Failed,
    Stale,
    Expired,
    Withdrawn,
}

/// The trigger does not apply in this state.
#[derive(Debug, PartialEq)]
pub struct Refusal(pub State);

pub fn next(state: State, trigger: Trigger) -> Result<State, Refusal> {
    use State::{Approved, Executing, Pending, Planning};
    Ok(match (state, trigger) {
        (Planning, Trigger::Plan { needs_approval: true }) => Pending,
        (Planning, Trigger::Plan { needs_approval: false }) => Executing,
        (Planning, Trigger::FailPlanning) => State::Failed,
        (Pending, Trigger::Approve { is_enough: false }) => Pending,
        (Pending, Trigger::Approve { is_enough: true }) => Approved,
        (Pending | Approved, Trigger::Reject) => State::Rejected,
        (Pending | Approved, Trigger::TakeBack | Trigger::Restore { is_overdue: false }) => Pending,
        (Pending | Approved, Trigger::Edit) => Pending,
        (Pending | Approved, Trigger::Expire { may_have_run: false }) => State::Expired,
        (Pending | Approved, Trigger::Expire { .. }) => State::Unknown,
        (Planning | Pending | Approved | Executing, Trigger::Restore { .. }) => State::Unknown,
        (Planning | Pending | Approved, Trigger::Withdraw) => State::Withdrawn,
        (Planning | Pending | Approved, Trigger::Outdate) => State::Stale,
        (Approved, Trigger::Start) | (Executing, Trigger::Stop | Trigger::Halt) => Executing,
        (Executing, Trigger::Postpone) => Approved,
        (Executing, Trigger::End(ending)) => ending.into(),
        (State::Unknown, Trigger::Settle(ending)) if ending != Ending::Expired => ending.into(),
        _ => return Err(Refusal(state)),
    })
}

impl From<Ending> for State {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Executed => Self::Executed,
            Ending::Partial => Self::Partial,
            Ending::Unknown => Self::Unknown,
            Ending::Failed => Self::Failed,
            Ending::Stale => Self::Stale,
            Ending::Expired => Self::Expired,
            Ending::Withdrawn => Self::Withdrawn,
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    /// Each trigger, with all the moves that it makes. Every other pair is refused.
    const TABLE: &str = "\
Plan { needs_approval: true }: planning → pending
Plan { needs_approval: false }: planning → executing
FailPlanning: planning → failed
Approve { is_enough: true }: pending → approved
Approve { is_enough: false }: pending → pending
Reject: pending → rejected, approved → rejected
TakeBack: pending → pending, approved → pending
Edit: pending → pending, approved → pending
Start: approved → executing
Withdraw: planning → withdrawn, pending → withdrawn, approved → withdrawn
Stop: executing → executing
Halt: executing → executing
Postpone: executing → approved
Outdate: planning → stale, pending → stale, approved → stale
Expire { may_have_run: true }: pending → unknown, approved → unknown
Expire { may_have_run: false }: pending → expired, approved → expired
End(Executed): executing → executed
End(Partial): executing → partial
End(Unknown): executing → unknown
End(Failed): executing → failed
End(Stale): executing → stale
End(Expired): executing → expired
End(Withdrawn): executing → withdrawn
Settle(Executed): unknown → executed
Settle(Partial): unknown → partial
Settle(Unknown): unknown → unknown
Settle(Failed): unknown → failed
Settle(Stale): unknown → stale
Settle(Expired):
Settle(Withdrawn): unknown → withdrawn
Restore { is_overdue: true }: planning → unknown, pending → unknown, approved → unknown, executing \
                         → unknown
Restore { is_overdue: false }: planning → unknown, pending → pending, approved → pending, \
                         executing → unknown";

    /// A new kind of trigger does not compile until it has its place in this chain.
    fn triggers() -> Vec<Trigger> {
        let both = |make: fn(bool) -> Trigger| vec![make(true), make(false)];
        let endings =
            |make: fn(Ending) -> Trigger| Ending::VARIANTS.iter().copied().map(make).collect();
        let first = both(|needs_approval| Trigger::Plan { needs_approval });
        let groups = std::iter::successors(Some(first), |group: &Vec<Trigger>| {
            Some(match group[0] {
                Trigger::Plan { .. } => vec![Trigger::FailPlanning],
                Trigger::FailPlanning => both(|is_enough| Trigger::Approve { is_enough }),
                Trigger::Approve { .. } => vec![Trigger::Reject],
                Trigger::Reject => vec![Trigger::TakeBack],
                Trigger::TakeBack => vec![Trigger::Edit],
                Trigger::Edit => vec![Trigger::Start],
                Trigger::Start => vec![Trigger::Withdraw],
                Trigger::Withdraw => vec![Trigger::Stop],
                Trigger::Stop => vec![Trigger::Halt],
                Trigger::Halt => vec![Trigger::Postpone],
                Trigger::Postpone => vec![Trigger::Outdate],
                Trigger::Outdate => both(|may_have_run| Trigger::Expire { may_have_run }),
                Trigger::Expire { .. } => endings(Trigger::End),
                Trigger::End(_) => endings(Trigger::Settle),
                Trigger::Settle(_) => both(|is_overdue| Trigger::Restore { is_overdue }),
                Trigger::Restore { .. } => return None,
            })
        });
        groups.flatten().collect()
    }

    #[test]
    fn every_trigger_in_every_state() {
        let line = |trigger: Trigger| {
            let moves = State::VARIANTS
                .iter()
                .filter_map(|from| Some(format!("{from} → {}", next(*from, trigger).ok()?)));
            format!("{trigger:?}: {}", Vec::from_iter(moves).join(", ")).trim_end().to_owned()
        };
        assert_eq!(Vec::from_iter(triggers().into_iter().map(line)), Vec::from_iter(TABLE.lines()));
    }

    #[test]
    fn only_policy_or_an_approval_lets_an_action_run() {
        for (from, trigger) in State::VARIANTS
            .iter()
            .flat_map(|from| triggers().into_iter().map(move |trigger| (*from, trigger)))
        {
            if from != State::Executing && next(from, trigger) == Ok(State::Executing) {
                assert!(
                    from == State::Approved || trigger == Trigger::Plan { needs_approval: false }
                );
            }
        }
    }
}
