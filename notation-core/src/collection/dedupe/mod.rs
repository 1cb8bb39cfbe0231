//! Removes the copies of games.

mod annotations;
mod deduper;
mod finder;
mod fingerprint;
mod identity;
mod master;
mod note_store;

pub use deduper::{Deduped, DedupedGame, Deduper};
pub use fingerprint::Fingerprint;
pub use identity::Difference;
