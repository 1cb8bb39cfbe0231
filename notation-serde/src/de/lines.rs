//! The main line of the current game, read once for all fields that need it.

use std::cell::OnceCell;

use notation_core::__private::fields::Work;
use notation_core::{Code, Diagnostic, Game, MainLine, Record};
use serde::de::{DeserializeSeed, Visitor};

use super::list::{List, Scratch, Structs};
use super::moves::{MoveReader, Rows};
use crate::error::{SerdeError, SerdeResult};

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

/// Reads `moves`, whose items are SAN unless they ask for a struct.
#[inline]
pub(super) fn deserialize_moves<'de, S: DeserializeSeed<'de>>(
    lines: &mut Lines,
    record: &Record<'_>,
    scratch: &mut Scratch,
    seed: S,
) -> SerdeResult<S::Value> {
    let tree = OnceCell::new();
    if let Some(reader) = lines.moves.as_mut().filter(|reader| reader.line().is_some()) {
        if let Ok((mut rows, sans)) = reader.rows(record, &tree) {
            return seed.deserialize(List::with_structs(sans.iter().copied().map(Some), scratch, &mut rows));
        }
        // Leave the error to the first item, as in the first game, so that the field's type can catch it in any game.
        lines.line.read(record)?;
    }
    let Lines { work, line, moves, .. } = lines;
    let mut rows = UnreadRows { reader: Some(moves), other_work: *work, record, tree: &tree, rows: None };
    seed.deserialize(List::with_structs(line.sans().iter().copied().map(Some), scratch, &mut rows))
}

/// Reads the main line again if an item asks for a struct, as happens in the first game with moves.
struct UnreadRows<'a> {
    /// `None` once it has been used.
    reader: Option<&'a mut Option<Box<MoveReader>>>,
    other_work: Work,
    record: &'a Record<'a>,
    tree: &'a OnceCell<Game>,
    rows: Option<Box<Rows<'a>>>,
}

impl Structs for UnreadRows<'_> {
    fn visit<'de, V: Visitor<'de>>(
        &mut self,
        later_items: usize,
        names: &'static [&'static str],
        scratch: &mut Scratch,
        visitor: V,
    ) -> SerdeResult<V::Value> {
        if let Some(slot) = self.reader.take() {
            let reader = match slot.take() {
                Some(reader) => reader,
                None => Box::new(MoveReader::new(names, self.other_work, self.record)?),
            };
            let reader = slot.insert(reader);
            reader.read(self.record)?;
            self.rows = Some(Box::new(reader.rows(self.record, self.tree)?.0));
        }
        let unread = || SerdeError::new(Code::BadValue, "the moves could not be read");
        self.rows.as_deref_mut().ok_or_else(unread)?.visit(later_items, names, scratch, visitor)
    }
}
