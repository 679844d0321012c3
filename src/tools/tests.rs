//! Rules that hold for every tool in the registry.

use serde_json::Value;

use super::all;
use crate::domain::Class;

fn check_dialect(place: &str, node: &Value) {
    let kind =
        node["type"].as_str().unwrap_or_else(|| panic!("{place} has no single type: {node}"));
    assert_ne!(kind, "null", "{place}");
    for key in ["$ref", "$defs", "anyOf", "oneOf", "allOf", "const"] {
        assert!(node.get(key).is_none(), "{place} has {key}");
    }
    assert!(node.get("format").is_none_or(|format| format == "date-time"), "{place}");
    if kind == "array" {
        check_dialect(&format!("{place}[]"), &node["items"]);
    }
    if let Some(values) = node.get("additionalProperties") {
        check_dialect(&format!("{place}.*"), values);
    }
    for (name, property) in node["properties"].as_object().into_iter().flatten() {
        check_dialect(&format!("{place}.{name}"), property);
    }
    for name in node["required"].as_array().into_iter().flatten() {
        assert!(
            node["properties"].get(name.as_str().unwrap()).is_some(),
            "{place} requires {name}"
        );
    }
}

#[test]
fn schemas_keep_to_what_every_client_accepts() {
    for tool in all() {
        for schema in [&tool.listed_schema(), &*tool.output_schema] {
            assert_eq!(schema["type"], "object", "{}", tool.name);
            check_dialect(tool.name, schema);
        }
    }
}

fn check_described(place: &str, node: &Value) {
    for (name, property) in node["properties"].as_object().into_iter().flatten() {
        let place = format!("{place}.{name}");
        let description = property["description"].as_str().unwrap_or_default();
        assert!(!description.is_empty(), "{place} has no description");
        // A field of the type `Id` inherits this unless it has its own.
        assert!(!description.contains("numeric id of a pretix object"), "{place}: which id?");
        check_described(&place, property);
    }
    for inner in ["items", "additionalProperties"].iter().filter_map(|key| node.get(key)) {
        check_described(&format!("{place}[]"), inner);
    }
}

#[test]
fn every_tool_and_argument_is_described() {
    for tool in all() {
        assert!(tool.description.len() > 40, "{}", tool.name);
        check_described(tool.name, &tool.input_schema);
    }
}

#[test]
fn every_write_takes_the_shared_options() {
    for tool in all() {
        let takes = ["dry_run", "reason", "request_id"]
            .map(|name| tool.input_schema["properties"].get(name).is_some());
        assert_eq!(takes, [tool.origin.class != Class::Read; 3], "{}", tool.name);
    }
}

#[test]
fn names_are_unique() {
    assert!(all().windows(2).all(|pair| pair[0].name < pair[1].name));
}

#[test]
fn definitions_average_at_most_1200_bytes() {
    let size = |tool: &super::Tool| {
        tool.name.len()
            + tool.describe(&Default::default()).len()
            + tool.listed_schema().to_string().len()
    };
    let average = all().iter().map(size).sum::<usize>() / all().len();
    assert!(average <= 1200, "{average}");
}
