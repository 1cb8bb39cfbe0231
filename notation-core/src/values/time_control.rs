use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;

use super::decimal::{digits, split};
use super::time_words::periods_in_words;
use super::{Clock, Period, Speed};
use crate::text::ParseError;

/// The time that each player has: `300+2`, `40/7200:3600`, `*180`, `1/86400`, `?` or `-`.
///
/// Times are in seconds and may have a fraction, as in engine matches: `10.931+0.109`.
///
/// It also reads units in words (`15 min. + 10 s. per move`, `10/50d`), US Chess's `G/45;d5`, a delay (`2700d5`), a
/// clock time (`1:30:00+30`), Chess.com's `5|0`, and cutechess's `0.1/move`, `hg60` and `inf`. It prints the
/// standard's form.
///
/// ```
/// use notation_core::{Speed, TimeControl};
///
/// let control: TimeControl = "180+2".parse()?;
/// assert_eq!(control.periods()[0].time.seconds(), 180.0);
/// assert_eq!(control.speed(), Some(Speed::Blitz));
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct TimeControl {
    periods: SmallVec<[Period; 1]>,
    /// Tells `-` from `?`, as neither has a period.
    is_untimed: bool,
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
            let increments = period.increment.or(period.delay).unwrap_or_default().millis().saturating_mul(moves);
            millis = millis.saturating_add(period.time.millis()).saturating_add(increments);
            moves_left -= moves;
            if moves_left == 0 {
                break;
            }
        }
        Some(Speed::of_seconds(millis / 1000))
    }

    /// The same control with each period's time taken as minutes. Increments stay seconds.
    pub(super) fn in_minutes(mut self) -> TimeControl {
        for period in &mut self.periods {
            period.time = Clock::from_millis(period.time.millis().saturating_mul(60));
        }
        self
    }
}

impl FromStr for TimeControl {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<TimeControl, ParseError> {
        let periods = match text.trim() {
            "" | "?" => return Ok(TimeControl::default()),
            "-" | "inf" => return Ok(TimeControl { periods: SmallVec::new(), is_untimed: true }),
            period if !period.contains(':') || has_clock_time(period) => {
                Period::from_ascii(period.as_bytes()).map(|period| SmallVec::from_buf([period]))
            }
            periods => periods.split(':').map(|period| Period::from_ascii(period.as_bytes())).collect::<Option<_>>(),
        };
        if let Some([first, second, ..]) = periods.as_deref()
            && first.moves.is_none()
            && second.time.millis() < 60_000
        {
            return Err(ParseError::new(text, "a time control", "it may be hours or minutes; write it in seconds"));
        }
        periods
            .or_else(|| periods_in_words(text))
            .map(|periods| TimeControl { periods, is_untimed: false })
            .ok_or_else(|| ParseError::new(text, "a time control", "write it in seconds, like 300+2 or 40/7200:3600"))
    }
}

/// Whether the colons of a time control are those of a clock time, as in `1:30:00+30`, and do not part periods.
fn has_clock_time(text: &str) -> bool {
    let (base, _) = text.split_once(['+', 'd']).unwrap_or((text, ""));
    let (moves, time) = split(base.trim().as_bytes(), b'/');
    match time.unwrap_or(moves) {
        [hours @ .., b':', b'0'..=b'5', _, b':', b'0'..=b'5', _] => hours.len() <= 2,
        // Nobody plays for four hours or more with no second period, so `5:00` is in minutes.
        [minutes @ .., b':', b'0', b'0'] => time.is_none() && digits(minutes).is_some_and(|minutes| minutes > 3),
        _ => false,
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

crate::text::debug_as_display!(TimeControl);
