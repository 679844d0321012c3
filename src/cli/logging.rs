//! Log lines on standard error.

use std::io::{IsTerminal, stderr};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::config::LogFormat;

pub fn start(level: LevelFilter, format: Option<LogFormat>) {
    // Libraries log whole requests, so they are held to errors at every level.
    let targets =
        Targets::new().with_default(level.min(LevelFilter::ERROR)).with_target("pretix_mcp", level);
    // Reporting a failed write would panic, on a full disk for one.
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(stderr)
        .log_internal_errors(false);
    let log = tracing_subscriber::registry().with(targets);
    if format.map_or(stderr().is_terminal(), |format| format == LogFormat::Text) {
        log.with(lines).init();
    } else {
        log.with(lines.json().flatten_event(true).with_span_list(false)).init();
    }
}
