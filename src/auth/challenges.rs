//! Asking a browser to make or use a passkey, and checking its answer.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use webauthn_rs::DEFAULT_AUTHENTICATOR_TIMEOUT;
use webauthn_rs::prelude::*;

use super::{Operator, operators, passkeys};
use crate::audit::{Audit, Entry, Kind};
use crate::clock::{self, Millis};
use crate::config::HttpConfig;
use crate::db::Db;
use crate::domain::{Problem, Result, say, token};

/// Of each kind, so that strangers who ask to sign in cannot crowd out an approval.
const MOST_OPEN: usize = 2000;

pub struct Challenges {
    /// `None` where browsers allow no passkeys.
    webauthn: Option<Webauthn>,
    to_add: Open<(i64, PasskeyRegistration)>,
    to_sign_in: Open<DiscoverableAuthentication>,
    /// Each with what it confirms.
    to_confirm: Open<(String, PasskeyAuthentication)>,
}

#[derive(Serialize)]
pub struct Challenge {
    ticket: String,
    /// For `navigator.credentials`.
    options: Value,
}

#[derive(Deserialize)]
struct Answer<T> {
    ticket: String,
    credential: T,
}

impl Challenges {
    pub fn new(http: &HttpConfig) -> Self {
        let webauthn = http.passkey_origin().and_then(|url| {
            WebauthnBuilder::new(url.domain()?, &url).ok()?.rp_name("pretix-mcp").build().ok()
        });
        Self { webauthn, to_add: Open::new(), to_sign_in: Open::new(), to_confirm: Open::new() }
    }

    pub fn are_possible(&self) -> bool {
        self.webauthn.is_some()
    }

    fn webauthn(&self) -> Result<&Webauthn> {
        self.webauthn.as_ref().ok_or_else(|| Problem::conflict(say!(passkeys_need_a_name)))
    }

    pub async fn start_adding(&self, db: &Db, operator: &Operator) -> Result<Challenge> {
        let own = passkeys::of(db, operator.id).await?;
        let known = own.iter().map(|one| one.credential.cred_id().clone()).collect();
        // A device keeps one key for each handle, and two servers can share a host name.
        let (handle, name) = (Uuid::new_v4(), &operator.name);
        let started = self.webauthn()?.start_passkey_registration(handle, name, name, Some(known));
        let (asked, state) = started.map_err(Problem::internal)?;
        let mut options = json!(asked.public_key);
        // Signing in takes no name, so the device must remember whose key it is.
        options["authenticatorSelection"] = json!({
            "residentKey": "required", "requireResidentKey": true, "userVerification": "required",
        });
        self.to_add.put((operator.id, state), options)
    }

    pub async fn add(&self, audit: &Audit, who: &Operator, name: &str, answer: &str) -> Result<()> {
        let ((asked, state), credential) = self.to_add.take(answer)?;
        if asked != who.id {
            return Err(lapsed());
        }
        let passkey = self.webauthn()?.finish_passkey_registration(&credential, &state);
        passkeys::add(audit, who, name, &passkey.map_err(refused)?).await
    }

    pub fn start_sign_in(&self) -> Result<Challenge> {
        let started = self.webauthn()?.start_discoverable_authentication();
        let (asked, state) = started.map_err(Problem::internal)?;
        self.to_sign_in.put(state, json!(asked.public_key))
    }

    pub async fn sign_in(&self, audit: &Audit, answer: &str) -> Result<Operator> {
        let (state, credential): (_, PublicKeyCredential) = self.to_sign_in.take(answer)?;
        let stored = passkeys::find(&audit.db, credential.get_credential_id()).await?;
        let key = DiscoverableKey::from(&*stored.credential);
        let used = self.webauthn()?.finish_discoverable_authentication_v2(&credential, state, &key);
        let used = used.map_err(refused)?;
        let operator = operators::find(&mut *audit.db.acquire().await?, stored.operator_id).await?;
        let operator = operator.ok_or_else(|| Problem::invalid(say!(passkey_is_unknown)))?;
        // Only the provider knows whether they still have their rights.
        if operator.subject.is_some() {
            return Err(Problem::conflict(say!(passkey_cannot_replace_provider)));
        }
        record_use(&audit.db, stored, &used).await?;
        audit.record(Entry::new(Kind::SignedIn, operator.actor(), say!(with_a_passkey))).await?;
        Ok(operator)
    }

    /// The answer counts only for the same `subject`, which must name the session too.
    pub async fn start_confirming(
        &self,
        db: &Db,
        operator: &Operator,
        subject: String,
    ) -> Result<Challenge> {
        let own = passkeys::of(db, operator.id).await?;
        let own = Vec::from_iter(own.into_iter().map(|one| one.credential.0));
        if own.is_empty() {
            return Err(Problem::conflict(say!(you_have_no_passkey)));
        }
        let started = self.webauthn()?.start_passkey_authentication(&own);
        let (asked, state) = started.map_err(Problem::internal)?;
        self.to_confirm.put((subject, state), json!(asked.public_key))
    }

    pub async fn confirm(&self, db: &Db, subject: &str, answer: &str) -> Result<()> {
        let ((asked, state), credential): (_, PublicKeyCredential) =
            self.to_confirm.take(answer)?;
        if !token::same_secret(&asked, subject) {
            return Err(lapsed());
        }
        let used = self.webauthn()?.finish_passkey_authentication(&credential, &state);
        let used = used.map_err(refused)?;
        record_use(db, passkeys::find(db, credential.get_credential_id()).await?, &used).await
    }
}

async fn record_use(db: &Db, mut key: passkeys::Stored, used: &AuthenticationResult) -> Result<()> {
    key.credential.update_credential(used);
    passkeys::record_use(db, &key).await
}

fn refused(error: WebauthnError) -> Problem {
    tracing::warn!("a passkey was refused: {error}");
    Problem::invalid(say!(passkey_was_refused))
}

fn lapsed() -> Problem {
    Problem::invalid(say!(passkey_request_lapsed))
}

/// Challenges that wait for their one answer.
struct Open<T>(Mutex<HashMap<String, (Millis, T)>>);

impl<T> Open<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn put(&self, state: T, options: Value) -> Result<Challenge> {
        let (ticket, now) = (token::random_secret()?, clock::now());
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|_, (until, _)| *until > now);
        if open.len() >= MOST_OPEN {
            return Err(lapsed());
        }
        open.insert(ticket.clone(), (now.plus(DEFAULT_AUTHENTICATOR_TIMEOUT), state));
        Ok(Challenge { ticket, options })
    }

    fn take<C: DeserializeOwned>(&self, answer: &str) -> Result<(T, C)> {
        let Answer { ticket, credential } = serde_json::from_str(answer)
            .map_err(|_| Problem::invalid(say!(passkey_did_not_answer)))?;
        let found = self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&ticket);
        let (_, state) = found.filter(|(until, _)| *until > clock::now()).ok_or_else(lapsed)?;
        Ok((state, credential))
    }
}
