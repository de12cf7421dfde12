//! What the solver of each question does.

use super::answers::{Answers, Value};
use super::count::{Seams, TinyRegions};
use super::parts::{Joined, Part, Parts};
use crate::grid::tiny_batch::{LANES, TinyBatch};
use crate::grid::{Grid, Map};

/// Fills in the values, and the columns that it was made for. It takes a grid whole, in a lane of a
/// batch, or in parts, and its answers must not depend on the way.
pub(super) trait QuestionSolver: Send {
    /// The value alone.
    fn value(&mut self, map: &Map) -> Value;

    /// Answers a whole grid at `index`. If the columns have an image, it goes to `image`, which has
    /// a number for each cell.
    fn solve(&mut self, map: &Map, index: usize, answers: &mut Answers, image: Option<&mut [u32]>);

    /// Like [`Self::solve`] for a map that its parts gave [transposed](Joined::Transposed).
    fn solve_transposed(&mut self, map: &Map, index: usize, answers: &mut Answers) {
        self.solve(map, index, answers, None);
    }

    /// The cells of the regions of `map`, which was solved last with the column for those.
    fn kept_cells(&mut self, _map: &Map) -> Option<&mut Grid> {
        None
    }

    /// The regions of the lanes that were solved last, if the question has such and takes lanes.
    fn tiny_regions(&self) -> Option<&TinyRegions> {
        None
    }

    /// Lets the current rayon pool help with a large grid.
    fn share_with_the_pool(&mut self) {}

    /// Whether its columns can be filled from lanes.
    fn takes_lanes(&self) -> bool {
        true
    }

    /// Answers each lane at its index in `slots`, and empties the batch.
    fn solve_lanes(&mut self, batch: &mut TinyBatch, slots: &[usize], answers: &mut Answers);

    /// Gives some rows of a larger grid to `each` as parts, and returns true; or false if they must
    /// be kept as they are. That choice is the same for all rows of a grid.
    fn reduce(&mut self, rows: &Grid, seams: Seams, each: &mut dyn FnMut(Part)) -> bool;

    /// Takes all of a grid's parts. `rest` has its starts, targets and values.
    fn join(&mut self, parts: &mut Parts, rest: &Map, answers: &mut Answers) -> Joined;

    /// The fewest rows that are worth a part of their own.
    fn least_rows_a_part(&self) -> usize {
        0
    }
}

#[inline(always)]
pub(super) fn set_lanes(slots: &[usize], values: [Value; LANES], answers: &mut Answers) {
    match slots {
        &[first, .., last] if slots.len() == LANES && last - first == LANES - 1 => {
            answers.values[first..][..LANES].copy_from_slice(&values);
        }
        _ => slots.iter().zip(values).for_each(|(&slot, value)| answers.values[slot] = value),
    }
}
