//! What figures from the mirror have in common.

use crate::mirror::{Freshness, Reading};
use crate::toolkit::prelude::*;

/// What every report starts with.
#[derive(Serialize, JsonSchema)]
pub struct About {
    event: EventSlug,
    currency: Currency,
    #[serde(flatten)]
    freshness: Freshness,
}

impl From<&Reading> for About {
    fn from(Reading { event, freshness, .. }: &Reading) -> Self {
        Self {
            event: event.slug.clone(),
            currency: event.currency.clone(),
            freshness: freshness.clone(),
        }
    }
}
