//! What a run gives.

use std::fmt;
use std::ops::ControlFlow;

use crate::error::{Error, Fault};
use crate::grid::{Map, Record};
use crate::read::FoundDialect;
use crate::solve::Answers;

/// The answers to some grids that follow each other; there may be none.
#[derive(Default)]
pub(crate) struct Results {
    /// The index, from 0, of the first of them in the input; `None` in a shard that cannot know.
    pub first: Option<u64>,
    pub answers: Answers,
    /// One for each value, if the job asks for them.
    pub records: Vec<Record>,
    /// One for each value, if the job asks for them, with `--from` and `--to` applied.
    pub maps: Vec<Map>,
    pub text: Vec<u8>,
    /// What the job's `attach` has written.
    pub attachment: Vec<u32>,
    /// One for each bad grid.
    pub faults: Vec<Fault>,
    pub notices: Vec<Notice>,
    /// The bytes of the file that were taken for them.
    pub progress: u64,
    /// As far as the input has shown it.
    pub dialect: Option<FoundDialect>,
}

/// Something that a user should be told about an input, though the run goes on. It displays as a
/// sentence that begins with the input's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub(crate) text: String,
    pub(super) is_warning: bool,
}

impl Notice {
    /// Whether the answers may not be what the user meant to get. Other notices only inform.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    /// Bad ones too.
    pub grids: u64,
    pub bad_grids: u64,
    pub cells: u64,
    /// After unpacking.
    pub bytes: u64,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.grids += other.grids;
        self.bad_grids += other.bad_grids;
        self.cells += other.cells;
        self.bytes += other.bytes;
    }
}

/// Takes each batch of answers, in order, on the calling thread. It may take their contents away.
pub(crate) type Consumer<'a> = dyn FnMut(&mut Results) -> Result<ControlFlow<()>, Error> + 'a;
