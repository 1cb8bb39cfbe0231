//! Narrows a search of the board down to the games that may match.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use notation_core::__private::index::Clue;
use notation_core::Position;
use notation_core::search::Search;

use crate::moves::Arrivals;
use crate::segment::Segment;

/// What is known of which games of a segment pass a test. It says nothing of the games that are not held.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// These pass.
    pub sure: FixedBitSet,
    /// These may pass, and no others do. It includes `sure`.
    pub possible: FixedBitSet,
}

impl Bounds {
    pub fn exactly(games: FixedBitSet) -> Bounds {
        Bounds { sure: games.clone(), possible: games }
    }

    pub fn unknown(segment: &Segment) -> Bounds {
        Bounds { sure: segment.no_games(), possible: segment.all_games() }
    }

    #[must_use]
    pub fn and(mut self, other: Bounds) -> Bounds {
        self.sure &= other.sure;
        self.possible &= other.possible;
        self
    }

    #[must_use]
    pub fn or(mut self, other: Bounds) -> Bounds {
        self.sure |= other.sure;
        self.possible |= other.possible;
        self
    }

    #[must_use]
    pub fn negated(mut self) -> Bounds {
        self.sure.toggle_range(..);
        self.possible.toggle_range(..);
        Bounds { sure: self.possible, possible: self.sure }
    }
}

impl Segment {
    /// The games within `bounds` that also match a search.
    pub fn search(&self, search: &Search, bounds: Bounds) -> Bounds {
        let mut unsettled = self.no_games();
        if search.has_variations() {
            // A variation may have a goal, or an illegal move that makes the game an error.
            self.add_to(&mut unsettled, self.numbers(self.with_variations).iter().map(|game| game as usize));
        }
        search.clues().fold(bounds, |bounds, clues| {
            let (mut sure, mut possible) = (self.no_games(), self.no_games());
            for clue in clues {
                match clue {
                    Clue::Position(position) => self.add_by_position(position, &mut sure),
                    Clue::Material(limits) => self.add_by_material(limits, &mut sure),
                    Clue::EndOfLine(position) => self.add_by_position(&position, &mut possible),
                    Clue::Pieces(pieces) => {
                        let (arrivals, moves) = (Arrivals::new(&pieces), self.list(self.moves));
                        let may_match =
                            |&game: &usize| arrivals.as_ref().is_none_or(|all| all.are_all_in(moves.get(game)));
                        self.add_to(&mut possible, bounds.possible.ones().filter(may_match));
                    }
                }
            }
            possible |= &sure;
            possible |= &unsettled;
            sure.difference_with(&unsettled);
            bounds.and(Bounds { sure, possible })
        })
    }

    fn add_by_position(&self, position: &Position, games: &mut FixedBitSet) {
        let add = |game, _| {
            games.insert(game);
            ControlFlow::<()>::Continue(())
        };
        _ = self.games_at(position, |_| true, add);
    }
}
