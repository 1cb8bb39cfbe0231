//! Keeps a collection of games: finds duplicates, merges, sorts, names files and counts.

mod dedupe;
mod file_names;
mod hash;
mod merge;
mod numbered;
mod opening_tree;
mod player;
mod respellings;
mod sorter;
mod spellings;
mod spool;
mod standings;
mod statistics;
mod unmerge;

pub use dedupe::{Conflict, Deduped, DedupedGame, Deduper, Difference, Fingerprint};
pub use file_names::FileNames;
pub use merge::Merger;
pub use opening_tree::{OpeningTree, Tally, TopGame, TreeBuilder, TreeGame, TreeMove, TreeOptions, TreeReader};
pub use player::{Aliases, NameProbe, NameSketch, names_fit, names_resemble};
pub use sorter::{Sorted, Sorter};
pub use spellings::{DraftedAlias, Opponents, Spellings};
pub use standings::{
    Pairing, RoundResult, Standing, StandingsBuilder, StandingsNote, TeamStanding, TieBreak, Tournament,
};
pub use statistics::{Histogram, Score, Statistics, Summary};
pub use unmerge::{Unmerge, unmerge};
