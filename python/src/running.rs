//! Running a call without the GIL: on the calling thread if it is small, and else on a pool, while
//! the calling thread looks out for Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{mem, process};

use gridmill::bindings::{Failure, cancel_when, useful_threads};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::memory::within_memory;

const BETWEEN_LOOKS_FOR_SIGNALS: Duration = Duration::from_millis(50);

const MOST_IDLE_POOLS: usize = 4;

/// Locked only under the GIL, which a thread that forks holds too: no child finds it locked.
static IDLE_POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

/// One call has it to itself, so that giving that call up harms no other.
struct Pool {
    threads: ThreadPool,
    is_cancelled: Arc<AtomicBool>,
    process: u32,
}

impl Pool {
    fn borrow(_gil: Python, threads: Option<usize>) -> PyResult<Self> {
        let threads = useful_threads(threads);
        let mut idle = IDLE_POOLS.lock().expect("nothing panics under this lock");
        // A fork copies a pool but not its threads, so even dropping it could hang.
        idle.extract_if(.., |pool| pool.process != process::id()).for_each(mem::forget);
        if let Some(found) = idle.iter().rposition(|it| it.threads.current_num_threads() == threads)
        {
            return Ok(idle.remove(found));
        }
        let is_cancelled = Arc::<AtomicBool>::default();
        let flag = is_cancelled.clone();
        let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "gridmill".into());
        let threads =
            (pool.start_handler(move |_| cancel_when(flag.clone())).build()).map_err(|why| {
                PyRuntimeError::new_err(format!("cannot start {threads} threads: {why}"))
            })?;
        Ok(Self { threads, is_cancelled, process: process::id() })
    }

    fn give_back(self, _gil: Python) {
        let mut idle = IDLE_POOLS.lock().expect("nothing panics under this lock");
        if idle.len() == MOST_IDLE_POOLS {
            idle.remove(0);
        }
        idle.push(self);
    }

    /// Returns only when no thread works any more, since the work borrows the caller's arrays.
    fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        self.threads.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                if let Ok(result) = receiver.recv_timeout(BETWEEN_LOOKS_FOR_SIGNALS) {
                    return Ok(result);
                }
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| self.is_cancelled.store(true, Ordering::Relaxed))?;
            }
        })
    }
}

/// For work that is over in a moment, and that uses no pool.
pub fn here<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Failure> + Send) -> PyResult<T> {
    py.detach(|| within_memory(work))
}

/// `threads` is `None` for all cores.
pub fn run<T: Send>(
    py: Python,
    is_small: bool,
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> PyResult<T> {
    if is_small {
        return here(py, work);
    }
    let pool = Pool::borrow(py, threads)?;
    // Cancelled work unwinds, and that must not hide the exception which cancelled it.
    let guarded = || catch_unwind(AssertUnwindSafe(|| within_memory(work)));
    let outcome = py.detach(|| pool.run(guarded))?;
    pool.give_back(py);
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}
