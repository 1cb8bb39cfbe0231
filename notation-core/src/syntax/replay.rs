//! A sink that plays the moves, and hands them on in canonical SAN.

use super::{Parsed, Problem, Reading, Sink, Warnings};
use crate::chess::{Playout, Position, San, Suffix};
use crate::code::Code;
use crate::text::{Span, quoted, small_number};
use crate::values::Nag;

pub(crate) struct Replay<'a, S> {
    text: &'a str,
    warnings: &'a Warnings,
    inner: &'a mut S,
    /// Whether variations are played too; if not, they are passed on as written.
    variations: bool,
    playout: Playout,
    /// The position before the last move, where a variation would begin.
    previous: Playout,
    /// Whether `previous` is worth keeping, which it is not in a game with no `(`.
    may_branch: bool,
    suspended: Vec<(Playout, Playout)>,
    /// A number that is to be checked if a move follows it.
    move_number: Option<Span>,
    /// After one wrong number, the rest are usually wrong too.
    numbers_are_off: bool,
}

impl<'a, S: Sink> Replay<'a, S> {
    pub fn new(text: &'a str, warnings: &'a Warnings, start: Position, variations: bool, inner: &'a mut S) -> Self {
        let playout = Playout::new(start);
        Replay {
            text,
            warnings,
            inner,
            variations,
            previous: playout.clone(),
            playout,
            may_branch: variations && memchr::memchr(b'(', text.as_bytes()).is_some(),
            suspended: Vec::new(),
            move_number: None,
            numbers_are_off: false,
        }
    }

    pub fn into_position(self) -> Position {
        self.playout.into_position()
    }

    // A debug build would give all of this a place in every frame of the parser's recursion.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn play(&mut self, written: San, is_as_printed: bool, span: Span, depth: usize) -> Parsed {
        if depth > 0 && !self.variations {
            return self.inner.san(written, span, depth);
        }
        if self.move_number.is_some() {
            self.check_number();
        }
        if self.may_branch {
            self.previous.clone_from(&self.playout);
        }
        let (played, canonical) = match self.playout.play_canonical(written) {
            Ok(played) => played,
            Err(error) => {
                let message = self.playout.position().describe_error(&error, &self.text[span.clone()]);
                return Err(Problem::new(error.code(), span, message).into());
            }
        };
        if canonical == written && is_as_printed {
            self.inner.san_as_printed(canonical, span, depth)?;
        } else {
            self.respelled(written, canonical, span, depth)?;
        }
        self.inner.played(played, self.playout.position(), depth)
    }

    #[inline(never)]
    fn respelled(&mut self, written: San, canonical: San, span: Span, depth: usize) -> Parsed {
        if canonical != written {
            warn_of_respelling(self.warnings, written, canonical, span.clone());
        }
        self.inner.san(canonical, span, depth)
    }

    /// Whether this is plainly the number that is due, and a period.
    #[inline(always)]
    fn is_due(&self, start: usize) -> bool {
        let due = self.playout.position().fullmove_number() as usize;
        let Some(&written) = self.text.as_bytes()[start..].first_chunk().filter(|_| due < 1000) else { return false };
        let (digits, len) = small_number(due);
        (u32::from_le_bytes(written) ^ digits as u32 ^ u32::from(b'.') << (8 * len)) << (24 - 8 * len) == 0
    }

    #[inline(never)]
    fn check_number(&mut self) {
        let Some(span) = self.move_number.take() else { return };
        let digits = self.text.as_bytes()[span.clone()].iter().take_while(|byte| byte.is_ascii_digit());
        let written = digits.fold(0u32, |number, digit| number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0')));
        let due = self.playout.position().fullmove_number();
        if written != due && !std::mem::replace(&mut self.numbers_are_off, true) {
            let written = &self.text[span.clone()];
            self.warnings.warn(Code::WrongMoveNumber, span, || format!("{} stands before move {due}", quoted(written)));
        }
    }
}

/// Warns that the move in `span` is not written as it should be.
#[inline(never)]
pub(crate) fn warn_of_respelling(warnings: &Warnings, written: San, canonical: San, span: Span) {
    let unmarked = |san: San| san.with_suffix(Suffix::None);
    let is_wrong_mark =
        written.has_wrong_capture_mark(canonical.is_capture()) || unmarked(written) == unmarked(canonical);
    let code = if is_wrong_mark { Code::WrongMark } else { Code::NonstandardMove };
    warnings.read_as(code, span, Reading::Move(canonical));
}

impl<S: Sink> Sink for Replay<'_, S> {
    fn san(&mut self, written: San, span: Span, depth: usize) -> Parsed {
        self.play(written, false, span, depth)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn san_as_printed(&mut self, written: San, span: Span, depth: usize) -> Parsed {
        self.play(written, true, span, depth)
    }

    #[inline(always)]
    fn move_number(&mut self, span: Span) {
        self.move_number = if self.is_due(span.start) { None } else { Some(span.clone()) };
        self.inner.move_number(span);
    }

    fn nag(&mut self, nag: Nag, depth: usize) {
        self.inner.nag(nag, depth);
    }

    #[inline(always)]
    fn comment(&mut self, span: Span, depth: usize) {
        self.inner.comment(span, depth);
    }

    fn escape_line(&mut self, span: Span) {
        self.inner.escape_line(span);
    }

    fn enter_variation(&mut self) {
        self.move_number = None;
        if self.variations {
            let outer = std::mem::replace(&mut self.playout, self.previous.clone());
            self.suspended.push((outer, self.previous.clone()));
        }
        self.inner.enter_variation();
    }

    fn leave_variation(&mut self) {
        self.move_number = None;
        if let Some(outer) = self.suspended.pop() {
            (self.playout, self.previous) = outer;
        }
        self.inner.leave_variation();
    }

    fn result(&mut self) {
        // A number with no move after it is the only sign that moves may be missing.
        self.check_number();
        self.inner.result();
    }
}
