//! The rules of standard chess and Chess960, and the notations for moves and positions.

mod attacks;
mod castling;
mod fen;
mod key;
mod language;
mod legal;
mod moves;
mod piece;
mod position;
mod resolve;
mod san;
pub(crate) mod spelling;
mod square;
mod uci;
mod validity;
mod variant;

pub use castling::CastlingSide;
pub use fen::{EnPassant, FenError, FenField, FenRepair};
pub use key::PositionKey;
pub use language::PieceLetters;
pub use legal::Ending;
pub use moves::{Move, MoveError, MoveErrorKind};
pub use piece::{Color, Piece, Role};
pub use position::Position;
pub use san::San;
pub(crate) use san::Suffix;
pub use square::{File, Rank, Square};
pub use uci::Uci;
