use std::fmt::{self, Formatter};

use super::lettering::draw_label;
use super::{Diagram, is_light, pieces};
use crate::chess::{Color, Piece, Position, Square};
use crate::values::{Arrow, MarkColor};

const LIGHT: &str = "#ecdcb9";
const DARK: &str = "#a9835c";
const LIGHT_MOVED: &str = "#e3dd78";
const DARK_MOVED: &str = "#b3a63f";
pub(super) const INK: &str = "#1d1a17";

/// The room above and below the frame for the pieces in hand.
const POCKET_HEIGHT: i32 = 110;

impl Diagram {
    /// A whole SVG document. It needs no script, style sheet or other file.
    pub fn to_svg(&self) -> String {
        Svg(self).to_string()
    }
}

/// A square is 100 units wide, and the frame around the board 36.
pub(super) struct Svg<'a>(pub &'a Diagram);

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let diagram = self.0;
        let margin = if diagram.pocket(Color::White).is_some() { POCKET_HEIGHT } else { 0 };
        let (top, height) = (-36 - margin, 872 + 2 * margin);
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-36 {top} 872 {height}" "#)?;
        writeln!(f, r#"width="436" height="{}" role="img">"#, height / 2)?;
        if let Some(title) = &diagram.title {
            writeln!(f, "<title>{}</title>", escaped(title))?;
        }
        writeln!(f, "<desc>{}</desc>", diagram.fen())?;
        writeln!(f, r##"<rect x="-36" y="{top}" width="872" height="{height}" fill="#38302a"/>"##)?;
        self.coordinates(f)?;
        Square::all().try_for_each(|square| self.square(f, square))?;
        for ((x, y), color) in diagram.fills.iter().map(|(square, color)| (self.corner(*square), color)) {
            writeln!(f, r#"<rect x="{x}" y="{y}" width="100" height="100" fill="{color}"/>"#)?;
        }
        if let Some((x, y)) = diagram.checked_king().map(|king| self.centre(king)) {
            writeln!(f, r##"<circle cx="{x}" cy="{y}" r="48" fill="#e03424" opacity=".75"/>"##)?;
        }
        for highlight in &diagram.highlights {
            self.ring(f, highlight.square(), highlight.color())?;
        }
        writeln!(f, r#"<g stroke="{INK}" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">"#)?;
        diagram.board.pieces().try_for_each(|(square, piece)| draw_piece(f, self.corner(square), piece))?;
        Color::ALL.into_iter().try_for_each(|color| self.pocket(f, color))?;
        writeln!(f, "</g>")?;
        diagram.arrows.iter().try_for_each(|arrow| self.arrow(f, arrow))?;
        diagram.painted_arrows.iter().try_for_each(|(from, to, color)| self.painted_arrow(f, *from, *to, color))?;
        writeln!(f, "</svg>")
    }
}

impl Svg<'_> {
    pub(super) fn corner(&self, square: Square) -> (i32, i32) {
        let (row, column) = self.0.place_of(square);
        (column as i32 * 100, row as i32 * 100)
    }

    pub(super) fn centre(&self, square: Square) -> (f64, f64) {
        let (x, y) = self.corner(square);
        (f64::from(x + 50), f64::from(y + 50))
    }

    /// The letters and numbers, and a dot beside the side that is to move.
    fn coordinates(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<g stroke="{LIGHT}" stroke-width="2.2" stroke-linejoin="round" stroke-linecap="round">"#)?;
        for index in 0..8 {
            let square = self.0.square_at(index, index);
            draw_label(f, (index as i32 * 100 + 50, 826), 1.0, square.file())?;
            draw_label(f, (-18, index as i32 * 100 + 58), 1.0, square.rank())?;
        }
        if let Some(turn) = self.0.position.as_ref().map(Position::turn) {
            let dot = if turn == Color::White { "#fff" } else { "#000" };
            let y = if turn == self.0.viewer { 782 } else { 18 };
            writeln!(f, r#"<circle cx="818" cy="{y}" r="11" fill="{dot}" stroke="{DARK}" stroke-width="3"/>"#)?;
        }
        writeln!(f, "</g>")
    }

    fn square(&self, f: &mut Formatter<'_>, square: Square) -> fmt::Result {
        let (x, y) = self.corner(square);
        let shades = if self.0.was_moved_on(square) { [DARK_MOVED, LIGHT_MOVED] } else { [DARK, LIGHT] };
        let shade = shades[usize::from(is_light(square))];
        writeln!(f, r#"<rect x="{x}" y="{y}" width="100" height="100" fill="{shade}" shape-rendering="crispEdges"/>"#)
    }

    /// A strip on that side's edge of the board, with each piece in hand and its count.
    fn pocket(&self, f: &mut Formatter<'_>, color: Color) -> fmt::Result {
        let Some(pocket) = self.0.pocket(color) else { return Ok(()) };
        let y = if color == self.0.viewer { 836 } else { -POCKET_HEIGHT - 26 };
        writeln!(f, r#"<rect y="{y}" width="800" height="100" fill="{DARK}" stroke="none"/>"#)?;
        for ((piece, count), x) in pocket.zip((0..).step_by(160)) {
            draw_piece(f, (x, y), piece)?;
            draw_label(f, (x + 108, y + 85), 1.75, count)?;
        }
        Ok(())
    }

    pub(super) fn ring(&self, f: &mut Formatter<'_>, square: Square, color: MarkColor) -> fmt::Result {
        self.painted_arrow(f, square, square, paint(color))
    }

    pub(super) fn arrow(&self, f: &mut Formatter<'_>, arrow: &Arrow) -> fmt::Result {
        self.painted_arrow(f, arrow.from(), arrow.to(), paint(arrow.color()))
    }

    fn painted_arrow(&self, f: &mut Formatter<'_>, from: Square, to: Square, paint: &str) -> fmt::Result {
        let ((x, y), (to_x, to_y)) = (self.centre(from), self.centre(to));
        if from == to {
            write!(f, r#"<circle cx="{x}" cy="{y}" r="45" fill="none" "#)?;
            return writeln!(f, r#"stroke="{paint}" stroke-width="8" opacity=".85"/>"#);
        }
        let tip = (to_x - x).hypot(to_y - y) - 8.0;
        let (neck, angle) = (tip - 40.0, (to_y - y).atan2(to_x - x).to_degrees());
        write!(f, r#"<path d="M22-8H{neck:.0}V-24L{tip:.0} 0L{neck:.0} 24V8H22z" "#)?;
        writeln!(f, r#"transform="translate({x} {y}) rotate({angle:.1})" fill="{paint}" opacity=".8"/>"#)
    }
}

pub(super) fn draw_piece(f: &mut Formatter<'_>, (x, y): (i32, i32), piece: Piece) -> fmt::Result {
    let drawing = pieces::drawing(piece.role());
    write!(f, r#"<g transform="translate({x} {y})" fill="{}">"#, fill(piece.color()))?;
    drawing.shapes.iter().try_for_each(|shape| write!(f, r#"<path d="{shape}"/>"#))?;
    if !drawing.details.is_empty() {
        let stroke = if piece.color() == Color::White { INK } else { "#ddd6cb" };
        write!(f, r#"<path d="{}" fill="none" stroke="{stroke}"/>"#, drawing.details)?;
    }
    writeln!(f, "</g>")
}

fn fill(color: Color) -> &'static str {
    if color == Color::White { "#fffdf7" } else { "#37322e" }
}

fn paint(color: MarkColor) -> &'static str {
    match color {
        MarkColor::Red => "#c4281c",
        MarkColor::Yellow => "#e89a00",
        MarkColor::Blue => "#1c5cc4",
        _ => "#1d8031",
    }
}

/// Keeps the characters that a colour can have, so that it cannot end its attribute.
pub(super) fn css_color(text: &str) -> String {
    text.chars().filter(|&c| c.is_ascii_alphanumeric() || "#(),.% ".contains(c)).collect()
}

/// A title has no control characters, which leaves markup and two code points that XML forbids.
fn escaped(title: &str) -> String {
    title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(['\u{fffe}', '\u{ffff}'], "�")
}
