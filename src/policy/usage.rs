//! What agents did unasked lately, so that many small calls cannot add up to a large one.

use std::collections::BTreeMap;
use std::time::Duration;

use sqlx::SqliteConnection;

use crate::clock::{self, DAY, HOUR};
use crate::domain::Result;
use crate::plan::Plan;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meter {
    Mail,
    /// One order's link, whichever agent sends it.
    Resend(String),
    Search,
}

impl Meter {
    pub fn limit(&self) -> u32 {
        match self {
            Self::Mail => 50,
            Self::Resend(_) => 3,
            Self::Search => 200,
        }
    }

    pub fn exceeded(&self) -> String {
        let limit = self.limit();
        match self {
            Self::Mail => format!("The agent may send {limit} mails to buyers a day unasked."),
            Self::Resend(_) => {
                format!("An order's link may be resent {limit} times a day unasked.")
            }
            Self::Search => {
                format!("An agent may search by a person or a code {limit} times an hour.")
            }
        }
    }

    fn window(&self) -> Duration {
        if *self == Self::Search { HOUR } else { DAY }
    }

    fn key(&self, agent_id: &str) -> String {
        match self {
            Self::Mail => format!("mail {agent_id}"),
            Self::Resend(order) => format!("resend {order}"),
            Self::Search => format!("search {agent_id}"),
        }
    }
}

/// What running the plan unasked would use.
pub fn demand(plan: &Plan) -> BTreeMap<Meter, u32> {
    let mut demand = BTreeMap::new();
    for effects in plan.parts.iter().map(|part| &part.effects) {
        let mails = effects.mail_to.iter().map(|_| Meter::Mail);
        for meter in mails.chain(effects.resends.clone().map(Meter::Resend)) {
            *demand.entry(meter).or_default() += 1;
        }
    }
    demand
}

pub async fn used(db: &mut SqliteConnection, agent_id: &str, meter: &Meter) -> Result<u32> {
    Ok(sqlx::query_scalar("SELECT coalesce(sum(amount), 0) FROM usage WHERE meter = ? AND at > ?")
        .bind(meter.key(agent_id))
        .bind(clock::now().minus(meter.window()))
        .fetch_one(db)
        .await?)
}

pub async fn spend(
    db: &mut SqliteConnection,
    agent_id: &str,
    (meter, amount): (&Meter, u32),
    action_id: Option<&str>,
) -> Result<()> {
    sqlx::query("DELETE FROM usage WHERE meter = ? AND at <= ?")
        .bind(meter.key(agent_id))
        .bind(clock::now().minus(meter.window()))
        .execute(&mut *db)
        .await?;
    sqlx::query("INSERT INTO usage VALUES (?, ?, ?, ?, ?)")
        .bind(agent_id)
        .bind(meter.key(agent_id))
        .bind(amount)
        .bind(action_id)
        .bind(clock::now())
        .execute(db)
        .await?;
    Ok(())
}

/// Gives back what an action reserved, once it is known to have changed nothing.
pub async fn release(db: &mut SqliteConnection, action_id: &str) -> Result<()> {
    sqlx::query("DELETE FROM usage WHERE action_id = ?").bind(action_id).execute(db).await?;
    Ok(())
}
