//! Arguments as clients really send them, against the real tools.

use serde_json::{Map, Value, json};

use super::all;

fn read(tool: &str, arguments: Value) -> Value {
    let tool = all().iter().find(|one| one.name == tool).unwrap();
    tool.read_arguments(arguments).unwrap()
}

#[test]
fn a_zero_that_can_be_meant_stays() {
    let quota = json!({"event": "e", "quota_id": 1, "size": 0});
    assert_eq!(read("update_quota", quota.clone()), quota);
    let product =
        json!({"event": "e", "item_id": 1, "default_price": 0, "description": "", "category": 0});
    assert_eq!(
        read("update_product", product),
        json!({"event": "e", "item_id": 1, "default_price": "0"})
    );
}

#[test]
fn an_empty_list_empties_only_when_nothing_else_is_filled_in() {
    let read = |more: Value| {
        let mut arguments = json!({"event": "e", "discount_id": 1, "items": []});
        arguments.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
        read("update_discount", arguments).get("items").cloned()
    };
    assert_eq!(read(json!({"name": null})), Some(json!([])));
    assert_eq!(read(json!({"name": ""})), None);
    assert_eq!(read(json!({"name": "", "clear": ["items"]})), Some(json!([])));
}

#[test]
fn a_placeholder_does_not_widen_an_audience_or_add_a_guest() {
    let stays = |tool: &str, call: Value, key: &str| {
        let tool = all().iter().find(|one| one.name == tool).unwrap();
        tool.read_arguments(call.clone()).ok().is_none_or(|read| read[key] == call[key])
    };
    for audience in [
        json!({"orders": []}),
        json!({"orders": [""]}),
        json!({"items": [0]}),
        json!({"status": []}),
    ] {
        let mail = json!({"event": "e", "subject": "s", "message": "m", "reason": "", "audience": audience});
        assert!(stays("send_announcement", mail, "audience"), "{audience}");
    }
    let guests = json!({"event": "e", "reason": "", "orders": [{"name": "B", "quantity": 0}]});
    assert!(stays("create_order", guests, "orders"));
}

#[test]
fn a_dry_run_is_never_lost() {
    let packed = json!({"dry_run": true, "json": r#"{"event": "e", "dry_run": false}"#});
    for (name, call) in [
        ("publish_event", json!({"event": "e", "_dry_run": true})),
        ("call_write_tool", json!({"tool": "publish_event", "event": "e", "arguments": packed})),
    ] {
        let (tool, arguments) = super::resolve(name, call).unwrap();
        assert!(tool.read_arguments(arguments).is_err(), "{name}");
    }
}

#[test]
fn a_nameless_guest_and_a_buyer_called_null_stay() {
    let orders = json!({"event": "e", "orders": [{}, {"name": "Null"}]});
    assert_eq!(read("create_order", orders.clone()), orders);
    let lone = json!({"event": "e", "orders": [{}]});
    assert_eq!(read("create_order", lone.clone()), lone);
}

/// The least that the schema takes, with every optional argument filled by `filler`, if that gives one.
fn call_for(schema: &Value, filler: &dyn Fn(&Value) -> Option<Value>) -> Value {
    match schema["type"].as_str().unwrap() {
        "object" => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            let required = schema["required"].as_array().cloned().unwrap_or_default();
            let fields = fields.filter_map(|(name, inner)| match required.contains(&json!(name)) {
                true => Some((name.clone(), call_for(inner, filler))),
                false => Some((name.clone(), filler(inner)?)),
            });
            Map::from_iter(fields).into()
        }
        "array" => json!([call_for(&schema["items"], filler)]),
        "integer" => json!(1),
        "boolean" => json!(true),
        _ => schema["enum"].get(0).cloned().unwrap_or(json!("abc")),
    }
}

/// As deep as a model in strict mode must go.
fn emptied(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap() {
        "object" => {
            let fields = schema["properties"].as_object().unwrap().iter();
            fields.map(|(name, inner)| (name.clone(), emptied(inner))).collect()
        }
        "array" => json!([]),
        "integer" if schema["minimum"].as_i64() > Some(0) => json!(0),
        "string" => json!(""),
        _ => Value::Null,
    }
}

#[test]
fn every_tool_reads_a_call_full_of_placeholders_as_the_bare_call() {
    for tool in all() {
        let schema = tool.listed_schema();
        let read = |filler: &dyn Fn(&Value) -> Option<Value>| {
            let read = tool.read_arguments(call_for(&schema, filler));
            read.unwrap_or_else(|problem| panic!("{}: {problem}", tool.name))
        };
        let bare = read(&|_| None);
        for same in [json!(null), json!(""), json!("null"), json!([]), json!({})] {
            assert_eq!(read(&|_| Some(same.clone())), bare, "{} with {same}", tool.name);
        }
        assert_eq!(read(&|inner| Some(emptied(inner))), bare, "{}", tool.name);
    }
}

#[test]
fn a_free_form_object_may_come_packed() {
    let plain = json!({"event": "e", "translations": {"de": {"name": "Fest"}}});
    let packed = json!({"event": "e", "translations": {"json": plain["translations"].to_string()}});
    assert_eq!(read("update_event", packed), plain);
}

#[test]
fn bookkeeping_is_dropped_but_a_word_that_could_be_meant_is_not() {
    let bare = json!({"event": "e"});
    let of_n8n = json!({"event": "e", "toolCallId": "1", "action": "sendMessage", "_meta": {}});
    assert_eq!(read("publish_event", of_n8n), bare);
    let tool = all().iter().find(|tool| tool.name == "publish_event").unwrap();
    assert!(tool.read_arguments(json!({"event": "e", "action": "stop"})).is_err());
}
