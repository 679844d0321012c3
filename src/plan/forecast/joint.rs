//! What several calls on one order come to together.
//!
//! Each call is judged by its own effects. Added up, those would count states that the order only
//! passes through, such as a ticket that is blocked and then cancelled. So the totals of a plan
//! compare the order's first state with its last.

use std::collections::BTreeMap;

use super::order::OrderForecast;
use crate::plan::{Joint, Part};

/// Takes the parts of one event, with the forecasts that a bundle has made ahead for them.
pub(super) fn join<'a>(parts: impl Iterator<Item = &'a mut Part>) {
    let mut by_order = BTreeMap::<String, Vec<&mut Part>>::new();
    for part in parts.filter(|part| !part.skippable && part.forecast.is_some()) {
        if let Some(code) = part.order() {
            let order = part.scope.path().join("orders").key(code).to_string();
            by_order.entry(order).or_default().push(part);
        }
    }
    for (order, mut parts) in by_order {
        let Some((last, earlier)) = parts.split_last_mut() else { continue };
        if earlier.is_empty() || earlier.iter().any(|part| part.call == last.call) {
            continue;
        }
        let forecasts: Vec<&OrderForecast> =
            earlier.iter().filter_map(|part| part.forecast.as_deref()).collect();
        let together =
            last.forecast.as_ref().and_then(|own| own.after(&forecasts, last.scope.currency()));
        let Some(together) = together else { continue };
        last.effects.joint = Some(Joint { order: order.clone(), together: Some(together.into()) });
        for part in earlier {
            part.effects.joint = Some(Joint { order: order.clone(), together: None });
        }
    }
}
