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

const IN_EXPORT_FORMAT: &str = "in export format, ";

/// Looks at how moves are numbered and glyphs are written.
struct ExportFormatSink<'a> {
    text: &'a str,
    warnings: &'a Warnings,
    is_black_to_move: bool,
    /// The same for the lines around a variation.
    outer_turns: Vec<bool>,
    number: Option<Span>,
    /// Whether a comment or a variation has come since the last move.
    interrupted: bool,
    /// Whether a NAG has come since the last move. The standard can be read either way on whether Black's move then has its number.
    follows_nag: bool,
    /// The comments and `%` lines.
    notes: Vec<Span>,
}

impl Sink for ExportFormatSink<'_> {
    #[inline(always)]
    fn move_number(&mut self, span: Span) {
        self.number = Some(span);
    }

    #[inline(always)]
    fn san(&mut self, _: San, span: Span, _: usize) -> Parsed {
        let (text, black) = (self.text.as_bytes(), self.is_black_to_move);
        self.is_black_to_move = !black;
        let has_right_periods = |number: Span| {
            let (number, periods) = (&text[number], if black { &b"..."[..] } else { b"." });
            number.strip_suffix(periods).is_some_and(|digits| digits.iter().all(u8::is_ascii_digit))
        };
        let complaint = match self.number.take() {
            None if !black || self.interrupted => Some("needs its move number"),
            Some(_) if black && !self.interrupted && !self.follows_nag => Some("needs no move number"),
            Some(number) if number.end == span.start || !has_right_periods(number.clone()) => Some(if black {
                "needs a number like `1... ` before it"
            } else {
                "needs a number like `1. ` before it"
            }),
            _ if matches!(text.get(span.end), Some(b'!' | b'?')) => {
                Some("needs a NAG such as $1 in place of its `!` or `?`")
            }
            _ => None,
        };
        if let Some(complaint) = complaint {
            self.warnings.quoting_after(Code::ExportFormat, span, IN_EXPORT_FORMAT, complaint);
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
        self.outer_turns.push(self.is_black_to_move);
        self.is_black_to_move = !self.is_black_to_move;
        self.interrupted = true;
    }

    fn leave_variation(&mut self) {
        self.is_black_to_move = self.outer_turns.pop().unwrap_or_default();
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
        is_black_to_move: black_first,
        outer_turns: Vec::new(),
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
        } else if value.bytes().any(|byte| !(b' '..=b'~').contains(&byte)) && value.contains(char::is_control) {
            "a value has no tab or other control character"
        } else if value.len() > LONGEST_STRING && value.chars().count() > LONGEST_STRING {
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
    let stands_at =
        |index: usize| record.tag_at(index).is_some_and(|(name, _)| name.eq_ignore_ascii_case(ROSTER[index].0));
    if let Some(index) = (0..ROSTER.len()).find(|&index| !stands_at(index)) {
        let missing: Vec<_> = ROSTER.iter().map(|&(name, _)| name).filter(|name| record.tag(name).is_none()).collect();
        if missing.is_empty() {
            let message =
                format!("tag {} stands where the roster has `{}`", quoted(record.name_at(index)), ROSTER[index].0);
            warn(span(record.decoded().tags[index].name), message);
        } else {
            warn(0..0, format!("the Seven Tag Roster lacks {}", missing.join(", ")));
        }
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
        warn(
            record.value_span(index),
            [name, " ", &quoted(value), " breaks the roster's convention: ", advice].concat(),
        );
    }
}

fn check_tag_lines(record: &Record<'_>) {
    let warn = |place, message: String| record.warnings.warn(Code::ExportFormat, place, || message);
    let (text, tags) = (record.decoded().text.as_bytes(), record.decoded().tags);
    let is_extra = |name: &str| ROSTER.iter().all(|(known, _)| !known.eq_ignore_ascii_case(name));
    let (mut is_sorted, mut last_name) = (true, "");
    for (index, (tag, name)) in tags.iter().zip(record.tag_names()).enumerate() {
        let whole = span((tag.start, tag.end));
        let is_tight = tag.name.0 == tag.start + 1
            && text[span((tag.name.1, tag.value.0))] == *b" \""
            && tag.end == tag.value.1 + 2;
        if !is_tight || index > 0 && !matches!(text[span((tags[index - 1].end, tag.start))], [b'\n'] | [b'\r', b'\n']) {
            warn(whole.clone(), format!("in export format, tag {} fills one line, as [Name \"value\"]", quoted(name)));
        }
        if is_sorted && is_extra(name) && is_extra(last_name) && last_name > name {
            is_sorted = false;
            warn(
                whole,
                format!("in export format, tags after the roster are in ASCII order, and {} is not", quoted(name)),
            );
        }
        last_name = name;
    }
    let gap = gap_after_tags(record);
    if !tags.is_empty() && !matches!(&text[gap.clone()], b"\n\n" | b"\r\n\r\n") {
        warn(gap.end..gap.end, "in export format, one empty line follows the tags".into());
    }
}

fn check_movetext_lines(record: &Record<'_>) {
    let (text, movetext) = (record.decoded().text, record.movetext());
    let mut start = text.len() - movetext.len();
    let has_other_spaces = memchr::memchr3(b'\t', b'\x0b', b'\x0c', movetext.as_bytes()).is_some();
    let has_returns = memchr::memchr(b'\r', movetext.as_bytes()).is_some();
    let first = start;
    for end in memchr::memchr_iter(b'\n', movetext.as_bytes()).chain([movetext.len()]) {
        let words = text[start..first + end].trim_end_matches('\r');
        let excess = if words.len() > EXPORT_WIDTH { words.char_indices().nth(EXPORT_WIDTH) } else { None };
        let complaint = match excess {
            _ if words.starts_with('%') => None,
            Some((excess, _)) if can_be_wrapped(words.trim()) => Some((excess, "a line has at most 79 characters")),
            _ if words.ends_with(' ') => Some((words.len() - 1, "a line does not end with a space")),
            _ if has_other_spaces || has_returns && words.contains('\r') => words
                .find(['\t', '\x0b', '\x0c', '\r'])
                .map(|index| (index, "tokens are separated by one space or one line feed")),
            _ => None,
        };
        if let Some((index, rule)) = complaint {
            record.warnings.fixed(Code::ExportFormat, start + index..start + words.len(), IN_EXPORT_FORMAT, rule, None);
        }
        start = first + end + 1;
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
