//! The library's face of `gen`.

use std::ops::RangeInclusive;

use super::messages::{Error, public};
use crate::generate::{self, Pattern, Recipe, Shape, Share};
use crate::grid::Map;
use crate::problem::{Problem, Rules};

/// The grids that `gridmill gen` makes from a seed, each of which can be had without the others.
/// They are the same on every machine, and in every later release.
///
/// ```
/// use gridmill::{Generator, Pattern, Problem};
///
/// let mazes = Generator::new(Problem::Path, 7).size(21..=21, 1..=50)?.pattern(Pattern::Maze)?;
/// let map = mazes.map(1_000_000);
/// assert_eq!((map.walls().rows(), map.targets().count()), (21, 1));
/// assert_eq!(map, mazes.map(1_000_000));
/// # Ok::<(), gridmill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    seed: u64,
    shape: Shape,
    recipe: Recipe,
}

impl Generator {
    /// Grids of all patterns and sizes that the problem's statement allows.
    pub fn new(problem: Problem, seed: u64) -> Self {
        let shape = Shape::default();
        let recipe =
            Recipe::new(Rules::standard(problem), &shape).expect("the defaults fit together");
        Self { seed, shape, recipe }
    }

    /// The least and the most rows and columns, as `--rows` and `--cols`.
    ///
    /// # Errors
    /// If a range is empty or holds 0, or no such grid could be legal or fit in memory.
    pub fn size(
        mut self,
        rows: RangeInclusive<usize>,
        cols: RangeInclusive<usize>,
    ) -> Result<Self, Error> {
        if [&rows, &cols].iter().any(|sides| sides.is_empty() || sides.contains(&0)) {
            return Err(Error::Options("size() needs rising ranges from 1 on".into()));
        }
        (self.shape.rows, self.shape.cols) = (Some(rows), Some(cols));
        self.checked()
    }

    /// What the grids look like, as `--pattern`.
    ///
    /// # Errors
    /// If the settings no longer fit together.
    pub fn pattern(mut self, pattern: Pattern) -> Result<Self, Error> {
        self.shape.patterns = vec![pattern];
        self.checked()
    }

    /// The share of set cells in noise and caves, as `--density`.
    ///
    /// ```
    /// use gridmill::{Generator, Grid, Pattern, Problem};
    ///
    /// let noise = Generator::new(Problem::Count, 1).size(20..=20, 20..=20)?.pattern(Pattern::Noise)?;
    /// let full = noise.density(1.0)?.strict(false)?.map(0);
    /// assert_eq!(*full.walls(), Grid::from_fn(20, 20, |_, _| true));
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless it is from 0 to 1.
    pub fn density(mut self, share: f64) -> Result<Self, Error> {
        let refusal = || Error::Options("density() needs a share from 0 to 1".into());
        let share = Share::from_float(share).ok_or_else(refusal)?;
        self.shape.density = Some(share..=share);
        self.checked()
    }

    /// With `false`, regions may have any size and maps any targets, as with `--no-strict`.
    ///
    /// # Errors
    /// If the settings no longer fit together.
    pub fn strict(mut self, keeps_to_the_statement: bool) -> Result<Self, Error> {
        self.shape.no_strict = !keeps_to_the_statement;
        self.checked()
    }

    /// Grid number `index`, from 0. For `Count`, the filled cells are [`Map::walls`].
    pub fn map(&self, index: u64) -> Map {
        let mut map = Map::default();
        generate::Sequence::new(&self.recipe, self.seed).fill(index, &mut map);
        map
    }

    fn checked(self) -> Result<Self, Error> {
        Ok(Self { recipe: Recipe::new(self.recipe.rules, &self.shape).map_err(public)?, ..self })
    }
}
