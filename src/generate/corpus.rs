//! A run of grids and their answers, made in parallel and delivered in order.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Mutex;

use super::exhaustive::Exhaustive;
use super::recipe::Recipe;
use super::sequence::Sequence;
use super::test_file::TestFile;
use crate::grid::Map;
use crate::io::compress::{Compression, Compressor};
use crate::ordered;
use crate::solve::Solver;
use crate::write::answers::write_worded;
use crate::write::numbers::lines;

/// The most bytes of text, or of large grids' bits, that wait to be written.
const WINDOW_BYTES: usize = 8 << 20;

/// A batch's text should stay in the processor's cache from being made to being written.
const BATCH_BYTES: Range<usize> = 128 << 10..1 << 20;

/// Grids that are made together: enough to keep the repair's lanes busy.
const GROUP: usize = 128;

/// Where grid k comes from.
#[derive(Clone, Copy)]
pub(crate) enum GridSource<'a> {
    Seed(u64),
    Every(&'a Exhaustive),
    Test(TestFile),
}

/// One whole input.
#[derive(Clone)]
pub(crate) struct Corpus<'a> {
    pub recipe: &'a Recipe,
    pub source: GridSource<'a>,
    pub indices: Range<u64>,
    /// Ends the corpus with the grid that brings it to this many bytes, before compression.
    pub bytes: Option<u64>,
    pub compression: Compression,
    /// `None` if no answers are wanted.
    pub answers: Option<Compression>,
}

/// The next bytes of both files, ready to be written.
pub(crate) struct Portion<'a> {
    pub input: &'a [u8],
    pub answers: &'a [u8],
    pub written: Written,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Written {
    pub grids: u64,
    /// Grids that had to be repaired to keep to the statement.
    pub repaired: u64,
    /// Of the input, before compression.
    pub bytes: u64,
}

impl std::ops::AddAssign for Written {
    fn add_assign(&mut self, more: Self) {
        self.grids += more.grids;
        self.repaired += more.repaired;
        self.bytes += more.bytes;
    }
}

/// Text for some grids in a row.
#[derive(Default)]
struct TextBatch {
    input: Vec<u8>,
    answers: Vec<u8>,
    /// The grids that end in this batch.
    ends: Vec<End>,
    /// Scratch memory for a group of grids, each with whether it was repaired.
    maps: Vec<(Map, bool)>,
    input_compressor: Compressor,
    answer_compressor: Compressor,
}

struct End {
    input: usize,
    answers: usize,
    is_repaired: bool,
}

enum CorpusEnd<E> {
    LongEnough,
    Failed(E),
}

impl<'a> Corpus<'a> {
    /// These grids of a seed, unpacked and without answers.
    pub fn new(recipe: &'a Recipe, seed: u64, indices: Range<u64>) -> Self {
        let source = GridSource::Seed(seed);
        Self {
            recipe,
            source,
            indices,
            bytes: None,
            compression: Compression::Plain,
            answers: None,
        }
    }

    /// Part `part` (from 1) of `parts` runs of nearly equal length.
    pub fn shard(self, part: u64, parts: u64) -> Self {
        let (first, len) = (self.indices.start, u128::from(self.indices.end - self.indices.start));
        let edge = |part: u64| first + (len * u128::from(part) / u128::from(parts)) as u64;
        Self { indices: edge(part - 1)..edge(part), ..self }
    }

    /// Makes the corpus on the current rayon pool. Stops at the first error.
    pub fn make<E>(&self, deliver: impl FnMut(Portion) -> Result<(), E>) -> Result<Written, E> {
        let per_task = WINDOW_BYTES / self.most_tasks();
        self.make_in_batches(per_task.clamp(BATCH_BYTES.start, BATCH_BYTES.end), deliver)
    }

    pub(super) fn make_in_batches<E>(
        &self,
        batch_bytes: usize,
        deliver: impl FnMut(Portion) -> Result<(), E>,
    ) -> Result<Written, E> {
        let mut whole = self.clone();
        if self.bytes.is_some() && self.recipe.rules.dialect.is_counted() {
            // The number of grids comes first, and only making them shows it.
            let draft = Self { compression: Compression::Plain, answers: None, ..self.clone() };
            let Ok(draft) = draft.make_after(Vec::new(), batch_bytes, |_| Ok::<_, Infallible>(()));
            (whole.indices.end, whole.bytes) = (self.indices.start + draft.grids, None);
        }
        let (writer, size) = (self.recipe.writer(), self.recipe.largest_size());
        if let Some(bytes) = whole.bytes.take_if(|_| self.recipe.is_npy()) {
            let cells = bytes.saturating_sub(writer.opening(0, size).len() as u64);
            whole.indices.end = self.indices.start
                + cells.div_ceil((size.0 * size.1 * writer.number_bytes()) as u64).max(1);
        }
        let opening = writer.opening(whole.indices.end - whole.indices.start, size);
        whole.make_after(opening, batch_bytes, deliver)
    }

    fn make_after<E>(
        &self,
        opening: Vec<u8>,
        batch_bytes: usize,
        mut deliver: impl FnMut(Portion) -> Result<(), E>,
    ) -> Result<Written, E> {
        let mut total = Written::default();
        let mut send = |batch: &TextBatch| {
            let piece = batch.piece();
            total += piece.written;
            deliver(piece)
        };
        if !opening.is_empty() {
            let mut opening = TextBatch { input: opening, ..TextBatch::default() };
            self.compress(&mut opening);
            send(&opening)?;
        }
        let writer = self.recipe.writer();
        let mut room =
            self.bytes.map_or(u64::MAX, |all| all.saturating_sub(writer.end().len() as u64));
        let send_what_fits = |batch: &mut TextBatch| {
            let last = batch.ends.iter().position(|end| end.input as u64 >= room);
            if let Some(last) = last {
                batch.truncate(last);
                self.compress(batch);
            }
            room = room.saturating_sub(batch.input.len() as u64);
            send(batch).map_err(CorpusEnd::Failed)?;
            last.map_or(Ok(()), |_| Err(CorpusEnd::LongEnough))
        };
        let (rows, cols) = self.recipe.largest_size();
        let grid_bytes = writer.most_bytes(rows, cols);
        let outcome = if grid_bytes <= 4 * batch_bytes {
            self.many_a_batch(batch_bytes, grid_bytes, send_what_fits)
        } else {
            self.each_in_bands(batch_bytes, send_what_fits)
        };
        if let Err(CorpusEnd::Failed(error)) = outcome {
            return Err(error);
        }
        // Sent even if empty: an archive needs at least one member.
        let mut ending = TextBatch { input: writer.end().to_vec(), ..TextBatch::default() };
        self.compress(&mut ending);
        send(&ending)?;
        Ok(total)
    }

    fn many_a_batch<E>(
        &self,
        batch_bytes: usize,
        grid_bytes: usize,
        mut send: impl FnMut(&mut TextBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        let grids = (batch_bytes / grid_bytes).max(1);
        let spare: Mutex<Vec<TextBatch>> = Mutex::default();
        let spare = || ordered::locked(&spare);
        let work = |first: u64| {
            let mut batch = spare().pop().unwrap_or_default();
            batch.clear();
            let (mut maps, mut solver) = (std::mem::take(&mut batch.maps), self.solver());
            let end = self.indices.end.min(first.saturating_add(grids as u64));
            for first in (first..end).step_by(GROUP) {
                maps.resize_with((end - first).min(GROUP as u64) as usize, Default::default);
                self.fill_all(first, &mut maps);
                for (index, (map, is_repaired)) in (first..end).zip(&maps) {
                    batch.input.extend(self.before(index));
                    self.recipe.writer().grid(map, &mut batch.input);
                    self.answer(solver.as_mut(), index, map, &mut batch.answers);
                    batch.end_grid(*is_repaired);
                }
            }
            batch.maps = maps;
            self.compress(&mut batch);
            batch
        };
        let in_flight = self.tasks_of(grids * grid_bytes);
        ordered::for_each(self.indices.clone().step_by(grids), in_flight, work, |mut batch| {
            send(&mut batch)?;
            spare().push(batch);
            Ok(())
        })
    }

    /// A large grid waits as bits, and is never held whole as text.
    fn each_in_bands<E>(
        &self,
        batch_bytes: usize,
        mut send: impl FnMut(&mut TextBatch) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |index| {
            let mut map = Map::default();
            let is_repaired = self.fill(index, &mut map);
            let mut answer = Vec::new();
            self.answer(self.solver().as_mut(), index, &map, &mut answer);
            (index, answer, is_repaired, map)
        };
        let (writer, mut batch) = (self.recipe.writer(), TextBatch::default());
        let (rows, cols) = self.recipe.largest_size();
        let members = if writer.has_choices() { 2 * cols } else { 0 };
        let in_flight = self.tasks_of(rows * (cols / 8 + 8 + members));
        ordered::for_each(
            self.indices.clone(),
            in_flight,
            work,
            |(index, answer, is_repaired, map)| {
                let rows = map.grid.rows();
                let band = (batch_bytes / writer.most_bytes(1, map.grid.cols())).max(1);
                for first in (0..rows).step_by(band) {
                    batch.clear();
                    batch.input.extend(if first == 0 { self.before(index) } else { b"" });
                    writer.band(&map, first..rows.min(first + band), &mut batch.input);
                    if first + band >= rows {
                        batch.answers.extend(&answer);
                        batch.end_grid(is_repaired);
                    }
                    self.compress(&mut batch);
                    send(&mut batch)?;
                }
                Ok(())
            },
        )
    }

    fn most_tasks(&self) -> usize {
        4 * rayon::current_num_threads()
    }

    /// How many results of this size may be in flight.
    fn tasks_of(&self, bytes: usize) -> usize {
        // Compressors have large tables of their own.
        let compressor = if self.compression == Compression::Plain { 0 } else { 256 << 10 };
        (WINDOW_BYTES / (bytes + compressor)).clamp(2, self.most_tasks())
    }

    fn fill_all(&self, first: u64, maps: &mut [(Map, bool)]) {
        if let GridSource::Seed(seed) = self.source {
            return Sequence::new(self.recipe, seed).fill_all(first, maps);
        }
        for ((map, is_repaired), index) in maps.iter_mut().zip(first..=u64::MAX) {
            *is_repaired = self.fill(index, map);
        }
    }

    fn fill(&self, index: u64, map: &mut Map) -> bool {
        match self.source {
            GridSource::Seed(seed) => Sequence::new(self.recipe, seed).fill(index, map),
            GridSource::Test(file) => file.fill(self.recipe, index, map),
            GridSource::Every(all) => {
                all.fill(index, map);
                false
            }
        }
    }

    fn before(&self, index: u64) -> &'static [u8] {
        if index == self.indices.start { b"" } else { self.recipe.writer().between() }
    }

    fn solver(&self) -> Option<Solver> {
        let rules = &self.recipe.rules;
        self.answers.map(|_| Solver::new(rules))
    }

    /// Appends the answer to grid `index`, as `solve` gives it for this input.
    fn answer(&self, solver: Option<&mut Solver>, index: u64, map: &Map, out: &mut Vec<u8>) {
        let (rules, Some(solver)) = (&self.recipe.rules, solver) else { return };
        if rules.output.is_a_bare_number() {
            return lines(&[solver.value(map)], out);
        }
        let answers = solver.answers(std::slice::from_ref(map));
        write_worded(&rules.output, &answers, Some(index - self.indices.start), out);
    }

    fn compress(&self, batch: &mut TextBatch) {
        batch.input_compressor.compress(self.compression, &batch.input);
        batch.answer_compressor.compress(self.answers.unwrap_or_default(), &batch.answers);
    }
}

impl TextBatch {
    fn clear(&mut self) {
        self.input.clear();
        self.answers.clear();
        self.ends.clear();
    }

    fn end_grid(&mut self, is_repaired: bool) {
        self.ends.push(End { input: self.input.len(), answers: self.answers.len(), is_repaired });
    }

    /// Drops the grids after number `last`.
    fn truncate(&mut self, last: usize) {
        self.input.truncate(self.ends[last].input);
        self.answers.truncate(self.ends[last].answers);
        self.ends.truncate(last + 1);
    }

    fn piece(&self) -> Portion<'_> {
        let repaired = self.ends.iter().filter(|end| end.is_repaired).count() as u64;
        Portion {
            input: self.input_compressor.result(&self.input),
            answers: self.answer_compressor.result(&self.answers),
            written: Written {
                grids: self.ends.len() as u64,
                repaired,
                bytes: self.input.len() as u64,
            },
        }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::super::Shape;
    use super::super::tests::{all_rules, grids};
    use super::*;

    fn made(corpus: &Corpus, batch_bytes: usize) -> (Vec<u8>, String, Written) {
        let (mut input, mut answers) = (Vec::new(), Vec::new());
        let written = corpus.make_in_batches(batch_bytes, |piece| {
            input.extend(piece.input);
            answers.extend(piece.answers);
            Ok::<(), ()>(())
        });
        (input, String::from_utf8(answers).unwrap(), written.unwrap())
    }

    #[test]
    fn batches_and_bands_give_the_plain_writer_and_solver_s_text() {
        for (seed, rules) in (0..).zip(all_rules()) {
            let shape = Shape { rows: Some(1..=30), cols: Some(1..=70), ..Shape::default() };
            let recipe = Recipe::new(rules.clone(), &shape).unwrap();
            let maps = grids(&recipe, seed, 50);
            let solve = |map| format!("{}\n", rules.solve_by_reference(map));
            let whole =
                Corpus { answers: Some(Compression::Plain), ..Corpus::new(&recipe, seed, 0..50) };
            // One byte more than 30 grids have must end the corpus with the 31st.
            let bytes = Some(recipe.writer().input(&maps[..30]).len() as u64 + 1);
            let cut = Corpus { indices: 0..u64::MAX, bytes, ..whole.clone() };
            for batch_bytes in [1, 300, 5000, 1 << 16] {
                for (corpus, maps) in [(&whole, &maps[..]), (&cut, &maps[..31])] {
                    let (input, answers, written) = made(corpus, batch_bytes);
                    assert_eq!(input, recipe.writer().input(maps));
                    assert_eq!(answers, maps.iter().map(solve).collect::<String>());
                    assert_eq!(
                        (written.grids, written.bytes),
                        (maps.len() as u64, input.len() as u64)
                    );
                }
            }
        }
    }
}
