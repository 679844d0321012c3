//! Reading the audit log.

use futures_util::stream::BoxStream;
use sqlx::QueryBuilder;

use super::{Audit, Record};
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
        sqlx::query_as("SELECT * FROM audit WHERE id > ? ORDER BY id").bind(id).fetch(&self.db)
    }

    /// Newest first.
    pub async fn records(&self, filter: &Filter, limit: u32) -> Result<Vec<Record>> {
        let mut query = QueryBuilder::new("SELECT * FROM audit WHERE id < ");
        query.push_bind(filter.before.unwrap_or(i64::MAX));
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
        query.push(" ORDER BY id DESC LIMIT ").push_bind(limit);
        Ok(query.build_query_as().fetch_all(&self.db).await?)
    }
}
