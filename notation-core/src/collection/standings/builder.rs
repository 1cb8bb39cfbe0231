//! Gathers games by event, without their copies.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use super::editions::editions;
use super::notes::{Doubt, Notes};
use super::pairing::{Entry, Pairing};
use super::tie_break::TieBreak;
use super::tournament::Tournament;
use crate::collection::Aliases;
use crate::collection::dedupe::Deduper;

/// Works out the standings of each event among its games. Every result is held in memory.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{Pairing, StandingsBuilder};
///
/// let pgn = r#"[White "Ash"] [Black "Birch"] 1. f3 e5 2. g4 Qh4# 0-1
///              [White "Birch"] [Black "Ash"] 1. e4 e5 1/2-1/2"#;
/// let (mut reader, mut builder) = (Reader::new(pgn.as_bytes()), StandingsBuilder::new());
/// while let Some(record) = reader.next_record() {
///     builder.push(Pairing::from_record(&record?))?;
/// }
/// let events = builder.finish()?;
/// let winner = &events[0].players()[0];
/// assert_eq!((winner.player(), winner.points()), ("Birch", 1.5));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug, Default)]
pub struct StandingsBuilder {
    aliases: Arc<Aliases>,
    tie_breaks: Option<Vec<TieBreak>>,
    combine: bool,
    /// Each event and section, with its number in order of the input.
    events: HashMap<[Option<String>; 2], usize>,
    games: Vec<Counted>,
    deduper: Deduper,
    /// The index of each broken game, by a hash of its text. The deduper cannot compare broken games.
    broken: HashMap<u64, usize>,
}

#[derive(Debug)]
struct Counted {
    event: usize,
    game: Entry,
    copy_of: Option<usize>,
}

impl StandingsBuilder {
    /// A builder with no games.
    pub fn new() -> StandingsBuilder {
        StandingsBuilder::default()
    }

    /// Renames the players by this table first.
    #[must_use]
    pub fn aliases(self, aliases: impl Into<Arc<Aliases>>) -> StandingsBuilder {
        StandingsBuilder { aliases: aliases.into(), ..self }
    }

    /// Ranks players with equal points by these, in order. The default is Sonneborn-Berger if all play all, and
    /// otherwise Buchholz. With an empty list, they share their rank.
    #[must_use]
    pub fn tie_breaks(self, tie_breaks: impl Into<Option<Vec<TieBreak>>>) -> StandingsBuilder {
        StandingsBuilder { tie_breaks: tie_breaks.into(), ..self }
    }

    /// Takes all games as one event, whatever their tags and dates say.
    #[must_use]
    pub fn combine(self, combine: bool) -> StandingsBuilder {
        StandingsBuilder { combine, ..self }
    }

    /// Adds a game. An error comes from the temporary file in which copies are found.
    pub fn push(&mut self, pairing: Pairing) -> io::Result<()> {
        let (Pairing { event, mut game, fingerprint }, index, next_event) =
            (pairing, self.games.len(), self.events.len());
        for side in game.sides.iter_mut().filter(|side| !side.is_bye) {
            let name = self.aliases.name_of(side.name.as_deref().unwrap_or_default(), side.fide_id);
            side.name = name.map(str::to_owned).or(side.name.take());
        }
        let event = *self.events.entry(event).or_insert(next_event);
        let event = if self.combine { 0 } else { event };
        let first = fingerprint.as_ref().err().map(|&text| *self.broken.entry(text).or_insert(index));
        // Two bare results with no round may well be two games of a match.
        match fingerprint.ok().filter(|_| game.has_moves || game.round_text.is_some()) {
            Some(mut fingerprint) => {
                fingerprint.confine_to(event as u64);
                self.deduper.push(&fingerprint, &[])?;
            }
            None => self.deduper.push_unique(&[])?,
        }
        self.games.push(Counted { event, game, copy_of: first.filter(|&first| first != index) });
        Ok(())
    }

    /// The events in the order of the input, and those of one name in order of date.
    pub fn finish(self) -> io::Result<Vec<Tournament>> {
        let StandingsBuilder { tie_breaks, combine, events, mut games, deduper, .. } = self;
        mark_copies(&mut games, deduper)?;
        let mut names: Vec<_> = events.into_iter().collect();
        names.sort_unstable_by_key(|&(_, number)| number);
        if combine && names.len() > 1 {
            names = vec![([None, None], 0)];
        }
        let mut by_event: Vec<Vec<Entry>> = names.iter().map(|_| Vec::new()).collect();
        games.into_iter().filter(|game| game.copy_of.is_none()).for_each(|game| by_event[game.event].push(game.game));

        let mut tournaments = Vec::new();
        for ((name, _), games) in names.into_iter().zip(by_event) {
            let editions = if combine { vec![games] } else { editions(games) };
            let count = editions.len() as u64;
            for games in editions {
                let mut notes = Notes::default();
                if count > 1 {
                    notes.add_many(Doubt::SharedName, count, || format!("{count} events in all"));
                }
                for game in games.iter().filter(|game| game.copies > 0) {
                    notes.add_many(Doubt::Copy, game.copies, || game.describe());
                }
                tournaments.push(Tournament::new(name.clone(), &games, tie_breaks.as_deref(), notes));
            }
        }
        Ok(tournaments)
    }
}

fn mark_copies(games: &mut [Counted], deduper: Deduper) -> io::Result<()> {
    let mut deduped = deduper.finish()?;
    while let Some(game) = deduped.next_game().transpose()? {
        let index = game.index;
        let Some(kept) = games[index].copy_of.take().or(game.copy_of) else { continue };
        let (score, is_forfeit, kept_game) =
            (games[index].game.score, games[index].game.is_forfeit, &mut games[kept].game);
        // The kept copy may have been saved before the game ended. And the deduper does not read a result such as `+/-`,
        // so it may have joined two games with different results.
        if kept_game.score.is_none() {
            (kept_game.score, kept_game.is_forfeit) = (score, is_forfeit);
        } else if score.is_some() && score != kept_game.score {
            continue;
        }
        kept_game.copies += 1;
        games[index].copy_of = Some(kept);
    }
    Ok(())
}
