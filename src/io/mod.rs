//! Bytes in and out: mapping, streams, archives and safe output files. It knows no grids.

mod chunk;
pub(crate) mod compress;
mod decode;
#[cfg(feature = "cli")]
pub(crate) mod folder;
mod frames;
mod input;
mod local;
mod mapped;
mod names;
#[cfg(feature = "cli")]
pub(crate) mod output;
mod read_ahead;
pub(crate) mod replay;
pub(crate) mod scanner;
mod signature;
mod source;
mod stream;
pub(crate) mod text;

pub(crate) use chunk::{CONTEXT_BEFORE, Chunk};
pub(crate) use decode::{OPENING_BYTES, is_encoded, peek, plain_text};
pub(crate) use frames::{FrameCursor, FramePlace, FramedFile};
pub use input::Input;
pub(crate) use input::Opened;
pub(crate) use local::LocalReader;
pub(crate) use mapped::MappedCursor;
pub(crate) use names::{can_reread, is_npy_name, is_standard, unpacked_name};
pub(crate) use source::Source;
pub(crate) use stream::Stream;
