//! Text that is no standard token: the spellings that real files have, and the errors for the rest.

use logos::Logos;

use super::lexer::ENDS_MOVE;
use super::result::is_glued;
use super::{Fault, Problem, Reading, Warnings, result_at};
use crate::chess::plain_san::{self, word_at};
use crate::chess::spelling::{DASHES, check_marks, strip_any_move, strip_en_passant};
use crate::chess::{PieceLetters, Role, San};
use crate::code::Code;
use crate::text::{Span, quoted};
use crate::values::{Nag, Outcome};

pub(super) enum Nonstandard {
    Move(San),
    MoveNumber,
    /// Digits that are a move number only if they fit the count of moves.
    Number {
        has_period: bool,
    },
    Nag(Nag),
    Result(Outcome),
    /// White space that is rare, but that the splitter passes over too.
    Space,
    /// Something with no meaning of its own, such as `e.p.` or a no-break space.
    Filler,
}

/// Evaluation symbols, with the number of their NAG.
#[derive(Logos, Clone, Copy)]
enum Glyph {
    #[token("‼", |_| 3)]
    #[token("⁇", |_| 4)]
    #[token("⁉", |_| 5)]
    #[token("⁈", |_| 6)]
    #[token("□", |_| 7)]
    #[token("=", |_| 10)]
    #[regex("∞|~", |_| 13)]
    #[regex(r"⩲|\+/?=", |_| 14)]
    #[regex(r"⩱|=/?\+", |_| 15)]
    #[regex(r"±|\+/[-–−]", |_| 16)]
    #[regex(r"∓|[-–−]/\+", |_| 17)]
    #[regex(r"\+[-–−]", |_| 18)]
    #[regex(r"[-–−]\+", |_| 19)]
    #[regex(r"\+--|\+\+--", |_| 20)]
    #[regex(r"--\+|--\+\+", |_| 21)]
    #[regex("⨀|⊙", |_| 22)]
    #[token("○", |_| 26)]
    #[token("⟳", |_| 32)]
    #[token("↑", |_| 36)]
    #[token("→", |_| 40)]
    #[regex("=/?∞|~=", |_| 44)]
    #[regex("⇆|⇄", |_| 132)]
    #[regex("⨁|⊕", |_| 138)]
    #[regex("∆|Δ", |_| 140)]
    #[token("⌓", |_| 142)]
    Symbol(u8),
    /// Scid's "novelty" and "diagram", which could also be piece letters.
    #[token("N", |_| 146)]
    #[token("D", |_| 201)]
    Letter(u8),
}

fn strip_glyph(text: &str) -> Option<(Glyph, &str)> {
    if matches!(text.as_bytes(), [b'0'..=b'9' | b'a'..=b'z', ..] | [b'A'..=b'Z', b'0'..=b'9' | b'a'..=b'z', ..]) {
        return None;
    }
    let mut lexer = Glyph::lexer(text);
    let glyph = lexer.next()?.ok()?;
    let rest = &text[lexer.span().end..];
    let whole = match glyph {
        Glyph::Symbol(_) => !rest.starts_with(|c: char| c.is_alphabetic() || DASHES.contains(&c)),
        Glyph::Letter(_) => ends_word(rest),
    };
    whole.then_some((glyph, rest))
}

#[inline]
fn ends_word(rest: &str) -> bool {
    rest.chars().next().is_none_or(|c| {
        c.is_whitespace()
            || matches!(c, '(' | ')' | '{' | '}' | ';' | '$' | '*' | ',' | '!' | '?' | '\u{feff}' | '\x1a')
    })
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub pieces: PieceLetters,
    pub warnings: &'a Warnings,
}

impl Reader<'_> {
    /// The token at `start`, and its end. A letter is a glyph only `after_move`.
    #[inline(always)]
    pub fn token(&self, start: usize, after_move: bool) -> Result<(Nonstandard, usize), Fault> {
        let text = self.text.get(start..).unwrap_or_default();
        if let Some((san, len)) = self.move_with_other_letter(text) {
            if self.pieces == PieceLetters::English && !text.as_bytes()[0].is_ascii() {
                self.warnings.read_as(Code::NonstandardMove, start..start + len, Reading::Move(san));
            }
            return Ok((Nonstandard::Move(san), start + len));
        }
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if let ([b'1'..=b'9', ..], [b' ', b'A'..=b'z', ..]) = text.as_bytes().split_at(digits) {
            return Ok((Nonstandard::Number { has_period: false }, start + digits));
        }
        self.rare_token(start, digits, after_move)
    }

    /// The slow path of `token`, for text that few files have on every move. `digits` counts its leading digits.
    #[inline(never)]
    fn rare_token(&self, start: usize, digits: usize, after_move: bool) -> Result<(Nonstandard, usize), Fault> {
        let text = self.text.get(start..).unwrap_or_default();
        if let Some((outcome, end)) = result_at(self.text.as_bytes(), start) {
            if self.text.get(start..end) != Some(outcome.as_str()) {
                self.warnings.read_as(Code::NonstandardSymbol, start..end, Reading::Text(outcome.as_str()));
            } else if outcome != Outcome::Unknown && is_glued(self.text.as_bytes(), start) {
                self.warnings.quoting(Code::NonstandardSymbol, start..end, "needs a space before it");
            }
            return Ok((Nonstandard::Result(outcome), end));
        }
        let end_of = |rest: &str| self.text.len() - rest.len();
        match text.chars().next().unwrap_or_default() {
            '$' => return Err(self.bad_numeric_glyph(start)),
            '{' => {
                return Err(Problem::new(
                    Code::UnclosedComment,
                    start..start + 1,
                    "the comment that opens at `{` is never closed",
                )
                .hint("add the `}`"));
            }
            '.' => return Ok((Nonstandard::Filler, end_of(text.trim_start_matches('.')))),
            '\x0b' | '\x0c' | '\x1a' | '\u{feff}' => return Ok((Nonstandard::Space, end_of(skip_char(text)))),
            c if c.is_whitespace() || matches!(c, '…' | ',' | '\u{200b}') => {
                let end = end_of(skip_char(text));
                self.warnings.read_as(
                    Code::NonstandardSymbol,
                    start..end,
                    Reading::Text(if c == '…' { "..." } else { " " }),
                );
                return Ok((Nonstandard::Filler, end));
            }
            _ => {}
        }
        if let Some((glyph, rest)) =
            strip_glyph(text).filter(|(glyph, _)| after_move || !matches!(glyph, Glyph::Letter(_)))
        {
            let (Glyph::Symbol(number) | Glyph::Letter(number)) = glyph;
            self.warnings.read_as(Code::NonstandardSymbol, start..end_of(rest), Reading::Nag(Nag::new(number)));
            return Ok((Nonstandard::Nag(Nag::new(number)), end_of(rest)));
        }
        let after_digits = &text[digits..];
        if digits > 0 && after_digits.starts_with(['.', '…']) {
            let number = if digits <= 3 { Nonstandard::MoveNumber } else { Nonstandard::Number { has_period: true } };
            return Ok((number, end_of(after_digits.trim_start_matches('.'))));
        }
        if let Some((san, rest)) = self.marked_move(text) {
            let span = start..end_of(rest.trim_start_matches('.'));
            let (spelled, len) = san.spell();
            let is_respelled = self.text.as_bytes()[span.clone()] != spelled[..len];
            if is_respelled && (self.pieces == PieceLetters::English || rest.starts_with('.')) {
                self.warnings.read_as(Code::NonstandardMove, span.clone(), Reading::Move(san));
            }
            return Ok((Nonstandard::Move(san), span.end));
        }
        if digits > 0 && (ends_word(after_digits) || self.marked_move(after_digits).is_some()) {
            let has_period = digits <= 3 && after_digits.trim_start_matches(' ').starts_with(['.', '…']);
            return Ok((
                if has_period { Nonstandard::MoveNumber } else { Nonstandard::Number { has_period } },
                start + digits,
            ));
        }
        let marks = strip_en_passant(text).unwrap_or(text).trim_start_matches(['+', '#']);
        if after_move && marks.len() < text.len() && ends_word(marks) {
            let span = start..end_of(marks);
            let fault = if text.starts_with(['+', '#']) { "stands apart from its move" } else { "is needless in SAN" };
            self.warnings.quoting(Code::NonstandardMove, span.clone(), fault);
            return Ok((Nonstandard::Filler, span.end));
        }
        Err(self.unexpected(start))
    }

    /// Whether an evaluation symbol starts here.
    #[inline]
    pub fn is_at_symbol(&self, start: usize) -> bool {
        self.text.get(start..).and_then(strip_glyph).is_some()
    }

    /// A move that would be plain with an English letter for its figurine or its language's own, and its length.
    #[inline(always)]
    fn move_with_other_letter(&self, text: &str) -> Option<(San, usize)> {
        let (role, rest) = self.pieces.strip_role(text).filter(|&(role, _)| role != Role::Pawn)?;
        let word = (u64::from_le_bytes(word_at(rest.as_bytes(), 0)) << 8 | role.letter() as u64).to_le_bytes();
        let (san, len) = plain_san::decode(word, &ENDS_MOVE).filter(|(san, _)| !san.is_drop())?;
        Some((san, text.len() - rest.len() + len - 1))
    }

    /// A move with its check mark, if it ends at a boundary: `Sf3` must never be read as `f3`.
    fn marked_move<'t>(&self, text: &'t str) -> Option<(San, &'t str)> {
        let (san, rest) = strip_any_move(text, self.pieces)?;
        let ends_move = |rest: &str| {
            ends_word(rest.trim_start_matches('.'))
                || strip_glyph(rest).is_some_and(|(_, rest)| ends_word(rest) || strip_glyph(rest).is_some())
                || result_at(text.as_bytes(), text.len() - rest.len()).is_some()
        };
        if ends_word(rest) || ends_move(rest) {
            return Some((san, rest));
        }
        let mut readings = check_marks(rest).map(|(suffix, rest)| (san.marked(suffix), rest));
        readings.find(|(san, rest)| ends_move(rest) || san.is_check() && rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// The error for digits that cannot be a move number.
    #[cold]
    pub fn stray_number(&self, span: Span) -> Fault {
        let digits = &self.text.as_bytes()[span.clone()];
        let is_numeric_move = matches!(digits.len(), 4 | 5) && digits.iter().all(|digit| (b'1'..=b'8').contains(digit));
        let message = format!("{} is neither a move nor the number of this one", self.quote(&span));
        Problem::new(Code::UnexpectedText, span, message).hint(if is_numeric_move {
            "ICCF numeric notation is not read: write 5254 as e2e4"
        } else {
            "mend it, or put it in a {comment}"
        })
    }

    #[cold]
    fn bad_numeric_glyph(&self, start: usize) -> Fault {
        let span = start..start + 1 + self.text[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let message = format!("{} is not a NAG", self.quote(&span));
        Problem::new(Code::UnexpectedText, span, message).hint("a NAG is $0 to $255")
    }

    #[cold]
    fn unexpected(&self, start: usize) -> Fault {
        let text = self.text.get(start..).unwrap_or_default();
        let word = skip_char(text).char_indices().take(80).find(|&(_, c)| c.is_whitespace() || "(){}[".contains(c));
        let len = word.map_or_else(
            || text.chars().take(80).map(char::len_utf8).sum(),
            |(len, _)| text.len() - skip_char(text).len() + len,
        );
        let (word, span) = (&text[..len], start..start + len);
        let message = |what: &str| Problem::new(Code::UnexpectedText, span.clone(), format!("{} {what}", quoted(word)));
        let capital: String =
            word.chars().take(1).flat_map(char::to_uppercase).chain(skip_char(word).chars()).collect();
        if word.starts_with('}') {
            message("closes no comment").hint("a comment cannot hold `}`")
        } else if word.contains(char::is_control) {
            message("is binary data, not a move")
        } else if capital != word && self.marked_move(&capital).is_some() {
            message("is not a move").hint(format!("piece letters are capitals: write {capital}"))
        } else {
            message("is not a move").hint("mend it, or put it in a {comment}")
        }
    }

    fn quote(&self, span: &Span) -> String {
        quoted(self.text.get(span.clone()).unwrap_or_default())
    }
}

fn skip_char(text: &str) -> &str {
    let mut chars = text.chars();
    chars.next();
    chars.as_str()
}
