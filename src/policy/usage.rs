//! What agents did unasked lately, so that many small calls cannot add up to a large one.

use std::time::Duration;

use sqlx::SqliteConnection;

use crate::clock::{self, DAY, HOUR};
use crate::domain::{Currency, Result};

pub const SEARCHES_AN_HOUR: i64 = 200;

/// Money is counted in hundredths.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meter {
    Mail,
    /// One order's link, whichever agent sends it.
    Resend(String),
    Search,
    Refunds(Currency),
    GiveAways(Currency),
}

impl Meter {
    pub(super) fn window(&self) -> Duration {
        if *self == Self::Search { HOUR } else { DAY }
    }

    pub(super) fn key(&self, agent_id: &str) -> String {
        match self {
            Self::Mail => format!("mail {agent_id}"),
            Self::Resend(order) => format!("resend {order}"),
            Self::Search => format!("search {agent_id}"),
            Self::Refunds(currency) => format!("refunds {currency} {agent_id}"),
            Self::GiveAways(currency) => format!("give-aways {currency} {agent_id}"),
        }
    }
}

pub async fn used(db: &mut SqliteConnection, agent_id: &str, meter: &Meter) -> Result<i64> {
    Ok(sqlx::query_scalar!(
        r#"SELECT coalesce(sum(amount), 0) AS "used!: i64" FROM usage WHERE meter = ? AND at > ?"#,
        meter.key(agent_id),
        clock::now().minus(meter.window())
    )
    .fetch_one(db)
    .await?)
}

pub async fn spend(
    db: &mut SqliteConnection,
    agent_id: &str,
    (meter, amount): (&Meter, i64),
    action_id: Option<&str>,
) -> Result<()> {
    sqlx::query!(
        "DELETE FROM usage WHERE meter = ? AND at <= ?",
        meter.key(agent_id),
        clock::now().minus(meter.window())
    )
    .execute(&mut *db)
    .await?;
    sqlx::query!(
        "INSERT INTO usage (agent_id, meter, amount, action_id, at) VALUES (?, ?, ?, ?, ?)",
        agent_id,
        meter.key(agent_id),
        amount,
        action_id,
        clock::now()
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Counts what one agent has used against its successor, so that connecting again resets nothing.
pub async fn hand_over(db: &mut SqliteConnection, from: &str, to: &str) -> Result<()> {
    let update = sqlx::query!(
        "UPDATE usage SET agent_id = ?2, meter = replace(meter, ?1, ?2) WHERE agent_id = ?1",
        from,
        to
    );
    update.execute(db).await?;
    Ok(())
}

/// Gives back what an action reserved, once it is known to have changed nothing.
pub async fn release(db: &mut SqliteConnection, action_id: &str) -> Result<()> {
    sqlx::query!("DELETE FROM usage WHERE action_id = ?", action_id).execute(db).await?;
    Ok(())
}
