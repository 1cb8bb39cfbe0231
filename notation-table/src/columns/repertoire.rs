//! The columns that say where a game left a repertoire.

use notation_core::__private::fields::List;
use notation_core::search::RepertoireExit;
use notation_core::{Color, EnPassant};

use super::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepertoireField {
    Status,
    Ply,
    Move,
    Side,
    Player,
    Expected,
    Fen,
    Chapter,
    DetourPly,
}

impl RepertoireField {
    /// `player` gives the name of the player who has a colour.
    pub fn value<'a>(
        self,
        exit: &'a RepertoireExit<'_>,
        en_passant: EnPassant,
        player: impl FnOnce(Color) -> Option<&'a str>,
    ) -> Cell<'a> {
        let ply = |ply: Option<usize>| Cell::integer(ply.map(|ply| ply as i64));
        match self {
            RepertoireField::Status => Cell::Text(exit.status().name()),
            RepertoireField::Ply => ply(exit.ply()),
            RepertoireField::Move => exit.played.map_or(Cell::Null, Cell::San),
            RepertoireField::Side => Cell::word(exit.side().map(Color::name)),
            RepertoireField::Player => exit.side().and_then(player).map_or(Cell::Null, Cell::Text),
            RepertoireField::Expected => Cell::List(List::Sans(exit.expected)),
            RepertoireField::Fen => Cell::Fen(&exit.position, en_passant),
            RepertoireField::Chapter => exit.chapter.map_or(Cell::Null, Cell::Text),
            RepertoireField::DetourPly => ply(exit.detour_ply),
        }
    }
}
