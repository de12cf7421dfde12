//! Each rule broken alone, and properties that tie the validator to the generator.

use clap::ValueEnum;

use super::reader::StrictReader;
use super::*;
use crate::generate::tests::{all_rules, characters, grids};
use crate::generate::{Pattern, Recipe, Shape};
use crate::io::scanner::Scanner;
use crate::problem::{Bounds, Coordinates, Ends, Format, Header, Problem, Request, Rules};

fn validator(problem: Problem, request: &Request) -> Validator {
    Validator::new(Rules::new(problem, request).unwrap(), &Bounds::default()).unwrap()
}

fn report(validator: &Validator, input: impl AsRef<[u8]>) -> Report {
    validator.validate(input.as_ref()).unwrap()
}

/// Each input must have one violation, whose `LINE:COLUMN: cause` begins as given.
#[track_caller]
fn assert_each_breaks_one_rule(validator: &Validator, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        let found: Vec<String> = (report(validator, input).listed.iter())
            .map(|found| format!("{}:{}: {}", found.place.line, found.place.column, found.cause))
            .collect();
        assert!(found.len() == 1 && found[0].starts_with(expected), "{input:?}: {found:?}");
    }
}

#[test]
fn each_rule_of_text() {
    let tall = format!("101 1\n{}0 0\n", "*\n".repeat(101));
    let wide = format!("1 101\n{}\n0 0\n", "*".repeat(101));
    let deposit = |last| format!("2 100\n{}\n{}{last}\n0 0\n", "@".repeat(100), "*".repeat(99));
    let endless = "1".repeat(3 << 20);
    let count = validator(Problem::Count, &Request::default());
    assert_eq!(report(&count, deposit('*')).violations, 0);
    assert_eq!(report(&count, "0 0\n").violations, 0);
    assert_each_breaks_one_rule(
        &count,
        &[
            ("", "1:1: the input has no grid"),
            ("\u{feff}1 1\n@\n0 0\n", "1:1: a byte-order mark"),
            ("1 1\n@\r\n0 0\n", "2:2: a carriage return"),
            ("1 1\n@\n0 0", "3:4: the last line has no line feed"),
            ("1 1 \n@\n0 0\n", "1:4: a blank at the end"),
            ("1 1\n@\t\n0 0\n", "2:2: a tab at the end"),
            ("1 1\n @\n0 0\n", "2:1: a blank at the start"),
            ("1  1\n@\n0 0\n", "1:3: a header's numbers need exactly one blank"),
            ("1\t1\n@\n0 0\n", "1:2: a header's numbers need exactly one blank"),
            ("01 1\n@\n0 0\n", "1:1: a number with a leading zero"),
            ("1 01\n@\n0 0\n", "1:3: a number with a leading zero"),
            ("+1 1\n@\n0 0\n", "1:1: expected a header"),
            ("1 1 1\n@\n0 0\n", "1:1: expected a header"),
            ("99999999999999999999 1\n@\n0 0\n", "1:1: expected a header"),
            ("1\n1 1\n@\n0 0\n", "1:1: expected a header"),
            ("[[0,1]]\n", "1:1: expected a header"),
            ("1 1\n@\n\n0 0\n", "3:1: a blank line"),
            ("2 1\n@\n\n@\n0 0\n", "3:1: a blank line"),
            (&tall, "1:1: 101 rows; the bounds are 1 to 100"),
            (&wide, "1:3: 101 columns; the bounds are 1 to 100"),
            ("1 0\n0 0\n", "1:3: 0 columns"),
            ("1 3\n@x@\n0 0\n", "2:2: expected '*' or '@', found 'x'"),
            ("1 2\n10\n0 0\n", "2:1: expected '*' or '@', found '1'"),
            ("1 2\n@ @\n0 0\n", "2:2: expected '*' or '@', found a blank"),
            ("1 2\n@\u{1b}\n0 0\n", "2:2: expected '*' or '@', found '\\u{1b}'"),
            ("1 3\n@@\n0 0\n", "2:3: the row has 2 cells, not 3"),
            ("1 1\n@@@\n0 0\n", "2:2: the row has 3 cells, not 1"),
            ("2 1\n@\n1 1\n@\n0 0\n", "3:1: the grid ends after 1 row of 2"),
            ("1 1\n@\n@\n@\n0 0\n", "3:1: grid 1 has more rows"),
            ("1 1\n@\n", "3:1: the terminator '0 0' is missing"),
            ("1 1\n@\n0\n", "3:1: the terminator must be exactly"),
            ("1 1\n@\n0 5\n", "3:1: the terminator must be exactly"),
            ("1 1\n@\n0 0\n\n", "4:1: nothing may follow the terminator"),
            ("1 1\n@\n0 0\n1 1\n@\n0 0\n", "4:1: nothing may follow the terminator"),
            (&deposit('@'), "2:1: the deposit at cell 0,0 has 101 cells"),
            (&endless, "1:1: the line is far too long"),
        ],
    );
}

#[test]
fn each_rule_of_maps() {
    let wide = format!("[[{}2]]", "0,".repeat(100));
    let tall = format!("[{}[2]]", "[0],".repeat(100));
    let path = validator(Problem::Path, &Request::default());
    assert_eq!(report(&path, "[[0, 0],\r\n [1, 2]] [\n[0,2]\n]").violations, 0);
    assert_each_breaks_one_rule(
        &path,
        &[
            ("\n", "1:1: the input has no grid"),
            ("[[0,0]]\n", "1:1: the map has no target"),
            ("[[0,2,2]]\n", "1:1: a second target, at cell 0,2"),
            ("[[1,2]]\n", "1:1: a wall on the start"),
            ("[[2,0]]\n", "1:1: a target on the start"),
            ("[[0,3,2]]\n", "1:5: expected '0', '1' or '2', found '3'"),
            ("[[0,1.0,2]]\n", "1:5: expected '0', '1' or '2', found '1.0'"),
            ("[[0,\"1\",2]]\n", "1:5: expected '0', '1' or '2'"),
            ("[[0,2,]]\n[[0,2]]\n", "1:7: expected '0', '1' or '2', found ']'"),
            ("[[0,2],]\n", "1:8: expected '[', found ']'"),
            ("[[0 2]]\n", "1:5: expected ',' or ']', found '2'"),
            ("[[0,2]\n[[0,2]]\n", "2:1: expected ',' or ']', found '['"),
            ("[[0,2]", "1:7: expected ',' or ']', found the end of the input"),
            ("[[0,2]];\n", "1:8: expected '[', found ';'"),
            ("[[[0,2]]]\n", "1:3: expected '0', '1' or '2', found '['"),
            ("[[0,2],[0]]\n", "1:8: the row has 1 cell, not 2"),
            ("[[]]\n", "1:1: 0 columns"),
            (&wide, "1:1: 101 columns"),
            (&tall, "1:1: 101 rows"),
            ("1 3\n0 2 2\n0 0\n", "2:5: a second target"),
            ("1 3\n0  2 0\n0 0\n", "2:3: expected '0', '1' or '2', found a blank"),
            ("1 2\n02\n0 0\n", "2:2: expected a blank between cells"),
            ("2 2\n0 2\n0 7\n0 0\n", "3:3: expected '0', '1' or '2', found '7'"),
            ("2 3\n0 2 0\n0 0\n", "3:1: the grid ends after 1 row of 2"),
        ],
    );
}

#[test]
fn each_rule_of_sibling_problems() {
    let rules = Rules::new(Problem::Path, &characters([".", "#", "B", "A"])).unwrap();
    let bounds =
        Bounds { rows: Some(1..=1000), cols: Some(2..=1000), single: true, no_strict: false };
    let labyrinth = Validator::new(rules, &bounds).unwrap();
    assert_each_breaks_one_rule(
        &labyrinth,
        &[
            ("1 2\nAB\n0 0\n", "3:1: an input is one grid"),
            ("1 2\n.B\n", "1:1: the map has no start"),
            ("1 3\nABA\n", "2:3: a second start"),
            ("1 3\nAxB\n", "2:2: expected '.', '#', 'B' or 'A', found 'x'"),
            ("2 1\nA\nB\n", "1:3: 1 column; the bounds are 2 to 1000"),
        ],
    );
    let to =
        Request { ends: Ends { from: None, to: Some(Coordinates(0, 2)) }, ..Request::default() };
    assert_each_breaks_one_rule(
        &validator(Problem::Path, &to),
        &[
            ("[[0,0]]", "1:1: --to 0,2 lies outside"),
            ("[[0,0,1]]", "1:1: a wall on the target"),
            ("[[0,2,0]]", "1:5: expected '0' or '1'"),
        ],
    );
    let bare = Request { header: Some(Header::None), ..Request::default() };
    assert_each_breaks_one_rule(
        &validator(Problem::Count, &bare),
        &[
            ("@\n\n\n@\n", "3:1: a blank line"),
            ("@\n\n", "2:1: a blank line after the last grid"),
            ("@@\n@\n", "2:2: the row has 1 cell, not 2"),
        ],
    );
}

#[test]
fn only_the_first_violations_are_kept_and_in_order() {
    let input = format!("{}0 0\n", "1 2\n1 2 \n1 2\n0 0\n".repeat(50_000));
    let report = report(&validator(Problem::Path, &Request::default()), input);
    assert_eq!((report.violations, report.listed.len()), (150_000, LISTED));
    assert!(report.listed.is_sorted_by_key(|violation| violation.place));
    assert_eq!(report.listed[LISTED - 1].grid, Some(13));
}

#[test]
fn what_the_generator_writes_is_valid_and_summed_up_rightly() {
    for (seed, rules) in (0..).zip(all_rules()) {
        for (&pattern, no_strict) in
            Pattern::value_variants().iter().flat_map(|p| [(p, false), (p, true)])
        {
            let rows = Some(if seed % 2 == 0 { 1..=100 } else { 1..=4 });
            let shape = Shape { rows, patterns: vec![pattern], no_strict, ..Shape::default() };
            let recipe = Recipe::new(rules.clone(), &shape).unwrap();
            let maps = grids(&recipe, seed, if pattern == Pattern::Mixed { 60 } else { 5 });
            let is_lifted = rules.problem() == Problem::Count && !recipe.notes().is_empty();
            let validator = Validator::new(
                rules.clone(),
                &Bounds { no_strict: no_strict || is_lifted, ..Bounds::default() },
            );
            let report = report(&validator.unwrap(), recipe.writer().input(&maps));
            assert_eq!(report.listed, [], "{shape:?} {rules:?}");

            let (mut answers, mut no_route) = (Extent::default(), 0);
            for map in &maps {
                match rules.solve_by_reference(map).number() {
                    None => no_route += 1,
                    Some(answer) => answers.include(answer),
                }
            }
            assert_eq!(
                (report.solved, report.answers, report.no_route),
                (maps.len() as u64, answers, no_route)
            );
        }
    }
}

/// Text is valid only if it is, to the byte, what the writer makes of the grids that were read.
#[test]
fn damaged_text_is_valid_only_if_the_writer_could_have_written_it() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut still_valid = 0;
    for rules in all_rules().into_iter().filter(|rules| !rules.dialect.alphabet.is_own()) {
        let shape = Shape { rows: Some(1..=4), cols: Some(1..=4), ..Shape::default() };
        let recipe = Recipe::new(rules.clone(), &shape).unwrap();
        let validator = Validator::new(
            rules,
            &Bounds { rows: shape.rows, cols: shape.cols, ..Bounds::default() },
        )
        .unwrap();
        for seed in 0..1500 {
            let mut input = recipe.writer().input(&grids(&recipe, seed, 2));
            for _ in 0..random.usize(1..=2) {
                let at = random.usize(..=input.len());
                let byte =
                    random.choice(b"0012@* \n\r\t,[]\xff").copied().filter(|_| random.u8(..4) > 0);
                input.splice(at..input.len().min(at + random.usize(..2)), byte);
            }
            if report(&validator, &input).violations > 0 {
                continue;
            }
            still_valid += 1;
            let mut reader = StrictReader::new(
                Scanner::new(Box::new(&input[..]), 4),
                &validator,
                &validator.form,
            );
            let records = reader.next_batch().unwrap().records;
            drop(reader);
            let mut written = recipe.writer().input(records.iter().map(|record| &record.cells.map));
            if validator.form.is_array {
                for text in [&mut input, &mut written] {
                    text.retain(|byte| !byte.is_ascii_whitespace());
                }
            }
            assert_eq!(String::from_utf8_lossy(&input), String::from_utf8_lossy(&written));
        }
    }
    assert!(still_valid > 1000);
}

#[test]
fn the_shortcut_for_rows_agrees_with_the_careful_reading() {
    let mut random = fastrand::Rng::with_seed(5);
    for (problem, texts) in [(Problem::Count, ["*", "@"]), (Problem::Path, ["0 ", "1 "])] {
        let text =
            validator(problem, &Request { format: Some(Format::Text), ..Request::default() });
        let cells = cells::CellSyntax::new(&text.rules.dialect.alphabet, &text.form);
        for cols in (1..200).flat_map(|cols| [cols; 10]) {
            let line: String = (0..cols).map(|_| texts[random.usize(..2)]).collect();
            let mut line = line.trim_end().as_bytes().to_vec();
            if random.bool() {
                let at = random.usize(..line.len());
                line[at] = random.choice(*b"@*012 ,\xc3").unwrap();
            }
            let [mut fast, mut plain] = [(); 2].map(|()| cells::RowBits::new(200, false));
            let is_plain =
                cells.read_carefully(&line, &mut plain).is_ok() && plain.marks.is_empty();
            assert_eq!(cells.read_plain(&line, &mut fast), is_plain);
            assert!(!is_plain || (fast.cols, fast.words) == (plain.cols, plain.words));
        }
    }
}

/// The report of the careful reader alone, and that with the pipeline ahead of it.
#[test]
fn the_exact_reader_changes_no_report() {
    let random = &mut fastrand::Rng::with_seed(6);
    for (seed, rules) in (0..).zip(all_rules()) {
        let most = [5, 16, 70][seed as usize % 3];
        let shape = Shape { rows: Some(1..=most), cols: Some(1..=most), ..Shape::default() };
        let recipe = Recipe::new(rules.clone(), &shape).unwrap();
        let no_strict = recipe.limits.deposit != rules.limits.deposit;
        let validator = Validator::new(rules, &Bounds { no_strict, ..Bounds::default() }).unwrap();
        let count = 200_000 / (most * most + 30) as u64;
        let clean = recipe.writer().input(&grids(&recipe, seed, count));
        let form = validator.form_of(&clean);
        let accepted = validator.accept_exact(form, (Input::reader(&clean[..]), 0), &|_, _| {});
        let left = clean.len() - accepted.bytes as usize;
        assert!(left == form.terminator().len() || !clean.is_ascii(), "seed {seed}: {left}");
        for _ in 0..10 {
            let mut input = clean[..clean.len().min(random.usize(..2 * clean.len()))].to_vec();
            let at = random.usize(..=input.len());
            let byte =
                random.choice(b"0012@* \n\r\t,[]#\"").copied().filter(|_| random.u8(..4) > 0);
            input.splice(at..input.len().min(at + random.usize(..2)), byte);
            let careful =
                validator.explain(&mut &input[..], Accepted::default(), validator.form_of(&input));
            let as_file = validator.validate_file(
                io::Cursor::new(&input),
                Input::reader(&input[..]),
                &|_| {},
            );
            assert_eq!(report(&validator, &input), careful.unwrap(), "seed {seed}, byte {at}");
            assert_eq!(report(&validator, &input), as_file.unwrap(), "seed {seed}, byte {at}");
        }
    }
}

#[test]
fn the_exact_reader_stops_at_any_damaged_byte() {
    let bare = Request { header: Some(Header::None), ..Request::default() };
    let text = Request { format: Some(Format::Text), ..Request::default() };
    for (problem, request, grid) in [
        (Problem::Count, Request::default(), "2 3\n@*@\n**@\n"),
        (Problem::Count, Request::default(), "1 17\n@*@**@***********\n"),
        (Problem::Count, bare, "@*@\n**@\n\n"),
        (Problem::Path, text, "2 3\n0 1 0\n0 0 2\n"),
        (Problem::Path, Request::default(), "[[0,1,0],[0,0,2]]\n"),
    ] {
        let validator = validator(problem, &request);
        // Past the first chunk, where tiny grids have a reader of their own.
        let (before, after) = (grid.repeat(18_000 / grid.len()), grid.repeat(100));
        for (at, removed) in (0..grid.len()).flat_map(|at| [(at, 0), (at, 1)]) {
            for stray in ["", "0", "1", "2", " ", "\t", "\r", "\n", "@", ",", "]"] {
                let input = [&before, &grid[..at], stray, &grid[at + removed..], &after].concat();
                let form = validator.form_of(input.as_bytes());
                let careful = validator.explain(&mut input.as_bytes(), Accepted::default(), form);
                assert_eq!(report(&validator, &input), careful.unwrap(), "{grid:?} {at} {stray:?}");
            }
        }
    }
}

#[test]
fn skipped_lines_count_in_places_and_leave_the_exact_reader_at_work() {
    let validator =
        validator(Problem::Count, &Request { skip_lines: Some(2), ..Request::default() });
    let input =
        format!("a title\n\n{}1 1\nx\n0 0\n", format!("1 40\n{}\n", "@*".repeat(20)).repeat(900));
    let found = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let found = report(&validator, &input);
        assert!(crate::fast_paths::FastPath::VectorRows.take() > 800);
        found
    });
    assert_eq!((found.grids, found.violations), (901, 1));
    assert_eq!(found.listed[0].place, LineColumn { line: 1804, column: 1 });
}

#[test]
fn skipped_lines_that_end_in_a_later_chunk_hide_no_blank_line() {
    let input = ["@*@\n***\n"; 20_000].join("\n");
    for (skipped, violations) in [(30_002, 1), (30_003, 0)] {
        let (header, skip_lines) = (Some(Header::None), Some(skipped));
        let request = Request { header, skip_lines, ..Request::default() };
        let found = report(&validator(Problem::Count, &request), &input);
        assert_eq!((found.grids, found.violations), (9_999, violations));
    }
}

#[test]
fn a_single_grid_is_left_to_the_exact_reader() {
    let bounds = Bounds { single: true, ..Bounds::default() };
    for (header, opening) in [(Header::RowsCols, "2 3\n"), (Header::None, "")] {
        let request = Request { header: Some(header), ..Request::default() };
        let validator = Validator::new(Rules::new(Problem::Count, &request).unwrap(), &bounds);
        let (validator, grid) = (validator.unwrap(), format!("{opening}@*@\n**@\n"));
        let (form, input) = (&validator.form, Input::reader(grid.as_bytes()));
        assert_eq!(validator.accept_exact(form, (input, 0), &|_, _| {}).bytes, grid.len() as u64);
        for rest in ["", "\n", "0 0\n", "@", &grid, &format!("\n{grid}")] {
            let input = [&grid, rest].concat();
            let careful = validator.explain(&mut input.as_bytes(), Accepted::default(), form);
            assert_eq!(report(&validator, &input), careful.unwrap(), "{input:?}");
        }
    }
}
