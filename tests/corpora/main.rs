//! `gen`, `validate`, `check` and `show`, as a user runs them.
#![cfg(feature = "cli")]

mod check;
mod generate;
mod golden;
mod show;
mod validate;

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

#[rustfmt::skip]
const PATTERNS: [&str; 15] = [
    "mixed", "noise", "caves", "empty", "full", "dots", "checker", "diagonals", "stripes", "comb",
    "rings", "spiral", "snake", "maze", "rooms",
];

/// A scratch folder to run commands in.
struct Desk(TempDir);

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Runs a line of shell, in which `gridmill` is the command under test.
    fn run(&self, line: &str) -> Outcome {
        let output = Command::new("sh")
            .args(["-c", &format!("gridmill() {{ \"$GRIDMILL\" \"$@\"; }}; {line}")])
            .env("GRIDMILL", env!("CARGO_BIN_EXE_gridmill"))
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().expect("no signal ends the shell");
        Outcome { status, out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// The standard output of a line that must succeed.
    #[track_caller]
    fn out(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.status, 0, "{line}\n{}{}", outcome.out, outcome.err);
        outcome.out
    }

    /// The line must end with status 2 and an error that has these words.
    #[track_caller]
    fn assert_refused(&self, line: &str, words: &str) {
        let outcome = self.run(line);
        assert!(outcome.status == 2 && outcome.err.contains(words), "{line}\n{outcome:?}");
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}
