//! How long each move took, from the clocks and the time control.

use super::{Clock, Period, TimeControl};

/// How the clocks of a game were run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClockRules {
    /// The time control says it all.
    #[default]
    Standard,
    /// The first moves are not timed, and a berserk player has half the time and no increment.
    Lichess,
}

impl ClockRules {
    /// The rules of the place that a Site tag names.
    pub fn from_site(site: &str) -> ClockRules {
        if site.contains("lichess.org") { ClockRules::Lichess } else { ClockRules::Standard }
    }
}

impl TimeControl {
    /// The time that each ply took, given the mover's clock after each. Increments are counted.
    ///
    /// It is `None` where the clocks do not tell, or rose by more than the rules add.
    ///
    /// ```
    /// use notation_core::{Clock, ClockRules, TimeControl};
    ///
    /// let control: TimeControl = "180+2".parse()?;
    /// let clocks = [181, 179, 170].map(|seconds| Some(Clock::from_millis(1000 * seconds)));
    /// let spent = control.time_spent(&clocks, ClockRules::Standard).flatten();
    /// assert!(spent.map(Clock::seconds).eq([1.0, 3.0, 13.0]));
    /// # Ok::<(), notation_core::ParseError>(())
    /// ```
    pub fn time_spent(&self, clocks: &[Option<Clock>], rules: ClockRules) -> impl Iterator<Item = Option<Clock>> {
        let periods = self.periods();
        let is_countable = !periods.iter().any(|period| period.is_sandclock());
        let mut players = periods.first().filter(|_| is_countable).map(|&first| [Player::new(first); 2]);
        clocks.iter().enumerate().map(move |(index, &clock)| {
            let player = &mut players.as_mut()?[index % 2];
            if index < 2 && player.had_a_free_move(clock, rules == ClockRules::Lichess) {
                player.play(periods, clock);
                return Some(Clock::from_millis(0));
            }
            player.play(periods, clock)
        })
    }
}

#[derive(Clone, Copy)]
struct Player {
    clock: Option<Clock>,
    period: Period,
    period_index: usize,
    moves_in_period: u32,
    gets_increment: bool,
}

impl Player {
    fn new(period: Period) -> Player {
        Player { clock: Some(period.time()), period, period_index: 0, moves_in_period: 0, gets_increment: true }
    }

    /// Some servers start the clock after the first move. On Lichess, half of the time at that
    /// point means "berserk", which also gives up the increment.
    fn had_a_free_move(&mut self, clock: Option<Clock>, is_lichess: bool) -> bool {
        let (shown, base) = (clock.map(Clock::millis), self.period.time().millis());
        let is_berserk = is_lichess && base > 0 && shown.is_some_and(|shown| shown.abs_diff(base / 2) < 1000);
        self.gets_increment = !is_berserk;
        shown.is_some() && is_lichess || shown == Some(base)
    }

    fn play(&mut self, periods: &[Period], clock: Option<Clock>) -> Option<Clock> {
        let mut added = self.period.increment().filter(|_| self.gets_increment).map_or(0, Clock::millis);
        self.moves_in_period += 1;
        if self.period.moves() == Some(self.moves_in_period) {
            self.period_index += 1;
            self.period = periods.get(self.period_index).copied().unwrap_or(self.period);
            self.moves_in_period = 0;
            added = added.saturating_add(self.period.time().millis());
        }
        let before = std::mem::replace(&mut self.clock, clock);
        // In daily games (1/86400) the clock starts afresh for every move, so differences mean nothing.
        if self.period.moves() == Some(1) {
            return None;
        }
        before?.millis().saturating_add(added).checked_sub(clock?.millis()).map(Clock::from_millis)
    }
}
