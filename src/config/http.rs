//! Where the server listens, and under which names it answers.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use axum::http::HeaderMap;
use ipnet::IpNet;
use secrecy::SecretString;
use url::Url;

use super::{Source, web_address};
use crate::domain::excerpt;

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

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

impl HttpConfig {
    pub fn read(source: &Source) -> Result<Self> {
        let bind = Self::bind_address(source)?;
        let named_hosts: Vec<Url> = source
            .list::<String>("MCP_ALLOWED_HOSTS")?
            .iter()
            .map(|host| host_address(host).context("MCP_ALLOWED_HOSTS"))
            .collect::<Result<_>>()?;
        let public = match (source.text("PUBLIC_URL"), named_hosts.first()) {
            (Some(text), _) => origin_only(text).context("PUBLIC_URL")?,
            (None, _) if bind.ip().is_loopback() => Url::parse(&format!("http://{bind}"))?,
            (None, Some(first)) => first.clone(),
            (None, None) => bail!(
                "PUBLIC_URL: is required when MCP_HOST is not loopback; \
                 set it to the address that agents and operators use"
            ),
        };
        let mut origins = vec![public.origin().ascii_serialization()];
        for origin in source.list::<String>("MCP_ALLOWED_ORIGINS")? {
            let origin = origin_only(&origin).context("MCP_ALLOWED_ORIGINS")?;
            origins.push(origin.origin().ascii_serialization());
        }
        let hosts = named_hosts.iter().chain([&public]).filter_map(Url::host_str);
        Ok(Self {
            bind,
            public_url: public.origin().ascii_serialization(),
            trusted_proxies: proxies(source)?,
            client_timeout: Duration::from_secs(source.within(
                "CLIENT_TIMEOUT_SECONDS",
                1..=3600,
                30,
            )?),
            metrics_token: source.token("METRICS_TOKEN")?,
            hosts: hosts.chain(LOOPBACK_NAMES).map(str::to_owned).collect(),
            origins,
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
        let ip = match source.text("MCP_HOST") {
            None | Some("localhost") => Ipv4Addr::LOCALHOST.into(),
            Some(host) => host.trim_matches(['[', ']']).parse().map_err(|_| {
                anyhow!("MCP_HOST: {} is not an IP address such as 0.0.0.0", excerpt(host))
            })?,
        };
        let port: Option<std::num::NonZeroU16> = source.parsed("MCP_PORT")?;
        Ok(SocketAddr::new(ip, port.map_or(8765, Into::into)))
    }

    /// The MCP endpoint, which is also the OAuth resource.
    pub fn mcp_url(&self) -> String {
        format!("{}/mcp", self.public_url)
    }

    pub fn is_https(&self) -> bool {
        self.public_url.starts_with("https:")
    }

    /// `host` is without its port.
    pub fn accepts_host(&self, host: &str) -> bool {
        self.hosts.iter().any(|accepted| accepted.eq_ignore_ascii_case(host))
    }

    pub fn accepts_origin(&self, origin: &str) -> bool {
        self.origins.iter().any(|accepted| accepted.eq_ignore_ascii_case(origin))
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

fn proxies(source: &Source) -> Result<Vec<IpNet>> {
    let network = |text: &String| {
        text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
            anyhow!("TRUSTED_PROXIES: {} is not an IP address or network", excerpt(text))
        })
    };
    source.list::<String>("TRUSTED_PROXIES")?.iter().map(network).collect()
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
