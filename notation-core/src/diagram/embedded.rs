//! Diagrams inside a web page, which share one drawing of the board and of each piece.
//!
//! Colours come from the page's style sheet. Its script draws a board with the same classes.

use std::fmt::{self, Formatter};

use super::svg::{INK, Svg, draw_piece};
use super::{Diagram, is_light};
use crate::chess::{Board, Color, Piece, Position, Role, Square};

/// The drawings that every [`Embedded`] diagram refers to: each piece by its FEN letter, the squares, and the board
/// from each side.
pub(crate) struct Definitions;

impl fmt::Display for Definitions {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<svg class="definitions" aria-hidden="true"><defs>"#)?;
        squares(f)?;
        for color in Color::ALL {
            for piece in Role::ALL.map(|role| Piece::new(color, role)) {
                write!(f, r#"<g id="{piece}" stroke="{INK}" stroke-width="3" "#)?;
                write!(f, r#"stroke-linejoin="round" stroke-linecap="round">"#)?;
                draw_piece(f, (0, 0), piece)?;
                write!(f, "</g>")?;
            }
            empty_board(f, color)?;
        }
        writeln!(f, "</defs></svg>")
    }
}

fn squares(f: &mut Formatter<'_>) -> fmt::Result {
    let diagram = Diagram::from_board(&Board::empty());
    write!(f, r#"<g id="squares"><path class="light" d="M0 0h800v800H0z"/><path class="dark" d=""#)?;
    for (x, y) in Square::all().filter(|&square| !is_light(square)).map(|square| Svg(&diagram).corner(square)) {
        write!(f, "M{x} {y}h100v100h-100z")?;
    }
    write!(f, r#""/></g>"#)
}

fn empty_board(f: &mut Formatter<'_>, viewer: Color) -> fmt::Result {
    let diagram = Diagram::from_board(&Board::empty()).seen_by(viewer);
    write!(f, r##"<g id="board-{}"><use href="#squares"/><path class="edge" d="M0 0h800v800H0z"/>"##, viewer.name())?;
    for index in 0..8 {
        let (square, middle) = (diagram.square_at(index, index), index * 100 + 50);
        write!(f, r#"<text class="label" x="{middle}" y="834">{}</text>"#, square.file())?;
        write!(f, r#"<text class="label" x="-20" y="{}">{}</text>"#, middle + 10, square.rank())?;
    }
    writeln!(f, "</g>")
}

/// A diagram as an element of a page that has the [`Definitions`].
pub(crate) struct Embedded<'a>(pub &'a Diagram);

impl fmt::Display for Embedded<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (diagram, svg) = (self.0, Svg(self.0));
        let view = if diagram.pocket(Color::White).is_some() { "-40 -112 884 1060" } else { "-40 -6 884 848" };
        write!(f, r#"<svg viewBox="{view}" role="img" aria-label="{}">"#, diagram.fen())?;
        write!(f, r##"<use href="#board-{}"/>"##, diagram.viewer.name())?;
        for (x, y) in Square::all().filter(|&square| diagram.was_moved_on(square)).map(|square| svg.corner(square)) {
            write!(f, r#"<path class="moved" d="M{x} {y}h100v100h-100z"/>"#)?;
        }
        if let Some((x, y)) = diagram.checked_king().map(|king| svg.centre(king)) {
            write!(f, r#"<circle class="check" cx="{x}" cy="{y}" r="48"/>"#)?;
        }
        diagram.board.pieces().try_for_each(|(square, piece)| place(f, svg.corner(square), piece))?;
        if let Some(turn) = diagram.position.as_ref().map(Position::turn) {
            let y = if turn == diagram.viewer { 784 } else { 16 };
            write!(f, r#"<circle class="turn {}" cx="825" cy="{y}" r="14"/>"#, turn.name())?;
        }
        for (color, pocket) in Color::ALL.into_iter().filter_map(|color| Some((color, diagram.pocket(color)?))) {
            let y = if color == diagram.viewer { 846 } else { -110 };
            write!(f, r#"<path class="light" d="M0 {y}h800v100H0z"/>"#)?;
            for ((piece, count), x) in pocket.zip((0..).step_by(160)) {
                place(f, (x, y), piece)?;
                write!(f, r#"<text class="count" x="{}" y="{}">{count}</text>"#, x + 92, y + 86)?;
            }
        }
        if diagram.has_marks() {
            write!(f, r#"<g class="marks">"#)?;
            diagram.highlights.iter().try_for_each(|mark| svg.ring(f, mark.square(), mark.color()))?;
            diagram.arrows.iter().try_for_each(|arrow| svg.arrow(f, arrow))?;
            write!(f, "</g>")?;
        }
        write!(f, "</svg>")
    }
}

fn place(f: &mut Formatter<'_>, (x, y): (i32, i32), piece: Piece) -> fmt::Result {
    write!(f, r##"<use href="#{piece}" x="{x}" y="{y}"/>"##)
}
