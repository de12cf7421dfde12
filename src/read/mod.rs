//! Reading grids from bytes.
//!
//! A [`Parser`] takes an input in pieces, cut anywhere, and hands each grid to a [`Sink`].
//! First [`detect`] decides the input's form, or refuses it; nothing after that guesses. Each
//! written format has one careful grammar ([`text`], [`mod@array`]). As it reads a row it notes the bytes
//! around and between the cells, and while the next rows repeat those bytes exactly, [`vector`]
//! code takes them. Anything else falls back to the grammar, which alone reports faults.
//!
//! [`npy`] is binary, and needs no grammar: it views its pieces as a [`Stack`].
//!
//! To read in parallel, a parser [guesses](Parser::guess) that a piece begins at a row's edge,
//! inside a grid of unknown size. When the true parser arrives there, it checks the guess and
//! [adopts](Parser::adopt) the work, or reads the piece again itself.

mod array;
mod builder;
mod cells;
mod detect;
mod error;
mod fields;
mod format;
mod markup;
mod npy;
mod numbers;
mod opening;
mod parser;
mod sink;
mod stack;
mod text;
mod token;
mod vector;

pub(crate) use builder::{GridBuilder, MAX_COLS, check_size};
pub(crate) use error::{ParseError, Place};
pub(crate) use format::View;
pub(crate) use npy::{ArrayShape, MAGIC as NPY_MAGIC, StackShape};
pub(crate) use parser::{FoundDialect, Parser};
pub(crate) use sink::{Halt, ParseNotice, Sink};
pub(crate) use stack::Packer;
pub use stack::{Number, Places, Stack};
