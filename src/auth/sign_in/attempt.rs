//! What ties a provider's answer to the browser that asked for it.

use oauth2::{ClientId, ClientSecret, CsrfToken, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl};
use openidconnect::Nonce;
use secrecy::ExposeSecret;

use crate::config::OauthApp;
use crate::domain::token;

pub(super) struct Attempt<'a> {
    /// The browser keeps it in a cookie, and everything else derives from it.
    pub secret: &'a str,
    pub callback: RedirectUrl,
}

impl Attempt<'_> {
    pub fn state(&self) -> CsrfToken {
        CsrfToken::new(self.derive("state"))
    }

    pub fn nonce(&self) -> Nonce {
        Nonce::new(self.derive("nonce"))
    }

    pub fn verifier(&self) -> PkceCodeVerifier {
        PkceCodeVerifier::new(self.derive("verifier"))
    }

    pub fn challenge(&self) -> PkceCodeChallenge {
        PkceCodeChallenge::from_code_verifier_sha256(&self.verifier())
    }

    fn derive(&self, purpose: &str) -> String {
        token::digest(format!("{purpose} {}", self.secret))
    }
}

pub(super) fn credentials(app: &OauthApp) -> (ClientId, ClientSecret) {
    (ClientId::new(app.client_id.clone()), ClientSecret::new(app.secret.expose_secret().to_owned()))
}
