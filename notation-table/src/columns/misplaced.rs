//! Refuses a name that cannot be a column where it is used, and says what to write.

use notation_core::Diagnostic;

use super::{BuiltIn, Column, Per};
use crate::error::invalid;

/// Columns that tell the same of a move and of a player.
const COUNTERPARTS: [(&str, &str); 5] = [
    ("mover", "player"),
    ("mover_elo", "player_elo"),
    ("move_accuracy", "accuracy"),
    ("cp_loss", "acpl"),
    ("judgment", "blunders"),
];

impl Column {
    /// This column, if a row that stands for `per` can have it. Any row can have a column of games.
    pub(crate) fn within(self, per: Per) -> Result<Column, Diagnostic> {
        if self.per() == Per::Game || self.per() == per {
            return Ok(self);
        }
        let (name, own) = (BuiltIn::find(self.name()).map_or("", BuiltIn::name), self.per().name());
        let counterpart = COUNTERPARTS.iter().find_map(|&(of_move, of_player)| match per {
            Per::Move if name == of_player => Some(of_move),
            Per::Player if name == of_move => Some(of_player),
            _ => None,
        });
        let hint = match counterpart {
            Some(meant) => format!("write `{meant}`, or pass [[per={own}]]"),
            None if name == "player" => "use [[player]] or `white` and `black`, or pass [[per=player]]".into(),
            None if self.is_per_move() => "only the columns of a table with [[per=move]] can have it".into(),
            None => format!(
                "only a table with [[per=player]] has it, as `convert` writes; for a tag, write tag:{}",
                self.name()
            ),
        };
        Err(invalid(format_args!("`{}` is a column of {own}s, not of {}s", self.name(), per.name()))
            .with_option_hint(hint))
    }
}
