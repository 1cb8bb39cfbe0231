use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::decimal::{Fraction, digits, scaled, split};
use super::{Clock, Speed};
use crate::text::ParseError;

/// The time that each player has: `300+2`, `40/7200:3600`, `*180`, `1/86400`, `?` or `-`.
///
/// Times are in seconds and may have a fraction, as in engine matches: `10.931+0.109`.
///
/// ```
/// use notation_core::{Speed, TimeControl};
///
/// let control: TimeControl = "180+2".parse()?;
/// assert_eq!(control.periods()[0].time().seconds(), 180.0);
/// assert_eq!(control.speed(), Some(Speed::Blitz));
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct TimeControl {
    periods: SmallVec<[Period; 1]>,
    /// Tells `-` from `?`, as neither has a period.
    is_untimed: bool,
}

/// One stage of a [`TimeControl`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Period {
    moves: Option<u32>,
    time: Clock,
    increment: Option<Clock>,
    is_sandclock: bool,
}

impl TimeControl {
    /// The stages in order; none for `?` and `-`. The last repeats if it has a number of moves.
    pub fn periods(&self) -> &[Period] {
        &self.periods
    }

    /// Whether this is `-`: the game was played without a clock.
    pub fn is_untimed(&self) -> bool {
        self.is_untimed
    }

    /// The speed class, from the time that a player has for 40 moves; `None` for `?`.
    ///
    /// `-` is correspondence, which is what Lichess means by it.
    pub fn speed(&self) -> Option<Speed> {
        let Some(last) = self.periods.last() else { return self.is_untimed.then_some(Speed::Correspondence) };
        let (mut millis, mut moves_left) = (0u64, 40);
        for period in self.periods.iter().chain(std::iter::repeat(last)) {
            let moves = period.moves.map_or(moves_left, |moves| moves_left.min(moves.into()));
            let increments = period.increment.unwrap_or_default().millis().saturating_mul(moves);
            millis = millis.saturating_add(period.time.millis()).saturating_add(increments);
            moves_left -= moves;
            if moves_left == 0 {
                break;
            }
        }
        Some(Speed::of_seconds(millis / 1000))
    }
}

impl Period {
    /// How many moves must be made in this period; `None` for the rest of the game.
    pub fn moves(self) -> Option<u32> {
        self.moves
    }

    /// The time that a player gets when the period begins.
    pub fn time(self) -> Clock {
        self.time
    }

    /// The time added for each move, if one was written.
    pub fn increment(self) -> Option<Clock> {
        self.increment
    }

    /// Whether the time that one player uses goes to the other, as in `*180`.
    pub fn is_sandclock(self) -> bool {
        self.is_sandclock
    }

    /// `period = "*" seconds | [moves "/"] seconds ["+" seconds]`
    fn from_ascii(text: &[u8]) -> Option<Period> {
        let seconds = |text: &[u8]| scaled::<3>(text.trim_ascii()).map(Clock::from_millis);
        if let [b'*', time @ ..] = text {
            return Some(Period { moves: None, time: seconds(time)?, increment: None, is_sandclock: true });
        }
        let (moves, times) = match split(text, b'/') {
            (moves, Some(times)) => (Some(digits(moves.trim_ascii()).filter(|&n| n > 0)?.try_into().ok()?), times),
            (times, None) => (None, times),
        };
        let (time, increment) = match split(times, b'+') {
            (time, Some(increment)) => (time, Some(seconds(increment)?)),
            (time, None) => (time, None),
        };
        Some(Period { moves, time: seconds(time)?, increment, is_sandclock: false })
    }
}

impl FromStr for TimeControl {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<TimeControl, ParseError> {
        let periods = match text.trim() {
            "" | "?" => return Ok(TimeControl::default()),
            "-" => return Ok(TimeControl { periods: SmallVec::new(), is_untimed: true }),
            periods => periods.split(':').map(|period| Period::from_ascii(period.as_bytes())).collect::<Option<_>>(),
        };
        periods
            .map(|periods| TimeControl { periods, is_untimed: false })
            .ok_or_else(|| ParseError::new(text, "a time control", "write it in seconds, like 300+2 or 40/7200:3600"))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.periods.is_empty() {
            return f.write_str(if self.is_untimed { "-" } else { "?" });
        }
        crate::text::join(f, &self.periods, ":")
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
        self.increment.map_or(Ok(()), |added| write!(f, "+{}{}", added.millis() / 1000, Fraction(added.millis())))
    }
}

crate::text::debug_as_display!(TimeControl, Period);
