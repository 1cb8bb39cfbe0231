//! Chooses the format of a report.

use std::path::Path;

use notation_table::__private::shown;
use notation_table::{Format, ReportFormat};

use crate::error::{Result, refusal, refusal_with};
use crate::guard::promises_format;

/// The formats of an opening tree, by name.
pub const TREE_FORMATS: &[(&str, ReportFormat)] = &[
    ("text", ReportFormat::Text),
    ("csv", ReportFormat::Csv),
    ("tsv", ReportFormat::Tsv),
    ("json", ReportFormat::Json),
    ("pgn", ReportFormat::Pgn),
    ("polyglot", ReportFormat::Polyglot),
];

/// Those of standings.
pub const STANDINGS_FORMATS: &[(&str, ReportFormat)] =
    &[FORMATS[0], FORMATS[1], FORMATS[2], FORMATS[3], ("html", ReportFormat::Html)];

/// Those of every other report.
pub const FORMATS: &[(&str, ReportFormat)] = TREE_FORMATS.split_at(4).0;

/// The format that is asked for, else the one that the file's name promises, else text. It must be one of `formats`.
pub fn choose_format(
    asked: Option<ReportFormat>,
    file: Option<&Path>,
    formats: &[(&str, ReportFormat)],
) -> Result<ReportFormat> {
    let named = file.and_then(|file| match Format::from_path(file) {
        Some(Format::Jsonl) => Some(ReportFormat::Json),
        _ => ReportFormat::from_path(file),
    });
    let is_plain = !file.is_some_and(promises_format);
    let format = asked.or(named).or(is_plain.then_some(ReportFormat::Text));
    format.filter(|format| formats.iter().any(|(_, known)| known == format)).ok_or_else(|| {
        let names = formats.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
        match file.filter(|_| asked.is_none()) {
            Some(file) => refusal_with(
                format_args!("cannot write {}", shown(file)),
                format_args!("this report is written as {names}"),
            ),
            None => refusal(format_args!("this report is written as {names}")),
        }
    })
}
