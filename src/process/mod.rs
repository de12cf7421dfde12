//! Running a child under limits.

/// Never returns in a process that was started as a launcher.
pub(crate) fn serve_if_launcher() {}
