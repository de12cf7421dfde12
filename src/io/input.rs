//! Where grids come from, and the choice between mapping and reading.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::decode;
use super::frames::FramedFile;
use super::local::LocalReader;
use super::stream::Stream;
use crate::sys;
use crate::sys::mapping::Mapping;

/// Below this size, reading a file costs less than mapping it.
const SMALLEST_MAPPED: u64 = 1 << 18;

/// A source of grids for a [`Batch`](crate::Batch). gzip, zstd, xz and UTF-16 are recognised by
/// their first bytes.
pub struct Input<'r> {
    pub(crate) name: String,
    origin: Origin<'r>,
    pub(crate) may_map: bool,
}

enum Origin<'r> {
    Path(PathBuf),
    StandardInput,
    Reader(Box<dyn Read + 'r>),
}

pub(crate) enum Opened<'r> {
    Mapped(Mapping),
    Framed(FramedFile),
    Stream(Stream<'r>),
}

impl<'r> Input<'r> {
    /// The file at `path`, which is read. [`Input::mapped`] is faster for large files.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self {
            name: path.to_string_lossy().into(),
            origin: Origin::Path(path.into()),
            may_map: false,
        }
    }

    /// The file at `path`, mapped into memory if it is large and that is possible, or else read.
    ///
    /// # Safety
    /// Nothing may change the file during the run. If it is truncated, the process gets `SIGBUS`.
    #[expect(unsafe_code, reason = "only the promise is made here; `sys` relies on it")]
    pub unsafe fn mapped(path: impl AsRef<Path>) -> Self {
        Self { may_map: true, ..Self::path(path) }
    }

    /// Any reader; it needs no buffering. It is read a batch at a time, so the answers to a slow
    /// one come late.
    pub fn reader(reader: impl Read + 'r) -> Self {
        Self { name: "<input>".into(), origin: Origin::Reader(Box::new(reader)), may_map: false }
    }

    /// Sets the name that messages use.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(crate) fn standard_input() -> Self {
        Self { name: "<stdin>".into(), origin: Origin::StandardInput, may_map: false }
    }

    /// For a caller that reads from start to end, on its own thread.
    pub(crate) fn into_stream(self) -> io::Result<Stream<'r>> {
        match self.origin {
            Origin::Path(path) => Stream::from_reader(File::open(path)?),
            Origin::StandardInput => Stream::from_reader(io::stdin()),
            Origin::Reader(reader) => Stream::from_reader(LocalReader::new(reader)),
        }
    }

    /// For a shard, even a small file is opened so that it can be read from the middle.
    pub(crate) fn open(self, is_for_a_shard: bool) -> io::Result<Opened<'r>> {
        let mut file = match self.origin {
            Origin::Path(path) => File::open(path)?,
            Origin::StandardInput => sys::file::standard_input()?,
            Origin::Reader(reader) => {
                return Stream::from_reader(LocalReader::new(reader)).map(Opened::Stream);
            }
        };
        let metadata = file.metadata()?;
        let length = metadata.is_file().then_some(metadata.len());
        let is_large = length.is_some_and(|length| length >= SMALLEST_MAPPED || is_for_a_shard);
        // These are only optimisations: whatever stands in their way, the file is read.
        if is_large && file.stream_position().is_ok_and(|position| position == 0) {
            let plain =
                || Mapping::new(&file).ok().filter(|mapped| !decode::is_encoded(mapped.bytes()));
            let opened = (self.may_map.then(plain).flatten().map(Opened::Mapped))
                .or_else(|| FramedFile::new(&file, metadata.len()).map(Opened::Framed));
            if let Some(opened) = opened {
                return file.seek(io::SeekFrom::End(0)).map(|_| opened);
            }
            // On Windows, looking for frames has moved it.
            file.rewind()?;
        }
        Stream::from_file(file, length).map(Opened::Stream)
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("Input").field(&self.name).finish()
    }
}
