//! Parallel work with results in order, on the current rayon pool. It knows nothing of grids.
//!
//! The calling thread pushes jobs into a [`Window`] and pops their results. It decides how many
//! are in flight, which bounds memory, and while it waits it runs jobs itself, so a pool of one
//! thread cannot hang.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use rayon::{ScopeFifo, Yield};

use crate::cancel::checkpoint;

/// Idle threads search each other for work, so that hundreds on a few cores leave no time for it.
const MOST_THREADS_ON_FEW_CORES: usize = 64;

const BETWEEN_LOOKS_FOR_JOBS: Duration = Duration::from_millis(1);

/// The size of a pool, where a user has `asked` for one; `None` is all cores.
pub fn useful_threads(asked: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    match asked {
        None => cores(),
        Some(threads @ ..=MOST_THREADS_ON_FEW_CORES) => threads,
        Some(threads) => cores().clamp(MOST_THREADS_ON_FEW_CORES, threads),
    }
}

/// Runs `work` on every item in parallel and hands the results to `consume` in order, with at most
/// `in_flight` of them in memory. Stops at the first error; `items` may be endless.
pub(crate) fn for_each<Item: Send, Output: Send, Stop>(
    items: impl IntoIterator<Item = Item>,
    in_flight: usize,
    work: impl Fn(Item) -> Output + Sync,
    mut consume: impl FnMut(Output) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let work = &work;
    rayon::in_place_scope_fifo(|scope| {
        let mut window = Window::new(scope);
        for item in items {
            window.spawn(move || work(item));
            if window.len() >= in_flight {
                window.pop().map_or(Ok(()), &mut consume)?;
            }
        }
        std::iter::from_fn(|| window.pop()).try_for_each(consume)
    })
}

/// For a list of spare buffers that jobs share.
pub(crate) fn locked<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().expect("nothing panics under this lock")
}

enum Slot<T> {
    Ready(T),
    Running(Receiver<T>),
}

/// A queue of jobs whose results come out in the order the jobs went in.
/// Dropping it cancels the jobs that have not begun.
pub(crate) struct Window<'a, 'scope, T> {
    scope: &'a ScopeFifo<'scope>,
    slots: VecDeque<Slot<T>>,
    cancelled: Arc<AtomicBool>,
}

impl<'a, 'scope, T: Send + 'scope> Window<'a, 'scope, T> {
    pub fn new(scope: &'a ScopeFifo<'scope>) -> Self {
        Self { scope, slots: VecDeque::new(), cancelled: Arc::default() }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn spawn(&mut self, job: impl FnOnce() -> T + Send + 'scope) {
        let (sender, receiver) = sync_channel(1);
        let cancelled = Arc::clone(&self.cancelled);
        self.scope.spawn_fifo(move |_| {
            if !cancelled.load(Ordering::Relaxed) {
                checkpoint();
                // Fails only if the window is gone, and then nobody wants the result.
                sender.send(job()).ok();
            }
        });
        self.slots.push_back(Slot::Running(receiver));
    }

    /// Queues a result that needs no work.
    pub fn push(&mut self, result: T) {
        self.slots.push_back(Slot::Ready(result));
    }

    /// The oldest result, if it is there already.
    pub fn try_pop(&mut self) -> Option<T> {
        if let Slot::Running(receiver) = self.slots.front()? {
            self.slots[0] = Slot::Ready(receiver.try_recv().ok()?);
        }
        self.pop()
    }

    /// The oldest result; `None` if the window is empty.
    pub fn pop(&mut self) -> Option<T> {
        Some(match self.slots.pop_front()? {
            Slot::Ready(result) => result,
            Slot::Running(receiver) => wait(&receiver),
        })
    }
}

/// The result of a job on the current pool. The calling thread runs jobs while it waits.
pub(crate) fn wait<T>(receiver: &Receiver<T>) -> T {
    loop {
        if let Ok(result) = receiver.try_recv() {
            return result;
        }
        if rayon::yield_now() == Some(Yield::Executed) {
            continue;
        }
        // Nothing is queued here, so another thread has the job, and may yet share it out.
        match receiver.recv_timeout(BETWEEN_LOOKS_FOR_JOBS) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            // The job has panicked, and that has had its message.
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(Box::new("a parallel job panicked"))
            }
        }
    }
}

impl<T> Drop for Window<'_, '_, T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    fn on_threads<T: Send>(threads: usize, body: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(body)
    }

    #[test]
    fn results_come_in_order_and_the_window_is_bounded() {
        for threads in [1, 2, 7] {
            let (started, mut seen) = (AtomicUsize::new(0), 0);
            let work = |item| {
                started.fetch_add(1, Ordering::SeqCst);
                item
            };
            let outcome = on_threads(threads, || {
                for_each(0.., 5, work, |item| {
                    assert_eq!(item, seen);
                    assert!(started.load(Ordering::SeqCst) <= seen + 5);
                    seen += 1;
                    if seen == 2000 { Err("enough") } else { Ok(()) }
                })
            });
            assert_eq!(outcome, Err("enough"));
        }
    }

    #[test]
    fn endless_work_ends_once_it_is_cancelled() {
        let flag = Arc::new(AtomicBool::new(false));
        let own = flag.clone();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2);
        let pool = pool.start_handler(move |_| crate::cancel::cancel_when(own.clone()));
        let work = |item| flag.fetch_or(item == 100, Ordering::Relaxed);
        let run = || pool.build().unwrap().install(|| for_each(0.., 4, work, |_| Ok::<(), ()>(())));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());
    }

    #[test]
    fn a_panicking_job_reaches_the_caller() {
        for threads in [1, 3] {
            let run = || for_each(0..50, 4, |item| assert_ne!(item, 20), |()| Ok::<(), ()>(()));
            assert!(std::panic::catch_unwind(|| on_threads(threads, run)).is_err());
        }
    }
}
