//! The position from which a game starts.

use super::Record;
use crate::chess::Variant;
use crate::syntax::{Fault, Note};
use crate::text::quoted;
use crate::{Code, Diagnostic, FenError, FenRepair, Position, Severity, is_unknown};

impl Position {
    /// The start of a game with these tags; `None` for a variant that is not played.
    pub(crate) fn from_tags(
        variant: Option<&str>,
        fen: Option<&str>,
    ) -> Result<Option<(Position, Vec<FenRepair>)>, FenError> {
        Ok(match (Variant::from_tag(variant), fen.filter(|fen| !is_unknown(fen))) {
            (Variant::Other, _) => None,
            (variant, Some(fen)) => Some(Position::read_fen(fen, variant == Variant::Chess960)?),
            (Variant::Standard, None) => Some((Position::new(), Vec::new())),
            (Variant::Chess960, None) => Position::chess960(518).map(|standard| (standard, Vec::new())),
        })
    }
}

impl Record<'_> {
    /// The position of the FEN tag, or the standard one.
    ///
    /// It is an error if the FEN is wrong, or the game is of a variant other than Chess960.
    pub fn start_position(&self) -> Result<Position, Diagnostic> {
        self.playable_start().map_err(|fault| self.locate(&fault, Severity::Error))
    }

    #[inline]
    pub(super) fn playable_start(&self) -> Result<Position, Fault> {
        self.setup()?.ok_or_else(|| self.unplayed_variant())
    }

    #[inline]
    pub(super) fn setup(&self) -> Result<Option<Position>, Fault> {
        match (self.tag("Variant"), self.find_tag("FEN")) {
            (None, None) => Ok(Some(Position::new())),
            (variant, fen) => self.unusual_setup(variant, fen),
        }
    }

    fn unusual_setup(&self, variant: Option<&str>, fen: Option<usize>) -> Result<Option<Position>, Fault> {
        let place = fen.map_or(0..0, |index| self.value_span(index));
        let setup = Position::from_tags(variant, fen.map(|index| self.value_at(index)));
        let Some((position, repairs)) =
            setup.map_err(|error| Note::new(Code::BadFen, place.clone(), error.to_string()))?
        else {
            return Ok(None);
        };
        for repair in repairs {
            self.notes.warn(Code::RepairedFen, place.clone(), || repair.to_string());
        }
        Ok(Some(position))
    }

    #[cold]
    pub(super) fn unplayed_variant(&self) -> Fault {
        let (place, name) =
            self.find_tag("Variant").map_or((0..0, ""), |index| (self.value_span(index), self.value_at(index)));
        Note::new(Code::UnsupportedVariant, place, format!("the moves of variant {} are not played", quoted(name)))
            .hint("only standard chess and Chess960 have positions")
    }
}
