//! `gridmill count` and `gridmill path`, as a user runs them.
#![cfg(feature = "cli")]

mod files;
mod manual;
mod output;
mod streams;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_gridmill");

/// A scratch folder in which to run shell lines, with `gridmill` on the path.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn shell(&self, line: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env("PATH", path).current_dir(self.0.path()).stdin(Stdio::null());
        shell
    }

    fn run(&self, line: &str) -> Ran {
        let done = self.shell(line).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Ran {
            status: done.status.code().unwrap_or(-1),
            out: text(done.stdout),
            err: text(done.stderr),
        }
    }

    /// The output of a line that succeeds without a message.
    fn output(&self, line: &str) -> String {
        let ran = self.run(line);
        assert!(ran.status == 0 && ran.err.is_empty(), "{line}: {ran:?}");
        ran.out
    }

    /// The output of a line that ends with status 2 and has `piece` in its message.
    fn fails(&self, line: &str, piece: &str) -> String {
        let ran = self.run(line);
        assert!(ran.status == 2 && ran.err.contains(piece), "{line}: {ran:?}");
        ran.out
    }
}

/// Over a megabyte of grids, and their answers.
fn long_corpus() -> (String, String) {
    ("1 5\n@*@*@\n2 2\n@*\n*@\n".repeat(70_000), "3\n1\n".repeat(70_000))
}
