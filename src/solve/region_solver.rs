//! From the kernels of [`RegionFinder`] to columns, where a plain count does not do: regions are
//! filtered, measured or labelled, or are of equal values, or edges wrap.

use super::answers::{Answers, SizeRange, Sums, Value};
use super::count::{Cells, RegionFinder, Seams, TinyRegions, Wanted};
use super::parts::{Joined, Part, Parts};
use super::question_solver::{QuestionSolver, set_lanes};
use crate::grid::tiny_batch::{LANES, TinyBatch};
use crate::grid::{Grid, Map, Neighbourhood, Region, Wrap};
use crate::problem::{CellValue, Column, Columns, Selection};
use crate::simd::Level;
use crate::sys::pages::reserve;

pub(super) struct RegionSolver {
    selection: Selection,
    columns: Columns,
    wanted: Wanted,
    level: Level,
    finder: RegionFinder,
    /// `None` if tiny grids must come one by one too.
    tiny: Option<TinyRegions>,
    marks: Grid,
    kept: Grid,
}

impl RegionSolver {
    pub fn is_needed(selection: &Selection, wrap: Wrap, columns: Columns) -> bool {
        let others = [Column::Area, Column::PerimeterSums, Column::Labels, Column::Kept];
        (*selection, wrap) != Default::default() || columns.has_table() || has_any(columns, &others)
    }

    pub fn new(
        selection: Selection,
        neighbourhood: Neighbourhood,
        columns: Columns,
        level: Level,
    ) -> Self {
        let has_any = |some: &[Column]| has_any(columns, some);
        let wanted = Wanted {
            areas: columns.has_table()
                || has_any(&[
                    Column::Sizes,
                    Column::SizeRange,
                    Column::Area,
                    Column::PerimeterSums,
                ]),
            order: columns.has_table() || columns.has(Column::Labels),
            enclosed: columns.has(Column::Enclosed),
            shapes: has_any(&[Column::Shapes, Column::Values]),
            perimeters: has_any(&[Column::Perimeters, Column::PerimeterSums]),
            image_rows: 0,
        };
        let Selection { filter, by_value, must_hold_a_mark, .. } = selection;
        let finder = RegionFinder::new(neighbourhood, filter, level);
        // A batch holds no values.
        let tiny = TinyRegions::new(neighbourhood, filter, must_hold_a_mark, level)
            .filter(|_| !by_value && !columns.has(Column::Values));
        let (marks, kept) = Default::default();
        Self { selection, columns, wanted, level, finder, tiny, marks, kept }
    }

    fn find(&mut self, map: &Map, wanted: Wanted) -> Value {
        Value::of(self.finder.find(self.selection.cells(map, &mut self.marks), wanted))
    }
}

impl Selection {
    /// A map's cells, as these regions see them. `marks` is scratch memory.
    pub fn cells<'a>(&self, map: &'a Map, marks: &'a mut Grid) -> Cells<'a> {
        if self.must_hold_a_mark {
            marks.reset(map.grid.rows(), map.grid.cols());
            map.targets.set_in(marks);
        }
        Cells {
            filled: &map.grid,
            // A map that was given as bits has only one value.
            values: (self.by_value && map.values.len() > 0).then_some(&map.values),
            holding: self.must_hold_a_mark.then_some(marks),
        }
    }
}

impl QuestionSolver for RegionSolver {
    fn value(&mut self, map: &Map) -> Value {
        self.find(map, Wanted::default())
    }

    fn solve(&mut self, map: &Map, index: usize, answers: &mut Answers, image: Option<&mut [u32]>) {
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        let image_rows = if image.is_some() || self.columns.has(Column::Kept) { rows } else { 0 };
        answers.values[index] = self.find(map, Wanted { image_rows, ..self.wanted });
        let Self { finder, columns, .. } = self;
        if let Some(labels) = image {
            finder.write_labels(&map.grid, (rows, cols), labels);
        }
        set_columns(*columns, finder.regions(), index, answers);
        if columns.has(Column::Values) {
            let firsts = answers.regions.get(index).iter().map(|region| region.first_cell());
            let values = firsts.map(|(row, col)| CellValue::at(&map.values, row * cols + col));
            answers.region_values.set(index, |all| all.extend(values));
        }
    }

    fn solve_transposed(&mut self, map: &Map, index: usize, answers: &mut Answers) {
        self.finder.transpose_edges();
        self.solve(map, index, answers, None);
        self.finder.transpose_edges();
    }

    fn kept_cells(&mut self, map: &Map) -> Option<&mut Grid> {
        self.finder.write_kept(&map.grid, &mut self.kept);
        Some(&mut self.kept)
    }

    fn tiny_regions(&self) -> Option<&TinyRegions> {
        self.tiny.as_ref()
    }

    fn share_with_the_pool(&mut self) {
        self.finder.is_parallel = true;
    }

    fn takes_lanes(&self) -> bool {
        self.tiny.is_some()
    }

    fn solve_lanes(&mut self, batch: &mut TinyBatch, slots: &[usize], answers: &mut Answers) {
        let tiny = self.tiny.as_mut().expect("only then are lanes taken");
        let image_rows = if self.columns.has_cells() { LANES } else { 0 };
        tiny.find(batch, Wanted { image_rows, ..self.wanted });
        set_lanes(slots, tiny.counts.map(|regions| Value::of(regions.into())), answers);
        if self.wanted.areas {
            for (lane, &slot) in slots.iter().enumerate() {
                set_columns(self.columns, tiny.of(lane), slot, answers);
            }
        }
    }

    fn reduce(&mut self, rows: &Grid, _: Seams, each: &mut dyn FnMut(Part)) -> bool {
        // The reader sets marked cells in the whole grid.
        !(self.wanted.needs_places() || self.columns.has_cells() || self.selection.must_hold_a_mark)
            && Part::if_narrow(self.level, rows, each)
    }

    fn join(&mut self, parts: &mut Parts, rest: &Map, _: &mut Answers) -> Joined {
        let mut map = Map::new(parts.take_transposed());
        map.values.copy_transposed(&rest.values, map.grid.rows());
        Joined::Transposed(map)
    }
}

/// Fills the columns that need nothing but a grid's regions.
#[inline]
fn set_columns(
    columns: Columns,
    regions: impl Iterator<Item = Region> + Clone,
    index: usize,
    answers: &mut Answers,
) {
    let areas = regions.clone().map(|region| region.area);
    if columns.has(Column::Sizes) {
        answers.sizes.set(index, |all| all.extend(areas.clone()));
        answers.sizes.get_mut(index).sort_unstable_by(|a, b| b.cmp(a));
    }
    if columns.has(Column::SizeRange) {
        let [largest, smallest] = [areas.clone().max(), areas.min()].map(Option::unwrap_or_default);
        answers.size_ranges.set(index, SizeRange { largest, smallest });
    }
    if columns.has(Column::Area) || columns.has(Column::PerimeterSums) {
        answers.sums.set(index, Sums::of(regions.clone()));
    }
    if columns.has_table() {
        answers.regions.set(index, |all| {
            reserve(all, regions.size_hint().0);
            all.extend(regions);
        });
    }
}

#[inline]
fn has_any(columns: Columns, some: &[Column]) -> bool {
    some.iter().any(|&column| columns.has(column))
}
