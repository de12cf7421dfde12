//! The cells that `gen` writes into a `.npy` file, written into the caller's memory.

use rayon::prelude::*;

use super::messages::{Failure, choice, keyword};
use crate::cancel::checkpoint;
use crate::generate::{Recipe, Sequence, Shape, Share};
use crate::grid::Map;
use crate::problem::{Format, Request, Rules};

/// About the cells of one job. A cell takes up to some tens of nanoseconds.
const CELLS_A_JOB: usize = 1 << 17;

/// Each is `gen`'s option of that name.
#[derive(Debug)]
#[expect(missing_docs)]
pub struct Wishes<'a> {
    pub problem: &'a str,
    pub rows: usize,
    pub cols: usize,
    pub seed: u64,
    pub pattern: &'a str,
    pub density: Option<(f64, f64)>,
    pub grain: Option<usize>,
    pub strict: bool,
}

/// Wishes that are known to fit together.
#[derive(Debug)]
pub struct Generation {
    recipe: Recipe,
    seed: u64,
    cells: usize,
}

impl Generation {
    /// The sides and the grain are 1 or more.
    pub fn new(wishes: &Wishes) -> Result<Self, Failure> {
        let Wishes { rows, cols, seed, grain, .. } = *wishes;
        let density = wishes.density.map(|(least, most)| {
            let range = Share::from_float(least).zip(Share::from_float(most));
            let why = "density must be a share from 0 to 1, or a rising pair of those";
            range.filter(|it| it.0 <= it.1).ok_or_else(|| Failure::Value(why.into()))
        });
        let shape = Shape {
            rows: Some(rows..=rows),
            cols: Some(cols..=cols),
            density: density.transpose()?.map(|(least, most)| least..=most),
            patterns: vec![choice("pattern", wishes.pattern)?],
            grain,
            no_strict: !wishes.strict,
            single: false,
        };
        let request = Request { format: Some(Format::Npy), ..Request::default() };
        let rules = Rules::new(choice("problem", wishes.problem)?, &request);
        let recipe = rules.and_then(|rules| Recipe::new(rules, &shape)).map_err(Failure::of)?;
        Ok(Self { recipe, seed, cells: rows * cols })
    }

    /// Whether so many bytes are filled in a moment, with no pool.
    pub fn is_small(&self, bytes: usize) -> bool {
        bytes <= CELLS_A_JOB
    }

    /// Fills `out` with the first grids. Returns warnings if they are not quite what was wished.
    pub fn fill(&self, out: &mut [u8]) -> Vec<String> {
        let (grids, at_once) = (out.len() / self.cells, CELLS_A_JOB.div_ceil(self.cells));
        let repaired = match self.is_small(out.len()) {
            true => self.fill_from(0, out),
            false => (out.par_chunks_mut(at_once * self.cells).enumerate())
                .map(|(job, out)| self.fill_from(job * at_once, out))
                .sum(),
        };
        let repairs = (repaired > 0 && self.recipe.is_particular())
            .then(|| self.recipe.repair_note(repaired, grids as u64));
        self.recipe.idle_options().chain(repairs).map(|note| note.spelt(keyword)).collect()
    }

    /// Returns how many grids had to be repaired.
    fn fill_from(&self, first: usize, out: &mut [u8]) -> u64 {
        let (sequence, mut map) = (Sequence::new(&self.recipe, self.seed), Map::default());
        let (mut bytes, mut repaired) = (Vec::new(), 0);
        for (index, out) in (first as u64..).zip(out.chunks_mut(self.cells)) {
            checkpoint();
            repaired += u64::from(sequence.fill(index, &mut map));
            bytes.clear();
            self.recipe.writer().grid(&map, &mut bytes);
            out.copy_from_slice(&bytes);
        }
        repaired
    }
}
