//! The columns of one side of a game. Most are a column of games, seen from that side.

use notation_core::__private::fields::GameField;
use notation_core::{Accuracy, Color, Diagnostic, Outcome};

use super::catalog::PlayerField;
use super::{Cell, Column, ColumnId, Row, Work};

impl Row<'_> {
    /// The sides that get a row with [`Per::Player`](crate::Per::Player), White first.
    pub fn sides(&self) -> impl Iterator<Item = Color> + use<> {
        let picked = self.sides.picked;
        Color::ALL.into_iter().filter(move |&color| picked[color as usize])
    }

    /// Turns to each side that gets a row, White first.
    pub(crate) fn for_each_side(
        &mut self,
        mut visit: impl FnMut(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.sides().try_for_each(|color| {
            self.sides.current = color;
            visit(self)
        })
    }

    pub(super) fn of_player(&mut self, field: PlayerField, column: &Column) -> Result<Cell<'_>, Diagnostic> {
        let side = self.sides.current;
        let of_side = |id, color: Color| Column { id, slots: [column.slots[color as usize]; 2], ..column.clone() };
        Ok(match field {
            PlayerField::Side => Cell::Text(side.name()),
            PlayerField::Name => self.cell(&of_side(ColumnId::Player, side))?,
            PlayerField::Opponent => self.cell(&of_side(ColumnId::Player, !side))?,
            PlayerField::Rating => self.cell(&of_side(ColumnId::Rating, side))?,
            PlayerField::OpponentRating => self.cell(&of_side(ColumnId::Rating, !side))?,
            PlayerField::Score => {
                let result = self.cell(&column.with_field(GameField::Result))?;
                let points = match result.text(&mut Vec::new()).parse().unwrap_or_default() {
                    Outcome::Unknown => None,
                    outcome => Some(outcome.winner().map_or(0.5, |winner| f64::from(winner == side))),
                };
                Cell::number(points)
            }
            PlayerField::Accuracy => Cell::number(self.accuracy(column)?.map(|played| played.percent)),
            PlayerField::Acpl => Cell::number(self.accuracy(column)?.map(|played| played.acpl)),
            PlayerField::Count(judgment) => Cell::integer(self.accuracy(column)?.map(|played| played.count(judgment))),
        })
    }

    fn accuracy(&mut self, column: &Column) -> Result<Option<Accuracy>, Diagnostic> {
        if self.sides.accuracies.is_none() {
            // Most games have no evaluations, and that is found without parsing them.
            let has_evals = matches!(self.cell(&column.with_field(GameField::HasEvals))?, Cell::Bool(true));
            self.sides.accuracies = Some(match has_evals {
                true => Accuracy::of_game(self.record(), self.lines.read(self.game, Work::ANNOTATIONS)?),
                false => [None; 2],
            });
        }
        Ok(self.sides.accuracies.and_then(|both| both[self.sides.current as usize]))
    }
}

impl Column {
    fn with_field(&self, field: GameField) -> Column {
        Column { id: ColumnId::Game(field), ..self.clone() }
    }
}
