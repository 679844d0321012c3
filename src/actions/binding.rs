//! A database belongs to one shop, so that what was approved for one cannot run on another.

use std::fmt;

use sqlx::SqliteConnection;

use super::ending::{Cut, end};
use super::life::Trigger;
use super::store::open_actions;
use super::transition::apply;
use super::{Action, Progress, State, Store};
use crate::audit::{Actor, Entry, Kind};
use crate::config::PretixConfig;
use crate::domain::{Code, Problem, Result, Text, ToText, say};
use crate::nudges;

#[derive(Clone, PartialEq)]
pub struct Binding {
    base_url: String,
    organizer: String,
}

impl From<&PretixConfig> for Binding {
    fn from(config: &PretixConfig) -> Self {
        Self { base_url: config.base_url.clone(), organizer: config.organizer.clone() }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(f)
    }
}

impl ToText for Binding {
    fn to_text(&self) -> Text {
        say!(organizer_at, organizer = self.organizer, address = self.base_url)
    }
}

impl Binding {
    pub async fn stored(db: &mut SqliteConnection) -> Result<Option<Self>> {
        Ok(sqlx::query_as!(Self, "SELECT base_url, organizer FROM shop").fetch_optional(db).await?)
    }

    pub(super) async fn holds(&self, db: &mut SqliteConnection) -> Result<bool> {
        Ok(Self::stored(db).await?.is_none_or(|stored| stored == *self))
    }

    /// Passes for a database that is not bound yet.
    pub async fn require(&self, db: &mut SqliteConnection) -> Result<()> {
        let Some(stored) = Self::stored(db).await?.filter(|stored| stored != self) else {
            return Ok(());
        };
        let setting =
            if stored.base_url == self.base_url { "PRETIX_ORGANIZER" } else { "PRETIX_BASE_URL" };
        Err(Problem::not_allowed(format!(
            "{setting}: the database belongs to {stored}, but the settings name {self}. Correct the setting, \
             or use another STATE_DB, or run `pretix-mcp rebind` if the shop has really moved."
        )))
    }
}

impl Store {
    /// Binds a database that has no shop yet, and fails for one that has another.
    pub async fn bind(&self, shop: &Binding) -> Result<()> {
        let mut db = self.db().acquire().await?;
        if Binding::stored(&mut db).await?.is_none() {
            let insert = sqlx::query!(
                "INSERT OR IGNORE INTO shop (only, base_url, organizer, first_action)
                 VALUES (1, ?, ?, 0)",
                shop.base_url,
                shop.organizer
            );
            insert.execute(&mut *db).await?;
        }
        shop.require(&mut db).await
    }

    /// Returns how many open actions this ended; `None` if the database was that shop's already.
    pub async fn rebind(&self, shop: &Binding, actor: Actor<'_>) -> Result<Option<usize>> {
        let mut tx = self.audit.begin().await?;
        let earlier = Binding::stored(tx.db()).await?;
        if earlier.as_ref() == Some(shop) {
            return Ok(None);
        }
        let open = open_actions(tx.db()).await?;
        let count = open.len();
        for mut action in open {
            let problem = Problem::new(Code::Stale, say!(bound_elsewhere));
            if action.state == State::Executing {
                let plan = super::store::load_plan(tx.db(), &action).await?;
                let mut progress = Progress::load(tx.db(), &action.id).await?;
                progress
                    .give_up_on_step_in_flight(tx.db(), &action.id, say!(bound_elsewhere))
                    .await?;
                end(&mut tx, &mut action, &plan, &progress, Some(Cut::By(problem))).await?;
            } else {
                apply(&mut tx, &mut action, Trigger::Outdate, actor, Some(problem)).await?;
            }
        }
        nudges::letters::close_all(&mut tx, false).await?;
        nudges::stop_all(&mut tx, None, actor).await?;
        // What was learnt from one shop would mislead about another.
        for forget in [
            sqlx::query!("DELETE FROM mirror_events"),
            sqlx::query!("DELETE FROM marks"),
            sqlx::query!("DELETE FROM alert_notifications"),
            sqlx::query!("DELETE FROM alerts"),
        ] {
            forget.execute(tx.db()).await?;
        }
        let bind = sqlx::query!(
            "REPLACE INTO shop (only, base_url, organizer, first_action)
             SELECT 1, ?, ?, coalesce(max(rowid), 0) + 1 FROM actions",
            shop.base_url,
            shop.organizer
        );
        bind.execute(tx.db()).await?;
        let detail = say!(
            rebound,
            earlier = earlier.map_or(say!(no_shop), |earlier| earlier.to_text()),
            shop
        );
        tx.record(Entry::new(Kind::Rebound, actor, detail)).await?;
        tx.commit().await?;
        Ok(Some(count))
    }

    /// Its plan names ids and codes, which mean something else in another shop.
    pub async fn is_of_this_shop(&self, action: &Action) -> Result<bool> {
        let first: Option<i64> =
            sqlx::query_scalar!("SELECT first_action FROM shop").fetch_optional(self.db()).await?;
        Ok(first.is_none_or(|first| action.number >= first))
    }
}
