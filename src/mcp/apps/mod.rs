//! A view that a client can show beside a result, for previews and sales. It only displays.

use rmcp::model::{
    ClientCapabilities, JsonObject, MetaObject, ReadResourceResult, Resource, ResourceContents,
};
use serde_json::json;

use crate::domain::Class;
use crate::toolkit::Tool;

pub const EXTENSION: &str = "io.modelcontextprotocol/ui";
const MIME_TYPE: &str = "text/html;profile=mcp-app";
const URI: &str = "ui://pretix-mcp/result";
const PAGE: &str = include_str!("result.html");

pub fn are_declared(capabilities: &ClientCapabilities) -> bool {
    capabilities.extensions.as_ref().is_some_and(|all| all.contains_key(EXTENSION))
}

pub fn suit(tool: &Tool) -> bool {
    matches!(tool.origin.class, Class::Guarded | Class::HighRisk)
        || matches!(tool.name, "propose_changes" | "sales_summary" | "sales_report")
}

/// For a tool that the view suits.
pub fn link() -> MetaObject {
    let ui = json!({"resourceUri": URI, "visibility": ["model"]});
    MetaObject(JsonObject::from_iter([("ui".to_owned(), ui)]))
}

pub fn resource() -> Resource {
    Resource::new(URI, "result")
        .with_description("Shows a preview or sales")
        .with_mime_type(MIME_TYPE)
}

pub fn read(uri: &str) -> Option<ReadResourceResult> {
    let contents = ResourceContents::text(PAGE, URI).with_mime_type(MIME_TYPE);
    (uri == URI).then(|| ReadResourceResult::new(vec![contents]))
}
