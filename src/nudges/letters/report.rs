//! What has become of an action's letters.

use schemars::JsonSchema;
use serde::Serialize;

use crate::domain::{Id, Result, Text};
use crate::nudges::Nudges;
use crate::nudges::outbox::State;
use crate::nudges::report::Counts;
use crate::plan::Plan;

const MOST_LISTED: u32 = 1000;

#[derive(Default, Serialize, JsonSchema)]
pub struct MailReport {
    pub queued: u32,
    pub sent: u32,
    pub failed: u32,
    /// May have arrived; never sent again.
    pub unknown: u32,
    pub skipped: u32,
    /// Of those that failed, are unknown or were skipped.
    pub reasons: Counts,
    /// What holds up those that are queued.
    #[serde(serialize_with = "in_english")]
    #[schemars(with = "Option<String>")]
    pub problem: Option<Text>,
    /// A person may queue some of them anew.
    #[serde(skip)]
    pub can_retry: bool,
}

/// A letter that has not left, or may not have. For operators only.
pub struct Unsent {
    pub recipient: Text,
    pub reason: Text,
    pub is_unknown: bool,
    pub gift_card: Option<Id>,
}

impl MailReport {
    pub fn unsent(&self) -> u32 {
        self.failed + self.unknown + self.skipped
    }
}

fn in_english<S: serde::Serializer>(text: &Option<Text>, out: S) -> Result<S::Ok, S::Error> {
    text.as_ref().map(Text::to_string).serialize(out)
}

impl Nudges {
    /// `None` if the action has put no letter in the outbox.
    pub async fn mail_report(&self, id: &str) -> Result<Option<MailReport>> {
        let mailing =
            sqlx::query!("SELECT problem, is_closed FROM mailings WHERE action_id = ?", id);
        let Some(mailing) = mailing.fetch_optional(self.db()).await? else { return Ok(None) };
        let groups = sqlx::query!(
            r#"SELECT state, is_owed, reason AS "reason?: Text", count(*) AS "count!: u32"
               FROM letters WHERE action_id = ? GROUP BY 1, 2, 3"#,
            id
        );
        let mut report = MailReport::default();
        for group in groups.fetch_all(self.db()).await? {
            *match group.state {
                State::Queued | State::Sending => &mut report.queued,
                State::Sent => &mut report.sent,
                State::Failed => &mut report.failed,
                State::Unknown => &mut report.unknown,
                State::Skipped | State::HeldOut => &mut report.skipped,
            } += group.count;
            if let Some(reason) = group.reason {
                *report.reasons.0.entry(reason).or_default() += group.count;
            }
            let has_stayed = matches!(group.state, State::Failed | State::Skipped);
            report.can_retry |= has_stayed && group.is_owed && !mailing.is_closed;
        }
        report.problem = mailing.problem.filter(|_| report.queued > 0);
        Ok(Some(report))
    }

    /// The first of them. Nobody is named once the plan has been purged.
    pub async fn unsent_letters(&self, id: &str, plan: &Plan) -> Result<Vec<Unsent>> {
        let rows = sqlx::query!(
            "SELECT part, step, recipient, gift_card, state, reason FROM letters
             WHERE action_id = ? AND state IN ('failed', 'unknown', 'skipped')
             ORDER BY part, step, recipient LIMIT ?",
            id,
            MOST_LISTED
        );
        let named = rows.fetch_all(self.db()).await?.into_iter().filter_map(|row| {
            let letter = plan.letter_at((row.part, row.step))?;
            Some(Unsent {
                recipient: letter.recipients.get(row.recipient as usize)?.describe(),
                reason: row.reason.unwrap_or_default(),
                is_unknown: row.state == State::Unknown,
                gift_card: row.gift_card,
            })
        });
        Ok(named.collect())
    }
}
