//! Calling a tool that is not listed. Reads and writes have a way each, so that a client can allow
//! the one and ask about the other.

use serde_json::{Map, Value, json};

use crate::toolkit::prelude::*;
use crate::toolkit::{input, schema};
use crate::tools::find;

#[derive(Clone, Copy, PartialEq)]
pub enum Doorway {
    Read,
    Write,
}

impl Doorway {
    pub const EACH: [Self; 2] = [Self::Read, Self::Write];

    pub fn named(name: &str) -> Option<Self> {
        Self::EACH.into_iter().find(|doorway| doorway.name() == name)
    }

    pub fn to(tool: &Tool) -> Self {
        if tool.origin.class == Class::Read { Self::Read } else { Self::Write }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "call_read_tool",
            Self::Write => "call_write_tool",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Read => {
                "Call a tool that only reads. find_tools and get_tool_schemas give its arguments."
            }
            Self::Write => {
                "Call a tool that changes something. find_tools and get_tool_schemas give its \
                 arguments. Each also takes `reason` (why; shown to the approver), `dry_run` \
                 (preview only) and `request_id` (your key: a repeat returns the first result)."
            }
        }
    }

    /// As clients get it.
    pub fn schema(names: &[&str]) -> Value {
        let mut schema = schema::for_clients(&own_schema());
        schema["properties"]["tool"]["enum"] = json!(names);
        schema
    }

    pub fn pass(self, call: Value) -> Result<(&'static Tool, Value)> {
        // Models also put a tool's arguments beside `arguments`.
        let (own, mut arguments): (Map<_, _>, Map<_, _>) = (call.as_object().cloned().into_iter())
            .flatten()
            .partition(|(name, _)| name == "tool" || name == "arguments");
        let (schema, mut own) = (own_schema(), Value::from(own));
        input::drop_placeholders(&schema, &mut own, input::Meant::default());
        let mut own = input::coerce(&schema, own)?;
        let tool = find(own["tool"].as_str().unwrap_or_default().trim())?;
        if self == Self::Read && Self::to(tool) != self {
            return Err(Problem::invalid(format!("{} changes something.", tool.name))
                .next("Call it with call_write_tool."));
        }
        for (name, value) in
            own["arguments"].as_object_mut().map(std::mem::take).unwrap_or_default()
        {
            if arguments.insert(name.clone(), value.clone()).is_some_and(|other| other != value) {
                return Err(Problem::invalid(format!("{} is given twice.", excerpt(&name))));
            }
        }
        Ok((tool, arguments.into()))
    }
}

fn own_schema() -> Value {
    json!({"type": "object", "required": ["tool"], "properties": {
        "tool": {"type": "string", "description": "The tool's name."},
        "arguments": {"type": "object", "description": "The tool's arguments by their names."},
    }})
}
