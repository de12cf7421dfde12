//! What `bench` measures, checks and reports. No test here depends on how fast anything is.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::{Folder, interrupt, wait_until};

const BENCH: &str = "gridmill bench count small.in -j 2 --runs 2";

fn folder_with(programs: &[&str]) -> Folder {
    let folder = Folder::with_programs(programs);
    folder.write("small.in", "2 2\n@*\n*@\n1 3\n@*@\n0 0\n");
    folder
}

fn rows(report: &Value, input: usize) -> &Vec<Value> {
    report["inputs"][input]["rows"].as_array().unwrap()
}

fn column(report: &Value, input: usize, field: &str) -> Value {
    rows(report, input).iter().map(|row| row[field].clone()).collect()
}

fn across_inputs(report: &Value, field: &str) -> Value {
    report["inputs"].as_array().unwrap().iter().map(|input| input[field].clone()).collect()
}

#[test]
fn every_figure_follows_from_the_times_and_the_size() {
    let command = "gridmill bench count small.in -j 3 --runs 3 --json --vs ./count";
    let report = folder_with(&["count"]).run(command).json(0);
    let kinds = ["floor", "floor", "gridmill", "gridmill", "gridmill", "plain", "vs"];
    assert_eq!(column(&report, 0, "kind"), json!(kinds));
    assert_eq!(column(&report, 0, "threads"), json!([1, 3, 1, 2, 3, 1, null]));
    let baseline = rows(&report, 0)[2]["median_s"].as_f64().unwrap();
    for row in rows(&report, 0) {
        let mut times: Vec<f64> = serde_json::from_value(row["times_s"].clone()).unwrap();
        times.sort_by(f64::total_cmp);
        let [fastest, median, slowest] = times[..] else { panic!("{row}") };
        for (field, expected) in [
            ("median_s", median),
            ("mb_per_s", 22e-6 / median),
            ("grids_per_s", 2.0 / median),
            ("ns_per_cell", median * 1e9 / 7.0),
            ("spread", (slowest - fastest) / median),
            ("ratio", median / baseline),
        ] {
            assert!((row[field].as_f64().unwrap() / expected - 1.0).abs() < 1e-6, "{field}: {row}");
        }
    }
    assert!(report["processor"].is_string() && report["options"]["runs"] == 3);
}

#[test]
fn a_failing_program_is_marked_and_gets_no_figure() {
    let folder = folder_with(&["count", "four_neighbours", "unruly"]);
    let rivals = "--vs ./four_neighbours --vs './unruly segfault' --vs './unruly flood-stdout' \
        --vs './unruly eat 100' --vs 'sh -c \"mkdir once && ./count; true\"' --vs ./count";
    let report = folder.run(&format!("{BENCH} --json --memory-limit 50M {rivals}")).json(1);
    let verdicts =
        ["wrong-answer", "crash", "output-limit", "memory-limit", "wrong-answer", "passed"];
    for (row, verdict) in rows(&report, 0)[5..].iter().zip(verdicts) {
        assert_eq!(
            (&row["verdict"], row["median_s"].is_number()),
            (&json!(verdict), verdict == "passed")
        );
    }
    let ran = folder.run(&format!("{BENCH} --time-limit 100ms --vs 'sleep 50'"));
    assert!(ran.status == 1 && ran.stdout.contains("stopped at the time limit"), "{ran:?}");
    folder.fails(&format!("{BENCH} --vs ./missing"), "cannot start ./missing");
}

#[test]
fn each_peak_is_that_of_its_own_program() {
    let folder = Folder::with_programs(&["count", "unruly"]);
    folder.write("small.in", "1 1\n*\n0 0\n");
    let report =
        folder.run(&format!("{BENCH} --json --vs './unruly eat 300' --vs ./count")).json(0);
    let peaks: Vec<u64> = serde_json::from_value(column(&report, 0, "peak_bytes")).unwrap();
    let [ref own @ .., eater, modest] = peaks[..] else { panic!("{report}") };
    assert!((300..310).contains(&(eater >> 20)) && modest < 4 << 20, "{peaks:?}");
    assert!(own.iter().all(|&peak| peak < 50 << 20), "{peaks:?}");
}

#[test]
fn programs_warm_up_and_take_turns() {
    let folder = folder_with(&["count"]);
    folder.write("logs", "printf $1 >> log; ./count");
    folder.run(&format!("{BENCH} --json --vs 'sh logs a' --vs 'sh logs b'")).json(0);
    assert_eq!(folder.read("log"), "ababab");
}

#[test]
fn a_path_stays_a_path() {
    let folder = folder_with(&["count"]);
    folder.write("-a b;touch oops", folder.read("small.in"));
    for rival in
        ["gridmill count {}", "sh -c \"./count < {}\"", "sh -c \"test -f /dev/stdin && ./count\""]
    {
        let script =
            format!("gridmill bench count --runs 1 --json --vs '{rival}' -- '-a b;touch oops'");
        folder.run(&script).json(0);
    }
    assert!(!folder.path("oops").exists() && !folder.has_temporary_files());
}

#[test]
fn the_rules_reach_every_solver() {
    let folder = Folder::new();
    folder.write("maze", "3 2\n-A.\n.-.\n0 0\n2 1\nA.\n");
    let rules = "--wall - --start A --to=-1,0 --connectivity 8 --header cols-rows --past-end";
    folder
        .run(&format!("gridmill bench path maze --runs 1 --json {rules} --vs 'echo 1 0'"))
        .json(0);
}

#[test]
fn the_suite_spares_rivals_illegal_grids_and_leaves_no_files() {
    for problem in ["count", "path"] {
        let folder = Folder::with_programs(&[problem]);
        let command =
            format!("gridmill bench {problem} -j 1 --runs 1 --bytes 99K --json --vs ./{problem}");
        let report = folder.run(&command).json(0);
        let rivals = (0..6).map(|input| rows(&report, input).len() - 3);
        assert_eq!(rivals.collect::<Vec<_>>(), [1, 1, 1, 0, 0, 0]);
        assert_eq!(across_inputs(&report, "grids")[5], 1);
        let unsparing = folder.run(&format!("{command} --no-strict")).json(1);
        assert_eq!(rows(&unsparing, 5)[3]["verdict"], "crash");
        assert_eq!(across_inputs(&unsparing, "cells"), across_inputs(&report, "cells"));
        assert!(!folder.has_temporary_files());
        assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn sweeps_are_drawn_with_a_command_s_text_as_text() {
    let folder = Folder::with_programs(&["count"]);
    let rival = "./count \"<b>&\x1b\"";
    for (sweep, axis, settings) in [
        ("size", "side of a square", json!([4.0, 8.0, 16.0, 32.0, 64.0, 100.0, 256.0])),
        ("density", "density", json!([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])),
        ("threads", "threads", json!([null])),
    ] {
        let options = format!("--sweep {sweep} --plot p.svg --vs '{rival}' --json");
        let report = folder
            .run(&format!("gridmill bench count -j 2 --runs 1 --bytes 64K {options}"))
            .json(0);
        assert_eq!(across_inputs(&report, "setting"), settings);
        assert_eq!(rows(&report, 0)[5]["program"], rival);
        let svg = folder.read("p.svg");
        for words in [axis, "in ns", "plain solver", "read only", "&lt;b&gt;&amp;", "<polyline"] {
            assert!(svg.contains(words), "{sweep}: {words}");
        }
        assert!(!svg.contains("<b>") && !svg.contains('\x1b') && !svg.contains("NaN"));
    }
}

#[test]
fn the_plain_solver_gets_a_stated_part_of_a_huge_file() {
    let folder = Folder::new();
    folder.run(
        "gridmill gen count --pattern empty --rows 1024 --cols 1024 --grids 20 -o huge.in.zst",
    );
    let ran = folder.run("gridmill bench count huge.in.zst -j 1 --runs 1");
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(
        ran.stdout.contains("20 grids") && ran.stdout.contains("first 8,388,608 cells, in 8 grids"),
        "{ran:?}"
    );
}

#[test]
fn an_interrupt_leaves_no_files() {
    let folder = Folder::new();
    let script = "exec gridmill bench count --bytes 9K --vs 'sh -c \"touch started; sleep 50\"'";
    let bench = folder.shell(script).spawn().unwrap();
    wait_until(|| folder.path("started").exists());
    assert!(folder.has_temporary_files());
    assert_eq!(interrupt(bench, Signal::INT).status, 130);
    assert!(!folder.has_temporary_files());
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let folder = folder_with(&[]);
    folder.write("bad.in", "2 2\n@*\n*?\n");
    folder.write("none.in", "0 0\n");
    for (arguments, words) in [
        ("bad.in", "bad.in:3:2"),
        ("none.in", "no grids"),
        ("missing.in", "missing.in"),
        ("-", "regular file"),
        ("small.in --sweep size", "leave the file out"),
        ("small.in --sweep threads --plot small.in", "overwrite"),
        ("--sweep size --plot p.png", ".svg"),
        ("--plot p.svg", "--sweep"),
        ("--vs './a.out < {}'", "no shell"),
    ] {
        folder.fails(&format!("gridmill bench count {arguments}"), words);
    }
}

#[test]
fn it_measures_and_checks_details_and_a_judge_s_wording() {
    let folder = folder_with(&["count"]);
    folder.output("gridmill gen cses-1193 --rows 9 --cols 9 -o maze.in; gridmill gen path --grids 9 -o maps.in");
    folder.write("wall.in", "[[1,0],[0,0]]\n");
    for (words, options) in [
        ("count small.in --sizes", json!(["--sizes"])),
        ("path maps.in --route", json!(["--route"])),
        ("cses-1193 maze.in", json!([])),
        ("leetcode-1091 wall.in --blocked-ends walk-out", json!(["--blocked-ends=walk-out"])),
    ] {
        let report = folder.run(&format!("gridmill bench {words} -j 1 --runs 1 --json")).json(0);
        assert_eq!(
            (&report["options"]["rules"], column(&report, 0, "verdict")),
            (&options, json!(vec!["passed"; 3]))
        );
    }
    let report = folder.run(&format!("{BENCH} --json --sizes --vs ./count")).json(1);
    assert_eq!(rows(&report, 0).last().unwrap()["verdict"], "wrong-answer");
}

#[test]
fn long_distances_fit_the_output_limit() {
    let folder = Folder::new().with("in", format!("[[0{}]]\n", ",1".repeat(1_500_000)));
    let report = folder.run("gridmill bench leetcode-542 in -j 1 --runs 1 --json").json(0);
    assert_eq!(column(&report, 0, "verdict"), json!(vec!["passed"; 3]));
}

#[test]
fn a_program_is_measured_even_if_an_input_may_hold_only_one_grid() {
    let bench = "gridmill bench cses-1192 --bytes 32K -j 1 --runs 1 --json";
    let report = Folder::new().run(&format!("{bench} --vs 'gridmill solve cses-1192'")).json(0);
    assert_eq!(report["inputs"][6]["name"], "one legal grid of noise, 181 by 181");
    assert_eq!(column(&report, 6, "kind"), json!(["floor", "gridmill", "plain", "vs"]));
}

#[test]
fn judge_sized_grids_keep_to_the_problem_s_limits() {
    let bench = "gridmill bench uva-352 --sweep threads --bytes 32K -j 1 --runs 1 --json";
    let names = across_inputs(&Folder::new().run(bench).json(0), "name");
    assert_eq!(names, json!(["judge-sized noise, sides 1 to 25"]));
}

#[test]
fn an_archive_gets_the_rate_of_its_text_too() {
    let folder = Folder::new();
    folder
        .output("gridmill gen count --grids 50 -o a.in.zst; gridmill gen count --grids 50 -o a.in");
    let report = folder.run("gridmill bench count a.in.zst -j 1 --runs 1 --json").json(0);
    let (row, text) = (&rows(&report, 0)[1], folder.read("a.in").len() as f64);
    let [rate, seconds, cpu] =
        ["text_mb_per_s", "median_s", "cpu_s"].map(|field| row[field].as_f64().unwrap());
    assert!((rate * seconds * 1e6 - text).abs() < 1.0 && cpu > 0.0, "{row}");
    assert!(folder.succeeds("gridmill bench count a.in.zst -j 1 --runs 1").contains("text MB/s"));
}
