//! `catchment analyze --batch`: cases on standard input, and their answers in the same order.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::sync::Mutex;
use std::thread;

use catchment_sql::{STACK_SIZE, cases};

/// Answers that wait for an earlier one.
#[derive(Default)]
struct Answers {
    printed: usize,
    waiting: BTreeMap<usize, String>,
}

impl Answers {
    fn print(&mut self, number: usize, answer: String) -> io::Result<()> {
        self.waiting.insert(number, answer);
        while let Some(mut answer) = self.waiting.remove(&self.printed) {
            answer.push('\n');
            io::stdout().write_all(answer.as_bytes())?;
            self.printed += 1;
        }
        Ok(())
    }
}

/// Each case is answered as it comes, so a caller may wait for one answer before it asks again.
pub(super) fn run() -> io::Result<()> {
    let lines = BufReader::with_capacity(1 << 16, io::stdin()).lines();
    let is_blank =
        |line: &io::Result<String>| line.as_ref().is_ok_and(|line| line.trim().is_empty());
    let questions = Mutex::new(lines.filter(|line| !is_blank(line)).enumerate());
    let answers = Mutex::new(Answers::default());
    let work = || {
        while let Some((number, line)) = questions.lock().ok().and_then(|mut lines| lines.next()) {
            let answer = cases::answer(&line?);
            answers
                .lock()
                .map_or(Ok(()), |mut answers| answers.print(number, answer))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let start = |_| {
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, work)
        };
        let workers = (0..thread::available_parallelism()?.get())
            .map(start)
            .collect::<io::Result<Vec<_>>>()?;
        workers.into_iter().try_for_each(|worker| {
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
