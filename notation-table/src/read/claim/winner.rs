//! Claims a `winner` column, which many tables have in place of a result.

use notation_core::__private::bridge::quoted;
use notation_core::__private::delimited::is_missing;
use notation_core::{Diagnostic, Outcome, is_unknown};

use super::{Claim, Draft};
use crate::read::row::in_column;

impl Draft<'_> {
    /// Gives a game with no result that of a colour, a player's name, `draw` or a result.
    pub(super) fn claim_winner(&mut self, claim: Claim<'_>) -> Result<(), Diagnostic> {
        let text = claim.cell.text();
        let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
        let is_player = |tag| self.tags.get(tag).is_some_and(|player| is(&[player.trim()]));
        let said = match (is_player("White"), is_player("Black")) {
            _ if is_unknown(&text) || is_missing(&text) => Some(Outcome::Unknown),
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
        let tagged = self.tags.get("Result").filter(|result| !matches!(result.parse(), Ok(Outcome::Unknown)));
        let result = tagged.unwrap_or(self.ending.as_str());
        let fault = match (said, result.parse::<Outcome>().ok()) {
            (Some(said), own) if said == Outcome::Unknown || Some(said) == own => return Ok(()),
            (Some(said), Some(Outcome::Unknown)) => return self.tags.set("Result", said.as_str()),
            (Some(_), _) => format!("contradicts the result {}", quoted(result)),
            (None, _) if is(&["white", "black"]) => "is a colour, and the name of the player of the other".into(),
            (None, _) => "is not white, black, draw or one of the players".into(),
        };
        self.context.warn(in_column(&claim.name, format_args!("{} {fault}; it is kept as a tag", quoted(&text))));
        self.keep_claim(&claim)
    }
}
