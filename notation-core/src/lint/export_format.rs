//! What the standard asks of export format, beyond being readable.

mod spacing;

use self::spacing::{check_gap_after_game, check_gaps};
use crate::chess::San;
use crate::code::Code;
use crate::game::{EXPORT_WIDTH, ROSTER};
use crate::record::movetext::input;
use crate::record::{Record, span};
use crate::syntax::{self, Parsed, Sink, Warnings};
use crate::text::{Span, quoted};
use crate::values::{Date, Nag, Site};

/// The most characters in a tag's value.
const LONGEST_STRING: usize = 255;

/// Looks at how moves are numbered and glyphs are written.
struct ExportFormatSink<'a> {
    text: &'a str,
    warnings: &'a Warnings,
    /// For each open line, whether Black is to move.
    black_to_move: Vec<bool>,
    number: Option<Span>,
    /// Whether a comment or a variation has come since the last move.
    interrupted: bool,
    /// Whether a NAG has come since the last move. The standard can be read either way on whether Black's move then has its number.
    follows_nag: bool,
    /// The comments and `%` lines.
    notes: Vec<Span>,
}

impl Sink for ExportFormatSink<'_> {
    fn move_number(&mut self, span: Span) {
        self.number = Some(span);
    }

    fn san(&mut self, _: San, span: Span, _: usize) -> Parsed {
        let black = self.black_to_move.last_mut().is_some_and(|black| std::mem::replace(black, !*black));
        let periods = if black { "..." } else { "." };
        let complaint = match self.number.take() {
            None if !black || self.interrupted => Some("needs its move number"),
            Some(_) if black && !self.interrupted && !self.follows_nag => Some("needs no move number"),
            Some(number)
                if self.text[number.clone()].trim_start_matches(|c: char| c.is_ascii_digit()) != periods
                    || number.end == span.start =>
            {
                Some(if black {
                    "needs a number like `1... ` before it"
                } else {
                    "needs a number like `1. ` before it"
                })
            }
            _ if self.text[span.end..].starts_with(['!', '?']) => {
                Some("needs a NAG such as $1 in place of its `!` or `?`")
            }
            _ => None,
        };
        if let Some(complaint) = complaint {
            self.warnings.warn(Code::ExportFormat, span.clone(), || {
                format!("in export format, {} {complaint}", quoted(&self.text[span]))
            });
        }
        (self.interrupted, self.follows_nag) = (false, false);
        Ok(())
    }

    fn nag(&mut self, _: Nag, _: usize) {
        self.follows_nag = true;
    }

    fn escape_line(&mut self, span: Span) {
        self.notes.push(span);
    }

    fn comment(&mut self, span: Span, _: usize) {
        self.notes.push(span);
        self.interrupted = true;
    }

    fn enter_variation(&mut self) {
        self.black_to_move.push(self.black_to_move.last() == Some(&false));
        self.interrupted = true;
    }

    fn leave_variation(&mut self) {
        self.black_to_move.pop();
        self.interrupted = true;
    }
}

pub(crate) fn hold_to_export_format(record: &Record<'_>) {
    check_roster(record);
    check_tag_lines(record);
    check_tag_text(record);
    check_movetext_lines(record);
    let black_first = record.tag("FEN").is_some_and(|fen| fen.split_whitespace().nth(1) == Some("b"));
    let (text, warnings) = (record.decoded().text, record.warnings);
    let mut sink = ExportFormatSink {
        text,
        warnings,
        black_to_move: vec![black_first],
        number: None,
        interrupted: true,
        follows_nag: false,
        notes: Vec::new(),
    };
    // A fault in the movetext has been reported already.
    if syntax::parse(input(record), record.options.parse_options, warnings, &mut sink).is_ok() {
        check_gaps(record, gap_after_tags(record).end, &sink.notes);
        check_gap_after_game(record);
    }
}

/// The white space before the movetext, past any `%` lines that follow the tags.
fn gap_after_tags(record: &Record<'_>) -> Span {
    let mut rest = &record.decoded().text[record.decoded().movetext..];
    while let Some(line) = rest.strip_prefix("\n%").or_else(|| rest.strip_prefix("\r\n%")) {
        rest = &line[line.find(['\n', '\r']).unwrap_or(line.len())..];
    }
    record.decoded().text.len() - rest.len()..record.decoded().text.len() - rest.trim_start().len()
}

/// What no layout can mend, since it is part of a tag's name or value.
fn check_tag_text(record: &Record<'_>) {
    for (index, (name, value)) in record.tags().enumerate() {
        let rule = if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            "a name has only letters, digits and `_`"
        } else if value.contains(char::is_control) {
            "a value has no tab or other control character"
        } else if value.chars().count() > LONGEST_STRING {
            "a value has at most 255 characters"
        } else {
            continue;
        };
        let message = || format!("tag {} breaks the standard: {rule}", quoted(name));
        record.warnings.warn(Code::BadValue, record.value_span(index), message);
    }
}

fn check_roster(record: &Record<'_>) {
    let warn = |place, message: String| record.warnings.warn(Code::Roster, place, || message);
    let missing: Vec<_> = ROSTER.iter().map(|&(name, _)| name).filter(|name| record.tag(name).is_none()).collect();
    if !missing.is_empty() {
        warn(0..0, format!("the Seven Tag Roster lacks {}", missing.join(", ")));
    } else if let Some(index) =
        (0..ROSTER.len()).find(|&index| !record.name_at(index).eq_ignore_ascii_case(ROSTER[index].0))
    {
        warn(
            span(record.decoded().tags[index].name),
            format!("tag {} stands where the roster has `{}`", quoted(record.name_at(index)), ROSTER[index].0),
        );
    }
    for (index, (name, value)) in record.tags().enumerate() {
        let advice = match name {
            "Date" if crate::text::is_unknown(value) && value != Date::UNKNOWN.to_string() => {
                "an unknown date is ????.??.??"
            }
            "Event" | "Site" | "Round" | "White" | "Black" if value.is_empty() => "an unknown value is ?",
            "Event" | "Site" | "Round" | "White" | "Black" if value.trim() != value => "it has spaces around it",
            "Round" if !is_conventional_round(value) => "a round is ?, -, or numbers joined by periods",
            "White" | "Black" if !is_conventional_name(value) => "write names like `Family, First M.`",
            "Site" if !is_conventional_site(value) => "a site ends with its IOC country code, as in `Riga LAT`",
            "Result" if crate::text::is_unknown(value) => "an unknown result is *",
            _ => continue,
        };
        warn(record.value_span(index), format!("{name} {} breaks the roster's convention: {advice}", quoted(value)));
    }
}

fn check_tag_lines(record: &Record<'_>) {
    let warn = |place, message: String| record.warnings.warn(Code::ExportFormat, place, || message);
    let is_break = |gap: Span, breaks: usize| {
        ["\n", "\r\n"].iter().any(|end| record.decoded().text[gap.clone()] == end.repeat(breaks))
    };
    let is_extra = |index: usize| ROSTER.iter().all(|(name, _)| !name.eq_ignore_ascii_case(record.name_at(index)));
    let mut is_sorted = true;
    for (index, tag) in record.decoded().tags.iter().enumerate() {
        let (name, whole) = (quoted(record.name_at(index)), span((tag.start, tag.end)));
        let is_tight = tag.name.0 == tag.start + 1
            && &record.decoded().text[span((tag.name.1, tag.value.0))] == " \""
            && tag.end == tag.value.1 + 2;
        if !is_tight || index > 0 && !is_break(span((record.decoded().tags[index - 1].end, tag.start)), 1) {
            warn(whole.clone(), format!("in export format, tag {name} fills one line, as [Name \"value\"]"));
        }
        if is_sorted
            && index > 0
            && is_extra(index - 1)
            && is_extra(index)
            && record.name_at(index - 1) > record.name_at(index)
        {
            is_sorted = false;
            warn(whole, format!("in export format, tags after the roster are in ASCII order, and {name} is not"));
        }
    }
    let gap = gap_after_tags(record);
    if !record.draft.tags.is_empty() && !is_break(gap.clone(), 2) {
        warn(gap.end..gap.end, "in export format, one empty line follows the tags".into());
    }
}

fn check_movetext_lines(record: &Record<'_>) {
    let mut start = record.decoded().text.len() - record.movetext().len();
    for line in record.movetext().split_inclusive('\n') {
        let words = line.trim_end_matches(['\n', '\r']);
        let complaint = match words.char_indices().nth(EXPORT_WIDTH) {
            _ if words.starts_with('%') => None,
            Some((excess, _)) if can_be_wrapped(words.trim()) => Some((excess, "a line has at most 79 characters")),
            _ if words.ends_with(' ') => Some((words.len() - 1, "a line does not end with a space")),
            _ => words
                .find(['\t', '\x0b', '\x0c', '\r'])
                .map(|index| (index, "tokens are separated by one space or one line feed")),
        };
        if let Some((index, rule)) = complaint {
            record
                .warnings
                .warn(Code::ExportFormat, start + index..start + words.len(), || format!("in export format, {rule}"));
        }
        start += line.len();
    }
}

/// The writer never breaks a line inside a command, and not always after a `]`.
fn can_be_wrapped(line: &str) -> bool {
    let is_outside_command = |piece: &str| piece.split("[%").next().is_some_and(|text| text.trim_start().contains(' '));
    line.split(']').any(is_outside_command)
}

fn is_conventional_round(round: &str) -> bool {
    matches!(round, "?" | "-") || round.split('.').all(|part| crate::text::whole_number::<u32>(part).is_some())
}

/// A comma has a space after it, and an initial has a period.
fn is_conventional_name(names: &str) -> bool {
    names.split(':').all(|name| match name.split_once(',') {
        Some((_, given)) => given.starts_with(' ') && given.split_whitespace().all(|word| word.chars().count() > 1),
        None => true,
    })
}

fn is_conventional_site(site: &str) -> bool {
    site == "?" || site.contains("://") || site.parse().is_ok_and(|site: Site| site.country().is_some())
}
