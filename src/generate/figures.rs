//! The patterns made of lines. Each is drawn on a clear grid.
//!
//! Dots, diagonals and stripes are oil or walls. The figures on a [`Canvas::lattice`] are oil or
//! corridors, so that the line which makes one long deposit also makes one long route.

use super::canvas::Canvas;
use super::random::Random;
use crate::grid::{Grid, Position};
use crate::problem::Problem;

/// Right, down, left, up.
const CLOCKWISE: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

pub(super) fn dots(grid: &mut Grid, random: &mut Random, problem: Problem) {
    match problem {
        Problem::Count => Canvas::whole(grid, random).paint(|row, col| (row | col) % 2 == 0),
        Problem::Path => Canvas::anchored(grid, random).paint(|row, col| row & col & 1 == 1),
    }
}

pub(super) fn checker(grid: &mut Grid, random: &mut Random, problem: Problem) {
    match problem {
        Problem::Count => Canvas::whole(grid, random).paint(|row, col| (row + col) % 2 == 0),
        Problem::Path => Canvas::anchored(grid, random).paint(|row, col| (row + col) % 2 == 1),
    }
}

/// As walls they have gaps, or no route could cross them.
pub(super) fn diagonals(grid: &mut Grid, random: &mut Random, problem: Problem) {
    let mut canvas = Canvas::whole(grid, random);
    // Lines two apart would touch.
    let period = random.within(3..=5);
    let phase = random.below(period);
    for row in 0..canvas.rows {
        for col in (period - 1 - (row + phase) % period..canvas.cols).step_by(period) {
            canvas.set((row, col), problem == Problem::Count || !random.one_in(8));
        }
    }
}

/// As walls they have one door each.
pub(super) fn stripes(grid: &mut Grid, random: &mut Random, problem: Problem) {
    let period = random.pick(&[2, 2, 3, 4]);
    if problem == Problem::Count {
        let width = random.within(1..=period - 1);
        return Canvas::whole(grid, random).paint(|row, _| row % period < width);
    }
    let mut canvas = Canvas::anchored(grid, random);
    for row in (period - 1..canvas.rows).step_by(period) {
        let door = random.below(canvas.cols);
        (0..canvas.cols).for_each(|col| canvas.set((row, col), col != door));
    }
}

pub(super) fn comb(canvas: &mut Canvas) {
    canvas.paint(|row, col| row == 0 || col % 2 == 0);
}

pub(super) fn snake(canvas: &mut Canvas) {
    let last = canvas.cols - 1;
    canvas.paint(|row, col| row % 2 == 0 || col == if row % 4 == 1 { last } else { 0 });
}

/// As corridors, each has one door to the next.
pub(super) fn rings(canvas: &mut Canvas, random: &mut Random, problem: Problem) {
    let (bottom, right) = (canvas.rows - 1, canvas.cols - 1);
    canvas.paint(|row, col| row.min(col).min(bottom - row).min(right - col) % 2 == 0);
    if problem == Problem::Count {
        return;
    }
    for inner in (2..=bottom.min(right) / 2).step_by(2) {
        let row = 2 * random.within(inner / 2..=(bottom - inner) / 2);
        let col = 2 * random.within(inner / 2..=(right - inner) / 2);
        let wall = inner - 1;
        let doors = [(wall, col), (bottom - wall, col), (row, wall), (row, right - wall)];
        canvas.set(random.pick(&doors), true);
    }
}

pub(super) fn spiral(canvas: &mut Canvas) {
    let (mut at, mut heading) = ((0, 0), 0);
    canvas.set(at, true);
    while let Some(free) =
        [heading, (heading + 1) % 4].into_iter().find(|&heading| is_free(canvas, at, heading))
    {
        heading = free;
        at = extend(canvas, at, heading);
    }
}

/// A depth-first walk, which gives long corridors.
pub(super) fn maze(canvas: &mut Canvas, random: &mut Random) {
    let mut at =
        (2 * random.below(canvas.rows.div_ceil(2)), 2 * random.below(canvas.cols.div_ceil(2)));
    let mut trail: Vec<u8> = Vec::new();
    canvas.set(at, true);
    loop {
        let (mut free, mut choices) = ([0; 4], 0);
        for heading in 0..4 {
            free[choices] = heading;
            choices += usize::from(is_free(canvas, at, heading));
        }
        if choices > 0 {
            let heading = random.pick(&free[..choices]);
            trail.push(heading as u8);
            at = extend(canvas, at, heading);
        } else if let Some(heading) = trail.pop() {
            at = ahead(at, usize::from(heading), -2);
        } else {
            return;
        }
    }
}

/// Splits the floor by walls until the rooms are small. A map's walls all have doors, some two,
/// which makes routes of different lengths.
pub(super) fn rooms(canvas: &mut Canvas, random: &mut Random, problem: Problem) {
    canvas.paint(|_, _| true);
    let widest = random.within(2..=5);
    // Rows and columns of a room, as first and last lattice point.
    let mut to_split = vec![[(0, canvas.rows / 2), (0, canvas.cols / 2)]];
    while let Some(room) = to_split.pop() {
        let lengths = room.map(|(first, last)| last - first + 1);
        let axis = usize::from(lengths[1] > lengths[0]);
        if lengths[axis] <= widest {
            continue;
        }
        let ((first, last), (from, to)) = (room[axis], room[1 - axis]);
        let margin = usize::from(lengths[axis] > 3);
        let cut = random.within(first + margin..=last - 1 - margin);
        let cell = |along| if axis == 0 { (2 * cut + 1, along) } else { (along, 2 * cut + 1) };
        (2 * from..=2 * to).for_each(|along| canvas.set(cell(along), false));
        let doors = match problem {
            Problem::Count => random.pick(&[0, 0, 1]),
            Problem::Path => random.pick(&[1, 1, 2]),
        };
        (0..doors).for_each(|_| canvas.set(cell(2 * random.within(from..=to)), true));
        for part in [(first, cut), (cut + 1, last)] {
            let mut half = room;
            half[axis] = part;
            to_split.push(half);
        }
    }
}

#[inline]
fn ahead((row, col): Position, heading: usize, steps: isize) -> Position {
    let (down, right) = CLOCKWISE[heading];
    (row.wrapping_add_signed(down * steps), col.wrapping_add_signed(right * steps))
}

/// Whether the next lattice point is on the canvas and not yet drawn.
#[inline]
fn is_free(canvas: &Canvas, at: Position, heading: usize) -> bool {
    let next = ahead(at, heading, 2);
    next.0 < canvas.rows && next.1 < canvas.cols && !canvas.get(next)
}

/// Draws the line on to the next lattice point, and returns that.
#[inline]
fn extend(canvas: &mut Canvas, at: Position, heading: usize) -> Position {
    canvas.set(ahead(at, heading, 1), true);
    canvas.set(ahead(at, heading, 2), true);
    ahead(at, heading, 2)
}
