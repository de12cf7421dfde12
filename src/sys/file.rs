//! What systems do differently with open files.

use std::fs::File;
use std::io;
use std::time::Duration;

/// Fills `bytes` from an offset. Any thread may do so at any time, but on Windows it moves the
/// file's position.
pub(crate) fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset);
    #[cfg(windows)]
    match std::os::windows::fs::FileExt::seek_read(file, bytes, offset)? {
        count if count == bytes.len() => Ok(()),
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        count => read_exact_at(file, &mut bytes[count..], offset + count as u64),
    }
}

/// Whether a byte can be read without waiting for the disk. Only Linux can tell, and a file system
/// there that cannot says no.
pub(crate) fn is_cached(file: &File, offset: u64) -> bool {
    #[cfg(target_os = "linux")]
    {
        let flags = rustix::io::ReadWriteFlags::NOWAIT;
        rustix::io::preadv2(file, &mut [io::IoSliceMut::new(&mut [0])], offset, flags).is_ok()
    }
    #[cfg(not(target_os = "linux"))]
    {
        let _ = (file, offset);
        true
    }
}

/// Whether a pipe or a terminal has nothing to read for so long. Windows cannot tell.
pub(crate) fn stays_silent(file: &File, time: Duration) -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, poll};
        poll(&mut [PollFd::new(file, PollFlags::IN)], time.try_into().ok().as_ref()) == Ok(0)
    }
    #[cfg(windows)]
    {
        let _ = (file, time);
        false
    }
}

/// A second handle on standard input, which no buffer stands before.
pub(crate) fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.map(File::from)
}
