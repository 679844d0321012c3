//! The tags and limits of vouchers. pretix does not say which ones changed.

use serde::Deserialize;

use super::store::bump_revision;
use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::domain::{Code, Id, Money, Result};
use crate::pretix::{PAGE_SIZE, Path, parse};

#[derive(Deserialize)]
struct Voucher {
    id: Id,
    created: Option<crate::domain::Time>,
    tag: String,
    max_usages: u32,
    valid_until: Option<crate::domain::Time>,
    budget: Option<Money>,
}

fn vouchers(event: &Mirrored) -> Path {
    Path::event(&event.slug).join("vouchers")
}

/// Sales figures must not fail for a token that may not read vouchers.
fn unless_forbidden<T: Default>(result: Result<T>) -> Result<T> {
    match result {
        Err(problem) if problem.code == Code::NotAllowed => Ok(T::default()),
        other => other,
    }
}

impl Mirror {
    /// All of the event's, or those with a tag.
    pub(super) async fn read_vouchers(&self, event: &Mirrored, tag: Option<&str>) -> Result<()> {
        let (began, listing) = (clock::now(), vouchers(event).filter("tag", tag));
        let mut counts = Vec::new();
        for number in 1.. {
            let read_at = clock::now();
            let page = self.paced(event, self.reader.page(&listing, number)).await;
            let page = unless_forbidden(page)?;
            counts.push(page.count);
            self.store_vouchers(event, &parse::<Vec<_>>(page.results.into())?, read_at).await?;
            if number * PAGE_SIZE >= page.count {
                break;
            }
        }
        // A deletion meanwhile shifts the pages, and an unseen voucher may then still exist.
        if tag.is_none() && counts.is_sorted() {
            sqlx::query!(
                "DELETE FROM mirror_vouchers WHERE event = ? AND read_at < ?",
                event.id,
                began
            )
            .execute(&self.db)
            .await?;
        }
        Ok(())
    }

    pub async fn holds_voucher(&self, event: &Mirrored, id: Id) -> Result<bool> {
        let lookup =
            sqlx::query!("SELECT id FROM mirror_vouchers WHERE event = ? AND id = ?", event.id, id);
        Ok(lookup.fetch_optional(&self.db).await?.is_some())
    }

    /// From pretix's JSON, which someone has just read anyway.
    pub async fn learn_voucher(&self, event: &Mirrored, raw: &serde_json::Value) -> Result<()> {
        self.store_vouchers(event, &[parse(raw.clone())?], clock::now()).await
    }

    pub(super) async fn read_voucher(&self, event: &Mirrored, id: &str) -> Result<()> {
        let (read_at, path) = (clock::now(), vouchers(event).key(id));
        let found = unless_forbidden(self.paced(event, self.reader.get(&path)).await)?;
        let Some(voucher) = found.map(parse::<Voucher>).transpose()? else {
            let delete = sqlx::query!(
                "DELETE FROM mirror_vouchers WHERE event = ? AND id = ?",
                event.id,
                id
            );
            delete.execute(&self.db).await?;
            return Ok(());
        };
        // The first use of a new batch brings in the rest of it.
        if !voucher.tag.is_empty() && !self.holds_voucher(event, voucher.id).await? {
            self.read_vouchers(event, Some(&voucher.tag)).await?;
        }
        self.store_vouchers(event, &[voucher], read_at).await
    }

    async fn store_vouchers(&self, event: &Mirrored, all: &[Voucher], at: Millis) -> Result<()> {
        let mut tx = self.db.begin_with("BEGIN IMMEDIATE").await?;
        for voucher in all {
            sqlx::query!(
                "REPLACE INTO mirror_vouchers (event, id, read_at, created_at, tag, max_usages,
                     valid_until, budget) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                event.id,
                voucher.id,
                at,
                voucher.created.as_ref().map(|time| Millis::from(time.at)),
                voucher.tag,
                voucher.max_usages,
                voucher.valid_until.as_ref().map(|time| Millis::from(time.at)),
                voucher.budget
            )
            .execute(&mut *tx)
            .await?;
        }
        bump_revision(&mut tx, event).await?;
        Ok(tx.commit().await?)
    }
}
