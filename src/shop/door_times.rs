//! Looking into a check-in list's rules, such as "day tickets enter from 25 March, 18:00".

use jiff::Timestamp;
use serde_json::Value;

/// Calls `visit` with the value in each `{operation: [kind, value, …]}`.
pub fn visit_values(
    rules: &mut Value,
    (operation, kind): (&str, &str),
    visit: &mut impl FnMut(&mut Value),
) {
    match rules {
        Value::Array(all) => {
            all.iter_mut().for_each(|rule| visit_values(rule, (operation, kind), visit))
        }
        Value::Object(operations) => {
            for (own, operands) in operations {
                match operands.as_array_mut().map(Vec::as_mut_slice) {
                    Some([first, value, ..]) if own == operation && *first == kind => visit(value),
                    _ => visit_values(operands, (operation, kind), visit),
                }
            }
        }
        _ => {}
    }
}

pub const FIXED_TIME: (&str, &str) = ("buildTime", "custom");

pub fn times_in(rules: &Value) -> Vec<Timestamp> {
    let mut times = Vec::new();
    visit_values(&mut rules.clone(), FIXED_TIME, &mut |time| {
        times.extend(time.as_str().and_then(|time| time.parse::<Timestamp>().ok()));
    });
    times
}
