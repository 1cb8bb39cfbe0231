//! The moves of a game that get a row.

use std::mem;

use notation_core::Diagnostic;

use super::{MoveReader, MoveRow, Row};

impl MoveReader {
    /// Gives a row only to the moves that pass `test`, and says whether there are any.
    pub fn pick(&mut self, row: &mut Row<'_>, mut test: impl FnMut(&MoveRow<'_>) -> bool) -> Result<bool, Diagnostic> {
        let mut picked = mem::take(&mut row.lines.picked);
        self.for_each(row, |ply| picked.push(test(ply)))?;
        row.lines.picked = picked;
        Ok(row.lines.picked.contains(&true))
    }

    /// Visits the moves that get a row.
    #[inline]
    pub fn for_each_picked(
        &mut self,
        row: &mut Row<'_>,
        mut visit: impl FnMut(&MoveRow<'_>),
    ) -> Result<(), Diagnostic> {
        row.with_picks(|row, mut picks| {
            self.for_each(row, |ply| {
                if picks.next_is_picked() {
                    visit(ply);
                }
            })
        })
    }
}

/// Says of each move in turn whether it gets a row.
pub struct Picks<'a>(std::slice::Iter<'a, bool>);

impl Picks<'_> {
    #[inline]
    pub fn next_is_picked(&mut self) -> bool {
        self.0.next().is_none_or(|is_picked| *is_picked)
    }
}

impl Row<'_> {
    #[inline]
    pub(crate) fn with_picks<R>(&mut self, read: impl FnOnce(&mut Self, Picks<'_>) -> R) -> R {
        let picked = mem::take(&mut self.lines.picked);
        let result = read(self, Picks(picked.iter()));
        self.lines.picked = picked;
        result
    }
}
