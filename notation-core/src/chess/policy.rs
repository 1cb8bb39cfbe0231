//! A fixed numbering of moves, for the output of a network that chooses one.

use super::{Role, Square, Uci};

const PROMOTIONS: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// For each pair of squares, at `64 * from + to`, the index of its first move. The last entry ends the last pair.
static FIRST_INDEX: [u16; 64 * 64 + 1] = {
    let (mut first, mut pair) = ([0; 64 * 64 + 1], 0);
    while pair < 64 * 64 {
        first[pair + 1] = first[pair] + moves_between(pair / 64, pair % 64);
        pair += 1;
    }
    first
};

/// How many moves a pair of squares has: one for a queen's or knight's move, and four more for promotions.
const fn moves_between(from: usize, to: usize) -> u16 {
    let (files, ranks) = ((from % 8).abs_diff(to % 8), (from / 8).abs_diff(to / 8));
    if files <= 1 && matches!((from / 8, to / 8), (6, 7) | (1, 0)) {
        return 1 + PROMOTIONS.len() as u16;
    }
    (from != to && (files == 0 || ranks == 0 || files == ranks || files * ranks == 2)) as u16
}

impl Uci {
    /// The move's number from 0 to 1,967, which is the same in every position and every release.
    ///
    /// Every move of standard chess and Chess960 has one. They are in order of first square (a1, b1, ... h8), second
    /// square, and promotion (none, knight, bishop, rook, queen). A null move, a drop, a promotion to a king and a move
    /// that no piece can make have none.
    ///
    /// ```
    /// use notation_core::Uci;
    ///
    /// let first: Uci = "a1b1".parse()?;
    /// assert_eq!((first.policy_index(), Uci::from_policy_index(0)), (Some(0), Some(first)));
    /// assert_eq!(Uci::NULL.policy_index(), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn policy_index(self) -> Option<u16> {
        let pair = 64 * self.from()?.index() + self.to()?.index();
        let offset = match self.promotion() {
            Some(role) => 1 + PROMOTIONS.iter().position(|&promotion| promotion == role)? as u16,
            None => 0,
        };
        Some(FIRST_INDEX[pair] + offset).filter(|&index| index < FIRST_INDEX[pair + 1])
    }

    /// The move with this [`policy_index`](Uci::policy_index); `None` from 1,968 up.
    pub fn from_policy_index(index: u16) -> Option<Uci> {
        let pair = FIRST_INDEX.partition_point(|&first| first <= index) - 1;
        let (from, to) = (Square::from_index(pair / 64)?, Square::from_index(pair % 64)?);
        let promotion = (index - FIRST_INDEX[pair]).checked_sub(1).map(|offset| PROMOTIONS[usize::from(offset)]);
        Some(Uci::new(from, to, promotion))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn policy_indexes_go_both_ways() {
        let moves: Vec<_> = (0..).map_while(Uci::from_policy_index).collect();
        assert_eq!(moves.len(), 1968);
        assert!(moves.iter().zip(0..).all(|(uci, index)| uci.policy_index() == Some(index)));
        assert_eq!(Uci::from_policy_index(u16::MAX), None);
    }

    #[test]
    fn policy_indexes_are_fixed() {
        let index = |text: &str| text.parse::<Uci>().unwrap().policy_index();
        assert_eq!(["a1b1", "a1h1", "a1a2", "h8g8"].map(index), [0, 6, 7, 1967].map(Some));
        assert_eq!(index("e7e8q"), index("e7e8").map(|index| index + 4));
        assert_eq!(["0000", "N@f3", "e7e8k", "e2e4q", "a1c4"].map(index), [None; 5]);
    }
}
