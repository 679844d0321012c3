//! The tools that agents call. Each toolset has a folder, and registers its tools in `tools()`.

mod approvals;
mod catalog;
mod door;
mod events;
mod orders;
mod vouchers;

mod call;
mod context;
mod input;
mod listing;
mod outcome;
mod schema;
mod search;
mod tool;

use std::sync::LazyLock;

use anyhow::bail;

pub use self::approvals::undo_as;
pub use self::call::call;
pub use self::context::Services;
pub use self::tool::Tool;
use crate::config::AccessConfig;
use crate::domain::{Problem, Result, Toolset, excerpt, nearest};
use crate::policy::Policy;

/// What every tool file needs.
mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use super::context::Context;
    pub use super::listing::Rows;
    pub use super::tool::Tool;
    pub use crate::domain::*;
    pub use crate::plan::*;
    pub use crate::pretix::models::*;
    pub use crate::pretix::{Event, Found, Names};
}

static REGISTRY: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let toolsets = [
        (Toolset::Approvals, approvals::tools()),
        (Toolset::Events, events::tools()),
        (Toolset::Catalog, catalog::tools()),
        (Toolset::Orders, orders::tools()),
        (Toolset::Vouchers, vouchers::tools()),
        (Toolset::Door, door::tools()),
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

pub fn exposed(policy: &Policy) -> impl Iterator<Item = &'static Tool> {
    all().iter().filter(|tool| policy.permits(&tool.origin).is_ok())
}

fn find(name: &str) -> Result<&'static Tool> {
    all().iter().find(|tool| tool.name == name).ok_or_else(|| {
        let meant = nearest(name, all().iter().map(|tool| tool.name)).unwrap_or_default();
        Problem::not_found(format!("There is no tool {}; the nearest is {meant}.", excerpt(name)))
            .next("Call a tool from tools/list.")
    })
}

/// A misspelt name would silently hide a tool, or leave it waiting for approval.
pub fn check_names(access: &AccessConfig) -> anyhow::Result<()> {
    for (setting, names) in
        [("MCP_TOOL_ALLOWLIST", &access.tools), ("MCP_AUTO_APPROVE", &access.auto_approve)]
    {
        if let Some(problem) = names.iter().find_map(|name| find(name).err()) {
            bail!("{setting}: {problem}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests;
