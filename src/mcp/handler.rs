//! Answers MCP requests from the registry.

use std::collections::HashMap;
use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    GetPromptRequestParams, GetPromptResponse, Implementation, ListPromptsResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tracing::{Instrument, Span};

use super::guides;
use crate::auth::Agent;
use crate::domain::{Class, ToolList};
use crate::toolkit::Services;
use crate::tools;

/// How long a client may keep a list. Lists change only with a restart, or with an agent's limits.
const LIST_TTL_MS: u64 = 60_000;

#[derive(Clone)]
pub struct Caller {
    pub agent: Agent,
    pub list: ToolList,
    /// The request's. rmcp answers in a task of its own, which would lose it.
    pub span: Span,
}

#[derive(Clone)]
pub struct Handler {
    services: Arc<Services>,
    /// Over HTTP each request names its own agent.
    only_caller: Option<Caller>,
    /// By name.
    definitions: Arc<HashMap<&'static str, Tool>>,
}

impl Handler {
    pub fn new(services: &Arc<Services>, only_caller: Option<Caller>) -> Self {
        let definitions = tools::all().iter().map(|tool| (tool.name, definition(tool, services)));
        Self {
            services: Arc::clone(services),
            only_caller,
            definitions: Arc::new(definitions.collect()),
        }
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        let of_request = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        of_request
            .or(self.only_caller.as_ref())
            .cloned()
            .ok_or_else(|| ErrorData::invalid_request("not authenticated", None))
    }
}

fn definition(tool: &crate::toolkit::Tool, services: &Services) -> Tool {
    let schema = |schema: &Value| Arc::new(schema.as_object().cloned().unwrap_or_default());
    let annotations = ToolAnnotations::new()
        .read_only(tool.origin.class == Class::Read)
        .destructive(tool.destructive)
        .idempotent(tool.idempotent)
        .open_world(tool.open_world);
    Tool::new(tool.name, tool.describe(&services.thresholds), schema(&tool.input_schema))
        .with_raw_output_schema(schema(&tool.output_schema))
        .with_annotations(annotations)
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_prompts()
                .enable_resources()
                .enable_tools()
                .build(),
        )
        .with_server_info(Implementation::new("pretix-mcp", env!("CARGO_PKG_VERSION")))
        .with_instructions(guides::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let Caller { agent, list, .. } = self.caller(&context)?;
        let listed = tools::listed(list, &self.services.actions.policy, &agent.limits);
        let listed = listed.filter_map(|tool| self.definitions.get(tool.name).cloned()).collect();
        Ok(ListToolsResult::with_all_items(listed)
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(guides::prompts())
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        guides::prompt(&request.name, &request.arguments.unwrap_or_default())
            .map(GetPromptResponse::Complete)
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(guides::resources())
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let read = guides::resource(&request.uri)?
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private);
        Ok(ReadResourceResponse::Complete(read))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let Caller { agent, span, .. } = self.caller(&context)?;
        let called = tools::call(Arc::clone(&self.services), agent, &request.name, arguments)
            .instrument(span);
        Ok(CallToolResponse::Complete(match called.await {
            Ok(result) => CallToolResult::structured(result),
            // Clients hide an error whose structured content does not fit the output schema.
            Err(problem) => CallToolResult::error(vec![ContentBlock::text(problem.for_agent())]),
        }))
    }
}
