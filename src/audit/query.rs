//! Reading the audit log.

use futures_util::stream::BoxStream;
use sqlx::QueryBuilder;

use super::{Audit, Record};
use crate::db::{Slice, Window};
use crate::domain::Result;

/// An empty field matches everything.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Filter {
    pub kind: String,
    pub actor: String,
    pub action: String,
    pub tool: String,
    pub event: String,
    /// Only records older than the one with this id.
    pub before: Option<i64>,
}

impl Audit {
    /// Oldest first.
    pub fn all_after(&self, id: i64) -> BoxStream<'_, sqlx::Result<Record>> {
        sqlx::query_as!(Record, "SELECT * FROM audit WHERE id > ? ORDER BY id", id).fetch(&self.db)
    }

    pub async fn records(&self, filter: &Filter, limit: u32) -> Result<Slice<Record>> {
        let newest = sqlx::query_scalar!(r#"SELECT max(id) AS "newest?: i64" FROM audit"#)
            .fetch_one(&self.db)
            .await?;
        // The query is put together here, since SQLite uses an index only for a plain condition.
        // Each field has an index of its own, and an action has few records.
        let broad = [&filter.kind, &filter.actor, &filter.tool, &filter.event];
        let is_scan = filter.action.trim().is_empty()
            && broad.iter().filter(|value| !value.trim().is_empty()).count() > 1;
        let window = Window::new(filter.before, newest, is_scan);
        let mut query = QueryBuilder::new("SELECT * FROM audit");
        query.push(if filter.action.trim().is_empty() {
            ""
        } else {
            " INDEXED BY audit_by_action"
        });
        query
            .push(" WHERE id >= ")
            .push_bind(window.0.start)
            .push(" AND id < ")
            .push_bind(window.0.end);
        for (column, value) in [
            ("kind", &filter.kind),
            ("action_id", &filter.action),
            ("tool", &filter.tool),
            ("event", &filter.event),
        ] {
            if !value.trim().is_empty() {
                query.push(format_args!(" AND {column} = ")).push_bind(value.trim());
            }
        }
        let actor = filter.actor.trim();
        if !actor.is_empty() {
            let mut names = query.push(" AND actor IN (").separated(", ");
            for role in ["", "agent:", "operator:"] {
                names.push_bind(format!("{role}{actor}"));
            }
            names.push_unseparated(")");
        }
        query.push(" ORDER BY id DESC LIMIT ").push_bind(limit + 1);
        Ok(window.slice(
            query.build_query_as().fetch_all(&self.db).await?,
            limit,
            |record: &Record| record.id,
        ))
    }
}
