//! `gridmill validate`.

use crate::PATTERNS;
use crate::harness::Folder;

#[test]
fn what_gen_writes_by_default_is_valid() {
    let (folder, patterns) = (Folder::new(), PATTERNS.join(","));
    for (problem, form) in [("count", ""), ("path", ""), ("path", "--grid-format text")] {
        let make = format!("gridmill gen {problem} {form} --pattern {patterns} --grids 450");
        let report = folder.succeeds(&format!("{make} | gridmill validate {problem}"));
        assert!(report.starts_with("valid: 450 grids\n"), "{report}");
    }
    folder.succeeds("gridmill gen count --grids 9 -o in.zst && gridmill validate count in.zst");
}

#[test]
fn the_summary_says_which_bounds_are_reached() {
    let folder = Folder::new();
    folder.write("a.in", "[[0,2]]\n[[0,1,2]]\n");
    folder.write("b.in", "[[0,0],[1,0],[2,0]]\n");
    let expected = "valid: 3 grids in 2 files
  rows      1 to 3 (allowed: 1 to 100)
  columns   2 to 3 (allowed: 1 to 100)
  answers   1 to 4
  no route  1 of 3 maps (33.3%)
";
    assert_eq!(folder.succeeds("gridmill validate path a.in b.in"), expected);
    assert_eq!(folder.succeeds("gridmill validate path ."), expected);
}

#[test]
fn twenty_violations_are_listed_over_all_files() {
    let folder = Folder::new();
    folder.write("good", "1 1\n@\n0 0\n");
    folder.write("bad", "1 1\n#\n".repeat(15) + "0 0\n");
    let ran = folder.run("gridmill validate count bad good bad");
    let lines: Vec<&str> = ran.stdout.lines().collect();
    assert_eq!((ran.status, lines[0]), (1, "bad:2:1: grid 1: expected '*' or '@', found '#'"));
    assert_eq!(
        lines[20..22],
        ["... and 10 more", "invalid: 30 violations in 2 of 3 files; 31 grids"]
    );
}

#[test]
fn statuses() {
    let folder = Folder::new();
    folder.succeeds("gridmill gen count --pattern full --rows 200 --cols 3 --single -o big");
    folder.succeeds("gridmill gen count --grids 99 -o whole.gz && head -c 900 whole.gz > cut.gz");
    folder.write(
        "utf16",
        "\u{feff}1 1\n@\n0 0\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let cases = [
        ("big --rows 200 --single --no-strict", 0),
        ("big --rows 200 --single", 1),
        ("big --rows 200 --no-strict", 1),
        ("big --single --no-strict", 1),
        ("--kattis --rows 200 --single --no-strict < big", 42),
        ("--kattis < big", 43),
        ("--kattis missing", 2),
        ("cut.gz", 2),
        ("/dev/zero", 1),
        ("utf16", 1),
    ];
    for (options, status) in cases {
        assert_eq!(
            folder.run(&format!("gridmill validate count {options}")).status,
            status,
            "{options}"
        );
    }
    folder.fails("mkdir bare && gridmill validate count bare", "no .in file");
}

#[test]
fn a_folder_is_searched_in_the_order_of_its_names_without_following_links() {
    let names = ["t/.hidden/z.in", "t/a/1.in", "t/a.in", "t/b.in"];
    let folder =
        names.iter().fold(Folder::new(), |folder, name| folder.with(name, "1 1\n?\n0 0\n"));
    let report = folder.run("ln -s .. t/a/loop; ln -s t link; gridmill validate count link").stdout;
    let listed: Vec<_> = report.lines().filter_map(|line| line.split_once(":2:1")).collect();
    assert_eq!(listed.iter().map(|it| it.0.replace("link", "t")).collect::<Vec<_>>(), names);
}

#[test]
fn a_judge_s_input_is_its_bytes() {
    let folder = Folder::new().with("in", "1 1\n@\n0 0\n");
    folder.output(
        "gzip < in > in.gz; gridmill gen count --rows 3 --cols 3 --grid-format npy -o a.npy",
    );
    for (input, status) in [("in", 42), ("in.gz", 43), ("a.npy", 43)] {
        folder.succeeds(&format!("gridmill validate count {input}"));
        assert_eq!(
            folder.run(&format!("gridmill validate count --kattis < {input}")).status,
            status
        );
    }
    let utf16 = "\u{feff}1 1\n@\n0 0\n".encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("utf16", utf16.collect::<Vec<_>>());
    assert!(folder.run("gzip < utf16 | gridmill validate count").stdout.contains("is UTF-16"));
}

#[test]
fn an_input_may_have_no_grid_if_it_says_so() {
    let folder = Folder::new();
    for form in ["count", "aoj-1160", "uva-871", "path --grid-format npy --rows 3 --cols 3"] {
        let line = format!("gridmill gen {form} --grids 0 | gridmill validate {form}");
        assert_eq!(folder.output(&line), "valid: 0 grids\n");
    }
    // That is more often a generator that has failed.
    assert_eq!(folder.run("gridmill validate path < /dev/null").status, 1);
}

#[test]
fn a_tall_map_wraps_at_the_edges_that_it_was_written_with() {
    let folder = Folder::new();
    folder.succeeds("gridmill gen path --rows 300000 --cols 3 --pattern empty --to=-1,-1 -o a.npy");
    for (wrap, steps) in [("horizontal", 300_000), ("vertical", 3)] {
        let options = format!("a.npy --to=-1,-1 --wrap {wrap}");
        let report = folder.output(&format!("gridmill validate path --rows 1..300000 {options}"));
        assert!(report.contains(&format!(" {steps} to {steps}\n  no route")), "{report}");
        let picture = folder.output(&format!("gridmill show path {options}"));
        assert!(picture.contains(&format!(": {steps} steps")), "{}", &picture[..99]);
    }
}
