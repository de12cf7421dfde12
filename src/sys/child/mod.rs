//! The system calls for starting, watching and ending children.
