//! The selected games that an index holds. A tree looks its positions up in them, and reads none.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;

use notation_core::collection::{Tally, TreeBuilder};
use notation_core::{Color, Diagnostic, Position};
use notation_index::__private::{GameSet, IndexedGame, Segment};

use super::top_games::{self, TopGames};
use crate::scan::GameSelection;

/// Up to this depth, even the tree of the usual start has so few positions that looking them up is quicker.
const ALWAYS_LOOKED_UP: usize = 4;

/// Looking a position up takes about as long as playing through this many games.
const GAMES_PER_LOOKUP: u64 = 16;

const GAMES_BETWEEN_PROGRESS: usize = 4096;

struct Part {
    selected: GameSelection,
    /// By colour, the games in which the selected player has it.
    as_color: [GameSet; 2],
}

impl Part {
    #[inline]
    fn player_in(&self, game: usize) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| self.as_color[color as usize].contains(game))
    }

    #[inline]
    fn games_at(&self, position: &Position, mut visit: impl FnMut(usize, Option<u16>)) {
        let GameSelection { segment, games, .. } = &self.selected;
        let visit = |game, played| {
            visit(game, played);
            ControlFlow::<()>::Continue(())
        };
        _ = segment.games_at(position, |game| games.contains(game), visit);
    }
}

#[derive(Default)]
pub struct IndexedGames(Vec<Part>);

impl IndexedGames {
    /// Adds a game that needed a row to be selected. Those of one segment must follow each other.
    pub fn add(&mut self, source: usize, segment: Arc<Segment>, game: usize, player: Option<Color>) {
        let is_last =
            |Part { selected, .. }: &Part| selected.source == source && Arc::ptr_eq(&selected.segment, &segment);
        if !self.0.last().is_some_and(is_last) {
            self.add_set(GameSelection { source, games: segment.no_games(), segment });
        }
        let Some(part) = self.0.last_mut() else { return };
        part.selected.games.insert(game);
        player.into_iter().for_each(|color| part.as_color[color as usize].grow_and_insert(game));
    }

    pub fn add_set(&mut self, selected: GameSelection) {
        self.0.push(Part { selected, as_color: Default::default() });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The tally of each move that was played in a position. A move may come more than once.
    pub fn tallies(&self, position: &Position) -> Vec<(Option<u16>, Tally)> {
        let mut tallies = Vec::<(Option<u16>, Tally)>::new();
        for part in &self.0 {
            let score = part.selected.segment.scores();
            part.games_at(position, |game, played| {
                if tallies.last().is_none_or(|&(last, _)| last != played) {
                    tallies.push((played, Tally::default()));
                }
                let (outcome, ratings) = score(game);
                tallies
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, tally)| tally.add_known(outcome, ratings, part.player_in(game)));
            });
        }
        tallies
    }

    pub fn offer_to(&self, top: &mut TopGames, position: &Position) {
        for part @ Part { selected: GameSelection { source, segment, .. }, .. } in &self.0 {
            let score = segment.scores();
            part.games_at(position, |game, played| {
                let describe = || top_games::of_held(*source, IndexedGame { segment, game });
                top.offer((score(game).1.iter().sum(), *source), played, || segment.number(game), describe);
            });
        }
    }

    /// Whether a tree has so many positions that playing through every game is quicker than looking them up.
    pub fn is_better_played(&self, root: &Position, plies: usize) -> bool {
        let at_root = || self.tallies(root).iter().map(|(_, tally)| tally.games()).sum::<u64>();
        let all = || self.0.iter().map(|part| part.selected.len()).sum::<u64>();
        plies > ALWAYS_LOOKED_UP && at_root() * plies as u64 * GAMES_PER_LOOKUP > all()
    }

    pub fn play_into(
        &self,
        builder: &mut TreeBuilder,
        progress: &mut dyn FnMut() -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let mut reader = builder.reader();
        for part @ Part { selected: GameSelection { segment, games, .. }, .. } in &self.0 {
            for (index, game) in games.ones().enumerate() {
                if index.is_multiple_of(GAMES_BETWEEN_PROGRESS) {
                    progress()?;
                }
                let (score, player) = (segment.scores()(game), part.player_in(game));
                builder.add(&reader.read_known(|line| segment.read_line(game, line), score, player))?;
            }
        }
        Ok(())
    }
}
