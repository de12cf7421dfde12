//! From archives and UTF-16 to plain UTF-8, by an input's first bytes.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

/// The largest window that an archive may ask for, as a power of two: `zstd --long=30`, or
/// sixteen times `xz -9`.
const MAX_WINDOW_LOG: u32 = 30;

/// Bytes read at once to look at, and bytes of an archive buffered.
const FIRST_READ: usize = 4096;
const ARCHIVE_BUFFER: usize = 1 << 17;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Gzip,
    Zstd,
    Xz,
    Utf16,
    Unsupported(&'static str),
}

const SIGNATURES: [(&[u8], Encoding); 10] = [
    (b"\x1f\x8b", Encoding::Gzip),
    (b"\x28\xb5\x2f\xfd", Encoding::Zstd),
    // The skippable frame that `pzstd` writes first.
    (b"\x50\x2a\x4d\x18", Encoding::Zstd),
    (b"\xfd7zXZ\0", Encoding::Xz),
    (b"\xff\xfe", Encoding::Utf16),
    (b"\xfe\xff", Encoding::Utf16),
    (b"PK\x03\x04", Encoding::Unsupported("a zip archive or a spreadsheet")),
    (b"BZh9", Encoding::Unsupported("a bzip2 archive")),
    (b"7z\xbc\xaf", Encoding::Unsupported("a 7z archive")),
    (b"\x93NUMPY", Encoding::Unsupported("a binary NumPy file")),
];

pub(super) struct Decoded<'r> {
    /// The text's first bytes; none only if it is empty.
    pub start: Vec<u8>,
    pub rest: Box<dyn Read + 'r>,
    pub is_archive: bool,
}

fn encoding(start: &[u8]) -> Option<Encoding> {
    // A tar file begins with a name padded by zeros, which no text has.
    if matches!(start.get(256..262), Some(b"\0ustar")) {
        return Some(Encoding::Unsupported("a tar archive"));
    }
    SIGNATURES.iter().find(|signature| start.starts_with(signature.0)).map(|signature| signature.1)
}

/// `NAME` for `NAME.gz`, `NAME.zst` or `NAME.xz`, and else the name as it is.
#[cfg(feature = "cli")]
pub(crate) fn unpacked_name(path: &std::path::Path) -> std::path::PathBuf {
    let is_packed = path
        .extension()
        .is_some_and(|ending| ["gz", "zst", "xz"].iter().any(|known| ending == *known));
    if is_packed { path.with_extension("") } else { path.into() }
}

pub(super) fn is_encoded(start: &[u8]) -> bool {
    encoding(start).is_some()
}

pub(super) fn plain_text<'r>(reader: impl Read + 'r) -> io::Result<Decoded<'r>> {
    let mut rest: Box<dyn Read + 'r> = Box::new(reader);
    let (mut is_archive, mut is_converted) = (false, false);
    loop {
        let start = read_start(&mut rest)?;
        let Some(encoding) = encoding(&start).filter(|_| !is_converted) else {
            return Ok(Decoded { start, rest, is_archive });
        };
        let whole = BufReader::with_capacity(ARCHIVE_BUFFER, Cursor::new(start).chain(rest));
        rest = match encoding {
            Encoding::Utf16 => {
                is_converted = true;
                Box::new(encoding_rs_io::DecodeReaderBytes::new(whole))
            }
            Encoding::Unsupported(kind) => {
                return Err(io::Error::other(format!(
                    "this is {kind}; only text, gzip, zstd and xz can be read"
                )));
            }
            _ if is_archive => return Err(io::Error::other("this archive holds another archive")),
            Encoding::Gzip => {
                Box::new(Archive("gzip", flate2::bufread::MultiGzDecoder::new(whole)))
            }
            Encoding::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(whole)?;
                decoder.window_log_max(MAX_WINDOW_LOG)?;
                Box::new(Archive("zstd", decoder))
            }
            Encoding::Xz => {
                let kibibytes = (1 << (MAX_WINDOW_LOG - 10)) + 1024;
                Box::new(Archive("xz", lzma_rust2::XzReader::new_mem_limit(whole, true, kibibytes)))
            }
        };
        is_archive |= !is_converted;
    }
}

/// Reads only until no signature is half there, so that a person typing is not kept waiting.
fn read_start(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut start, mut filled) = (vec![0; FIRST_READ], 0);
    while SIGNATURES
        .iter()
        .any(|(bytes, _)| bytes.len() > filled && bytes.starts_with(&start[..filled]))
    {
        match reader.read(&mut start[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    start.truncate(filled);
    Ok(start)
}

/// Says which kind of archive an error comes from.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|error| match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            ErrorKind::UnexpectedEof => {
                io::Error::new(error.kind(), format!("the {} archive is cut off", self.0))
            }
            kind => io::Error::new(
                kind,
                format!("the {} archive is corrupt or cannot be read: {error}", self.0),
            ),
        })
    }
}
