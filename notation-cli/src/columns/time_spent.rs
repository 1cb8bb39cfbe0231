//! How long each move took, from the clocks and the time control.

use notation_core::{Clock, Period, TimeControl};

/// One time for each ply; `None` where the clocks do not tell, or rose by more than the rules add.
pub fn time_spent(
    control: &TimeControl,
    is_lichess: bool,
    clocks: &[Option<Clock>],
) -> impl Iterator<Item = Option<Clock>> {
    let periods = control.periods();
    let is_countable = !periods.iter().any(|period| period.is_sandclock());
    let mut players = periods.first().filter(|_| is_countable).map(|&first| [Player::new(first); 2]);
    clocks.iter().enumerate().map(move |(index, &clock)| {
        let player = &mut players.as_mut()?[index % 2];
        if index < 2 && player.had_a_free_move(clock, is_lichess) {
            player.play(periods, clock);
            return Some(Clock::from_millis(0));
        }
        player.play(periods, clock)
    })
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
