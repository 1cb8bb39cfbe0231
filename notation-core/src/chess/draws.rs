//! The rules by which a game is drawn.

use super::bitboard::squares;
use super::{Bitboard, Color, Move, Position, Role, Variant};

const SHADES: [Bitboard; 2] = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES];

crate::text::named_enum! {
    name:
    /// A draw that the side to move may claim.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum DrawClaim {
        /// The position has stood three times.
        Repetition = "repetition",
        /// Each side has made fifty moves with no capture and no pawn move. Crazyhouse has no such rule.
        FiftyMoves = "fifty_moves",
    }
}

impl DrawClaim {
    /// The claim in a position that has stood so many times. There is none once the side to move has no move.
    pub(crate) fn of(position: &Position, repetitions: u32) -> Option<DrawClaim> {
        let fifty_moves = (position.reversible_plies().unwrap_or(0) >= 100).then_some(DrawClaim::FiftyMoves);
        (repetitions >= 3).then_some(DrawClaim::Repetition).or(fifty_moves).filter(|_| position.has_legal_move())
    }
}

impl Position {
    /// The plies since the last move that cannot be undone; `None` in Crazyhouse, where any can.
    #[inline]
    pub(crate) fn reversible_plies(&self) -> Option<usize> {
        (self.rules != Variant::Crazyhouse).then_some(self.halfmoves as usize)
    }

    /// Whether a side lacks the pieces to win, however badly the other plays.
    ///
    /// Only the material counts, not a blocked position. Whether the game is drawn is for [`Position::ending`] to say.
    ///
    /// ```
    /// use notation_core::{Color, Position};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/3q4/N5K1 w - - 0 1".parse()?;
    /// assert!(position.has_insufficient_material(Color::White));
    /// assert!(!position.has_insufficient_material(Color::Black));
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn has_insufficient_material(&self, color: Color) -> bool {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.board.roles;
        let (ours, theirs) = (self.side(color) & !kings, self.side(!color) & !kings);
        let bishops_never_meet =
            || on_one_color(ours) && on_one_color(theirs) && !on_one_color(bishops) && ours | theirs == bishops;
        match self.rules {
            Variant::Standard | Variant::Chess960 => {
                // A lone minor piece mates only with an enemy piece beside the king that cannot take it.
                let lone_knight = ours.is_power_of_two() && ours & knights != 0 && theirs & !queens == 0;
                let like_bishops = ours & !bishops == 0 && on_one_color(bishops) && pawns | knights == 0;
                ours == 0 || lone_knight || like_bishops
            }
            Variant::ThreeCheck => ours == 0 && !self.has_met_goal(color),
            Variant::Atomic => {
                let too_few = ours.count_ones() <= if ours & !knights == 0 { 2 } else { 1 };
                !self.has_met_goal(color)
                    && (ours == 0 || theirs == 0 && pawns | queens == 0 && too_few || bishops_never_meet())
            }
            Variant::Antichess => {
                // A knight changes colour with each move, so of two, only one can ever take the other.
                let is_duel = knights == self.occupied() && ours.is_power_of_two() && theirs.is_power_of_two();
                let is_out_of_reach = |shade: Bitboard| ours & shade.0 != 0 && theirs & shade.0 == 0;
                self.has_met_goal(!color)
                    || bishops == self.occupied() && SHADES.into_iter().any(is_out_of_reach)
                    || is_duel && on_one_color(knights) != (color == self.turn)
            }
            Variant::Crazyhouse => {
                let held = |roles: [usize; 3]| self.pockets.iter().any(|pocket| roles.iter().any(|&i| pocket[i] > 0));
                let in_hand: u32 = self.pockets.as_flattened().iter().map(|&count| u32::from(count)).sum();
                let may_mate = pawns | rooks | queens | self.promoted != 0
                    || held([Role::Pawn, Role::Rook, Role::Queen].map(|role| role as usize - 1));
                !may_mate && (ours | theirs).count_ones() + in_hand <= 1
            }
            Variant::Horde => color == Color::White && !self.horde_may_mate(),
            Variant::KingOfTheHill | Variant::RacingKings => false,
        }
    }

    /// Whether the game is drawn at once because neither side can win. In a variant, that is as Lichess has it.
    pub(super) fn is_dead(&self) -> bool {
        let [_, pawns, _, bishops, _, _, kings, _] = self.board.roles;
        let lacks_material = || Color::ALL.into_iter().all(|color| self.has_insufficient_material(color));
        let [white, black] = Color::ALL.map(|color| self.set_of(color, Role::Bishop));
        match self.rules {
            Variant::Crazyhouse => false,
            // A king cannot capture, so it cannot break through locked pawns.
            Variant::Atomic => {
                let is_locked = pawns | bishops | kings == self.occupied() && (white == 0 || black == 0);
                is_locked && self.are_pawns_locked() || self.occupied().count_ones() <= 4 && lacks_material()
            }
            Variant::Antichess => {
                let never_meet = white != 0 && black != 0 && !on_one_color(bishops);
                pawns | bishops == self.occupied() && never_meet && self.are_pawns_locked()
            }
            Variant::Horde => self.is_horde_fortress(),
            _ => lacks_material(),
        }
    }

    /// Whether each pawn stands behind another, with nothing to take, and no bishop can ever reach an enemy pawn.
    /// Each side's bishops must be on one colour.
    fn are_pawns_locked(&self) -> bool {
        let pawns = self.board.roles[Role::Pawn as usize];
        Color::ALL.into_iter().all(|color| {
            let (own, enemy_bishops) = (self.set_of(color, Role::Pawn), self.set_of(!color, Role::Bishop));
            let ahead = if color == Color::White { own << 8 } else { own >> 8 };
            let prey = self.side(!color) & !self.board.roles[Role::King as usize];
            let is_out_of_reach = |shade: Bitboard| enemy_bishops & shade.0 == 0 || own & shade.0 == 0;
            ahead & !pawns == 0
                && squares(own).all(|pawn| self.board.attacks_from(pawn).0 & prey == 0)
                && on_one_color(enemy_bishops)
                && SHADES.into_iter().all(is_out_of_reach)
        })
    }

    /// Whether the horde has no move, and Black has only moves of the king that leave it so.
    fn is_horde_fortress(&self) -> bool {
        let [white, black] = Color::ALL.map(|turn| Position { turn, skipped: 0, ..self.clone() });
        let keeps_stalemate = |legal: Move| {
            let after = black.after(legal);
            legal.role() == Some(Role::King) && !after.has_legal_move() && !after.is_variant_end()
        };
        self.legal_en_passant().is_none()
            && !white.has_legal_move()
            && black.legal_moves().into_iter().all(keeps_stalemate)
    }

    /// Whether White has the pieces for a mate in Horde, where Black's own pieces must hem the king in.
    fn horde_may_mate(&self) -> bool {
        let count = |color, role| self.set_of(color, role).count_ones();
        let by_shade = |color| SHADES.map(|shade| (self.set_of(color, Role::Bishop) & shade.0).count_ones());
        let [pawns, knights, bishops, rooks, queens, _] = Role::ALL.map(|role| count(Color::Black, role));
        let (defenders, shades) = (self.side(Color::Black).count_ones() - 1, by_shade(Color::Black));
        let [light, dark] = by_shade(Color::White).map(|count| count.min(2));
        // Black's bishops on the colour of White's, and on the other.
        let [alike, unlike] = if light > 0 { shades } else { [shades[1], shades[0]] };
        let by_queen = pawns + rooks > 0 || shades[0].max(shades[1]) >= 2;
        let by_knight = defenders >= 3
            && (knights.max(pawns) >= 2
                || [pawns, knights, bishops, rooks].into_iter().filter(|&count| count > 0).count() >= 2)
            && shades.into_iter().all(|count| count < 2 || defenders - count >= 2);
        let horde = [Role::Pawn, Role::Knight, Role::Rook, Role::Queen].map(|role| count(Color::White, role));
        match (horde, light + dark) {
            ([0, 0, 0, 0], 0) => false,
            ([1, 0, 0, 0], 0) => by_queen || by_knight,
            ([0, 1, 0, 0], 0) => by_knight,
            ([0, 0, 1, 0], 0) => {
                pawns >= 2 || [pawns, knights, rooks].into_iter().filter(|&count| count > 0).count() >= 2
            }
            ([0, 0, 0, 1], 0) => by_queen,
            ([0, 0, 0, 0], 1) => pawns + unlike >= 2,
            ([0, 2, 0, 0], 0) => pawns + knights + bishops > 0,
            ([0, 0, 0, 0], 2) if light == 1 => pawns + bishops > 0 || knights > 0 && rooks + queens > 0,
            ([0, 0, 0, 0], 2) => pawns + knights + unlike >= 2,
            ([0, 1, 0, 0], 1) => pawns + unlike > 0 || defenders - alike >= 2,
            ([0, 0, 1, 0], 1) => defenders > alike,
            ([0, 1, 0, 0], 2) if light != 1 => defenders > 0,
            _ => true,
        }
    }
}

fn on_one_color(set: u64) -> bool {
    set & Bitboard::DARK_SQUARES.0 == 0 || set & Bitboard::LIGHT_SQUARES.0 == 0
}
