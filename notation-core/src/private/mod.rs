//! What Notation's other crates share with the core. It is no part of the public interface, and may change in any release.

pub mod assemble;
pub mod bridge;
#[cfg(feature = "search")]
pub mod delimited;
pub mod fields;
#[cfg(feature = "search")]
pub mod index;
