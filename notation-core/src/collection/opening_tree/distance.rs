//! Tells which positions are surely too far from a tree's root to have their moves in it.
//!
//! A game can reach a position late, by losing time, so the ply of a position says nothing about its distance. But each piece needs some
//! moves to get to its square, and each piece that is gone needs a capture.

use std::sync::LazyLock;

use crate::chess::{Bitboard, CastlingSide, Color, Move, Position, Role, Square};

/// More moves than any tree has.
const NEVER: u16 = 1000;

/// More moves than a pawn needs to promote and then to cross the board.
const LONGEST_WAY: usize = 24;

/// By colour, role and square: where a piece [could go](is_step).
static STEPS: LazyLock<[[[u64; 64]; 6]; 2]> = LazyLock::new(|| {
    let targets = |color, role, from| Square::all().filter(|&to| is_step(color, role, from, to)).map(Square::bit).sum();
    let of_role = |color, role| std::array::from_fn(|from| targets(color, role, Square::wrapping(from as u32)));
    Color::ALL.map(|color| Role::ALL.map(|role| of_role(color, role)))
});

#[derive(Clone, Debug)]
pub(super) struct Distances {
    /// By colour, role and square: the fewest moves that bring such a piece there from the root, on an empty board.
    fewest_moves: [[[u16; 64]; 6]; 2],
    men: [i32; 2],
    /// By the side to move and by colour: the most moves that this colour can have made. Below 0 if that side is
    /// never to move in the tree.
    most_moves: [[i32; 2]; 2],
}

/// The moves that each colour needs for a position, and its men there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    moves: [i32; 2],
    men: [i32; 2],
}

impl Distances {
    /// For positions up to `plies` from the root. `None` under rules by which pieces come or go in other ways.
    pub fn new(root: &Position, plies: usize) -> Option<Distances> {
        let most_moves = Color::ALL.map(|turn| {
            let plies = plies as i32 - i32::from(plies.is_multiple_of(2) != (turn == root.turn()));
            Color::ALL.map(|color| (plies + i32::from(color == root.turn())).div_euclid(2))
        });
        root.has_standard_rules().then(|| Distances {
            fewest_moves: Color::ALL.map(|color| fewest_moves(root, color)),
            men: men(root),
            most_moves,
        })
    }

    pub fn needs(&self, position: &Position) -> Needs {
        let mut moves = [0; 2];
        for (square, piece) in position.pieces() {
            moves[piece.color() as usize] += self.moves_to(piece.color(), piece.role(), square);
        }
        Needs { moves, men: men(position) }
    }

    /// Brings `needs` up to date with the move that led to this position.
    #[inline]
    pub fn follow(&self, needs: &mut Needs, played: Move, after: &Position) {
        let is_plain = played.promotion().is_none() && played.castling_side().is_none() && !played.is_en_passant();
        let (true, Some(role), Some(from), Some(to)) = (is_plain, played.role(), played.from(), played.to()) else {
            *needs = self.needs(after);
            return;
        };
        let (mover, other) = (!after.turn(), after.turn());
        needs.moves[mover as usize] += self.moves_to(mover, role, to) - self.moves_to(mover, role, from);
        if let Some(captured) = played.captured() {
            needs.moves[other as usize] -= self.moves_to(other, captured, to);
            needs.men[other as usize] -= 1;
        }
    }

    /// Whether the position may be near enough.
    #[inline]
    pub fn allow(&self, needs: &Needs, turn: Color) -> bool {
        Color::ALL.into_iter().all(|color| {
            let (captures, most) = (self.captures(needs, color), self.most_moves[turn as usize][color as usize]);
            captures >= 0 && needs.moves[color as usize].max(captures) <= most
        })
    }

    /// Whether so many men are gone that every later position is too far.
    #[inline]
    pub fn are_passed(&self, needs: &Needs) -> bool {
        let [white_to_move, black_to_move] = self.most_moves;
        let most = |color: Color| white_to_move[color as usize].max(black_to_move[color as usize]);
        Color::ALL.into_iter().any(|color| self.captures(needs, color) > most(color))
    }

    #[inline]
    fn captures(&self, needs: &Needs, by: Color) -> i32 {
        self.men[!by as usize] - needs.men[!by as usize]
    }

    #[inline]
    fn moves_to(&self, color: Color, role: Role, square: Square) -> i32 {
        self.fewest_moves[color as usize][role as usize - 1][square.index()].into()
    }
}

fn men(position: &Position) -> [i32; 2] {
    Color::ALL.map(|color| position.side(color).count_ones() as i32)
}

fn fewest_moves(root: &Position, color: Color) -> [[u16; 64]; 6] {
    let mut pawns = [NEVER; 64];
    // Pawns come first, so that their ways to promote are known for the rest.
    Role::ALL.map(|role| {
        let mut moves = [NEVER; 64];
        for square in Square::all() {
            if root.set_of(color, role) & square.bit() != 0 {
                moves[square.index()] = 0;
            } else if role != Role::King && square.rank() == color.rank(7) {
                moves[square.index()] = pawns[square.index()];
            }
        }
        // Castling is one move for two pieces, so it is free for the rook.
        for side in CastlingSide::ALL.into_iter().filter(|&side| root.has_castling_right(color, side)) {
            let (square, cost) = match role {
                Role::King => (side.king_to(color.rank(0)), 1),
                Role::Rook => (side.rook_to(color.rank(0)), 0),
                _ => continue,
            };
            moves[square.index()] = moves[square.index()].min(cost);
        }
        // By the number of moves, the squares that take so many.
        let (mut rings, mut reached) = ([0; LONGEST_WAY + 1], 0);
        for square in Square::all() {
            rings.get_mut(usize::from(moves[square.index()])).into_iter().for_each(|ring| *ring |= square.bit());
        }
        for count in 0..LONGEST_WAY {
            for from in Bitboard::from_bits(rings[count] & !reached) {
                moves[from.index()] = count as u16;
                rings[count + 1] |= STEPS[color as usize][role as usize - 1][from.index()];
            }
            reached |= rings[count];
        }
        if role == Role::Pawn {
            pawns = moves;
        }
        moves
    })
}

/// Whether a piece could go from one square to the other, if only by a capture.
fn is_step(color: Color, role: Role, from: Square, to: Square) -> bool {
    let files = from.file().index().abs_diff(to.file().index());
    let ranks = from.rank().index().abs_diff(to.rank().index());
    match role {
        Role::Pawn => {
            let is_double = from.rank() == color.rank(1) && (files, ranks) == (0, 2);
            (to.index() > from.index()) == (color == Color::White) && (is_double || ranks == 1 && files <= 1)
        }
        Role::Knight => files * ranks == 2,
        Role::Bishop => files == ranks,
        Role::Rook => files * ranks == 0,
        Role::Queen => files == ranks || files * ranks == 0,
        Role::King => files.max(ranks) == 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_position_is_ruled_out_that_so_many_plies_can_reach() {
        let mut random = fastrand::Rng::with_seed(1);
        let promoting = "r3k2r/1PP3P1/8/3pP3/8/8/1pp3p1/R3K2R w KQkq d6 0 1".parse().unwrap();
        let roots = [Position::new(), promoting].into_iter().chain((0..960).step_by(97).filter_map(Position::chess960));
        let mut play = |position: &mut Position| {
            let mut moves = position.legal_moves();
            random.shuffle(&mut moves);
            let castling = moves.iter().find(|played| played.castling_side().is_some()).filter(|_| random.bool());
            castling.or(moves.first()).copied().inspect(|&played| position.apply(played))
        };
        for mut root in roots {
            for plies in [0, 1, 2, 3, 4, 7, 12, 31] {
                let distances = Distances::new(&root, plies).unwrap();
                for _ in 0..20 {
                    let (mut position, mut needs) = (root.clone(), distances.needs(&root));
                    for ply in 0..=plies {
                        assert!(distances.allow(&needs, position.turn()), "{position}, {ply} plies after {root}");
                        assert!(!distances.are_passed(&needs));
                        let Some(played) = play(&mut position) else { break };
                        distances.follow(&mut needs, played, &position);
                        assert_eq!(needs.moves, distances.needs(&position).moves);
                    }
                }
                play(&mut root);
            }
        }
    }

    #[test]
    fn a_position_that_needs_more_moves_is_ruled_out() {
        let mut position = Position::new();
        ["e4", "e5", "Nf3"].into_iter().for_each(|san| _ = position.play(san).unwrap());
        let allows =
            |plies| Distances::new(&Position::new(), plies).is_some_and(|d| d.allow(&d.needs(&position), Color::Black));
        assert_eq!([2, 3].map(allows), [false, true]);
    }
}
