//! One alert for each incident, and muting.

use std::time::Duration;

use sqlx::types::Json;

use super::{Assessment, Subject};
use crate::audit::{Actor, Audit, Entry, Kind};
use crate::clock::{self, DAY, Millis};
use crate::db::Db;
use crate::domain::{EventSlug, Id, Problem, Result, Text, say};
use crate::mirror::Mirrored;

/// An incident is over after so long without a spike.
const QUIET: Duration = DAY.saturating_mul(3);

pub struct Alert {
    pub id: i64,
    pub event: EventSlug,
    pub event_name: String,
    voucher: Option<Id>,
    tag: Option<String>,
    pub reason: Text,
    pub raised_at: Millis,
    pub seen_at: Millis,
    muted_until: Option<Millis>,
    is_stopped: bool,
}

impl Alert {
    pub fn subject(&self) -> Subject {
        let tag = || Subject::Tag(self.tag.clone().unwrap_or_default());
        self.voucher.map_or_else(tag, Subject::Voucher)
    }

    pub fn muted_until(&self) -> Option<Millis> {
        self.muted_until.filter(|until| *until > clock::now())
    }

    pub fn is_over(&self) -> bool {
        clock::now().since(self.seen_at) > QUIET
    }

    /// Whether a spike now is still this incident. One that outlasts a muting is a new one.
    fn goes_on(&self) -> bool {
        self.muted_until().is_some()
            || self.muted_until.is_none() && !self.is_over() && !self.is_stopped
    }

    fn entry<'a>(&'a self, kind: Kind, actor: Actor<'a>, detail: Text) -> Entry<'a> {
        Entry { event: Some(self.event.as_str()), ..Entry::new(kind, actor, detail) }
    }
}

pub async fn get(db: &Db, id: i64) -> Result<Alert> {
    let alert = sqlx::query_as!(
        Alert,
        r#"SELECT id AS "id!", event, event_name, voucher, tag, reason, raised_at, seen_at,
           muted_until, is_stopped FROM alerts WHERE id = ?"#,
        id
    )
    .fetch_optional(db);
    alert.await?.ok_or_else(|| Problem::not_found(say!(no_such_alert)))
}

pub async fn latest(
    db: impl sqlx::SqliteExecutor<'_>,
    event: &EventSlug,
    subject: &Subject,
) -> Result<Option<Alert>> {
    let latest = sqlx::query_as!(
        Alert,
        r#"SELECT id AS "id!", event, event_name, voucher, tag, reason, raised_at, seen_at,
           muted_until, is_stopped FROM alerts WHERE event = ? AND voucher IS ? AND tag IS ?
         ORDER BY id DESC LIMIT 1"#,
        event.as_str(),
        subject.voucher(),
        subject.tag()
    );
    Ok(latest.fetch_optional(db).await?)
}

pub async fn of_event(db: &Db, event: &EventSlug) -> Result<Vec<Alert>> {
    let all = sqlx::query_as!(
        Alert,
        r#"SELECT id AS "id!", event, event_name, voucher, tag, reason, raised_at, seen_at,
           muted_until, is_stopped FROM alerts WHERE event = ? ORDER BY id DESC LIMIT 10"#,
        event.as_str()
    );
    Ok(all.fetch_all(db).await?)
}

/// Those that are neither over, muted nor stopped; with a channel, those that it has not had.
pub async fn open(db: &Db, new_to: Option<&str>) -> Result<Vec<Alert>> {
    let open = sqlx::query_as!(
        Alert,
        r#"SELECT id AS "id!", event, event_name, voucher, tag, reason, raised_at, seen_at,
           muted_until, is_stopped FROM alerts
         WHERE seen_at > ? AND muted_until IS NULL AND NOT is_stopped
           AND NOT EXISTS (SELECT * FROM alert_notifications WHERE alert_id = id AND channel = ?)
         ORDER BY id"#,
        clock::now().minus(QUIET),
        new_to
    );
    Ok(open.fetch_all(db).await?)
}

pub async fn mark_announced(db: &Db, channel: &str, ids: &[i64]) -> Result<()> {
    sqlx::query!(
        "INSERT OR IGNORE INTO alert_notifications (alert_id, channel) SELECT value, ?
         FROM json_each(?)",
        channel,
        Json(ids)
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Raises an alert, unless the spike belongs to a known incident or is muted.
pub(super) async fn report(audit: &Audit, event: &Mirrored, spike: &Assessment) -> Result<()> {
    let mut tx = audit.begin().await?;
    match latest(tx.db(), &event.slug, &spike.subject).await? {
        Some(known) if known.goes_on() => {
            let seen =
                sqlx::query!("UPDATE alerts SET seen_at = ? WHERE id = ?", clock::now(), known.id);
            seen.execute(tx.db()).await?;
        }
        // A code that was stopped and let run again is news only once somebody has used it.
        Some(known) if known.is_stopped && !spike.was_used_after(known.seen_at) => return Ok(()),
        _ if spike.stakes.has_lapsed => return Ok(()),
        _ => {
            let alert: Alert = sqlx::query_as!(
                Alert,
                r#"INSERT INTO alerts (event, event_name, voucher, tag, reason, raised_at,
                     seen_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6)
                 RETURNING id AS "id!", event, event_name, voucher, tag, reason, raised_at,
                   seen_at, muted_until, is_stopped"#,
                event.slug.as_str(),
                event.name,
                spike.subject.voucher(),
                spike.subject.tag(),
                spike.reason(),
                clock::now()
            )
            .fetch_one(tx.db())
            .await?;
            let detail = spike.subject.title() + ": " + &alert.reason;
            tx.record(alert.entry(Kind::Alerted, Actor::Server, detail)).await?;
        }
    }
    tx.commit().await
}

/// Zero days ends the muting, and puts the code's latest alert back in the inbox.
pub async fn mute(audit: &Audit, alert: &Alert, days: u8, actor: Actor<'_>) -> Result<()> {
    let mut tx = audit.begin().await?;
    sqlx::query!(
        "WITH own AS (SELECT id FROM alerts WHERE event = ?2 AND voucher IS ?3 AND tag IS ?4)
         UPDATE alerts SET muted_until = iif(?5 = 0 AND id = (SELECT max(id) FROM own), NULL, ?1)
         WHERE id IN own",
        clock::now().plus(DAY * days.into()),
        alert.event.as_str(),
        alert.voucher,
        alert.tag,
        days
    )
    .execute(tx.db())
    .await?;
    let what = alert.subject().title();
    let detail =
        if days == 0 { say!(alert_watched_again, what) } else { say!(alert_muted, what, days) };
    tx.record(alert.entry(Kind::Muted, actor, detail)).await?;
    tx.commit().await
}

/// Takes it off the inbox, whoever stopped the code and wherever.
pub(super) async fn mark_stopped(audit: &Audit, alert: &Alert) -> Result<()> {
    let mut tx = audit.begin().await?;
    let stop = sqlx::query!("UPDATE alerts SET is_stopped = true WHERE id = ?", alert.id);
    stop.execute(tx.db()).await?;
    let detail = say!(no_longer_redeemable, what = alert.subject().title());
    tx.record(alert.entry(Kind::AlertClosed, Actor::Server, detail)).await?;
    tx.commit().await
}
