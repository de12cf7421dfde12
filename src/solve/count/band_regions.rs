//! The regions of one band of rows: labelled, judged, numbered and measured.
//!
//! Each step is taken only if something that is wanted needs it. The filters judge a region at its
//! root, before it has a label, so those that fail cost nothing more.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::cells::Cells;
use super::contacts::{join_ends, join_sides, label_values};
use super::filter::{AT_SEAM, HOLDS_A_MARK, ON_BORDER, Tallies, Tally, Tests};
use super::first_cells::{self, PENDING};
use super::forest::{Label, flatten, root};
use super::label::Labeller;
use super::measure::Measurer;
use super::run_index::{IndexedStrip, RunIndex};
use super::runs::rank;
use super::shapes::{self, Labelled, Shape};
use crate::grid::{Neighbourhood, RegionFilter};
use crate::simd::Level;
use crate::sys::pages::{lengthen, reserve};

/// What is wanted of the regions beside their number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wanted {
    pub areas: bool,
    /// That they come in reading order. The next three imply it, and the areas.
    pub order: bool,
    pub enclosed: bool,
    /// The box, the first cell and the centroid.
    pub shapes: bool,
    /// It implies the shapes.
    pub perimeters: bool,
    /// The kept cells of so many rows from the top; with the order, their labels too.
    pub image_rows: usize,
}

impl Wanted {
    /// Whether it matters where the regions lie, so that the grid must not be turned or tiled.
    pub fn needs_places(self) -> bool {
        self.with_implied().order || self.image_rows > 0
    }

    pub(super) fn with_implied(mut self) -> Self {
        self.shapes |= self.perimeters;
        self.order |= self.enclosed || self.shapes;
        self.areas |= self.enclosed || self.shapes;
        self
    }
}

/// What is the same for all bands of a grid.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub level: Level,
    pub cells: Cells<'a>,
    pub neighbourhood: Neighbourhood,
    pub filter: &'a RegionFilter,
    pub wanted: Wanted,
    /// If not, a table holds only the regions at a seam.
    pub lists_regions: bool,
}

impl Task<'_> {
    /// Whether the number of all regions is all that is wanted.
    pub fn counts_all(&self) -> bool {
        !self.lists_regions
            && *self.filter == RegionFilter::default()
            && self.cells.holding.is_none()
    }
}

/// Regions in the order of their labels. There are no shapes unless they are wanted.
#[derive(Default)]
pub(super) struct Table {
    pub tallies: Vec<Tally>,
    pub shapes: Vec<Shape>,
    /// Further regions that pass the tests, and are only counted.
    pub unlisted: u64,
}

impl Table {
    pub fn clear(&mut self) {
        self.tallies.clear();
        self.shapes.clear();
        self.unlisted = 0;
    }

    pub fn append(&mut self, later: Self) {
        reserve(&mut self.tallies, later.tallies.len());
        reserve(&mut self.shapes, later.shapes.len());
        self.tallies.extend(later.tallies);
        self.shapes.extend(later.shapes);
        self.unlisted += later.unlisted;
    }
}

/// The regions of a band that pass the filter's tests, or reach a seam.
#[derive(Default)]
pub(super) struct BandRegions {
    pub rows: Range<usize>,
    /// Whether it meets another part of its grid above and below, and to the left and right.
    pub seams: [[bool; 2]; 2],
    pub index: RunIndex,
    /// For each run, its region's label from 1, or 0 if that is not kept. A vector may be loaded
    /// from the last on. Unless places are wanted, only the roots at a seam have theirs.
    pub labels: Vec<u32>,
    pub table: Table,
}

impl BandRegions {
    pub fn is_whole(&self) -> bool {
        self.seams == [[false; 2]; 2]
    }
}

/// One thread's scratch memory.
#[derive(Default)]
pub(super) struct BandLabeller {
    labeller: Labeller,
    measurer: Measurer,
    /// Each root's flags for its [`Tally`].
    flags: Vec<u8>,
    /// The roots with the flag [`AT_SEAM`].
    at_seams: Vec<Label>,
    kept: Vec<Label>,
}

impl BandLabeller {
    /// Builds the forest of the band's runs, and returns the number of its trees.
    pub fn label(&mut self, task: &Task, band: &mut BandRegions) -> Label {
        let Task { cells, neighbourhood, .. } = *task;
        let first_row = band.rows.start;
        let mut regions = dispatch!(task.level, simd => self.label_inside(simd, task, band));
        let (index, parents) = (&band.index, &mut self.labeller.parents);
        if neighbourhood.wrap.is_horizontal() {
            regions -= dispatch!(task.level, simd => {
                join_sides(simd, cells, neighbourhood.is_diagonal(), first_row, index, parents)
            });
        }
        if neighbourhood.wrap.is_vertical() && band.seams[0] == [false; 2] {
            regions -= dispatch!(task.level, simd => {
                join_ends(simd, cells, neighbourhood, index, parents)
            });
        }
        regions
    }

    #[inline(always)]
    fn label_inside<S: Simd>(&mut self, simd: S, task: &Task, band: &mut BandRegions) -> Label {
        let Task { cells, neighbourhood, .. } = *task;
        let (words, stride) = (cells.filled.rows_in(band.rows.clone()), cells.filled.stride());
        let (index, labeller) = (&mut band.index, &mut self.labeller);
        let Some(values) = cells.values else {
            return if neighbourhood.is_diagonal() {
                index.of_set_cells::<S, true>(simd, words, stride);
                labeller.label::<S, true>(simd, words, stride).0
            } else {
                index.of_set_cells::<S, false>(simd, words, stride);
                labeller.label::<S, false>(simd, words, stride).0
            } as Label;
        };
        index.of_values(simd, cells, values, band.rows.clone());
        label_values(simd, cells, neighbourhood.is_diagonal(), band.rows.clone(), index, labeller)
    }

    /// The label of a run at a seam of the band that was tabulated last.
    #[inline]
    pub fn label_of(&self, band: &BandRegions, run: Label) -> u32 {
        // Flagging it has made its root its parent.
        band.labels[self.labeller.parents[run as usize] as usize]
    }

    /// Fills the empty table of the band that was labelled last, and has so many `regions`.
    pub fn tabulate(&mut self, task: &Task, band: &mut BandRegions, regions: Label) {
        let (words, runs) = (task.cells.filled.rows_in(band.rows.clone()), band.index.runs());
        dispatch!(task.level, simd => {
            let Self { measurer, labeller, .. } = self;
            if task.wanted.areas {
                measurer.measure(simd, &band.index, words, &labeller.parents);
            }
            if task.lists_regions {
                measurer.find_roots(simd, runs, &labeller.parents);
            }
            self.flag(task, band);
        });
        let Self { labeller, measurer, flags, at_seams, kept } = self;
        let tallies = Tallies { areas: task.wanted.areas.then_some(&measurer.cells), flags };
        let tests = Tests::new(task.filter, task.cells.holding.is_some());
        let is_whole = band.is_whole();
        let BandRegions { rows, index, labels, table, .. } = band;
        let kept = if task.lists_regions {
            lengthen(kept, measurer.roots().len());
            let count = tests.select(tallies, measurer.roots(), kept);
            &kept[..count]
        } else {
            let parents = &labeller.parents[..=runs as usize];
            let passing = match task.counts_all() {
                true => regions,
                false => dispatch!(task.level, _ => tests.count_passing(tallies, parents)),
            };
            let listed = at_seams.iter().filter(|&&root| tests.pass(tallies.of(root))).count();
            table.unlisted = u64::from(passing) - listed as u64;
            &at_seams[..]
        };
        reserve(&mut table.tallies, kept.len());
        table.tallies.extend(kept.iter().map(|&root| tallies.of(root)));
        if !task.wanted.needs_places() {
            if !is_whole {
                lengthen(labels, runs as usize + 1);
                (1..).zip(kept).for_each(|(label, &root)| labels[root as usize] = label);
            }
            return;
        }

        let parents = &mut labeller.parents[..=runs as usize];
        labels.clear();
        reserve(labels, parents.len() + 8);
        labels.resize(parents.len() + 8, 0);
        if task.wanted.order && task.neighbourhood.is_diagonal() && task.cells.values.is_none() {
            kept.iter().for_each(|&root| labels[root as usize] = PENDING);
            flatten(parents);
            dispatch!(task.level, simd => first_cells::number(simd, index, words, parents, labels));
            for &root in kept {
                table.tallies[labels[root as usize] as usize - 1] = tallies.of(root);
            }
        } else {
            (1..).zip(kept).for_each(|(label, &root)| labels[root as usize] = label);
        }
        for (run, &parent) in parents.iter().enumerate() {
            labels[run] = labels[parent as usize];
        }
        if task.wanted.shapes {
            let band = Labelled { cells: task.cells, first_row: rows.start, index, labels };
            let pairs = task.wanted.perimeters.then_some(task.neighbourhood.wrap);
            // The first takes the runs that are not kept.
            reserve(&mut table.shapes, kept.len() + 1);
            table.shapes.resize(kept.len() + 1, Shape::EMPTY);
            dispatch!(task.level, simd => shapes::measure(simd, band, pairs, &mut table.shapes));
            table.shapes.remove(0);
        }
    }

    /// Flags the roots of the runs that lie on a border or at a seam, or hold a mark.
    #[inline(always)]
    fn flag(&mut self, task: &Task, BandRegions { rows, seams, index, .. }: &BandRegions) {
        let (filled, wrap) = (task.cells.filled, task.neighbourhood.wrap);
        let words = filled.rows_in(rows.clone());
        self.at_seams.clear();
        self.flags.clear();
        self.flags.resize(index.runs() as usize + 1, 0);
        let border = if task.filter.enclosed || task.wanted.enclosed { ON_BORDER } else { 0 };
        let [ends, sides] = [(seams[0], wrap.is_vertical()), (seams[1], wrap.is_horizontal())].map(
            |(seams, wraps)| {
                seams.map(|is_seam| if is_seam { AT_SEAM } else { border * u8::from(!wraps) })
            },
        );
        let [first, last] = index.ends(words);
        for (strip, row, flag) in [(first, first.top, ends[0]), (last, last.bottom, ends[1])] {
            if flag != 0 {
                self.flag_row(&strip, row, row, flag);
            }
        }
        if sides != [0; 2] {
            for strip in index.strips(words) {
                for (run, flag) in strip.outer_runs(filled.cols()).into_iter().zip(sides) {
                    // There is no run 0, so its flags do no harm.
                    self.flag_run(run, flag);
                }
            }
        }
        let Some(marks) = task.cells.holding else { return };
        for strip in index.strips(words) {
            for row in rows.start + strip.row..rows.start + strip.row + strip.height {
                self.flag_row(&strip, filled.row(row), marks.row(row), HOLDS_A_MARK);
            }
        }
    }

    /// Flags the runs that hold a cell of `row` that is set in `marks`.
    #[inline(always)]
    fn flag_row(&mut self, strip: &IndexedStrip, row: &[u64], marks: &[u64], flag: u8) {
        let mut runs_before = strip.runs_before;
        for ((&starts, row), marks) in strip.starts.iter().zip(row).zip(marks) {
            let cells = row & marks;
            let mut firsts = cells & (starts | !(cells << 1));
            while firsts != 0 {
                self.flag_run(runs_before + rank(starts, firsts), flag);
                firsts &= firsts - 1;
            }
            runs_before += starts.count_ones();
        }
    }

    #[inline(always)]
    fn flag_run(&mut self, run: Label, flag: u8) {
        let root = root(&mut self.labeller.parents, run);
        let flags = &mut self.flags[root as usize];
        if flag == AT_SEAM && *flags & AT_SEAM == 0 && root > 0 {
            self.at_seams.push(root);
        }
        *flags |= flag;
    }
}
