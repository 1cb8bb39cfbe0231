use std::str::FromStr;

use super::prerequisites::{PAWN_HOMES, Prerequisites};
use crate::chess::{Color, Piece, Position, Role, Square};
use crate::text::ParseError;

/// What may stand on a square: a bit for each piece's code, and bit 0 for nothing.
type Cell = u16;

const EMPTY: Cell = 1;
const WHITE: Cell = 0b0111_1110;
const BLACK: Cell = WHITE << 8;
const ANYTHING: Cell = EMPTY | WHITE | BLACK;

/// A board with wildcards: FEN's eight ranks, then `w` or `b` if the side to move matters.
///
/// | Symbol | Stands for |
/// |---|---|
/// | `K`, `p`, `3` | as in FEN: that piece, or so many empty squares |
/// | `?` | one square, empty or not |
/// | `!` | any piece |
/// | `A`, `a` | any white piece, any black piece |
/// | `[NB]`, `[^Pp]` | one of these, none of these; `1` among them is an empty square |
/// | `*` | any number of squares |
///
/// ```
/// use notation_core::{Position, search::Pattern};
///
/// let knight_on_f3: Pattern = "*/*/*/*/*/*N??/*/*".parse()?;
/// let mut position = Position::new();
/// position.play("Nf3")?;
/// assert!(knight_on_f3.matches(&position));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// From the first rank up, every way to stretch the rank's stars over eight squares.
    ranks: Vec<Vec<[Cell; 8]>>,
    /// By piece code, the squares where some layout allows it. This refuses most positions at once.
    allowed: Box<[u64; 16]>,
    turn: Option<Color>,
}

impl Pattern {
    fn new(ranks: Vec<Vec<[Cell; 8]>>, turn: Option<Color>) -> Pattern {
        let mut allowed = Box::new([0; 16]);
        for square in Square::all() {
            let cell = ranks[square.rank().index()].iter().fold(0, |cell, layout| cell | layout[square.file().index()]);
            for (code, set) in allowed.iter_mut().enumerate() {
                *set |= u64::from(cell >> code & 1) << square.index();
            }
        }
        Pattern { ranks, allowed, turn }
    }

    /// Whether the position fits this pattern.
    #[inline]
    pub fn matches(&self, position: &Position) -> bool {
        let empty = !position.occupied();
        empty & !self.allowed[0] == 0
            && self.turn.is_none_or(|turn| turn == position.turn())
            && pieces().all(|piece| position.set_of(piece.color(), piece.role()) & !self.squares_for(piece) == 0)
            && (0..8).all(|rank| self.ranks[rank].len() == 1 || self.fits_rank(position, rank))
    }

    fn squares_for(&self, piece: Piece) -> u64 {
        self.allowed[usize::from(piece.code())]
    }

    fn fits_rank(&self, position: &Position, rank: usize) -> bool {
        let found: [Cell; 8] = std::array::from_fn(|file| {
            position.piece_at(Square::wrapping((rank * 8 + file) as u32)).map_or(EMPTY, |piece| 1 << piece.code())
        });
        self.ranks[rank].iter().any(|layout| layout.iter().zip(found).all(|(cell, found)| cell & found != 0))
    }

    pub(super) fn mirrored(&self) -> Pattern {
        let swap = |cell: Cell| (cell & EMPTY) | (cell & !EMPTY).swap_bytes();
        let ranks = self.ranks.iter().rev().map(|rank| rank.iter().map(|layout| layout.map(swap)).collect());
        Pattern::new(ranks.collect(), self.turn.map(|turn| !turn))
    }

    /// The squares that allow only one piece, each with that piece.
    pub(super) fn fixed_pieces(&self) -> Vec<(Piece, Square)> {
        let only = |square: Square| {
            let mut allowed = pieces().filter(|&piece| self.squares_for(piece) & square.bit() != 0);
            allowed.next().filter(|_| allowed.next().is_none() && self.allowed[0] & square.bit() == 0)
        };
        Square::all().filter_map(|square| Some((only(square)?, square))).collect()
    }

    pub(super) fn needs(&self) -> Prerequisites {
        let mut needs = Prerequisites::default();
        for piece in pieces() {
            let (color, cell) = (piece.color() as usize, 1 << piece.code());
            let count = |layout: &[Cell; 8]| layout.iter().filter(|&&other| other == cell).count() as u32;
            needs.counts[color][piece.role() as usize - 1] =
                self.ranks.iter().filter_map(|rank| rank.iter().map(count).min()).sum();
            if piece.role() == Role::Pawn {
                let others = (0..16).filter(|&code| code != piece.code()).map(|code| self.allowed[usize::from(code)]);
                needs.home_pawns |= others.fold(PAWN_HOMES[color], |homes, set| homes & !set);
            }
        }
        needs
    }

    fn read(text: &str) -> Result<Pattern, String> {
        let mut fields = text.split_whitespace();
        let ranks: Vec<&str> = fields.next().unwrap_or_default().rsplit('/').collect();
        if ranks.len() != 8 {
            return Err("write eight ranks with / between them, and * for a rank that does not matter".into());
        }
        let turn = match (fields.next(), fields.next()) {
            (None, _) => None,
            (Some("w"), None) => Some(Color::White),
            (Some("b"), None) => Some(Color::Black),
            _ => return Err("only w or b may follow the board".into()),
        };
        let ranks = (1..).zip(ranks).map(|(number, text)| rank(text).map_err(|fault| format!("rank {number} {fault}")));
        Ok(Pattern::new(ranks.collect::<Result<_, _>>()?, turn))
    }
}

fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece::new(color, role)))
}

/// `rank = { digit | symbol | "[" ["^"] { symbol } "]" | "*" }`
fn rank(mut text: &str) -> Result<Vec<[Cell; 8]>, String> {
    // `None` is a star.
    let mut cells: Vec<Option<Cell>> = Vec::new();
    while let Some(next) = text.chars().next() {
        text = &text[next.len_utf8()..];
        match next {
            '*' if cells.last() == Some(&None) => {}
            '*' => cells.push(None),
            '2'..='8' => cells.extend(('1'..=next).map(|_| Some(EMPTY))),
            '[' => {
                let (set, rest) = text.split_once(']').ok_or("has a [ with no ]")?;
                let listed = set.strip_prefix('^').unwrap_or(set);
                let cell = listed.chars().try_fold(0, |cell, next| symbol(next).map(|more| cell | more))?;
                cells.push(Some(if set.starts_with('^') { ANYTHING & !cell } else { cell }));
                text = rest;
            }
            _ => cells.push(Some(symbol(next)?)),
        }
    }
    let squares = cells.iter().flatten().count();
    if squares > 8 || (squares < 8 && !cells.contains(&None)) {
        return Err(format!("has {squares} squares instead of 8"));
    }
    let mut layouts = Vec::new();
    stretch(&cells, [ANYTHING; 8], 0, &mut layouts);
    Ok(layouts)
}

fn symbol(symbol: char) -> Result<Cell, String> {
    match symbol {
        '1' => Ok(EMPTY),
        '?' => Ok(ANYTHING),
        '!' => Ok(WHITE | BLACK),
        'A' => Ok(WHITE),
        'a' => Ok(BLACK),
        _ => Piece::from_letter(symbol).map(|piece| 1 << piece.code()).ok_or_else(|| {
            format!("has {}, which is neither a piece nor a wildcard", crate::text::quoted(&symbol.to_string()))
        }),
    }
}

/// Collects every way to fill `layout` from `file` to the edge with `cells`.
fn stretch(cells: &[Option<Cell>], mut layout: [Cell; 8], file: usize, layouts: &mut Vec<[Cell; 8]>) {
    match cells {
        [] if file == 8 => layouts.push(layout),
        [None, rest @ ..] => (file..=8).for_each(|next| stretch(rest, layout, next, layouts)),
        [Some(cell), rest @ ..] if file < 8 => {
            layout[file] = *cell;
            stretch(rest, layout, file + 1, layouts);
        }
        _ => {}
    }
}

impl FromStr for Pattern {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Pattern, ParseError> {
        Pattern::read(text).map_err(|advice| ParseError::new(text, "a board pattern", &advice))
    }
}
