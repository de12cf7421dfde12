//! The library as the Python package needs it: answers that go straight into arrays, and messages
//! that name Python's keywords. Public only for `python/`; any release may change it.

mod call;
mod generating;
mod messages;
mod reading;
mod table;

pub use call::{Call, Output, Settings};
pub use generating::{Generation, Wishes};
pub use messages::Failure;
pub use reading::{Cells, Reader, Reading};
pub use table::{Table, Values};

pub use crate::cancel::cancel_when;
pub use crate::ordered::useful_threads;
