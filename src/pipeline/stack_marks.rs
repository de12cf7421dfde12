//! Giving a stack's maps the starts and targets that come beside it.

use crate::grid::{Map, Marks};
use crate::problem::{Problem, Rules};
use crate::read::{GridBuilder, Packer, ParseError, Place, Places};
use crate::simd::Level;

/// For regions, the targets are the cells to hold.
#[derive(Clone, Copy, Default)]
pub(crate) struct GivenMarks<'a> {
    pub starts: Option<Places<'a>>,
    pub targets: Option<Places<'a>>,
}

/// One thread's scratch memory.
#[derive(Default)]
pub(super) struct Marker {
    /// For the starts and for the targets, whose masks may differ in their type.
    packers: [Option<Packer>; 2],
    mask: GridBuilder,
}

impl Marker {
    /// The places are known to fit.
    #[inline]
    pub fn mark(
        &mut self,
        given: &GivenMarks,
        grid: usize,
        map: &mut Map,
    ) -> Result<(), ParseError> {
        let cols = map.grid.cols();
        match given.starts {
            Some(Places::Each(places)) => map.start = place(places, grid),
            Some(mask) => self.fill(0, mask, grid, cols, map.starts.get_or_insert_default())?,
            None => {}
        }
        given.targets.map_or(Ok(()), |places| self.fill(1, places, grid, cols, &mut map.targets))
    }

    fn fill(
        &mut self,
        packer: usize,
        places: Places,
        grid: usize,
        cols: usize,
        marks: &mut Marks,
    ) -> Result<(), ParseError> {
        marks.clear();
        let mask = match places {
            Places::Each(places) => {
                marks.add(place(places, grid), cols);
                return Ok(());
            }
            Places::Mask(mask) => mask,
        };
        self.packers[packer].take_if(|packer| packer.element != mask.element);
        let packer = self.packers[packer].get_or_insert_with(|| {
            let mut alphabet = Rules::standard(Problem::Count).dialect.alphabet;
            alphabet.read_binary_numbers();
            Packer::new(mask.element, alphabet, Some(Level::new()))
        });
        let grid = grid % mask.grids();
        self.mask.open(Place::default(), mask.rows(), cols);
        packer.append(mask, grid, 0..mask.rows(), &mut self.mask).map_err(|cell| {
            let index = mask.index(grid, cell.row, cell.col);
            let mut error = cell.error(Place::default(), &index, &packer.alphabet);
            error.cause = error.cause.and(", in the mask");
            error
        })?;
        marks.set_to(&self.mask.map.grid);
        Ok(())
    }
}

fn place(places: &[(usize, usize)], grid: usize) -> (usize, usize) {
    *places.get(grid).unwrap_or(&places[0])
}
