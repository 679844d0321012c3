//! What other servers call. None of it has a session.

mod pretix;
mod twilio;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::post;

use super::{MOST_FORM_BYTES, Site};

pub fn router(site: Site) -> Router {
    Router::new()
        .route("/webhooks/pretix", post(pretix::hear))
        .route("/webhooks/twilio/status/{delivery}", post(twilio::status))
        .route("/webhooks/twilio/inbound", post(twilio::inbound))
        .layer(DefaultBodyLimit::max(MOST_FORM_BYTES))
        .with_state(site)
}
