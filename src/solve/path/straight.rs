//! A quick look along the straight line between the ends.
//!
//! In a wide, open map there mostly is a route without a [detour](super::detours), and one of those
//! keeps close to that line. Finding it takes a few words of each row, and no plane.

use crate::grid::{Grid, Position};

/// How many columns a route may stray to either side of the line.
const LEEWAY: usize = 96;

/// True only if a four-neighbour route is as short as it would be without walls.
pub(super) fn has_a_route(walls: &Grid, start: Position, target: Position) -> bool {
    let (left, right) = if start.1 <= target.1 { (start, target) } else { (target, start) };
    let (height, width) = (left.0.abs_diff(right.0), right.1 - left.1);
    let (first_word, slope) = (left.1 / 64, width as f64 / (height + 1) as f64);
    // The cells of the last row that steps toward the right end can reach.
    let mut reached = vec![0u64; right.1 / 64 + 1 - first_word];
    reached[0] = 1 << (left.1 % 64);
    for passed in 0..=height {
        let row = if left.0 <= right.0 { left.0 + passed } else { left.0 - passed };
        let [enters, leaves] = [passed, passed + 1].map(|rows| (rows as f64 * slope) as usize);
        let first = (left.1 + enters.saturating_sub(LEEWAY)) / 64;
        let last = (left.1 + width.min(leaves + LEEWAY)) / 64;
        let (mut any, mut carry) = (0, false);
        for (cells, wall) in
            reached[first - first_word..].iter_mut().zip(&walls.row(row)[first..=last])
        {
            let sources = (*cells | u64::from(carry)) & !wall;
            let sum;
            (sum, carry) = (!wall).overflowing_add(sources);
            *cells = !wall & (sources | !sum);
            any |= *cells;
        }
        if any == 0 {
            return false;
        }
    }
    reached[reached.len() - 1] >> (right.1 % 64) & 1 == 1
}
