//! The fast solver for any question: one grid, a batch of tiny ones, or a large one in parts.

use std::sync::{Arc, Mutex};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16};

use super::answers::{Answers, Value};
use super::count::{Seams, TinyRegions};
use super::count_solver::CountSolver;
use super::parts::{Joined, Part, Parts, Unsolved};
use super::path_solver::PathSolver;
use super::question_solver::QuestionSolver;
use super::region_solver::RegionSolver;
use crate::fast_paths::FastPath;
use crate::grid::tiny_batch::{LANES, TinyBatch};
use crate::grid::{Grid, Map, Neighbourhood, Record};
use crate::ordered::locked;
use crate::problem::{Columns, Question, Rules};
use crate::simd::Level;

/// Storage of images that have been used. Fresh memory would cost more than labelling it.
pub(crate) type SpareImages = Arc<Mutex<Vec<Vec<u32>>>>;

/// Reusable from grid to grid.
pub(crate) struct Solver {
    question: Box<dyn QuestionSolver>,
    /// Whether tiny grids may go into the batch.
    pub takes_lanes: bool,
    has_image: bool,
    level: Level,
    /// Whoever adds grids to it calls [`Self::submit_tiny`] next.
    pub batch: TinyBatch,
    /// The index of each submitted lane's answer, with room to spare.
    slots: [usize; 2 * LANES],
    submitted: usize,
    pub spare_images: SpareImages,
}

impl Solver {
    /// For the columns that the rules' answers show.
    pub fn new(rules: &Rules) -> Self {
        Self::for_columns(rules, rules.output.columns(), Level::new())
    }

    pub fn for_columns(rules: &Rules, columns: Columns, level: Level) -> Self {
        let around @ Neighbourhood { connectivity, wrap } = rules.neighbourhood();
        let question: Box<dyn QuestionSolver> = match rules.question {
            Question::Count(selection) if RegionSolver::is_needed(&selection, wrap, columns) => {
                Box::new(RegionSolver::new(selection, around, columns, level))
            }
            Question::Count(_) => Box::new(CountSolver::new(connectivity, columns, level)),
            Question::Path(search) => Box::new(PathSolver::new(search, around, columns, level)),
        };
        Self {
            takes_lanes: question.takes_lanes() && !columns.has_cells(),
            question,
            has_image: columns.has_image(),
            level,
            batch: TinyBatch::default(),
            slots: [0; _],
            submitted: 0,
            spare_images: SpareImages::default(),
        }
    }

    /// Lets the current rayon pool help with a large grid.
    pub fn share_with_the_pool(&mut self) {
        self.question.share_with_the_pool();
    }

    /// The answer without any column.
    pub fn value(&mut self, map: &Map) -> Value {
        self.question.value(map)
    }

    /// The answers with their columns, just as the pipeline gives them.
    pub fn answers(&mut self, maps: &[Map]) -> Answers {
        let mut answers = Answers::default();
        maps.iter().for_each(|map| self.submit(map, &mut answers));
        self.flush(&mut answers);
        answers
    }

    /// Gives a map's answer its place, for [`Self::finish`] to fill in. A tiny map must go through
    /// [`Self::submit`] instead, or its route could differ with the chunks.
    pub fn put_off(&self, map: Map, answers: &mut Answers) -> Unsolved {
        Unsolved { index: self.reserve(&map.grid, answers), map, is_transposed: false }
    }

    pub fn finish(&mut self, unsolved: &Unsolved, answers: &mut Answers) {
        let Unsolved { map, index, is_transposed } = unsolved;
        match is_transposed {
            true => self.question.solve_transposed(map, *index, answers),
            false => self.solve(map, *index, answers),
        }
    }

    #[inline]
    fn reserve(&self, grid: &Grid, answers: &mut Answers) -> usize {
        let index = answers.reserve();
        if self.has_image {
            answers.images.reserve(index, grid.rows(), grid.cols());
        }
        index
    }

    fn solve(&mut self, map: &Map, index: usize, answers: &mut Answers) {
        if !self.has_image {
            return self.question.solve(map, index, answers, None);
        }
        let mut images = std::mem::take(&mut answers.images);
        if images.storage.is_empty() {
            images.storage = locked(&self.spare_images).pop().unwrap_or_default();
        }
        self.question.solve(map, index, answers, images.get_mut(index));
        answers.images = images;
    }

    /// Adds the map's answer, which is valid only after [`Self::flush`].
    #[inline]
    pub fn submit(&mut self, map: &Map, answers: &mut Answers) {
        if !self.takes_lanes || !TinyBatch::fits(map.grid.rows(), map.grid.cols()) {
            return self.solve(map, self.reserve(&map.grid, answers), answers);
        }
        self.submit_lane(map, answers);
    }

    /// Like [`Self::submit`] for a map that fits a lane. Images come only from [`Self::tiny_regions`].
    #[inline]
    pub fn submit_lane(&mut self, map: &Map, answers: &mut Answers) {
        let lane = self.batch.add(&map.grid);
        self.batch.starts.set(lane, map.start);
        match map.targets.only() {
            Some(target) => self.batch.targets.set(lane, target),
            None if map.targets.is_empty() => {}
            None => map.targets().for_each(|target| self.batch.targets.set(lane, target)),
        }
        self.reserve_lanes(answers);
    }

    /// The regions of the batch that was solved last. `None` if they are never found that way.
    pub fn tiny_regions(&self) -> Option<&TinyRegions> {
        self.question.tiny_regions()
    }

    /// The cells of the regions of `map`, which was submitted last. The columns have those.
    pub fn kept_cells(&mut self, map: &Map) -> &mut Grid {
        self.question.kept_cells(map).expect("the question has regions")
    }

    /// Like [`Self::submit`], with the image into the caller's memory.
    pub fn submit_with_image(&mut self, map: &Map, answers: &mut Answers, image: &mut [u32]) {
        self.question.solve(map, answers.reserve(), answers, Some(image));
    }

    /// The records of the grids that were added to the batch directly, and are not submitted yet.
    pub fn tiny_records(&self) -> impl Iterator<Item = Record> {
        (self.submitted..self.batch.used).map(|lane| self.batch.record(lane))
    }

    /// Like [`Self::submit`] for the grids that were added to the batch directly, each with its start
    /// in the first cell. Returns their cells.
    #[inline]
    pub fn submit_tiny(&mut self, answers: &mut Answers) -> u64 {
        FastPath::TinyReader.count(self.batch.used - self.submitted);
        dispatch!(self.level, simd => {
            let heights = self.batch.heights_of(simd, self.submitted..self.batch.used);
            (self.batch.starts.row(simd, 0) | heights.min(1)).store_array(&mut self.batch.starts.rows[0]);
            let cells = (heights * u16x16::load_array_ref(simd, &self.batch.widths)).reduce_sum();
            self.reserve_lanes(answers);
            cells.into()
        })
    }

    #[inline(always)]
    fn reserve_lanes(&mut self, answers: &mut Answers) {
        let (first, values) = (self.submitted, &mut answers.values);
        let (slot, added) = (values.len(), self.batch.used - first);
        // Copies of a fixed length need no call and no loop.
        self.slots[first..][..LANES]
            .copy_from_slice(&std::array::from_fn::<_, LANES, _>(|at| slot + at));
        values.extend_from_slice(&[Value::default(); LANES]);
        values.truncate(slot + added);
        self.submitted = self.batch.used;
        if self.submitted == LANES {
            self.flush(answers);
        }
    }

    /// Fills in the answers of the tiny grids that wait.
    pub fn flush(&mut self, answers: &mut Answers) {
        if self.submitted > 0 {
            let slots = &self.slots[..std::mem::take(&mut self.submitted)];
            FastPath::Lanes.count(slots.len());
            self.question.solve_lanes(&mut self.batch, slots, answers);
        }
    }

    /// The fewest rows that are worth a part of their own. Each part costs a seam.
    pub fn least_rows_a_part(&self) -> usize {
        self.question.least_rows_a_part()
    }

    /// Gives some rows of a larger grid to `each` as parts, and returns true; or false if they must
    /// be kept as they are. That choice is the same for all rows of a grid.
    pub fn reduce(&mut self, rows: &Grid, seams: Seams, each: &mut dyn FnMut(Part)) -> bool {
        self.question.reduce(rows, seams, each)
    }

    /// Takes all of a grid's parts, and adds its answer, or else returns what is left to do. Only
    /// the starts, the targets and the values of `rest` count.
    pub fn join(
        &mut self,
        parts: &mut Parts,
        rest: &Map,
        answers: &mut Answers,
    ) -> Option<Unsolved> {
        FastPath::Parts.count(1);
        match self.question.join(parts, rest, answers) {
            Joined::Answered => {}
            Joined::Upright(map) => self.submit(&map, answers),
            Joined::Transposed(map) => {
                return Some(Unsolved { is_transposed: true, ..self.put_off(map, answers) });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Column, Problem};
    use crate::{samples, simd};

    fn assert_agrees(problem: Problem, maps: &[Map]) {
        for connectivity in samples::CONNECTIVITIES {
            let rules = Rules { connectivity, ..Rules::standard(problem) };
            let expected: Vec<_> = maps.iter().map(|map| rules.solve_by_reference(map)).collect();
            for level in simd::levels() {
                let answers = Solver::for_columns(&rules, Columns::default(), level).answers(maps);
                for ((map, value), expected) in maps.iter().zip(answers.values).zip(&expected) {
                    assert_eq!(value, *expected, "{connectivity:?} {level:?} {map:?}");
                }
            }
        }
    }

    #[test]
    fn lanes_agree_with_the_reference_among_larger_grids() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut maps = vec![];
        for _ in 0..5000 {
            let (rows, cols) = (rng.usize(1..=18), rng.usize(1..=18));
            let grid = samples::any(&mut rng, rows, cols);
            maps.push(samples::marked(&mut rng, grid));
        }
        assert_agrees(Problem::Count, &maps);
        assert_agrees(Problem::Path, &maps);
    }

    #[test]
    fn the_steps_are_the_same_beside_an_image_of_distances() {
        let (rng, rules) = (&mut fastrand::Rng::with_seed(3), Rules::standard(Problem::Path));
        let columns = Columns::default().with(Column::Distances);
        let mut solver = Solver::for_columns(&rules, columns, Level::new());
        for _ in 0..1000 {
            let (rows, cols) = (rng.usize(1..20), rng.usize(1..20));
            let grid = samples::any(rng, rows, cols);
            let map = samples::marked(rng, grid);
            let steps = solver.answers(std::slice::from_ref(&map)).values;
            assert_eq!(steps, [rules.solve_by_reference(&map)], "{map:?}");
        }
    }

    #[test]
    fn lanes_agree_on_every_grid_up_to_four_by_four() {
        let mut rng = fastrand::Rng::with_seed(2);
        let maps: Vec<_> =
            samples::all_up_to_4x4().map(|grid| samples::marked(&mut rng, grid)).collect();
        assert_agrees(Problem::Count, &maps);
        assert_agrees(Problem::Path, &maps);
    }
}
