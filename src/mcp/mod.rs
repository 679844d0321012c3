//! The protocol edge. No rmcp type leaves this module.

mod guides;
mod handler;
mod http;
mod limits;

use std::sync::Arc;

use rmcp::ServiceExt;

pub use self::http::router;
use crate::auth::Agent;
use crate::domain::ToolList;
use crate::toolkit::Services;

/// Returns when the client closes standard input.
pub async fn serve_stdio(services: &Arc<Services>, list: ToolList) -> anyhow::Result<()> {
    let caller = handler::Caller { agent: Agent::stdio(), list, span: tracing::Span::none() };
    let handler = handler::Handler::new(services, Some(caller));
    handler.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
