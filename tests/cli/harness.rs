//! A scratch folder in which to run lines of shell, with the `gridmill` under test on the path.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Folder {
    current: TempDir,
    /// `TMPDIR` for all that runs here.
    temporary: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    /// The exit status, or minus the number of the signal that ended it.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self { current: TempDir::new().unwrap(), temporary: TempDir::new().unwrap() }
    }

    /// With these programs, from tests/zoo or data/solutions, compiled into it.
    pub fn with_programs(names: &[&str]) -> Self {
        let folder = Self::new();
        for name in names {
            let places = ["tests/zoo", "data/solutions"].map(|at| format!("{ROOT}/{at}/{name}.c"));
            let source = places.iter().find(|at| Path::new(at).exists()).unwrap();
            let mut cc = Command::new("cc");
            cc.args(["-O1", "-o"]).arg(folder.path(name)).arg(source);
            assert!(cc.status().expect("the tests need a C compiler").success());
        }
        folder
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.current.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn has_temporary_files(&self) -> bool {
        self.temporary.path().read_dir().unwrap().next().is_some()
    }

    /// A shell for `line`, with no input, and with pipes for its output and its messages.
    pub fn shell(&self, line: &str) -> Command {
        // Another build can be tested instead, such as one under an emulator.
        let own =
            std::env::var("GRIDMILL_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_gridmill").into());
        let own = Path::new(&own).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(&self.current).env("TMPDIR", self.temporary.path());
        shell.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()));
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        shell
    }

    pub fn run(&self, line: &str) -> Ran {
        self.shell(line).output().unwrap().into()
    }

    /// The output of a line that ends with status 0.
    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        let ran = self.run(line);
        assert!(ran.status == 0, "{line}: {ran:?}");
        ran.stdout
    }

    /// The output of a line that ends with status 0 and has no message.
    #[track_caller]
    pub fn output(&self, line: &str) -> String {
        let ran = self.run(line);
        assert!(ran.status == 0 && ran.stderr.is_empty(), "{line}: {ran:?}");
        ran.stdout
    }

    /// The output of a line that ends with status 2 and has `words` in its message.
    #[track_caller]
    pub fn fails(&self, line: &str, words: &str) -> String {
        let ran = self.run(line);
        assert!(ran.status == 2 && ran.stderr.contains(words), "{line}: {ran:?}");
        ran.stdout
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code().unwrap_or_else(|| -status.signal().unwrap()), stdout, stderr }
    }
}

impl Ran {
    /// The one line of JSON of a run that ended with `status`.
    #[track_caller]
    pub fn json(&self, status: i32) -> Value {
        assert_eq!((self.status, self.stdout.lines().count()), (status, 1), "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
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

/// Sends a signal, and waits for the child's end.
pub fn interrupt(child: Child, signal: Signal) -> Ran {
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}
