//! What an evaluation means for the chance to win, and how bad a move was. The numbers are Lichess's.

use super::{Eval, Nag};
use crate::chess::Color;

/// An advantage counts for no more centipawns than this, and a mate for exactly this.
pub(crate) const MAX_ADVANTAGE: i32 = 1000;

/// Lichess fitted this to its rated games.
const WIN_RATE_PER_CENTIPAWN: f64 = 0.003_682_08;

/// The chance to win with this advantage, from 0 to 100.
pub(crate) fn win_percent(centipawns: i32) -> f64 {
    100.0 / (1.0 + (-WIN_RATE_PER_CENTIPAWN * f64::from(centipawns)).exp())
}

impl Eval {
    /// The same evaluation, positive if it favours `color`.
    #[must_use]
    #[inline]
    pub fn for_side(self, color: Color) -> Eval {
        if color == Color::White { self } else { -self }
    }

    /// The chance to win, from 0 to 100, with a mate counted as ten pawns. `None` for `#0`, which names no winner.
    pub fn win_percent(self) -> Option<f64> {
        self.advantage().map(win_percent)
    }

    /// The centipawns, held within [`MAX_ADVANTAGE`].
    #[inline]
    pub(crate) fn advantage(self) -> Option<i32> {
        match self.mate() {
            Some(moves) => (moves != 0).then_some(moves.signum() * MAX_ADVANTAGE),
            None => self.centipawns().map(|centipawns| centipawns.clamp(-MAX_ADVANTAGE, MAX_ADVANTAGE)),
        }
    }
}

crate::text::named_enum! {
    name:
    /// How bad a move was.
    ///
    /// ```
    /// use notation_core::{Color, Eval, Judgment};
    ///
    /// let (before, after) = (Eval::from_centipawns(30), Eval::from_centipawns(-90));
    /// assert_eq!(Judgment::of(before, after, Color::White), Some(Judgment::Mistake));
    /// assert_eq!(Judgment::of(before, after, Color::Black), None);
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Judgment {
        /// It lost at least 5 points of the chance to win.
        Inaccuracy = "inaccuracy",
        /// It lost at least 10.
        Mistake = "mistake",
        /// It lost at least 15.
        Blunder = "blunder",
    }
}

impl Judgment {
    /// Judges a move by the evaluations before and after it, both from White's side. `None` if it was not bad.
    ///
    /// A move that allows a mate or lets one slip is a blunder, unless the game is decided with or without the mate.
    pub fn of(before: Eval, after: Eval, mover: Color) -> Option<Judgment> {
        let (before, after) = (before.for_side(mover), after.for_side(mover));
        match (before.mate(), after.mate()) {
            (None, None) => match win_percent(before.centipawns()?) - win_percent(after.centipawns()?) {
                15.0.. => Some(Judgment::Blunder),
                10.0.. => Some(Judgment::Mistake),
                5.0.. => Some(Judgment::Inaccuracy),
                _ => None,
            },
            (None, Some(..0)) => (-before).centipawns().map(Judgment::of_mate),
            (Some(1..), None) => after.centipawns().map(Judgment::of_mate),
            (Some(1..), Some(..0)) => Some(Judgment::Blunder),
            _ => None,
        }
    }

    /// `lead` is the advantage that the side with the mate has without it.
    fn of_mate(lead: i32) -> Judgment {
        match lead {
            1000.. => Judgment::Inaccuracy,
            701.. => Judgment::Mistake,
            _ => Judgment::Blunder,
        }
    }

    /// Its glyph: `?!`, `?` or `??`.
    pub const fn nag(self) -> Nag {
        match self {
            Judgment::Inaccuracy => Nag::DUBIOUS,
            Judgment::Mistake => Nag::MISTAKE,
            Judgment::Blunder => Nag::BLUNDER,
        }
    }
}
