//! The sinks that gather a main line, ply by ply.

use super::plies::{PlyData, read_comment};
use crate::chess::{Move, Position, San};
use crate::game::Comment;
use crate::record::Record;
use crate::syntax::{Parsed, Sink};
use crate::text::Span;
use crate::values::{Nag, Readings};

impl Sink for Vec<San> {
    #[inline(always)]
    fn bare_moves(&mut self) -> Option<&mut Vec<San>> {
        Some(self)
    }

    #[inline(always)]
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        if depth == 0 {
            self.push(san);
        }
        Ok(())
    }
}

pub(super) struct PlySink<'a> {
    plies: &'a mut PlyData,
    record: Record<'a>,
    /// What the comments after the last move have said so far.
    readings: Readings,
    /// The readings as they were at the last move number. They are restored when its move comes, because a comment
    /// between a number and its move does not describe the move before.
    before_number: Option<Readings>,
    is_after_number: bool,
    after_result: bool,
}

impl<'a> PlySink<'a> {
    pub fn new(plies: &'a mut PlyData, record: &Record<'a>) -> PlySink<'a> {
        let (record, readings) = (*record, Readings::default());
        PlySink { plies, record, readings, before_number: None, is_after_number: false, after_result: false }
    }

    /// Stores the readings of the last move.
    #[inline(always)]
    pub fn end_ply(&mut self) {
        if self.plies.wants_annotations && !self.plies.sans.is_empty() {
            self.plies.annotations.push(std::mem::take(&mut self.readings));
        }
    }
}

impl Sink for PlySink<'_> {
    #[inline(always)]
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        if depth == 0 {
            if let Some(kept) = &self.before_number {
                (self.readings, self.before_number) = (*kept, None);
            }
            self.is_after_number = false;
            self.end_ply();
            self.plies.add_ply(san);
        }
        Ok(())
    }

    fn played(&mut self, played: Move, _: &Position, _: usize) -> Parsed {
        self.plies.moves.push(played);
        Ok(())
    }

    #[inline]
    fn move_number(&mut self, _: Span) {
        self.is_after_number = true;
    }

    fn leave_variation(&mut self) {
        (self.before_number, self.is_after_number) = (None, false);
    }

    fn result(&mut self) {
        self.after_result = true;
    }

    fn nag(&mut self, nag: Nag, depth: usize) {
        if depth == 0 && self.plies.wants_comments {
            self.plies.nags.push(nag);
        }
    }

    #[inline]
    fn comment(&mut self, span: Span, depth: usize) {
        let (plies, record) = (&mut *self.plies, &self.record);
        if depth > 0 {
            return;
        }
        if plies.wants_annotations && !self.after_result {
            if plies.sans.is_empty() {
                plies.read_opening_comment(record, span.clone());
            } else {
                if self.is_after_number {
                    self.before_number.get_or_insert(self.readings);
                }
                read_comment(record.decoded().text, span.clone(), record.warnings, &mut self.readings);
            }
        }
        if !plies.starts.is_empty() {
            plies.add_comment(&Comment::new(&record.decoded().text[span]));
        }
    }
}
