//! Solving a whole input in parallel, with the answers in order.
//!
//! ```text
//!            in parallel           in order              in parallel        in order
//! chunks ──► parse and solve ──► confirm the guess, ──► solve large grids, ──► consumer
//!            from a guess          join the seam           write the text
//! ```
//!
//! A [`Job`] says what to do. [`stages`] drives the steps above, within the bounds of [`chunking`],
//! and [`workers`] does the parallel ones. [`collector`] turns grids into answers, [`sequencer`]
//! numbers them, [`locate`] words the messages, and [`shard`] finds one machine's part. Nothing here
//! knows the question, which is the [`Solver`](crate::solve::Solver)'s, or the format, which is the
//! [`Parser`](crate::read::Parser)'s. An array in memory takes the short way of [`stack`].

mod chunking;
mod collector;
mod job;
mod locate;
mod map_reader;
mod results;
mod run;
mod sequencer;
mod shard;
pub(crate) mod small_files;
pub(crate) mod stack;
mod stack_image;
mod stack_marks;
mod stages;
#[cfg(test)]
mod tests;
mod workers;

pub(crate) use job::Job;
pub(crate) use map_reader::MapReader;
pub(crate) use results::{Results, Totals};
