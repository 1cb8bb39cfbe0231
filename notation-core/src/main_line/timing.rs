//! A game's time control and the time that its moves took, from all that its tags and comments say.

use super::MainLine;
use crate::chess::{Color, DrawClaim, Position};
use crate::record::Record;
use crate::text::ParseError;
use crate::values::{Clock, PlayerClock, Readings, TimeControl, is_lichess_game};

/// How many comments may come before a game's first clock.
const FIRST_COMMENTS_SEARCHED: usize = 4;
/// Book moves have no report, and the very last comment may only say how the game ended.
const LAST_COMMENTS_SEARCHED: usize = 2;

/// How many moves a player's clock must fall in a row to raise doubt that it gets the increment.
const MOVES_WITHOUT_RISE: usize = 10;

/// The time control in a tag's `text`, in the unit that the game shows. The error says why there is none.
#[inline]
pub(crate) fn time_control(record: &Record<'_>, text: &str) -> Result<TimeControl, ParseError> {
    let control = text.parse::<TimeControl>()?.in_game(text, |name| record.tag(name), || sample_readings(record));
    control.ok_or_else(|| ParseError::new(text, "a clear time control", "no clock or tag of the game shows its unit"))
}

/// One side's time control, where the two differ.
pub(crate) fn own_time_control(record: &Record<'_>, color: Color) -> Option<TimeControl> {
    time_control(record, record.tag(["WhiteTimeControl", "BlackTimeControl"][color as usize])?).ok()
}

/// The game's first clock, or else an evaluation from one of its first or last comments.
///
/// The moves are not parsed, so that a test of the speed stays as cheap as one of any tag.
pub(crate) fn sample_readings(record: &Record<'_>) -> Readings {
    let (text, mut readings) = (record.movetext().as_bytes(), Readings::default());
    let read = |readings: &mut Readings, open: usize| {
        let len = memchr::memchr(b'}', &text[open..]).unwrap_or(1);
        readings.read(text, open + 1..open + len, drop);
    };
    for open in memchr::memchr_iter(b'{', text).take(FIRST_COMMENTS_SEARCHED) {
        read(&mut readings, open);
        if readings.clock.is_some() {
            return readings;
        }
    }
    memchr::memrchr_iter(b'{', text).take(LAST_COMMENTS_SEARCHED).for_each(|open| read(&mut readings, open));
    Readings { clock: None, ..readings }
}

/// The starting clocks of a replayed line, the first mover's first, and the time that each ply took.
pub(crate) fn times(
    record: &Record<'_>,
    line: &MainLine,
    control: Option<TimeControl>,
    wants_spent: bool,
) -> ([Option<Clock>; 2], Vec<Option<Clock>>) {
    let Some(start) = line.start() else { return Default::default() };
    let (is_lichess, colors) = (is_lichess_game(|name| record.tag(name)), [start.turn(), !start.turn()]);
    let own = colors.map(|color| own_time_control(record, color).filter(|_| !is_lichess));
    let mut players =
        own.each_ref().map(|own| PlayerClock::new(own.as_ref().or(control.as_ref()).map_or(&[], TimeControl::periods)));
    let clocks_of = |index: usize| line.clocks().iter().copied().skip(index).step_by(2);

    if !is_lichess {
        if is_in_the_middle(start) {
            for (player, color) in players.iter_mut().zip(colors) {
                let has_moved = color == Color::White && start.turn() == Color::Black;
                player.skip(start.fullmove_number().saturating_sub(u32::from(!has_moved)));
                player.shown = None;
            }
        }
        let increment = control.as_ref().and_then(|control| control.periods().first()?.increment).unwrap_or_default();
        let tagged =
            colors.map(|color| record.tag(["WhiteClock", "BlackClock"][color as usize])?.parse::<Clock>().ok());
        let is_refuted =
            |index: usize| tagged[index].is_some_and(|tag| is_last_clock(tag, clocks_of(index), increment));
        if !is_refuted(0) && !is_refuted(1) {
            for (index, player) in players.iter_mut().enumerate().filter(|(index, _)| tagged[*index].is_some()) {
                // In a game with no clocks, a tag that differs from the time control may be a first or a last clock.
                let is_sure = clocks_of(index).any(|clock| clock.is_some()) || player.shown == tagged[index];
                player.shown = tagged[index].filter(|_| is_sure);
            }
        }
    }
    for (index, player) in players.iter_mut().enumerate() {
        player.begin(clocks_of(index).next().flatten(), is_lichess);
    }
    let starts = players.map(|player| player.shown);
    if !wants_spent {
        return (starts, Vec::new());
    }

    let first_period = control.as_ref().and_then(|control| control.periods().first());
    let has_lichess_increment =
        first_period.filter(|period| is_lichess && period.increment.is_some_and(|time| time.millis() > 0));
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
