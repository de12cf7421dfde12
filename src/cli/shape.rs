//! The options that shape a grid, shared by the commands that make grids.

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::Args;

use super::failure::Failure;
use crate::generate::{InstanceMaker, Pattern, Recipe, Shape, Share};
use crate::problem::described::Description;
use crate::problem::{Bounds, Rules};
use crate::stress::InputSpace;

// What the statement bounds, and so what a sibling problem may change.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Shape")]
pub(super) struct BoundArgs {
    /// Rows of a grid: a number, or a range with both ends included [default: the problem's, or 1..100]
    #[arg(long, value_name = "N|A..B", value_parser = sides)]
    pub rows: Option<RangeInclusive<usize>>,

    /// Columns of a grid, likewise
    #[arg(long, value_name = "N|A..B", value_parser = sides)]
    pub cols: Option<RangeInclusive<usize>>,

    /// An input is one grid, with no terminator
    #[arg(long)]
    pub single: bool,

    /// Lift the limits on what an input holds, as on a deposit's size, a map's targets or a wall at its start
    #[arg(long)]
    pub no_strict: bool,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Shape")]
pub(super) struct ShapeArgs {
    #[command(flatten)]
    bounds: BoundArgs,

    /// What the grids look like; several patterns take turns [default: mixed]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pattern: Vec<Pattern>,

    /// The share of filled cells or walls in noise and caves: 0.4, or a range such as 0.1..0.9
    #[arg(long, value_name = "P|A..B", value_parser = shares)]
    density: Option<RangeInclusive<Share>>,

    /// The side of the squares that noise is made of [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    grain: Option<u32>,
}

impl BoundArgs {
    pub fn bounds(&self) -> Bounds {
        let Self { rows, cols, single, no_strict } = self.clone();
        Bounds { rows, cols, single, no_strict }
    }
}

impl ShapeArgs {
    pub fn shape(&self) -> Shape {
        Shape {
            rows: self.bounds.rows.clone(),
            cols: self.bounds.cols.clone(),
            density: self.density.clone(),
            patterns: self.pattern.clone(),
            grain: self.grain.map(|grain| grain as usize),
            no_strict: self.bounds.no_strict,
            single: self.bounds.single,
        }
    }

    /// The caller shows the recipe's notes.
    pub fn recipe(&self, rules: Rules) -> Result<Recipe, Failure> {
        Ok(Recipe::new(rules, &self.shape())?)
    }
}

/// The inputs of a problem that has this `description`, or else these `rules`.
pub(super) fn space(
    description: Option<Description>,
    rules: impl FnOnce() -> Result<Rules, Failure>,
    shape: Shape,
) -> Result<InputSpace, Failure> {
    Ok(match description {
        Some(it) => InputSpace::Described(Box::new(InstanceMaker::new(it, &shape)?)),
        None => InputSpace::Maps(Box::new(Recipe::new(rules()?, &shape)?), shape),
    })
}

fn sides(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    range(text)
        .filter(|sides| *sides.start() > 0)
        .ok_or("expected a number from 1, such as 50, or a rising range, such as 1..100")
}

fn shares(text: &str) -> Result<RangeInclusive<Share>, &'static str> {
    range(text).ok_or("expected a share from 0 to 1, such as 0.4, or a rising range: 0.1..0.9")
}

fn range<T: FromStr + Ord>(text: &str) -> Option<RangeInclusive<T>> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let most = most.strip_prefix('=').filter(|_| most != text).unwrap_or(most);
    Some(least.parse().ok()?..=most.parse().ok()?).filter(|range| !range.is_empty())
}
