//! The command that runs a source on its saved input again, after the build is gone.

use std::ffi::OsString;
use std::path::Path;

use clap::parser::ValueSource;
use clap::{Args, Command};

use super::args::StressArgs;
use crate::process::{quoted, undashed};

/// The options that only steer a search or its report. All others bear on the verdict, and stay.
const OF_THE_SEARCH: &str = "duration runs seed grids messy sanitize shrink-time save input json \
    pattern density grain threads quiet";

pub(super) fn command(source: &Path, saved: &Path, is_sanitized: bool) -> String {
    let mut stress = StressArgs::augment_args(Command::new("stress"));
    let given = stress.try_get_matches_from_mut(std::env::args_os().skip(1)).unwrap_or_default();
    let values = |id| given.try_get_raw(id).ok().flatten().into_iter().flatten();
    let mut words: Vec<OsString> = vec!["gridmill".into(), "stress".into()];
    words.extend(values("problem").map(OsString::from).chain([undashed(source).into()]));
    for option in stress.get_arguments() {
        let id = option.get_id().as_str();
        let is_kept = |long: &&str| {
            !OF_THE_SEARCH.split(' ').any(|other| other == *long)
                && given.ids().any(|other| other == id)
                && given.value_source(id) == Some(ValueSource::CommandLine)
        };
        let Some(long) = option.get_long().filter(is_kept) else { continue };
        let mut word = OsString::from(format!("--{long}"));
        if option.get_action().takes_values() {
            word.extend(values(id).flat_map(|value| ["=".as_ref(), value]));
        }
        words.push(word);
    }
    words.extend(is_sanitized.then(|| "--sanitize".into()));
    words.extend(["--input".into(), undashed(saved).into()]);
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
