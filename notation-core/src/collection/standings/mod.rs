//! Works out the standings of events from their games.

mod builder;
mod direct_encounter;
mod editions;
mod notes;
mod opposition;
mod pairing;
mod performance;
mod roster;
mod standing;
mod system;
mod teams;
mod tie_break;
mod tournament;

pub use builder::StandingsBuilder;
pub use notes::StandingsNote;
pub use pairing::Pairing;
pub use standing::{RoundResult, Standing};
pub use teams::TeamStanding;
pub use tie_break::TieBreak;
pub use tournament::Tournament;
