//! A main line from the moves that an index has stored.

use super::MainLine;
use crate::chess::{Playout, Position, San};

impl MainLine {
    /// Plays moves from the usual start. The spelling of the file is not known, so SAN is canonical or a null move.
    #[inline]
    pub(crate) fn read_codes(&mut self, codes: impl Iterator<Item = u16>) {
        self.plies.clear();
        let mut position = Position::new();
        for code in codes {
            let Some(played) = position.move_of_code(code) else { break };
            position.apply(played);
            self.plies.moves.push(played);
        }
        (self.start, self.end, self.played) = (Position::new(), position, true);
        if self.canonical {
            let mut playout = Playout::new(Position::new());
            self.plies.sans.extend(self.plies.moves.iter().map(|&played| playout.apply_canonical(played)));
        }
        self.plies.sans.resize(self.plies.moves.len(), San::NULL);
    }
}
