//! What a run may use, how it ended, and how the launcher tells that.

use std::fmt;
use std::io;
use std::time::Duration;

/// `None` is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// By the wall clock.
    pub time: Option<Duration>,
    /// Resident bytes, of the program and its descendants together.
    pub memory: Option<u64>,
    /// Bytes of standard output.
    pub output: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Status(i32),
    Signal(i32),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// The caller lost interest, or was interrupted. This says nothing about the program.
    Cancelled,
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => write!(out, "exit status {status}"),
            Self::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(out, "signal {signal} ({name})"),
                None => write!(out, "signal {signal}"),
            },
            Self::TimeLimit => out.write_str("time limit"),
            Self::MemoryLimit => out.write_str("memory limit"),
            Self::OutputLimit => out.write_str("output limit"),
            Self::Cancelled => out.write_str("cancelled"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub ending: Ending,
    /// From just before the program started until it ended.
    pub elapsed: Duration,
    pub peak_memory: u64,
    /// The end of its standard error.
    pub stderr: Vec<u8>,
}

/// The launcher's report: a line of words, then the end of the program's standard error.
pub(super) fn encode(report: &io::Result<Outcome>) -> Vec<u8> {
    let outcome = match report {
        Ok(outcome) => outcome,
        Err(error) => {
            return format!("unstarted {} 0 0\n", error.raw_os_error().unwrap_or(libc::EINVAL))
                .into_bytes();
        }
    };
    let (kind, number) = match outcome.ending {
        Ending::Status(status) => ("status", status),
        Ending::Signal(signal) => ("signal", signal),
        Ending::TimeLimit => ("time", 0),
        Ending::MemoryLimit => ("memory", 0),
        Ending::OutputLimit => ("output", 0),
        Ending::Cancelled => ("cancelled", 0),
    };
    let line = format!("{kind} {number} {} {}\n", outcome.elapsed.as_nanos(), outcome.peak_memory);
    [line.as_bytes(), &outcome.stderr].concat()
}

/// The inverse of [`encode`]; `None` if this is no report.
pub(super) fn decode(bytes: &[u8]) -> Option<io::Result<Outcome>> {
    let (line, stderr) = bytes.split_at(memchr::memchr(b'\n', bytes)? + 1);
    let words: Vec<&str> = str::from_utf8(line).ok()?.split_whitespace().collect();
    let [kind, number, nanoseconds, peak_memory] = words[..] else { return None };
    let number = number.parse().ok()?;
    let ending = match kind {
        "unstarted" => return Some(Err(io::Error::from_raw_os_error(number))),
        "status" => Ending::Status(number),
        "signal" => Ending::Signal(number),
        "time" => Ending::TimeLimit,
        "memory" => Ending::MemoryLimit,
        "output" => Ending::OutputLimit,
        "cancelled" => Ending::Cancelled,
        _ => return None,
    };
    Some(Ok(Outcome {
        ending,
        elapsed: Duration::from_nanos(nanoseconds.parse().ok()?),
        peak_memory: peak_memory.parse().ok()?,
        stderr: stderr.to_vec(),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_reads_back() {
        use Ending::*;
        for ending in [Status(3), Signal(11), TimeLimit, MemoryLimit, OutputLimit, Cancelled] {
            let (elapsed, stderr) = (Duration::new(2, 5), b"status 0 0 0\n\xff".to_vec());
            let outcome = Outcome { ending, elapsed, peak_memory: 1 << 40, stderr };
            assert_eq!(decode(&encode(&Ok(outcome.clone()))).unwrap().unwrap(), outcome);
        }
        let missing = encode(&Err(io::Error::from_raw_os_error(libc::ENOENT)));
        assert_eq!(decode(&missing).unwrap().unwrap_err().kind(), io::ErrorKind::NotFound);
        assert!(decode(b"").is_none() && decode(b"thread 'main' panicked at\n").is_none());
    }
}
