//! A game's time control and the time that its moves took, from all that its tags and comments say.

use super::MainLine;
use crate::chess::{Color, DrawClaim, Position};
use crate::record::Record;
use crate::values::{Clock, ClockRules, PlayerClock, Readings, TimeControl};

/// A time control without units may be in minutes if its first number is no larger than this.
const MOST_MINUTES: u64 = 180;

/// How many comments may come before a game's first clock.
const COMMENTS_SEARCHED: usize = 4;

/// How many moves a player's clock must fall in a row to raise doubt that it gets the increment.
const MOVES_WITHOUT_RISE: usize = 10;

/// The time control of the TimeControl tag's `text`, whose `90+30` is in minutes if the game shows that.
#[inline]
pub(crate) fn with_true_unit(record: &Record<'_>, text: &str, control: TimeControl) -> TimeControl {
    let Some(first) = control.periods().first() else { return control };
    let (base, increment) = (first.time().millis(), first.increment().map_or(0, Clock::millis));
    let has_no_unit = || text.bytes().all(|byte| byte.is_ascii_digit() || b"+/: ".contains(&byte));
    if !(1000..=MOST_MINUTES * 1000).contains(&base) || rules(record) == ClockRules::Lichess || !has_no_unit() {
        return control;
    }
    let is_in_minutes = match first_clock(record).map(Clock::millis) {
        Some(clock) if clock > base + 2 * increment => {
            (30 * base..=60 * (base + 1000) + 2 * increment).contains(&clock)
        }
        Some(_) => false,
        // `180+2` is the usual blitz.
        None => base < MOST_MINUTES * 1000 && is_broadcast(record),
    };
    if is_in_minutes { control.minutes_for_seconds() } else { control }
}

/// One side's time control, where the two differ.
pub(crate) fn own_time_control(record: &Record<'_>, color: Color) -> Option<TimeControl> {
    let text = record.tag(["WhiteTimeControl", "BlackTimeControl"][color as usize])?;
    Some(with_true_unit(record, text, text.parse().ok()?))
}

pub(crate) fn rules(record: &Record<'_>) -> ClockRules {
    record.tag("Site").map(ClockRules::from_site).unwrap_or_default()
}

fn is_broadcast(record: &Record<'_>) -> bool {
    record.tags().any(|(name, value)| name.starts_with("Broadcast") || value.contains("lichess.org/broadcast/"))
}

/// Found without parsing the moves, so that a test of the speed stays as cheap as one of any tag.
fn first_clock(record: &Record<'_>) -> Option<Clock> {
    let text = record.movetext().as_bytes();
    memchr::memchr_iter(b'{', text).take(COMMENTS_SEARCHED).find_map(|open| {
        let mut readings = Readings::default();
        readings.read(text, open + 1..open + memchr::memchr(b'}', &text[open..])?, drop);
        readings.clock
    })
}

/// Whether a game's first clock, read as minutes and seconds, fits its time control only as hours and minutes.
pub(super) fn is_hours_and_minutes(record: &Record<'_>, first: Clock) -> bool {
    let control = record.tag("TimeControl").and_then(|text| Some(with_true_unit(record, text, text.parse().ok()?)));
    let control = control.or_else(|| own_time_control(record, Color::White)).unwrap_or_default();
    control.periods().first().is_some_and(|period| {
        let (base, increment) = (period.time().millis(), period.increment().map_or(0, Clock::millis));
        base >= 120_000 && (base / 2..=base + increment + 60_000).contains(&as_hours_and_minutes(first).millis())
    })
}

/// Electronic boards write 15 minutes and 10 seconds as `0:15.10`.
pub(super) fn as_hours_and_minutes(clock: Clock) -> Clock {
    Clock::from_millis((clock.millis() / 1000).saturating_mul(60_000).saturating_add(clock.millis() % 1000 * 100))
}

/// The starting clocks of a replayed line, the first mover's first, and the time that each ply took.
pub(crate) fn times(
    record: &Record<'_>,
    line: &MainLine,
    control: Option<TimeControl>,
    wants_spent: bool,
) -> ([Option<Clock>; 2], Vec<Option<Clock>>) {
    let Some(start) = line.start() else { return Default::default() };
    let (rules, colors) = (rules(record), [start.turn(), !start.turn()]);
    let own = colors.map(|color| own_time_control(record, color).filter(|_| rules != ClockRules::Lichess));
    let mut players =
        own.each_ref().map(|own| PlayerClock::new(own.as_ref().or(control.as_ref()).map_or(&[], TimeControl::periods)));
    let clocks_of = |index: usize| line.clocks().iter().copied().skip(index).step_by(2);

    if rules == ClockRules::Standard {
        if is_in_the_middle(start) {
            for (player, color) in players.iter_mut().zip(colors) {
                let has_moved = color == Color::White && start.turn() == Color::Black;
                player.skip(start.fullmove_number().saturating_sub(u32::from(!has_moved)));
                player.shown = None;
            }
        }
        let increment = control.as_ref().and_then(|control| control.periods().first()?.increment()).unwrap_or_default();
        let tagged =
            colors.map(|color| record.tag(["WhiteClock", "BlackClock"][color as usize])?.parse::<Clock>().ok());
        let is_refuted =
            |index: usize| tagged[index].is_some_and(|tag| is_last_clock(tag, clocks_of(index), increment));
        if !is_refuted(0) && !is_refuted(1) {
            for (index, player) in players.iter_mut().enumerate().filter(|(index, _)| tagged[*index].is_some()) {
                // With no clock to hold it against, a tag that differs from the time control may be either.
                let is_sure = clocks_of(index).any(|clock| clock.is_some()) || player.shown == tagged[index];
                player.shown = tagged[index].filter(|_| is_sure);
            }
        }
    }
    for (index, player) in players.iter_mut().enumerate() {
        player.begin(clocks_of(index).next().flatten(), rules);
    }
    let starts = players.map(|player| player.shown);
    if !wants_spent {
        return (starts, Vec::new());
    }

    let first_period = control.as_ref().and_then(|control| control.periods().first());
    let has_lichess_increment = first_period
        .filter(|period| rules == ClockRules::Lichess && period.increment().is_some_and(|time| time.millis() > 0));
    if let Some(period) = has_lichess_increment {
        for (index, (player, color)) in players.iter_mut().zip(colors).enumerate() {
            if record.tag(["WhiteBerserk", "BlackBerserk"][color as usize]) == Some("true") {
                player.gets_increment = Some(false);
            } else if !period.is_halved_by_berserk() && is_arena(record) && never_rises(clocks_of(index)) {
                player.gets_increment = None;
            }
        }
    }
    let last_without_increment = (has_lichess_increment.is_some() && ends_on_the_board(line)).then_some(line.len());
    let spent = line.clocks().iter().zip(line.elapsed()).enumerate().map(|(index, (&clock, &elapsed))| {
        let player = &mut players[index % 2];
        if last_without_increment == Some(index + 1) {
            player.gets_increment = Some(false);
        }
        elapsed.or(player.play(clock))
    });
    (starts, spent.collect())
}

fn is_in_the_middle(start: &Position) -> bool {
    start.fullmove_number() > 1 || start.has_standard_rules() && start.board().occupied().len() < 32
}

/// Whether a WhiteClock or BlackClock tag holds the player's last clock, as electronic boards write it.
fn is_last_clock(tag: Clock, clocks: impl Iterator<Item = Option<Clock>>, increment: Clock) -> bool {
    let mut clocks = clocks.flatten();
    let Some(first) = clocks.next() else { return false };
    first.millis() > tag.millis().saturating_add(increment.millis()) || first != tag && clocks.last() == Some(tag)
}

/// Only in an arena can a player go berserk.
fn is_arena(record: &Record<'_>) -> bool {
    record.tag("Event").is_some_and(|event| event.contains("/tournament/") || event.ends_with("Arena"))
}

fn never_rises(clocks: impl ExactSizeIterator<Item = Option<Clock>>) -> bool {
    clocks.len() >= MOVES_WITHOUT_RISE && clocks.flatten().is_sorted_by(|before, after| before >= after)
}

/// Whether Lichess stops the game after its last move, with no claim.
fn ends_on_the_board(line: &MainLine) -> bool {
    line.end().is_some_and(|end| end.ending().is_some() || end.halfmove_clock() >= 100)
        || line.draw_claim() == Some(DrawClaim::Repetition) && line.repetitions().last() >= Some(5)
}
