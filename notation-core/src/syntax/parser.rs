//! Recursive descent over one game's movetext. Each function is one rule of the grammar.

use super::Reading;
use super::bulk::{BulkEnd, BulkMoves, Pacing};
use super::lexer::{Token, Tokens};
use super::nonstandard::{self, Nonstandard};
use super::numbering::Numbering;
use super::result::standard_closing_result;
use super::{Parsed, Problem, Sink, Warnings, abandons_variation};
use crate::chess::PieceLetters;
use crate::chess::spelling::strip_en_passant;
use crate::code::Code;
use crate::simd::InstructionSet;
use crate::stack::descend;
use crate::text::Span;
use crate::values::{Nag, Outcome};

/// No tree is nested deeper, so that every recursion over one fits a thread's stack.
pub(crate) const DEPTH_CEILING: usize = 1000;

/// The options that change how movetext is read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParseOptions {
    pub pieces: PieceLetters,
    pub max_depth: usize,
}

/// More NAGs than this before a line's first move are an error, since each is held until the move comes.
const MOST_EARLY_NAGS: usize = 256;

/// The text to parse.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    /// The whole game, to which spans refer.
    pub text: &'a str,
    pub start: usize,
    /// A Result tag such as `0-0`, which is no standard result but may end the movetext as one does.
    pub other_result: Option<&'a str>,
}

/// What ended a line.
enum LineEnd {
    Result(Outcome),
    RightParen,
    EndOfText,
}

/// What a line has held so far.
#[derive(Default)]
struct LineState {
    has_move: bool,
    /// The plies from the start of the game to here.
    plies: u64,
    /// Whether a move number has come, and its move has not.
    is_numbered: bool,
    /// The last number since the last move, if it had to be checked against the count of moves.
    doubtful_number: Option<Span>,
    /// NAGs that came before the first move, which they are taken to describe.
    early_nags: Vec<(Nag, Span)>,
    bulk: Pacing,
}

struct Parser<'a, S> {
    nonstandard: nonstandard::Reader<'a>,
    other_result: Option<&'a str>,
    /// A standard result that ends the text, and its start, or else `usize::MAX`.
    closing_result: (Outcome, usize),
    start: usize,
    numbering: Numbering,
    max_depth: usize,
    sink: &'a mut S,
}

/// Parses a movetext, and gives the result that ends it, if there is one.
#[inline]
pub(crate) fn parse<S: Sink>(
    input: Input<'_>,
    parse_options: ParseOptions,
    warnings: &Warnings,
    sink: &mut S,
) -> Parsed<Option<Outcome>> {
    let Input { text, start, other_result } = input;
    let (nonstandard, numbering) =
        (nonstandard::Reader { text, pieces: parse_options.pieces, warnings }, Numbering::new(start));
    let closing_result = standard_closing_result(text.as_bytes()).unwrap_or((Outcome::Unknown, usize::MAX));
    let max_depth = parse_options.max_depth;
    Parser { nonstandard, other_result, closing_result, start, numbering, max_depth, sink }.movetext(start)
}

impl<'a, S: Sink> Parser<'a, S> {
    /// `movetext = line [ result { comment } ]`
    fn movetext(&mut self, start: usize) -> Parsed<Option<Outcome>> {
        // Without the blank line before it, the first `1.` does not end the bulk pass.
        let blank =
            self.nonstandard.text.as_bytes()[start..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        match self.line(start + blank, 0, 0)? {
            (LineEnd::Result(outcome), end) => {
                self.sink.result();
                if end < self.nonstandard.text.len() {
                    self.closing_comments(end)?;
                }
                Ok(Some(outcome))
            }
            (LineEnd::RightParen, end) => {
                Err(Problem::new(Code::MisplacedVariation, end - 1..end, "`)` closes no variation").into())
            }
            (LineEnd::EndOfText, _) => Ok(None),
        }
    }

    /// `line = moves { variation moves }`
    fn line(&mut self, start: usize, plies: u64, depth: usize) -> Parsed<(LineEnd, usize)> {
        let (mut state, mut next) = (LineState { plies, ..LineState::default() }, start);
        let ending = loop {
            match self.moves(next, &mut state, depth)? {
                (None, open) => next = self.variation(open, &state, depth + 1)?,
                (Some(ending), end) => break (ending, end),
            }
        };
        if !state.has_move {
            self.moveless(&state, start, depth);
        }
        Ok(ending)
    }

    /// `moves = { move-number | move | nag | comment }`
    ///
    /// Gives the end of the line, or the place of a `(`. It is apart from `line` to keep the recursion's frames small.
    #[inline(never)]
    fn moves(&mut self, start: usize, state: &mut LineState, depth: usize) -> Parsed<(Option<LineEnd>, usize)> {
        // After an opening comment, a `1.` that starts a line would end the bulk pass at once.
        let is_at_comment = !state.has_move && self.nonstandard.text.as_bytes().get(start) == Some(&b'{');
        let start = if is_at_comment { start } else { self.take_bulk(start, state, depth) };
        let mut tokens = self.tokens_from(start);
        let english = self.nonstandard.pieces == PieceLetters::English;
        loop {
            let number = tokens.move_number();
            if let Some(span) = number.clone() {
                self.move_number(span, state, depth)?;
            }
            if let Some((san, span)) = tokens.plain_move(english) {
                self.sink.san_as_printed(san, span.clone(), depth)?;
                self.moved(state, 1, depth);
                if self.may_take_bulk(span.end, state, depth) {
                    let end = self.take_bulk(span.end, state, depth);
                    tokens = self.tokens_from(end);
                }
                if let Some(span) = tokens.comment() {
                    self.sink.comment(span.start + 1..span.end - 1, depth);
                }
                continue;
            }
            if tokens.space() || number.is_some() {
                continue;
            }
            if tokens.is_at(self.closing_result.1) && depth == 0 {
                return Ok((Some(LineEnd::Result(self.closing_result.0)), self.nonstandard.text.len()));
            }
            let Some((token, span)) = tokens.word_start().map(|start| (None, start..start)).or_else(|| tokens.next())
            else {
                return Ok((Some(LineEnd::EndOfText), self.nonstandard.text.len()));
            };
            match token {
                Some(Token::Glyph(nag) | Token::Nag(nag)) => self.nag(nag, span, state, depth)?,
                Some(Token::Comment) => self.sink.comment(span.start + 1..span.end - 1, depth),
                Some(Token::LineComment) => self.sink.comment(span.start + 1..span.end, depth),
                Some(Token::EscapeLine) => self.sink.escape_line(span),
                Some(Token::LeftParen) if !self.is_en_passant(span.start) => return Ok((None, span.start)),
                Some(Token::RightParen) => return Ok((Some(LineEnd::RightParen), span.start + 1)),
                Some(Token::Result(outcome)) => {
                    if self.result(span.clone(), depth) {
                        return Ok((Some(LineEnd::Result(outcome)), span.end));
                    }
                }
                Some(Token::MoveNumber | Token::Move(_) | Token::LeftParen) | None => {
                    match self.nonstandard_token(span.start, state, depth)? {
                        (Some(outcome), end) => return Ok((Some(LineEnd::Result(outcome)), end)),
                        (None, end) => tokens = self.tokens_from(end),
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn is_en_passant(&self, open: usize) -> bool {
        let text = &self.nonstandard.text[open..];
        text.starts_with("(e") && strip_en_passant(text).is_some()
    }

    #[inline(always)]
    fn may_take_bulk(&mut self, start: usize, state: &LineState, depth: usize) -> bool {
        self.sink.bare_moves().is_some()
            && depth == 0
            && state.bulk.allows(start, self.nonstandard.text.len())
            && self.nonstandard.pieces == PieceLetters::English
    }

    /// Takes in bulk whatever moves the sink allows, and gives where the tokens after them start.
    #[inline(always)]
    fn take_bulk(&mut self, start: usize, state: &mut LineState, depth: usize) -> usize {
        let may_take_bulk = self.may_take_bulk(start, state, depth) && state.doubtful_number.is_none();
        let Some(sans) = self.sink.bare_moves().filter(|_| may_take_bulk) else { return start };
        let (reader, known) = (&self.nonstandard, sans.len());
        let (result, max_depth) = (self.closing_result.1, self.max_depth);
        let bulk =
            BulkMoves { reader, start, result, follows_move: state.has_move && !state.is_numbered, max_depth, sans };
        let BulkEnd { end, stop, is_annotated } = bulk.take(InstructionSet::best());
        let moves = sans.len() - known;
        state.bulk.note(moves, end, stop);
        if moves > 0 {
            self.moved(state, moves as u64, depth);
        }
        if is_annotated {
            self.sink.skipped_annotations();
        }
        end
    }

    /// `variation = "(" line ")"`
    #[inline(never)]
    fn variation(&mut self, open: usize, outer: &LineState, depth: usize) -> Parsed<usize> {
        let fault = |code, message: String, hint| Err(Problem::new(code, open..open + 1, message).hint(hint).into());
        if !outer.has_move {
            let message = "the variation at `(` follows no move".into();
            return fault(Code::MisplacedVariation, message, "put it after the move that it replaces");
        }
        if depth > self.max_depth {
            let message = format!("variations are nested more than {} deep at `(`", self.max_depth);
            return fault(Code::TooDeep, message, "raise the limit with [[max_depth]]");
        }
        self.sink.enter_variation();
        let (LineEnd::RightParen, end) = descend(|| self.line(open + 1, outer.plies - 1, depth))? else {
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
    fn closing_comments(&mut self, start: usize) -> Parsed {
        let mut tokens = self.tokens_from(start);
        while let Some((token, span)) = tokens.next() {
            match token {
                Some(Token::Comment) => self.sink.comment(span.start + 1..span.end - 1, 0),
                Some(Token::LineComment) => self.sink.comment(span.start + 1..span.end, 0),
                _ => match self.nonstandard.token(span.start, false) {
                    Ok((Nonstandard::Space, end)) => tokens = self.tokens_from(end),
                    Err(fault) if fault.code == Code::UnclosedComment => return Err(fault.into()),
                    _ => {
                        let at = span.start..span.start;
                        return Err(
                            Problem::new(Code::UnexpectedText, at, "only comments may follow the result").into()
                        );
                    }
                },
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn nag(&mut self, nag: Nag, span: Span, state: &mut LineState, depth: usize) -> Parsed {
        if state.has_move {
            self.sink.nag(nag, depth);
        } else if state.early_nags.len() < MOST_EARLY_NAGS {
            state.early_nags.push((nag, span));
        } else {
            return Err(Problem::new(Code::UnexpectedText, span, "too many NAGs stand before any move").into());
        }
        Ok(())
    }

    /// Whether this result ends the game. If not, it is inside a variation.
    #[inline]
    fn result(&mut self, span: Span, depth: usize) -> bool {
        let ends_game = depth == 0 || abandons_variation(self.nonstandard.text.as_bytes(), span.start, span.end);
        if !ends_game && span.end < self.nonstandard.text.len() {
            self.keep_as_comment(span, depth, "a result inside a variation is kept as a comment");
        }
        ends_game
    }

    /// Takes text that is no standard token. Gives the result if it ends the game, and its end.
    #[inline(never)]
    fn nonstandard_token(
        &mut self,
        start: usize,
        state: &mut LineState,
        depth: usize,
    ) -> Parsed<(Option<Outcome>, usize)> {
        if let Some(end) = self.other_result_at(start).filter(|_| depth == 0 && !state.is_numbered) {
            return self.other_result(start..end, state).map(|()| (Some(Outcome::Unknown), end));
        }
        let (token, end) = self.nonstandard.token(start, state.has_move && !state.is_numbered)?;
        let span = start..end;
        match token {
            Nonstandard::Move(san) => {
                self.sink.san(san, span, depth)?;
                self.moved(state, 1, depth);
            }
            Nonstandard::MoveNumber => self.move_number(span, state, depth)?,
            Nonstandard::Number { has_period } => {
                let (text, follows_number) = (self.nonstandard.text, state.is_numbered);
                if follows_number || !self.numbering.fits(text, span.clone(), has_period, state.plies) {
                    return Err(self.nonstandard.stray_number(span).into());
                }
                self.move_number(span.clone(), state, depth)?;
                state.doubtful_number = Some(span);
            }
            Nonstandard::Nag(nag) => self.nag(nag, span, state, depth)?,
            Nonstandard::Result(outcome) => return Ok((self.result(span, depth).then_some(outcome), end)),
            Nonstandard::Space | Nonstandard::Filler => {}
        }
        Ok((None, end))
    }

    /// The end of the Result tag's own text, if it stands here with nothing but comments after it.
    fn other_result_at(&self, start: usize) -> Option<usize> {
        let rest = self.nonstandard.text[start..].strip_prefix(self.other_result?)?;
        let is_last = Tokens::new(rest, 0).all(|(token, _)| matches!(token, Some(Token::Comment | Token::LineComment)));
        is_last.then_some(self.nonstandard.text.len() - rest.len())
    }

    /// With no board, `0-0` at Black's turn cannot be told from castling in a game that spells castling so.
    fn other_result(&self, span: Span, state: &LineState) -> Parsed {
        let (text, word) = (self.nonstandard.text, &self.nonstandard.text[span.clone()]);
        if state.plies % 2 == 1 && word == "0-0" && text[self.start..span.start].contains(word) {
            let problem = Problem::new(Code::AmbiguousMove, span, "`0-0` may be castling or the result");
            return Err(problem.hint("write castling as O-O").into());
        }
        self.nonstandard.warnings.read_as(Code::NonstandardSymbol, span, Reading::Text("*"));
        Ok(())
    }

    /// A number that needed checking is a move number only if a move, and not another number, comes next.
    #[inline(always)]
    fn move_number(&mut self, span: Span, state: &mut LineState, depth: usize) -> Parsed {
        if let Some(doubtful) = state.doubtful_number.clone() {
            return Err(self.nonstandard.stray_number(doubtful).into());
        }
        if span.len() == 2 && state.plies >= 2 && depth == 0 {
            self.refuse_second_first_move(span.clone())?;
        }
        self.sink.move_number(span);
        state.is_numbered = true;
        Ok(())
    }

    /// A line that opens with `1.` is the next game, which must not pass for more moves of one with no result.
    #[inline(always)]
    fn refuse_second_first_move(&self, number: Span) -> Parsed {
        let text = self.nonstandard.text.as_bytes();
        if text[number.clone()] != *b"1." || !matches!(text[number.start - 1], b'\n' | b'\r') {
            return Ok(());
        }
        let problem = Problem::new(Code::UnexpectedText, number, "move 1 comes a second time");
        Err(problem.hint("if another game starts here, end the one before it with a result").into())
    }

    #[inline(always)]
    fn moved(&mut self, state: &mut LineState, moves: u64, depth: usize) {
        if !state.has_move {
            state.has_move = true;
            self.first_move(state, depth);
        }
        (state.is_numbered, state.doubtful_number) = (false, None);
        state.plies += moves;
    }

    #[inline(never)]
    fn first_move(&mut self, state: &mut LineState, depth: usize) {
        for (nag, span) in state.early_nags.drain(..) {
            self.nonstandard
                .warnings
                .warn(Code::MisplacedAnnotation, span, || format!("`{nag}` comes before its move"));
            self.sink.nag(nag, depth);
        }
    }

    #[cold]
    fn moveless(&mut self, state: &LineState, start: usize, depth: usize) {
        for (_, span) in &state.early_nags {
            self.keep_as_comment(span.clone(), depth, "a NAG with no move is kept as a comment");
        }
        if depth > 0 {
            self.nonstandard
                .warnings
                .warn(Code::MisplacedAnnotation, start - 1..start, || "the variation at `(` has no moves".into());
        }
    }

    fn keep_as_comment(&mut self, span: Span, depth: usize, message: &'static str) {
        self.nonstandard.warnings.fixed(Code::MisplacedAnnotation, span.clone(), message, "", None);
        self.sink.comment(span, depth);
    }

    #[inline]
    fn tokens_from(&self, start: usize) -> Tokens<'a> {
        Tokens::new(self.nonstandard.text, start)
    }
}
