//! Lists and counts of actions, for pages and for agents.

use sqlx::types::Json;

use super::store::{actions_where, open_actions};
use super::{Action, State, Store};
use crate::clock;
use crate::domain::Result;

/// The events that someone is confined to, if they are.
pub type Scope<'a> = Option<&'a [String]>;

impl Store {
    /// What is open, oldest first, and what ended in a way that a person should look at.
    pub async fn inbox(&self, scope: Scope<'_>) -> Result<Vec<Action>> {
        let mut actions = open_actions(self.db()).await?;
        let troubled = actions_where!(
            "stored_state IN ('unknown', 'partial')
               AND (stored_state = 'unknown' OR updated_at > ?2)
               AND (?3 IS NULL
                 OR NOT EXISTS (SELECT value FROM json_each(events) EXCEPT SELECT value
                 FROM json_each(?3))) ORDER BY number DESC LIMIT 50",
            clock::now().minus(7 * clock::DAY),
            scope.map(Json),
        );
        actions.extend(troubled.fetch_all(self.db()).await?);
        let mut unseen = actions_where!("has_unseen_differences").fetch_all(self.db()).await?;
        unseen.retain(|action| actions.iter().all(|known| known.id != action.id));
        actions.extend(unseen);
        actions.retain(|action| {
            scope.is_none_or(|own| action.events.iter().all(|slug| own.contains(slug)))
        });
        Ok(actions)
    }

    /// Those that a person must approve, settle or look at.
    pub async fn count_waiting(&self, scope: Scope<'_>) -> Result<i64> {
        // For a plain UNION, SQLite would read every action in the order of its id.
        let count = sqlx::query_scalar!(
            "SELECT count(*) FROM actions
             WHERE rowid IN (SELECT rowid FROM actions
                 WHERE state IN ('pending', 'unknown')
                 AND (state = 'unknown' OR may_have_run OR expires_at > ?1)
                 UNION ALL SELECT rowid FROM actions WHERE has_unseen_differences
                 UNION ALL SELECT rowid FROM actions
                 WHERE state = 'executing' AND halted_at IS NOT NULL)
               AND (?2 IS NULL
                 OR NOT EXISTS (SELECT value FROM json_each(events) EXCEPT SELECT value
                   FROM json_each(?2)))",
            clock::now(),
            scope.map(Json),
        );
        Ok(count.fetch_one(self.db()).await?)
    }

    /// How many are open or unknown, by state.
    pub async fn count_unfinished(&self) -> Result<Vec<(State, i64)>> {
        let mut counts = Vec::new();
        for state in [State::Pending, State::Approved, State::Executing, State::Unknown] {
            let count = sqlx::query_scalar!("SELECT count(*) FROM actions WHERE state = ?", state);
            counts.push((state, count.fetch_one(self.db()).await?));
        }
        Ok(counts)
    }

    /// One page of an agent's actions, newest first, and how many there are.
    pub async fn of_agent(
        &self,
        agent_id: &str,
        state: Option<State>,
        (offset, limit): (usize, usize),
    ) -> Result<(Vec<Action>, usize)> {
        let total = sqlx::query_scalar!(
            "SELECT count(*) FROM actions
             WHERE agent_id = ?2
               AND (?3 IS NULL
                 OR ?3 = iif(state IN ('pending', 'approved')
                 AND expires_at <= ?1, iif(may_have_run, 'unknown', 'expired'), state))",
            clock::now(),
            agent_id,
            state,
        );
        let page = actions_where!(
            "agent_id = ?2 AND (?3 IS NULL OR state = ?3) ORDER BY number DESC LIMIT ?4 OFFSET ?5",
            agent_id,
            state,
            limit as i64,
            offset as i64,
        );
        Ok((page.fetch_all(self.db()).await?, total.fetch_one(self.db()).await? as usize))
    }
}
