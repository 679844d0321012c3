//! Where the server listens, and under which names it answers.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroU16;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use axum::http::HeaderMap;
use clap::Args;
use ipnet::IpNet;
use secrecy::SecretString;
use url::Url;

use super::Source;
use super::values::{parsed, seconds, token, web_address};
use crate::domain::excerpt;

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
/// Hosted clients that name themselves as a request's origin. No one else can have their names.
const CLIENT_ORIGINS: [&str; 10] = [
    "https://claude.ai",
    "https://claude.com",
    "https://chatgpt.com",
    "https://chat.openai.com",
    "https://platform.openai.com",
    "https://gemini.google.com",
    "https://chat.mistral.ai",
    "https://www.perplexity.ai",
    "https://copilotstudio.microsoft.com",
    "https://vscode.dev",
];

pub struct HttpConfig {
    pub bind: SocketAddr,
    /// Scheme, host and port, without a final slash.
    pub public_url: String,
    pub trusted_proxies: Vec<IpNet>,
    /// For a request's head, for its body, and for taking the answer.
    pub client_timeout: Duration,
    pub metrics_token: Option<SecretString>,
    /// In lower case and without ports: rebinding attacks turn on the name alone.
    hosts: Vec<String>,
    origins: Vec<String>,
}

#[derive(Args)]
struct Bind {
    #[arg(long = "MCP_HOST", default_value = "localhost", value_parser = ip_address)]
    host: IpAddr,
    #[arg(long = "MCP_PORT", default_value = "8765", value_parser = parsed::<NonZeroU16>)]
    port: NonZeroU16,
}

#[derive(Args)]
pub(super) struct Settings {
    #[command(flatten)]
    bind: Bind,
    #[arg(long = "PUBLIC_URL", value_parser = origin_only)]
    public_url: Option<Url>,
    #[arg(long = "MCP_ALLOWED_HOSTS", value_parser = host_address)]
    hosts: Vec<Url>,
    #[arg(long = "MCP_ALLOWED_ORIGINS", value_parser = origin_only)]
    origins: Vec<Url>,
    #[arg(long = "TRUSTED_PROXIES", value_parser = network)]
    trusted_proxies: Vec<IpNet>,
    #[arg(long = "CLIENT_TIMEOUT_SECONDS", default_value = "30", value_parser = seconds(1..=3600))]
    client_timeout: Duration,
    #[arg(long = "METRICS_TOKEN", hide = true, value_parser = token)]
    metrics_token: Option<SecretString>,
}

impl Bind {
    fn address(&self) -> SocketAddr {
        SocketAddr::new(self.host, self.port.into())
    }
}

impl HttpConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let given: Settings = source.read()?;
        let bind = given.bind.address();
        let public = match (given.public_url, given.hosts.first()) {
            (Some(url), _) => url,
            (None, _) if bind.ip().is_loopback() => Url::parse(&format!("http://{bind}"))?,
            (None, Some(first)) => first.clone(),
            (None, None) => bail!(
                "PUBLIC_URL: is required when MCP_HOST is not loopback; \
                 set it to the address that agents and operators use"
            ),
        };
        let hosts = given.hosts.iter().chain([&public]).filter_map(Url::host_str);
        let origin = |url: &Url| url.origin().ascii_serialization();
        Ok(Self {
            bind,
            public_url: origin(&public),
            trusted_proxies: given.trusted_proxies,
            client_timeout: given.client_timeout,
            metrics_token: given.metrics_token,
            hosts: hosts.chain(LOOPBACK_NAMES).map(str::to_owned).collect(),
            origins: given.origins.iter().chain([&public]).map(origin).collect(),
        })
    }

    /// The nearest address that is not a trusted proxy. Anything further could be made up.
    pub fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().filter_map(|line| line.to_str().ok());
        let mut hops = lines.flat_map(|line| line.split(',')).rev();
        let mut address = peer.to_canonical();
        while self.trusted_proxies.iter().any(|proxy| proxy.contains(&address))
            && let Some(Ok(earlier)) = hops.next().map(|hop| hop.trim().parse::<IpAddr>())
        {
            address = earlier.to_canonical();
        }
        address
    }

    pub fn bind_address(source: &Source) -> Result<SocketAddr> {
        Ok(source.read::<Bind>()?.address())
    }

    /// The standard MCP endpoint, which is also the resource of every OAuth grant.
    pub fn mcp_url(&self) -> String {
        format!("{}/mcp", self.public_url)
    }

    pub fn is_https(&self) -> bool {
        self.public_url.starts_with("https:")
    }

    /// Browsers offer passkeys only under a host name, and only with https or on localhost.
    pub fn passkey_origin(&self) -> Option<Url> {
        let url = Url::parse(&self.public_url).ok()?;
        (url.domain()? == "localhost" || self.is_https()).then_some(url)
    }

    /// `host` is without its port.
    pub fn accepts_host(&self, host: &str) -> bool {
        self.hosts.iter().any(|accepted| accepted.eq_ignore_ascii_case(host))
    }

    pub fn accepts_origin(&self, origin: &str) -> bool {
        let mut accepted = self.origins.iter().map(String::as_str).chain(CLIENT_ORIGINS);
        accepted.any(|accepted| accepted.eq_ignore_ascii_case(origin))
    }
}

fn origin_only(text: &str) -> Result<Url> {
    let url = web_address(text)?;
    if url.path() != "/" {
        bail!("must not have a path; give the server a host name of its own");
    }
    Ok(url)
}

/// A bare host is behind a TLS proxy, unless it is loopback.
fn host_address(host: &str) -> Result<Url> {
    let host = host.trim_end_matches(":*");
    if host.contains('*') {
        bail!("wildcards are not supported; name each host");
    }
    let is_loopback = LOOPBACK_NAMES.iter().any(|name| host.starts_with(name));
    match (host.contains("://"), is_loopback) {
        (true, _) => origin_only(host),
        (false, true) => origin_only(&format!("http://{host}")),
        (false, false) => origin_only(&format!("https://{host}")),
    }
}

fn ip_address(text: &str) -> Result<IpAddr> {
    if text == "localhost" {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    let address = text.trim_matches(['[', ']']).parse();
    address.map_err(|_| anyhow!("{} is not an IP address such as 0.0.0.0", excerpt(text)))
}

fn network(text: &str) -> Result<IpNet> {
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| anyhow!("{} is not an IP address or network", excerpt(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let forwarded =
            ("x-forwarded-for".parse().unwrap(), "192.0.2.66, 192.0.2.7".parse().unwrap());
        let (peer, headers) = (IpAddr::from([127, 0, 0, 1]), HeaderMap::from_iter([forwarded]));
        let client = |proxies| {
            let config = HttpConfig::read(&Source::of(&[("TRUSTED_PROXIES", proxies)])).unwrap();
            config.client_address(peer, &headers)
        };
        assert_eq!(["", "127.0.0.1"].map(client), [peer, IpAddr::from([192, 0, 2, 7])]);
    }
}
