//! Compression of what is written. Each piece is an archive member of its own, so that pieces can
//! be packed in parallel; gzip and zstd both read joined members as one file.

use std::io;
use std::path::Path;

use flate2::{Compress, Compression, FlushCompress, Status};

/// Higher levels are many times slower on text of two or three characters, and gain little.
const GZIP_LEVEL: u32 = 2;
const ZSTD_LEVEL: i32 = 1;
const GZIP_WINDOW_BITS: u8 = 15;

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

    /// A whole file at once.
    pub fn pack(self, text: Vec<u8>) -> Vec<u8> {
        let mut packer = Packer::default();
        packer.pack(self, &text);
        if self == Self::Plain { text } else { packer.packed }
    }
}

/// Packs one piece after another. Its tables are large, so it is kept and reused.
#[derive(Default)]
pub(super) struct Packer {
    packing: Packing,
    gzip: Option<Compress>,
    zstd: Option<zstd::bulk::Compressor<'static>>,
    packed: Vec<u8>,
}

impl Packer {
    pub fn pack(&mut self, packing: Packing, text: &[u8]) {
        self.packing = packing;
        self.packed.clear();
        let outcome = match packing {
            Packing::Plain => Ok(()),
            Packing::Gzip => self.gzip(text),
            Packing::Zstd => self.zstd(text),
        };
        outcome.expect("packing into memory cannot fail");
    }

    /// What to write for `text`, which was packed last.
    pub fn result<'a>(&'a self, text: &'a [u8]) -> &'a [u8] {
        if self.packing == Packing::Plain { text } else { &self.packed }
    }

    fn gzip(&mut self, text: &[u8]) -> io::Result<()> {
        let new = || Compress::new_gzip(Compression::new(GZIP_LEVEL), GZIP_WINDOW_BITS);
        let gzip = self.gzip.get_or_insert_with(new);
        gzip.reset();
        loop {
            self.packed.reserve(text.len() / 8 + 64);
            let rest = &text[gzip.total_in() as usize..];
            if gzip.compress_vec(rest, &mut self.packed, FlushCompress::Finish)?
                == Status::StreamEnd
            {
                return Ok(());
            }
        }
    }

    fn zstd(&mut self, text: &[u8]) -> io::Result<()> {
        let zstd = self.zstd.get_or_insert_default();
        zstd.set_compression_level(ZSTD_LEVEL)?;
        zstd.include_checksum(true)?;
        self.packed.reserve(zstd::zstd_safe::compress_bound(text.len()));
        zstd.compress_to_buffer(text, &mut self.packed).map(drop)
    }
}
