use std::fmt::{self, Formatter};

use super::{Diagram, is_light};
use crate::chess::{Color, Ending, Position, Square};
use crate::values::MarkColor;

/// Solid glyphs serve both sides, since hollow ones let the square show through.
const GLYPHS: [char; 6] = ['♟', '♞', '♝', '♜', '♛', '♚'];

impl Diagram {
    /// The board in chess glyphs and ANSI colours, for a terminal that has 256 of them.
    ///
    /// An arrow tints the squares at its ends and is listed under the board.
    pub fn to_ansi(&self) -> String {
        Colored(self).to_string()
    }

    fn write_text(&self, f: &mut Formatter<'_>, is_colored: bool) -> fmt::Result {
        if let Some(title) = &self.title {
            writeln!(f, "{title}\n")?;
        }
        for row in 0..8 {
            write!(f, "{}{}", self.square_at(row, 0).rank(), if is_colored { " " } else { "" })?;
            for square in (0..8).map(|column| self.square_at(row, column)) {
                match self.board.piece_at(square) {
                    _ if is_colored => self.write_colored_square(f, square)?,
                    Some(piece) => write!(f, " {piece}")?,
                    None => f.write_str(" .")?,
                }
            }
            f.write_str(if is_colored { "\x1b[0m\n" } else { "\n" })?;
        }
        let width = if is_colored { 3 } else { 2 };
        f.write_str(" ")?;
        (0..8).try_for_each(|column| write!(f, "{:>width$}", self.square_at(0, column).file().to_string()))?;
        f.write_str("\n\n")?;
        self.position.iter().try_for_each(|position| writeln!(f, "{}", status(position)))?;
        for (color, pocket) in Color::ALL.into_iter().filter_map(|color| Some((color, self.pocket(color)?))) {
            let pieces: String = pocket.map(|(piece, count)| format!(" {piece}").repeat(count as usize)).collect();
            writeln!(f, "{} has in hand:{}", side(color), if pieces.is_empty() { " nothing" } else { &pieces })?;
        }
        writeln!(f, "{}", self.fen())?;
        for arrow in &self.arrows {
            writeln!(f, "{} arrow {}-{}", name_and_tint(arrow.color()).0, arrow.from(), arrow.to())?;
        }
        self.highlights
            .iter()
            .try_for_each(|mark| writeln!(f, "{} square {}", name_and_tint(mark.color()).0, mark.square()))
    }

    fn write_colored_square(&self, f: &mut Formatter<'_>, square: Square) -> fmt::Result {
        write!(f, "\x1b[48;5;{}m", self.background(square))?;
        let Some(piece) = self.board.piece_at(square) else { return f.write_str("   ") };
        let ink = if piece.color() == Color::White { 231 } else { 16 };
        // The variation selector keeps the pawn from being drawn as an emoji.
        write!(f, "\x1b[38;5;{ink}m {}\u{fe0e} ", GLYPHS[piece.role() as usize - 1])
    }

    /// Middle tones, on which both white and black pieces can be seen.
    fn background(&self, square: Square) -> u8 {
        let highlight = self.highlights.iter().find(|mark| mark.square() == square).map(|mark| mark.color());
        let arrow = self.arrows.iter().find(|arrow| arrow.from() == square || arrow.to() == square);
        match highlight.or(arrow.map(|arrow| arrow.color())) {
            Some(color) => name_and_tint(color).1,
            None if self.checked_king() == Some(square) => 160,
            None if self.was_moved_on(square) => [100, 142][usize::from(is_light(square))],
            None => [95, 137][usize::from(is_light(square))],
        }
    }
}

fn side(color: Color) -> &'static str {
    if color == Color::White { "White" } else { "Black" }
}

fn status(position: &Position) -> String {
    let (mover, rules) = (side(position.turn()), position.variant());
    match (position.ending(), position.winner()) {
        (Some(Ending::Checkmate), _) => format!("{mover} is checkmated"),
        (Some(Ending::Stalemate), None) => format!("{mover} is stalemated"),
        (_, Some(winner)) => format!("{} has won by the rules of {rules}", side(winner)),
        (Some(Ending::VariantEnd), None) => format!("Drawn by the rules of {rules}"),
        _ if position.is_check() => format!("{mover} to move, in check"),
        _ => format!("{mover} to move"),
    }
}

fn name_and_tint(color: MarkColor) -> (&'static str, u8) {
    match color {
        MarkColor::Red => ("red", 167),
        MarkColor::Yellow => ("yellow", 178),
        MarkColor::Blue => ("blue", 68),
        _ => ("green", 71),
    }
}

struct Colored<'a>(&'a Diagram);

impl fmt::Display for Colored<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.write_text(f, true)
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_text(f, false)
    }
}
