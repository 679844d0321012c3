//! The protocol edge. No rmcp type leaves this module.

mod guides;
mod handler;
mod http;
mod limits;

use std::sync::Arc;

use rmcp::ServiceExt;

pub use self::http::router;
use crate::auth::Agent;
use crate::toolkit::Services;

/// Returns when the client closes standard input.
pub async fn serve_stdio(services: &Arc<Services>) -> anyhow::Result<()> {
    let handler = handler::Handler::new(services, Some(Agent::stdio()));
    handler.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
