//! Scans whose result is the games themselves: sorted, split into parts, without duplicates, or rewritten.

mod aliases;
mod comparing_writer;
mod copy;
mod dedupe;
mod edits;
mod merge;
mod rewrite;
mod sort;
mod spill;
mod split;

pub use self::aliases::read_aliases;
pub use self::dedupe::{DedupeOutputs, DedupeSummary};
pub use self::edits::Edits;
pub use self::merge::MergeSummary;
pub use self::rewrite::Rewrite;
pub use self::sort::SortKey;
pub use self::split::{Parts, SplitBy};
