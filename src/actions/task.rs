//! What has been said to a client that follows an action as a task.

use super::Store;
use crate::clock::Millis;
use crate::domain::Result;

pub struct TaskRecord {
    /// The client has offered the approval page to its user.
    pub was_page_offered: bool,
    pub has_ended: bool,
    /// Of the action.
    pub changed_at: Millis,
}

impl Store {
    pub async fn task_record(&self, id: &str) -> Result<TaskRecord> {
        let record = sqlx::query_as!(
            TaskRecord,
            r#"SELECT was_page_offered AS "was_page_offered: bool",
                 has_task_ended AS "has_ended: bool", updated_at AS "changed_at: Millis"
               FROM actions WHERE id = ?"#,
            id
        );
        Ok(record.fetch_one(self.db()).await?)
    }

    pub async fn mark_page_offered(&self, id: &str) -> Result<()> {
        let mark = sqlx::query!("UPDATE actions SET was_page_offered = true WHERE id = ?", id);
        mark.execute(self.db()).await?;
        Ok(())
    }

    pub async fn mark_task_ended(&self, id: &str) -> Result<()> {
        let mark = sqlx::query!("UPDATE actions SET has_task_ended = true WHERE id = ?", id);
        mark.execute(self.db()).await?;
        Ok(())
    }
}
