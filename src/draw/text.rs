//! Pictures for a terminal or a log.

use std::fmt::Write;

use anstyle::{Ansi256Color, Reset, Style};

use super::scene::{MAX_SIDE, Scene, Tile};
use crate::grid::CompactMap;
use crate::problem::{Question, Rules};

/// How a picture may look, and the room that it has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub colour: bool,
    pub lines: usize,
    pub columns: usize,
}

impl Look {
    /// Letters, with room for any grid of the statement.
    pub const PLAIN: Self = Self { colour: false, lines: 100, columns: 100 };

    /// Letters, with all the room that there is.
    pub const LARGE: Self = Self { colour: false, lines: MAX_SIDE, columns: MAX_SIDE };

    /// What suits a stream: a terminal's size, and colour unless the environment declines it.
    pub fn of(stream: impl std::os::fd::AsFd + std::io::IsTerminal) -> Self {
        /// For a heading, a legend, a notice and the prompt.
        const OTHER_LINES: usize = 4;
        if !stream.is_terminal() {
            return Self::PLAIN;
        }
        let colour = !anstyle_query::no_color()
            && anstyle_query::clicolor() != Some(false)
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        let (columns, lines) = terminal_size::terminal_size_of(stream)
            .map_or((80, 24), |(width, height)| (width.0.into(), height.0.into()));
        Self { colour, lines: usize::saturating_sub(lines, OTHER_LINES).max(1), columns }
    }
}

/// A solved grid as lines of text, each with its line end: the regions, or the explored area and a
/// shortest route. A map has a legend below it, and a cropped picture a notice.
pub(crate) fn picture_of(map: &CompactMap, rules: &Rules, look: Look) -> String {
    let (rows, cols) = map.size();
    // In colour a cell is square: two columns wide if there is room, else half a line high.
    let is_dense = look.colour && (rows > look.lines || 2 * cols > look.columns);
    let most_rows = look.lines.saturating_mul(1 + usize::from(is_dense));
    let scene = Scene::new(map, rules, (most_rows, look.columns));
    let mut text = String::new();
    for row in (0..scene.rows).step_by(1 + usize::from(is_dense)) {
        let tiles = scene.row(row).iter();
        if is_dense {
            let below = (row + 1 < scene.rows).then(|| scene.row(row + 1));
            let pair = |(col, upper): (usize, &Tile)| {
                let lower = below.map(|below| Ansi256Color(below[col].colour()).into());
                (Ansi256Color(upper.colour()).on_default().bg_color(lower), ['▀'])
            };
            paint(&mut text, tiles.enumerate().map(pair));
        } else if look.colour {
            paint(&mut text, tiles.copied().map(block));
        } else {
            text.extend(tiles.map(|tile| tile.letter()));
        }
        text.push('\n');
    }
    match rules.question {
        Question::Count(_) => {}
        Question::Path(search) if search.is_for_the_farthest => {
            legend(&mut text, OF_DISTANCES, look.colour)
        }
        Question::Path(_) => legend(&mut text, OF_ROUTES, look.colour),
    }
    text.extend(scene.cropping(map).map(|notice| format!("({notice})\n")));
    text
}

/// A region keeps its letter, because colours alone run out and not everyone can tell them apart.
fn block(tile: Tile) -> (Style, [char; 2]) {
    let is_lettered =
        matches!(tile, Tile::Region(_) | Tile::Distance { .. } | Tile::Start | Tile::Target);
    let style = Ansi256Color(tile.letter_colour()).on(Ansi256Color(tile.colour()));
    (style, [if is_lettered { tile.letter() } else { ' ' }, ' '])
}

fn paint<const N: usize>(text: &mut String, cells: impl IntoIterator<Item = (Style, [char; N])>) {
    let mut current = None;
    for (style, characters) in cells {
        if current.replace(style) != Some(style) {
            write!(text, "{style}").expect("a string takes any text");
        }
        text.extend(characters);
    }
    write!(text, "{Reset}").expect("a string takes any text");
}

const OF_ROUTES: &[(Tile, &str)] = &[
    (Tile::Start, " start  "),
    (Tile::Target, " target  "),
    (Tile::Route, " route  "),
    (Tile::Explored, " explored  "),
    (Tile::Ground, " open  "),
    (Tile::Wall, " wall\n"),
];

const OF_DISTANCES: &[(Tile, &str)] = &[
    (Tile::Start, " start  "),
    (Tile::Distance { digit: 1, share: 0 }, " to "),
    (Tile::Distance { digit: 9, share: 255 }, " last digit of the steps  "),
    (Tile::Ground, " not reached  "),
    (Tile::Wall, " wall\n"),
];

fn legend(text: &mut String, entries: &[(Tile, &str)], colour: bool) {
    for &(tile, name) in entries {
        if colour {
            paint(text, [block(tile)]);
        } else {
            text.push(tile.letter());
        }
        text.push_str(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Connectivity, Grid, Map};
    use crate::problem::Problem;

    fn picture(map: &Map, problem: Problem, connectivity: Connectivity, look: Look) -> String {
        picture_of(&map.clone().into(), &Rules { connectivity, ..Rules::standard(problem) }, look)
    }

    fn oil(rows: &[&str]) -> Map {
        Map::new(Grid::from_fn(rows.len(), rows[0].len(), |row, col| {
            rows[row].as_bytes()[col] == b'@'
        }))
    }

    #[test]
    fn each_region_has_its_own_letter() {
        let grid = oil(&["@*@*@", "*@**@", "****@", "@@***"]);
        let drawn = |moves| picture(&grid, Problem::Count, moves, Look::PLAIN);
        assert_eq!(drawn(Connectivity::Eight), "a.a.b\n.a..b\n....b\ncc...\n");
        assert_eq!(drawn(Connectivity::Four), "a.b.c\n.d..c\n....c\nee...\n");
    }

    #[test]
    fn a_map_shows_what_was_explored_and_a_route() {
        let map = Map::from_rows(&[[0, 0, 0, 1, 0], [0, 1, 2, 1, 0]]).unwrap();
        let drawn = picture(&map, Problem::Path, Connectivity::Four, Look::PLAIN);
        assert!(drawn.starts_with("Soo#.\n-#T#.\nS start"), "{drawn}");
    }

    #[test]
    fn cropping_keeps_deposits_that_join_out_of_sight() {
        let look = Look { colour: false, lines: 1, columns: 3 };
        let drawn = picture(&oil(&["@*@*", "@@@*"]), Problem::Count, Connectivity::Eight, look);
        assert_eq!(drawn, "a.a\n(cropped to the top left 1 by 3 of 2 by 4)\n");
    }

    #[test]
    fn digits_stand_out_at_both_ends_of_the_distances() {
        let ink = |share| block(Tile::Distance { digit: 1, share }).0.get_fg_color();
        assert_eq!(ink(0), Some(Ansi256Color(16).into()));
        assert_eq!(ink(255), Some(Ansi256Color(231).into()));
    }

    #[test]
    fn colour_fits_two_rows_in_a_line_before_it_crops() {
        let (grid, look) = (oil(&["@*", "**", "*@"]), Look { colour: true, lines: 2, columns: 80 });
        let drawn = picture(&grid, Problem::Count, Connectivity::Eight, look);
        assert_eq!((drawn.lines().count(), drawn.matches('▀').count()), (2, 4));
        assert!(drawn.lines().all(|line| line.ends_with("\x1b[0m")));
    }
}
