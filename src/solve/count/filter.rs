//! Which regions are kept.

use std::cmp::Reverse;

use super::forest::Label;
use crate::grid::RegionFilter;

/// What a filter needs to know of a region, or of its part in one band.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub area: u64,
    pub flags: u8,
}

/// The region has a cell on a border.
pub(super) const ON_BORDER: u8 = 1;
/// It holds one of the cells of which it must hold one.
pub(super) const HOLDS_A_MARK: u8 = 2;
/// It reaches a seam, so that it cannot be judged yet.
pub(super) const AT_SEAM: u8 = 4;

/// The tallies of a band's regions, by their roots.
#[derive(Clone, Copy)]
pub(super) struct Tallies<'a> {
    /// If they were not measured, each passes for 1.
    pub areas: Option<&'a [u32]>,
    pub flags: &'a [u8],
}

impl Tallies<'_> {
    #[inline(always)]
    pub fn of(self, root: Label) -> Tally {
        let area = self.areas.map_or(1, |areas| areas[root as usize].into());
        Tally { area, flags: self.flags[root as usize] }
    }
}

/// The tests that each region passes or fails by itself, in a form that needs no branch.
#[derive(Clone, Copy)]
pub(super) struct Tests {
    areas: (u64, u64),
    looked_at: u8,
    required: u8,
}

impl Tests {
    pub fn new(filter: &RegionFilter, must_hold: bool) -> Self {
        let required = if must_hold { HOLDS_A_MARK } else { 0 };
        let looked_at = required | if filter.enclosed { ON_BORDER } else { 0 };
        Self { areas: (filter.min_area, filter.max_area), looked_at, required }
    }

    #[inline(always)]
    pub fn pass(self, Tally { area, flags }: Tally) -> bool {
        (area >= self.areas.0) & (area <= self.areas.1) & (flags & self.looked_at == self.required)
    }

    /// How many of a forest's trees pass. It goes through all runs, which vectors can do.
    #[inline(always)]
    pub fn count_passing(self, tallies: Tallies, parents: &[Label]) -> u32 {
        let (flags, mut count) = (&tallies.flags[..parents.len()], 0);
        let areas = tallies.areas.map(|areas| &areas[..parents.len()]);
        for run in 1..parents.len() {
            let tally =
                Tally { area: areas.map_or(1, |areas| areas[run].into()), flags: flags[run] };
            count += u32::from((parents[run] == run as Label) & self.pass(tally));
        }
        count
    }

    /// Lists the roots that pass or reach a seam, and returns their number. `kept` has room for all.
    #[inline(never)]
    pub fn select(self, tallies: Tallies, roots: &[Label], kept: &mut [Label]) -> usize {
        let mut count = 0;
        for &root in roots {
            let tally = tallies.of(root);
            kept[count] = root;
            count += usize::from(self.pass(tally) | (tally.flags & AT_SEAM != 0));
        }
        count
    }
}

/// Leaves in `kept`, which rises, only the indices of so many largest regions. Ties go to the first.
pub(super) fn keep_largest(kept: &mut Vec<u32>, tallies: &[Tally], most: usize) {
    if kept.len() > most {
        kept.select_nth_unstable_by_key(most, |&at| (Reverse(tallies[at as usize].area), at));
        kept.truncate(most);
        kept.sort_unstable();
    }
}
