//! Whether a plan runs, waits for a person, or is refused. Every decision is a pure function.

pub mod usage;

use std::collections::{BTreeMap, HashSet};

use crate::config::AccessConfig;
use crate::domain::{Capability, Class, EventSlug, Origin, Problem, Result, Toolset};
use crate::plan::{Part, Plan};
use usage::Meter;

pub struct Policy {
    pub access: AccessConfig,
}

/// What a decision needs to know besides the plan.
#[derive(Default)]
pub struct Circumstances {
    /// Any other event is real.
    pub drafts: HashSet<EventSlug>,
    /// How much of each meter is used up.
    pub used: BTreeMap<Meter, u32>,
}

impl Policy {
    /// Whether agents may call the tool at all.
    pub fn permits(&self, origin: &Origin) -> Result<()> {
        let Origin { tool, toolset, class } = origin;
        let access = &self.access;
        let has = |capability| access.capabilities.contains(&capability);
        let (is_capable, is_offered) = if *toolset == Toolset::Approvals {
            // Whoever can propose anything must be able to follow it up.
            (*class == Class::Read || has(Capability::Write) || has(Capability::HighRisk), true)
        } else {
            let in_toolsets = access.toolsets.is_empty() || access.toolsets.contains(toolset);
            (
                has(class.needs()),
                in_toolsets && (access.tools.is_empty() || access.tools.contains(tool)),
            )
        };
        if !is_capable {
            let needed = class.needs();
            return Err(Problem::not_allowed(format!(
                "{tool} needs the capability {needed}, which this server does not grant."
            )));
        }
        if !is_offered {
            return Err(Problem::not_allowed(format!("{tool} is switched off on this server.")));
        }
        Ok(())
    }

    /// The allowlist's spelling of `slug`.
    pub fn allowed_event(&self, slug: &EventSlug) -> Result<EventSlug> {
        if self.access.allows_event(slug) {
            return Ok(slug.clone());
        }
        self.access.events.iter().find(|allowed| allowed.matches(slug)).cloned().ok_or_else(|| {
            Problem::not_allowed(format!("Event {slug} is not on this server's allowlist."))
                .next("Use an event from list_events, or ask the administrator to allow this one.")
        })
    }

    /// Fails for what no approval can permit.
    pub fn admits(&self, part: &Part) -> Result<()> {
        if !self.access.allows_event(&part.event.slug) {
            let slug = &part.event.slug;
            return Err(Problem::not_allowed(format!("Event {slug} is not on the allowlist.")));
        }
        part.origin.as_ref().map_or(Ok(()), |origin| self.permits(origin))
    }

    /// Whether it makes a difference to `part` that its event is a draft.
    pub fn spares_drafts(&self, part: &Part) -> bool {
        self.reason_for(part, true).is_none() && self.reason_for(part, false).is_some()
    }

    /// Why a person must approve the plan; nothing if it may run at once.
    pub fn reasons_to_ask(&self, plan: &Plan, circumstances: &Circumstances) -> Vec<String> {
        let for_parts = plan.parts.iter().filter_map(|part| {
            self.reason_for(part, circumstances.drafts.contains(&part.event.slug))
        });
        let for_meters = usage::demand(plan).into_iter().filter_map(|(meter, amount)| {
            let used = circumstances.used.get(&meter).copied().unwrap_or(0);
            (used.saturating_add(amount) > meter.limit()).then(|| meter.exceeded())
        });
        let mut seen = HashSet::new();
        for_parts.chain(for_meters).filter(|reason| seen.insert(reason.clone())).collect()
    }

    /// Why a person must approve this part, meters aside.
    pub fn reason_for(&self, part: &Part, is_draft: bool) -> Option<String> {
        let Some(Origin { tool, class, .. }) = &part.origin else {
            return Some("This change has no risk class.".to_owned());
        };
        let event = &part.event.name;
        match class {
            _ if self.access.auto_approve.contains(tool) => None,
            Class::HighRisk | Class::Read => {
                Some(format!("{tool} is high-risk, so it always waits."))
            }
            _ if is_draft => None,
            Class::Guarded => Some(format!(
                "“{event}” is a real event: it is out of test mode or holds real orders."
            )),
            Class::Write if part.effects.gives_away.is_empty() => None,
            Class::Write => Some(format!(
                "It gives something away on a real event: {}.",
                part.effects.gives_away.join("; ")
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Source;
    use crate::domain::{Currency, Personal};
    use crate::plan::EventRef;

    fn policy(settings: &[(&str, &str)]) -> Policy {
        Policy { access: AccessConfig::read(&Source::of(settings)).unwrap() }
    }

    fn part(class: Class) -> Part {
        let event = EventRef {
            slug: "gala".parse().unwrap(),
            name: "Gala".into(),
            currency: Currency::euro(),
            timezone: "UTC".into(),
            language: "en".into(),
        };
        let origin = Origin { tool: "tool".into(), toolset: Toolset::Orders, class };
        Part { origin: Some(origin), ..Part::new(event, "") }
    }

    #[test]
    fn classes_decide_by_whether_the_event_is_a_draft() {
        let waits = |class, is_draft| policy(&[]).reason_for(&part(class), is_draft).is_some();
        assert!(!waits(Class::Write, true) && !waits(Class::Write, false));
        assert!(!waits(Class::Guarded, true) && waits(Class::Guarded, false));
        assert!(waits(Class::HighRisk, true) && waits(Class::HighRisk, false));
    }

    #[test]
    fn an_unclassified_write_waits() {
        let part = Part { origin: None, ..part(Class::Write) };
        assert!(policy(&[]).reason_for(&part, true).is_some());
    }

    #[test]
    fn the_fifty_first_mail_waits_even_for_an_auto_approved_tool() {
        let plan = part(Class::HighRisk).mail_to(&Personal::from("a@b.c".to_owned())).into();
        let reasons = |used| {
            let used = BTreeMap::from([(Meter::Mail, used)]);
            let circumstances = Circumstances { used, ..Default::default() };
            policy(&[("MCP_AUTO_APPROVE", "tool")]).reasons_to_ask(&plan, &circumstances)
        };
        assert!(reasons(49).is_empty());
        assert_eq!(reasons(50), [Meter::Mail.exceeded()]);
    }
}
