use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::line::Paths;
use super::prerequisites::{Prerequisites, is_irreversible};
use super::{Material, Pattern};
use crate::__private::index::Clue;
use crate::chess::{Color, Move, Position, PositionKey};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Movetext, Tags};
use crate::main_line::MainLine;
use crate::record::Record;
use crate::record::parse::visit_positions;

/// Conditions on what happens in a game. A game matches if it meets each of them at some point.
///
/// A game is replayed only until the answer is known: pawns do not go back and captured pieces do
/// not return, so most games are given up after a few moves.
///
/// ```
/// use notation_core::{Reader, search::Search};
///
/// let search = Search::new().line("1. e4 c5")?;
/// let mut reader = Reader::new("1. e4 c5 2. Nf3 *".as_bytes());
/// assert!(search.matches(&reader.next_record().unwrap()?)?);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Search {
    goals: Vec<Goal>,
    variations: bool,
    either_color: bool,
}

#[derive(Clone, Debug)]
enum Goal {
    /// The target as it was given, and then with the colours swapped.
    Board(Vec<(Target, Prerequisites)>),
    Line(Vec<Move>),
}

#[derive(Clone, Debug)]
enum Target {
    /// White's squares are compared first, as that is cheaper than making a key.
    Position {
        white: u64,
        key: PositionKey,
        position: Box<Position>,
    },
    Pattern(Pattern),
    Material(Material),
}

/// How far one game has come toward one goal.
#[derive(Clone, Default)]
struct Progress {
    is_met: bool,
    is_out_of_reach: bool,
    paths: Paths,
}

impl Search {
    /// A search that every game matches.
    pub fn new() -> Search {
        Search::default()
    }

    /// Asks for a position, reached by any move order. Its move counters are ignored.
    ///
    /// A position of standard chess is also found in the games of a variant, whatever their pockets
    /// and checks. A variant's position is found only in that variant, with the same pockets and checks.
    #[must_use]
    pub fn position(mut self, position: &Position) -> Search {
        let target = |position: &Position| {
            let (white, key) = (position.side(Color::White), position.key());
            (Target::Position { white, key, position: Box::new(position.clone()) }, Prerequisites::of(position))
        };
        self.goals.push(Goal::Board(vec![target(position), target(&position.mirrored())]));
        self
    }

    /// Asks for a position that fits a pattern.
    #[must_use]
    pub fn pattern(mut self, pattern: Pattern) -> Search {
        let mirror = pattern.mirrored();
        let targets = [(pattern.needs(), pattern), (mirror.needs(), mirror)];
        self.goals.push(Goal::Board(targets.map(|(needs, pattern)| (Target::Pattern(pattern), needs)).into()));
        self
    }

    /// Asks for a position with this material, if only for one ply.
    #[must_use]
    pub fn material(mut self, material: Material) -> Search {
        let mirror = material.mirrored();
        let targets = [(material.needs(), material), (mirror.needs(), mirror)];
        self.goals.push(Goal::Board(targets.map(|(needs, material)| (Target::Material(material), needs)).into()));
        self
    }

    /// Asks that the game open with exactly these moves, in this order, from the usual start.
    ///
    /// It is an error if the moves are not legal in standard chess, or if there are none.
    pub fn line(mut self, moves: &str) -> Result<Search, Diagnostic> {
        let game = Game::from_parts(Tags::new(), moves.parse::<Movetext>()?)?;
        let moves: Vec<_> = game.main_line()?.map(|step| step.played()).collect();
        if moves.is_empty() {
            return Err(Diagnostic::new(Code::BadValue, "the line has no moves; write it like 1. e4 c5 2. Nf3"));
        }
        self.goals.push(Goal::Line(moves));
        Ok(self)
    }

    /// Whether to look in variations too. By default only the main line counts.
    #[must_use]
    pub fn variations(mut self, variations: bool) -> Search {
        self.variations = variations;
        self
    }

    /// Whether positions, patterns and material also match with the colours swapped and the board
    /// turned over.
    #[must_use]
    pub fn either_color(mut self, either_color: bool) -> Search {
        self.either_color = either_color;
        self
    }

    /// Whether no condition has been set.
    pub fn is_empty(&self) -> bool {
        self.goals.is_empty()
    }

    /// Whether the game meets every condition.
    ///
    /// It is an error if a move is broken before the answer is known, or if the game is of a
    /// variant that cannot be played.
    pub fn matches(&self, record: &Record<'_>) -> Result<bool, Diagnostic> {
        Ok(self.is_empty() || self.find(record)?.is_some())
    }

    /// Where the game meets the last of the conditions; `None` if it does not meet them all.
    ///
    /// ```
    /// use notation_core::{Reader, search::Search};
    ///
    /// let search = Search::new().pattern("*/*/*/*/*/*N??/*/*".parse()?);
    /// let mut reader = Reader::new("1. e4 c5 2. Nf3 d6 *".as_bytes());
    /// assert_eq!(search.find(&reader.next_record().unwrap()?)?.unwrap().ply(), Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find(&self, record: &Record<'_>) -> Result<Option<Match>, Diagnostic> {
        let mut hunt = Hunt::new(self);
        visit_positions(record, self.variations, |position, played, depth| hunt.visit(position, played, depth))?;
        Ok(hunt.found)
    }

    /// The same for a main line that has been played. Its variations are not known.
    pub fn find_in(&self, line: &MainLine) -> Option<Match> {
        let (mut hunt, mut position, mut moves) = (Hunt::new(self), line.start()?.clone(), line.moves().iter());
        let mut played = None;
        while hunt.visit(&position, played, 0).is_continue()
            && let Some(&next) = moves.next()
        {
            position.apply(next);
            played = Some(next);
        }
        hunt.found
    }

    /// Whether it looks in variations.
    pub fn has_variations(&self) -> bool {
        self.variations
    }

    /// For each goal, the clues of which a game must have one.
    #[doc(hidden)]
    pub fn clues(&self) -> impl Iterator<Item = Vec<Clue<'_>>> {
        self.goals.iter().map(|goal| match goal {
            Goal::Board(targets) => self.wanted(targets).iter().map(|(target, _)| target.clue()).collect(),
            Goal::Line(moves) => {
                let mut end = Position::new();
                moves.iter().for_each(|&played| end.apply(played));
                vec![Clue::EndOfLine(end)]
            }
        })
    }

    #[inline]
    fn wanted<'a, T>(&self, targets: &'a [T]) -> &'a [T] {
        if self.either_color { targets } else { &targets[..1] }
    }

    #[inline]
    fn advance(&self, goal: &Goal, progress: &mut Progress, position: &Position, played: Option<Move>, depth: usize) {
        match goal {
            Goal::Board(targets) => {
                let targets = self.wanted(targets);
                let has_changed = is_irreversible(played);
                progress.is_met = targets.iter().any(|(target, _)| match target {
                    Target::Position { white, key, position: wanted } => {
                        position.side(Color::White) == *white
                            && match wanted.has_standard_rules() {
                                true => position.key().has_same_board(key),
                                false => position.key() == *key,
                            }
                    }
                    Target::Pattern(pattern) => pattern.matches(position),
                    Target::Material(material) => has_changed && material.matches(position),
                });
                if has_changed && depth == 0 {
                    progress.is_out_of_reach = !targets.iter().any(|(_, needs)| needs.are_met_by(position));
                }
            }
            Goal::Line(wanted) => {
                let matched = progress.paths.follow(wanted, position, played, depth);
                progress.is_met = matched == Some(wanted.len());
                progress.is_out_of_reach |= matched.is_none() && depth == 0;
            }
        }
    }
}

impl Target {
    fn clue(&self) -> Clue<'_> {
        match self {
            Target::Position { position, .. } => Clue::Position(position),
            Target::Pattern(pattern) => Clue::Pieces(pattern.fixed_pieces()),
            Target::Material(material) => Clue::Material(material.limits()),
        }
    }
}

/// The place in a game where a [`Search`] found the last thing that it asks for.
#[derive(Clone, Debug)]
pub struct Match {
    ply: Option<usize>,
    position: Position,
}

impl Match {
    /// The plies of the main line that lead there; `None` if it is in a variation.
    pub fn ply(&self) -> Option<usize> {
        self.ply
    }

    /// The position there.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

/// A search of one game.
struct Hunt<'a> {
    search: &'a Search,
    progress: SmallVec<[Progress; 2]>,
    unmet: usize,
    is_hopeless: bool,
    plies: usize,
    found: Option<Match>,
}

impl<'a> Hunt<'a> {
    #[inline]
    fn new(search: &'a Search) -> Hunt<'a> {
        let progress = smallvec::smallvec![Progress::default(); search.goals.len()];
        Hunt { search, progress, unmet: search.goals.len(), is_hopeless: false, plies: 0, found: None }
    }

    /// Takes the game's start or its next move, and breaks off once the answer is known.
    #[inline]
    fn visit(&mut self, position: &Position, played: Option<Move>, depth: usize) -> ControlFlow<()> {
        // A goal is given up one move late, because the variations of the move that lost it come after that move.
        if self.is_hopeless && depth == 0 && self.progress.iter().any(|goal| goal.is_out_of_reach && !goal.is_met) {
            return ControlFlow::Break(());
        }
        self.plies += usize::from(depth == 0 && played.is_some());
        for (goal, progress) in self.search.goals.iter().zip(&mut self.progress).filter(|(_, so_far)| !so_far.is_met) {
            self.search.advance(goal, progress, position, played, depth);
            self.unmet -= usize::from(progress.is_met);
            self.is_hopeless |= progress.is_out_of_reach;
        }
        if self.unmet == 0 {
            self.found = Some(Match { ply: (depth == 0).then_some(self.plies), position: position.clone() });
            return ControlFlow::Break(());
        }
        if self.is_hopeless && !self.search.variations { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
