//! Work on many functions at once.

use std::num::NonZero;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Roughly the number of instructions that take as long to optimise as a thread takes to start.
const WORK_PER_THREAD: usize = 400;

/// Maps `items` in order, on as many cores as `work` (in instructions) keeps busy.
pub fn map_in_parallel<T: Sync, R: Send + Sync>(
    items: &[T],
    work: usize,
    map: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    static CORES: OnceLock<usize> = OnceLock::new();
    let useful = (work / WORK_PER_THREAD).min(items.len());
    if useful < 2 {
        return items.iter().map(map).collect();
    }
    let threads =
        useful.min(*CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get)));
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work_through = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            results[index].get_or_init(|| map(item));
        }
    };
    std::thread::scope(|scope| {
        // A thread that cannot start only leaves more for the others.
        (1..threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work_through)));
        work_through();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
