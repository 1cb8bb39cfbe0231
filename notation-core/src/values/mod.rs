//! Typed tag values.
