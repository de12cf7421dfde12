//! The programs that a user brings: references, checkers and validators.

use std::fs;

use serde_json::json;

use crate::harness::{Folder, ROOT};

const STRESS: &str = "gridmill stress -q --seed 1 --time-limit 60s --shrink-time 10m";

/// See [`echo`].
const ECHO: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words) {
    int rows = 0, cols = 0;
    BEFORE;
    scanf("%d %d", &rows, &cols);
    AFTER;
    printf("%d\n", rows);
}"#;

const PROBLEM: &str =
    "cells.characters = '.#'\ninput.grids = 'one'\nlimits = { rows = [1, 40], cols = [1, 40] }\n";

/// A program that prints the rows, with a statement before it reads them and one after.
fn echo(before: &str, after: &str) -> String {
    ECHO.replace("BEFORE", before).replace("AFTER", after)
}

fn folder() -> Folder {
    Folder::new().with("p.toml", PROBLEM).with("right.c", echo("", ""))
}

#[test]
fn each_catalogued_problem_passes_one_solution_against_another_and_shrinks_a_bug() {
    let text = |name| fs::read_to_string(format!("{ROOT}/tests/zoo/described/{name}.c")).unwrap();
    let problems = [
        ("cses-1194", "monsters", 12),
        ("cses-1638", "paths", 1),
        ("kattis-10kindsofpeople", "people", 4),
        ("leetcode-329", "increasing", 4),
        ("uva-929", "maze", 20),
        ("uva-11624", "fire", 12),
    ];
    let listing = Folder::new().output("gridmill problems");
    assert_eq!(listing.matches("needs --reference").count(), problems.len());
    for (name, function, most_cells) in problems {
        let source = |head: &str, file| format!("#define PROBLEM {head}\n{}", text(file));
        let folder = Folder::new()
            .with("first.c", source(function, "first"))
            .with("buggy.c", source(&format!("{function}\n#define BUG 1"), "first"))
            .with("second.c", source(function, "second"))
            .with("checker.c", source("monsters_checker", "second"));
        let checker = if name == "cses-1194" { "--checker checker.c" } else { "" };
        folder.output(&format!("gridmill gen {name} --files 8 --out-dir t --reference first.c"));
        folder.output(&format!("gridmill validate {name} t"));
        folder.output(&format!("gridmill check {name} t --reference second.c {checker}"));

        let stress = format!("{STRESS} {name} --reference second.c {checker} --json");
        let report = folder.run(&format!("{stress} first.c --runs 60")).json(0);
        assert_eq!((&report["runs"], &report["uncompared"]), (&json!(60), &json!(0)), "{name}");
        let report = folder.run(&format!("{stress} buggy.c --runs 3000 --save bad.in")).json(1);
        assert_eq!(report["verdict"], "wrong-answer", "{name}");
        folder.output(&format!("gridmill validate {name} bad.in"));
        let picture = report["picture"].as_str().unwrap();
        let cells = match name {
            "leetcode-329" | "uva-929" => picture.split_whitespace().count(),
            _ => picture.replace('\n', "").len(),
        };
        assert!(cells <= most_cells, "{name}: {picture}");
        assert_eq!(folder.run(report["replay"].as_str().unwrap()).status, 1, "{name}");
    }
}

#[test]
fn what_cannot_be_judged_is_refused() {
    let folder = folder().with("many.toml", "question = 'count'\noutput.unique = false");
    folder.succeeds("gridmill gen p.toml -o a.in");
    for line in ["stress p.toml right.c", "check p.toml a.in a.in", "bench p.toml --vs right.c"] {
        folder.fails(&format!("gridmill {line}"), "--reference SOURCE");
    }
    folder.fails("gridmill gen p.toml --answers a.out", "--reference SOURCE");
    folder.fails("gridmill solve p.toml a.in", "needs a question");
    folder.fails("gridmill gen p.toml --wall x", "has no question");
    for line in ["stress cses-1194 right.c --reference right.c", "check many.toml a.in a.in"] {
        folder.fails(&format!("gridmill {line}"), "--checker SOURCE");
    }
}

#[test]
fn a_slow_reference_is_asked_what_it_can_do_and_larger_inputs_still_find_a_crash() {
    let folder = folder()
        .with("slow.c", echo("", "if (rows * cols > 100) pause()"))
        .with("stuck.c", echo("", "pause()"))
        .with("crash.c", echo("", "if (rows == 40) abort()"));
    let stress = format!("{STRESS} p.toml --reference-time 1s --runs 60 --reference");
    let report = folder.run(&format!("{stress} slow.c right.c --json")).json(0);
    let side = |axis: usize| report["compared_up_to"][axis].as_u64().unwrap();
    assert!((9..=100).contains(&(side(0) * side(1))) && report["uncompared"] != 0, "{report}");
    let report = folder.run(&format!("{stress} slow.c crash.c --json")).json(1);
    assert_eq!(report["input"], format!("40 1\n{}", ".\n".repeat(40)));
    folder.fails(&format!("{stress} stuck.c right.c"), "no answer was compared");
}

#[test]
fn a_helper_that_fails_is_trouble_and_no_verdict() {
    let folder = folder()
        .with("crash.c", echo("", "if (rows == 2) abort()"))
        .with("broken.c", echo("return 3", ""))
        .with("typo.c", "int main( {");
    let stress = format!("{STRESS} p.toml right.c --runs 60");
    let printed = folder.fails(&format!("{stress} --reference crash.c"), "the reference crash.c");
    assert!(printed.is_empty() && folder.read("stress-1-reference.in").starts_with("2 1\n"));
    folder.fails(&format!("{stress} --reference typo.c"), "the reference typo.c does not build");
    let stress = format!("{stress} --reference right.c");
    folder.fails(&format!("{stress} --checker broken.c"), "checker broken.c failed: exit status 3");
    folder.fails(&format!("{stress} --validator broken.c"), "the validator passed none");
}

#[test]
fn only_what_the_validator_passes_is_tried_and_shrunk_to() {
    let folder = folder()
        .with("odd.c", echo("", "return rows % 2 == 0 || cols < 3"))
        .with("picky.c", echo("", "if (rows % 2 == 0) abort()"))
        .with("wrong.c", echo("", "rows += rows > 3"));
    let line = format!("{STRESS} p.toml wrong.c --reference picky.c --validator odd.c --runs 200");
    let report = folder.run(&format!("{line} --json")).json(1);
    assert_eq!(report["input"], format!("5 3\n{}", "...\n".repeat(5)));
    folder.succeeds(
        "gridmill gen p.toml --files 9 --out-dir t --validator odd.c --reference picky.c",
    );
    folder.output("gridmill validate p.toml t --validator odd.c");
    assert_eq!(folder.run("echo '1 1\n.' | gridmill validate p.toml --validator odd.c").status, 1);
}

#[test]
fn a_reference_or_a_checker_overrides_the_solver() {
    let says = r#"fputs("never right", stderr); return 2"#;
    let folder = folder().with("strict.c", echo(says, ""));
    let stress = format!("{STRESS} cses-1192 right.c --runs 5 --json");
    folder.run(&stress).json(1);
    folder.run(&format!("{stress} --reference right.c")).json(0);
    let report = folder.run(&format!("{stress} --checker strict.c")).json(1);
    assert_eq!(report["complaint"], "checker: never right");
    folder.output(
        "gridmill gen cses-1192 --rows 77 --cols 1 -o a.in --answers a --reference right.c",
    );
    assert_eq!(folder.read("a"), "77\n");
    folder.output("gridmill check cses-1192 a.in a --reference right.c");
    folder.write("wrong.c", echo("", "rows++"));
    let bench = "gridmill bench cses-1192 a.in --runs 1 --reference right.c --json --vs";
    folder.run(&format!("{bench} right.c")).json(0);
    let report = folder.run(&format!("{bench} wrong.c")).json(1);
    assert_eq!(
        report["inputs"][0]["rows"][1]["fault"],
        "wrong answer: line 1: expected 77, got 78"
    );
}

#[test]
fn a_program_may_use_files_as_on_usaco() {
    let opens = r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout)"#;
    let folder = folder()
        .with("f.toml", format!("{PROBLEM}run = {{ input-file = 'a.in', output-file = 'a.out' }}"))
        .with("files.c", echo(opens, ""))
        .with("link.c", echo(r#"return symlink("a.in", "a.out")"#, ""))
        .with("t/I.1", "2 1\n.\n#\n")
        .with("t/O.1", "2\n");
    let stress = format!("{STRESS} --runs 20 --json --reference");
    folder.run(&format!("{stress} right.c f.toml files.c --input t")).json(0);
    folder.run(&format!("cc -w files.c && {stress} files.c f.toml -- ./a.out")).json(0);
    let report = folder.run(&format!("{stress} files.c f.toml right.c")).json(1);
    assert_eq!(report["hint"], "it must read a.in and write a.out");
    assert_eq!(folder.run(&format!("{stress} right.c f.toml link.c")).json(1)["stdout"], "");
    let report = folder.run(&format!("{stress} right.c p.toml files.c")).json(1);
    assert!(report["hint"].as_str().unwrap().contains("run.input-file"), "{report}");
    folder.output("gridmill check f.toml t --reference files.c");
}

#[test]
fn a_reference_cannot_judge_a_route_alone() {
    let line = format!("{STRESS} cses-1193 right.c --reference right.c");
    folder().fails(&line, "--checker SOURCE\n  hint: without --reference, gridmill walks");
}

#[test]
fn a_reference_that_prints_nothing_is_refused() {
    let folder = folder()
        .with("files.c", echo(r#"freopen("a.out", "w", stdout)"#, ""))
        .with("mute.c", echo("return 0", ""))
        .with("some.c", echo("", "if (rows == 1) return 0"));
    let stress = |name| format!("{STRESS} p.toml {name} --runs 30 --reference {name}");
    folder.fails(&stress("files.c"), "it calls freopen");
    folder.fails("gridmill gen p.toml -o a.in --answers a --reference files.c", "run.output-file");
    folder.fails(&stress("mute.c"), "printed nothing for any input");
    folder.fails("gridmill gen p.toml --files 3 --out-dir t --reference mute.c", "printed nothing");
    folder.output(&stress("some.c"));
}

#[test]
fn a_validator_refuses_by_an_assertion_and_not_by_a_crash() {
    let throws = |name| {
        format!(r#"fputs("Traceback (most recent call last):\n{name}\n", stderr); return 1"#)
    };
    let folder = folder().with("a.in", "1 1\n.\n");
    for (statement, status) in [
        ("assert(rows > 1)".into(), 1),
        (throws("AssertionError"), 1),
        (throws("NameError: x"), 2),
        (throws("RecursionError"), 2),
        ("abort()".into(), 2),
    ] {
        folder.write("v.c", format!("#include <assert.h>\n{}", echo("", &statement)));
        let ended = folder.run("gridmill validate p.toml a.in --validator v.c");
        assert_eq!(ended.status, status, "{statement}");
    }
}

#[test]
fn a_validator_that_passes_nothing_large_is_told_of() {
    let folder = folder()
        .with("many.toml", PROBLEM.replace("'one'", "'until-end'"))
        .with("small.c", echo("", "return rows > 20"));
    let words = "the largest grid that the validator passed is";
    for problem in ["p.toml", "many.toml"] {
        let line = format!("{STRESS} {problem} right.c --reference right.c --runs 40 --validator");
        assert!(folder.output(&format!("{line} small.c")).contains(words), "{problem}");
        assert!(!folder.output(&format!("{line} right.c")).contains(words), "{problem}");
    }
    let line = "gridmill gen p.toml --files 4 --out-dir t --validator small.c 2>&1";
    assert!(folder.output(line).contains(words));
}

#[test]
fn a_reference_that_is_slow_in_a_number_still_answers_larger_grids() {
    let problem = format!("{PROBLEM}numbers.k = [1, 2]\ninput.header = '{{rows}} {{cols}} {{k}}'");
    let folder = folder()
        .with("k.toml", problem)
        .with("slow.c", echo("", r#"scanf("%d", &count); if (count == 2) pause()"#))
        .with("wrong.c", echo("", "rows += rows > 2 && cols > 2"));
    let line = format!("{STRESS} k.toml wrong.c --reference slow.c --reference-time 1s --runs 99");
    let report = folder.run(&format!("{line} --json")).json(1);
    assert_eq!(report["input"], "3 3 1\n...\n...\n...\n");
}

#[test]
fn old_answers_never_stay_beside_new_inputs() {
    let folder = folder().with("t/02.in", "old").with("t/02.out", "1");
    folder.fails("gridmill gen p.toml --files 2 --out-dir t", "02.out would stay");
    assert_eq!(folder.read("t/02.in"), "old");
}

#[test]
fn keys_that_cannot_be_kept_are_refused() {
    for (keys, words) in [
        ("input.header = '{cols}'\ninput.grids = 'terminated'", "a terminator follows"),
        (
            "numbers.k = [1, 2]\nlimits.lines = [1, 2]\ninput = { header = '{lines}', list = '{k}' }",
            "a list follows",
        ),
        ("input.grids = 'one'\nlimits.grids = 5", "an input has one grid"),
        ("input.base = 1", "there are none"),
    ] {
        let folder = Folder::new().with("p.toml", format!("cells.characters = '.#'\n{keys}"));
        folder.fails("gridmill gen p.toml", words);
    }
}

#[test]
fn a_trusted_helper_s_failure_is_not_blamed_on_confinement() {
    let denied = echo("fputs(\"Permission denied\", stderr); return 3", "");
    let folder = folder().with("denied.c", denied).with("a.in", "1 1\n.\n");
    let ran = folder.run("gridmill check p.toml a.in a.in --reference denied.c --trust");
    assert!(ran.stderr.contains("exit status 3") && !ran.stderr.contains("--trust"), "{ran:?}");
}
