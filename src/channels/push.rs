//! Web Push: a message encrypted for one browser, and signed for its push service.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use p256::PublicKey;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use serde_json::json;
use url::Url;
use web_push_native::Auth;

use super::{Fault, Outcome};
use crate::clock::{self, HOUR};
use crate::config::PushConfig;
use crate::domain::{Problem, Result, say, token};

pub const MOST_BYTES: usize = 3993;
/// After this a push service drops the message rather than deliver it late.
const LIFETIME: Duration = Duration::from_secs(12 * 3600);
const SERVICES: [&str; 4] =
    [".fcm.googleapis.com", ".push.services.mozilla.com", ".push.apple.com", ".notify.windows.com"];

/// As a browser hands it over.
#[derive(serde::Deserialize)]
pub struct Subscription {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
}

pub struct Pusher {
    config: PushConfig,
    key: SigningKey,
    client: reqwest::Client,
}

impl Pusher {
    /// The VAPID key follows from `secret`; subscriptions are bound to it.
    pub fn new(config: &PushConfig, secret: &str) -> Result<Self> {
        Ok(Self {
            config: config.clone(),
            key: SigningKey::from_slice(&token::sign(secret, "vapid"))
                .map_err(Problem::internal)?,
            client: super::client().map_err(Problem::internal)?,
        })
    }

    pub fn public_key(&self) -> String {
        BASE64.encode(self.key.verifying_key().to_encoded_point(false))
    }

    pub fn accepts(&self, subscription: &Subscription) -> bool {
        self.read(subscription).is_some()
    }

    pub async fn send(&self, subscription: &Subscription, payload: &str) -> Outcome {
        let unusable = || Fault::Undeliverable.because(say!(push_subscription_unusable));
        let (url, key, auth) = self.read(subscription).ok_or_else(unusable)?;
        let body = web_push_native::encrypt(payload.into(), &key, &auth).map_err(|_| unusable())?;
        let authorization = self.authorization(&url).ok_or_else(unusable)?;
        let request = self
            .client
            .post(url)
            .header("Authorization", authorization)
            .header("Content-Encoding", "aes128gcm")
            .header("Content-Type", "application/octet-stream")
            .header("TTL", LIFETIME.as_secs());
        let answer = super::post(request.body(body), say!(the_push_service)).await;
        // Each browser has its own service, so one that is down is no outage of the channel.
        let status = match answer {
            Err(failure) if failure.fault == Fault::Outage => {
                return Err(Fault::Later.because(failure.cause));
            }
            answer => answer?.status().as_u16(),
        };
        let fault = match status {
            200..=299 => return Ok(()),
            404 | 410 => Fault::Undeliverable,
            429 | 503 => Fault::Later,
            300..=499 => Fault::Refused,
            _ => Fault::Unknown,
        };
        Err(fault.because(say!(push_service_answered, status)))
    }

    fn read(
        &self,
        Subscription { endpoint, p256dh, auth }: &Subscription,
    ) -> Option<(Url, PublicKey, Auth)> {
        let bytes = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
        let url = Url::parse(endpoint).ok().filter(|_| endpoint.len() <= 2048)?;
        let auth: [u8; 16] = bytes(auth)?.try_into().ok()?;
        let key = PublicKey::from_sec1_bytes(&bytes(p256dh)?).ok()?;
        (is_known_service(&url) || self.config.extra_origins.contains(&url.origin()))
            .then(|| (url, key, auth.into()))
    }

    fn authorization(&self, endpoint: &Url) -> Option<String> {
        let claims = json!({
            "aud": endpoint.origin().ascii_serialization(),
            "exp": clock::now().plus(HOUR).timestamp().as_second(),
            "sub": self.config.subject,
        });
        let parts = [json!({"typ": "JWT", "alg": "ES256"}), claims];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let signature: Signature = self.key.try_sign(signed.as_bytes()).ok()?;
        let signature = BASE64.encode(signature.to_bytes());
        Some(format!("vapid t={signed}.{signature}, k={}", self.public_key()))
    }
}

/// Anyone with a link can name an endpoint, and must not get us to call just any address.
fn is_known_service(url: &Url) -> bool {
    let host = format!(".{}", url.host_str().unwrap_or_default());
    url.scheme() == "https"
        && url.port().is_none()
        && url.username().is_empty()
        && (SERVICES.iter().any(|service| host.ends_with(service)) || is_googles_other(url))
}

/// Some builds of Chrome hand out a host such as `jmt17.google.com`, which has other services too.
fn is_googles_other(url: &Url) -> bool {
    let number =
        url.host_str().and_then(|host| host.strip_prefix("jmt")?.strip_suffix(".google.com"));
    number.is_some_and(|number| !number.is_empty() && number.bytes().all(|b| b.is_ascii_digit()))
        && url.path().starts_with("/fcm/send/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_browsers_own_services_are_known() {
        let is_known = |text: &str| is_known_service(&text.parse().unwrap());
        for endpoint in [
            "https://fcm.googleapis.com/fcm/send/x",
            "https://fcm.googleapis.com/wp/x",
            "https://jmt17.google.com/fcm/send/x",
            "https://updates.push.services.mozilla.com/wpush/v2/x",
            "https://web.push.apple.com/x",
            "https://wns2-par02p.notify.windows.com/w/?token=x",
        ] {
            assert!(is_known(endpoint), "{endpoint}");
        }
        for other in [
            "https://jmt17.google.com/video/x",
            "https://jmt17.google.com/fcm/send/../../x",
            "https://jmt17.sites.google.com/fcm/send/x",
            "https://script.google.com/fcm/send/x",
            "http://fcm.googleapis.com/x",
            "https://fcm.googleapis.com:8443/x",
            "https://fcm.googleapis.com.example.org/x",
            "https://fcm.googleapis.com@example.org/x",
            "https://notpush.apple.com/x",
            "https://127.0.0.1/x",
        ] {
            assert!(!is_known(other), "{other}");
        }
    }
}
