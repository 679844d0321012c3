//! Writing orders into the mirror.

use sqlx::SqliteConnection;
use sqlx::types::Json;

use super::order::Order;
use super::{Mirror, Mirrored};
use crate::clock::{self, Millis};
use crate::domain::Result;

impl Mirror {
    /// `read_at` is when the request left. What a later request has brought is kept.
    pub(super) async fn store(
        &self,
        db: &mut SqliteConnection,
        event: &Mirrored,
        orders: &[Order],
        read_at: Millis,
    ) -> Result<()> {
        let codes = Json(Vec::from_iter(orders.iter().map(|order| &order.code)));
        // A time in the future is from before the clock was set back.
        sqlx::query!(
            "DELETE FROM mirror_orders WHERE event = ?1 AND (read_at <= ?2 OR read_at > ?3)
             AND code IN (SELECT value FROM json_each(?4))",
            event.id,
            read_at,
            clock::now(),
            codes
        )
        .execute(&mut *db)
        .await?;
        for order in orders {
            if self.insert_order(db, event, order, read_at).await? {
                insert_lines(db, event, order).await?;
                insert_transfers(db, event, order).await?;
            }
        }
        hint_at_unknown_ids(db, event, &codes, read_at).await?;
        bump_revision(db, event).await
    }

    /// False if it is there already.
    async fn insert_order(
        &self,
        db: &mut SqliteConnection,
        event: &Mirrored,
        order: &Order,
        read_at: Millis,
    ) -> Result<bool> {
        let tickets = order.positions.iter().filter(|ticket| !ticket.canceled).count();
        let inserted = sqlx::query!(
            "INSERT OR IGNORE INTO mirror_orders (event, code, read_at, testmode, status,
                 placed_at, expires_at, buyer, phone, consents, locale, awaits_approval, tickets,
                 total, paid, refunded, open_refunds, imbalance)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            event.id,
            order.code,
            read_at,
            order.testmode,
            order.status.letter(),
            Millis::from(order.datetime),
            Millis::from(order.expires.at),
            self.pseudonyms.of(&order.email),
            self.pseudonyms.of(&order.phone),
            order.answer_to(self.settings.consent_question.as_deref()),
            order.locale.as_deref().unwrap_or_default(),
            order.awaits_approval(),
            tickets as i64,
            order.total,
            order.paid(),
            order.refunded(),
            order.open_refunds(),
            order.imbalance()
        )
        .execute(db)
        .await?;
        Ok(inserted.rows_affected() == 1)
    }
}

async fn insert_lines(db: &mut SqliteConnection, event: &Mirrored, order: &Order) -> Result<()> {
    let provider = order.provider();
    for (number, line) in (0_i64..).zip(order.positions.iter().chain(&order.fees)) {
        sqlx::query!(
            "INSERT INTO mirror_lines (event, code, number, testmode, status, placed_at, channel,
                 provider, item, variation, subevent, voucher, canceled, checked_in, gross, tax,
                 tax_rate, discount, awaits_approval)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            event.id,
            order.code,
            number,
            order.testmode,
            order.status.letter(),
            Millis::from(order.datetime),
            order.sales_channel,
            provider,
            line.item,
            line.variation,
            line.subevent,
            line.voucher,
            line.canceled,
            !line.checkins.is_empty(),
            line.price,
            line.tax_value,
            line.tax_rate.to_string(),
            line.voucher_budget_use.unwrap_or_default(),
            order.awaits_approval()
        )
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

async fn insert_transfers(
    db: &mut SqliteConnection,
    event: &Mirrored,
    order: &Order,
) -> Result<()> {
    for (is_refund, transfers) in [(false, &order.payments), (true, &order.refunds)] {
        for transfer in transfers {
            sqlx::query!(
                "REPLACE INTO mirror_payments (event, code, is_refund, local_id, state, provider,
                     amount) VALUES (?, ?, ?, ?, ?, ?, ?)",
                event.id,
                order.code,
                is_refund,
                transfer.local_id,
                transfer.state,
                transfer.provider.as_deref().unwrap_or_default(),
                transfer.amount
            )
            .execute(&mut *db)
            .await?;
        }
    }
    Ok(())
}

/// A new product, date or voucher shows in an order first.
async fn hint_at_unknown_ids(
    db: &mut SqliteConnection,
    event: &Mirrored,
    codes: &Json<Vec<&String>>,
    read_at: Millis,
) -> Result<()> {
    // Unless it is materialized, SQLite looks for these lines among all tickets of the event.
    sqlx::query!(
        "WITH lines AS MATERIALIZED (
           SELECT * FROM mirror_lines WHERE event = ?1 AND code IN (SELECT value FROM json_each(?2))
         ), named (kind, id) AS (
           SELECT 'item', item FROM lines UNION SELECT 'variation', variation FROM lines
           UNION SELECT 'subevent', subevent FROM lines
         )
         INSERT OR IGNORE INTO mirror_hints (event, kind, key, at)
         SELECT ?1, 'catalog', '', ?3 FROM named n WHERE id IS NOT NULL AND NOT EXISTS (
           SELECT * FROM mirror_catalog c WHERE event = ?1 AND c.kind = n.kind AND c.id = n.id)
         UNION ALL
         SELECT ?1, 'voucher', voucher, ?3 FROM lines WHERE voucher IS NOT NULL AND NOT EXISTS (
           SELECT * FROM mirror_vouchers WHERE event = ?1 AND id = voucher)",
        event.id,
        codes,
        read_at
    )
    .execute(db)
    .await?;
    Ok(())
}

pub(super) async fn bump_revision(db: &mut SqliteConnection, event: &Mirrored) -> Result<()> {
    let update =
        sqlx::query!("UPDATE mirror_events SET revision = revision + 1 WHERE id = ?", event.id);
    update.execute(db).await?;
    Ok(())
}
