//! Arguments that belong to no tool.

use serde_json::Value;

use crate::toolkit::schema::AS_JSON;

/// What clients and agent frameworks add to every call for their own use.
const BOOKKEEPING: [&str; 15] = [
    "toolCallId",
    "tool_call_id",
    "sessionId",
    "chatInput",
    "random_string",
    "explanation",
    "wait_for_previous",
    "waitForPreviousTools",
    "task_progress",
    "requires_approval",
    "request_heartbeat",
    "inner_thoughts",
    "security_risk",
    "toolAction",
    "toolSummary",
];
/// A model could mean something by these, unless they come with other bookkeeping.
const PLAIN_WORDS: [&str; 3] = ["action", "tool", "summary"];
const MOST_NAMED: usize = 20;

pub fn drop_bookkeeping(schema: &Value, arguments: &mut Value) {
    let Some(arguments) = arguments.as_object_mut() else { return };
    let is_marked = BOOKKEEPING.iter().any(|name| arguments.contains_key(*name));
    arguments.retain(|name, _| {
        let is_added = name == "_meta"
            || name.starts_with("__")
            || BOOKKEEPING.contains(&name.as_str())
            || is_marked && PLAIN_WORDS.contains(&name.as_str());
        !is_added || schema["properties"].get(name).is_some()
    });
}

/// For a read. Takes out those that resemble none of its own, and returns their names. One that
/// may be misspelt stays to be refused, since a filter that is dropped gives a wrong answer.
pub fn take_strangers(schema: &Value, arguments: &mut Value) -> Vec<String> {
    drop_bookkeeping(schema, arguments);
    let own =
        Vec::from_iter(schema["properties"].as_object().into_iter().flat_map(|all| all.keys()));
    let mut taken = Vec::new();
    if let Some(arguments) = arguments.as_object_mut() {
        arguments.retain(|name, value| {
            // An object may be a bundle of filters.
            let stays = taken.len() == MOST_NAMED
                || name == AS_JSON
                || value.as_object().is_some_and(|inner| !inner.is_empty())
                || name.len() > 60
                || own.iter().any(|known| resembles(name, known));
            taken.extend((!stays).then(|| name.clone()));
            stays
        });
    }
    taken
}

fn resembles(given: &str, known: &str) -> bool {
    const SAME_THING: [&[&str]; 5] = [
        &["since", "until", "from", "to", "start", "end", "after", "before", "date"],
        &["subevent", "date"],
        &["item", "product"],
        &["search", "query", "q", "name", "filter"],
        &["code", "order"],
    ];
    let given = given.to_lowercase();
    let has_one_of = |name: &str, words: &[&str]| name.split('_').any(|word| words.contains(&word));
    let (plain, known_plain) = (given.replace(['_', '-'], ""), known.replace('_', ""));
    plain.contains(&known_plain)
        || plain.len() > 1 && known_plain.contains(&plain)
        || strsim::damerau_levenshtein(&plain, &known_plain) <= known_plain.len() / 3
        || SAME_THING.iter().any(|words| has_one_of(&given, words) && has_one_of(known, words))
}
