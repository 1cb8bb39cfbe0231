//! The moves that were played from a position, with their results.
