//! Keeps a collection of games: finds duplicates, merges, sorts, names files and counts.

mod dedupe;
mod evidence;
mod file_names;
mod fingerprint;
mod merge;
mod player;
mod remarks;
mod sorter;
mod spool;
mod statistics;
mod sweep;
mod unmerge;

pub use dedupe::{Deduped, DedupedGame, Deduper};
pub use file_names::FileNames;
pub use fingerprint::Fingerprint;
pub use merge::Merger;
pub use player::names_fit;
pub use sorter::{Sorted, Sorter};
pub use statistics::{Histogram, Score, Statistics, Summary};
pub use unmerge::{Unmerge, unmerge};
