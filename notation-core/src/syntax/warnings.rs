//! Warnings and errors about one game, placed by byte. Lines and columns are worked out only if someone asks.

use crate::text::{Span, quoted};
use std::cell::RefCell;

use crate::chess::San;
use crate::code::Code;
use crate::values::Nag;

/// A hostile game could otherwise hold millions.
const MOST_WARNINGS: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

pub(crate) type Fault = Box<Problem>;

impl Problem {
    #[cold]
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Fault {
        Box::new(Problem { code, span, message: message.into(), hint: None })
    }

    pub fn hint(mut self: Box<Problem>, hint: impl Into<String>) -> Fault {
        self.hint = Some(hint.into());
        self
    }
}

/// What non-standard text is taken to mean.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reading {
    Move(San),
    Nag(Nag),
    Text(&'static str),
}

type Wording = fn(&str, &str) -> String;

/// A warning's text. Those that every game of a file may have are put into words only when someone asks.
#[derive(Clone, Debug)]
enum Message {
    ReadAs(Reading),
    /// The words before and after the warning's text, which stands in quotes.
    Quoting(&'static str, &'static str),
    /// Worded from two parts of the game's text.
    Deferred(Wording, [(u32, u32); 2]),
    /// A sentence, the name that ends it, and a hint.
    Fixed(&'static str, &'static str, Option<&'static str>),
    Written(String, Option<String>),
}

/// The warnings of one game.
#[derive(Debug, Default)]
pub(crate) struct Warnings(RefCell<Vec<(Code, Span, Message)>>);

impl Warnings {
    /// Past the cap, only the first warning of each kind is still kept.
    #[inline]
    fn add(&self, code: Code, span: Span, message: impl FnOnce() -> Message) {
        let mut warnings = self.0.borrow_mut();
        if warnings.len() < MOST_WARNINGS || warnings.iter().rev().all(|problem| problem.0 != code) {
            warnings.push((code, span, message()));
        }
    }

    #[cold]
    pub fn warn(&self, code: Code, span: Span, message: impl FnOnce() -> String) {
        self.add(code, span, || Message::Written(message(), None));
    }

    /// Warns that the text in `span` is read as something else.
    #[inline]
    pub fn read_as(&self, code: Code, span: Span, reading: Reading) {
        self.add(code, span, || Message::ReadAs(reading));
    }

    /// Warns with the text in `span`, quoted, and then `rest`.
    pub fn quoting(&self, code: Code, span: Span, rest: &'static str) {
        self.quoting_after(code, span, "", rest);
    }

    /// The same, with `opening` before the quoted text.
    pub fn quoting_after(&self, code: Code, span: Span, opening: &'static str, rest: &'static str) {
        self.add(code, span, || Message::Quoting(opening, rest));
    }

    /// Warns with what `wording` makes of two parts of the text.
    pub fn deferred(&self, code: Code, span: Span, wording: Wording, parts: [(u32, u32); 2]) {
        self.add(code, span, || Message::Deferred(wording, parts));
    }

    /// Warns with `message` followed by `name`.
    pub fn fixed(&self, code: Code, span: Span, message: &'static str, name: &'static str, hint: Option<&'static str>) {
        self.add(code, span, || Message::Fixed(message, name, hint));
    }

    /// Warns if this is a `;` comment that braces cannot hold.
    #[inline]
    pub fn inspect_comment(&self, text: &str, comment: Span) {
        if text.as_bytes().get(comment.end) != Some(&b'}') && text[comment.clone()].contains('}') {
            self.fixed(Code::RepairedComment, comment, "the `}` in this comment is written as `)`", "", None);
        }
    }

    pub fn push(&self, problem: Problem) {
        self.add(problem.code, problem.span, || Message::Written(problem.message, problem.hint));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    /// Takes back all but the first so many.
    pub fn truncate(&self, len: usize) {
        self.0.borrow_mut().truncate(len);
    }

    /// Takes back the latest ones that start at `place` or after it, but leaves the first `len`.
    pub fn take_back(&self, len: usize, place: usize) {
        let mut warnings = self.0.borrow_mut();
        let taken = warnings.iter().skip(len).rev().take_while(|(_, span, _)| span.start >= place).count();
        let kept = warnings.len() - taken;
        warnings.truncate(kept);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// The codes of the warnings, each once and in order.
    pub fn codes(&self) -> Vec<Code> {
        let mut codes: Vec<_> = self.0.borrow().iter().map(|warning| warning.0).collect();
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    /// In the order of the game's `text`, and once each, although a game may be parsed more than once.
    ///
    /// `is_wanted` is asked once about each warning, and one that it refuses is not put into words.
    pub fn sorted(&self, text: &str, mut is_wanted: impl FnMut(Code) -> bool) -> Vec<Problem> {
        let in_words = |(code, span, message): (Code, Span, Message)| {
            let part = |span: Span| text.get(span).unwrap_or_default();
            let (message, hint) = match message {
                Message::ReadAs(reading) => {
                    let reading = match reading {
                        Reading::Move(san) => san.to_string(),
                        Reading::Nag(nag) => nag.to_string(),
                        Reading::Text(text) => text.to_owned(),
                    };
                    (format!("{} is read as `{reading}`", quoted(part(span.clone()))), None)
                }
                Message::Quoting(opening, rest) => (format!("{opening}{} {rest}", quoted(part(span.clone()))), None),
                Message::Deferred(wording, parts) => {
                    let [first, second] = parts.map(|(start, end)| part(start as usize..end as usize));
                    (wording(first, second), None)
                }
                Message::Fixed(message, name, hint) => ([message, name].concat(), hint.map(str::to_owned)),
                Message::Written(message, hint) => (message, hint),
            };
            Problem { code, span, message, hint }
        };
        let (all, mut problems) = (self.0.borrow(), Vec::new());
        let mut warnings: Vec<_> =
            all.iter().map(|warning| ((warning.1.start as u64) << 8 | warning.0 as u64, warning)).collect();
        warnings.sort_by_key(|&(place_and_code, _)| place_and_code);
        for alike in warnings.chunk_by(|one, other| one.0 == other.0) {
            if let &[(_, only)] = alike {
                if is_wanted(only.0) {
                    problems.push(in_words(only.clone()));
                }
                continue;
            }
            let mut worded: Vec<_> = alike.iter().map(|&(_, warning)| in_words(warning.clone())).collect();
            worded.sort_by(|one, other| one.message.cmp(&other.message));
            worded.dedup_by(|one, other| one.message == other.message);
            problems.extend(worded.into_iter().filter(|problem| is_wanted(problem.code)));
        }
        problems
    }
}
