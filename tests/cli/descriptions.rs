//! Problem files without a question.

use crate::harness::Folder;

const CAR: &str = r#"
cells = { characters = ".#c", once = "AB" }
numbers = { level = [3, 50], cost = [-9, 9] }
places = { car = "c", stop = ".A" }
limits = { rows = [1, 9], cols = [1, 9], lines = [0, 5], cells = 30 }
[input]
grids = "counted"
header = "{rows} {cols} {level}"
footer = "{car-row} {car-col}\n{lines}"
list = "go {stop-row} {stop-col} {cost}"
base = 1
"#;

const TRIP: &str = "1\n2 3 7\nA.c\n#B.\n1 3\n1\ngo 2 3 -4\n";

#[test]
fn whatever_is_generated_is_valid_in_every_form() {
    let cells = [
        "characters = ' é#', once = 'S'",
        "characters = '012'",
        "numbers = [-9223372036854775808, 9223372036854775807]",
        "numbers = [5, 5]",
    ];
    let inputs = [
        "grids = 'terminated', header = '{side}'",
        "header = ''",
        "grids = 'counted', blank-line = true, header = 'size {cols}x{rows}'",
        "format = 'array'",
        "grids = 'one', separator = ', '",
    ];
    let files = cells.iter().flat_map(|cells| inputs.map(|input| (cells, input)));
    let files =
        files.filter(|(cells, input)| !(cells.contains('é') && input.contains("separator")));
    let limits = "limits = { rows = [1, 12], cols = [1, 20], cells = 100 }";
    let files = files.map(|it| format!("cells = {{ {} }}\ninput = {{ {} }}\n{limits}", it.0, it.1));
    for file in files.chain([CAR.into()]) {
        let folder = Folder::new().with("p.toml", &file);
        folder.succeeds("gridmill gen p.toml --files 9 --out-dir t");
        let ran = folder.run("gridmill validate p.toml t");
        assert!(ran.status == 0 && ran.stdout.contains("in 9 files"), "{file}: {ran:?}");
    }
}

#[test]
fn grids_of_one_height_are_parted_as_the_file_says() {
    let file = "cells.characters = '.'\nnumbers.k = [7, 7]\ninput.header = '{k}'";
    let folder = Folder::new().with("p.toml", file);
    let input = folder.output("gridmill gen p.toml --rows 2 --cols 1 --grids 2 | tee a.in");
    assert_eq!(input, "7\n.\n.\n\n7\n.\n.\n");
    folder.succeeds("gridmill validate p.toml a.in");
}

#[test]
fn validate_names_each_broken_promise_with_its_place() {
    let folder = Folder::new().with("p.toml", CAR).with("a.in", TRIP);
    folder.output("gridmill validate p.toml a.in");
    let shown = "a.in: grid 1, 2 by 3; level 7; car at 1,3; 1 line\nA.c\n#B.\n";
    assert_eq!(folder.output("gridmill show p.toml a.in"), shown);
    assert_eq!(folder.output("gridmill show p.toml a.in --raw"), TRIP);
    for (old, new, words) in [
        ("3 7", "3 51", "2:5: grid 1: level is 51; allowed: 3 to 50"),
        ("#B.", "#.A", "4:3: grid 1: a second 'A'"),
        ("#B.", "#..", "2:1: grid 1: the grid has no 'B'"),
        ("#B.", "#B", "4:1: grid 1: this row has 2 cells; expected 3"),
        ("#B.", "#Bx", "4:3: grid 1: expected a cell, one of \".#cAB\", found 'x'"),
        ("1 3\n", "1 2\n", "5:1: grid 1: car is on '.'; allowed: 'c'"),
        ("go 2", "go 3", "7:4: grid 1: stop at 3,3 lies outside"),
        ("3 7", "3  7", "2:5: expected '7', found a blank"),
        ("-4\n", "-4", "7:10: expected the end of the line, found the end of the input"),
        ("1\n2 3", "2\n2 3", "8:1: grid 2: expected a whole number"),
        ("1\ngo", "0\ngo", "7:1: expected the end of the input, found 'g'"),
    ] {
        folder.write("a.in", TRIP.replace(old, new));
        let ran = folder.run("gridmill validate p.toml a.in");
        assert!(ran.status == 1 && ran.stdout.contains(&format!("a.in:{words}")), "{ran:?}");
    }
}

#[test]
fn shrinking_drops_lines_lowers_numbers_and_stays_legal() {
    let folder = Folder::new().with("p.toml", CAR).with("quiet.c", "int main(void) {}");
    // It ends badly on an illegal input, and prints on a line that costs 6 or more.
    let wrong = "sh -c 'cat > in.$$; gridmill validate p.toml in.$$ > /dev/null || touch illegal; \
        grep \"^go.* [6-9]$\" in.$$; true'";
    let stress = "gridmill stress p.toml --seed 1 --runs 50 --time-limit 60s --shrink-time 10m";
    let report = folder.run(&format!("{stress} --json --reference quiet.c -- {wrong}")).json(1);
    let words: Vec<_> = report["input"].as_str().unwrap().split_whitespace().collect();
    let cells: usize = words[1..3].iter().map(|side| side.parse::<usize>().unwrap()).product();
    assert_eq!((words[0], cells, words[3]), ("1", 3, "3"), "{report}");
    assert_eq!(words[words.len() - 5..], ["1", "go", "1", "1", "6"], "{report}");
    assert!(!folder.path("illegal").exists());
}

#[test]
fn a_file_that_contradicts_itself_is_refused_at_its_key() {
    let folder = Folder::new();
    for (rest, words) in [
        ("question = 'path'", "1: cells.characters: allowed only in a file without a question"),
        ("cells.wall = '#'", "2: cells.wall: no such key"),
        ("cells.once = '#'", "2: cells.once: '#' is named twice"),
        ("numbers.k = [1, 2]", "2: numbers.k: no header, footer or list holds this field"),
        ("numbers.rows = [1, 2]", "2: numbers.rows: {rows} is a field already"),
        ("places.a = 'x'", "2: places.a: expected characters of cells"),
        ("places.a = ''\ninput.footer = '{a-row}'", "2: places.a: a place needs both"),
        ("input.footer = '{lines}'", "2: input.footer: {lines} counts the lines of input.list"),
        ("limits.rows = [3, 9]\nlimits.cells = 2", "3: limits.cells: the smallest grid has more"),
        ("run.input-file = '../x'", "2: run.input-file: expected a plain name"),
    ] {
        folder.write("p.toml", format!("cells.characters = '.#'\n{rest}\n"));
        folder.fails("gridmill gen p.toml", &format!("p.toml:{words}"));
    }
}

#[test]
fn any_problem_may_bound_rows_times_columns() {
    let kinds = ["cells.characters = '.#'", "question = 'count'", "question = 'path'"];
    for (kind, square) in kinds.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let sides = "rows = [2, 200000], cols = [3, 200000]";
        let limits = format!("limits = {{ {sides}, cells = 900, square = {square} }}");
        let folder = Folder::new().with("p.toml", format!("{kind}\n{limits}"));
        folder.succeeds("gridmill gen p.toml --files 12 --out-dir t");
        folder.succeeds("gridmill gen p.toml --grids 99 -o t/many.in");
        folder.output("gridmill validate p.toml t");
        folder.fails("gridmill gen p.toml --rows 31 --cols 31", "limits.cells");
        let larger = "sed s/900/999/ p.toml > q.toml && gridmill gen q.toml --rows 31 --cols 31";
        let ran = folder.run(&format!("{larger} | gridmill validate p.toml"));
        assert!(ran.status == 1 && ran.stdout.contains("961 cells"), "{ran:?}");
    }
}
