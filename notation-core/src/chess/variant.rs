//! The variants that are played, and their names.

use std::str::FromStr;

use super::{Board, FenError, FenField, FenRepair, Position};
use crate::text::{ParseError, is_unknown};

crate::text::named_enum! {
    name:
    /// The rules of a game: standard chess, or one of Lichess's variants.
    ///
    /// It prints as Lichess's Variant tag, and also parses from the names that FICS, cutechess and
    /// others use. Letter case, spaces and punctuation do not count.
    ///
    /// ```
    /// use notation_core::Variant;
    ///
    /// assert_eq!("3check".parse(), Ok(Variant::ThreeCheck));
    /// assert_eq!(Variant::ThreeCheck.name(), "Three-check");
    /// assert!("Duck".parse::<Variant>().is_err());
    /// ```
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Variant {
        /// Chess, from any position.
        #[default]
        Standard = "Standard",
        /// The back rank is shuffled.
        Chess960 = "Chess960",
        /// A captured piece changes sides, and may be dropped on the board.
        Crazyhouse = "Crazyhouse",
        /// A capture blows up the piece that makes it, and all but the pawns around it.
        Atomic = "Atomic",
        /// Captures are forced, the king is an ordinary piece, and the side with no move wins.
        Antichess = "Antichess",
        /// White has 36 pawns and no king, and loses when all are taken.
        Horde = "Horde",
        /// A king that reaches one of the four central squares wins.
        KingOfTheHill = "King of the Hill",
        /// The first king on rank 8 wins, and no check may be given.
        RacingKings = "Racing Kings",
        /// The third check wins.
        ThreeCheck = "Three-check",
    }
}

impl Variant {
    /// What a Variant tag names; `None` for rules that are not played.
    pub(crate) fn from_tag(value: Option<&str>) -> Option<Variant> {
        let Some(value) = value.filter(|&value| value != "Standard") else { return Some(Variant::Standard) };
        let name: String = value.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect();
        Some(match name.as_str() {
            "" | "standard" | "standardchess" | "normal" | "chess" | "classical" | "fromposition" | "odds"
            | "oddschess" | "blitz" | "lightning" | "untimed" => Variant::Standard,
            "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "fischer" | "frc"
            | "dfrc" | "wildfr" | "freestyle" | "freestylechess" | "chess9lx" => Variant::Chess960,
            "crazyhouse" | "zh" => Variant::Crazyhouse,
            "atomic" | "atomicchess" => Variant::Atomic,
            "antichess" | "suicide" | "suicidechess" | "giveaway" | "giveawaychess" => Variant::Antichess,
            "horde" | "hordechess" => Variant::Horde,
            "kingofthehill" | "koth" => Variant::KingOfTheHill,
            "racingkings" => Variant::RacingKings,
            "threecheck" | "3check" | "threecheckchess" => Variant::ThreeCheck,
            _ => return None,
        })
    }

    /// Whether the pieces move and the game ends as in standard chess.
    #[inline]
    pub(crate) const fn has_standard_rules(self) -> bool {
        matches!(self, Variant::Standard | Variant::Chess960)
    }

    pub(super) const fn has_castling(self) -> bool {
        !matches!(self, Variant::Antichess | Variant::RacingKings)
    }
}

impl FromStr for Variant {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Variant, ParseError> {
        Variant::from_tag(Some(text)).ok_or_else(|| {
            let names: Vec<_> = Variant::ALL.iter().map(|variant| variant.name()).collect();
            ParseError::new(text, "a variant that is played", &format!("choose from {}", names.join(", ")))
        })
    }
}

impl Position {
    /// The position at the start of a variant's game. For Chess960 the pieces stand as in standard chess.
    ///
    /// ```
    /// use notation_core::{Position, Variant};
    ///
    /// let start = Position::start_of(Variant::RacingKings);
    /// assert_eq!(start.to_string(), "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1");
    /// assert_eq!(start.variant(), Variant::RacingKings);
    /// ```
    pub fn start_of(variant: Variant) -> Position {
        let mut start = Position::new();
        start.set_variant(variant);
        let board = match variant {
            Variant::Horde => "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP".parse::<Board>().ok(),
            Variant::RacingKings => "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ".parse().ok(),
            _ => None,
        };
        if let Some(board) = board {
            start.castling &= board.roles[super::Role::Rook as usize];
            start.board = board;
        }
        if !variant.has_castling() {
            start.castling = 0;
        }
        start
    }

    /// The rules of this position. A variant may also castle [as Chess960 does](Position::is_chess960).
    #[inline]
    pub fn variant(&self) -> Variant {
        if self.has_standard_rules() && self.chess960 { Variant::Chess960 } else { self.rules }
    }

    #[inline(always)]
    pub(crate) fn has_standard_rules(&self) -> bool {
        self.rules == Variant::Standard
    }

    pub(super) fn set_variant(&mut self, variant: Variant) {
        self.chess960 = variant == Variant::Chess960;
        self.rules = if self.chess960 { Variant::Standard } else { variant };
    }

    /// The start of a game with these tags; `None` for a variant that is not played.
    pub(crate) fn from_tags(
        variant: Option<&str>,
        fen: Option<&str>,
    ) -> Result<Option<(Position, Vec<FenRepair>)>, FenError> {
        let (Some(variant), mut start) = (Variant::from_tag(variant), Position::EMPTY) else { return Ok(None) };
        start.read_fen_tag(variant, fen).map(|repairs| Some((start, repairs)))
    }

    /// Becomes the start of a game of this variant that has this FEN tag, or none.
    #[inline]
    pub(crate) fn read_fen_tag(&mut self, variant: Variant, fen: Option<&str>) -> Result<Vec<FenRepair>, FenError> {
        match fen.filter(|fen| !is_unknown(fen)) {
            Some(fen) => self.read_variant_fen(fen, variant),
            None if fen.is_some() && variant == Variant::Chess960 => {
                Err(FenError::new(FenField::Placement, "it is unknown, and a game of Chess960 has no usual start"))
            }
            None => {
                *self = Position::start_of(variant);
                Ok(Vec::new())
            }
        }
    }
}
