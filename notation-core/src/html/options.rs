use crate::chess::{MoveStyle, PieceLetters};

/// What a [`Page`](super::Page) looks like.
///
/// ```
/// use notation_core::{PieceLetters, html::PageOptions};
///
/// let sheet = PageOptions::new().title("Matt in zwei").puzzles(true).piece_style(PieceLetters::German);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PageOptions {
    pub(super) title: Option<String>,
    pub(super) puzzles: bool,
    pub(super) move_style: MoveStyle,
    pub(super) piece_style: PieceLetters,
}

impl PageOptions {
    /// Standard algebraic notation with figurines.
    pub const fn new() -> PageOptions {
        PageOptions { title: None, puzzles: false, move_style: MoveStyle::San, piece_style: PieceLetters::Figurines }
    }

    /// The page's heading. Otherwise it is the study or event that all the games share.
    pub fn title<'a>(self, title: impl Into<Option<&'a str>>) -> PageOptions {
        PageOptions { title: title.into().map(Into::into), ..self }
    }

    /// Makes a puzzle of each game that starts from a FEN tag, with its moves as the solution.
    ///
    /// A position with no moves, such as a line of EPD, is a puzzle in any case.
    pub fn puzzles(self, puzzles: bool) -> PageOptions {
        PageOptions { puzzles, ..self }
    }

    /// Standard or long algebraic notation, or UCI.
    pub fn move_style(self, move_style: MoveStyle) -> PageOptions {
        PageOptions { move_style, ..self }
    }

    /// Figurines, or a language's letters.
    pub fn piece_style(self, piece_style: PieceLetters) -> PageOptions {
        PageOptions { piece_style, ..self }
    }
}

impl Default for PageOptions {
    fn default() -> PageOptions {
        PageOptions::new()
    }
}
