//! The tools that agents call. Each toolset has a folder, and registers its tools in `tools()`.

mod approvals;
mod catalog;
pub mod compact;
mod customers;
mod door;
mod events;
mod exports;
mod messages;
mod nudges;
mod orders;
mod payments;
mod reports;
mod seating;
mod setup;
mod vouchers;

mod shared;

use std::sync::LazyLock;

use anyhow::bail;
use serde_json::Value;

pub use self::approvals::{
    Editable, FollowUp, OpenCall, edit, editable_in, follow_up, orders_in, plan_again, zone_of_call,
};
use crate::config::AccessConfig;
use crate::domain::{Class, Limits, Problem, Result, ToolList, Toolset, excerpt, nearest};
use crate::policy::{Policy, PolicyFile};
use crate::toolkit::Tool;

/// They belong to a standard toolset, but the standard list is full.
const BEYOND_THE_HUNDRED: &[&str] = &["sales_across_events"];

static REGISTRY: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let toolsets = [
        (Toolset::Approvals, approvals::tools()),
        (Toolset::Events, events::tools()),
        (Toolset::Catalog, catalog::tools()),
        (Toolset::Orders, orders::tools()),
        (Toolset::Vouchers, vouchers::tools()),
        (Toolset::Door, door::tools()),
        (Toolset::Reports, reports::tools()),
        (Toolset::Nudges, nudges::tools()),
        (Toolset::Messages, messages::tools()),
        (Toolset::Exports, exports::tools()),
        (Toolset::Payments, payments::tools()),
        (Toolset::Seating, seating::tools()),
        (Toolset::Customers, customers::tools()),
        (Toolset::Setup, setup::tools()),
        (Toolset::Setup, vec![door::undo_checkin()]),
    ];
    let mut all = Vec::new();
    for (toolset, tools) in toolsets {
        all.extend(tools.into_iter().map(|tool| tool.in_toolset(toolset)));
    }
    all.sort_by_key(|tool| tool.name);
    all
});

/// Sorted by name.
pub fn all() -> &'static [Tool] {
    &REGISTRY
}

pub fn exposed(policy: &Policy, agent: &Limits) -> impl Iterator<Item = &'static Tool> {
    let has_all_events = policy.require_all_events(agent).is_ok();
    let permitted = all().iter().filter(|tool| policy.permits(&tool.origin, agent).is_ok());
    permitted.filter(move |tool| has_all_events || !tool.needs_all_events)
}

/// An agent can call the others that it is exposed to by their names.
pub fn listed(
    list: ToolList,
    policy: &Policy,
    agent: &Limits,
) -> impl Iterator<Item = &'static Tool> {
    let access = &policy.access;
    let is_chosen = !(access.ceiling.toolsets.is_empty()
        && access.tools.is_empty()
        && agent.toolsets.is_empty());
    exposed(policy, agent).filter(move |tool| match list {
        ToolList::Standard => {
            is_chosen
                || tool.origin.toolset.is_standard() && !BEYOND_THE_HUNDRED.contains(&tool.name)
        }
        ToolList::All => true,
        ToolList::Compact => tool.origin.toolset == Toolset::Approvals,
    })
}

/// The tool that a call is really for, with its arguments.
pub fn resolve(name: &str, arguments: Value) -> Result<(&'static Tool, Value)> {
    match compact::tools().iter().find(|tool| tool.name == name) {
        Some(tool) => Ok((tool, arguments)),
        None => match compact::Doorway::named(name) {
            Some(doorway) => doorway.pass(arguments),
            None => Ok((find(name)?, arguments)),
        },
    }
}

fn find(name: &str) -> Result<&'static Tool> {
    all().iter().find(|tool| tool.name == name).ok_or_else(|| {
        let meant = nearest(name, all().iter().map(|tool| tool.name)).unwrap_or_default();
        Problem::not_found(format!("There is no tool {}; the nearest is {meant}.", excerpt(name)))
            .next("Call a tool from tools/list.")
    })
}

/// The policy that these settings describe. A misspelt tool would silently go unguarded or hidden,
/// so each name is checked.
pub fn policy(access: &AccessConfig) -> anyhow::Result<Policy> {
    for (setting, names) in
        [("MCP_TOOL_ALLOWLIST", &access.tools), ("MCP_AUTO_APPROVE", &access.auto_approve)]
    {
        if let Some(problem) = names.iter().find_map(|name| find(name).err()) {
            bail!("{setting}: {problem}");
        }
    }
    Ok(Policy {
        file: PolicyFile::load(access.policy_file.as_deref(), check_ruled_tool)?,
        access: access.clone(),
    })
}

/// As if `POLICY_FILE` held this text.
pub fn policy_of_text(access: &AccessConfig, text: &str) -> anyhow::Result<Policy> {
    Ok(Policy { file: PolicyFile::parse(text, check_ruled_tool)?, access: access.clone() })
}

fn check_ruled_tool(name: &str) -> Result<()> {
    match &find(name)?.origin {
        origin if origin.class == Class::Read => {
            Err(Problem::invalid(format!("{name} only reads, and rules are for changes.")))
        }
        origin if origin.toolset == Toolset::Approvals => Err(Problem::invalid(format!(
            "{name} is judged by the tools that it stands for; name those."
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod input_tests;
#[cfg(test)]
mod tests;
