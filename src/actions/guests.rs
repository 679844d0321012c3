//! Knowing a guest's order again when its code is not on record.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::{Action, Progress};
use crate::domain::{EventSlug, NameParts, Result};
use crate::plan::Plan;
use crate::pretix::{Path, Reader};

/// An order's address and name, whether as it is sent or as pretix holds it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Guest([String; 2]);

impl Guest {
    /// `None` for an order that has neither, and so could be anyone's.
    pub fn of(order: &Value) -> Option<Self> {
        let address = &order["invoice_address"];
        let joined = NameParts::deserialize(&address["name_parts"]).ok().map(|parts| parts.whole());
        let known = [order["email"].as_str(), address["name"].as_str().or(joined.as_deref())]
            .map(|text| text.unwrap_or_default().trim().to_lowercase());
        known.iter().any(|text| !text.is_empty()).then_some(Self(known))
    }
}

/// Those who have got an order since the action was proposed, but not from it.
pub(super) async fn served_otherwise(
    reader: &Reader,
    (action, plan, progress): (&Action, &Plan, &Progress),
) -> Result<HashSet<(EventSlug, Guest)>> {
    let results = progress.steps(plan).filter_map(|(_, record)| record?.result.as_deref());
    let own: HashSet<&str> =
        results.flat_map(|result| &result.report).filter_map(|new| new["code"].as_str()).collect();
    let creating = plan.parts.iter().filter(|part| part.new_order().is_some());
    let mut served = HashSet::new();
    for slug in creating.filter_map(|part| part.scope.slug()).collect::<HashSet<_>>() {
        let listing = Path::event(slug).join("orders");
        let since = listing.with("created_since", action.created_at.timestamp());
        let fields = ["code", "status", "email", "invoice_address"];
        let brief = fields.iter().fold(since, |path, field| path.with("include", field));
        for order in reader.all(&brief).await? {
            let is_own = order["code"].as_str().is_some_and(|code| own.contains(code));
            if !is_own && order["status"] != "c" {
                served.extend(Guest::of(&order).map(|guest| (slug.clone(), guest)));
            }
        }
    }
    Ok(served)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_guest_is_known_by_address_and_name_together() {
        let guest = |email: Value, name: &str| {
            Guest::of(&json!({"email": email, "invoice_address": {"name": name}}))
        };
        assert!(guest(json!("Ada@example.org"), "Ada") == guest(json!("ada@example.org"), " ada"));
        assert!(guest(json!("ada@example.org"), "Ada") != guest(Value::Null, "Ada"));
        assert!(guest(Value::Null, "Ada").is_some());
        let parts = NameParts::new("family_comma_given", "Ada", "Lee");
        let sent = Guest::of(&json!({"invoice_address": {"name_parts": parts}}));
        assert!(sent == guest(Value::Null, "Lee, Ada"));
        assert!(guest(Value::Null, " ").is_none());
    }
}
