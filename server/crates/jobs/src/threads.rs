use std::cell::Cell;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static PROMPT: LazyLock<ThreadPool> = LazyLock::new(|| pool("analysis", || ()));
static BULK: LazyLock<ThreadPool> = LazyLock::new(|| {
    pool("bulk", || {
        IS_BULK.set(true);
        // Elsewhere this would lower the whole process. If it is refused, nothing is lost.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
    })
});

thread_local! {
    static IS_BULK: Cell<bool> = const { Cell::new(false) };
}

fn pool(name: &'static str, start: fn()) -> ThreadPool {
    ThreadPoolBuilder::new()
        .stack_size(catchment_sql::STACK_SIZE)
        .thread_name(move |index| format!("{name}-{index}"))
        .start_handler(move |_| start())
        .build()
        .expect("the system can start threads")
}

/// Runs `work`, and the rayon iterators in it, on threads whose stacks hold the deepest input that
/// the limits allow. It blocks. Reading and linking call it themselves.
pub fn on_analysis_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if IS_BULK.get() { &BULK } else { &PROMPT }.install(work)
}

/// The analysis in `work` gets threads of its own, at a lower priority, so that a permission check
/// does not wait behind a load.
pub fn in_bulk<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_BULK.replace(true);
    let outcome = work();
    IS_BULK.set(before);
    outcome
}
