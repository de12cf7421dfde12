//! From the kernels of [`count`] to the columns of that question.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::answers::{Answers, SizeRange, Value};
use super::count::{self, DepositCounter, Extremes, MIN_BAND_ROWS, Seams, SizeCount, TinySizes};
use super::parts::{Joined, Part, Parts};
use super::question_solver::{QuestionSolver, set_lanes};
use crate::grid::tiny_batch::TinyBatch;
use crate::grid::{Connectivity, Grid, Map};
use crate::problem::{Column, Columns};
use crate::simd::Level;

/// It counts a map's set cells, and ignores its marks.
pub(super) struct CountSolver {
    connectivity: Connectivity,
    columns: Columns,
    level: Level,
    counter: DepositCounter,
    tiny_sizes: TinySizes,
}

impl CountSolver {
    pub fn new(connectivity: Connectivity, columns: Columns, level: Level) -> Self {
        let counter = DepositCounter::at_level(connectivity, level);
        Self { connectivity, columns, level, counter, tiny_sizes: TinySizes::default() }
    }

    fn measures(&self) -> bool {
        self.columns.has(Column::Sizes) || self.columns.has(Column::SizeRange)
    }
}

impl QuestionSolver for CountSolver {
    fn value(&mut self, map: &Map) -> Value {
        Value::of(self.counter.count(&map.grid))
    }

    fn solve(&mut self, map: &Map, index: usize, answers: &mut Answers, _: Option<&mut [u32]>) {
        let mut regions = None;
        if self.columns.has(Column::Sizes) {
            let sizes = self.counter.sizes(&map.grid);
            answers.sizes.set(index, |all| all.extend_from_slice(sizes));
            regions = Some(sizes.len() as u64);
        }
        if self.columns.has(Column::SizeRange) {
            regions = Some(set_range(self.counter.extremes(&map.grid), index, answers));
        }
        answers.values[index] = regions.map_or_else(|| self.value(map), Value::of);
    }

    fn solve_lanes(&mut self, batch: &mut TinyBatch, slots: &[usize], answers: &mut Answers) {
        dispatch!(self.level, simd => {
            let (rows, _) = batch.trim(simd, false);
            let known = &mut answers.tiny_range;
            let is_within_range = self.columns.has(Column::OnlyWiderRanges) && known.has_a_lone_cell && {
                let mut cells = batch.set.row(simd, 0).count_ones();
                for row in 1..rows {
                    cells += batch.set.row(simd, row).count_ones();
                }
                cells.reduce_max() <= known.largest
            };
            let regions = match self.connectivity {
                _ if self.measures() && !is_within_range => {
                    self.counter.tiny_sizes(&batch.set, rows, &mut self.tiny_sizes);
                    known.has_a_lone_cell |= self.tiny_sizes.smallest.contains(&1);
                    known.largest = self.tiny_sizes.largest.into_iter().fold(known.largest, u16::max);
                    self.tiny_sizes.regions
                }
                Connectivity::Four => count::tiny::count::<_, false>(simd, &batch.set, rows),
                Connectivity::Eight => count::tiny::count::<_, true>(simd, &batch.set, rows),
            };
            set_lanes(slots, regions.map(|regions| Value::of(regions.into())), answers);
            if self.columns.has(Column::Sizes) {
                answers.sizes.set_each(slots, |all| self.tiny_sizes.append(all));
            }
            if self.columns.has(Column::SizeRange) && !is_within_range {
                for (lane, &slot) in slots.iter().enumerate() {
                    set_range(self.tiny_sizes.extremes(lane), slot, answers);
                }
            }
        });
    }

    fn reduce(&mut self, rows: &Grid, seams: Seams, each: &mut dyn FnMut(Part)) -> bool {
        self.counter.pieces(rows, seams, self.measures(), |piece| each(Part::Piece(piece)));
        true
    }

    fn join(&mut self, parts: &mut Parts, _: &Map, answers: &mut Answers) -> Joined {
        let index = answers.reserve();
        let regions = if self.measures() {
            let counts = parts.joiner.take_sizes();
            if self.columns.has(Column::Sizes) {
                answers.sizes.set(index, |all| SizeCount::expand(&counts, all));
            }
            set_range(Extremes::of_counts(&counts), index, answers)
        } else {
            parts.joiner.take_regions()
        };
        answers.values[index] = Value::of(regions);
        Joined::Answered
    }

    fn least_rows_a_part(&self) -> usize {
        MIN_BAND_ROWS
    }
}

/// Returns the number of regions.
#[inline]
fn set_range(extremes: Extremes, index: usize, answers: &mut Answers) -> u64 {
    let Extremes { regions, largest, smallest } = extremes;
    answers.size_ranges.set(index, SizeRange { largest, smallest });
    regions
}
