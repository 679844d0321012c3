//! `/metrics`, for whoever has `METRICS_TOKEN`.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use secrecy::ExposeSecret;

use super::Site;
use crate::auth::bearer;
use crate::clock;
use crate::domain::{Problem, Result, token};
use crate::metrics::METRICS;
use crate::velocity::alerts;

pub async fn serve(State(site): State<Site>, headers: HeaderMap) -> Response {
    let Some(wanted) = &site.config.http.metrics_token else {
        return (StatusCode::NOT_FOUND, "METRICS_TOKEN is not set.\n").into_response();
    };
    if !bearer(&headers).is_some_and(|given| token::same_secret(given, wanted.expose_secret())) {
        return (StatusCode::UNAUTHORIZED, "Send METRICS_TOKEN as a bearer token.\n")
            .into_response();
    }
    let kind = [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    match text(&site).await {
        Ok(text) => (kind, text).into_response(),
        Err(_) => {
            (StatusCode::SERVICE_UNAVAILABLE, "The database cannot be read.\n").into_response()
        }
    }
}

async fn text(site: &Site) -> Result<String> {
    let (store, mirror, mut all) = (site.store(), &site.services.mirror, METRICS.registry());
    let actions = Family::<_, Gauge>::default();
    for (state, count) in store.count_unfinished().await? {
        actions.get_or_create(&[("state", state.to_string())]).set(count);
    }
    all.register("actions", "Actions that wait, run, or need a look", actions);
    let ages = Family::<_, Gauge>::default();
    for event in mirror.events().await? {
        let label = [("event", event.slug.to_string())];
        if let Some(as_of) = mirror.as_it_stands(event).await?.as_of {
            ages.get_or_create(&label).set(clock::now().since(as_of).as_secs().cast_signed());
        }
    }
    all.register("mirror_age_seconds", "Time since an event was last caught up", ages);
    for (name, help, value) in [
        ("paused", "1 while changes are paused", store.paused_by().await?.is_some().into()),
        ("voucher_alerts", "Open alerts", alerts::open(store.db(), None).await?.len() as i64),
        ("nudges_queued", "Messages still to be sent", site.services.nudges.count_queued().await?),
    ] {
        let gauge = Gauge::<i64>::default();
        gauge.set(value);
        all.register(name, help, gauge);
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &all).map_err(Problem::internal)?;
    Ok(text)
}
