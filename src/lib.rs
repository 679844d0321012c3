//! An MCP server that lets AI agents run a pretix ticket shop while people approve what is risky.
//!
//! A module uses only those listed after it; `docs/architecture.md` explains the design.

pub mod cli;
/// For the simulation in `benches/`.
#[doc(hidden)]
pub use velocity::detector;

mod app;

mod mcp;
mod web;

mod notify;
mod tools;

mod toolkit;

mod actions;

mod nudges;
mod reports;
mod velocity;

mod auth;
mod mirror;
mod policy;

mod audit;
mod plan;

mod shop;

mod channels;
mod pretix;

mod clock;
mod config;
mod db;
mod domain;
mod metrics;
mod outbound;
