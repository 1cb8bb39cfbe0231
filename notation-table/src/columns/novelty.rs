//! The columns that say where a game left known play.

use notation_core::__private::fields::GameField;
use notation_core::Diagnostic;

use super::catalog::NoveltyField;
use super::{Cell, Column, ColumnId, Row};

impl Row<'_> {
    pub(super) fn of_novelty(&mut self, field: NoveltyField, column: &Column) -> Result<Cell<'_>, Diagnostic> {
        if let (None, Some(reference)) = (&self.novelty, self.reference) {
            let date = self.cell(&Column { id: ColumnId::Game(GameField::Date), ..column.clone() })?.date();
            self.novelty = Some(reference.novelty(self.lines.read(self.game, column.needs)?, date));
        }
        let Some(Some(novelty)) = &self.novelty else { return Ok(Cell::Null) };
        let followed = novelty.followed.as_ref();
        let name = |side: usize| followed.and_then(|game| game.players[side]).map_or(Cell::Null, Cell::Text);
        Ok(match field {
            NoveltyField::Ply => Cell::Int(novelty.ply as i64),
            NoveltyField::Move => Cell::San(novelty.played),
            NoveltyField::Game => Cell::integer(followed.map(|game| game.number as i64)),
            NoveltyField::File => followed.map_or(Cell::Null, |game| Cell::Text(game.file)),
            NoveltyField::White => name(0),
            NoveltyField::Black => name(1),
            NoveltyField::Date => followed.and_then(|game| game.date).map_or(Cell::Null, Cell::Date),
        })
    }
}
