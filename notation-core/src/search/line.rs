//! Follows a game's tree to see whether one path through it opens with given moves.

use smallvec::SmallVec;

use crate::chess::{Color, Move, Position};

/// The line of play that is being read, and those that it is a variation of.
#[derive(Clone, Default)]
pub(super) struct Paths(SmallVec<[Path; 2]>);

#[derive(Clone, Copy)]
struct Path {
    /// The move number and side after the line's last move. A move that repeats them opens a variation.
    moment: (u32, Color),
    plies: usize,
    /// How many of its first plies are the wanted ones.
    matched: usize,
}

impl Paths {
    /// Takes the game's start or its next move. Gives the length of the path to there, if all of that path matches.
    #[inline]
    pub(super) fn follow(
        &mut self,
        wanted: &[Move],
        after: &Position,
        played: Option<Move>,
        depth: usize,
    ) -> Option<usize> {
        let moment = (after.fullmove_number(), after.turn());
        let Some(played) = played else {
            let is_usual = after.key() == Position::start_of(after.variant()).key();
            self.0.extend(is_usual.then_some(Path { moment, plies: 0, matched: 0 }));
            return is_usual.then_some(0);
        };
        self.0.truncate(depth + 1);
        if let Some(&outer) =
            depth.checked_sub(1).and_then(|outer| self.0.get(outer)).filter(|path| path.moment == moment)
        {
            let plies = outer.plies.checked_sub(1)?;
            self.0.truncate(depth);
            self.0.push(Path { moment, plies, matched: outer.matched.min(plies) });
        }
        let path = self.0.last_mut()?;
        path.matched += usize::from(path.matched == path.plies && wanted.get(path.plies) == Some(&played));
        (path.moment, path.plies) = (moment, path.plies + 1);
        (path.matched == path.plies).then_some(path.matched)
    }
}
