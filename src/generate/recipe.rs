//! Which grids are wanted, and which are legal.

use std::ops::RangeInclusive;

use super::pattern::Pattern;
use super::random::Share;
use super::traits::{Subject, Traits};
use crate::error::{Error, counted};
use crate::grid::{Map, Position};
use crate::message::Setting::{self, Cols, Density, Grain, NoStrict, Rows};
use crate::message::{Message, message};
use crate::problem::{Bounds, Format, Limits, Rules, SIDES};
use crate::solve::count;
use crate::write::Writer;

/// The options that shape a grid, as a caller gave them; `None` or empty is the default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub rows: Option<RangeInclusive<usize>>,
    pub cols: Option<RangeInclusive<usize>>,
    pub density: Option<RangeInclusive<Share>>,
    pub patterns: Vec<Pattern>,
    pub grain: Option<usize>,
    pub no_strict: bool,
    pub single: bool,
}

/// Rules and a shape that are known to fit together.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub rules: Rules,
    /// The rules' limits, as the shape changes them. The sides begin where fixed ends fit.
    pub limits: Limits,
    pub traits: Traits,
    pub(super) density: Option<RangeInclusive<Share>>,
    /// Taken in turn; never empty.
    pub(super) patterns: Vec<Pattern>,
    pub(super) grain: Option<usize>,
    /// Whether a map may have any number of targets and a wall at its start.
    pub(super) no_strict: bool,
    writer: Writer,
    /// What shows that the user has another problem in mind than the one whose limits are assumed.
    limits_lifted_by: Option<&'static str>,
}

impl Recipe {
    pub fn new(rules: Rules, shape: &Shape) -> Result<Self, Error> {
        let limits = fitted_limits(&rules, shape)?;
        let departures = [
            (limits.rows.end().max(limits.cols.end()) > SIDES.end(), "sides over 100"),
            (rules.dialect.alphabet.is_own(), "own characters"),
            (rules.connectivity != rules.problem().facts().connectivity, "another connectivity"),
        ];
        let departure = departures.iter().find(|departure| departure.0 && limits.are_assumed);
        let patterns =
            if shape.patterns.is_empty() { &[Pattern::Mixed] } else { &shape.patterns[..] };
        Ok(Self {
            limits: Limits { deposit: limits.deposit.filter(|_| departure.is_none()), ..limits },
            traits: Traits::of(&rules),
            density: shape.density.clone(),
            patterns: patterns.to_vec(),
            grain: shape.grain,
            no_strict: shape.no_strict,
            writer: Writer::new(&rules, shape.single)?,
            limits_lifted_by: departure.map(|departure| departure.1),
            rules,
        })
    }

    pub fn is_npy(&self) -> bool {
        self.rules.dialect.format == Some(Format::Npy)
    }

    /// Turns this recipe's grids into an input.
    pub fn writer(&self) -> &Writer {
        &self.writer
    }

    /// What the user should know about how the options were taken.
    pub fn notes(&self) -> Vec<Message> {
        let mut notes = Vec::new();
        let has_an_effect = self.rules.limits.deposit.is_some()
            || self.limits.has_one_target && !self.rules.dialect.alphabet.has_many_starts();
        if let Some(cause) = self.limits_lifted_by.filter(|_| !self.no_strict && has_an_effect) {
            let effect = match self.rules.limits.deposit {
                Some(most) => format!("deposits may have over {most} cells"),
                None => "each map still has one target and an open start".into(),
            };
            notes.push(format!("with {cause}, the statement's limits are lifted; {effect}").into());
        }
        notes.extend(self.idle_options());
        notes
    }

    /// The options that were given, and that some pattern ignores.
    pub fn idle_options(&self) -> impl Iterator<Item = Message> {
        let takes_density = self.patterns.iter().all(|pattern| pattern.takes_density());
        let takes_grain = self.patterns.contains(&Pattern::Noise);
        let options = [
            (self.density.is_some() && !takes_density, Density, "patterns noise and caves"),
            (self.grain.is_some() && !takes_grain, Grain, "pattern noise"),
        ];
        options.into_iter().filter(|option| option.0).map(|(_, setting, patterns)| {
            message![setting, " shapes only the ", patterns, " (see ", Setting::Pattern, ")"]
        })
    }

    /// For `repaired` of so many grids.
    pub fn repair_note(&self, repaired: u64, grids: u64) -> Message {
        let share = format!("in {repaired} of {}, ", counted(grids, "grid"));
        match self.limits.deposit {
            Some(most) => {
                let what =
                    format!("deposits were cut down to {most} cells, which thins the pattern; ");
                message![share, what, NoStrict, " leaves it as it is"]
            }
            None => message![share, "walls were opened for a route or its start"],
        }
    }

    /// Whether the user chose a pattern or a density, and so would mind a repair.
    pub fn is_particular(&self) -> bool {
        self.density.is_some() || self.patterns != [Pattern::Mixed]
    }

    /// Whether a grid is a legal input.
    pub fn allows(&self, map: &Map) -> bool {
        let sizes = || count::reference::sizes(&map.grid, self.rules.connectivity);
        self.allows_size(map.grid.rows(), map.grid.cols())
            && self.limits.cells.violation(&self.rules.question, map).is_none()
            && match self.traits.subject {
                Subject::Regions => {
                    map.targets().all(|(row, col)| map.grid.get(row, col))
                        && self
                            .limits
                            .deposit
                            .is_none_or(|most| sizes().iter().all(|&size| size <= most))
                }
                Subject::Routes => self.allows_ends(map),
            }
    }

    fn allows_ends(&self, map: &Map) -> bool {
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        // A cell shows one thing, so a mark that is written lies on open ground, and alone.
        let is_inside = |at: Position| at.0 < rows && at.1 < cols;
        let is_open = |at: Position| is_inside(at) && !map.grid.get(at.0, at.1);
        let [start, target] = self.fixed_ends((rows, cols));
        let [header_gives_start, header_gives_target] = self.rules.header_gives_ends();
        let has_its_start = match start {
            _ if self.rules.dialect.alphabet.has_many_starts() => {
                map.starts.as_ref().is_some_and(|starts| starts.iter().all(is_open))
            }
            Some(start) => map.start == start,
            None if header_gives_start => is_inside(map.start),
            None => is_open(map.start),
        };
        let has_its_targets = match target {
            Some(at) => map.targets.only() == Some(at),
            None if header_gives_target => map.targets.only().is_some_and(is_inside),
            None => map.targets().all(is_open),
        };
        has_its_start
            && has_its_targets
            && (self.marks_may_meet() || !map.targets().any(|cell| map.is_start(cell)))
            && self.limits.end_violations(map).next().is_none()
            && self.limits.gap_in_border(&map.grid).is_none()
            && (!self.limits.is_reachable || self.rules.solve_by_reference(map).number().is_some())
    }

    pub fn allows_size(&self, rows: usize, cols: usize) -> bool {
        self.limits.allows_size(rows, cols) && self.rules.has_room(&self.limits, rows, cols)
    }

    pub fn largest_size(&self) -> (usize, usize) {
        self.limits.largest_size()
    }

    /// The size itself, or an allowed one close to it.
    pub fn nearest_size(&self, (rows, cols): (usize, usize)) -> (usize, usize) {
        let Limits { rows: heights, cols: widths, is_square, .. } = &self.limits;
        let rows = rows.clamp(*heights.start(), *heights.end());
        let cols = if *is_square { rows } else { cols.clamp(*widths.start(), *widths.end()) };
        let (mut rows, mut cols) = self.limits.within_area((rows, cols));
        // The largest size is allowed.
        while !self.allows_size(rows, cols) {
            if rows * cols > self.limits.area {
                return self.largest_size();
            }
            let widens = cols < *widths.end() && (cols <= rows || rows == *heights.end());
            *if widens { &mut cols } else { &mut rows } += 1;
        }
        (rows, cols)
    }

    /// The start and the target of a map of an allowed size, where the rules and not marks in the
    /// map give them.
    pub fn fixed_ends(&self, (rows, cols): (usize, usize)) -> [Option<Position>; 2] {
        self.rules.fixed_ends().map(|place| place?.within(rows, cols))
    }

    /// Whether the start may be a target: one cell cannot show two marks.
    pub(super) fn marks_may_meet(&self) -> bool {
        !self.limits.has_distinct_ends && !self.rules.dialect.alphabet.marks_start()
    }
}

/// The rules' limits as the shape changes them, less the sides that are too short for any map.
fn fitted_limits(rules: &Rules, shape: &Shape) -> Result<Limits, Error> {
    let Shape { rows, cols, single, no_strict, .. } = shape.clone();
    let limits = rules.limits.with(&Bounds { rows, cols, single, no_strict })?;
    let refuse = |why: String| Err(Error::Options(message![Rows, " and ", Cols, why]));
    let (mut most, largest) = ([*limits.rows.end(), *limits.cols.end()], limits.largest_size());
    if !rules.has_room(&limits, largest.0, largest.1) {
        return refuse(format!(" allow no map: {}", rules.room()));
    }
    let mut least =
        rules.question.ends().least_size().map(|side| side.max(3 * usize::from(limits.has_border)));
    let mut is_given = [shape.rows.is_some(), shape.cols.is_some()];
    if limits.is_square {
        (least, is_given) = ([least[0].max(least[1]); 2], [is_given.contains(&true); 2]);
    }
    least = [least[0].max(*limits.rows.start()), least[1].max(*limits.cols.start())];
    if rules.dialect.format == Some(Format::Npy) {
        if (0..2).any(|axis| is_given[axis] && least[axis] < most[axis]) {
            return refuse(" need one number each: the grids of a .npy file have one size".into());
        }
        (least, most) = (largest.into(), largest.into());
    }
    Ok(Limits { rows: least[0]..=most[0], cols: least[1]..=most[1], ..limits })
}
