//! For containers, which have no curl.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use anyhow::{Context, Result};

use super::say;
use crate::config::{HttpConfig, Source};

pub async fn run(source: &Source) -> Result<()> {
    let mut address = HttpConfig::bind_address(source)?;
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let client = reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .timeout(Duration::from_secs(4))
        .build()?;
    let answer = client
        .get(format!("http://{address}/healthz"))
        .send()
        .await
        .and_then(|answer| answer.error_for_status());
    answer.with_context(|| format!("no healthy server on {address}"))?;
    say("ok")
}
