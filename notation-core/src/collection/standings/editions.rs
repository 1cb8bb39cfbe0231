//! Tells apart the events that share a name, such as a club's championships of two years.

use std::collections::HashSet;

use super::pairing::Entry;
use crate::values::Date;

/// More days than a league rests in winter, and fewer than lie between two yearly events.
const LONGEST_PAUSE: u32 = 200;

/// The games of an event so far.
#[derive(Default)]
struct Edition<'a> {
    last_day: u32,
    last_round: Option<u32>,
    start: Option<Date>,
    first_round_players: HashSet<&'a str>,
}

/// Divides the games that have one event's name, by date. If that gives several events, the undated games are one more.
pub(super) fn editions(games: Vec<Entry>) -> Vec<Vec<Entry>> {
    let (mut dated, mut undated): (Vec<_>, Vec<_>) = games.into_iter().partition(|game| game.date.is_some());
    dated.sort_by_key(day);
    let (mut starts, mut edition, mut count) = (Vec::new(), Edition::default(), 0);
    for games in dated.chunk_by(|one, other| day(one) == day(other)) {
        if count > 0 && edition.ends_before(games) {
            starts.push(count);
            edition = Edition::default();
        }
        edition.add(games);
        count += games.len();
    }
    if starts.is_empty() {
        dated.append(&mut undated);
    }
    let mut editions = vec![undated];
    editions.extend(starts.into_iter().rev().map(|start| dated.split_off(start)));
    editions.push(dated);
    editions.into_iter().rev().filter(|games| !games.is_empty()).collect()
}

impl<'a> Edition<'a> {
    /// Whether one day's games begin another event: after a long pause, or with a second first round.
    fn ends_before(&self, games: &[Entry]) -> bool {
        let first_round = games.iter().filter_map(|game| game.round).min();
        let goes_on = self.last_round.is_some() && first_round > self.last_round
            || self.start.is_some_and(|start| start.is_complete() && games[0].event_date == Some(start));
        let repeats = |game: &&Entry| first_round_players(game).any(|name| self.first_round_players.contains(name));
        // A single repeated first-round game may just have a wrong Round tag.
        let starts_again = self.last_round > Some(1) && games.iter().filter(repeats).count() > 1;
        starts_again || day(&games[0]) - self.last_day > LONGEST_PAUSE && !goes_on
    }

    fn add(&mut self, games: &'a [Entry]) {
        for game in games {
            (self.last_day, self.last_round) = (day(game), self.last_round.max(game.round));
            self.start = self.start.or(game.event_date);
            self.first_round_players.extend(first_round_players(game));
        }
    }
}

/// The players of a finished first-round game. An unfinished one may be played again later in the same event.
fn first_round_players(game: &Entry) -> impl Iterator<Item = &str> {
    game.sides.iter().filter(|_| game.round == Some(1) && game.score.is_some()).filter_map(|side| side.name.as_deref())
}

/// A rough count of days. A part that is not known is taken from the middle.
fn day(game: &Entry) -> u32 {
    let date = game.date.unwrap_or_default();
    let (month, day) = (date.month().unwrap_or(7), date.day().unwrap_or(if date.month().is_some() { 15 } else { 0 }));
    (u32::from(date.year().unwrap_or(0)) * 12 + u32::from(month)) * 31 + u32::from(day)
}
