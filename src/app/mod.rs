//! Wires the parts together, and runs the server.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::actions::{Actions, Binding, Runner, Store};
use crate::audit::{Actor, Audit};
use crate::auth::operators;
use crate::config::{Config, StorageConfig};
use crate::domain::ToolList;
use crate::mirror::Mirror;
use crate::nudges::{Courier, Nudges};
use crate::pretix::Reader;
use crate::toolkit::Services;
use crate::tools;
use crate::{clock, db, mcp, notify, velocity, web};

/// Below the 30 s after which orchestrators commonly kill a process.
const SHUTDOWN_TIME: Duration = Duration::from_secs(25);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Transport {
    Http,
    Stdio,
}

pub struct App {
    pub config: Arc<Config>,
    pub services: Arc<Services>,
}

pub async fn open_audit(storage: &StorageConfig) -> anyhow::Result<Audit> {
    Audit::new(db::open(&storage.state_db).await?, storage.audit_log.as_deref())
}

impl App {
    /// Binds a new database to the configured shop.
    pub async fn open(config: Config) -> anyhow::Result<Self> {
        let app = Self::look_at(config).await?;
        app.store().bind(&app.services.actions.shop).await?;
        app.store().resume_from_backup().await?;
        app.store().follow_operators(Actor::Server).await?;
        app.services.actions.follow_passkey_rules().await?;
        Ok(app)
    }

    /// Leaves the database's shop and actions as they are.
    pub async fn look_at(config: Config) -> anyhow::Result<Self> {
        let actions = Actions {
            policy: tools::policy(&config.access)?.into(),
            store: Store::new(open_audit(&config.storage).await?, config.general.approvals),
            shop: Binding::from(&config.pretix),
            reader: Reader::new(&config.pretix)?,
        };
        actions.policy.file.require_usable(&config.http).context("POLICY_FILE")?;
        actions.shop.require(&mut *actions.store.db().acquire().await?).await?;
        let mirror = Mirror::open(actions.store.db().clone(), actions.reader.clone(), &config);
        let mirror = Arc::new(mirror.await?);
        let nudges = Nudges::open(&actions.store.audit, &mirror, &actions.reader, &config).await?;
        let services = Services {
            mirror,
            nudges: Arc::new(nudges),
            actions: Arc::new(actions),
            thresholds: config.thresholds,
            unrecorded_searches: Default::default(),
            recent_reads: Default::default(),
            pii_mode: config.general.pii_mode,
            public_url: config.http.public_url.clone(),
        };
        Ok(Self { config: Arc::new(config), services: Arc::new(services) })
    }

    pub fn store(&self) -> &Store {
        &self.services.actions.store
    }

    pub fn runner(&self, stop: CancellationToken) -> anyhow::Result<Runner> {
        let actions = Arc::clone(&self.services.actions);
        Runner::new(actions, &self.config.storage.state_db, stop)
    }

    pub async fn serve(self, transport: Transport, list: ToolList) -> anyhow::Result<()> {
        let stop = CancellationToken::new();
        let bind = self.config.http.bind;
        let listener = match TcpListener::bind(bind).await {
            // A client may start several copies; they share the database and the first one's pages.
            Err(error)
                if transport == Transport::Stdio
                    && error.kind() == std::io::ErrorKind::AddrInUse =>
            {
                tracing::warn!("{bind} is in use; this process serves no approval pages");
                None
            }
            bound => Some(
                bound.with_context(|| format!("MCP_HOST, MCP_PORT: cannot listen on {bind}"))?,
            ),
        };
        let runner = tokio::spawn(self.runner(stop.clone())?.run());
        let policy = &self.services.actions.policy;
        let courier = Courier::new(&self.services.nudges, policy, &self.config, stop.clone())?;
        let courier = tokio::spawn(courier.run());
        let mut http = None;
        if let Some(listener) = listener {
            self.announce().await?;
            let routes = web::router(
                &self.config,
                &self.services,
                mcp::router(&self.config, &self.services),
            );
            let patience = self.config.http.client_timeout;
            http = Some(tokio::spawn(web::listen::serve(listener, routes, patience, stop.clone())));
        }
        let ended = tokio::select! {
            signal = shutdown_signal() => signal.map_err(Into::into),
            () = self.work_in_background(), if http.is_some() => Ok(()),
            ended = mcp::serve_stdio(&self.services, list), if transport == Transport::Stdio => ended,
        };
        tracing::info!("stopping after the steps in flight");
        stop.cancel();
        let _ =
            tokio::time::timeout(SHUTDOWN_TIME, futures_util::future::join(runner, courier)).await;
        self.store().closing.cancel();
        // A slow read of pretix would hold the exit up for nothing.
        let _ = tokio::time::timeout(
            Duration::from_secs(1),
            futures_util::future::OptionFuture::from(http),
        )
        .await;
        ended
    }

    /// Runs until it is dropped.
    async fn work_in_background(&self) {
        let mirror = &self.services.mirror;
        tokio::join!(
            notify::run(&self.config, self.store()),
            velocity::watch::run(mirror, &self.store().audit, self.config.thresholds),
            mirror.run(),
            self.purge_daily(),
            self.store().index_search_backlog(),
        );
    }

    async fn purge_daily(&self) {
        loop {
            // Database errors are logged where they arise, and the next day tries again.
            let before = clock::now().minus(self.config.general.retention);
            let _ = self.services.nudges.purge(before).await;
            let _ = self.store().purge(before).await;
            tokio::time::sleep(clock::DAY).await;
        }
    }

    async fn announce(&self) -> anyhow::Result<()> {
        let url = &self.config.http.public_url;
        tracing::info!(
            "listening on {}; agents use {url}/mcp and operators {url}/",
            self.config.http.bind
        );
        if let Some(link) = operators::first_link(&self.store().audit).await? {
            // Not a log line, so that no log level hides it.
            eprintln!(
                "Create the first operator with this one-time link: {}",
                web::setup_url(url, &link)
            );
        }
        Ok(())
    }
}

async fn shutdown_signal() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut terminate = signal(SignalKind::terminate())?;
        tokio::select! {
            _ = terminate.recv() => Ok(()),
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}

#[cfg(test)]
mod tests;
