//! What became of each order in a nudge. Only operators see it; agents get counts.

use std::collections::BTreeMap;

use serde::Deserialize;
use sqlx::SqliteConnection;
use sqlx::types::Json;

pub use super::outbox::State;
use super::report::around_conversion;
use super::{Nudge, Nudges};
use crate::clock::Millis;
use crate::domain::{Channel, EventSlug, Money, Result, Text};
use crate::plan::campaign::Omission;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Which {
    #[default]
    All,
    Sent,
    Converted,
    /// Failed, unknown, skipped or left out.
    Missed,
    HeldOut,
    Queued,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub show: Which,
    /// An order code, or a part of one.
    pub order: String,
    /// The last subject of the page before.
    pub after: String,
}

pub struct Row {
    /// `EVENT/ORDER`, or `EVENT/#ENTRY` of the waiting list.
    pub subject: String,
    pub state: State,
    pub channel: Option<Channel>,
    pub reason: Option<Text>,
    /// Why it was never in the audience.
    pub left_out: Option<String>,
    pub sent_at: Option<Millis>,
    /// `None` is no conversion.
    pub revenue: Option<Money>,
}

/// Replaces what was noted before. A standing rule does so at every look, so it writes only changes.
pub(super) async fn note_omitted(
    db: &mut SqliteConnection,
    nudge: &str,
    omitted: &BTreeMap<String, Omission>,
) -> Result<()> {
    let gone = sqlx::query!(
        "DELETE FROM omissions WHERE nudge = ? AND subject NOT IN (SELECT key FROM json_each(?))",
        nudge,
        Json(omitted)
    );
    gone.execute(&mut *db).await?;
    let add = sqlx::query!(
        "INSERT INTO omissions (nudge, subject, reason) SELECT ?, key, value FROM json_each(?) WHERE true
         ON CONFLICT DO UPDATE SET reason = excluded.reason WHERE reason != excluded.reason",
        nudge,
        Json(omitted)
    );
    add.execute(db).await?;
    Ok(())
}

impl Nudges {
    /// By subject, and only those in `events`. Conversions are from the mirror as it stands.
    pub async fn recipients(
        &self,
        nudge: &Nudge,
        events: &[&EventSlug],
        filter: &Filter,
        most: u32,
    ) -> Result<Vec<Row>> {
        let rows = around_conversion!(
            "WITH everyone AS (
               SELECT subject, state, channel, reason, NULL AS left_out, sent_at,
                 iif(state IN ('sent', 'failed', 'unknown', 'held_out'), ",
            r#", NULL) AS revenue FROM deliveries d WHERE nudge = ?1
               UNION ALL
               SELECT subject, 'skipped', NULL, NULL, reason, NULL, NULL FROM omissions m WHERE nudge = ?1
                 AND NOT EXISTS (SELECT * FROM deliveries WHERE nudge = ?1 AND subject = m.subject))
             SELECT subject AS "subject!: String", state AS "state!: State", channel AS "channel?: Channel",
               reason AS "reason?: Text", left_out AS "left_out?: String",
               sent_at AS "sent_at?: Millis", revenue AS "revenue?: Money" FROM everyone
             WHERE subject > ?2 AND instr(substr(subject, instr(subject, '/') + 1), ?3)
               AND substr(subject, 1, instr(subject, '/') - 1) IN (SELECT value FROM json_each(?4))
               AND CASE ?5 WHEN 'all' THEN true WHEN 'converted' THEN revenue IS NOT NULL
                 WHEN 'missed' THEN state IN ('failed', 'unknown', 'skipped')
                 WHEN 'queued' THEN state IN ('queued', 'sending') ELSE state = ?5 END
             ORDER BY subject LIMIT ?6"#,
            nudge.id,
            filter.after,
            filter.order.trim().to_uppercase(),
            Json(events),
            filter.show.to_string(),
            most
        );
        let rows = rows.map(|row| Row {
            subject: row.subject,
            state: row.state,
            channel: row.channel,
            reason: row.reason,
            left_out: row.left_out,
            sent_at: row.sent_at,
            revenue: row.revenue,
        });
        Ok(rows.fetch_all(self.db()).await?)
    }
}
