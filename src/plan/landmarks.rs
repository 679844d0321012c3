//! Knowing an event again. pretix's API has no id for one, and a slug can be used anew.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{EventRef, field_digest};
use crate::domain::{Code, EventSlug, Problem, Result, say};
use crate::pretix::{Path, Products, Reader};

/// So many would all have to be deleted for an event to look like another.
const PRODUCTS: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Landmarks {
    pub slug: EventSlug,
    is_series: bool,
    /// Its oldest. pretix never gives a product's id to another.
    products: Vec<u64>,
    /// A digest of its name and start, for an event without products.
    outline: String,
    /// It was not in test mode while the plan was made.
    #[serde(skip)]
    was_real: bool,
}

impl Landmarks {
    /// `None` for an event that is yet to be made.
    pub(super) async fn gather(reader: &Reader, slug: &EventSlug) -> Result<Option<Self>> {
        Ok(Self::with_event(reader, slug).await?.map(|(landmarks, _)| landmarks))
    }

    async fn with_event(reader: &Reader, slug: &EventSlug) -> Result<Option<(Self, Value)>> {
        let path = Path::event(slug);
        let (event, products) =
            match tokio::try_join!(reader.get(&path), oldest_products(reader, &path)) {
                Ok((Some(event), products)) => (event, products),
                Err(problem) if problem.code != Code::NotAllowed || problem.is_about_token() => {
                    return Err(problem);
                }
                _ => return Ok(None),
            };
        let landmarks = Self {
            slug: slug.clone(),
            is_series: event["has_subevents"] == true,
            products,
            outline: field_digest(&event, "name") + &field_digest(&event, "date_from"),
            was_real: event["testmode"] != true,
        };
        Ok(Some((landmarks, event)))
    }

    fn are_seen_in(&self, now: &Self) -> bool {
        self.is_series == now.is_series
            && match self.products.is_empty() {
                true => self.outline == now.outline,
                false => self.products.iter().any(|id| now.products.contains(id)),
            }
    }

    pub(super) fn agree(own: &[Self], others: &[Self]) -> bool {
        own.iter().zip(others).all(|(own, other)| own.are_seen_in(other))
    }
}

async fn oldest_products(reader: &Reader, event: &Path) -> Result<Vec<u64>> {
    let oldest = Products::oldest_first(event);
    let known = (reader.recall_list(&event.join("items")))
        .or_else(|| Some(reader.recall_first_page(&oldest)?.results));
    let products = match known {
        Some(known) => known,
        None => reader.page(&oldest.with("page_size", PRODUCTS), 1).await?.results,
    };
    let mut ids: Vec<u64> = products.iter().filter_map(|product| product["id"].as_u64()).collect();
    ids.sort_unstable();
    ids.truncate(PRODUCTS);
    Ok(ids)
}

impl super::Plan {
    /// Whether making it has just shown that this event is no draft. False for a stored plan.
    pub fn has_seen_as_real(&self, slug: &EventSlug) -> bool {
        self.landmarks.iter().any(|own| own.slug == *slug && own.was_real)
    }

    /// Fails with [`Code::Stale`] unless the slug still names the event that was previewed.
    pub async fn require_same_event(&self, reader: &Reader, event: &EventRef) -> Result<()> {
        let (slug, known) = (&event.slug, self.landmarks.iter().find(|own| own.slug == event.slug));
        let cause = match Landmarks::with_event(reader, slug).await? {
            None if known.is_some() => say!(event_gone_since_preview, slug),
            Some((_, now)) if now["currency"] != event.currency.to_string() => say!(
                currency_changed_since_preview,
                slug,
                before = event.currency,
                after = now["currency"].as_str().unwrap_or_default()
            ),
            Some((now, _)) if known.is_some_and(|known| !known.are_seen_in(&now)) => {
                match known.is_some_and(|known| known.products.is_empty()) {
                    true => say!(event_renamed_since_preview, slug),
                    false => say!(products_lost_since_preview, slug),
                }
            }
            _ => return Ok(()),
        };
        Err(Problem::new(Code::Stale, cause))
    }
}
