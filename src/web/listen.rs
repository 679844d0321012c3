//! Accepts connections, and lets no slow or idle client hold one for long.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

/// Leaves files for the database and pretix under the common limit of 1,024.
const MOST_CONNECTIONS: usize = 900;
const MOST_HEAD_BYTES: usize = 64 * 1024;

/// Returns once it has been stopped and the requests in flight are answered.
pub async fn serve(
    listener: TcpListener,
    routes: Router,
    patience: Duration,
    stop: CancellationToken,
) {
    let (slots, open) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), GracefulShutdown::new());
    // Builds every route once, rather than for each request.
    let routes = routes.with_state(());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(MOST_HEAD_BYTES);
    let accept = || async { (Arc::clone(&slots).acquire_owned().await, listener.accept().await) };
    while let Some(accepted) = stop.run_until_cancelled(accept()).await {
        let (slot, Ok((stream, peer))) = accepted else {
            // Out of files, most likely, which passes.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = tune(&stream, patience);
        let routes = TowerToHyperService::new(routes.clone());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        let connection = open.watch(http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            let _ = connection.await;
            drop(slot);
        });
    }
    drop(listener);
    open.shutdown().await;
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn tune(stream: &TcpStream, patience: Duration) -> std::io::Result<()> {
    // Drops a client that does not take its answer.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(stream).set_tcp_user_timeout(Some(patience))?;
    stream.set_nodelay(true)
}
