//! What `notation-index` needs of the core: moves as numbers, and reading from the middle of a file.

mod bookmark;
mod moves;
mod stored_diagnostic;

pub use crate::split::Place;
pub use bookmark::{GameOpener, GamePlace, Origin, answer_key, is_plain, last_split_points, read_from};
pub use moves::{Clue, PieceCounts, code_of, piece_counts, play_code, read_codes};
pub use stored_diagnostic::StoredDiagnostic;
