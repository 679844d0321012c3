//! The protocol edge. No rmcp type leaves this module.

mod apps;
mod guides;
mod handler;
mod http;
mod limits;
mod listing;
mod loose;
mod result;
mod waiting;

use std::sync::Arc;

use rmcp::ServiceExt;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, duplex, stdin, stdout};

pub use self::http::router;
use crate::auth::Agent;
use crate::domain::ToolList;
use crate::toolkit::Services;

/// Returns when the client closes standard input.
pub async fn serve_stdio(services: &Arc<Services>, list: ToolList) -> anyhow::Result<()> {
    let caller = handler::Caller { agent: Agent::stdio(), list, span: tracing::Span::none() };
    let handler = handler::Handler::new(services, Some(caller));
    let (mended, input) = duplex(64 * 1024);
    tokio::spawn(pass_input_on(mended));
    handler.serve((input, stdout())).await?.waiting().await?;
    Ok(())
}

async fn pass_input_on(mut server: DuplexStream) -> std::io::Result<()> {
    let mut lines = BufReader::new(stdin()).split(b'\n');
    while let Some(line) = lines.next_segment().await? {
        server.write_all(&loose::mend(&line).unwrap_or(line)).await?;
        server.write_all(b"\n").await?;
    }
    Ok(())
}
