//! A `winner` column, which many tables have in place of a result.

use notation_core::__bridge::quoted;
use notation_core::__delimited::is_missing;
use notation_core::{Diagnostic, Game, Outcome, is_unknown};

use super::row::{Remarks, in_column};

/// Gives a game with no result that of a `winner` column: a colour, a player's name, `draw` or a result.
pub fn apply_winner(name: &str, text: &str, game: &mut Game, remarks: &mut Remarks) -> Result<(), Diagnostic> {
    let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_player = |tag| game.tag(tag).is_some_and(|player| is(&[player.trim()]));
    let said = match (is_player("White"), is_player("Black")) {
        _ if is_unknown(text) || is_missing(text) => Some(Outcome::Unknown),
        // A player may be called Black, and have White.
        (true, _) if is(&["black"]) => None,
        (_, true) if is(&["white"]) => None,
        _ if is(&["white"]) => Some(Outcome::WhiteWins),
        _ if is(&["black"]) => Some(Outcome::BlackWins),
        _ if is(&["draw", "tie"]) => Some(Outcome::Draw),
        (true, false) => Some(Outcome::WhiteWins),
        (false, true) => Some(Outcome::BlackWins),
        _ => text.parse().ok(),
    };
    let has_other_result = game.tag("Result").is_some_and(|result| !matches!(result.parse(), Ok(Outcome::Unknown)));
    let fault = match said {
        Some(outcome) if outcome == Outcome::Unknown || outcome == game.outcome() => return Ok(()),
        Some(outcome) if !has_other_result => {
            game.set_outcome(outcome);
            return Ok(());
        }
        Some(_) => format!("contradicts the result {}", quoted(game.tag("Result").unwrap_or_default())),
        None if is(&["white", "black"]) => "is a colour, and the name of the player of the other".into(),
        None => "is not white, black, draw or one of the players".into(),
    };
    remarks.warn(in_column(name, format_args!("{} {fault}; it is written as the tag Winner", quoted(text))));
    game.set_tag("Winner", text)
}
