//! A stream whose latest bytes can be read a second time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};

/// More than a run has in flight, with a grid of some millions of cells before that.
const MOST_KEPT: usize = 28 << 20;

/// Reading a `&Replay` keeps the bytes, and fails once they are too many; reading the `Replay` itself
/// gives those that are still kept, and then the rest.
pub(crate) struct Replay<R>(RefCell<State<R>>);

struct State<R> {
    input: R,
    kept: VecDeque<u8>,
    /// Where the kept bytes begin.
    offset: u64,
    /// How the input ended, once it has. Only the second reading gets the error.
    ending: Option<io::Result<()>>,
}

impl<R> Replay<R> {
    pub fn new(input: R) -> Self {
        Self(RefCell::new(State { input, kept: VecDeque::new(), offset: 0, ending: None }))
    }

    /// The second reading begins at `offset`, or at a later one.
    pub fn forget_before(&self, offset: u64) {
        let state = &mut *self.0.borrow_mut();
        state.kept.drain(..(offset - state.offset) as usize);
        state.offset = offset;
    }
}

impl<R: Read> Read for &Replay<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let state = &mut *self.0.borrow_mut();
        if state.kept.len() > MOST_KEPT {
            return Err(ErrorKind::OutOfMemory.into());
        }
        while state.ending.is_none() && !buffer.is_empty() {
            match state.input.read(buffer) {
                Ok(count @ 1..) => {
                    state.kept.extend(&buffer[..count]);
                    return Ok(count);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                ending => state.ending = Some(ending.map(drop)),
            }
        }
        Ok(0)
    }
}

impl<R: Read> Read for Replay<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let state = self.0.get_mut();
        match &mut state.ending {
            _ if !state.kept.is_empty() => state.kept.read(buffer),
            Some(ending) => std::mem::replace(ending, Ok(())).map(|()| 0),
            None => state.input.read(buffer),
        }
    }
}
