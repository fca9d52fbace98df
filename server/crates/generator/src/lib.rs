//! A seeded warehouse of any size, as Hive SQL, for tests and benchmarks.
//!
//! It has the layers ODS, DIM, DWD, DWS, DWT and ADS, with 50 columns a table on average and
//! Chinese comments. A few tables are hubs that many jobs join, a few are hundreds of columns wide,
//! zipper and accumulating tables read themselves, and some pairs of tables feed each other.

mod plan;
mod render;
mod vocabulary;

use std::path::Path;
use std::{fs, io};

/// The plan of a warehouse. It is small: the text of a job is made when it is asked for.
pub struct Warehouse {
    tables: Vec<plan::Table>,
}

/// One table, and the job that creates and fills it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// A relative path, such as `dwd/dwd_trade_order_17.sql`.
    pub name: String,
    /// `CREATE TABLE`, then `INSERT` or `LOAD DATA`. Every table is named with its schema.
    pub sql: String,
    /// `schema.table`.
    pub table: String,
    pub comment: String,
    /// Without the partition column `dt`, which every table has.
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub comment: String,
    /// The columns that its value comes from, as `schema.table.column`, sorted.
    pub sources: Vec<String>,
}

impl Warehouse {
    /// The same size and seed give the same warehouse.
    pub fn new(tables: usize, seed: u64) -> Self {
        Self {
            tables: plan::plan(tables, seed),
        }
    }

    /// The job of table number `at`, which must be less than the number of tables.
    pub fn job(&self, at: usize) -> Job {
        render::job(&self.tables, at)
    }

    /// Every job, from ODS to ADS. But for cycles, a table comes before those that read it.
    pub fn jobs(&self) -> impl DoubleEndedIterator<Item = Job> + ExactSizeIterator {
        (0..self.tables.len()).map(|at| self.job(at))
    }

    /// Writes each job to a file of its name under `folder`.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        for job in self.jobs() {
            let file = folder.join(&job.name);
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            fs::write(file, job.sql)?;
        }
        Ok(())
    }
}
