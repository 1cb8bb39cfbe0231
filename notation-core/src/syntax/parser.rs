//! Recursive descent over one game's movetext. Each function is one rule of the grammar.

use logos::{Lexer, Logos};

use super::lexer::Token;
use super::loose::{self, Loose};
use super::skim::{Skim, Skimmed};
use super::{Note, Notes, Parsed, Sink, Span};
use crate::vector::Path;
use crate::{Code, Nag, Outcome, PieceLetters, Role};

/// The options that change how movetext is read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub pieces: PieceLetters,
    pub max_depth: usize,
}

/// What ended a line.
enum LineEnd {
    Result(Outcome),
    RightParen(usize),
    EndOfText,
}

/// What a line has held so far.
#[derive(Default)]
struct LineState {
    has_move: bool,
    /// Whether a move has come, and no move number since.
    after_move: bool,
    /// NAGs that came before the first move, which they are taken to describe.
    early_nags: Vec<(Nag, Span)>,
    /// No text is skimmed twice, or a long stretch with no move would take quadratic time.
    skimmed_to: usize,
}

struct Parser<'a, S> {
    loose: loose::Reader<'a>,
    max_depth: usize,
    sink: &'a mut S,
}

/// Parses `text` from `start`, and gives the result that ends it, if there is one.
#[inline]
pub(crate) fn parse<S: Sink>(
    text: &str,
    start: usize,
    dialect: Dialect,
    notes: &Notes,
    sink: &mut S,
) -> Parsed<Option<Outcome>> {
    let loose = loose::Reader { text, pieces: dialect.pieces, notes };
    Parser { loose, max_depth: dialect.max_depth, sink }.movetext(start)
}

impl<'a, S: Sink> Parser<'a, S> {
    /// `movetext = line [ result { comment } ]`
    fn movetext(&mut self, start: usize) -> Parsed<Option<Outcome>> {
        match self.line(start, 0)? {
            (LineEnd::Result(outcome), end) => {
                self.sink.result();
                self.closing_comments(end)?;
                Ok(Some(outcome))
            }
            (LineEnd::RightParen(at), end) => {
                Err(Note::new(Code::MisplacedVariation, at..end, "`)` closes no variation").into())
            }
            (LineEnd::EndOfText, _) => Ok(None),
        }
    }

    /// `line = { move-number | move | nag | comment | variation }`
    fn line(&mut self, start: usize, depth: usize) -> Parsed<(LineEnd, usize)> {
        let mut state = LineState::default();
        let mut tokens = self.skim(start, &mut state, depth);
        let english = self.loose.pieces == PieceLetters::English;
        let ending = loop {
            let Some(token) = tokens.next() else { break (LineEnd::EndOfText, tokens.span().end) };
            let span = tokens.span().start..tokens.extras.0;
            match token {
                Ok(Token::Move(san)) if english || san.role() == Some(Role::Pawn) => {
                    self.sink.san(san, span, depth)?;
                    self.moved(&mut state, depth);
                }
                Ok(Token::MoveNumber) => {
                    self.sink.move_number(span);
                    state.after_move = false;
                }
                Ok(Token::Comment) => self.sink.comment(span.start + 1..span.end - 1, depth),
                Ok(Token::LeftParen) => {
                    let end = self.variation(span.start, state.has_move, depth + 1)?;
                    tokens = self.skim(end, &mut state, depth);
                }
                Ok(Token::RightParen) => break (LineEnd::RightParen(span.start), span.start + 1),
                Ok(Token::Move(_)) | Err(()) => match self.loose_token(span.start, &mut state, depth)? {
                    (Some(outcome), end) => break (LineEnd::Result(outcome), end),
                    (None, end) => tokens = self.skim(end, &mut state, depth),
                },
            }
        };
        if !state.has_move {
            self.moveless(&state, start, depth);
        }
        Ok(ending)
    }

    /// Takes in bulk whatever moves the sink allows, and gives the tokens after them.
    #[inline(always)]
    fn skim(&mut self, start: usize, state: &mut LineState, depth: usize) -> Lexer<'a, Token> {
        let may_skim = depth == 0 && start >= state.skimmed_to && self.loose.pieces == PieceLetters::English;
        let Some(sans) = self.sink.bare_moves().filter(|_| may_skim) else { return self.tokens_from(start) };
        let Skimmed { end, stop } = Path::best().run(Skim { text: self.loose.text.as_bytes(), start, sans });
        state.skimmed_to = stop;
        if end > start {
            self.moved(state, depth);
        }
        self.tokens_from(end)
    }

    /// `variation = "(" line ")"`
    #[inline(never)]
    fn variation(&mut self, open: usize, follows_move: bool, depth: usize) -> Parsed<usize> {
        let fault = |code, message: String, hint| Err(Note::new(code, open..open + 1, message).hint(hint).into());
        if !follows_move {
            let message = "the variation at `(` follows no move".into();
            return fault(Code::MisplacedVariation, message, "put it after the move that it replaces");
        }
        if depth > self.max_depth {
            let message = format!("variations are nested more than {} deep at `(`", self.max_depth);
            return fault(Code::TooDeep, message, "raise the limit with --max-depth");
        }
        self.sink.enter_variation();
        let (LineEnd::RightParen(_), end) = self.line(open + 1, depth)? else {
            return fault(
                Code::UnclosedVariation,
                "the variation that opens at `(` is never closed".into(),
                "add the `)`",
            );
        };
        self.sink.leave_variation();
        Ok(end)
    }

    /// `{ comment }`
    fn closing_comments(&mut self, mut start: usize) -> Parsed {
        while start < self.loose.text.len() {
            let mut tokens = self.tokens_from(start);
            let Some(token) = tokens.next() else { break };
            let at = tokens.span().start;
            start = if token == Ok(Token::Comment) {
                self.sink.comment(at + 1..tokens.extras.0 - 1, 0);
                tokens.extras.0
            } else {
                match self.loose.token(at, false) {
                    Ok((Loose::LineComment, end)) => self.line_comment(at..end, 0),
                    Ok((Loose::Filler, end)) => end,
                    Err(fault) if fault.code == Code::UnclosedComment => return Err(fault.into()),
                    _ => {
                        return Err(
                            Note::new(Code::UnexpectedText, at..at, "only comments may follow the result").into()
                        );
                    }
                }
            };
        }
        Ok(())
    }

    /// Takes a token that the quick lexer refused. Gives the result if it ends the game, and its end.
    #[inline(never)]
    fn loose_token(&mut self, start: usize, state: &mut LineState, depth: usize) -> Parsed<(Option<Outcome>, usize)> {
        let (token, end) = self.loose.token(start, state.after_move)?;
        let span = start..end;
        match token {
            Loose::Move(san) => {
                self.sink.san(san, span, depth)?;
                self.moved(state, depth);
            }
            Loose::MoveNumber => {
                self.sink.move_number(span);
                state.after_move = false;
            }
            Loose::Nag(nag) if state.has_move => self.sink.nag(nag, depth),
            Loose::Nag(nag) => state.early_nags.push((nag, span)),
            Loose::LineComment => _ = self.line_comment(span, depth),
            Loose::EscapeLine => self.sink.escape_line(span),
            Loose::Result(outcome) if depth == 0 => return Ok((Some(outcome), end)),
            Loose::Result(_) => {
                if end < self.loose.text.len() {
                    self.keep_as_comment(span, depth, "a result inside a variation is kept as a comment");
                }
            }
            Loose::Filler => {}
        }
        Ok((None, end))
    }

    #[inline(always)]
    fn moved(&mut self, state: &mut LineState, depth: usize) {
        if !state.has_move {
            state.has_move = true;
            self.first_move(state, depth);
        }
        state.after_move = true;
    }

    #[inline(never)]
    fn first_move(&mut self, state: &mut LineState, depth: usize) {
        for (nag, span) in state.early_nags.drain(..) {
            self.loose.notes.warn(Code::MisplacedAnnotation, span, || format!("`{nag}` comes before its move"));
            self.sink.nag(nag, depth);
        }
    }

    #[cold]
    fn moveless(&mut self, state: &LineState, start: usize, depth: usize) {
        for (_, span) in &state.early_nags {
            self.keep_as_comment(span.clone(), depth, "a NAG with no move is kept as a comment");
        }
        if depth > 0 {
            self.loose
                .notes
                .warn(Code::MisplacedAnnotation, start - 1..start, || "the variation at `(` has no moves".into());
        }
    }

    fn keep_as_comment(&mut self, span: Span, depth: usize, message: &str) {
        self.loose.notes.warn(Code::MisplacedAnnotation, span.clone(), || message.into());
        self.sink.comment(span, depth);
    }

    fn line_comment(&mut self, span: Span, depth: usize) -> usize {
        self.sink.comment(span.start + 1..span.end, depth);
        span.end
    }

    #[inline]
    fn tokens_from(&self, start: usize) -> Lexer<'a, Token> {
        let mut tokens = Token::lexer(self.loose.text.as_bytes());
        tokens.bump(start);
        tokens
    }
}
