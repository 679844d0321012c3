//! Which of pretix's fields and settings the model knows. `fields.toml` holds the verdicts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Verdicts {
    modelled: BTreeSet<String>,
    harmless: BTreeSet<String>,
    unsupported: BTreeSet<String>,
}

/// If the file could not be read, nothing would be known, and so everything unpriced.
static VERDICTS: LazyLock<BTreeMap<String, Verdicts>> =
    LazyLock::new(|| toml::from_str(include_str!("fields.toml")).unwrap_or_default());

/// Objects that come inside others.
const NESTED: [(&str, &str); 10] = [
    ("positions", "position"),
    ("fees", "fee"),
    ("payments", "payment"),
    ("refunds", "refund"),
    ("invoice_address", "invoice_address"),
    ("variations", "variation"),
    ("addons", "addon"),
    ("bundles", "bundle"),
    ("item_price_overrides", "price_override"),
    ("variation_price_overrides", "price_override"),
];

/// Whether setting only these fields can do anything but store them.
pub fn are_harmless(kind: &str, change: &Value) -> bool {
    let keys = change.as_object().map(|fields| fields.keys());
    VERDICTS
        .get(kind)
        .zip(keys)
        .is_some_and(|(known, mut keys)| keys.all(|key| known.harmless.contains(key)))
}

/// The fields in use that are unsupported or have no verdict, as `kind.field`.
pub fn unknown_in(kind: &str, object: &Value) -> BTreeSet<String> {
    let known = VERDICTS.get(kind);
    let is_known = |key: &String| {
        known.is_some_and(|known| {
            !known.unsupported.contains(key)
                && (known.modelled.contains(key) || known.harmless.contains(key))
        })
    };
    let mut unknown = BTreeSet::new();
    for (key, value) in object.as_object().into_iter().flatten() {
        if !is_known(key) && is_in_use(value) {
            unknown.insert(format!("{kind}.{key}"));
        }
        if let Some((_, inner)) = NESTED.iter().find(|(field, _)| field == key) {
            let objects = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            unknown.extend(objects.iter().flat_map(|object| unknown_in(inner, object)));
        }
    }
    unknown
}

fn is_in_use(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_on) => *is_on,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !matches!(text.as_str(), "" | "0.00"),
        Value::Array(entries) => !entries.is_empty(),
        Value::Object(fields) => fields.values().any(is_in_use),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_is_unknown_and_in_use_is_named() {
        let order = json!({"total": "5.00", "tip": null, "positions": [{"deposit": "2.00"}]});
        assert_eq!(Vec::from_iter(unknown_in("order", &order)), ["position.deposit"]);
        let item = json!({"media_policy": "new", "name": "Pass"});
        assert_eq!(Vec::from_iter(unknown_in("item", &item)), ["item.media_policy"]);
    }
}
