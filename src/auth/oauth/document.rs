//! Client ID Metadata Documents. The client chooses the address, so it must not lead inward.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use ipnet::IpNet;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

use crate::domain::{Problem, Result, Text, say};
use crate::outbound;

const MOST_BYTES: usize = 16 * 1024;
const MOST_TIME: Duration = Duration::from_secs(5);

const GLOBAL: [&str; 2] = ["0.0.0.0/0", "2000::/3"];
/// From IANA's special-purpose registries. Outside `2000::/3`, no IPv6 address is public.
const SPECIAL: [&str; 18] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];

pub(super) async fn load<T: DeserializeOwned>(client_id: &str) -> Result<T> {
    let is_plain = |url: &Url| {
        url.scheme() == "https"
            && url.path() != "/"
            && url.username().is_empty()
            && url.password().is_none()
            && url.fragment().is_none()
    };
    let url = Url::parse(client_id)
        .ok()
        .filter(is_plain)
        .ok_or_else(|| refuse(say!(document_needs_https)))?;
    read(client_id, &fetch(&url, is_public, MOST_TIME).await?)
}

fn is_public(address: IpAddr) -> bool {
    let address = address.to_canonical();
    let holds =
        |network: &&str| network.parse::<IpNet>().is_ok_and(|network| network.contains(&address));
    GLOBAL.iter().any(holds) && !SPECIAL.iter().any(holds)
}

async fn fetch(url: &Url, is_allowed: fn(IpAddr) -> bool, most_time: Duration) -> Result<Vec<u8>> {
    let download = async {
        let port = url.port_or_known_default().unwrap_or_default();
        let addresses: Vec<SocketAddr> = match url.host() {
            Some(Host::Domain(name)) => {
                tokio::net::lookup_host((name, port)).await.into_iter().flatten().collect()
            }
            Some(Host::Ipv4(address)) => vec![(address, port).into()],
            Some(Host::Ipv6(address)) => vec![(address, port).into()],
            None => Vec::new(),
        };
        if addresses.is_empty() || !addresses.iter().all(|address| is_allowed(address.ip())) {
            return Err(refuse(say!(document_not_public)));
        }
        let unreachable = |_| refuse(say!(document_unreachable));
        // Pinned to the checked addresses, so that a second lookup cannot answer differently.
        let client = outbound::client()
            .resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses)
            .no_proxy()
            .build()
            .map_err(unreachable)?;
        let mut response = client.get(url.clone()).send().await.map_err(unreachable)?;
        if response.status() != 200 {
            return Err(refuse(say!(document_answered, status = response.status().as_u16())));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            body.extend_from_slice(&chunk);
            if body.len() > MOST_BYTES {
                return Err(refuse(say!(document_too_large)));
            }
        }
        Ok(body)
    };
    tokio::time::timeout(most_time, download).await.map_err(|_| refuse(say!(document_too_slow)))?
}

fn read<T: DeserializeOwned>(client_id: &str, body: &[u8]) -> Result<T> {
    let document: Value =
        serde_json::from_slice(body).map_err(|_| refuse(say!(document_not_json)))?;
    if document["client_id"] != client_id {
        return Err(refuse(say!(document_of_other_client)));
    }
    let also = document["token_endpoint_auth_methods_supported"].as_array().into_iter().flatten();
    let preferred = &document["token_endpoint_auth_method"];
    if !preferred.is_null() && !also.chain([preferred]).any(|method| method == "none") {
        return Err(refuse(say!(document_lacks_method)));
    }
    serde_json::from_value(document).map_err(|_| refuse(say!(document_lacks_redirects)))
}

fn refuse(cause: Text) -> Problem {
    Problem::invalid(say!(bad_client_document, cause))
}

#[cfg(test)]
mod tests {
    use axum::response::Redirect;
    use axum::routing::get;
    use serde_json::json;

    use super::*;

    /// The check alone: nothing here connects to these addresses.
    #[test]
    fn only_public_addresses_pass_the_check() {
        let check = |address: &str| is_public(address.parse().unwrap());
        assert!(["8.8.8.8", "172.32.0.1", "2606:4700::1"].into_iter().all(check));
        for address in [
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "100.64.0.1",
            "169.254.1.1",
            "172.31.0.1",
            "192.168.0.1",
            "255.255.255.255",
            "::1",
            "::",
            "fd00::1",
            "fe80::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ] {
            assert!(!check(address), "{address}");
        }
    }

    #[tokio::test]
    async fn a_fetch_is_capped_and_follows_no_redirect() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base = Url::parse(&format!("http://{}/", listener.local_addr().unwrap())).unwrap();
        let routes = axum::Router::new()
            .route("/small", get(async || "{}"))
            .route("/large", get(async || " ".repeat(MOST_BYTES + 1)))
            .route("/moved", get(async || Redirect::to("/small")))
            .route("/slow", get(std::future::pending::<()>));
        tokio::spawn(axum::serve(listener, routes).into_future());
        let get = async |path, is_allowed, seconds| {
            fetch(&base.join(path).unwrap(), is_allowed, Duration::from_secs(seconds))
                .await
                .map_err(|problem| problem.to_string())
        };
        let loopback: fn(IpAddr) -> bool = |address| address.is_loopback();
        assert_eq!(get("small", loopback, 60).await.unwrap(), b"{}");
        assert!(get("small", is_public, 60).await.unwrap_err().contains("not at a public address"));
        assert!(get("large", loopback, 60).await.unwrap_err().contains("too large"));
        assert!(get("moved", loopback, 60).await.unwrap_err().contains("answered 303"));
        assert!(get("slow", loopback, 1).await.unwrap_err().contains("too long"));
    }

    #[test]
    fn a_document_must_be_its_own_and_offer_the_method_none() {
        let id = "https://client.example/id";
        let accepts = |client_id: &str, methods: &[&str]| {
            let document = json!({
                "client_id": client_id, "redirect_uris": ["https://client.example/back"],
                "token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": methods,
            });
            read::<Value>(id, document.to_string().as_bytes()).is_ok()
        };
        assert!(accepts(id, &["private_key_jwt", "none"]));
        assert!(!accepts(id, &["private_key_jwt"]));
        assert!(!accepts("https://other.example/id", &["none"]));
    }
}
