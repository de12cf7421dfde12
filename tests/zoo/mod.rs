//! A scratch folder in which to build solutions and run gridmill on them.
#![allow(dead_code, reason = "each test file uses a part of this")]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const GRIDMILL: &str = env!("CARGO_BIN_EXE_gridmill");

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// With these programs, from tests/zoo or data/solutions, compiled into it.
    pub fn with(programs: &[&str]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for name in programs {
            let root = Path::new(env!("CARGO_MANIFEST_DIR"));
            let places = ["tests/zoo", "data/solutions"].map(|at| root.join(at).join(name));
            let source = places.iter().map(|at| at.with_extension("c")).find(|at| at.exists());
            let mut cc = Command::new("cc");
            cc.args(["-O1", "-o"]).arg(folder.path(name)).arg(source.unwrap());
            assert!(cc.status().expect("the tests need a C compiler").success());
        }
        std::fs::create_dir(folder.path("tmp")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn has_temporary_files(&self) -> bool {
        self.path("tmp").read_dir().unwrap().next().is_some()
    }

    /// A shell that runs `script` here, with gridmill on its path.
    pub fn shell(&self, script: &str) -> Command {
        let own = Path::new(GRIDMILL).parent().unwrap().display();
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(&self.0).env("TMPDIR", self.path("tmp"));
        command.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        self.shell(script).output().unwrap().into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    /// The one line of JSON of a run that ended with `status`.
    #[track_caller]
    pub fn json(&self, status: i32) -> Value {
        assert_eq!((self.status, self.stdout.lines().count()), (Some(status), 1), "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        assert!(self.status == Some(2) && self.stderr.contains(words), "{words}: {self:?}");
    }
}

/// Waits far longer than any loaded machine needs.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(40), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(child: &std::process::Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}
