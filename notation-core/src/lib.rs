//! Reads, checks and writes chess games (PGN) and positions (FEN).

mod chess;
mod text;
mod values;

pub use chess::*;
pub use text::{ParseError, printable};
pub use values::*;
