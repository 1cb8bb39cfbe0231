//! Refuses a name that cannot be a column where it is used, and says what to write.

use notation_core::Diagnostic;

use super::{BuiltIn, Column, ColumnSet, Per};
use crate::error::invalid;
use crate::text::clip;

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
            None => format!("pass [[per=player]]; for a tag of this name, write tag:{}", self.name()),
        };
        Err(invalid(format_args!("`{}` is a column of {own}s, not of {}s", self.name(), per.name()))
            .with_option_hint(hint))
    }
}

/// Refuses a name such as `eval_before`. No program writes such a tag, so it is a guess at a column of moves.
pub fn check_tag_name(name: &str) -> Result<(), Diagnostic> {
    let lower = name.to_ascii_lowercase();
    let stem_and_end = ["_before", "_after"].into_iter().find_map(|end| Some((lower.strip_suffix(end)?, end)));
    let Some((stem, end)) = stem_and_end.filter(|_| !name.starts_with("tag:")) else { return Ok(()) };
    // A column with neither ending is about the position after the move.
    let fits = |other: &&str| other.starts_with(stem) && other.ends_with("_before") == (end == "_before");
    let of_moves = || BuiltIn::all().iter().filter(|column| column.per() == Per::Move).map(BuiltIn::name);
    let fitting: Vec<_> = of_moves().filter(fits).take(3).collect();
    let advice = if !fitting.is_empty() {
        format!("did you mean `{}`?", fitting.join("` or `"))
    } else if let Some(other) = of_moves().find(|other| other.starts_with(stem)) {
        format!("there is only `{other}`.")
    } else {
        format!("did you mean {}?", ColumnSet::suggestion(name, []).unwrap_or(format!("`fen{end}`")))
    };
    Err(invalid(format_args!("there is no column `{}`", clip(name)))
        .with_hint(format_args!("{advice} For a tag of this name, write tag:{}", clip(name))))
}
