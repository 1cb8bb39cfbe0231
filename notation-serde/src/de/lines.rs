//! The main line of the current game, read once for all fields that need it.

use notation_core::__private::fields::Work;
use notation_core::{Diagnostic, MainLine, Record};

use super::moves::MoveReader;

#[derive(Clone)]
pub(super) struct Lines {
    /// What the fields of the game's struct need. It is not known at first whether `moves` holds structs.
    pub work: Work,
    pub line: MainLine,
    is_read: bool,
    /// Set once `moves` has turned out to hold structs. Its line is read deeper, and so serves the other fields too.
    pub moves: Option<Box<MoveReader>>,
}

impl Lines {
    pub fn new(work: Work) -> Lines {
        Lines { work, line: work.main_line(), is_read: false, moves: None }
    }

    #[inline]
    pub fn next_game(&mut self) {
        self.is_read = false;
    }

    #[inline]
    pub fn read(&mut self, record: &Record<'_>) -> Result<&MainLine, Diagnostic> {
        // If the deeper reading fails, the game goes on as it would have before `moves` was known to hold structs.
        if !self.is_read && self.moves.as_mut().is_none_or(|moves| moves.read(record).is_err()) {
            self.line.read(record)?;
        }
        self.is_read = true;
        Ok(self.current())
    }

    /// The line that was read last.
    #[inline]
    pub fn current(&self) -> &MainLine {
        self.moves.as_ref().and_then(|moves| moves.line()).unwrap_or(&self.line)
    }
}
