//! The values that are derived from a game or a move, each worked out here and nowhere else.
//!
//! `notation-serde` gives them as fields and `notation-table` as columns, under the same names. This module is
//! only for those two crates, and may change.

mod board;
mod bucket;
mod cell;
mod game;
mod moves;
mod names;
mod score;
mod tags;
mod work;

pub use bucket::mix;
pub use cell::{Cell, GAP, List};
pub use game::{GameReader, MAX_PLIES, bounded};
pub use moves::{MoveRow, Moves, states_eval};
pub use names::{GameField, MoveField, MoveFields};
pub use tags::TagReader;
pub use work::Work;
