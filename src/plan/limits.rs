//! Whether a plan is one that an agent may still ask for, after its limits have changed.

use super::Plan;
use crate::domain::{Channel, EventSlug, Limits, Text};

impl Plan {
    pub fn is_within(&self, limits: &Limits) -> bool {
        let has_event = |slug: &EventSlug| limits.events.is_empty() || limits.events.contains(slug);
        let has_channel =
            |channel: &Channel| limits.channels.is_empty() || limits.channels.contains(channel);
        let mut origins = self.parts.iter().flat_map(|part| part.origins());
        let audience = self.campaign.as_ref().map(|campaign| &campaign.terms.criteria);
        origins.all(|origin| limits.permit(origin, &Text::default()).is_ok())
            && self
                .scopes()
                .iter()
                .all(|scope| scope.slug().map_or(limits.events.is_empty(), has_event))
            && (!self.has_letters() || has_channel(&Channel::Email))
            && audience.is_none_or(|criteria| {
                criteria.channels.iter().all(has_channel)
                    && criteria.earlier_events.iter().all(has_event)
            })
    }
}
