//! Who read which columns in plain queries. It takes no revision.

use sqlx::FromRow;

use super::{Db, insert, sql};
use crate::error::Result;

pub struct Read {
    pub dataset: String,
    /// Empty for the row that stands for the dataset as a whole.
    pub column: String,
    pub time: i64,
    pub query_id: String,
    pub user: String,
}

#[derive(FromRow)]
pub struct Tally {
    pub user_name: String,
    pub column_name: String,
    pub queries: i64,
    pub last_time: i64,
}

pub async fn add(db: &mut Db, reads: Vec<Read>) -> Result<()> {
    let row = |read: Read| {
        [
            read.dataset.into(),
            read.time.into(),
            read.query_id.into(),
            read.column.into(),
            read.user.into(),
        ]
    };
    let into = "usage (dataset, time, query_id, column_name, user_name)";
    let rows = reads.into_iter().map(row).collect();
    insert(db, into, rows, "ON CONFLICT DO NOTHING").await
}

/// In order of user and column.
pub async fn tallies(
    db: &mut Db,
    dataset: &str,
    column: Option<&str>,
    since: i64,
) -> Result<Vec<Tally>> {
    sql("SELECT user_name, column_name, COUNT(*) AS queries, MAX(time) AS last_time")
        .push(" FROM usage WHERE dataset = ")
        .bind(dataset)
        .and("time >=", since)
        .and_if("column_name =", column)
        .push(" GROUP BY user_name, column_name ORDER BY user_name, column_name")
        .all(db)
        .await
}

/// The number of queries on each dataset.
pub async fn queries_since(db: &mut Db, time: i64) -> Result<Vec<(String, i64)>> {
    sql("SELECT dataset, COUNT(*) FROM usage WHERE column_name = ''")
        .and("time >=", time)
        .push(" GROUP BY dataset")
        .all(db)
        .await
}

pub async fn datasets_before(db: &mut Db, time: i64) -> Result<Vec<String>> {
    sql("SELECT DISTINCT dataset FROM usage WHERE time < ")
        .bind(time)
        .column(db)
        .await
}

pub async fn forget_before(db: &mut Db, dataset: &str, time: i64) -> Result<u64> {
    sql("DELETE FROM usage WHERE dataset = ")
        .bind(dataset)
        .and("time <", time)
        .run(db)
        .await
}
