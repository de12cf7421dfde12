//! Timing, and its reports.
