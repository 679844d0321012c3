//! The tools as `tools/list` gives them.

use std::collections::HashMap;
use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::Value;

use super::apps;
use crate::domain::{Class, Limits, ToolList, Toolset};
use crate::toolkit::{self, Services};
use crate::tools::compact::{self, Doorway};
use crate::tools::{self, exposed};

/// By name.
pub struct Definitions(HashMap<&'static str, Tool>);

impl Definitions {
    pub fn new(services: &Services) -> Self {
        let all = tools::all().iter().chain(compact::tools());
        // All writes answer alike, so one copy of that schema serves them.
        let mut outputs = HashMap::new();
        let each = all.map(|tool| {
            let output = outputs.entry(Arc::as_ptr(&tool.output_schema));
            let output = output.or_insert_with(|| object(&tool.output_schema));
            (tool.name, definition(tool, services).with_raw_output_schema(Arc::clone(output)))
        });
        Self(each.collect())
    }

    pub fn list(
        &self,
        services: &Services,
        list: ToolList,
        agent: &Limits,
        shows_apps: bool,
    ) -> Vec<Tool> {
        let policy = &services.actions.policy;
        let finders = compact::tools().iter().filter(|_| list == ToolList::Compact);
        let each = tools::listed(list, policy, agent).chain(finders).filter_map(|tool| {
            let mut definition = self.0.get(tool.name)?.clone();
            definition.meta = (shows_apps && apps::suit(tool)).then(apps::link);
            definition.output_schema.take_if(|_| list == ToolList::Compact);
            Some(definition)
        });
        let mut listed = Vec::from_iter(each);
        if list == ToolList::Compact {
            let others =
                || exposed(policy, agent).filter(|it| it.origin.toolset != Toolset::Approvals);
            for way in Doorway::EACH {
                let behind = others().filter(|tool| Doorway::to(tool) == way);
                let names = Vec::from_iter(behind.map(|tool| tool.name));
                listed.extend((!names.is_empty()).then(|| doorway(way, &names, shows_apps)));
            }
            listed.sort_by(|a, b| a.name.cmp(&b.name));
        }
        listed
    }
}

fn object(schema: &Value) -> Arc<JsonObject> {
    Arc::new(schema.as_object().cloned().unwrap_or_default())
}

fn definition(tool: &toolkit::Tool, services: &Services) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(tool.origin.class == Class::Read)
        .destructive(tool.destructive)
        .idempotent(tool.idempotent)
        .open_world(tool.open_world);
    Tool::new(tool.name, tool.describe(&services.thresholds), object(&tool.listed_schema()))
        .with_title(compact::title_of(tool.name))
        .with_annotations(annotations)
}

fn doorway(way: Doorway, names: &[&str], shows_apps: bool) -> Tool {
    let writes = way == Doorway::Write;
    let annotations = ToolAnnotations::new()
        .read_only(!writes)
        .destructive(writes)
        .idempotent(!writes)
        .open_world(writes);
    let mut tool = Tool::new(way.name(), way.description(), object(&Doorway::schema(names)))
        .with_title(compact::title_of(way.name()))
        .with_annotations(annotations);
    tool.meta = (shows_apps && writes).then(apps::link);
    tool
}
