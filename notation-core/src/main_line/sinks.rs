//! The sinks that gather a main line, ply by ply.

use crate::chess::{Move, Position, San};
use crate::code::Code;
use crate::game::Comment;
use crate::record::Record;
use crate::syntax::{Parsed, Sink, Warnings};
use crate::text::{Span, quoted};
use crate::values::{Clock, Eval, Nag, find_commands};

#[derive(Clone, Debug, Default)]
pub(super) struct PlyData {
    pub wants_annotations: bool,
    pub wants_comments: bool,
    pub sans: Vec<San>,
    pub moves: Vec<Move>,
    pub clocks: Vec<Option<Clock>>,
    pub evals: Vec<Option<Eval>>,
    pub comment_text: String,
    pub nags: Vec<Nag>,
    /// By ply, where its comment and its NAGs start.
    pub starts: Vec<(usize, usize)>,
}

impl PlyData {
    pub fn clear(&mut self) {
        self.sans.clear();
        self.moves.clear();
        self.clocks.clear();
        self.evals.clear();
        self.comment_text.clear();
        self.nags.clear();
        self.starts.clear();
    }
}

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
    text: &'a str,
    warnings: &'a Warnings,
    /// As in a tree, the comments between a number and its move describe no earlier move. Until the
    /// move has come, this keeps what the last ply had before them.
    before_number: Option<(Option<Clock>, Option<Eval>)>,
    after_result: bool,
}

impl<'a> PlySink<'a> {
    pub fn new(plies: &'a mut PlyData, record: &Record<'a>) -> PlySink<'a> {
        PlySink { plies, text: record.text, warnings: record.warnings, before_number: None, after_result: false }
    }
}

impl Sink for PlySink<'_> {
    #[inline(always)]
    fn san(&mut self, san: San, _: Span, depth: usize) -> Parsed {
        let plies = &mut *self.plies;
        if depth == 0 {
            if let (Some(kept), Some(clock), Some(eval)) =
                (self.before_number.take(), plies.clocks.last_mut(), plies.evals.last_mut())
            {
                (*clock, *eval) = kept;
            }
            plies.sans.push(san);
            if plies.wants_annotations {
                plies.clocks.push(None);
                plies.evals.push(None);
            }
            if plies.wants_comments {
                plies.starts.push((plies.comment_text.len(), plies.nags.len()));
            }
        }
        Ok(())
    }

    fn played(&mut self, played: Move, _: &Position, _: usize) -> Parsed {
        self.plies.moves.push(played);
        Ok(())
    }

    #[inline]
    fn move_number(&mut self, _: Span) {
        let last = self.plies.clocks.last().copied().zip(self.plies.evals.last().copied());
        self.before_number = self.before_number.or(last);
    }

    fn leave_variation(&mut self) {
        self.before_number = None;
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
        let plies = &mut *self.plies;
        if depth > 0 {
            return;
        }
        if let (Some(clock), Some(eval), false) = (plies.clocks.last_mut(), plies.evals.last_mut(), self.after_result) {
            read_annotations(self.text, span.clone(), self.warnings, clock, eval);
        }
        if !plies.starts.is_empty() {
            let comment = Comment::new(&self.text[span]);
            plies.comment_text.extend([comment.as_str(), if comment.as_str().is_empty() { "" } else { " " }]);
        }
    }
}

/// Takes the first clock and the first evaluation of a ply.
#[inline]
pub(crate) fn read_annotations(
    text: &str,
    comment: Span,
    warnings: &Warnings,
    clock: &mut Option<Clock>,
    eval: &mut Option<Eval>,
) {
    // Most comments in a server's dump hold a clock and nothing else.
    if let Some([time @ .., b']']) = text.as_bytes()[comment.clone()].trim_ascii().strip_prefix(b"[%clk ")
        && let [_, b':', _, _, b':', _, _] = time
        && let Some(time) = Clock::from_ascii(time)
    {
        clock.get_or_insert(time);
        return;
    }
    for command in find_commands(text.as_bytes(), comment) {
        let value = &text.as_bytes()[command.value];
        let is_valid = match &text.as_bytes()[command.name] {
            b"clk" => Clock::from_ascii(value).map(|value| clock.get_or_insert(value)).is_some(),
            b"eval" => Eval::from_ascii(value).map(|value| eval.get_or_insert(value)).is_some(),
            _ => true,
        };
        if !is_valid {
            let message =
                || format!("{} has no valid value, and counts as missing", quoted(&text[command.whole.clone()]));
            warnings.warn(Code::BadValue, command.whole.clone(), message);
        }
    }
}
