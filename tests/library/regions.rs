//! Filters, measures, masks, distances and many starts.

use std::ops::ControlFlow;

use gridmill::{
    Batch, Connectivity, Error, Grid, Input, MarkedStack, Measure, Places, Problem, Stack, Wrap,
};

use crate::{answers, on_threads, plain};

#[rustfmt::skip]
const CLASSES: [i16; 20] = [
    7, 7, 0, -3, 7,
    0, 300, 300, 0, 0,
    0, 300, 0, 0, 0,
    7, 0, 0, 0, -3,
];

fn count() -> Batch {
    Batch::new(Problem::Count).connectivity(Connectivity::Four)
}

#[test]
fn each_setting_chooses_its_regions() {
    let stack = Stack::new(&CLASSES, &[4, 5]).unwrap();
    let areas = |batch: Batch| -> Vec<u64> {
        let columns = batch.measures(&[Measure::Area]).solve_stack(&stack).unwrap();
        columns.regions(0).iter().map(|region| region.area()).collect()
    };
    assert_eq!(areas(count()), [5, 2, 1, 1]);
    assert_eq!(areas(count().wrap(Wrap::Horizontal)), [7, 2]);
    assert_eq!(areas(count().by_value(true)), [2, 1, 1, 3, 1, 1]);
    assert_eq!(areas(count().by_value(true).wrap(Wrap::Both)), [4, 1, 3, 1]);
    assert_eq!(areas(count().by_value(true).enclosed(true)), [3]);
    assert_eq!(areas(count().by_value(true).largest(3)), [2, 1, 3]);
    assert_eq!(areas(count().min_area(2).max_area(4)), [2]);
    assert_eq!(areas(count().holding("-3")), [2, 1]);
}

#[test]
fn a_region_has_the_measures_that_were_asked_for() {
    let batch = count().by_value(true).largest(1);
    let batch = batch.measures(&[Measure::Shape, Measure::Perimeter, Measure::Enclosed]);
    let columns = batch.solve_stack(&Stack::new(&CLASSES, &[4, 5]).unwrap()).unwrap();
    let [region] = columns.regions(0) else { panic!("{columns:?}") };
    assert_eq!((region.rows(), region.cols(), region.first_cell()), (1..3, 1..3, (1, 1)));
    assert_eq!(region.centroid(), (4.0 / 3.0, 4.0 / 3.0));
    assert_eq!((region.perimeter(), region.is_enclosed()), (8, true));

    let mut of_text = Vec::new();
    let text = "7 7 0 -3 7\n0 300 300 0 0\n0 300 0 0 0\n7 0 0 0 -3\n";
    batch
        .solve(Input::reader(text.as_bytes()), |solution| {
            of_text.extend_from_slice(solution.regions);
            std::ops::ControlFlow::Continue(())
        })
        .unwrap();
    assert_eq!(of_text, [*region]);
}

/// Many small grids go in groups, and a large one in slices and bands.
#[test]
fn labels_and_kept_cells_are_the_plain_ones_on_any_threads() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for (grids, rows, cols) in [(4500, 3, 5), (3, 40, 70), (1, 70_000, 16)] {
        let all: Vec<_> = (0..grids).map(|_| plain::noise(rng, rows, cols)).collect();
        let cell = |at: usize| all[at / cols / rows].get(at / cols % rows, at % cols);
        let cells: Vec<_> = (0..grids * rows * cols).map(cell).collect();
        let marks: Vec<_> = (0..rows * cols).map(|_| rng.u8(..5) == 0).collect();
        let stack = Stack::new(&cells, &[grids, rows, cols]).unwrap();
        let mask = Stack::new(&marks, &[rows, cols]).unwrap();
        let marked = MarkedStack::new(&stack).holding(Places::Mask(&mask));
        let (mut labels, mut kept) = (vec![9; cells.len()], vec![9; cells.len()]);
        let batch = count().min_area(2).measures(&[Measure::Area]);
        let columns = on_threads(2, || {
            batch.label_stack(marked, &mut labels).unwrap();
            batch.keep_stack(marked, &mut kept).unwrap()
        });
        for (index, (grid, labels)) in all.iter().zip(labels.chunks(rows * cols)).enumerate() {
            let (plain, sizes) = plain::regions(grid, Connectivity::Four);
            let mut regions = vec![(0, false); sizes.len() + 1];
            for (&label, &is_marked) in plain.iter().zip(&marks).filter(|cell| *cell.0 > 0) {
                let region = &mut regions[label as usize];
                *region = (region.0 + 1, region.1 || is_marked);
            }
            let (mut areas, mut numbers) = (Vec::new(), Vec::new());
            for (area, is_marked) in regions {
                areas.extend((area >= 2 && is_marked).then_some(area));
                numbers.push(if area >= 2 && is_marked { areas.len() as u32 } else { 0 });
            }
            assert!(plain.iter().map(|&label| &numbers[label as usize]).eq(labels));
            assert!(columns.regions(index).iter().map(|region| region.area()).eq(areas));
        }
        assert!(labels.iter().map(|&label| u8::from(label > 0)).eq(kept));
    }
}

#[test]
fn only_holes_are_filled() {
    let cells = b"011111010100101011110000".map(|digit| digit - b'0');
    let (stack, mut filled) = (Stack::new(&cells, &[4, 6]).unwrap(), [9; 24]);
    let mut fill = |batch: Batch| {
        let holes = batch.fill_holes(&stack, &mut filled).unwrap().value(0);
        (holes, String::from_iter(filled.map(|cell| char::from(b'0' + cell))))
    };
    assert_eq!(fill(Batch::new(Problem::Count)), (Some(2), "011111011100111011110000".into()));
    assert_eq!(fill(count().min_area(2)), (Some(0), "011111010100101011110000".into()));
    assert_eq!(fill(count().connectivity(Connectivity::Eight)).0, Some(0));
}

#[test]
fn distances_and_routes_begin_at_the_nearest_start() {
    let walls = Stack::new(&[0u8, 0, 1, 0, 1, 0, 1, 0], &[2, 4]).unwrap();
    let starts = Stack::new(&[0.0, 0.0, 1.0, 0.0, 0.0, 5.0, 0.0, 0.0], &[2, 4]).unwrap();
    let (path, mut distances) = (Batch::new(Problem::Path), [9; 8]);
    let marked = MarkedStack::new(&walls).starts(Places::Mask(&starts));
    assert_eq!(path.distance_stack(marked, &mut distances).unwrap().value(0), None);
    assert_eq!(distances, [2, 1, -1, -1, -1, 0, -1, -1]);
    let wrapped = path.clone().wrap(Wrap::Horizontal);
    assert_eq!(wrapped.distance_stack(marked, &mut distances).unwrap().value(0), Some(4));
    assert_eq!(distances, [2, 1, -1, 3, -1, 0, -1, 4]);

    let queried = marked.targets(Places::Each(&[(1, 3)]));
    let columns = wrapped.details(true).solve_stack(queried).unwrap();
    assert_eq!(columns.route_cells(0).unwrap(), [(1, 1), (0, 1), (0, 0), (0, 3), (1, 3)]);
    let one = MarkedStack::new(&walls).starts(Places::Each(&[(1, 1)]));
    let columns = path.clone().to(0, 0).details(true).solve_stack(one).unwrap();
    assert_eq!(columns.route_cells(0).unwrap(), [(1, 1), (0, 1), (0, 0)]);
    assert_eq!(
        answers(&path.starts("2").farthest(true), "[[2,0,0,0,2]] [[0]]").unwrap(),
        "2\n-1\n"
    );
}

#[test]
fn marks_and_settings_that_do_not_fit_are_refused() {
    let (stack, path) = (Stack::new(&[0u8; 6], &[2, 3]).unwrap(), Batch::new(Problem::Path));
    let (marked, other) = (MarkedStack::new(&stack), Stack::new(&[0u8; 6], &[3, 2]).unwrap());
    let corner = Places::Each(&[(0, 0)]);
    for (outcome, words) in [
        (path.solve_stack(marked.starts(Places::Each(&[(2, 0)]))), "lies outside"),
        (path.solve_stack(marked.targets(Places::Each(&[]))), "0 places for 1"),
        (path.solve_stack(marked.starts(Places::Mask(&other))), "does not fit"),
        (path.solve_stack(marked.holding(corner)), "holding() is for count"),
        (path.clone().from(0, 0).solve_stack(marked.starts(corner)), "twice"),
        (path.clone().min_area(2).solve_stack(&stack), "min_area() is for count"),
        (path.clone().measures(&[Measure::Area]).solve_stack(&stack), "measures() is for count"),
        (path.clone().farthest(true).details(true).solve_stack(&stack), "no route"),
        (path.keep_stack(&stack, &mut [0; 6]), "Problem::Count"),
        (path.distance_stack(&stack, &mut [0; 5]), "each cell"),
        (count().solve_stack(marked.starts(corner)), "for Problem::Path"),
        (count().min_area(3).max_area(2).solve_stack(&stack), "is above"),
    ] {
        assert!(matches!(&outcome, Err(Error::Options(why)) if why.contains(words)), "{outcome:?}");
    }
}

#[test]
fn maps_that_were_read_are_solved_with_their_values_and_starts() {
    let solve = |reader: Batch, text: &str, solver: Batch| {
        let maps = reader.maps(Input::reader(text.as_bytes())).unwrap();
        let (maps, mut values) = (maps.map(Result::unwrap).collect::<Vec<_>>(), Vec::new());
        let keep = |solution: gridmill::Solution| {
            values.push(solution.answer.value);
            std::ops::ControlFlow::Continue(())
        };
        solver.solve_maps(&maps, keep).map(|()| values).unwrap()
    };
    let (by_value, text) = (|| count().empty(".").by_value(true), "1 4\nab.b\n");
    assert_eq!(solve(by_value(), text, by_value()), [Some(3)]);
    assert_eq!(solve(by_value(), text, count()), [Some(2)]);

    let (path, text) = (|| Batch::new(Problem::Path), "1 6\n.S..ST\n1 2\n.T\n");
    let reader = || path().wall("#").starts("S").target("T");
    assert_eq!(solve(reader(), text, path()), [Some(1), None]);
    assert_eq!(solve(reader(), text, path().from(0, 0)), [Some(5), Some(1)]);
}

#[test]
fn a_row_past_the_limit_is_counted_but_not_measured() {
    let grids = [Grid::new(1, (1 << 26) + 1)];
    let solve = |batch: Batch| batch.solve_grids(&grids, |_| ControlFlow::Continue(()));
    assert!(solve(count().min_area(2)).is_ok());
    let refusal = solve(count().measures(&[Measure::Shape])).unwrap_err().to_string();
    assert_eq!(refusal, "grid 1 is too wide to measure: a row may have at most 67108864 cells");
}
