//! The yardstick of `dev/bench`: an rmcp server that does two SQLite reads and nothing else.
//! Takes a port, a database of pretix-mcp, and a file with the tools to list.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult,
    PaginatedRequestParams, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use sqlx::sqlite::{SqlitePool, SqlitePoolOptions};

#[derive(Clone)]
struct Bare {
    db: SqlitePool,
    tools: Arc<Vec<Tool>>,
}

impl ServerHandler for Bare {
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let id = arguments.get("pending_action_id").and_then(|id| id.as_str());
        let read = |query: &'static str| async move {
            let row = sqlx::query_scalar::<_, String>(query).bind(id).fetch_one(&self.db).await;
            row.map_err(|error| ErrorData::internal_error(error.to_string(), None))
        };
        let agent = read("SELECT agent_name FROM actions WHERE id = ?").await?;
        let state = read("SELECT state FROM actions WHERE id = ?").await?;
        let result = serde_json::json!({"pending_action_id": id, "agent": agent, "state": state});
        Ok(CallToolResponse::Complete(CallToolResult::structured(result)))
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, port, database, tools] = &arguments[..] else {
        eprintln!("dev/bench starts this, as: bare PORT DATABASE TOOLS");
        return Ok(());
    };
    let pool = SqlitePoolOptions::new().max_connections(4).test_before_acquire(false);
    let bare = Bare {
        db: pool.connect(database).await?,
        tools: Arc::new(serde_json::from_slice(&std::fs::read(tools)?)?),
    };
    let options = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let service = StreamableHttpService::<_, NeverSessionManager>::new(
        move || Ok(bare.clone()),
        Arc::default(),
        options,
    );
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await?;
    Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?)
}
