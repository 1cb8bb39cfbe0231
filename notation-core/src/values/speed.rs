use std::str::FromStr;

use crate::text::ParseError;

crate::text::named_enum! {
    name:
    /// How fast a game is, by Lichess's rule: the base time plus 40 increments. The quickest is least.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Speed {
        /// Under 30 seconds.
        UltraBullet = "ultrabullet",
        /// Under 3 minutes.
        Bullet = "bullet",
        /// Under 8 minutes.
        Blitz = "blitz",
        /// Under 25 minutes.
        Rapid = "rapid",
        /// Under 6 hours.
        Classical = "classical",
        /// Anything longer, or no clock at all.
        Correspondence = "correspondence",
    }
}

impl Speed {
    pub(super) const fn of_seconds(seconds: u64) -> Speed {
        match seconds {
            0..30 => Speed::UltraBullet,
            30..180 => Speed::Bullet,
            180..480 => Speed::Blitz,
            480..1500 => Speed::Rapid,
            1500..21600 => Speed::Classical,
            _ => Speed::Correspondence,
        }
    }
}

impl FromStr for Speed {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Speed, ParseError> {
        Speed::ALL.iter().copied().find(|speed| speed.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            ParseError::new(text, "a speed", "write ultrabullet, bullet, blitz, rapid, classical or correspondence")
        })
    }
}
