//! The search for a failing input, and the shrinker.
