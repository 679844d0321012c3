//! `tools`: what is exposed, and the reference in `docs/tools.md`.

use anyhow::Result;
use serde_json::Value;
use strum::VariantNames;

use super::say;
use crate::config::{AccessConfig, Source};
use crate::domain::{Class, Limits, Toolset};
use crate::policy::Rule;
use crate::toolkit::Tool;
use crate::tools;

/// Described once, in the introduction.
const SHARED: [&str; 5] = ["dry_run", "reason", "request_id", "limit", "cursor"];

pub fn list(source: &Source) -> Result<()> {
    let policy = tools::policy(&AccessConfig::read(source)?)?;
    for tool in tools::exposed(&policy, &Limits::default()) {
        let is_ruled =
            |rule: &Rule| rule.tools.is_empty() || rule.tools.contains(&tool.origin.tool);
        let how = match tool.origin.class {
            Class::Read => "reads",

            _ if policy.access.auto_approve.contains(&tool.origin.tool) => {
                "runs at once (MCP_AUTO_APPROVE)"
            }
            Class::Write => "writes",
            Class::Guarded => "waits for approval on a real event",
            Class::HighRisk => "always waits for approval",
        };
        let may_differ = tool.origin.class != Class::Read && policy.file.rules.iter().any(is_ruled);
        let unless = if may_differ { ", unless a rule in POLICY_FILE applies" } else { "" };
        say(format!(
            "{:<27}{:<11}{}  {how}{unless}",
            tool.name,
            tool.origin.toolset,
            tool.origin.class.letter()
        ))?;
    }
    Ok(())
}

pub fn reference() -> String {
    let mut page = include_str!("tools-intro.md").to_owned();
    for toolset in Toolset::VARIANTS {
        let members: Vec<&Tool> = tools::all()
            .iter()
            .filter(|tool| tool.origin.toolset.to_string() == *toolset)
            .collect();
        if !members.is_empty() {
            page += &format!("\n## {toolset} ({} tools)\n", members.len());
            page.extend(members.into_iter().map(section));
        }
    }
    page
}

fn section(tool: &Tool) -> String {
    let mut text = format!(
        "\n### {} ({})\n\n{}\n",
        tool.name,
        tool.origin.class.letter(),
        tool.describe(&Default::default())
    );
    let rows = arguments("", &tool.input_schema);
    if !rows.is_empty() {
        text += "\n| Argument | Type | Meaning |\n|---|---|---|\n";
    }
    text + &rows
}

fn arguments(prefix: &str, object: &Value) -> String {
    let mut rows = String::new();
    for (name, schema) in object["properties"].as_object().into_iter().flatten() {
        if prefix.is_empty() && SHARED.contains(&name.as_str()) {
            continue;
        }
        let is_required = object["required"]
            .as_array()
            .is_some_and(|required| required.iter().any(|r| r == name));
        let meaning = schema["description"].as_str().unwrap_or_default();
        rows += &format!(
            "| `{prefix}{name}`{} | {} | {meaning} |\n",
            if is_required { " *" } else { "" },
            kind(schema)
        );
        rows += &arguments(&format!("{prefix}{name}."), schema);
        rows += &arguments(&format!("{prefix}{name}[]."), &schema["items"]);
    }
    rows
}

fn kind(schema: &Value) -> String {
    let quoted = |words: Vec<&str>| format!("`{}`", words.join("`, `"));
    if let Some(choices) = schema["enum"].as_array() {
        return quoted(choices.iter().filter_map(Value::as_str).collect());
    }
    if let Some(fields) = schema["additionalProperties"]["properties"].as_object() {
        return format!("map of {}", quoted(fields.keys().map(String::as_str).collect()));
    }
    match schema["type"].as_str().unwrap_or_default() {
        "array" => format!("list of {}", kind(&schema["items"])),
        plain => plain.to_owned(),
    }
}
