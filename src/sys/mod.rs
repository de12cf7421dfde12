//! What differs between systems, and the calls that no crate wraps safely: all `unsafe` code.
#![allow(unsafe_code)]

#[cfg(feature = "cli")]
pub(crate) mod allocation;
pub(crate) mod atomic;
#[cfg(feature = "cli")]
pub(crate) mod child;
#[cfg(feature = "cli")]
pub(crate) mod descriptor;
pub(crate) mod file;
pub(crate) mod mapping;
pub(crate) mod pages;
pub(crate) mod prefetch;
#[cfg(feature = "cli")]
pub(crate) mod truncation;
#[cfg(feature = "cli")]
pub(crate) mod unnamed;
