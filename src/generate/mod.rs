//! Grids from seeds and patterns.
