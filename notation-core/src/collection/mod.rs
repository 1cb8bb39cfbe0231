//! Keeps a collection of games: finds duplicates, merges, sorts, names files and counts.

mod aliases;
mod annotations;
mod dedupe;
mod duplicate_finder;
mod file_names;
mod fingerprint;
mod hash;
mod identity;
mod master;
mod merge;
mod note_store;
mod numbered;
mod opening_tree;
mod player;
mod sorter;
mod spellings;
mod spool;
mod standings;
mod statistics;
mod unmerge;

pub use aliases::Aliases;
pub use dedupe::{Deduped, DedupedGame, Deduper};
pub use file_names::FileNames;
pub use fingerprint::Fingerprint;
pub use identity::Difference;
pub use merge::Merger;
pub use opening_tree::{OpeningTree, Tally, TreeBuilder, TreeGame, TreeMove, TreeOptions, TreeReader};
pub use player::names_fit;
pub use sorter::{Sorted, Sorter};
pub use spellings::{DraftedAlias, Opponents, Spellings};
pub use standings::{
    Pairing, RoundResult, Standing, StandingsBuilder, StandingsNote, TeamStanding, TieBreak, Tournament,
};
pub use statistics::{Histogram, Score, Statistics, Summary};
pub use unmerge::{Unmerge, unmerge};
