//! Putting an action's words into the index, and erasing those that it had.

use std::time::Duration;

use sqlx::SqliteConnection;

use super::contents::Contents;
use crate::actions::Action;
use crate::db::Db;
use crate::domain::Result;
use crate::plan::Plan;

/// Between two transactions of a long job, so that others get the write lock.
pub const PAUSE: Duration = Duration::from_millis(50);
const PAGES_AT_ONCE: i64 = 500;

/// Makes the action findable by this plan, and by nothing that it held before.
/// Without a plan, its summary stands in.
pub async fn reindex(
    db: &mut SqliteConnection,
    action: &Action,
    plan: Option<&Plan>,
) -> Result<()> {
    let known = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT 1 FROM search_index WHERE rowid = ?) AS "known!: bool""#,
        action.number
    );
    if known.fetch_one(&mut *db).await? {
        for statement in [
            // Without it, FTS5 keeps the words and only notes that they are deleted. It is not in
            // the migration, because the SQLite that `dev/queries` finds may be too old for it.
            sqlx::query!(
                "INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1)"
            ),
            sqlx::query!("DELETE FROM search_index WHERE rowid = ?", action.number),
        ] {
            statement.execute(&mut *db).await?;
        }
    }
    let contents = Contents::of(action, plan);
    let insert = sqlx::query!(
        "INSERT INTO search_index (rowid, words, orders) VALUES (?, ?, ?)",
        action.number,
        contents.words(),
        contents.orders()
    );
    insert.execute(db).await?;
    Ok(())
}

/// Writes the index anew, bit by bit. FTS5 files each page under the start of its first word, and
/// `secure-delete` leaves that key behind, although it can be a whole name.
pub async fn compact(db: &Db) -> Result<()> {
    // A negative number starts a merge of everything, and a positive one carries it on.
    let mut pages = -PAGES_AT_ONCE;
    loop {
        let mut db = db.acquire().await?;
        let changes = || sqlx::query_scalar!(r#"SELECT total_changes() AS "changes!: i64""#);
        let before = changes().fetch_one(&mut *db).await?;
        let merge = sqlx::query!(
            "INSERT INTO search_index (search_index, rank) VALUES ('merge', ?)",
            pages
        );
        merge.execute(&mut *db).await?;
        // The command itself counts as one.
        if changes().fetch_one(&mut *db).await? - before < 2 {
            return Ok(());
        }
        drop(db);
        pages = PAGES_AT_ONCE;
        tokio::time::sleep(PAUSE).await;
    }
}
