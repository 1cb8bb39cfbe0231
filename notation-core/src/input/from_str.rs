//! Reads one game from a string.

use std::str::FromStr;

use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::options::ReadOptions;
use crate::record::Record;
use crate::syntax::DEPTH_CEILING;

/// Reads text that must hold exactly one game.
fn read_one<T>(text: &str, read: impl FnOnce(&Record<'_>) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let mut reader =
        ReadOptions::new().max_depth(DEPTH_CEILING).max_game_bytes(usize::MAX).into_reader(text.as_bytes());
    let one = read(&reader.next_record().ok_or_else(|| Diagnostic::new(Code::GameCount, "the text holds no game"))??)?;
    match reader.next_record().transpose()? {
        Some(second) => Err(second.error(Code::GameCount, "the text holds more than one game")),
        None => Ok(one),
    }
}

impl FromStr for Game {
    type Err = Diagnostic;

    /// Reads PGN that holds exactly one game.
    fn from_str(pgn: &str) -> Result<Game, Diagnostic> {
        read_one(pgn, |record| record.to_game())
    }
}
