//! Lists the moves of one game that may be in a tree, each with its position.

use std::collections::HashSet;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::counts::MoveKey;
use super::distance::Distances;
use super::options::TreeOptions;
use super::tally::GameFacts;
use crate::chess::{Color, Position, Variant};
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::main_line::MainLine;
use crate::record::Record;
use crate::search::position_id::PositionId;
use crate::values::Outcome;

/// More positions than a usual game has.
const USUAL_POSITIONS: usize = 200;

/// Reads games for a [`TreeBuilder`](super::TreeBuilder). Each thread can have a clone.
#[derive(Clone, Debug)]
pub struct TreeReader {
    line: MainLine,
    rules: Variant,
    distances: Option<Distances>,
    root: PositionId,
    plies: usize,
    seen: HashSet<PositionId, FixedState>,
    moves: Vec<MoveKey>,
}

/// What one game adds to a tree.
#[derive(Clone, Debug)]
pub struct TreeGame {
    pub(super) facts: GameFacts,
    pub(super) has_root: bool,
    pub(super) moves: Box<[MoveKey]>,
    /// The moves that go straight on from the root. These are in the tree, unless they have too few games.
    pub(super) from_root: Range<usize>,
}

impl TreeGame {
    /// If the game had the tree's position, the code of the move that its main line played there.
    #[doc(hidden)]
    pub fn move_at_root(&self) -> Option<Option<u16>> {
        self.has_root.then(|| self.moves[self.from_root.clone()].first().map(|key| key.move_code()))
    }
}

fn rules(variant: Variant) -> Variant {
    if variant.has_standard_rules() { Variant::Standard } else { variant }
}

fn is_repertoire(record: &Record<'_>) -> bool {
    record.outcome() == Outcome::Unknown
        && Color::ALL.into_iter().any(|side| record.player(side).is_none())
        && record.movetext().contains('(')
}

impl TreeReader {
    pub(super) fn new(options: &TreeOptions) -> TreeReader {
        TreeReader {
            line: MainLine::new().replay(true),
            rules: rules(options.root.variant()),
            distances: Distances::new(&options.root, options.plies - 1),
            root: PositionId::of(&options.root),
            plies: options.plies,
            seen: HashSet::default(),
            moves: Vec::new(),
        }
    }

    /// Plays a game's main line. A game with no result and no players is a repertoire, whose variations count too.
    /// `player` is the colour of the player whose own score is wanted, if there is one.
    ///
    /// It is an error if any move that is played is broken, so that a count does not depend on how deep the tree goes.
    pub fn read(&mut self, record: &Record<'_>, player: Option<Color>) -> Result<TreeGame, Diagnostic> {
        self.line.read(record)?;
        let from_root = match self.begin_game() {
            None => None,
            Some(start) if is_repertoire(record) => {
                let has_root = self.list_all_lines(&record.to_game()?) || PositionId::of(&start) == self.root;
                has_root.then_some(0..0)
            }
            Some(start) => self.list_main_line(start),
        };
        Ok(self.end_game(GameFacts::new(record, player), from_root))
    }

    /// The same for a game that an index knows, whose moves `fill` puts into a line. A rating of 0 stands for none.
    #[doc(hidden)]
    pub fn read_known(
        &mut self,
        fill: impl FnOnce(&mut MainLine),
        (outcome, ratings): (Outcome, [u32; 2]),
        player: Option<Color>,
    ) -> TreeGame {
        fill(&mut self.line);
        let from_root = self.begin_game().and_then(|start| self.list_main_line(start));
        self.end_game(GameFacts::of(outcome, ratings, player), from_root)
    }

    /// Gives the start of the line that was just read, if it has the rules of the tree.
    fn begin_game(&mut self) -> Option<Position> {
        self.moves.clear();
        self.seen.clear();
        // Clearing takes as long as the set is large.
        self.seen.shrink_to(USUAL_POSITIONS);
        self.line.start().filter(|start| rules(start.variant()) == self.rules).cloned()
    }

    fn end_game(&self, facts: GameFacts, from_root: Option<Range<usize>>) -> TreeGame {
        let moves = self.moves.as_slice().into();
        TreeGame { facts, has_root: from_root.is_some(), moves, from_root: from_root.unwrap_or_default() }
    }

    /// Lists the move that was played first in each position. If the game has the root, gives the moves straight after.
    fn list_main_line(&mut self, mut position: Position) -> Option<Range<usize>> {
        let mut limit = self.distances.as_ref().map(|distances| (distances, distances.needs(&position)));
        let (mut moves, mut from_root, mut is_straight) = (self.line.moves().iter().copied(), None, false);
        loop {
            let (played, listed) = (moves.next(), self.moves.len());
            if limit.as_ref().is_none_or(|(distances, needs)| distances.allow(needs, position.turn())) {
                let id = PositionId::of(&position);
                if self.seen.insert(id) {
                    self.moves.extend(played.map(|played| MoveKey::new(id, played)));
                    if id == self.root {
                        (from_root, is_straight) = (Some(listed..listed), true);
                    }
                }
            }
            is_straight &= self.moves.len() > listed;
            if let Some(range) = from_root.as_mut().filter(|range| is_straight && range.len() < self.plies) {
                range.end += 1;
            }
            let Some(played) = played else { return from_root };
            position.apply(played);
            if let Some((distances, needs)) = &mut limit {
                distances.follow(needs, played, &position);
                if distances.are_passed(needs) {
                    return from_root;
                }
            }
        }
    }

    /// Lists each move of every line once, and says whether one of them leads to the root.
    fn list_all_lines(&mut self, game: &Game) -> bool {
        let mut has_root = false;
        for step in game.walk().into_iter().flatten() {
            let (before, id) = (step.before(), PositionId::of(step.before()));
            has_root |= PositionId::of(step.after()) == self.root;
            if self.distances.as_ref().is_none_or(|distances| distances.allow(&distances.needs(before), before.turn()))
            {
                self.moves.push(MoveKey::new(id, step.played()));
            }
        }
        self.moves.sort_unstable();
        self.moves.dedup();
        has_root
    }
}
