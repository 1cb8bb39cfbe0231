use super::{FenError, FenRepair, Position};
use crate::text::is_unknown;

/// What a Variant tag says of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Standard,
    Chess960,
    /// Rules that we do not play.
    Other,
}

impl Variant {
    pub(crate) fn from_tag(value: Option<&str>) -> Variant {
        let Some(value) = value else { return Variant::Standard };
        let name: String = value.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect();
        match name.as_str() {
            "" | "standard" | "standardchess" | "normal" | "chess" | "classical" | "fromposition" | "odds"
            | "oddschess" | "blitz" | "lightning" | "untimed" => Variant::Standard,
            "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "fischer" | "frc"
            | "dfrc" | "wildfr" | "freestyle" | "freestylechess" | "chess9lx" => Variant::Chess960,
            _ => Variant::Other,
        }
    }
}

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
