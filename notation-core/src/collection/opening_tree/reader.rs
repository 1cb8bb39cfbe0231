//! Lists the positions of one game that may be in a tree, each with the move that the game played there first.

use std::collections::HashSet;

use foldhash::fast::FixedState;

use super::counts::{MoveKey, PositionId};
use super::distance::Distances;
use super::options::TreeOptions;
use super::tally::GameFacts;
use crate::chess::{Color, Variant};
use crate::diagnostic::Diagnostic;
use crate::main_line::MainLine;
use crate::record::Record;

/// More positions than a usual game has.
const USUAL_POSITIONS: usize = 200;

/// Reads games for a [`TreeBuilder`](super::TreeBuilder). Each thread can have a clone.
#[derive(Clone, Debug)]
pub struct TreeReader {
    line: MainLine,
    rules: Variant,
    distances: Option<Distances>,
    seen: HashSet<PositionId, FixedState>,
    moves: Vec<MoveKey>,
}

/// What one game adds to a tree.
#[derive(Clone, Debug)]
pub struct TreeGame {
    pub(super) facts: GameFacts,
    pub(super) moves: Box<[MoveKey]>,
}

fn rules(variant: Variant) -> Variant {
    if variant.has_standard_rules() { Variant::Standard } else { variant }
}

impl TreeReader {
    pub(super) fn new(options: &TreeOptions) -> TreeReader {
        TreeReader {
            line: MainLine::new().replay(true),
            rules: rules(options.root.variant()),
            distances: Distances::new(&options.root, options.plies - 1),
            seen: HashSet::default(),
            moves: Vec::new(),
        }
    }

    /// Plays a game's main line. `player` is the colour of the player whose own score is wanted, if there is one.
    ///
    /// It is an error if any move of it is broken, so that a count does not depend on how deep the tree goes.
    pub fn read(&mut self, record: &Record<'_>, player: Option<Color>) -> Result<TreeGame, Diagnostic> {
        self.line.read(record)?;
        self.list_moves();
        Ok(TreeGame { facts: GameFacts::new(record, player), moves: self.moves.as_slice().into() })
    }

    fn list_moves(&mut self) {
        self.moves.clear();
        self.seen.clear();
        // Clearing takes as long as the set is large.
        self.seen.shrink_to(USUAL_POSITIONS);
        let Some(mut position) = self.line.start().filter(|start| rules(start.variant()) == self.rules).cloned() else {
            return;
        };
        let mut limit = self.distances.as_ref().map(|distances| (distances, distances.needs(&position)));
        let mut moves = self.line.moves().iter().copied();
        loop {
            let played = moves.next();
            if limit.as_ref().is_none_or(|(distances, needs)| distances.allow(needs, position.turn())) {
                let id = PositionId::of(&position);
                if self.seen.insert(id) {
                    self.moves.push(MoveKey::new(id, played));
                }
            }
            let Some(played) = played else { return };
            position.apply(played);
            if let Some((distances, needs)) = &mut limit {
                distances.follow(needs, played, &position);
                if distances.are_passed(needs) {
                    return;
                }
            }
        }
    }
}
