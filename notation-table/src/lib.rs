//! Chess games as tables.

pub mod read;
