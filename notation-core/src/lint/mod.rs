//! The linter: everything that is wrong with a game.

mod boards;
mod export_format;
mod legal_part;
mod mend;

use std::fmt::Display;
use std::str::FromStr;

use self::boards::{add_fens, is_about_move};
use self::export_format::hold_to_export_format;
use crate::chess::{Ending, Position, San, Variant};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::main_line::plies::read_comment;
use crate::record::locate::{locate, locate_all};
use crate::record::parse::{parse, replay};
use crate::record::setup::{setup, setup_or_diagram, unplayed_variant};
use crate::record::tree::{standard_tags, warn_of_respelled, warn_of_result_mismatch};
use crate::record::{Record, span};
use crate::syntax::{Fault, Parsed, Sink, Warnings};
use crate::text::{Span, is_unknown, quoted};
use crate::values::{Date, Eco, Outcome, TimeControl, parse_rating};

/// Counts the main line and reads the commands in comments.
struct LintSink<'a> {
    text: &'a str,
    warnings: &'a Warnings,
    plies: usize,
}

impl Sink for LintSink<'_> {
    #[inline]
    fn san(&mut self, _: San, _: Span, depth: usize) -> Parsed {
        self.plies += usize::from(depth == 0);
        Ok(())
    }

    #[inline]
    fn comment(&mut self, span: Span, _: usize) {
        self.warnings.inspect_comment(self.text, span.clone());
        if holds_next_game(&self.text.as_bytes()[span.clone()]) {
            let (open, hint) = (span.start - 1..span.start, Some("if that is another game, add the `}` before it"));
            self.warnings.fixed(
                Code::UnclosedComment,
                open,
                "the comment holds a first move and another `{`",
                "",
                hint,
            );
        }
        read_comment(self.text, span, self.warnings, &mut Default::default());
    }
}

/// Whether a comment seems to run on into the next game, and to end with a comment of that one.
fn holds_next_game(comment: &[u8]) -> bool {
    memchr::memrchr(b'{', comment).is_some_and(|open| memchr::memmem::find(&comment[..open], b"\n1.").is_some())
}

impl Record<'_> {
    /// Every warning about this game and its first error, in order. All variations are played.
    ///
    /// A finding about a move has [the board before it](Diagnostic::fen), and an error has its likely
    /// [mends](Diagnostic::mends).
    pub fn check(&self) -> Vec<Diagnostic> {
        findings(self, false, &mut |_, _| true)
    }

    /// As [`check`](Record::check), but the game is also held to export format and to the conventions
    /// of the Seven Tag Roster, and every finding is an error. A line of FEN or EPD has neither.
    pub fn check_strict(&self) -> Vec<Diagnostic> {
        findings(self, true, &mut |_, _| true)
    }

    /// As [`check`](Record::check) or [`check_strict`](Record::check_strict), with only the findings that are wanted, and
    /// the error that breaks the game. `is_wanted` is asked once about each other finding, and so can count those that
    /// it refuses at almost no cost.
    ///
    /// ```
    /// let (mut reader, mut count) = (notation_core::Reader::new("1.e4 e5 2.Nf3 *".as_bytes()), 0);
    /// let first = reader.next_record().unwrap()?.check_only(true, |_, _| {
    ///     count += 1;
    ///     count == 1
    /// });
    /// assert!(first.len() == 1 && count > 2);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn check_only(&self, strict: bool, mut is_wanted: impl FnMut(Severity, Code) -> bool) -> Vec<Diagnostic> {
        findings(self, strict, &mut is_wanted)
    }
}

fn findings(record: &Record<'_>, strict: bool, is_wanted: &mut dyn FnMut(Severity, Code) -> bool) -> Vec<Diagnostic> {
    let fault = audit(record).err();
    if strict && !record.is_position() {
        hold_to_export_format(record);
    }
    let severity = if strict { Severity::Error } else { Severity::Warning };
    let warnings = record.problems(|code| match code {
        // The standard allows any comment, so a guess that one is unclosed must not fail a strict check.
        Code::UnclosedComment if strict => false,
        // The game's end is not known once it is broken.
        Code::MissingResult if fault.is_some() => false,
        Code::UnsupportedVariant => is_wanted(Severity::Warning, code),
        _ => is_wanted(severity, code),
    });
    let mut findings = locate_all(record, &warnings, severity);
    let start = || setup(&Record { warnings: &Warnings::default(), ..*record }).ok().flatten();
    if let Some(start) = warnings.iter().any(is_about_move).then(start).flatten() {
        add_fens(record, &start, &warnings, &mut findings);
    }
    if let Some(fault) = fault {
        let mut error = locate(record, &fault, Severity::Error);
        if let Some(start) = start() {
            error = mend::explain(record, &start, &fault, error);
        }
        let place = |finding: &Diagnostic| (finding.line(), finding.column());
        findings.insert(findings.partition_point(|finding| place(finding) <= place(&error)), error);
    }
    for finding in findings.iter_mut().filter(|finding| finding.code() == Code::UnsupportedVariant) {
        finding.0.severity = Severity::Warning;
    }
    findings
}

fn audit(record: &Record<'_>) -> Result<(), Fault> {
    let start = setup_or_diagram(record);
    standard_tags(record, start.as_ref().ok().and_then(Option::as_ref));
    if record.is_position() {
        match &start {
            Ok(Some(position)) => record.check_operations(position),
            Ok(None) if record.variant().is_none() => record.warnings.push(*unplayed_variant(record)),
            _ => {}
        }
        return start.map(drop);
    }
    check_layout(record);
    check_values(record);

    let mut audit = LintSink { text: record.decoded().text, warnings: record.warnings, plies: 0 };
    let (terminator, end) = match start? {
        Some(start) => replay(record, start, true, &mut audit).map(|(terminator, end)| (terminator, Some(end)))?,
        None => {
            if record.variant().is_none() {
                record.warnings.push(*unplayed_variant(record));
            }
            match parse(record, &mut audit) {
                // A variant may have pieces and squares of its own.
                Err(fault) if fault.code == Code::UnexpectedText => return Ok(()),
                parsed => (parsed?, None),
            }
        }
    };
    warn_of_result_mismatch(record, terminator);
    end.inspect(|end| check_ending(record, end));
    check_ply_count(record, audit.plies);
    Ok(())
}

fn check_layout(record: &Record<'_>) {
    let warn = |place, message: &str| record.warnings.warn(Code::Layout, place, || message.into());
    if record.draft.tags.is_empty() {
        warn(0..0, "the game has no tags");
    } else if record.place.column > 0 {
        warn(0..1, "the game's `[` does not start its line");
    }
    let shares_line = |pair: &&[_; 2]| {
        let [first, second]: &[crate::split::TagSpan; 2] = pair;
        !record.decoded().text.as_bytes()[span((first.end, second.start))]
            .iter()
            .any(|byte| matches!(byte, b'\n' | b'\r'))
    };
    if let Some([_, second]) = record.decoded().tags.windows(2).filter_map(<[_]>::first_chunk).find(shares_line) {
        warn(span((second.start, second.end)), "several tags share a line");
    }
}

fn check_values(record: &Record<'_>) {
    for (index, (name, _)) in record.tags().enumerate() {
        let is_one_of = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        if is_one_of(&["Date", "UTCDate", "EventDate"]) {
            check_value::<Date>(record, index, true);
        } else if is_one_of(&["WhiteElo", "BlackElo"]) {
            check_rating(record, index);
        } else if is_one_of(&["PlyCount"]) {
            check_number(record, index);
        } else if is_one_of(&["Result"]) {
            check_value::<Outcome>(record, index, true);
        } else if is_one_of(&["TimeControl"]) {
            check_value::<TimeControl>(record, index, false);
        } else if is_one_of(&["ECO"]) {
            check_value::<Eco>(record, index, false);
        }
    }
}

fn check_value<T: FromStr<Err: Display> + Display>(record: &Record<'_>, index: usize, has_one_spelling: bool) {
    let (name, value) = (record.name_at(index), record.value_at(index));
    match value.parse::<T>() {
        _ if is_unknown(value) => {}
        Ok(parsed) if has_one_spelling => warn_of_respelled(record, index, &parsed.to_string()),
        Ok(_) => {}
        Err(error) => record.warnings.warn(Code::BadValue, record.value_span(index), || format!("tag {name}: {error}")),
    }
}

fn check_rating(record: &Record<'_>, index: usize) {
    let name = record.name_at(index);
    match parse_rating(record.value_at(index)) {
        Ok(Some(rating)) => warn_of_respelled(record, index, itoa::Buffer::new().format(rating)),
        Ok(None) => {}
        Err(error) => record.warnings.warn(Code::BadValue, record.value_span(index), || format!("tag {name}: {error}")),
    }
}

fn check_number(record: &Record<'_>, index: usize) {
    let (name, value) = (record.name_at(index), record.value_at(index));
    match value.trim().parse::<u32>() {
        Ok(_) if value.starts_with(|c| ('1'..='9').contains(&c)) && value.trim() == value => {}
        Ok(number) => warn_of_respelled(record, index, &number.to_string()),
        Err(_) if is_unknown(value) => {}
        Err(_) => record.warnings.warn(Code::BadValue, record.value_span(index), || {
            format!("tag {name}: {} is not a whole number", quoted(value))
        }),
    }
}

fn check_ending(record: &Record<'_>, end: &Position) {
    let Some(ending @ (Ending::Checkmate | Ending::Stalemate | Ending::VariantEnd)) = end.ending() else { return };
    // FICS's Suicide moves as Antichess does, but gives a stalemate to the side with fewer pieces.
    let is_suicide = || record.tag("Variant").is_some_and(|name| name.to_ascii_lowercase().contains("suicide"));
    if ending == Ending::Stalemate && end.variant() == Variant::Antichess && is_suicide() {
        return;
    }
    let outcome = record.outcome();
    if outcome != Outcome::Unknown && outcome.winner() != end.winner() {
        let place = record.find_tag("Result").map_or(0..0, |index| record.value_span(index));
        let message = || {
            let how = match (ending, end.winner()) {
                (Ending::VariantEnd, Some(winner)) => format!("a win for {winner} by the rules of {}", end.variant()),
                (Ending::VariantEnd, None) => format!("a draw by the rules of {}", end.variant()),
                _ => format!("{} in {ending}", end.turn()),
            };
            format!("the result is `{outcome}`, but the game ends with {how}")
        };
        record.warnings.warn(Code::ResultMismatch, place, message);
    }
}

fn check_ply_count(record: &Record<'_>, plies: usize) {
    let Some(index) = record.find_tag("PlyCount") else { return };
    if let Some(claimed) = record.value_at(index).trim().parse().ok().filter(|&claimed: &usize| claimed != plies) {
        let message = || format!("PlyCount is `{claimed}`, but the main line has {plies}");
        record.warnings.warn(Code::WrongPlyCount, record.value_span(index), message);
    }
}
