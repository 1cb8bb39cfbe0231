//! How long each move took, from the clocks and the time control.

use super::{Clock, Period};

/// One player's clock as the game goes on.
#[derive(Clone, Copy)]
pub(crate) struct PlayerClock<'a> {
    /// What the clock shows, if that is known.
    pub shown: Option<Clock>,
    /// `None` if it cannot be told whether the player gets the increment.
    pub gets_increment: Option<bool>,
    /// The current period and those after it.
    periods: &'a [Period],
    moves_in_period: u32,
    is_next_move_free: bool,
}

impl<'a> PlayerClock<'a> {
    pub fn new(periods: &'a [Period]) -> PlayerClock<'a> {
        let shown = periods.first().map(|period| period.time);
        PlayerClock { shown, gets_increment: Some(true), periods, moves_in_period: 0, is_next_move_free: false }
    }

    /// Takes the clock after the player's first move. Some servers do not time that move, and Lichess never does.
    pub fn begin(&mut self, first: Option<Clock>, is_lichess: bool) {
        let Some(first) = first else { return };
        if is_lichess {
            let half = self.periods.first().filter(|period| period.is_halved_by_berserk()).map(|period| period.time);
            if half.is_some_and(|base| first.millis().abs_diff(base.millis() / 2) < 1000) {
                self.gets_increment = Some(false);
            }
            self.shown = Some(first);
        }
        self.is_next_move_free = self.shown == Some(first);
    }

    /// Counts moves that were made before the game's first, and so moves on through the periods.
    pub fn skip(&mut self, mut moves: u32) {
        while let [period, later @ ..] = self.periods
            && let Some(length) = period.moves
        {
            if later.is_empty() || moves < length {
                self.moves_in_period = moves % length;
                return;
            }
            (self.periods, moves) = (later, moves - length);
        }
    }

    /// The time that a move took, if it left `clock` on the clock.
    #[inline]
    pub fn play(&mut self, clock: Option<Clock>) -> Option<Clock> {
        let before = std::mem::replace(&mut self.shown, clock);
        let (&period, later) = self.periods.split_first()?;
        let mut next_period_time = 0;
        self.moves_in_period += 1;
        if period.moves == Some(self.moves_in_period) {
            self.periods = if later.is_empty() { self.periods } else { later };
            (self.moves_in_period, next_period_time) = (0, self.periods[0].time.millis());
        }
        // In daily games (1/86400) the clock starts afresh for every move, so differences mean nothing.
        if period.is_sandclock || period.moves == Some(1) && later.is_empty() {
            return None;
        }
        if std::mem::take(&mut self.is_next_move_free) && period.delay.is_none() {
            return Some(Clock::from_millis(0));
        }
        let increment = period.increment.filter(|_| self.gets_increment != Some(false)).map_or(0, Clock::millis);
        let (at_most, after) = (before?.millis().saturating_add(increment), clock?.millis());
        // Many clocks add the next period's time only when the first has run out.
        if self.gets_increment.is_none() || next_period_time > 0 && after <= at_most {
            return None;
        }
        let spent = at_most.saturating_add(next_period_time).checked_sub(after)?;
        match period.delay.map_or(0, Clock::millis) {
            // A move within the delay leaves no trace on the clock.
            1.. if spent == 0 => None,
            delay => Some(Clock::from_millis(spent.saturating_add(delay))),
        }
    }
}
