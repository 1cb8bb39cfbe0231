//! Claims the cells that hold moves. They must agree on the main line, and their notes are joined.

use std::borrow::Cow;

use notation_core::__private::assemble::{parse_moves, parse_movetext};
use notation_core::__private::bridge::quoted;
use notation_core::__private::delimited::is_missing;
use notation_core::{
    Code, Comment, Diagnostic, Entry, Game, Line, Movetext, Node, Outcome, Severity, Variant, is_unknown,
};

use super::{Claim, Draft};
use crate::read::columns::Role;
use crate::read::row::{from_column, in_column};

/// A longer text is left to the parser of movetext, which measures a game before it builds one.
const MOST_LIST_BYTES: usize = 1 << 20;

impl<'a> Draft<'a> {
    /// Takes one game of PGN. Text before or after it becomes comments.
    pub(super) fn claim_pgn(&mut self, claim: Claim<'a>) -> Result<(), Diagnostic> {
        let (name, text) = (&claim.name, claim.cell.text());
        let in_cell = |error| from_column(name, &error);
        if is_missing(&text) || is_unknown(&text) {
            return Ok(());
        }
        let mut reader = self.context.limits.for_pgn().from_reader(text.as_bytes());
        let (mut found, mut before, mut after) = (None, String::new(), String::new());
        while let Some(entry) = reader.next_entry() {
            match entry.map_err(in_cell)? {
                Entry::Game(_) if found.is_some() => {
                    return Err(in_cell(Diagnostic::new(Code::GameCount, "the text holds more than one game")));
                }
                Entry::Game(record) if record.tags().len() == 0 => {
                    found = Some(self.parse(record.text()).map_err(in_cell)?)
                }
                Entry::Game(record) => {
                    let game = record.to_game().map_err(in_cell)?;
                    record.warnings().into_iter().for_each(|warning| self.context.warn(in_cell(warning)));
                    self.escape_lines.extend_from_slice(game.escape_lines());
                    let (tags, movetext) = game.into_parts();
                    if std::mem::replace(&mut self.has_own_start, true) {
                        tags.overruled()
                            .chain(tags.iter())
                            .try_for_each(|(tag, value)| self.add_tag(name, tag, value))?;
                    } else {
                        self.tags = tags;
                    }
                    found = Some(movetext);
                }
                Entry::Text(passage) | Entry::Unreadable(passage) => {
                    if let Some(error) = passage.diagnostic().filter(|found| found.severity() == Severity::Error) {
                        return Err(from_column(name, error));
                    }
                    (if found.is_none() { &mut before } else { &mut after }).extend([&*passage.to_text(), "\n"]);
                }
            }
        }
        drop(reader);
        let Some(movetext) = found else { return self.claim_moves(claim) };
        let (ending, mut line) = (movetext.outcome(), movetext.into_line());
        let comment = |text: String| Some(Comment::from(text)).filter(|comment| !comment.as_str().is_empty());
        line.comments_mut().splice(..0, comment(before));
        line.comments_after_mut().extend(comment(after));
        self.add_line(claim.name.clone(), line, ending)
    }

    pub(super) fn claim_moves(&mut self, claim: Claim<'a>) -> Result<(), Diagnostic> {
        let (name, cell) = (&claim.name, &claim.cell);
        if cell.as_str().is_some_and(|text| is_unknown(text) || is_missing(text)) {
            return Ok(());
        }
        let movetext = match cell.as_str() {
            Some(text) if claim.meaning.role <= Role::Movetext || text.len() > MOST_LIST_BYTES => self.parse(text),
            _ => {
                let has_gap = || cell.as_str().is_none() && cell.items().any(|item| item.is_none_or(is_unknown));
                parse_moves(cell.items(), || (!has_gap()).then(|| self.parse(&cell.text())))
                    .map(Option::unwrap_or_default)
            }
        };
        let movetext = movetext.map_err(|error| from_column(name, &error))?;
        // A sheet of results gives the length of the game here, which the parser takes for a move number.
        if movetext == Movetext::default() && cell.text().contains(|c: char| c.is_ascii_digit()) {
            return self.keep_claim(&claim);
        }
        let ending = movetext.outcome();
        self.add_line(claim.name, movetext.into_line(), ending)
    }

    /// Parses movetext within the limits on a game.
    pub fn parse(&mut self, text: &str) -> Result<Movetext, Diagnostic> {
        let (movetext, escape_lines) = parse_movetext(text, &self.context.limits.for_pgn())?;
        self.context.limits.check(0, movetext.line().nodes().len())?;
        // Read under its Variant tag, a game whose sides do not move in turn is refused.
        if let Some(variant) = self.tags.get("Variant").filter(|name| name.parse::<Variant>().is_err())
            && self.start()?.is_none()
        {
            format!("[Variant \"{}\"]\n\n{text}", variant.replace(['"', '\\'], "")).parse::<Game>()?;
        }
        self.escape_lines.extend(escape_lines);
        Ok(movetext)
    }

    fn add_line(&mut self, column: Cow<'a, str>, mut other: Line, ending: Outcome) -> Result<(), Diagnostic> {
        if self.ending == Outcome::Unknown {
            self.ending = ending;
        } else if ![Outcome::Unknown, self.ending].contains(&ending) {
            self.add_default_tag("Result", self.ending.as_str())?;
            self.add_tag(&column, "Result", ending.as_str())?;
        }
        if self.line.nodes().is_empty() {
            std::mem::swap(self.line.nodes_mut(), other.nodes_mut());
            self.line_column = column;
        } else if let Some(ply) = self.first_difference(other.nodes())? {
            let error = in_column(&column, format_args!("ply {ply} is not as in {}", quoted(&self.line_column)));
            return Err(error.with_hint("mend the column that is out of date, or leave it out"));
        }
        let (first, last) = (
            lacking(self.line.comments(), other.comments()),
            lacking(self.line.comments_after(), other.comments_after()),
        );
        self.line.comments_mut().extend(first);
        self.line.comments_after_mut().extend(last);
        self.line.nodes_mut().iter_mut().zip(other.nodes()).try_for_each(|(own, other)| add_notes(own, other))
    }

    /// The first ply at which other moves leave the line, however each is spelled.
    fn first_difference(&self, others: &[Node]) -> Result<Option<usize>, Diagnostic> {
        let own = self.line.nodes();
        if others.is_empty() || own.iter().map(Node::san).eq(others.iter().map(Node::san)) {
            return Ok(None);
        }
        let mut position = self.start()?;
        for (ply, (own, other)) in (1..).zip(own.iter().zip(others)) {
            let is_same = match &mut position {
                Some(position) => match (position.resolve_san(other.san()), position.play_san(own.san())) {
                    (other, Ok(own)) => other.is_ok_and(|other| other == own),
                    // Playing the game reports the illegal move.
                    (_, Err(_)) => return Ok(None),
                },
                None => own.san() == other.san(),
            };
            if !is_same {
                return Ok(Some(ply));
            }
        }
        Ok((own.len() != others.len()).then(|| own.len().min(others.len()) + 1))
    }
}

fn add_notes(own: &mut Node, other: &Node) -> Result<(), Diagnostic> {
    lacking(own.nags(), other.nags()).into_iter().for_each(|nag| own.add_nag(nag));
    lacking(own.comments_before(), other.comments_before()).into_iter().for_each(|text| own.add_comment_before(text));
    lacking(own.comments(), other.comments()).into_iter().for_each(|comment| own.add_comment(comment));
    lacking(own.variations(), other.variations()).into_iter().try_for_each(|line| own.add_variation(line))
}

/// The items of `others` that `own` lacks. Each is sought only near its own place, which keeps the time linear.
fn lacking<T: PartialEq + Clone>(own: &[T], others: &[T]) -> Vec<T> {
    let is_near = |index: usize, item: &T| own.iter().skip(index.saturating_sub(8)).take(16).any(|own| own == item);
    others.iter().enumerate().filter(|&(index, item)| !is_near(index, item)).map(|(_, item)| item.clone()).collect()
}
