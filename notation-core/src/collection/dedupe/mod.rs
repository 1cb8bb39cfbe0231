//! Removes the copies of games, and gives the game that stays whatever only a copy had.
//!
//! A game is reduced to a `fingerprint` (its moves, `identity` and `annotations`) and waits in the `store`. The `finder`
//! joins copies into `groups`. Each group becomes one `union` of its `tags` and `notes`, which is read back and held to
//! an `inventory` of the copies.

mod annotations;
mod conflict;
mod deduper;
mod finder;
mod fingerprint;
mod groups;
mod identity;
mod inventory;
mod notes;
mod store;
mod tags;
mod union;

pub use conflict::Conflict;
pub use deduper::{Deduped, DedupedGame, Deduper};
pub use fingerprint::Fingerprint;
pub use identity::Difference;
pub(super) use identity::LONG_GAME;
pub(super) use store::read_game;
