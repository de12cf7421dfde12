//! `gridmill stress`.

mod args;
mod json;
mod new_file;
mod replay;
mod report;
mod save;
mod session;
mod table;
mod text;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

pub(super) use args::StressArgs;
use report::StressReport;
use save::Destination;
pub(super) use session::MEMORY_LIMIT;
use session::{Conclusion, Session};

use crate::cli::console::{Console, Progress};
use crate::cli::failure::{FOUND_WRONG, Failure, TROUBLE, conclude, shown};
use crate::cli::source;
use crate::draw::Look;
use crate::process::{Language, RunError, SourceFile, catch_interrupts, interruption};

impl StressArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let threads = self.work.threads();
        // This thread stays out of the pool, as a campaign needs.
        (rayon::ThreadPoolBuilder::new().num_threads(threads).build_global())
            .map_err(|why| Failure::Message(format!("cannot start {threads} threads: {why}")))?;
        let session = Session::new(&self)?;
        let read = |path: &PathBuf| match Language::of(path) {
            Some(_) => source::read_for(path, &session.space),
            None => {
                let hint = "hint: a program that is ready to run goes after --";
                let why = format!("expected a source in {}\n  {hint}", Language::list());
                Err(source::refuse(path, &why))
            }
        };
        let sources = self.sources.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let mut destination = Destination::prepare(&session)?;
        catch_interrupts().map_err(RunError::from)?;
        session.announce(&sources);

        let mut reports = match &sources[..] {
            [] | [_] => vec![StressReport::of(&session, sources.first(), &|| {})?],
            several => self.test_each(&session, several),
        };
        // A report holds the input too, so it is worth printing even if saving fails.
        let mut saving = Ok(());
        for report in &mut reports {
            saving = saving.and(destination.save(report));
        }
        let status = |report: &StressReport| match report.conclusion {
            Conclusion::Passed => 0,
            Conclusion::Failed(_) | Conclusion::NotBuilt(_) => FOUND_WRONG,
            Conclusion::Trouble(_) => TROUBLE,
        };
        let status = reports.iter().map(status).max().filter(|&worst| worst > 0);
        let text = match &reports[..] {
            _ if self.json => reports.iter().map(StressReport::json).collect(),
            [report] if sources.len() <= 1 => report.text(Look::of(io::stdout())),
            _ => table::text(&reports),
        };
        saving.and(conclude(&text, status.or(interruption()).unwrap_or(0)))
    }

    /// One after the other, so that none takes time or memory from another.
    fn test_each<'a>(
        &self,
        session: &'a Session,
        sources: &'a [SourceFile],
    ) -> Vec<StressReport<'a>> {
        let progress = Progress::Items("sources", Some(sources.len() as u64));
        let console = Console::new(self.work.quiet).with_progress(progress);
        let test = |source| {
            let tested = StressReport::of(session, Some(source), &|| console.advance(0));
            console.advance(1);
            tested.unwrap_or_else(|failure| {
                let why = match failure {
                    Failure::Run(error) => error.to_string(),
                    Failure::Message(message) => message,
                    Failure::Interrupted => "interrupted".into(),
                };
                console.error(format_args!("{}: {why}", shown(&source.path)));
                StressReport::new(session, Some(source), Conclusion::Trouble(why))
            })
        };
        sources.iter().take_while(|_| interruption().is_none()).map(test).collect()
    }
}
