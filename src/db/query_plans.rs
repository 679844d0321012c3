//! Tests of how SQLite means to run the queries. A new index can spoil the plan of an old query.

use sqlx::{AssertSqlSafe, Row};
use tempfile::TempDir;

use super::Db;

pub struct Planner {
    db: Db,
    _folder: TempDir,
}

impl Planner {
    pub async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { db: super::open(&folder.path().join("db")).await.unwrap(), _folder: folder }
    }

    pub async fn steps(&self, query: &str) -> Vec<String> {
        let explain = sqlx::raw_sql(AssertSqlSafe(format!("EXPLAIN QUERY PLAN {query}")));
        explain.fetch_all(&self.db).await.unwrap().iter().map(|step| step.get("detail")).collect()
    }
}

/// Of those that the compiler checks.
async fn queries_with(is_bad: fn(&String) -> bool) -> Vec<String> {
    let (planner, mut found) = (Planner::new().await, Vec::new());
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.sqlx")).unwrap() {
        let data = std::fs::read(file.unwrap().path()).unwrap();
        let data: serde_json::Value = serde_json::from_slice(&data).unwrap();
        let query = data["query"].as_str().unwrap();
        found.extend(planner.steps(query).await.iter().any(is_bad).then(|| query.to_owned()));
    }
    found
}

/// The table grows for ever.
#[tokio::test]
async fn no_query_reads_every_action() {
    // That index holds only the few actions that it is named for.
    let mut scanning = queries_with(|step| {
        step.starts_with("SCAN actions") && !step.ends_with("unseen_differences")
    })
    .await;
    scanning.retain(|query| !query.starts_with("SELECT EXISTS (SELECT * FROM actions)"));
    assert_eq!(scanning, [] as [String; 0]);
}

/// SQLite takes `IS NOT NULL` for a narrow range, although nearly every line has a product.
#[tokio::test]
async fn no_query_goes_through_all_tickets_of_an_event_unasked() {
    let mut walking =
        queries_with(|step| step.ends_with("item>?)") || step.ends_with("voucher>?)")).await;
    walking.retain(|query| !query.contains("mirror_lines INDEXED BY"));
    assert_eq!(walking, [] as [String; 0]);
}
