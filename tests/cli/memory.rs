//! The bounds on memory that the manual states. Each input is so large that holding it would break
//! its bound.

use crate::harness::Folder;

const MIB: usize = 1 << 20;

/// What any run may take.
const BASE: usize = 64 * MIB;

/// The output of `before | gridmill arguments`, which must end with `status` within `most` bytes.
#[track_caller]
fn run_within(folder: &Folder, before: &str, arguments: &str, status: i32, most: usize) -> String {
    let ran = folder.run(&format!("{before} | ./peak_memory gridmill {arguments} -j 4"));
    assert_eq!(ran.status, status, "{arguments}: {}", ran.stderr);
    let peak = 1024 * ran.stderr.lines().last().unwrap().parse::<usize>().unwrap();
    assert!((MIB..most).contains(&peak), "{arguments}: {} of {} MiB", peak / MIB, most / MIB);
    ran.stdout
}

fn with_input(text: String) -> Folder {
    Folder::with_programs(&["peak_memory"]).with("in", text)
}

#[test]
fn count_holds_neither_its_input_nor_its_answers() {
    let grids = 10_000_000;
    let folder = with_input("2 3\n@*@\n**@\n".repeat(grids));
    for (before, arguments) in
        [("true", "count in"), ("cat in", "count"), ("true", "count in --no-mmap")]
    {
        assert!(run_within(&folder, before, arguments, 0, BASE) == "2\n".repeat(grids));
    }
}

#[test]
fn count_does_not_hold_a_tall_grid() {
    // A narrow row takes a whole word in memory.
    let folder = with_input("@*@\n***\n".repeat(10_000_000));
    assert_eq!(run_within(&folder, "true", "count in", 0, BASE), "20000000\n");
}

#[test]
fn path_takes_three_bits_a_cell() {
    let (rows, cols) = (12_800, 12_799);
    let (open, dotted) = ("0".repeat(cols) + "\n", "01".repeat(cols / 2) + "0\n");
    let folder = with_input((dotted + &open).repeat(rows / 2));
    let steps = run_within(&folder, "true", "path in --to -1,-1", 0, BASE + 3 * rows * cols / 8);
    assert_eq!(steps, format!("{}\n", rows + cols - 2));
}

#[test]
fn sizes_take_twelve_bytes_a_region() {
    let (side, regions) = (6000, 9_000_000);
    let folder =
        with_input(("@*".repeat(side / 2) + "\n" + &"*".repeat(side) + "\n").repeat(side / 2));
    let sizes = run_within(&folder, "true", "count in --sizes", 0, BASE + 12 * regions);
    assert!(sizes == format!("{regions}{}\n", " 1".repeat(regions)));
}

#[test]
fn labels_are_held_for_a_few_grids_only() {
    let grid = "100 100\n".to_owned() + &("@*".repeat(50) + "\n").repeat(100);
    let folder = with_input(grid.repeat(3000));
    assert!(run_within(&folder, "true", "count in --labels l.npy", 0, BASE) == "50\n".repeat(3000));
    assert_eq!(folder.path("l.npy").metadata().unwrap().len(), 128 + 4 * 3000 * 100 * 100);
}

#[test]
fn a_header_claims_no_memory() {
    let folder = with_input("131072 131072\n".to_owned() + &"0".repeat(131_072) + "\n");
    for arguments in ["count in", "path in"] {
        assert_eq!(run_within(&folder, "true", arguments, 2, BASE), "");
    }
}

#[test]
fn a_column_is_shown_and_validated_in_a_few_bits_a_cell() {
    let rows = 9_000_000;
    let folder = with_input(format!("{rows} 1\n{}0 0\n", "@\n@\n*\n".repeat(rows / 3)))
        .with("map", format!("{rows} 1\n{}2\n0 0\n", "0\n".repeat(rows - 1)));
    for (before, arguments, expected) in [
        ("true", "show count in", "3000000 deposits"),
        ("true", "show path map", "8999999 steps"),
        ("true", "validate count in --rows 9000000", "3000000 to 3000000"),
        ("cat in", "validate count --rows 9000000", "3000000 to 3000000"),
        ("true", "validate path map --rows 9000000", "8999999 to 8999999"),
    ] {
        let output = run_within(&folder, before, arguments, 0, BASE);
        assert!(output.contains(expected), "{arguments}: {output}");
    }
    // Without its terminator, and with a stray blank for the careful reader to explain.
    let folder = folder.with("map", format!("{rows} 1 \n{}2\n", "0\n".repeat(rows - 1)));
    let report = run_within(&folder, "true", "validate path map --rows 9000000 --single", 1, BASE);
    assert!(report.contains("1 violation") && report.contains("8999999 to 8999999"), "{report}");
}
