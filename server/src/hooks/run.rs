//! Checking the reports of a run, and adding them up.

use std::collections::BTreeSet;

use catchment_jobs::secrets;

use crate::api::{RunReport, RunState};

const MAX_NAME_BYTES: usize = 1024;
const MAX_MESSAGE_BYTES: usize = 2000;

impl RunReport {
    pub fn new(id: String, job: String, state: RunState) -> Self {
        Self {
            id,
            job,
            project: None,
            state,
            is_final: false,
            started_at: None,
            ended_at: None,
            date: None,
            user: None,
            message: None,
            reads: BTreeSet::new(),
            writes: BTreeSet::new(),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let project = self.project.as_deref().unwrap_or("default");
        for (field, text) in [("id", &*self.id), ("job", &self.job), ("project", project)] {
            if !(1..=MAX_NAME_BYTES).contains(&text.len()) || text.contains(char::is_control) {
                return Err(format!(
                    "a run's {field} has 1 to {MAX_NAME_BYTES} bytes and no control characters"
                ));
            }
        }
        Ok(())
    }

    /// Takes secrets out of its texts, and cuts its message short.
    pub fn clean(&mut self) {
        let texts = [&mut self.job].into_iter().chain(&mut self.project);
        for text in texts.chain(&mut self.message) {
            *text = secrets::remove(text).into_owned();
        }
        if let Some(message) = &mut self.message {
            message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
        }
    }

    /// Neither the order of reports nor their repetition changes the sum.
    pub fn add(&mut self, mut other: Self) {
        fn least<T: Ord>(own: &mut Option<T>, other: Option<T>) {
            *own = own.take().into_iter().chain(other).min();
        }
        if other.is_final {
            std::mem::swap(self, &mut other);
        }
        if self.is_final && !other.is_final {
            (other.state, other.ended_at, other.message) = (self.state, None, None);
        }
        self.state = self.state.max(other.state);
        self.job = other.job.min(std::mem::take(&mut self.job));
        least(&mut self.project, other.project);
        least(&mut self.started_at, other.started_at);
        least(&mut self.ended_at, other.ended_at);
        least(&mut self.date, other.date);
        least(&mut self.user, other.user);
        least(&mut self.message, other.message);
        self.reads.extend(other.reads);
        self.writes.extend(other.writes);
        // Without times of its own, a start that is reported late would come after the end.
        let ended_at = self.ended_at;
        self.started_at
            .take_if(|start| ended_at.is_some_and(|end| *start > end));
    }
}
