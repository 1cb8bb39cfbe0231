use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::decimal::{Fraction, digits, scaled, split};
use crate::text::ParseError;

/// A time on a chess clock, to the millisecond, as in `[%clk 0:09:59.8]`.
///
/// It reads `H:MM:SS`, `M:SS` and plain seconds, each with an optional fraction. With serde it is
/// a number of seconds, and `H:MM:SS` in a PGN tag.
///
/// ```
/// let clock: notation_core::Clock = "0:09:59.8".parse()?;
/// assert_eq!(clock.millis(), 599_800);
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clock {
    millis: u64,
}

impl Clock {
    /// The clock that shows this many milliseconds.
    pub const fn from_millis(millis: u64) -> Clock {
        Clock { millis }
    }

    /// The time in milliseconds.
    pub const fn millis(self) -> u64 {
        self.millis
    }

    /// The time in seconds.
    #[inline]
    pub fn seconds(self) -> f64 {
        self.millis as f64 / 1000.0
    }

    /// A clock that was read as minutes and seconds, taken as hours and minutes instead.
    ///
    /// Electronic boards write 15 minutes and 10 seconds as `0:15.10`.
    pub(crate) fn as_hours_and_minutes(self) -> Clock {
        Clock::from_millis((self.millis / 1000).saturating_mul(60_000).saturating_add(self.millis % 1000 * 100))
    }

    /// Reads text that has no white space around it.
    #[inline]
    pub(crate) fn from_ascii(text: &[u8]) -> Option<Clock> {
        if let &[hours, b':', m1, m2, b':', s1, s2] = text {
            let seconds = digits(&[hours])? * 3600 + digits(&[m1, m2])? * 60 + digits(&[s1, s2])?;
            return Some(Clock::from_millis(seconds * 1000));
        }
        let (minutes, seconds) = match split(text, b':') {
            (seconds, None) => (0, seconds),
            (first, Some(rest)) => match split(rest, b':') {
                (seconds, None) => (digits(first)?, seconds),
                (minutes, Some(seconds)) => (digits(first)? * 60 + digits(minutes)?, seconds),
            },
        };
        minutes.checked_mul(60_000)?.checked_add(scaled::<3>(seconds)?).map(Clock::from_millis)
    }
}

impl From<Clock> for Duration {
    fn from(clock: Clock) -> Duration {
        Duration::from_millis(clock.millis)
    }
}

impl From<Duration> for Clock {
    /// Drops what is below a millisecond.
    fn from(duration: Duration) -> Clock {
        Clock::from_millis(duration.as_millis().try_into().unwrap_or(u64::MAX))
    }
}

impl FromStr for Clock {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Clock, ParseError> {
        Clock::from_ascii(text.trim().as_bytes())
            .ok_or_else(|| ParseError::new(text, "a clock time", "write it like 1:30:00 or 0:09:59.8"))
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.millis / 1000;
        write!(f, "{}:{:02}:{:02}{}", seconds / 3600, seconds / 60 % 60, seconds % 60, Fraction(self.millis))
    }
}

crate::text::debug_as_display!(Clock);

impl<'de> Deserialize<'de> for Clock {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Clock, D::Error> {
        deserializer.deserialize_f64(Seconds)
    }
}

struct Seconds;

impl Visitor<'_> for Seconds {
    type Value = Clock;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a clock time in seconds, zero or more")
    }

    #[inline]
    fn visit_f64<E: de::Error>(self, seconds: f64) -> Result<Clock, E> {
        let millis = seconds * 1000.0;
        if !(0.0..=u64::MAX as f64).contains(&millis) {
            return Err(E::invalid_value(Unexpected::Float(seconds), &self));
        }
        Ok(Clock::from_millis((millis + 0.5) as u64))
    }

    fn visit_u64<E: de::Error>(self, seconds: u64) -> Result<Clock, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_i64<E: de::Error>(self, seconds: i64) -> Result<Clock, E> {
        self.visit_f64(seconds as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Clock, E> {
        text.parse().map_err(E::custom)
    }
}
