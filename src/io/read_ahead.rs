//! A thread that brings a cold file into the page cache before its chunks are cut.
//!
//! The kernel reads only one large page ahead of a touch, so the disk would rest while the pool
//! works, and the pool while the disk does. Advice to read further would give small pages, which
//! cost more processor time than solving does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::thread::{Builder, JoinHandle};

use crate::sys::mapping::Mapping;

/// What one touch reads.
const LARGE_PAGE: usize = 2 << 20;

/// The thread is woken, and gives its pages back, once in so many bytes.
const STEP: usize = 2 * LARGE_PAGE;

const DISTANCE: usize = 8 * STEP;

pub(super) struct ReadAhead {
    /// Takes the offset of each step to read. `None` once it is to end.
    thread: Option<(Sender<usize>, JoinHandle<()>)>,
    /// The ends of what it has been asked for, and of what it has read.
    next: usize,
    reached: Arc<AtomicUsize>,
}

impl ReadAhead {
    /// It does nothing if the rest is short, or if the system refuses.
    pub fn new(mapped: &Mapping, from: usize, end: usize) -> Self {
        let reached = Arc::new(AtomicUsize::new(0));
        let start = |own: Mapping| {
            let ((sender, steps), reached) = (channel::<usize>(), Arc::clone(&reached));
            let work = move || {
                for step in steps {
                    for byte in own.bytes().iter().skip(step).take(STEP).step_by(LARGE_PAGE) {
                        std::hint::black_box(*byte);
                    }
                    reached.store(step + STEP, Relaxed);
                    own.release(step..step + STEP);
                }
            };
            Some((sender, Builder::new().spawn(work).ok()?))
        };
        let own = (end - from > STEP).then(|| mapped.again().ok()).flatten();
        Self { thread: own.and_then(start), next: from / LARGE_PAGE * LARGE_PAGE, reached }
    }

    pub fn has_read(&self, offset: usize) -> bool {
        offset < self.reached.load(Relaxed)
    }

    /// The bytes from `at` to `end` will be needed, in order.
    pub fn advance(&mut self, at: usize, end: usize) {
        let Some((steps, _)) = &self.thread else { return };
        while self.next < end.min(at + DISTANCE) {
            steps.send(self.next).ok();
            self.next += STEP;
        }
    }
}

impl Drop for ReadAhead {
    /// Once a run is over its file may be truncated, so no touch may come later.
    fn drop(&mut self) {
        if let Some((steps, thread)) = self.thread.take() {
            drop(steps);
            thread.join().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_within_its_distance_and_the_file() {
        let (file, length) = (tempfile::tempfile().unwrap(), DISTANCE + STEP + 1);
        file.set_len(length as u64).unwrap();
        let mut ahead = ReadAhead::new(&Mapping::new(&file).unwrap(), 1, length);
        ahead.advance(0, length);
        assert_eq!(ahead.next, DISTANCE);
        ahead.advance(length, length);
        let (steps, thread) = ahead.thread.take().unwrap();
        drop(steps);
        thread.join().unwrap();
        assert!(ahead.has_read(length) && !ahead.has_read(length + STEP));
    }
}
