//! Who takes part in a measurement, and with which command.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::comparison::{self, Candidate, Subject, Table};
use super::error::BenchError;
use super::external::ExternalCommand;
use super::suite::Workload;
use super::survey::Survey;
use crate::check::output_limit_for;
use crate::problem::Rules;
use crate::process::{Program, ResourceLimits, interruption, own_executable, quoted, undashed};

pub(crate) struct Bench<'a> {
    pub rules: &'a Rules,
    /// As the command line names it.
    pub problem: &'a OsStr,
    /// The options that give another gridmill process the same rules.
    pub options: Vec<String>,
    /// Rising, from 1.
    pub threads: Vec<usize>,
    /// Whether the floor is measured on all those counts, or only on the first and the last.
    pub sweeps_threads: bool,
    pub runs: usize,
    pub externals: &'a [ExternalCommand],
    /// For external commands only.
    pub limits: ResourceLimits,
    /// Whether external commands get workloads beyond the statement's limits.
    pub no_strict: bool,
    pub on_run: &'a dyn Fn(),
}

/// From 1 to `most`: doubling, or for a sweep in up to 16 even steps.
pub(crate) fn thread_counts(most: usize, is_sweep: bool) -> Vec<usize> {
    let step = most.div_ceil(16);
    let next = |&count: &usize| Some(if is_sweep { count / step * step + step } else { 2 * count });
    std::iter::successors(Some(1), next).take_while(|&count| count < most).chain([most]).collect()
}

impl Bench<'_> {
    /// How often `on_run` will be called for a workload, or for a file.
    pub fn runs_for(&self, workload: Option<&Workload>) -> u64 {
        (self.subjects(self.externals_for(workload)).len() * (self.runs + 1)) as u64
    }

    pub fn externals_for(&self, workload: Option<&Workload>) -> &[ExternalCommand] {
        let is_fair = self.no_strict || workload.is_none_or(|workload| workload.is_legal);
        if is_fair { self.externals } else { &[] }
    }

    /// The input exists only while it is measured.
    pub fn on_workload(&self, workload: &Workload, seed: u64) -> Result<Table, BenchError> {
        let folder = scratch_folder()?;
        let path = folder.path().join("input");
        workload
            .write(seed, &path)
            .map_err(|error| interruption().map_or(error.into(), |_| BenchError::Interrupted))?;
        let table = self.measure(&path, self.externals_for(Some(workload)))?;
        Ok(Table { name: workload.name.clone(), setting: workload.setting, ..table })
    }

    pub fn on_file(&self, path: &Path) -> Result<Table, BenchError> {
        self.measure(path, self.externals)
    }

    fn subjects(&self, externals: &[ExternalCommand]) -> Vec<Subject> {
        let counts = || self.threads.iter().copied();
        let is_end =
            |count: &usize| [self.threads.first(), self.threads.last()].contains(&Some(count));
        let floors =
            counts().filter(|count| self.sweeps_threads || is_end(count)).map(Subject::Floor);
        let externals = externals.iter().cloned().map(Subject::ExternalCommand);
        floors
            .chain(counts().map(Subject::Gridmill))
            .chain([Subject::Plain])
            .chain(externals)
            .collect()
    }

    fn measure(&self, path: &Path, externals: &[ExternalCommand]) -> Result<Table, BenchError> {
        let survey = Survey::of(path, self.rules)?;
        // In a script, a name with blanks or signs would be code. A link has a harmless one.
        let needs_alias = externals.iter().any(ExternalCommand::embeds_path)
            && path.as_os_str() != &*quoted(path);
        let folder = needs_alias.then(scratch_folder).transpose()?;
        let alias = folder.as_ref().map(|folder| folder.path().join("input"));
        if let Some(alias) = &alias {
            std::os::unix::fs::symlink(std::path::absolute(path)?, alias)?;
        }
        let path_word = alias.unwrap_or_else(|| undashed(path));

        let candidates = self
            .subjects(externals)
            .into_iter()
            .filter(|subject| *subject != Subject::Plain || survey.first_part.is_some())
            .map(|subject| self.candidate(subject, &path_word, &survey));
        let candidates = candidates.collect::<io::Result<_>>()?;
        let rows = comparison::time_all(candidates, path, &survey, self.runs, self.on_run)?;
        Ok(Table {
            name: path.to_string_lossy().into_owned(),
            setting: None,
            size: survey.whole,
            notices: survey.notices,
            rows: rows.ok_or(BenchError::Interrupted)?,
        })
    }

    fn candidate(&self, subject: Subject, path: &Path, survey: &Survey) -> io::Result<Candidate> {
        let executable = own_executable()?;
        let own = |command: Option<&str>, words: String| {
            let options =
                words.split(' ').chain(self.options.iter().map(String::as_str)).map(OsStr::new);
            let start = [Some(executable.as_os_str()), command.map(OsStr::new), Some(self.problem)];
            let words = start.into_iter().flatten().chain(options).chain([path.as_os_str()]);
            Program::new(words.map(OsString::from).collect(), ResourceLimits::default())
        };
        let mut size = survey.whole;
        let mut program = match &subject {
            Subject::Floor(threads) => own(Some("bench"), format!("-j {threads} --only-read")),
            Subject::Gridmill(threads) => {
                let is_a_command = self.problem == self.rules.problem().facts().name;
                own((!is_a_command).then_some("solve"), format!("-q -j {threads}"))
            }
            Subject::Plain => {
                size = survey.first_part.unwrap_or(size);
                own(Some("bench"), "-j 1 --only-plain".into())
            }
            Subject::ExternalCommand(external) => external.program(path, self.limits),
        };
        // So much output is wrong already, and more could fill the disk.
        program.limits.output = Some(output_limit_for(self.rules, size.grids, size.cells));
        Ok(Candidate { subject, program, size })
    }
}

fn scratch_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("gridmill-bench-").tempdir()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thread_counts_go_from_one_to_all() {
        assert_eq!(thread_counts(1, false), [1]);
        assert_eq!(thread_counts(12, false), [1, 2, 4, 8, 12]);
        assert_eq!(thread_counts(5, true), [1, 2, 3, 4, 5]);
        assert_eq!(thread_counts(64, true)[..3], [1, 4, 8]);
        assert!((1..=1024).all(|most| thread_counts(most, true).len() <= 17));
    }
}
