//! JSON Schemas in the narrow dialect that every client accepts: inlined, one `type` a node,
//! no unions, no null, no numeric formats.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// The one property that is listed for a free-form object. Some model APIs allow no keys but the
/// listed ones, and then the whole object comes as JSON text in this.
pub const AS_JSON: &str = "json";

pub fn of<T: JsonSchema>() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    normalise(settings.into_generator().into_root_schema_for::<T>().as_value())
}

/// Texts in other languages: by language, then by field.
pub fn translations(fields: &[&str]) -> Value {
    let texts: Map<_, _> = fields
        .iter()
        .map(|f| ((*f).to_owned(), json!({"type": "string", "description": "Translated."})))
        .collect();
    let example = Vec::from_iter(fields.iter().map(|field| format!("\"{field}\": …"))).join(", ");
    json!({
        "type": "object",
        "description": format!("Texts by language: {{\"de\": {{{example}}}}}."),
        "additionalProperties": {"type": "object", "properties": texts},
    })
}

/// An input schema as clients get it. Whatever fits `schema` also fits this.
pub fn for_clients(schema: &Value) -> Value {
    let mut listed = schema.clone();
    match (schema["properties"].as_object(), schema.get("items")) {
        (Some(known), _) => {
            let each = known.iter().map(|(name, inner)| (name.clone(), for_clients(inner)));
            listed["properties"] = each.collect();
        }
        (_, Some(item)) => listed["items"] = for_clients(item),
        _ if schema["type"] == "object" => {
            listed.as_object_mut().map(|listed| listed.shift_remove("additionalProperties"));
            let packed =
                json!({"type": "string", "description": "Or the whole object as JSON text."});
            listed["properties"] = json!({AS_JSON: packed});
        }
        _ => {}
    }
    listed
}

/// Absent and null mean the same, and the schemas allow only the first.
pub fn drop_nulls(schema: &Value, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| drop_nulls(&schema["items"], item)),
        Value::Object(object) => object.retain(|key, field| {
            let Some(property) = schema["properties"].get(key) else { return true };
            drop_nulls(property, field);
            !field.is_null()
        }),
        _ => {}
    }
}

fn normalise(schema: &Value) -> Value {
    let mut plain = Map::new();
    for (key, value) in schema.as_object().into_iter().flatten() {
        let value = match (key.as_str(), value) {
            ("type", Value::Array(types)) => types.iter().find(|t| *t != "null").cloned().into(),
            ("enum", Value::Array(all)) => all.iter().filter(|v| !v.is_null()).cloned().collect(),
            ("const", _) => {
                plain.insert("enum".to_owned(), json!([value]));
                continue;
            }
            ("anyOf" | "oneOf", Value::Array(branches)) => {
                merge_branches(&mut plain, branches);
                continue;
            }
            ("properties", Value::Object(properties)) => {
                properties.iter().map(|(name, inner)| (name.clone(), normalise(inner))).collect()
            }
            ("items" | "additionalProperties", Value::Object(_)) => normalise(value),
            ("description", Value::String(text)) if !text.is_empty() => {
                text.replace('\n', " ").into()
            }
            ("format", _) if value == "date-time" => value.clone(),
            ("default", Value::Bool(true) | Value::Number(_) | Value::String(_)) => value.clone(),
            ("type" | "required" | "minimum" | "maximum" | "minLength" | "maxLength", _)
            | ("minItems" | "maxItems", _) => value.clone(),
            _ => continue,
        };
        plain.insert(key.clone(), value);
    }
    plain.into()
}

/// The unions that schemars makes are `Option`s and enums with documented variants.
fn merge_branches(plain: &mut Map<String, Value>, branches: &[Value]) {
    for branch in branches.iter().filter(|branch| branch["type"] != "null").map(normalise) {
        for (key, value) in branch.as_object().into_iter().flatten() {
            match (plain.get_mut(key), value) {
                (Some(Value::Array(known)), Value::Array(more)) if key == "enum" => {
                    known.extend(more.clone())
                }
                (Some(_), _) => {}
                (None, _) => drop(plain.insert(key.clone(), value.clone())),
            }
        }
    }
}
