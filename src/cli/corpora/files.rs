//! The files that these commands name.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use crate::cli::failure::{Failure, shown};
use crate::io::output::identity;

/// Standard input or output, in place of a file's name.
pub(super) const STANDARD: &str = "-";

/// Whether writing one would spoil or replace the other.
pub(super) fn is_same_output(first: &Path, second: &Path) -> bool {
    match [first, second].map(|path| metadata(path, io::stdout())) {
        [Ok(one), Ok(other)] => {
            is_same_file(&one, &other) || (first == STANDARD && second == STANDARD)
        }
        [Err(_), Err(_)] => future_name(first) == future_name(second),
        _ => false,
    }
}

/// Whether writing `output` would spoil or replace `input`.
pub(super) fn overwrites(output: &Path, input: &Path) -> bool {
    let both = metadata(output, io::stdout()).ok().zip(metadata(input, io::stdin()).ok());
    both.is_some_and(|(output, input)| is_same_file(&output, &input))
}

/// The `.in` files of a folder and of the folders in it, by name. It is an error if there is none.
pub(super) fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut inputs = Vec::new();
    collect_inputs(folder, &mut inputs)?;
    if inputs.is_empty() {
        return Err(Failure::Message(format!("{}: the folder has no .in file", shown(folder))));
    }
    inputs.sort();
    Ok(inputs)
}

fn collect_inputs(folder: &Path, inputs: &mut Vec<PathBuf>) -> Result<(), Failure> {
    for entry in fs::read_dir(folder).map_err(Failure::at(folder))? {
        let entry = entry.map_err(Failure::at(folder))?;
        let path = entry.path();
        // Links to folders are not followed: they could lead in a circle.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect_inputs(&path, inputs)?;
        } else if path.extension().is_some_and(|extension| extension == "in") {
            inputs.push(path);
        }
    }
    Ok(())
}

fn metadata(path: &Path, standard: impl AsFd) -> io::Result<Metadata> {
    if path == STANDARD {
        File::from(standard.as_fd().try_clone_to_owned()?).metadata()
    } else {
        fs::metadata(path)
    }
}

fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    identity(one).is_some() && identity(one) == identity(other)
}

/// The full name of a file that does not exist yet.
fn future_name(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let path = fs::read_link(&path).map_or(path.clone(), |target| path.with_file_name(target));
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
}
