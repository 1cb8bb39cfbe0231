//! Picks the rows of a table of players.

use notation_core::{Color, Diagnostic};

use super::expr::Expr;
use super::players::Players;
use super::test::Scratch;
use crate::columns::{Cell, Column, ColumnSet, Row};

/// A test that has an answer for each side of a game.
#[derive(Clone)]
pub struct SideTest {
    expr: Expr,
    /// The selected players, and the column `player`.
    players: Option<(Players, Column)>,
}

impl SideTest {
    pub fn new(expr: Expr, players: Option<&Players>, columns: &mut ColumnSet) -> Result<SideTest, Diagnostic> {
        let players = players.map(|players| columns.condition("player").map(|name| (players.clone(), name)));
        Ok(SideTest { expr, players: players.transpose()? })
    }

    /// Gives rows only to the selected players who pass, or with `is_inverted` who fail. Says whether there are any.
    pub fn pick(&mut self, row: &mut Row<'_>, is_inverted: bool, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        for color in Color::ALL {
            row.sides.current = color;
            let is_selected = match &self.players {
                Some((players, name)) => matches!(row.cell(name)?, Cell::Text(name) if players.include(name, color)),
                None => true,
            };
            row.sides.picked[color as usize] = is_selected && self.expr.holds(row, scratch)? != is_inverted;
        }
        Ok(row.sides.picked.contains(&true))
    }
}
