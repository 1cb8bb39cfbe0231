//! The moves that were played from a position, with their results.
//!
//! `reader` lists the positions of a game that `distance` cannot rule out, and `counts` adds them up. Only when all
//! games are in is it known which of them the root leads to: `builder` then walks out from it, one ply at a time.

mod builder;
mod counts;
mod distance;
mod json;
mod options;
mod pgn;
mod polyglot;
mod reader;
mod tally;
mod top_game;
mod tree;

pub use builder::TreeBuilder;
pub use options::TreeOptions;
pub use reader::{TreeGame, TreeReader};
pub use tally::Tally;
pub use top_game::TopGame;
pub use tree::{OpeningTree, TreeMove};
