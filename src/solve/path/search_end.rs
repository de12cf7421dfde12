//! How a search by floods ends.

pub(crate) enum SearchEnd {
    /// The steps of a route, or the detours of the flood that was asked to be the last.
    Found(u64),
    /// The floods have filled all that they can reach.
    NoRoute,
    /// Left to a queue: floods gain too few cells to beat it, or cannot take this map.
    GivenUp,
}
