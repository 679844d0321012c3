//! After a step: has pretix done what the preview said?

use std::collections::BTreeSet;

use serde_json::Value;

use super::verify::Readings;
use crate::domain::{OrderCode, Result, Text, say};
use crate::plan::{ExpectedOrder, Part, Plan, Source, Step};
use crate::pretix::models::Order;
use crate::pretix::{Found, Method, Reader};

/// How pretix departs from the preview. `witness` is the digest from before the step.
pub(super) async fn differences(
    reader: &Reader,
    (part, step): (&Part, &Step),
    answer: &Value,
    witness: Option<&str>,
    readings: &mut Readings,
) -> Result<Vec<Text>> {
    let stores_fields = step.request.method == Method::Patch
        || (step.expects.is_none() || step.request.path.below_event().is_none())
            && step.witness.as_ref().is_some_and(|probe| !probe.is_of_object());
    // pretix answers a new mapping of seats with the one that it had before.
    let answer = match step.request.body.get("seat_category_mapping") {
        Some(_) if step.request.method == Method::Patch => {
            &readings.of(&Source::Object(step.request.path.clone()), reader).await?.clone()
        }
        _ => answer,
    };
    let mut found = if stores_fields { step.stored_otherwise(answer) } else { Vec::new() };
    if let Some(expected) = &step.expects {
        let created = || answer["code"].as_str()?.to_owned().try_into().ok();
        match expected.order.clone().or_else(created) {
            Some(code) => found.extend(of_order(reader, part, expected, &code, readings).await?),
            None => found.push(say!(order_not_named, step = step.title)),
        }
    } else if let Some((probe, before)) = step.witness.as_ref().zip(witness)
        && probe.is_of_object()
        && !stores_fields
        && probe.digest(readings.of(&probe.source, reader).await?) == before
    {
        found.push(say!(accepted_without_change, step = step.title));
    }
    Ok(found)
}

pub(super) async fn of_order(
    reader: &Reader,
    part: &Part,
    expected: &ExpectedOrder,
    code: &OrderCode,
    readings: &mut Readings,
) -> Result<Vec<Text>> {
    let (event, locale) = (part.scope.path(), part.scope.locale());
    let path = event.join("orders").key(code);
    let raw = readings.of(&Source::Object(path.clone()), reader).await?.clone();
    if raw.is_null() {
        return Ok(vec![say!(order_is_gone, code)]);
    }
    let order = Found::<Order> { path, model: locale.parse(raw.clone())?, raw };
    let invoices = match expected.counts_invoices {
        true => Some(reader.count(&event.join("invoices").with("order", code)).await? as u64),
        false => None,
    };
    let each = expected.outcomes.iter().map(|facts| facts.departures(&order, invoices, &locale));
    Ok(each.min_by_key(Vec::len).unwrap_or_default())
}

/// The orders that a plan was meant to leave none of, and that it does not know.
pub(super) async fn leftovers(reader: &Reader, plan: &Plan) -> Result<Vec<Text>> {
    const NAMED: usize = 50;
    let mut found = Vec::new();
    for part in &plan.parts {
        let Some(listing) = &part.leaves_no_tickets_in else { continue };
        let orders = part.scope.path().join("orders");
        let targets: BTreeSet<&String> =
            plan.parts.iter().filter_map(|part| part.target.as_ref()).collect();
        let tickets = reader.all(listing).await?;
        let codes = tickets.iter().filter_map(|ticket| ticket["order"].as_str());
        let codes = codes.filter(|code| plan.left_out.iter().all(|out| out.to_string() != *code));
        let new: BTreeSet<&str> =
            codes.filter(|code| !targets.contains(&orders.key(code).to_string())).collect();
        found.extend(new.iter().take(NAMED).map(|code| say!(late_order_survived, code)));
        let more = new.len().saturating_sub(NAMED);
        found.extend(
            (more > 0).then(|| say!(same_holds_for, orders = say!(count_more_order, count = more))),
        );
    }
    Ok(found)
}
