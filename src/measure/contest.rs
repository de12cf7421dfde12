//! Timing several programs on one input, under the same conditions.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use super::rival::Rival;
use super::summary::Summary;
use super::survey::Survey;
use crate::process::{Difference, Ending, Outcome, Program, RunError};
use crate::run::Notice;

/// What is measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Reading the bytes and no more, on so many threads.
    Floor(usize),
    Plain,
    Gridmill(usize),
    Rival(Rival),
}

impl Role {
    pub fn name(&self) -> &str {
        match self {
            Self::Floor(_) => "read only",
            Self::Plain => "plain solver",
            Self::Gridmill(_) => "gridmill",
            Self::Rival(rival) => &rival.text,
        }
    }

    pub fn threads(&self) -> Option<usize> {
        match *self {
            Self::Floor(threads) | Self::Gridmill(threads) => Some(threads),
            Self::Plain => Some(1),
            Self::Rival(_) => None,
        }
    }
}

/// An amount of input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub bytes: u64,
    pub grids: u64,
    pub cells: u64,
}

pub(super) struct Entrant {
    pub role: Role,
    pub program: Program,
    /// How much of the input it works through.
    pub size: Size,
}

/// Why a program gets no figure.
#[derive(Clone, Debug)]
pub(crate) enum Fault {
    Wrong(Difference),
    Ended(Outcome),
}

#[derive(Clone, Debug)]
pub(crate) struct Figures {
    pub time: Summary,
    pub peak_memory: u64,
}

/// One line of the table.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub role: Role,
    pub size: Size,
    pub result: Result<Figures, Fault>,
}

/// One input and all that was measured on it.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub name: String,
    /// The side or the density, in a sweep of those.
    pub setting: Option<f64>,
    pub size: Size,
    pub notices: Vec<Notice>,
    pub rows: Vec<Row>,
}

impl Row {
    pub fn megabytes_a_second(&self, figures: &Figures) -> f64 {
        self.size.bytes as f64 / 1e6 / figures.time.median
    }

    pub fn grids_a_second(&self, figures: &Figures) -> f64 {
        self.size.grids as f64 / figures.time.median
    }

    pub fn nanoseconds_a_cell(&self, figures: &Figures) -> f64 {
        figures.time.median * 1e9 / self.size.cells as f64
    }
}

impl Table {
    /// What ratios compare with: gridmill on one thread.
    fn baseline(&self) -> Option<(&Row, &Figures)> {
        let row = self.rows.iter().find(|row| row.role == Role::Gridmill(1))?;
        Some((row, row.result.as_ref().ok()?))
    }

    /// The time a cell, over the baseline's.
    pub fn ratio(&self, row: &Row) -> Option<f64> {
        let (baseline, its) = self.baseline()?;
        Some(row.nanoseconds_a_cell(row.result.as_ref().ok()?) / baseline.nanoseconds_a_cell(its))
    }

    /// The pairs, of a rival and another solver, whose runs overlap so that neither is the faster.
    pub fn ties(&self) -> Vec<[&Role; 2]> {
        let timed = (self.rows.iter().filter(|row| row.size == self.size))
            .filter(|row| !matches!(row.role, Role::Floor(_)))
            .filter_map(|row| Some((&row.role, &row.result.as_ref().ok()?.time)));
        let mut ties = Vec::new();
        for (index, (role, time)) in timed.clone().enumerate() {
            let close = timed.clone().take(index).filter(|other| other.1.overlaps(time));
            if let Role::Rival(_) = role {
                ties.extend(close.map(|other| [role, other.0]));
            }
        }
        ties
    }
}

/// Runs each entrant once unmeasured and then `runs` times, taking turns, and checks every output.
/// `on_run` is called once for each of those turns. `None` if interrupted.
pub(super) fn hold(
    entrants: Vec<Entrant>,
    input: &Path,
    survey: &Survey,
    runs: usize,
    on_run: &dyn Fn(),
) -> Result<Option<Vec<Row>>, RunError> {
    let mut records: Vec<Result<Vec<Outcome>, Fault>> = vec![Ok(Vec::new()); entrants.len()];
    for round in 0..=runs {
        for turn in 0..entrants.len() {
            // Each round starts one further on, so that nobody always comes first.
            let index = (round + turn) % entrants.len();
            if let Ok(outcomes) = &mut records[index] {
                match run_once(&entrants[index], input, survey)? {
                    Ok(outcome) => outcomes.push(outcome),
                    Err(Fault::Ended(Outcome { ending: Ending::Cancelled, .. })) => {
                        return Ok(None);
                    }
                    Err(fault) => records[index] = Err(fault),
                }
            }
            on_run();
        }
    }
    let figures = |outcomes: Vec<Outcome>| {
        let measured = &outcomes[1..];
        let times: Vec<_> = measured.iter().map(|outcome| outcome.elapsed).collect();
        let peak_memory = measured.iter().map(|outcome| outcome.peak_memory).max().unwrap_or(0);
        Figures { time: Summary::of(&times).expect("there is at least one run"), peak_memory }
    };
    let row = |(Entrant { role, size, .. }, record): (Entrant, Result<_, _>)| Row {
        role,
        size,
        result: record.map(figures),
    };
    Ok(Some(entrants.into_iter().zip(records).map(row).collect()))
}

fn run_once(
    entrant: &Entrant,
    input: &Path,
    survey: &Survey,
) -> Result<Result<Outcome, Fault>, RunError> {
    // Compared afterwards, so that comparing takes no processor from the program.
    let mut output = tempfile::tempfile()?;
    let outcome = entrant.program.run(File::open(input)?, &mut output, &|| false)?;
    if outcome.ending != Ending::Status(0) {
        return Ok(Err(Fault::Ended(outcome)));
    }
    output.rewind()?;
    let owed = if let Role::Floor(_) = entrant.role { Size::default() } else { entrant.size };
    Ok(survey.check(owed, output)?.map(Fault::Wrong).map_or(Ok(outcome), Err))
}
