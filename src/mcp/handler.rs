//! Answers MCP requests from the registry.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use axum::http::request::Parts;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CancelTaskParams, GetPromptRequestParams,
    GetPromptResponse, GetTaskParams, GetTaskResult, Implementation, InitializeRequestParams,
    InitializeResult, ListPromptsResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities,
    ServerConfig, UpdateTaskParams,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tracing::{Instrument, Span};

use super::listing::Definitions;
use super::result::tool_result;
use super::waiting::Waiter;
use super::{apps, guides};
use crate::auth::Agent;
use crate::domain::{Class, ToolList};
use crate::toolkit::Services;
use crate::toolkit::call::call;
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
    definitions: Arc<Definitions>,
    /// The agents whose clients show apps. Before MCP 2026-07-28, a client says so only when it connects.
    showing_apps: Arc<Mutex<HashSet<String>>>,
}

impl Handler {
    pub fn new(services: &Arc<Services>, only_caller: Option<Caller>) -> Self {
        Self {
            services: Arc::clone(services),
            only_caller,
            definitions: Arc::new(Definitions::new(services)),
            showing_apps: Arc::default(),
        }
    }

    fn caller(&self, context: &RequestContext<RoleServer>) -> Result<Caller, ErrorData> {
        let of_request = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
        of_request
            .or(self.only_caller.as_ref())
            .cloned()
            .ok_or_else(|| ErrorData::invalid_request("not authenticated", None))
    }

    fn waiter(&self, context: &RequestContext<RoleServer>) -> Result<Waiter<'_>, ErrorData> {
        Ok(Waiter::new(&self.services, self.caller(context)?.agent, context))
    }

    fn shows_apps(&self, agent: &Agent, context: &RequestContext<RoleServer>) -> bool {
        match context.meta.client_capabilities() {
            Some(declared) => apps::are_declared(&declared),
            None => {
                self.showing_apps.lock().unwrap_or_else(PoisonError::into_inner).contains(&agent.id)
            }
        }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_extensions_with([(apps::EXTENSION.to_owned(), Default::default())].into())
            .enable_prompts()
            .enable_resources()
            .enable_tasks()
            .enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("pretix-mcp", env!("CARGO_PKG_VERSION")))
            .with_instructions(guides::INSTRUCTIONS)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        let agent = self.caller(&context)?.agent.id;
        let mut showing = self.showing_apps.lock().unwrap_or_else(PoisonError::into_inner);
        if apps::are_declared(&request.capabilities) {
            showing.insert(agent);
        } else {
            showing.remove(&agent);
        }
        context.peer.set_peer_info(request.clone());
        self.negotiate_initialize(&request)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let Caller { agent, list, .. } = self.caller(&context)?;
        let shows_apps = self.shows_apps(&agent, &context);
        let listed = self.definitions.list(&self.services, list, &agent.limits, shows_apps);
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
        context: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let mut all = guides::resources();
        all.extend(self.shows_apps(&self.caller(&context)?.agent, &context).then(apps::resource));
        Ok(ListResourcesResult::with_all_items(all)
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let read = apps::read(&request.uri)
            .map_or_else(|| guides::resource(&request.uri), Ok)?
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
        let waiter = self.waiter(&context)?;
        let answer = async {
            let (tool, arguments) = tools::resolve(&request.name, arguments)?;
            let writes = tool.origin.class != Class::Read;
            if let Some(state) = request.request_state.as_ref().filter(|_| writes) {
                return waiter.resume(state, request.input_responses.as_ref()).await;
            }
            let services = Arc::clone(&self.services);
            let result = call(services, agent, tool, arguments, context.ct.clone()).await?;
            let waiting = if writes { waiter.take_over(&result).await } else { None };
            Ok(waiting.unwrap_or_else(|| tool_result(Ok(result)).into()))
        };
        Ok(answer.instrument(span).await.unwrap_or_else(|problem| tool_result(Err(problem)).into()))
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        self.waiter(&context)?.poll(&request.task_id).await.map(GetTaskResult::new)
    }

    async fn update_task(
        &self,
        request: UpdateTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.waiter(&context)?.take_answers(&request.task_id, &request.input_responses).await
    }

    async fn cancel_task(
        &self,
        request: CancelTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.waiter(&context)?.cancel(&request.task_id).await
    }
}
