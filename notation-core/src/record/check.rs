//! The linter.

use std::fmt::Display;
use std::str::FromStr;

use super::plies::read_annotations;
use super::{Record, span};
use crate::syntax::{Fault, Notes, Parsed, Sink, Span};
use crate::text::quoted;
use crate::{Code, Date, Diagnostic, Eco, Ending, Outcome, Position, San, Severity, TimeControl, is_unknown};

/// Counts the main line and reads the commands in comments.
struct Audit<'a> {
    text: &'a str,
    notes: &'a Notes,
    plies: usize,
}

impl Sink for Audit<'_> {
    #[inline]
    fn san(&mut self, _: San, _: Span, depth: usize) -> Parsed {
        self.plies += usize::from(depth == 0);
        Ok(())
    }

    #[inline]
    fn comment(&mut self, span: Span, _: usize) {
        self.notes.inspect_comment(self.text, span.clone());
        read_annotations(self.text, span, self.notes, &mut None, &mut None);
    }
}

impl Record<'_> {
    /// Every warning about this game and its first error, in order. All variations are played.
    pub fn check(&self) -> Vec<Diagnostic> {
        self.findings(false)
    }

    /// As [`check`](Record::check), but the game is also held to export format and to the conventions
    /// of the Seven Tag Roster, and every finding is an error.
    pub fn check_strict(&self) -> Vec<Diagnostic> {
        self.findings(true)
    }

    fn findings(&self, strict: bool) -> Vec<Diagnostic> {
        let fault = self.audit().err();
        if strict {
            self.hold_to_export_format();
        }
        let mut findings =
            self.locate_all(&self.notes.sorted(self.text), if strict { Severity::Error } else { Severity::Warning });
        if let Some(error) = fault.map(|fault| self.locate(&fault, Severity::Error)) {
            // The game's end is not known once it is broken.
            findings.retain(|finding| finding.code() != Code::MissingResult);
            let place = |finding: &Diagnostic| (finding.line(), finding.column());
            findings.insert(findings.partition_point(|finding| place(finding) <= place(&error)), error);
        }
        for finding in findings.iter_mut().filter(|finding| finding.code() == Code::UnsupportedVariant) {
            finding.0.severity = Severity::Warning;
        }
        findings
    }

    fn audit(&self) -> Result<(), Fault> {
        let start = self.setup();
        self.standard_tags(start.as_ref().ok().and_then(Option::as_ref));
        self.check_layout();
        self.check_values();

        let mut audit = Audit { text: self.text, notes: self.notes, plies: 0 };
        let (terminator, end) = match start? {
            Some(start) => self.replay(start, true, &mut audit).map(|(terminator, end)| (terminator, Some(end)))?,
            None => {
                self.notes.push(*self.unplayed_variant());
                match self.parse(&mut audit) {
                    // A variant may have pieces and squares of its own.
                    Err(fault) if fault.code == Code::UnexpectedText => return Ok(()),
                    parsed => (parsed?, None),
                }
            }
        };
        self.note_result_mismatch(terminator);
        end.inspect(|end| self.check_ending(end));
        self.check_ply_count(audit.plies);
        Ok(())
    }

    fn check_layout(&self) {
        let warn = |place, message: &str| self.notes.warn(Code::Layout, place, || message.into());
        if self.tags.is_empty() {
            warn(0..0, "the game has no tags");
        } else if self.place.column > 0 {
            warn(0..1, "the game's `[` does not start its line");
        }
        let shares_line = |pair: &&[_; 2]| {
            let [first, second]: &[crate::split::TagSpan; 2] = pair;
            !self.text.as_bytes()[span((first.end, second.start))].iter().any(|byte| matches!(byte, b'\n' | b'\r'))
        };
        if let Some([_, second]) = self.tags.windows(2).filter_map(<[_]>::first_chunk).find(shares_line) {
            warn(span((second.start, second.end)), "several tags share a line");
        }
    }

    fn check_values(&self) {
        for (index, (name, _)) in self.tags().enumerate() {
            let is_one_of = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
            if is_one_of(&["Date", "UTCDate", "EventDate"]) {
                self.check_value::<Date>(index, true);
            } else if is_one_of(&["WhiteElo", "BlackElo", "PlyCount"]) {
                self.check_number(index);
            } else if is_one_of(&["Result"]) {
                self.check_value::<Outcome>(index, true);
            } else if is_one_of(&["TimeControl"]) {
                self.check_value::<TimeControl>(index, false);
            } else if is_one_of(&["ECO"]) {
                self.check_value::<Eco>(index, false);
            }
        }
    }

    fn check_value<T: FromStr<Err: Display> + Display>(&self, index: usize, has_one_spelling: bool) {
        let (name, value) = (self.name_at(index), self.value_at(index));
        match value.parse::<T>() {
            _ if is_unknown(value) => {}
            Ok(parsed) if has_one_spelling => self.note_respelled(index, &parsed.to_string()),
            Ok(_) => {}
            Err(error) => self.notes.warn(Code::BadValue, self.value_span(index), || format!("tag {name}: {error}")),
        }
    }

    fn check_number(&self, index: usize) {
        let (name, value) = (self.name_at(index), self.value_at(index));
        match value.trim().parse::<u32>() {
            Ok(_) if value.starts_with(|c| ('1'..='9').contains(&c)) && value.trim() == value => {}
            Ok(number) => self.note_respelled(index, &number.to_string()),
            Err(_) if is_unknown(value) => {}
            Err(_) => self.notes.warn(Code::BadValue, self.value_span(index), || {
                format!("tag {name}: {} is not a whole number", quoted(value))
            }),
        }
    }

    fn check_ending(&self, end: &Position) {
        let (ending, winner) = match end.ending() {
            Some(Ending::Checkmate) => (Ending::Checkmate, Some(!end.turn())),
            Some(Ending::Stalemate) => (Ending::Stalemate, None),
            _ => return,
        };
        let outcome = self.outcome();
        if outcome != Outcome::Unknown && outcome.winner() != winner {
            let place = self.find_tag("Result").map_or(0..0, |index| self.value_span(index));
            let message = || format!("the result is `{outcome}`, but the game ends with {} in {ending}", end.turn());
            self.notes.warn(Code::ResultMismatch, place, message);
        }
    }

    fn check_ply_count(&self, plies: usize) {
        let Some(index) = self.find_tag("PlyCount") else { return };
        if let Some(claimed) = self.value_at(index).trim().parse().ok().filter(|&claimed: &usize| claimed != plies) {
            let message = || format!("PlyCount is `{claimed}`, but the main line has {plies}");
            self.notes.warn(Code::WrongPlyCount, self.value_span(index), message);
        }
    }
}
