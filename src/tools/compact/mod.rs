//! What `/mcp/compact` lists in place of the toolsets: finding a tool, reading its schema, calling it.

mod doorway;
mod search;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::sync::LazyLock;

use serde_json::{Map, Value};

pub use self::doorway::Doorway;
pub use self::vocabulary::title_of;
use super::{exposed, find};
use crate::toolkit::prelude::*;

const USUAL_RESULTS: usize = 5;
/// `call_write_tool` describes these once for all.
const WRITE_OPTIONS: [&str; 3] = ["dry_run", "reason", "request_id"];

static TOOLS: LazyLock<[Tool; 2]> = LazyLock::new(|| {
    [Tool::read("find_tools", find_tools), Tool::read("get_tool_schemas", schemas)]
});

pub fn tools() -> &'static [Tool] {
    &*TOOLS
}

/// Find the tools for a job, in the organiser's own words, in English or German. The best comes with
/// its schema, and the others with their arguments.
#[derive(Deserialize, JsonSchema)]
struct FindArgs {
    /// The job, such as "this customer wants to come on Sunday instead".
    #[schemars(length(max = 1000))]
    query: String,
    /// How many: 5 by default, 20 at most.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

/// Read the descriptions and argument schemas of tools whose names you know, several at once.
#[derive(Deserialize, JsonSchema)]
struct SchemaArgs {
    /// Names from call_read_tool and call_write_tool.
    #[schemars(length(min = 1, max = 15))]
    names: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Definitions {
    results: Vec<Definition>,
    next_step: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Definition {
    name: &'static str,
    description: String,
    call_with: &'static str,
    input_schema: Option<Map<String, Value>>,
    /// In place of the schema. `*` marks a required one.
    arguments: Option<String>,
}

async fn find_tools(cx: Context, args: FindArgs) -> Result<Definitions> {
    let usable = exposed(&cx.services.actions.policy, &cx.agent.limits);
    let found = search::rank(&args.query, usable);
    let found = found.into_iter().take(args.limit.unwrap_or(USUAL_RESULTS).min(20)).enumerate();
    let results = Vec::from_iter(found.map(|(place, tool)| match place {
        0 => Definition::full(&cx, tool),
        _ => Definition::brief(&cx, tool),
    }));
    let advice = "No tool that you may use fits these words. Try others, or pick a name from \
                  call_read_tool or call_write_tool.";
    Ok(Definitions { next_step: results.is_empty().then_some(advice), results })
}

async fn schemas(cx: Context, args: SchemaArgs) -> Result<Definitions> {
    let definition = |name: &String| {
        let tool = find(name.trim())?;
        cx.services.actions.policy.permits(&tool.origin, &cx.agent.limits)?;
        Ok(Definition::full(&cx, tool))
    };
    Ok(Definitions {
        results: args.names.iter().map(definition).collect::<Result<_>>()?,
        next_step: None,
    })
}

impl Definition {
    fn full(cx: &Context, tool: &'static Tool) -> Self {
        let mut schema = tool.input_schema.clone();
        if let Some(arguments) = schema["properties"].as_object_mut() {
            arguments.retain(|name, _| !WRITE_OPTIONS.contains(&name.as_str()));
        }
        Self {
            name: tool.name,
            description: tool.describe(&cx.services.thresholds),
            call_with: Doorway::to(tool).name(),
            input_schema: schema.as_object().cloned(),
            arguments: None,
        }
    }

    fn brief(cx: &Context, tool: &'static Tool) -> Self {
        let mut full = Self::full(cx, tool);
        full.description.truncate(full.description.find(". ").map_or(usize::MAX, |end| end + 1));
        Self { arguments: full.input_schema.take().map(|schema| signature(&schema.into())), ..full }
    }
}

/// Such as `event*, code*, status(paid|pending), cancel[], address{street, city}`.
fn signature(schema: &Value) -> String {
    fn shape(schema: &Value) -> String {
        match (schema["enum"].as_array(), schema["type"].as_str()) {
            (Some(choices), _) => {
                format!("({})", Vec::from_iter(choices.iter().filter_map(Value::as_str)).join("|"))
            }
            (_, Some("array")) => format!("[{}]", shape(&schema["items"])),
            (_, Some("object")) => format!("{{{}}}", signature(schema)),
            _ => String::new(),
        }
    }
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let each = schema["properties"].as_object().into_iter().flatten().map(|(name, inner)| {
        let mark = if required.iter().any(|one| one == name) { "*" } else { "" };
        format!("{name}{mark}{}", shape(inner))
    });
    Vec::from_iter(each).join(", ")
}
