//! Letters with made-up values: for the approval page, and as a test for the approver.

use super::control::record;
use crate::audit::{Actor, Entry, Kind};
use crate::channels::Mailer;
use crate::clock::{self, HOUR};
use crate::domain::{Channel, Code, Personal, Problem, Result, say};
use crate::nudges::compose::Values;
use crate::nudges::send::mail_to;
use crate::nudges::{Message, Nudges, SAMPLE_NAME};
use crate::plan::campaign::{Wording, wording_in};
use crate::plan::letter::Letter;

const TESTS_AN_HOUR: i64 = 10;

impl Nudges {
    pub fn sample_letter(&self, letter: &Letter, wording: &Wording) -> Result<Message> {
        let mut values = Values::made_up(&letter.shop_url, SAMPLE_NAME);
        // A date is not personal, and a made-up one would look like a mistake.
        let reads_it = |language: &str| {
            wording_in(&letter.wordings, language).is_some_and(|it| it.language == wording.language)
        };
        let reader = letter.recipients.iter().find(|one| reads_it(&one.language));
        let date = reader.or(letter.recipients.first()).and_then(|one| one.date);
        values.date = date.map(Into::into).or(values.date);
        let link = letter.is_offer().then(|| self.sample_preferences_url(wording));
        Message::new(&letter.event, &letter.shop_url, wording, &values, link)
    }

    /// Sends a sample of action `id` at once, past the outbox.
    pub async fn send_test(
        &self,
        id: &str,
        mut sample: Message,
        to: &Personal,
        actor: Actor<'_>,
    ) -> Result<()> {
        self.require_channel(Channel::Email)?;
        let Some(settings) = &self.settings.mail else { return Ok(()) };
        let to = to.as_email().map_err(|_| Problem::invalid(say!(test_address_invalid)))?;
        // Counted before it leaves, so that parallel clicks gain nothing.
        let mut tx = self.audit.begin().await?;
        let lately = sqlx::query_scalar!(
            "SELECT count(*) FROM audit WHERE kind = 'test_mailed' AND actor = ? AND at > ?",
            actor.to_string(),
            clock::now().minus(HOUR)
        );
        if lately.fetch_one(tx.db()).await? >= TESTS_AN_HOUR {
            let cause = say!(too_many_tests, most = TESTS_AN_HOUR);
            return Err(Problem::new(Code::LimitReached, cause));
        }
        let detail = say!(test_asked_for, language = sample.language);
        record(&mut tx, id, Entry::new(Kind::TestMailed, actor, detail)).await?;
        tx.commit().await?;
        sample.subject.insert_str(0, "[Test] ");
        let mut mailer = Mailer::new(settings);
        let outcome = mail_to(&mut mailer, &to, &sample).await;
        mailer.hang_up().await;
        outcome.map_err(|failure| Problem::conflict(say!(test_failed, cause = failure.cause)))
    }
}
