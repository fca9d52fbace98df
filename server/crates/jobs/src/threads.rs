use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .stack_size(catchment_sql::STACK_SIZE)
        .thread_name(|index| format!("analysis-{index}"))
        .build()
        .expect("the system can start threads")
});

/// Runs `work`, and the rayon iterators in it, on threads whose stacks hold the deepest input that
/// the limits allow. It blocks. Every entry point of this crate calls it itself.
pub fn on_analysis_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}
