//! Whether a plan runs, waits for people, or is refused. Every decision is a pure function.

mod file;
mod judge;
mod matching;
mod replay;
#[cfg(test)]
mod tests;
pub mod usage;

pub use self::file::{PolicyFile, Rule, Ruling};
pub use self::judge::{Case, Circumstances, Decision};
pub use self::replay::{Proposed, Replay};
use crate::config::AccessConfig;
use crate::domain::{EventSlug, Limits, Origin, Problem, Result, Toolset, say};
use crate::plan::{Part, Scope};

pub struct Policy {
    pub access: AccessConfig,
    pub file: PolicyFile,
}

impl Policy {
    /// Whether an agent with these limits may call the tool at all.
    pub fn permits(&self, origin: &Origin, agent: &Limits) -> Result<()> {
        self.access.ceiling.permit(origin, &say!(this_server))?;
        let (tools, tool) = (&self.access.tools, &origin.tool);
        if origin.toolset != Toolset::Approvals && !tools.is_empty() && !tools.contains(tool) {
            return Err(Problem::not_allowed(say!(tool_switched_off, tool)));
        }
        agent.permit(origin, &say!(your_token))
    }

    pub fn allows_event(&self, slug: &EventSlug, agent: &Limits) -> bool {
        [&self.access.ceiling, agent]
            .iter()
            .all(|limits| limits.events.is_empty() || limits.events.contains(slug))
    }

    /// The allowlists' spelling of `slug`.
    pub fn allowed_event(&self, slug: &EventSlug, agent: &Limits) -> Result<EventSlug> {
        let listed = self
            .access
            .ceiling
            .events
            .iter()
            .chain(&agent.events)
            .filter(|listed| listed.matches(slug));
        std::iter::once(slug)
            .chain(listed)
            .find(|spelling| self.allows_event(spelling, agent))
            .cloned()
            .ok_or_else(|| {
                Problem::not_allowed(say!(event_not_allowed, slug)).next(
                    "Use an event from list_events, or ask the administrator to allow this one.",
                )
            })
    }

    pub fn require_scope(&self, scope: &Scope, agent: &Limits) -> Result<()> {
        match scope.slug() {
            Some(slug) if self.allows_event(slug, agent) => Ok(()),
            Some(slug) => Err(Problem::not_allowed(say!(event_not_allowed, slug))),
            None => self.require_all_events(agent),
        }
    }

    /// What all events share is open only to those who may act on every one of them.
    pub fn require_all_events(&self, agent: &Limits) -> Result<()> {
        let is_open = self.access.ceiling.events.is_empty() && agent.events.is_empty();
        is_open.then_some(()).ok_or_else(|| Problem::not_allowed(say!(organizer_not_allowed)))
    }

    /// Whether the server's own limits let anyone make this change.
    pub fn admits(&self, part: &Part) -> Result<()> {
        let anyone = Limits::default();
        self.require_scope(&part.scope, &anyone)?;
        part.origins().try_for_each(|origin| self.permits(origin, &anyone))
    }
}
