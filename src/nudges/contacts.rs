//! What people have chosen, and which addresses and browsers still work.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use sqlx::{SqliteConnection, SqliteExecutor};

use super::Nudges;
use crate::channels::push::Subscription;
use crate::clock::{self, DAY};
use crate::domain::{Personal, Problem, Pseudonym, Result, say, token};

const MOST_BROWSERS: u32 = 5;
/// Long enough for a festival that comes once a year.
const SUBSCRIPTION_DAYS: u32 = 730;

/// It goes before any answer in an order.
#[derive(
    Clone, Copy, PartialEq, serde::Deserialize, sqlx::Type, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Choice {
    Everything,
    ServiceOnly,
    OptedOut,
}

async fn choose(
    db: impl SqliteExecutor<'_>,
    contact: Pseudonym,
    choice: Option<Choice>,
) -> Result<()> {
    let upsert = sqlx::query!(
        "INSERT INTO contacts (contact, choice, chosen_at) VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET choice = ?2, chosen_at = ?3",
        contact,
        choice,
        clock::now()
    );
    upsert.execute(db).await?;
    Ok(())
}

/// STOP or START from a number, for it and for all who were texted there.
pub(super) async fn set_stopped(
    db: &mut SqliteConnection,
    phone: Pseudonym,
    is_stopped: bool,
) -> Result<()> {
    let texted = sqlx::query_scalar!(
        r#"SELECT person AS "person!" FROM texted LEFT JOIN contacts ON contact = person
         WHERE phone = ? AND (? OR choice = 'opted_out')"#,
        phone,
        is_stopped
    );
    let people: Vec<Pseudonym> = texted.fetch_all(&mut *db).await?;
    choose(&mut *db, phone, is_stopped.then_some(Choice::OptedOut)).await?;
    // START is no consent to marketing.
    let choice = if is_stopped { Choice::OptedOut } else { Choice::ServiceOnly };
    for person in people {
        choose(&mut *db, person, Some(choice)).await?;
    }
    Ok(())
}

pub(super) async fn mark_undeliverable(
    db: impl SqliteExecutor<'_>,
    contact: Pseudonym,
) -> Result<()> {
    let upsert = sqlx::query!(
        "INSERT INTO contacts (contact, is_undeliverable) VALUES (?, true)
         ON CONFLICT DO UPDATE SET is_undeliverable = true",
        contact
    );
    upsert.execute(db).await?;
    Ok(())
}

fn is_language_tag(tag: &str) -> bool {
    tag.len() == 2 && tag.bytes().all(|letter| letter.is_ascii_lowercase())
}

/// The language and the token of `de.TOKEN`. Links of earlier releases are only a token.
pub fn split_link(link: &str) -> (Option<&str>, &str) {
    match link.split_once('.') {
        Some((tag, token)) if is_language_tag(tag) => (Some(tag), token),
        _ => (None, link),
    }
}

impl Nudges {
    /// It never expires: an unsubscribe link must work whenever it is found.
    /// The language comes first, so that a link that was cut short still names it.
    pub(super) fn preferences_url(&self, person: Pseudonym, locale: &str) -> String {
        let language = locale.split('-').next().filter(|tag| is_language_tag(tag));
        let prefix = language.map(|tag| format!("{tag}.")).unwrap_or_default();
        format!("{}/p/{prefix}{}", self.public_url, self.token(person))
    }

    fn token(&self, Pseudonym(person): Pseudonym) -> String {
        let signature = token::sign(&self.secret, &format!("preferences {person}"));
        BASE64.encode(Vec::from_iter(person.to_be_bytes().into_iter().chain(signature).take(21)))
    }

    /// Whose link this is.
    pub fn person(&self, link: &str) -> Option<Pseudonym> {
        let (_, given) = split_link(link);
        let person = Pseudonym(i64::from_be_bytes(*BASE64.decode(given).ok()?.first_chunk()?));
        token::same_secret(&self.token(person), given).then_some(person)
    }

    pub async fn choice(&self, person: Pseudonym) -> Result<Option<Choice>> {
        let choice = sqlx::query_scalar!("SELECT choice FROM contacts WHERE contact = ?", person);
        Ok(choice.fetch_optional(self.db()).await?.flatten())
    }

    /// The addresses that have failed for good.
    pub async fn undeliverable(&self) -> Result<HashSet<Pseudonym>> {
        let dead = sqlx::query_scalar!(
            r#"SELECT contact AS "contact!: Pseudonym" FROM contacts WHERE is_undeliverable"#
        );
        Ok(dead.fetch_all(self.db()).await?.into_iter().collect())
    }

    pub async fn choose(&self, person: Pseudonym, choice: Choice) -> Result<()> {
        if choice == Choice::OptedOut {
            self.unsubscribe_browsers(person, None).await?;
        }
        let mut tx = self.audit.begin().await?;
        let texted = sqlx::query_scalar!("SELECT phone FROM texted WHERE person = ?", person);
        let phones: Vec<Pseudonym> = texted.fetch_all(tx.db()).await?;
        for phone in phones {
            choose(tx.db(), phone, (choice == Choice::OptedOut).then_some(choice)).await?;
        }
        choose(tx.db(), person, Some(choice)).await?;
        tx.commit().await
    }

    pub(super) async fn remember_texted(&self, person: Pseudonym, phone: &Personal) -> Result<()> {
        let insert = sqlx::query!(
            "INSERT OR IGNORE INTO texted (person, phone) VALUES (?, ?)",
            person,
            self.mirror.pseudonyms.of(phone)
        );
        insert.execute(self.db()).await?;
        Ok(())
    }

    /// STOP or START by SMS.
    pub async fn set_stopped(&self, phone: &Personal, is_stopped: bool) -> Result<()> {
        let Some(contact) = self.mirror.pseudonyms.of(phone) else { return Ok(()) };
        let mut tx = self.audit.begin().await?;
        set_stopped(tx.db(), contact, is_stopped).await?;
        tx.commit().await
    }

    pub async fn browsers(&self, person: Pseudonym) -> Result<Vec<Subscription>> {
        let all = sqlx::query_as!(
            Subscription,
            "SELECT endpoint, p256dh, auth
             FROM push_subscriptions WHERE person = ? ORDER BY rowid DESC",
            person
        );
        Ok(all.fetch_all(self.db()).await?)
    }

    pub async fn subscribe_browser(&self, person: Pseudonym, browser: &Subscription) -> Result<()> {
        if !self.pusher.as_ref().is_some_and(|pusher| pusher.accepts(browser)) {
            return Err(Problem::invalid(say!(push_service_unsupported)));
        }
        let add = sqlx::query!(
            "REPLACE INTO push_subscriptions (person, endpoint, p256dh, auth, subscribed_at)
             VALUES (?, ?, ?, ?, ?)",
            person,
            browser.endpoint,
            browser.p256dh,
            browser.auth,
            clock::now(),
        );
        add.execute(self.db()).await?;
        let drop_oldest = sqlx::query!(
            "DELETE FROM push_subscriptions WHERE rowid IN (SELECT rowid FROM push_subscriptions
               WHERE person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            person,
            MOST_BROWSERS,
        );
        drop_oldest.execute(self.db()).await?;
        Ok(())
    }

    /// Without an endpoint, all of them.
    pub async fn unsubscribe_browsers(
        &self,
        person: Pseudonym,
        endpoint: Option<&str>,
    ) -> Result<()> {
        let delete = sqlx::query!(
            "DELETE FROM push_subscriptions WHERE person = ? AND endpoint = coalesce(?, endpoint)",
            person,
            endpoint
        );
        delete.execute(self.db()).await?;
        Ok(())
    }

    pub(super) async fn forget_old_browsers(&self) -> Result<()> {
        let delete = sqlx::query!(
            "DELETE FROM push_subscriptions WHERE subscribed_at < ?",
            clock::now().minus(DAY * SUBSCRIPTION_DAYS)
        );
        delete.execute(self.db()).await?;
        Ok(())
    }
}
