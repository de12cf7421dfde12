//! Compression of what is written. Each piece is an archive member of its own, so that pieces can
//! be packed in parallel; gzip and zstd both read joined members as one file.

use std::io::{self, Write};
use std::path::Path;

/// Higher levels are many times slower on text of two or three characters, and gain little.
const GZIP_LEVEL: u32 = 2;
const ZSTD_LEVEL: i32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Packing {
    #[default]
    Plain,
    Gzip,
    Zstd,
}

impl Packing {
    /// What a file's name asks for.
    pub fn of(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("gz") => Self::Gzip,
            Some("zst") => Self::Zstd,
            _ => Self::Plain,
        }
    }

    /// `text` as one member; `None` if it is to be written as it is.
    pub(super) fn pack(self, text: &[u8]) -> Option<Vec<u8>> {
        let packed = match self {
            Self::Plain => return None,
            Self::Gzip => gzip(text),
            Self::Zstd => zstd(text),
        };
        Some(packed.expect("packing into memory cannot fail"))
    }
}

fn gzip(text: &[u8]) -> io::Result<Vec<u8>> {
    let level = flate2::Compression::new(GZIP_LEVEL);
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), level);
    encoder.write_all(text)?;
    encoder.finish()
}

fn zstd(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
    compressor.include_checksum(true)?;
    compressor.compress(text)
}
