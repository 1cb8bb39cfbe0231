//! Draws a position for a terminal, as SVG, or with the feature `pictures` as PNG and GIF.

#[cfg(feature = "html")]
mod embedded;
mod lettering;
#[cfg(feature = "pictures")]
mod picture;
mod pieces;
mod svg;
mod terminal;

#[cfg(feature = "html")]
pub(crate) use self::embedded::{Definitions, Embedded};
use crate::chess::{Board, Color, Move, Piece, Position, Role, Square, Variant};
use crate::game::{Comment, Game, Step, teaching_board};
use crate::text::is_unknown;
use crate::values::{Arrow, Highlight};

/// A position and the marks to draw on it. It prints as a board of plain letters.
///
/// ```
/// use notation_core::{Color, Game, diagram::Diagram};
///
/// let game: Game = "1. e4 {[%cal Gg1f3]} *".parse()?;
/// let diagram = Diagram::from_game(&game, 1).unwrap().seen_by(Color::Black);
/// assert!(diagram.to_svg().starts_with("<svg"));
/// assert!(diagram.to_string().contains("4 . . . P . . . ."));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    board: Board,
    /// `None` for a board alone.
    position: Option<Position>,
    viewer: Color,
    last_move: Option<Move>,
    arrows: Vec<Arrow>,
    highlights: Vec<Highlight>,
    /// Squares and arrows in any colour of CSS.
    fills: Vec<(Square, String)>,
    painted_arrows: Vec<(Square, Square, String)>,
    title: Option<String>,
}

/// The side that a game asks to have at the bottom, as a chapter of a Lichess study does.
pub(crate) fn orientation(game: &Game) -> Option<Color> {
    let name = game.tag("Orientation")?.trim();
    Color::ALL.into_iter().find(|side| side.name().eq_ignore_ascii_case(name))
}

impl Diagram {
    /// A bare position, seen from White's side.
    pub fn new(position: &Position) -> Diagram {
        Diagram { position: Some(position.clone()), ..Diagram::from_board(position.board()) }
    }

    /// A board alone, with any pieces and nobody to move.
    ///
    /// ```
    /// let diagram = notation_core::diagram::Diagram::from_board(&"8/8/4p3/3pP3/3P4/8/8/8".parse()?);
    /// assert!(diagram.to_string().contains("5 . . . p P . . ."));
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn from_board(board: &Board) -> Diagram {
        Diagram {
            board: board.clone(),
            position: None,
            viewer: Color::White,
            last_move: None,
            arrows: Vec::new(),
            highlights: Vec::new(),
            fills: Vec::new(),
            painted_arrows: Vec::new(),
            title: None,
        }
    }

    /// A game after so many plies of its main line, with the last move, that move's `[%cal]` and
    /// `[%csl]` marks, and a title that names the players. It is seen from the side that an Orientation tag names.
    ///
    /// It is `None` if the game is shorter than that, or is not played. A teaching diagram, which has no
    /// moves and lacks a king, is drawn as a board alone.
    pub fn from_game(game: &Game, ply: usize) -> Option<Diagram> {
        let (mut diagram, moment);
        if let Some(index) = ply.checked_sub(1) {
            let step = game.main_line().ok()?.nth(index)?;
            let dots = if step.before().turn() == Color::White { "." } else { "..." };
            moment = format!("after {}{dots} {}", step.before().fullmove_number(), step.node().san());
            diagram = Diagram::after(&step);
        } else {
            moment = "before the first move".to_owned();
            let board_alone =
                || teaching_board(game.tag("Variant"), game.tag("FEN")).map(|board| Diagram::from_board(&board));
            diagram = game.start_position().map(Diagram::new).or_else(board_alone)?;
            diagram = diagram.marked_by(game.movetext().line().comments());
        }
        let diagram = diagram.seen_by(orientation(game).unwrap_or(Color::White));
        Some(diagram.title(match ["White", "Black"].map(|tag| game.tag(tag).filter(|name| !is_unknown(name))) {
            [None, None] => format!("Position {moment}"),
            [white, black] => format!("{} - {}, {moment}", white.unwrap_or("?"), black.unwrap_or("?")),
        }))
    }

    /// The start of a game, and the position after each ply of its main line, with their marks and with no titles.
    ///
    /// ```
    /// let game: notation_core::Game = "1. e4 e5 2. Nf3 *".parse()?;
    /// assert_eq!(notation_core::diagram::Diagram::all_of_game(&game).count(), 4);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn all_of_game(game: &Game) -> impl Iterator<Item = Diagram> {
        let start = Diagram::from_game(game, 0).map(|start| Diagram { title: None, ..start });
        let viewer = orientation(game).unwrap_or(Color::White);
        let steps = game.main_line().into_iter().flatten();
        start.into_iter().chain(steps.map(move |step| Diagram::after(&step).seen_by(viewer)))
    }

    /// Adds the `[%cal]` and `[%csl]` marks of comments.
    pub(crate) fn marked_by(mut self, comments: &[Comment]) -> Diagram {
        let marks = |name| comments.iter().flat_map(move |comment| comment.marks(name));
        self.arrows.extend(marks("cal").filter_map(Arrow::parse));
        self.highlights.extend(marks("csl").filter_map(Highlight::parse));
        self
    }

    /// The position after a move, with that move and its marks.
    pub(crate) fn after(step: &Step<'_>) -> Diagram {
        let (arrows, highlights) = (step.node().arrows(), step.node().highlights());
        Diagram { arrows, highlights, ..Diagram::new(step.after()).last_move(step.played()) }
    }

    /// Puts this side at the bottom.
    #[must_use]
    pub fn seen_by(mut self, viewer: Color) -> Diagram {
        self.viewer = viewer;
        self
    }

    /// Tints the squares of the move that led to the position.
    #[must_use]
    pub fn last_move(mut self, played: Move) -> Diagram {
        self.last_move = Some(played);
        self
    }

    /// Adds an arrow.
    #[must_use]
    pub fn arrow(mut self, arrow: Arrow) -> Diagram {
        self.arrows.push(arrow);
        self
    }

    /// Marks a square.
    #[must_use]
    pub fn highlight(mut self, highlight: Highlight) -> Diagram {
        self.highlights.push(highlight);
        self
    }

    /// In SVG, paints a square in a colour of CSS, such as `#cc000080`. Any text is safe.
    #[must_use]
    pub fn fill(mut self, square: Square, color: &str) -> Diagram {
        self.fills.push((square, svg::css_color(color)));
        self
    }

    /// In SVG, adds an arrow in a colour of CSS. From a square to itself it is a ring.
    #[must_use]
    pub fn painted_arrow(mut self, from: Square, to: Square, color: &str) -> Diagram {
        self.painted_arrows.push((from, to, svg::css_color(color)));
        self
    }

    /// Sets the line above a terminal's board, which is also the title of the SVG. Any text is safe.
    #[must_use]
    pub fn title(mut self, title: impl Into<String>) -> Diagram {
        self.title = Some(crate::text::printable(&title.into()));
        self
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn has_marks(&self) -> bool {
        !self.arrows.is_empty() || !self.highlights.is_empty()
    }

    /// The square in a row and column, counted from the viewer's top left.
    fn square_at(&self, row: u32, column: u32) -> Square {
        Square::wrapping((row * 8 + column) ^ self.turn_of_board())
    }

    /// The row and column of a square, counted from the viewer's top left.
    fn place_of(&self, square: Square) -> (u32, u32) {
        let place = square.index() as u32 ^ self.turn_of_board();
        (place / 8, place % 8)
    }

    /// White sees the ranks reversed, and Black the files.
    fn turn_of_board(&self) -> u32 {
        if self.viewer == Color::White { 0o70 } else { 0o07 }
    }

    fn was_moved_on(&self, square: Square) -> bool {
        self.last_move.is_some_and(|played| played.from() == Some(square) || played.to() == Some(square))
    }

    fn checked_king(&self) -> Option<Square> {
        self.board.king(self.position.as_ref().filter(|position| position.is_check())?.turn())
    }

    pub(crate) fn fen(&self) -> String {
        self.position.as_ref().map_or_else(|| self.board.to_string(), Position::to_string)
    }

    /// In Crazyhouse, the kinds of piece that a side has in hand, with their counts.
    fn pocket(&self, color: Color) -> Option<impl Iterator<Item = (Piece, u32)>> {
        let position = self.position.as_ref().filter(|position| position.variant() == Variant::Crazyhouse)?;
        let pieces = Role::ALL.into_iter().map(move |role| Piece::new(color, role));
        Some(pieces.map(|piece| (piece, position.in_pocket(piece))).filter(|&(_, count)| count > 0))
    }
}

fn is_light(square: Square) -> bool {
    (square.file().index() + square.rank().index()) % 2 == 1
}
