//! Pictures of grids, for terminals and as PNG.
