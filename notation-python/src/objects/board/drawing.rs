//! A board as lines of text and as SVG.

use notation_core::diagram::Diagram;
use notation_core::{Color, Square};
use pyo3::prelude::*;

use super::Board;
use crate::objects::arguments::{Arg, Mark, items};
use crate::objects::piece::Piece;

impl Board {
    /// The eight ranks as a side sees them from the top, each with its squares from the left.
    fn rows(&self, viewer: Color, cell: impl Fn(Option<notation_core::Piece>) -> String) -> Vec<Vec<String>> {
        let turn = if viewer == Color::White { 0o70 } else { 0o07 };
        let at = |index: usize| Square::from_index(index ^ turn).and_then(|square| self.now.board().piece_at(square));
        (0..8).map(|row| (0..8).map(|column| cell(at(8 * row + column))).collect()).collect()
    }

    /// With the last move tinted, if the position can be played.
    fn diagram(&self) -> Diagram {
        let bare = self.now.to_position().map_or_else(|_| Diagram::from_board(self.now.board()), Diagram::new);
        match self.stack.last().and_then(|(before, played)| before.find(*played)) {
            Some(played) => bare.last_move(played),
            None => bare,
        }
    }
}

#[pymethods]
impl Board {
    /// The board as eight lines of figurines.
    #[pyo3(
        signature = (*, invert_color = false, borders = false, empty_square = "⭘", orientation = Arg(Color::White)),
        text_signature = "($self, *, invert_color=False, borders=False, empty_square=..., orientation=True)"
    )]
    fn unicode(&self, invert_color: bool, borders: bool, empty_square: &str, orientation: Arg<Color>) -> String {
        let figurine = |piece| Piece(piece).unicode_symbol(invert_color).to_string();
        let rows = self.rows(orientation.0, |piece| piece.map_or(empty_square.into(), figurine));
        if !borders {
            return rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n");
        }
        let (ranks, files) = match orientation.0 {
            Color::White => ("87654321", "a b c d e f g h"),
            Color::Black => ("12345678", "h g f e d c b a"),
        };
        let rule = format!("  {}\n", "-".repeat(17));
        let lines = ranks.chars().zip(rows).map(|(rank, row)| format!("{rule}{rank} |{}|\n", row.join("|")));
        format!("{}{rule}   {files}", lines.collect::<String>())
    }

    /// The board as SVG, with the last move tinted and the side of `orientation` at the bottom.
    ///
    /// An arrow is `(tail, head)` or `(tail, head, color)`. One from a square to itself marks that square.
    #[pyo3(
        signature = (*, orientation = Arg(Color::White), arrows = None),
        text_signature = "($self, *, orientation=True, arrows=None)"
    )]
    fn to_svg(&self, orientation: Arg<Color>, arrows: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
        let marks = arrows.map(items::<Mark>).transpose()?.unwrap_or_default();
        let draw = |diagram: Diagram, mark| match mark {
            Mark::Arrow(arrow) => diagram.arrow(arrow),
            Mark::Highlight(highlight) => diagram.highlight(highlight),
        };
        Ok(marks.into_iter().fold(self.diagram().seen_by(orientation.0), draw).to_svg())
    }

    /// The pieces as SVG with no mark but these, which have colours of CSS.
    fn _painted_svg(
        &self,
        orientation: Arg<Color>,
        fills: Vec<(Arg<Square>, String)>,
        arrows: Vec<(Arg<Square>, Arg<Square>, String)>,
    ) -> String {
        let bare = Diagram::from_board(self.now.board()).seen_by(orientation.0);
        let filled = fills.into_iter().fold(bare, |diagram, (square, color)| diagram.fill(square.0, &color));
        arrows
            .into_iter()
            .fold(filled, |diagram, (from, to, color)| diagram.painted_arrow(from.0, to.0, &color))
            .to_svg()
    }

    fn _repr_svg_(&self) -> String {
        self.diagram().to_svg()
    }

    fn __str__(&self) -> String {
        let rows = self.rows(Color::White, |piece| piece.map_or(".".into(), |piece| piece.to_string()));
        rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
    }
}
