//! A job's statements in a form that `review` can compare.

use catchment_model::Place;
use catchment_sql::{statement_ranges, wording};

use crate::{Input, Job, SqlScript, Task};

impl Job {
    /// For each session or transfer, where each statement stands and its [`wording`].
    pub fn wordings(&self) -> Vec<Vec<(Place, String)>> {
        let of_task = |task: &Task| match task {
            Task::Sql(script) => script.wordings(),
            Task::Transfer(transfer) => {
                let input = match &transfer.input {
                    Input::Query(script) => {
                        Vec::from_iter(script.wordings().into_iter().map(|s| s.1))
                    }
                    other => vec![format!("{other:?}").replace(' ', "")],
                };
                let (output, input) = (&transfer.output, input.join(" "));
                let how = format!("{output:?}").replace(' ', "");
                let words = format!("into {} {how} {input}", output.dataset.name);
                vec![(transfer.place.clone(), words)]
            }
            _ => Vec::new(),
        };
        self.tasks.iter().map(of_task).collect()
    }
}

impl SqlScript {
    fn wordings(&self) -> Vec<(Place, String)> {
        let map = self.source_map();
        let of_statement = |bytes: std::ops::Range<usize>| {
            let sql = &self.text[bytes.clone()];
            let mut words = wording(sql, self.dialect);
            for (name, value) in &self.variables {
                if sql.contains(&format!("{name}}}")) {
                    words = format!("{words} {}", wording(value, self.dialect));
                }
            }
            (map.place(bytes), words)
        };
        statement_ranges(&self.text, self.dialect)
            .map(of_statement)
            .collect()
    }
}
