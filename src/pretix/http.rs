//! One exchange with pretix. The token lives here and goes nowhere else.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::Path;
use super::permission::Permission;
use super::throttle::Throttle;
use crate::config::PretixConfig;
use crate::domain::{Text, say};
use crate::metrics::METRICS;
use crate::outbound;

pub struct Http {
    client: Client,
    api_url: String,
    organizer: String,
    pub token_digest: String,
    pub throttle: Throttle,
}

pub struct Reply {
    pub status: StatusCode,
    /// `None` when the body is not JSON, so probably not from pretix's API.
    pub json: Option<Value>,
    pub retry_after: Option<Duration>,
    /// pretix's clock, which it tells with a list of orders.
    pub generated: Option<Timestamp>,
    /// What it takes to be let in at this address, if not every tool needs that.
    pub guard: Option<&'static Permission>,
}

impl Http {
    pub fn new(config: &PretixConfig) -> anyhow::Result<Self> {
        Self::authorised(config, &format!("Token {}", config.token.expose_secret()))
    }

    pub fn authorised(config: &PretixConfig, authorization: &str) -> anyhow::Result<Self> {
        let mut token = HeaderValue::from_str(authorization)?;
        token.set_sensitive(true);
        let mut headers = HeaderMap::new();
        headers.insert(header::AUTHORIZATION, token);
        headers.insert(header::ACCEPT, HeaderValue::from_static("application/json"));
        headers.insert(header::ACCEPT_LANGUAGE, HeaderValue::from_static("en"));
        if let Some(host) = &config.host_header {
            headers.insert(header::HOST, HeaderValue::from_str(host)?);
        }
        let mut builder = outbound::client()
            .user_agent(concat!("pretix-mcp/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .connect_timeout(Duration::from_secs(5))
            // Below the keep-alive of common servers, which close idle connections unannounced.
            .pool_idle_timeout(Duration::from_millis(1500));
        if config.base_url.starts_with("http:") {
            // Plain HTTP must work on a system that has no root certificates.
            builder = builder.tls_certs_only([]);
        }
        Ok(Self {
            client: builder.build()?,
            api_url: format!("{}/api/v1/", config.base_url),
            organizer: config.organizer.clone(),
            token_digest: crate::domain::token::digest(authorization),
            throttle: Throttle::new(config.requests_per_minute()),
        })
    }

    pub fn request(&self, method: Method, path: &Path) -> RequestBuilder {
        let url = format!("{}organizers/{}/{path}", self.api_url, self.organizer);
        self.client.request(method, url)
    }

    /// For the few endpoints that belong to no organizer.
    pub fn global_request(&self, method: Method, endpoint: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{endpoint}", self.api_url))
    }

    pub async fn exchange(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> reqwest::Result<Reply> {
        let started = Instant::now();
        self.throttle.count();
        let reply = receive(request.timeout(timeout)).await;
        METRICS.count_pretix(
            reply.as_ref().ok().map(|reply| reply.status.as_u16()),
            started.elapsed(),
        );
        // URLs can hold a search for a person, so errors lose theirs.
        reply
            .inspect(|reply| self.throttle.heed(reply.status.as_u16(), reply.retry_after))
            .map_err(reqwest::Error::without_url)
    }
}

async fn receive(request: RequestBuilder) -> reqwest::Result<Reply> {
    read_reply(request.send().await?).await
}

pub async fn read_reply(response: Response) -> reqwest::Result<Reply> {
    let status = response.status();
    let header = |name| response.headers().get(name)?.to_str().ok();
    let retry_after = header("retry-after").and_then(|seconds| seconds.parse().ok());
    let generated = header("x-page-generated").and_then(|time| time.parse().ok());
    let guard = Permission::guarding(response.url().path());
    let body = response.bytes().await?;
    Ok(Reply {
        status,
        json: serde_json::from_slice(&body).ok(),
        retry_after: retry_after.map(Duration::from_secs),
        generated,
        guard,
    })
}

impl Reply {
    /// Says what came instead of an answer from pretix's API.
    pub fn oddity(&self) -> Text {
        let status = self.status.as_u16();
        match status {
            300..=399 => say!(redirect_came_back, status),
            400 if self.json.is_none() => {
                say!(wrong_host_page)
            }
            429 => say!(limiting_with_429),
            _ if self.json.is_none() => say!(web_page_came_back, status),
            _ => say!(it_answered, status),
        }
    }
}

/// The innermost cause, such as "Connection refused".
pub fn root_cause(error: &reqwest::Error) -> Text {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |e| e.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    // What rustls makes of an answer in plain HTTP.
    if cause.contains("InvalidContentType") {
        return say!(does_not_speak_tls);
    }
    cause.into()
}
