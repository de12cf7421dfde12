//! Values and many marks reach the solver, however they are written and cut.

use super::*;
use crate::fast_paths::FastPath;
use crate::grid::Neighbourhood;
use crate::problem::CellValue;
use crate::samples;

/// What stands before a grid; before and after a row; between cells, rows and grids.
const FORMS: [[&str; 6]; 5] = [
    ["R C\n", "", "", "", "\n", "\n"],
    ["R C\r\n", "", "", " ", "\r\n", "\r\n"],
    ["", "", "", ",", "\n", "\n\n"],
    ["[", "[", "]", ", ", ", ", "]\n"],
    ["[", "\"", "\"", "", ",", "]\n"],
];

/// Grids of these cells, and their text.
fn corpus(rng: &mut Rng, form: usize, cells: &[&'static str]) -> (Vec<Vec<&'static str>>, String) {
    let [header, before, after, separator, between, end] = FORMS[form];
    let (mut grids, mut text) = (Vec::new(), String::new());
    for _ in 0..rng.usize(1..4) {
        let (rows, cols) = rng.choice([(3, 4), (20, 70), (300, 3), (2, 700)]).unwrap();
        let grid: Vec<_> = (0..rows * cols).map(|_| *rng.choice(cells).unwrap()).collect();
        let lines = grid.chunks(cols).map(|row| [before, &row.join(separator), after].concat());
        text += &header.replace('R', &rows.to_string()).replace('C', &cols.to_string());
        text += &(lines.collect::<Vec<_>>().join(between) + end);
        grids.push(grid);
    }
    (grids, text)
}

fn read(
    rng: &mut Rng,
    problem: Problem,
    mut request: Request,
    form: usize,
    text: &str,
) -> Vec<Map> {
    request.header = [Some(Header::RowsCols), Some(Header::RowsCols), Some(Header::None)]
        .get(form)
        .copied()
        .flatten();
    (request.skip_lines, request.skip_columns) = (Some(0), Some(0));
    let rules = Rules::new(problem, &request).unwrap();
    let job = Job { maps: true, ..Job::new(&rules) };
    let found = somehow(rng, &job, text.as_bytes());
    assert!(!found.has_failed && found == reference(&job, text.as_bytes()), "{:?}", found.messages);
    let right = found.maps.iter().map(|map| rules.solve_by_reference(map).signed());
    assert!(right.eq(somehow(rng, &Job::new(&rules), text.as_bytes()).values));
    found.maps
}

#[test]
fn each_cell_keeps_its_value() {
    for seed in 0..100 {
        let (rng, form) = (&mut Rng::with_seed(seed), seed as usize % FORMS.len());
        let cells: &[_] = match FORMS[form][3].is_empty() {
            true => &["0", "a", "7", "~", "é", "a", "0"],
            false => &["0", "1", "7", "9", "-12", "70000", "0"],
        };
        let cells = &cells[..rng.choice([4, 4, 7]).unwrap()];
        let (grids, text) = corpus(rng, form, cells);
        let mut request = Request::default();
        (request.regions.by_value, request.characters[0]) = (true, Some("0".into()));
        for (map, grid) in read(rng, Problem::Count, request, form, &text).iter().zip(&grids) {
            for (at, cell) in grid.iter().enumerate() {
                let first = CellValue::from(cell.chars().next().unwrap());
                assert_eq!(
                    CellValue::at(&map.values, at),
                    cell.parse().map_or(first, CellValue::Number)
                );
                assert_eq!(map.grid.get(at / map.grid.cols(), at % map.grid.cols()), *cell != "0");
            }
        }
    }
}

#[test]
fn every_start_and_every_cell_to_hold_is_kept() {
    for seed in 0..50 {
        let (rng, form) = (&mut Rng::with_seed(seed), seed as usize % FORMS.len());
        let (grids, text) = corpus(rng, form, &["0", "0", "0", "1", "1", "2"]);
        let [mut starts, mut holding]: [Request; 2] = Default::default();
        (starts.has_many_starts, starts.farthest, starts.characters[3]) =
            (true, true, Some("2".into()));
        (holding.regions.is_holding, holding.characters[2]) = (true, Some("2".into()));
        let searched = read(rng, Problem::Path, starts, form, &text);
        let counted = read(rng, Problem::Count, holding, form, &text);
        for ((searched, counted), grid) in searched.iter().zip(&counted).zip(&grids) {
            let cols = counted.grid.cols();
            let cells = |is_wanted: fn(&str) -> bool| {
                (0..grid.len())
                    .filter(move |&at| is_wanted(grid[at]))
                    .map(move |at| (at / cols, at % cols))
            };
            assert!(searched.starts().eq(cells(|cell| cell == "2")), "seed {seed}");
            assert!(counted.targets().eq(cells(|cell| cell == "2")), "seed {seed}");
            assert!(counted.grid.set_cells().eq(cells(|cell| cell != "0")), "seed {seed}");
        }
    }
}

#[test]
fn a_narrow_grid_arrives_transposed_with_its_values_and_its_edges() {
    let rng = &mut Rng::with_seed(1);
    for Neighbourhood { connectivity, wrap } in samples::neighbourhoods().cycle().take(64) {
        let (rows, cols) = (rng.usize(300..900), rng.usize(1..8));
        let mut row =
            |_| String::from_iter((0..cols).map(|_| ['.', 'a', 'b'][rng.usize(..3)])) + "\n";
        let text = format!("{rows} {cols}\n{}", String::from_iter((0..rows).map(&mut row)));
        let mut request = Request { wrap: Some(wrap), ..Request::default() };
        (request.regions.by_value, request.characters[0]) = (rng.bool(), Some(".".into()));
        (request.regions.min_area, request.regions.enclosed) = (Some(2), rng.bool());
        let rules = Rules { connectivity, ..Rules::new(Problem::Count, &request).unwrap() };
        let whole = reference(&Job { maps: true, ..Job::new(&rules) }, text.as_bytes());
        let job = Job { chunk_size: Some(rng.usize(50..500)), is_serial: true, ..Job::new(&rules) };
        let expected = [rules.solve_by_reference(&whole.maps[0]).signed()];
        assert_eq!(outcome(&job, Input::reader(text.as_bytes())).values, expected, "{text}");
        assert_eq!(FastPath::Parts.take(), 1);
        assert_eq!(somehow(rng, &Job::new(&rules), text.as_bytes()).values, expected, "{text}");
    }
}
