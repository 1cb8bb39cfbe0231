use std::fmt;

use super::Clock;
use super::decimal::{Fraction, digits, split};

/// One stage of a [`TimeControl`](super::TimeControl).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Period {
    /// How many moves must be made in this period; `None` for the rest of the game.
    pub moves: Option<u32>,
    /// The time that a player gets when the period begins.
    pub time: Clock,
    /// The time added for each move, if one was written.
    pub increment: Option<Clock>,
    /// The time of each move that does not count, if one was written, as in `2700d5`.
    pub delay: Option<Clock>,
    /// Whether the time that one player uses goes to the other, as in `*180`.
    pub is_sandclock: bool,
}

impl Period {
    pub(super) fn new(moves: Option<u32>, time: Clock) -> Period {
        Period { moves, time, increment: None, delay: None, is_sandclock: false }
    }

    /// Whether a player who goes berserk on Lichess gives up half of this time, beside the increment.
    pub(crate) fn is_halved_by_berserk(self) -> bool {
        self.time.millis() > 0 && self.time.millis() / 40 >= self.increment.map_or(0, Clock::millis)
    }

    /// `period = ("*" | "hg") time | [moves "/"] time ["+" time | "d" time]`
    pub(super) fn from_ascii(text: &[u8]) -> Option<Period> {
        let seconds = |text: &[u8]| Clock::from_ascii(text.trim_ascii());
        if let [b'*', time @ ..] | [b'h', b'g', time @ ..] = text {
            return Some(Period { is_sandclock: true, ..Period::new(None, seconds(time)?) });
        }
        let (moves, times) = match split(text, b'/') {
            (moves, Some(times)) => (Some(digits(moves.trim_ascii()).filter(|&n| n > 0)?.try_into().ok()?), times),
            (times, None) => (None, times),
        };
        let Some(at) = times.iter().position(|byte| matches!(byte, b'+' | b'd')) else {
            return Some(Period::new(moves, seconds(times)?));
        };
        let (period, extra) = (Period::new(moves, seconds(&times[..at])?), Some(seconds(&times[at + 1..])?));
        Some(if times[at] == b'+' { Period { increment: extra, ..period } } else { Period { delay: extra, ..period } })
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_sandclock {
            f.write_str("*")?;
        }
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}{}", self.time.millis() / 1000, Fraction(self.time.millis()))?;
        let extra = self.increment.map(|time| ('+', time)).or(self.delay.map(|time| ('d', time)));
        extra.map_or(Ok(()), |(sign, time)| write!(f, "{sign}{}{}", time.millis() / 1000, Fraction(time.millis())))
    }
}

crate::text::debug_as_display!(Period);
