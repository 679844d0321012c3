//! Requests to a provider. Why one failed goes to the log, and not to the browser.

use std::time::Duration;

use oauth2::{HttpRequest, HttpResponse};
use reqwest::header::{HOST, HeaderMap};
use reqwest::{Client, RequestBuilder, Response};
use serde::de::DeserializeOwned;

use crate::domain::{Code, Problem, Result, say};
use crate::outbound;

pub(super) fn client(host_header: Option<&str>) -> Result<Client> {
    let host = host_header.map(str::parse).transpose().map_err(failed)?;
    let headers = HeaderMap::from_iter(host.map(|host| (HOST, host)));
    outbound::client()
        .timeout(Duration::from_secs(20))
        .default_headers(headers)
        .build()
        .map_err(failed)
}

pub(super) async fn send(http: Client, request: HttpRequest) -> reqwest::Result<HttpResponse> {
    let answer = http.execute(request.try_into()?).await?;
    let mut response = HttpResponse::default();
    (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
    *response.body_mut() = answer.bytes().await?.into();
    Ok(response)
}

pub(super) async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    let answer = request.send().await.and_then(Response::error_for_status).map_err(failed)?;
    serde_json::from_slice(&answer.bytes().await.map_err(failed)?).map_err(failed)
}

pub(super) fn failed(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Problem {
    tracing::warn!("sign-in provider: {:#}", anyhow::Error::from_boxed(cause.into()));
    Problem::new(Code::PretixUnavailable, say!(sign_in_provider_failed))
}
