//! The examples in the README, the docs and `--help` all run.
//!
//! In a `console` block, a line that begins with `$ ` is a command, and the lines after it are what
//! it prints. A line `...` matches any lines, and `[..]` any text within a line. An `sh` block is a
//! script, of which only Cargo's and pip's lines are left out. An `sh ignore` block needs more than
//! gridmill and a C compiler, or a file of the reader's. `python/tests/` runs the `pycon` blocks.
//!
//! Every command of a pipeline must succeed, unless it shows an `error:` or its comment ends in
//! `status 1`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Folder, ROOT, Ran};

fn folder_with_samples() -> Folder {
    let folder = Folder::new();
    folder.output(&format!("cp -R '{ROOT}/data' data"));
    folder
}

/// With the messages among the output.
fn run_strictly(folder: &Folder, script: &str) -> Ran {
    folder.write(".example", script);
    folder.run("bash -e -o pipefail .example 2>&1")
}

fn finds_something_wrong(command: &str) -> bool {
    command.ends_with("status 1")
}

fn run_session(folder: &Folder, page: &Path, block: &str) {
    assert!(block.starts_with("\n$ "), "{}: {block}", page.display());
    for example in block.split("\n$ ").skip(1) {
        let lines: Vec<_> = example.lines().collect();
        let (command, shown) =
            lines.split_at(1 + lines.iter().take_while(|line| line.ends_with('\\')).count());
        let command = command.join("\n");
        let (ran, name) =
            (run_strictly(folder, &command), format!("{}: $ {command}", page.display()));
        let expected: String = shown.iter().map(|line| format!("{line}\n")).collect();
        let assert = snapbox::Assert::new().normalize_paths(false);
        let verdict = assert.try_eq(Some(&name), ran.stdout.into(), expected.into());
        verdict.unwrap_or_else(|difference| panic!("{difference}"));
        let fails = shown.iter().any(|line| line.starts_with("error:"));
        assert_eq!(
            ran.status,
            if fails { 2 } else { finds_something_wrong(&command).into() },
            "{name}"
        );
    }
}

fn run_script(folder: &Folder, page: &Path, block: &str) {
    let checked = |line: &str| match finds_something_wrong(line) {
        true => format!("status=0; {{ {line}\n}} || status=$?; [ $status = 1 ]\n"),
        false => format!("{line}\n"),
    };
    let builds = |line: &str| line.starts_with("cargo ") || line.starts_with("pip ");
    let script: String = block.lines().filter(|it| !builds(it)).map(checked).collect();
    let ran = run_strictly(folder, &script);
    assert_eq!(ran.status, 0, "{}: {block}\n{}", page.display(), ran.stdout);
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let pages = docs.filter(|page| page.extension().is_some_and(|end| end == "md"));
    pages.chain([Path::new(ROOT).join("README.md")]).collect()
}

#[test]
fn the_examples_in_the_docs_do_what_they_show() {
    for page in pages() {
        let (text, folder, mut examples) =
            (fs::read_to_string(&page).unwrap(), folder_with_samples(), 0);
        for fenced in text.split("\n```").skip(1).step_by(2) {
            let (kind, block) = fenced.split_at(fenced.find('\n').unwrap());
            match kind {
                "console" => run_session(&folder, &page, block),
                "sh" => run_script(&folder, &page, block),
                "sh ignore" | "pycon" => {}
                "text" | "toml" => continue,
                _ => panic!("{}: a block of the unknown kind '{kind}'", page.display()),
            }
            examples += 1;
        }
        assert!(examples > 0, "{} has no example", page.display());
    }
}

#[test]
fn each_link_in_the_docs_leads_to_a_file_or_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = fs::read(target).unwrap_or_else(|why| panic!("{page:?}: {link}: {why}"));
            let target = String::from_utf8_lossy(&target);
            let mut headings = target.lines().filter(|line| line.starts_with('#')).map(anchor);
            assert!(heading.is_empty() || headings.any(|it| it == heading), "{page:?}: {link}");
        }
    }
}

fn commands() -> Vec<String> {
    let help = Folder::new().output("gridmill --help");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .map(|line| line.split_whitespace().next().unwrap().to_string());
    names.filter(|name| name != "help").collect()
}

#[test]
fn each_help_ends_with_examples_that_run() {
    for command in commands().into_iter().chain([String::new()]) {
        let folder = folder_with_samples();
        let help = folder.output(&format!("gridmill {command} --help"));
        let examples =
            help.split_once("Examples:\n").unwrap_or_else(|| panic!("{command} has no examples")).1;
        assert!(examples.contains("gridmill "), "{command} has no examples");
        for example in examples.lines() {
            let ran = run_strictly(&folder, example);
            assert_eq!(ran.status, i32::from(finds_something_wrong(example)), "{example}: {ran:?}");
        }
    }
}

#[test]
fn completions_and_the_manual_know_every_command() {
    let (folder, commands) = (Folder::new(), commands());
    assert!(commands.len() >= 11, "{commands:?}");
    for line in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = folder.output(&format!("gridmill {line}")).replace("\\-", "-");
        // The names alone are common words, which any help would hold.
        let entry = |command: &String| match line {
            "completions bash" => format!("gridmill,{command})"),
            "completions zsh" => format!("({command})"),
            "completions fish" => format!("using_subcommand {command}"),
            _ => format!("gridmill {command}"),
        };
        for expected in commands.iter().map(entry).chain(["keep-going".into()]) {
            assert!(text.contains(&expected), "{line} lacks {expected}");
        }
    }
}

#[test]
fn a_test_set_for_counting_rooms_has_the_answers_of_an_independent_solution() {
    let folder = Folder::with_programs(&["counting_rooms"]);
    folder.succeeds("gridmill gen cses-1192 --files 10 --out-dir rooms");
    for number in 1..=10 {
        let answer = folder.output(&format!("./counting_rooms < rooms/{number:02}.in"));
        assert_eq!(folder.read(&format!("rooms/{number:02}.out")), answer, "{number}");
    }
}
