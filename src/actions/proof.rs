//! When pretix has forgotten a request: does the shop's state prove that it was applied?

use serde_json::Value;

use super::guests::Guest;
use super::read_back;
use super::verify::Readings;
use crate::domain::{OrderCode, Result};
use crate::plan::{Part, Source, Step, Verb, field_digest};
use crate::pretix::{Method, PAGE_SIZE, Path, Reader};

/// If it does, this returns what pretix would have answered. The step's witness had the digest
/// `before`, and now reads as `current`, which differs.
pub(super) async fn of_applied(
    reader: &Reader,
    (part, step): (&Part, &Step),
    before: &str,
    current: Value,
) -> Result<Option<Value>> {
    let body = &step.request.body;
    let holds = |field: &String| field_digest(body, field) == field_digest(&current, field);
    let is_shown = match (step.request.method, step.splice) {
        (Method::Delete, _) => current.is_null(),
        (Method::Patch, Some(splice)) => splice.shows_in(body, &current),
        (Method::Patch, None) => body.as_object().is_some_and(|fields| fields.keys().all(holds)),
        (Method::Post, _) => return of_post(reader, (part, step), before, current).await,
    };
    Ok(is_shown.then_some(current))
}

async fn of_post(
    reader: &Reader,
    (part, step): (&Part, &Step),
    before: &str,
    current: Value,
) -> Result<Option<Value>> {
    let is_as_foreseen =
        async |code: &OrderCode| match step.expects.as_ref().filter(|expected| expected.is_proof) {
            Some(expected) => {
                Ok(read_back::of_order(reader, part, expected, code, &mut Readings::default())
                    .await?
                    .is_empty())
            }
            None => Result::<bool>::Ok(false),
        };
    // The gift card of a refund leaves the order as it is, and is found in its own list.
    let expected = step.expects.as_ref().filter(|_| step.request.path.below_event().is_some());
    if let Some(code) = expected.and_then(|expected| expected.order.as_ref()) {
        return Ok(is_as_foreseen(code).await?.then(|| answer_from_order(step, current)));
    }
    let Some(probe) = &step.witness else { return Ok(None) };
    let (Source::Count(listing), Some(count)) = (&probe.source, current["count"].as_u64()) else {
        return Ok(None);
    };
    if probe.digest(&serde_json::json!({"count": count.saturating_sub(1)})) != before {
        return Ok(None);
    }
    let Some(mut new) = newest(reader, listing, count as usize).await? else { return Ok(None) };
    let is_ours = match (&step.request.body, expected) {
        // A batch is made whole or not at all, and its witness looks for the first.
        (Value::Array(batch), _) => {
            let is_first = batch.first().is_some_and(|first| first["code"] == new["code"]);
            new = step.request.body.clone();
            is_first
        }
        (sent, Some(_)) => {
            let is_guests = Guest::of(sent).is_some_and(|guest| Some(guest) == Guest::of(&new));
            let code = new["code"].as_str().and_then(|code| code.to_owned().try_into().ok());
            match code.filter(|_| is_guests) {
                Some(code) => is_as_foreseen(&code).await?,
                None => false,
            }
        }
        _ => step.stored_otherwise(&new).is_empty(),
    };
    Ok(is_ours.then_some(new))
}

/// `None` if that cannot be told.
async fn newest(reader: &Reader, listing: &Path, count: usize) -> Result<Option<Value>> {
    if matches!(listing.below_event().as_deref(), Some(["orders"])) {
        return Ok(reader
            .page(&listing.with("ordering", "-datetime"), 1)
            .await?
            .results
            .into_iter()
            .next());
    }
    // A list that cannot be sorted by id comes oldest first.
    let listing = listing.with("ordering", "id");
    let last = reader.page(&listing, count.div_ceil(PAGE_SIZE)).await?.results;
    Ok(last.into_iter().filter(|row| row["id"].is_u64()).max_by_key(|row| row["id"].as_u64()))
}

fn answer_from_order(step: &Step, order: Value) -> Value {
    let (report, list) = match &step.report {
        Some(report) if report.kind == "refund" => (report, "refunds"),
        Some(report) if report.kind == "payment" => (report, "payments"),
        _ => return order,
    };
    let named = match step.request.path.below_event().unwrap_or_default()[..] {
        ["orders", _, "refunds", id, _] if report.verb == Verb::Updated => id.parse::<u64>().ok(),
        _ => None,
    };
    let entries = order[list].as_array().into_iter().flatten();
    let fitting = entries.filter(|entry| named.is_none_or(|id| entry["local_id"] == id));
    fitting.max_by_key(|entry| entry["local_id"].as_u64()).cloned().unwrap_or_default()
}
