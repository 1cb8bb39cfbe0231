//! Where a game was played, as far as its tags show, and what that says about its TimeControl tag.

use super::{Clock, Readings, Site, TimeControl};

/// A time control without units may be in minutes if its first number is no larger than this.
const MOST_MINUTES: u64 = 180;

/// Gives the value of a game's tag, by name.
pub(crate) trait TagLookup<'a>: Fn(&str) -> Option<&'a str> + Copy {}

impl<'a, F: Fn(&str) -> Option<&'a str> + Copy> TagLookup<'a> for F {}

/// Whether the game was played on Lichess, and not only shown there in a study or a broadcast.
#[inline]
pub(crate) fn is_lichess_game<'a>(tag: impl TagLookup<'a>) -> bool {
    let site = tag("Site").unwrap_or_default();
    let path = site.strip_prefix("https://lichess.org").or_else(|| Some(site.split_once("lichess.org")?.1));
    path.is_some_and(|path| !path.starts_with("/study/") && !path.starts_with("/broadcast/"))
}

/// Whether a match runner or an engine's interface wrote the game. `sample` is what some of its comments say.
pub(crate) fn is_engine_game<'a>(tag: impl TagLookup<'a>, sample: &Readings) -> bool {
    sample.has_report()
        || has_any(tag, &["GameDuration", "ScaleFactor"])
        || mentions(tag, &["WhiteType", "BlackType"], &["program"])
}

fn has_any<'a>(tag: impl TagLookup<'a>, names: &[&str]) -> bool {
    names.iter().any(|name| tag(name).is_some())
}

fn mentions<'a>(tag: impl TagLookup<'a>, names: &[&str], words: &[&str]) -> bool {
    let mut values = names.iter().filter_map(|name| tag(name)).map(str::to_ascii_lowercase);
    values.any(|value| words.iter().any(|word| value.contains(word)))
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Seconds,
    Minutes,
}

impl TimeControl {
    /// This control, which was read from `text`, in the unit that its game shows: `90+30` is often in minutes.
    ///
    /// `None` if it may be either. `sample` gives the game's first clock, and an engine's report if it has one.
    #[inline]
    pub(crate) fn in_game<'a>(
        self,
        text: &str,
        tag: impl TagLookup<'a>,
        sample: impl FnOnce() -> Readings,
    ) -> Option<TimeControl> {
        let (base, increment) = self.first_millis();
        if !(1..=MOST_MINUTES * 1000).contains(&base) || is_lichess_game(tag) || !self.has_no_unit(text) {
            return Some(self);
        }
        let sample = sample();
        let by_tags = || self.unit_by_tags(text, tag, &sample);
        let unit = match sample.clock {
            Some(clock) if clock.millis() <= base + 2 * increment => {
                let may_be_hours = sample.clock_has_two_parts && self.clone().in_minutes().starts_with_hours(clock);
                if may_be_hours && by_tags() == Some(Unit::Minutes) { Unit::Minutes } else { Unit::Seconds }
            }
            Some(clock) if (30 * base..=60 * (base + 1000) + 2 * increment).contains(&clock.millis()) => Unit::Minutes,
            _ => by_tags()?,
        };
        Some(if unit == Unit::Minutes { self.in_minutes() } else { self })
    }

    /// Whether a game's first clock, written like `1:59`, fits this control as hours and minutes.
    pub(super) fn starts_with_hours(&self, first: Clock) -> bool {
        let (base, increment) = self.first_millis();
        base >= 120_000 && (base / 2..=base + increment + 60_000).contains(&first.as_hours_and_minutes().millis())
    }

    /// The time and the increment of the first period.
    #[inline]
    fn first_millis(&self) -> (u64, u64) {
        let first = self.periods().first();
        first.map_or((0, 0), |period| (period.time.millis(), period.increment.map_or(0, Clock::millis)))
    }

    /// Chess.com marks a delay with `D`. A colon that parts no periods is that of a clock time, which has a unit.
    fn has_no_unit(&self, text: &str) -> bool {
        text.trim_end_matches('D').bytes().all(|byte| byte.is_ascii_digit() || b"+/:. ".contains(&byte))
            && text.split(':').count() == self.periods().len()
    }

    fn unit_by_tags<'a>(&self, text: &str, tag: impl TagLookup<'a>, sample: &Readings) -> Option<Unit> {
        let (base, increment) = self.first_millis();
        let site: Site = tag("Site").unwrap_or_default().parse().unwrap_or_default();
        let is_online = mentions(tag, &["Site"], &["chess.com", "lichess", "pychess", "freechess"]);
        let is_on_the_internet = matches!(site.country(), Some("INT" | "NET"));
        let is_broadcast = has_any(tag, &["BroadcastName", "BroadcastURL"])
            || mentions(tag, &["Site", "GameURL"], &["lichess.org/broadcast/"]);
        let has_board = site.country().is_some() || has_any(tag, &["WhiteFideId", "BlackFideId", "Board"]);
        let is_over_the_board = is_broadcast || has_board && !is_online && !is_on_the_internet;
        // `180+2` is the usual blitz, and `60+1` the usual bullet.
        let is_usual_in_seconds = base == MOST_MINUTES * 1000 || base >= 60_000 && increment == 1000;

        if tag("RuleVariants").is_some() || mentions(tag, &["Site"], &["chess.com/variants"]) {
            Some(Unit::Minutes)
        } else if text.contains('.') || is_engine_game(tag, sample) {
            Some(Unit::Seconds)
        } else if mentions(tag, &["Site", "Event"], &["iccf", "corresp"]) {
            // The numbers may be days.
            None
        } else if increment >= 30_000 && base >= 2 * increment || is_over_the_board && !is_usual_in_seconds {
            Some(Unit::Minutes)
        } else if is_online && !is_on_the_internet && !mentions(tag, &["Site"], &["/study/"])
            || has_any(tag, &["WhiteRatingDiff", "Link"])
        {
            Some(Unit::Seconds)
        } else {
            // The standard says seconds, but people do not play `5+0` or `15+10` in seconds.
            (base >= 15_000 && base > 6 * increment && self.periods().len() == 1).then_some(Unit::Seconds)
        }
    }
}
