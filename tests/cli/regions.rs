//! Filters, the table of regions, equal values, edges that wrap, many starts and distances.

use crate::harness::Folder;

const HEADER: &str = "grid,label,area,top,left,bottom,right,row,col,perimeter,enclosed";

fn fields() -> Folder {
    Folder::new().with("in", "4 5\naa.ba\n.cc..\n.c...\na...b\n1 2\n..\n")
}

/// The numbers of a `.npy` file of `int32`.
fn numbers(folder: &Folder, name: &str) -> Vec<i32> {
    let bytes = folder.read_bytes(name);
    let cells = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
    cells.as_chunks().0.iter().map(|&cell| i32::from_le_bytes(cell)).collect()
}

#[test]
fn the_filters_apply_to_counts_sizes_labels_and_pictures() {
    let (folder, rules) = (fields(), "--empty . --connectivity 4");
    for (options, sizes) in [
        ("--wrap horizontal", "2 7 2"),
        ("--wrap vertical", "2 6 3"),
        ("--by-value", "6 3 2 1 1 1 1"),
        ("--by-value --wrap both", "4 4 3 1 1"),
        ("--by-value --enclosed", "1 3"),
        ("--min-area 2 --max-area 4", "1 2"),
        ("--holding b", "2 2 1"),
        ("--holding b --largest 1", "1 2"),
    ] {
        let printed = folder.output(&format!("gridmill count in {rules} {options} --sizes"));
        assert_eq!(printed, format!("{sizes}\n0\n"), "{options}");
    }
    let options = format!("{rules} --by-value --largest 3");
    folder.output(&format!("head -5 in | gridmill count {options} --labels l.npy"));
    assert_eq!(numbers(&folder, "l.npy")[..12], [1, 1, 0, 2, 0, 0, 3, 3, 0, 0, 0, 3]);
    let picture = folder.output(&format!("gridmill show count in {options}"));
    assert!(picture.ends_with("\naa.b.\n.cc..\n.c...\n.....\n"), "{picture}");
    let raw = folder.output("gridmill show count in --filled abc --by-value --raw --single");
    assert!(folder.read("in").starts_with(&raw), "{raw}");
    folder.fails("gridmill show count in --empty . --by-value --raw", "only named values");
}

#[test]
fn the_table_has_one_header_and_a_row_for_each_region() {
    let (folder, count) = (fields(), "gridmill count --regions --empty . --connectivity 4");
    let rows = ["1,1,2,0,0,1,2,0.000,0.500,6,false,a", "1,2,3,1,1,3,3,1.333,1.333,8,true,c"];
    let table = format!("{HEADER},value\n{}\n{}\n", rows[0], rows[1]);
    assert_eq!(folder.output(&format!("{count} --by-value --min-area 2 in")), table);
    assert_eq!(folder.output(&format!("{count} --min-area 9 in")), format!("{HEADER}\n"));

    folder.write("a,\"b", "1 1\n\"\n");
    let both = folder
        .output(&format!("{count} --by-value --min-area 1 --largest 1 --header rows-cols in a,*"));
    let quoted = "\"a,\"\"b\",1,1,1,0,0,1,1,0.000,0.000,4,false,\"\"\"\"";
    assert_eq!(both, format!("file,{HEADER},value\nin,1,1{}\n{quoted}\n", &rows[1][3..]));
    folder.output(&format!("{count} --by-value --min-area 2 in --out-dir out"));
    assert_eq!(folder.read("out/in.out"), table);

    let json = folder.run(&format!("head -5 in | {count} --by-value --enclosed --json")).json(0);
    let region = serde_json::json!({
        "label": 1, "area": 3, "top": 1, "left": 1, "bottom": 3, "right": 3, "row": 1.333,
        "col": 1.333, "perimeter": 8, "enclosed": true, "value": "c",
    });
    assert_eq!(json["regions"], serde_json::json!([region]));
}

#[test]
fn distances_count_from_the_nearest_start() {
    let folder = Folder::new().with("in", "[[2,0,0,1,0],[1,1,0,1,2]]\n[[0,0,0,0,0],[0,1,1,1,1]]\n");
    let printed = folder.output("gridmill path in --starts 2 --farthest --distances d.npy");
    assert_eq!(printed, "3\n-1\n");
    assert_eq!(numbers(&folder, "d.npy"), [[0, 1, 2, -1, 1, -1, -1, 3, -1, 0], [-1; 10]].concat());
    assert_eq!(folder.output("gridmill path in --starts 2 --to 0,-1"), "1\n-1\n");
    assert_eq!(folder.output("gridmill path in --farthest --wrap horizontal"), "3\n2\n");
    let picture = folder.output("gridmill show path in --starts 2 --distances");
    assert!(picture.contains("3 steps\nS12#1\n##3#S\n"), "{picture}");

    let path = "path in --to 0,-1 --wrap horizontal --route";
    assert_eq!(folder.output(&format!("gridmill {path} | tee out")), "1 L\n1 L\n");
    folder.output(&format!("gridmill check {path} out"));
}

#[test]
fn a_problem_s_answer_may_have_sums_and_distances() {
    let count = "question = 'count'\nconnectivity = 4\ncells.empty = '.'\nregions.max-area = 2\n\
                 output.answer = '{count} {area} {perimeter} {largest-perimeter}'";
    let folder = fields().with("count.toml", count);
    assert_eq!(folder.output("gridmill solve count.toml in"), "3 4 14 6\n0 0 0 0\n");
    let path = "question = 'path'\nwrap = 'horizontal'\ncells = { wall = '#', starts = 'S' }\n";
    folder.write("map", "2 3\nS..\n##.\n1 3\n.#.\n");
    folder.write("all.toml", format!("{path}output.answer = '{{distances}}'"));
    assert_eq!(folder.output("gridmill solve all.toml map"), "0 1 1\n-1 -1 2\n-1 -1 -1\n");
    folder.write(
        "far.toml",
        format!("{path}output = {{ answer = '{{farthest}}!', no-route = 'no' }}"),
    );
    assert_eq!(folder.output("gridmill solve far.toml map"), "2!\nno\n");
}

#[test]
fn what_is_generated_is_valid_and_has_the_answers_that_are_read() {
    let folder = Folder::new();
    for options in [
        "count --by-value --wrap both",
        "count --filled ab --holding c --by-value --largest 2 --enclosed",
        "count --holding 2 --grid-format npy --rows 5 --cols 9",
        "count --min-area 3",
        "path --starts 3 --wrap vertical",
        "path --starts 2 --farthest --connectivity 8",
        "path --wall x --start S --farthest",
    ] {
        let sizes = if options.contains("--rows") { "" } else { "--rows 1..12 --cols 1..12" };
        let rules = options.split(" --rows").next().unwrap();
        folder.succeeds(&format!("gridmill gen {options} {sizes} --grids 150 -o in --answers out"));
        folder.output(&format!("gridmill validate {rules} in"));
        let answers = folder.output(&format!("gridmill {rules} in"));
        assert!(answers == folder.read("out"), "{options}");
        assert!(answers.lines().collect::<std::collections::HashSet<_>>().len() > 2, "{options}");
        let shards = format!("for k in 1 2 3; do gridmill {rules} in --shard $k/3 -q; done");
        assert!(folder.output(&shards) == answers, "{options}");
    }
    let all = "gridmill gen leetcode-542 --exhaustive --rows 1 --cols 1..2";
    assert_eq!(folder.succeeds(&format!("{all} | sort")), "[[0,0]]\n[[0,1]]\n[[0]]\n[[1,0]]\n");
}

#[test]
fn a_broken_promise_about_the_cells_is_named() {
    for (problem, input, words) in [
        ("poj-1979", "2 1\n@@\n0 0\n", "2 marked cells; allowed: 1 to 1"),
        ("usaco-icy-perimeter", "1\n.\n", "no filled cell"),
        ("aoj-0118", "1 2\n@.\n0 0\n", "an empty cell, at cell 0,1"),
        ("atcoder-agc033a", "1 1\n.\n", "0 starts"),
        ("boj-7576", "2 2\n-1 -1\n-1 -1\n", "no open cell"),
    ] {
        let ran = Folder::new().with("in", input).run(&format!("gridmill validate {problem} in"));
        assert!(ran.status == 1 && format!("{ran:?}").contains(words), "{ran:?}");
    }
}

#[test]
fn options_that_contradict_each_other_are_refused() {
    let folder = fields();
    for (line, words) in [
        ("count --min-area 3 --max-area 2", "--min-area is above --max-area"),
        ("count --regions --shard 1/2", "a shard cannot know"),
        ("count --regions --sizes", "drop --sizes"),
        ("count --farthest", "--farthest is for path"),
        ("count --starts S", "--starts is for path"),
        ("path --holding x", "--holding is for count"),
        ("path --enclosed", "--enclosed is for count"),
        ("path --starts S --from 0,0", "choose one"),
        ("path --starts S --route", "which of the --starts"),
        ("path --farthest --route", "no route"),
        ("path --farthest --to 1,1", "needs no target"),
        ("solve cses-1193 --farthest", "no route"),
    ] {
        folder.fails(&format!("gridmill {line} in"), words);
    }
    for (keys, words) in [
        ("question = 'path'\nlimits.starts = [1, 2]", "only with cells.starts"),
        ("question = 'path'\ncells = { start = 'a', starts = 'b' }", "together with cells.start"),
        ("question = 'count'\nwrap = 'both'\nlimits.deposit = 5", "together with wrap"),
        ("question = 'count'\nregions.largest = 0", "a number from 1"),
    ] {
        folder.write("p.toml", keys);
        folder.fails("gridmill solve p.toml in", words);
    }
}

#[test]
fn a_mark_of_several_digits_overrides_the_default_cells() {
    let folder = Folder::new();
    for (row, command, answer) in [
        ("10102", "count --holding 12", "3\n"),
        ("200003", "path --starts 23 --farthest", "2\n"),
        ("100002", "path --starts 12 --farthest", "2\n"),
        ("000013", "path --target 13", "4\n"),
    ] {
        let line = format!("printf '1 {}\\n{row}\\n' | gridmill {command}", row.len());
        assert_eq!(folder.output(&line), answer, "{command}");
    }
    for format in ["text", "array"] {
        let problem = format!("count --holding 12 --grid-format {format}");
        folder
            .output(&format!("gridmill gen {problem} --cols 6 --grids 30 -q -o in --answers out"));
        folder.succeeds(&format!("gridmill check {problem} in out"));
    }
}

#[test]
fn floats_that_cannot_be_told_apart_are_refused() {
    let header = format!("{:117}\n", "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3), }");
    let cells = [1.0, f32::MIN, -3e38].map(f32::to_le_bytes);
    let folder = Folder::new().with(
        "a.npy",
        [b"\x93NUMPY\x01\0\x76\0", header.as_bytes(), cells.as_flattened()].concat(),
    );
    folder.fails("gridmill count a.npy --by-value", "[0, 1] is too large");
    assert_eq!(folder.output("gridmill count a.npy"), "1\n");
}

#[test]
fn a_shard_of_an_array_may_own_no_grid() {
    let folder = Folder::new();
    folder.output("gridmill gen count --rows 3 --cols 8 --grids 1 --pattern full -o a.npy");
    let shard =
        |part| folder.output(&format!("gridmill count a.npy --grid-format npy --shard {part}/3"));
    assert_eq!([1, 2, 3].map(shard).concat(), "1\n");
}

#[test]
fn a_name_in_the_table_is_no_formula() {
    let folder = Folder::new().with("=1+1.in", "1 1\n@\n").with("b.in", "1 1\n*\n");
    let table = folder.output("gridmill count --regions =1+1.in b.in");
    assert!(table.lines().nth(1).unwrap().starts_with("./=1+1.in,1,1,"), "{table}");
}

#[test]
fn an_option_that_would_mean_nothing_is_refused() {
    let folder = Folder::new();
    folder.fails("gridmill path --farthest --blocked-ends walk-out", "cannot walk out");
    folder.fails("gridmill solve kattis-islands3 --target L", "no start or target");
}

#[test]
fn answers_beside_labels_name_the_input_of_a_folder() {
    let folder = Folder::new().with("t/a.in", "1 1\n@\n");
    let table = folder.output("gridmill count t --regions --labels l.npy");
    assert_eq!(table, format!("file,{HEADER}\nt/a.in,1,1,1,0,0,1,1,0.000,0.000,4,false\n"));
    assert_eq!(folder.run("gridmill count t --json --labels l.npy").json(0)["file"], "t/a.in");
}
