//! Takes the selected games of every source through a step, on all threads, and hands on the results in input order.

mod digests;
mod event;
mod indexed;
mod open_source;
mod pass;
mod read_ahead;
mod run;
mod state;
mod threads;
mod verify;
mod worker;

pub use self::event::{Decoding, Event, GameSelection, Keep, Unprocessed};
pub use self::pass::Pass;
pub use self::state::Scan;
pub use self::verify::Verdict;
pub use self::worker::ChunkData;
