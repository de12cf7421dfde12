//! A source, built in a temporary folder, and the programs that run it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::confinement::Role;
use super::error::RunError;
use super::folder::PrivateFolder;
use super::language::Language;
use super::outcome::{Ending, ResourceLimits};
use super::program::{Program, Setup};
use super::rights::Rights;
use super::source::{DRIVER_STEM, SOURCE_STEM, SourceFile};
use super::tool::{FoundTool, Tool, words_of};
use crate::error::printable;

/// What `bits/stdc++.h` brings, which only GNU's library has.
pub(crate) const STANDARD_HEADERS: &str = include_str!("stdc++.txt");

const COMPILER_LIMITS: ResourceLimits = ResourceLimits {
    time: Some(Duration::from_secs(120)),
    memory: Some(2 << 30),
    stack: None,
    output: Some(1 << 20),
};

/// How much of the compiler's output is kept.
const MESSAGE_BYTES: usize = 4096;

const SANITIZERS: &str = "-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

/// Leaks and sloppy freeing trouble no judge. A frame is only its place, to keep the report short.
const ADDRESS_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:\
    detect_stack_use_after_return=0:allocator_may_return_null=1:handle_abort=1:print_legend=0:\
    color=never:stack_trace_format='    at %S'";

/// Unwinding a stack of hundreds of megabytes takes Java seconds, and would pass for a time limit.
const JAVA_ABORTS_ON_OVERFLOW: &str = "-XX:+IgnoreUnrecognizedVMOptions -XX:StackReservedPages=0 \
    -XX:+UnlockDiagnosticVMOptions -XX:AbortVMOnException=java.lang.StackOverflowError \
    -XX:+SuppressFatalErrorMessage";

const PYTHON_SHALLOW: &str = include_str!("shallow.py");

/// Go builds one file with the compiler that is there, whatever module lies above it.
const GO_SETTINGS: [(&str, &str); 3] =
    [("GO111MODULE", "off"), ("GOTOOLCHAIN", "local"), ("CGO_ENABLED", "0")];

/// What Node keeps clear of the stack's end, to throw its error on.
const NODE_OWN_STACK: u64 = 1 << 20;

/// About what Java holds before the program does anything.
const JAVA_OWN_MEMORY: u64 = 56 << 20;

/// The largest stack that Java and the address sanitizer take.
const MOST_STACK: u64 = 1 << 30;

/// Whether a source and its compiler are confined, or may do what the user can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    Confined,
    Trusted,
}

/// The folder goes when this is dropped.
pub(crate) struct Build {
    pub source: SourceFile,
    folder: PrivateFolder,
    pub trust: Trust,
    compiler: FoundTool,
    interpreter: Option<FoundTool>,
    /// The flag under which it compiled.
    standard: &'static str,
}

#[derive(Debug)]
pub(crate) enum BuildError {
    /// The start of what the compiler said.
    Rejected(Vec<u8>),
    Interrupted,
    Trouble(RunError),
}

impl<E: Into<RunError>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::Trouble(error.into())
    }
}

impl Build {
    pub fn new(source: SourceFile, trust: Trust) -> Result<Self, BuildError> {
        let toolchain = source.language.toolchain();
        let find = |tool: Tool| if trust == Trust::Confined { tool.locate() } else { tool.find() };
        let compiler = find(toolchain.compiler)?;
        let interpreter = (toolchain.interpreter)
            .map(|tool| if tool == toolchain.compiler { Ok(compiler.clone()) } else { find(tool) })
            .transpose()?;
        let folder = PrivateFolder::new("gridmill-build-")?;
        let mut build = Self { source, folder, trust, compiler, interpreter, standard: "" };
        build.write_files()?;
        let is_standard = |word: &OsString| word.as_encoded_bytes().starts_with(b"-std=");
        let has_standard = build.compiler.words.iter().chain(&build.flags()).any(is_standard);
        let mut first_message = None;
        for standard in if has_standard { &[""] } else { toolchain.standards } {
            if build.source.language == Language::JavaScript {
                let package = format!(r#"{{"type": "{standard}"}}"#);
                fs::write(build.folder.path().join("package.json"), package)?;
            } else {
                build.standard = standard;
            }
            let (ending, message) = build.compile("program", "")?;
            if ending == Ending::Status(0) {
                return Ok(build);
            }
            first_message.get_or_insert(message);
            if !matches!(ending, Ending::Status(_)) {
                break;
            }
        }
        Err(BuildError::Rejected(first_message.unwrap_or_default()))
    }

    fn write_files(&self) -> io::Result<()> {
        let (source, copy) = (&self.source, self.file(SOURCE_STEM));
        match source.language {
            Language::Java => fs::write(copy, source.java_text(source.driver.is_some()))?,
            _ => fs::write(copy, &source.bytes)?,
        }
        if source.language == Language::Cpp {
            fs::create_dir(self.folder.path().join("bits"))?;
            fs::write(self.folder.path().join("bits/stdc++.h"), STANDARD_HEADERS)?;
        }
        source.driver.iter().try_for_each(|driver| fs::write(self.file(DRIVER_STEM), driver))
    }

    /// The program as a judge would run it.
    pub fn program(&self, limits: ResourceLimits) -> Program {
        self.called_with(&[], limits)
    }

    /// As [`Self::program`], with these arguments.
    pub fn called_with(&self, arguments: &[&str], limits: ResourceLimits) -> Program {
        let mut setup = self.setup(Role::Submission);
        let (options, limits) = match self.source.language {
            Language::Java => {
                let room = limits.memory.map(|it| it.saturating_sub(JAVA_OWN_MEMORY).max(it / 4));
                let stack = limits.stack.map(|stack| stack.min(room.unwrap_or(stack)));
                setup.aborts_on_overflow = !self.source.outline().has(&["StackOverflowError"]);
                let aborting = if setup.aborts_on_overflow { JAVA_ABORTS_ON_OVERFLOW } else { "" };
                let options = java_sizes(stack, limits.memory) + aborting;
                (options, ResourceLimits { stack: None, ..limits })
            }
            Language::JavaScript => (node_stack(limits), limits),
            _ => (String::new(), limits),
        };
        let mut words = self.command("program", &options);
        words.extend(arguments.iter().map(OsString::from));
        Program::with(words, limits, setup)
    }

    /// A Java program that overflows its stack sooner than [`Self::program`], but tells where.
    pub fn traced(&self, limits: ResourceLimits) -> Program {
        Program::with(
            self.command("program", "-Xss1m"),
            lenient(limits),
            self.setup(Role::Submission),
        )
    }

    /// A Python program that may recurse only `depth` calls deep. Its calls lie on the heap, where
    /// no stack limit stops them.
    pub fn shallow(&self, limits: ResourceLimits, depth: usize) -> Program {
        let mut words = self.command("program", "");
        let entry = words.pop();
        words.extend(["-c", PYTHON_SHALLOW, &depth.to_string()].map(OsString::from));
        words.extend(entry);
        Program::with(words, limits, self.setup(Role::Submission))
    }

    /// Builds it again, with the address and undefined-behaviour sanitizers.
    pub fn sanitized(&self, limits: ResourceLimits) -> Result<Program, BuildError> {
        let (ending, message) = self.compile("sanitized", SANITIZERS)?;
        if ending != Ending::Status(0) {
            return Err(BuildError::Rejected(message));
        }
        let mut setup = self.setup(Role::Submission);
        setup.environment.extend([
            ("ASAN_OPTIONS", ADDRESS_OPTIONS.into()),
            ("UBSAN_OPTIONS", "print_stacktrace=1:color=never".into()),
        ]);
        Ok(Program::with(self.command("sanitized", ""), lenient(limits), setup))
    }

    fn compile(&self, program: &str, flags: &str) -> Result<(Ending, Vec<u8>), BuildError> {
        let template = self.source.language.toolchain().compile;
        let own = self.fill(&format!("{} {template} {flags}", self.standard), program);
        // The compiler stays in the user's folder, where relative paths in flags lead.
        let working_folder = Some(".".into());
        let mut setup =
            Setup { working_folder, merges_outputs: true, ..self.setup(Role::Compiler) };
        if self.source.language == Language::Go {
            // It words a file's name from where it is.
            setup.working_folder = Some(self.folder.path().into());
            setup.renames.insert(0, (format!("./{SOURCE_STEM}").into(), SOURCE_STEM.into()));
            setup.environment.extend(GO_SETTINGS.map(|(name, value)| (name, value.into())));
        }
        let words = [self.compiler.words.clone(), own, self.flags()].concat();
        let compiler = Program::with(words, COMPILER_LIMITS, setup);
        let mut said = Vec::new();
        let ending = compiler.run(File::open("/dev/null")?, &mut said, &|| false)?.ending;
        let mut message = match ending {
            Ending::Cancelled => return Err(BuildError::Interrupted),
            Ending::Status(_) if !said.is_empty() => Vec::new(),
            _ => format!("the compiler ended: {ending}\n").into_bytes(),
        };
        message.extend(compiler.with_users_names(said));
        message.truncate(MESSAGE_BYTES);
        Ok((ending, message))
    }

    /// The user's, for the compiler.
    fn flags(&self) -> Vec<OsString> {
        self.source.language.toolchain().flags.into_iter().flat_map(words_of).collect()
    }

    fn command(&self, program: &str, options: &str) -> Vec<OsString> {
        let run = format!("{options} {}", self.source.language.toolchain().run);
        let interpreter = self.interpreter.iter().flat_map(|tool| tool.words.clone());
        interpreter.chain(self.fill(&run, program)).collect()
    }

    fn setup(&self, role: Role) -> Setup {
        let (folder, copy) = (self.folder.path(), self.file(SOURCE_STEM));
        let name = printable(self.source.path.as_os_str().as_encoded_bytes());
        let bare = copy.file_name().unwrap_or_default().to_owned();
        let mut setup = Setup {
            has_own_folder: true,
            environment: vec![("ONLINE_JUDGE", "1".into())],
            renames: vec![(folder.join("").into(), String::new()), (bare, name)],
            ..Setup::default()
        };
        if role == Role::Submission {
            setup.files = self.source.files.clone();
        }
        if self.trust == Trust::Confined {
            let interpreter = self.interpreter.as_ref().filter(|_| role == Role::Submission);
            let tool = interpreter.unwrap_or(&self.compiler);
            let rights = Rights::of(role, &self.source, folder, tool, &self.flags());
            setup.confinement = Some(rights.confinement);
            setup.environment.extend(rights.environment);
        }
        setup
    }

    fn fill(&self, template: &str, program: &str) -> Vec<OsString> {
        let entry = if self.source.driver.is_some() { DRIVER_STEM } else { SOURCE_STEM };
        let fill = |word| match word {
            "{source}" => self.file(SOURCE_STEM).into(),
            "{entry}" => self.file(entry).into(),
            "{folder}" => self.folder.path().into(),
            "{program}" => self.folder.path().join(program).into(),
            "{beside}" => self.source.folder().into(),
            "{class}" => self.source.main_class().into(),
            _ => OsString::from(word),
        };
        template.split_whitespace().map(fill).collect()
    }

    fn file(&self, stem: &str) -> PathBuf {
        let extension = self.source.language.toolchain().extensions[0];
        self.folder.path().join(stem).with_extension(extension)
    }
}

/// Node keeps to a megabyte of stack unless it is told. It needs about as much memory as Java.
fn node_stack(limits: ResourceLimits) -> String {
    let room = limits.memory.map_or(MOST_STACK, |most| most.saturating_sub(JAVA_OWN_MEMORY));
    let stack =
        limits.stack.and_then(|it| it.min(room).min(MOST_STACK).checked_sub(NODE_OWN_STACK));
    let stack = stack.filter(|&bytes| bytes >= NODE_OWN_STACK);
    stack.map(|bytes| format!("--stack-size={}", bytes >> 10)).unwrap_or_default()
}

/// A heap that starts small and knows the limit is collected before its garbage passes the limit.
fn java_sizes(stack: Option<u64>, memory: Option<u64>) -> String {
    let stack = stack.map(|bytes| format!("-Xss{}k ", bytes.clamp(1 << 20, MOST_STACK) >> 10));
    let heap = memory.map(|bytes| format!("-Xms16m -Xmx{}m ", (bytes >> 20).clamp(16, 1 << 15)));
    stack.into_iter().chain(heap).collect()
}

/// For a run that is slower and larger than the judge's, and whose limits give no verdict.
fn lenient(limits: ResourceLimits) -> ResourceLimits {
    ResourceLimits {
        time: limits.time.map(|time| time.saturating_mul(5).max(Duration::from_secs(10))),
        memory: limits.memory.map(|bytes| bytes.saturating_mul(4).saturating_add(512 << 20)),
        stack: limits.stack.map(|bytes| bytes.saturating_mul(3).min(MOST_STACK)),
        ..limits
    }
}
