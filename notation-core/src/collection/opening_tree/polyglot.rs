//! A tree as a Polyglot book: entries of a position's key, a move, a weight and four unused bytes, sorted by key.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::Write;

use super::tree::{OpeningTree, TreeMove};
use crate::chess::{Color, Move, Position, Role, Uci};
use crate::code::Code;
use crate::diagnostic::Diagnostic;

#[derive(Default)]
struct Book {
    /// Each key with its move's weight and code.
    entries: Vec<(u64, Reverse<u16>, u16)>,
    keys: HashSet<u64>,
}

impl OpeningTree {
    /// Writes the tree as a Polyglot book, which engines and chess programs read.
    ///
    /// A move's weight is 2 for each game that its side won, and 1 for each that was drawn or not finished. Where one
    /// would pass 65,535, those of its position are scaled down. Null moves are left out.
    ///
    /// It is an error if the tree is of a variant other than Chess960.
    pub fn write_polyglot(&self, mut out: impl Write) -> Result<(), Diagnostic> {
        if !self.position().has_standard_rules() {
            let message = format!("a Polyglot book cannot hold {}", self.position().variant().name());
            return Err(Diagnostic::new(Code::UnsupportedVariant, message));
        }
        let mut book = Book::default();
        book.add(self.position(), self.moves());
        // Polyglot's key counts an en passant capture even if it is illegal. One position of the tree can so have two
        // keys, and every move that leads to it is visited.
        self.walk().for_each(|next| book.add(next.position(), next.moves()));
        book.entries.sort_unstable();
        for (key, Reverse(weight), code) in book.entries {
            let entry = u128::from(key) << 64 | u128::from(code) << 48 | u128::from(weight) << 32;
            out.write_all(&entry.to_be_bytes())?;
        }
        Ok(())
    }
}

impl Book {
    fn add<'a>(&mut self, position: &Position, moves: impl ExactSizeIterator<Item = TreeMove<'a>>) {
        let Some(key) = (moves.len() > 0).then(|| position.polyglot_key()).filter(|&key| self.keys.insert(key)) else {
            return;
        };
        let points = |next: &TreeMove<'_>| {
            let results = next.tally().results();
            let wins = if position.turn() == Color::White { results.wins } else { results.losses };
            2 * wins + results.draws + results.unfinished
        };
        let moves: Vec<_> = moves.filter_map(|next| Some((move_code(next.played())?, points(&next)))).collect();
        let most = moves.iter().map(|&(_, points)| points).fold(u64::from(u16::MAX), u64::max);
        for (code, points) in moves {
            // Rounded up, since an engine never plays a move of weight 0.
            let weight = (points * u64::from(u16::MAX)).div_ceil(most) as u16;
            self.entries.push((key, Reverse(weight), code));
        }
    }
}

/// The target square, the first square, and 1 to 4 for a new knight to queen. In castling the king takes its rook.
fn move_code(played: Move) -> Option<u16> {
    let uci = Uci::of(played, true);
    let promotion = uci.promotion().map_or(0, |role| role as usize - Role::Pawn as usize);
    Some((uci.to()?.index() | uci.from()?.index() << 6 | promotion << 12) as u16)
}
