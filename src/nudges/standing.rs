//! Standing rules take people in as they meet the trigger, up to their cap.

use std::time::Duration;

use sqlx::types::Json;

use super::{Intake, Nudge, Nudges, outbox, recipients};
use crate::clock::{self, Millis};
use crate::domain::Result;
use crate::policy::Policy;

impl Nudges {
    /// Runs until it is dropped.
    pub(super) async fn watch_standing_rules(&self, policy: &Policy, every: Duration) {
        loop {
            let open = sqlx::query_as!(
                Nudge,
                "SELECT id, agent_id, terms, left_out, started_at, is_open, stopped_by, problem
                 FROM nudges WHERE is_open"
            )
            .fetch_all(self.db())
            .await;
            for nudge in open.unwrap_or_default() {
                if let Err(problem) = self.take_in(policy, &nudge, every).await {
                    let _ = self.note(&nudge, Some(problem.cause.masked())).await;
                }
            }
            tokio::time::sleep(every).await;
        }
    }

    async fn take_in(&self, policy: &Policy, nudge: &Nudge, mirror_age: Duration) -> Result<()> {
        let counts = sqlx::query!(
            r#"SELECT count(*) AS "taken!: u32",
               count(*) FILTER (WHERE state IN ('queued', 'sending')) AS "waiting!: u32"
             FROM deliveries WHERE nudge = ? AND state != 'skipped'"#,
            nudge.id
        );
        let (taken, waiting) =
            counts.map(|row| (row.taken, row.waiting)).fetch_one(self.db()).await?;
        let terms = &nudge.terms;
        // One who is skipped gives their place back, so the cap is reached only once none waits.
        let room = terms.most_recipients.saturating_sub(taken);
        let has_ended = terms.repeat_until.is_none_or(|end| Millis::from(end) <= clock::now());
        let audience = match has_ended {
            true => None,
            false => {
                self.permit(policy, nudge).await?;
                let lately = clock::now().minus(mirror_age);
                let event = self.caught_up(&terms.criteria.event.slug, lately).await?;
                let event = self
                    .mirror
                    .with_dates_since(event, lately, terms.criteria.dates_ahead())
                    .await?;
                match terms.invites() && event.ends_at < clock::now() {
                    true => None,
                    false => {
                        let intake = Intake { room, is_standing: true, nudge: Some(&nudge.id) };
                        Some(self.audience(&terms.criteria, &event, intake).await?)
                    }
                }
            }
        };
        let mut tx = self.audit.begin().await?;
        let update = sqlx::query!(
            "UPDATE nudges SET is_open = ?, left_out = coalesce(?, left_out),
               problem = iif(?, problem, NULL) WHERE id = ? AND is_open",
            audience.is_some() && (room > 0 || waiting > 0),
            audience.as_ref().map(|audience| Json(&audience.left_out)),
            waiting > 0,
            nudge.id
        );
        let is_still_open = update.execute(tx.db()).await?.rows_affected() == 1;
        if let Some(audience) = audience.filter(|_| is_still_open) {
            outbox::enqueue(tx.db(), &nudge.id, terms, &audience.members).await?;
            recipients::note_omitted(tx.db(), &nudge.id, &audience.omitted).await?;
        }
        tx.commit().await
    }
}
