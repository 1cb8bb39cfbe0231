//! The inputs of `convert` that are tables or JSON.

use std::io::Write;

use anyhow::Result;
use notation_core::{Code, Severity, WriteOptions};
use notation_table::read::ReaderBuilder;
use notation_table::{Format, Source};

use crate::report::{Report, with_flags};

/// By the extension; failing that, by the first bytes.
pub fn format_of(source: &mut Source) -> Result<Format> {
    if let Some(format) = source.path().and_then(Format::from_path).filter(|&format| format != Format::Html) {
        return Ok(format);
    }
    Ok(match (source.path(), source.size()) {
        (None, _) => {
            let (format, whole) = Format::detect(source.open()?)?;
            *source = Source::reader(source.name(), whole);
            format
        }
        // Reading the games meets the same error, and reports it.
        (_, Some(_)) => Format::detect(source.open()?).map_or(Format::Pgn, |(format, _)| format),
        // Opening a named pipe waits for its writer, who may first be feeding another.
        (_, None) => Format::Pgn,
    })
}

/// Writes the games of `source` in export format. A broken one is reported, and costs no other.
pub fn write_pgn(
    source: &Source,
    format: Format,
    options: &ReaderBuilder,
    mut out: impl Write,
    report: &Report,
) -> Result<()> {
    let options = options.clone().name(source.name());
    let reader = match source.size().and(source.path()) {
        Some(path) if Format::from_path(path) == Some(format) => options.from_path(path)?,
        _ => options.from_reader(source.open()?, format)?,
    };
    let (mut chunks, mut failure, mut bytes, mut rows) = (reader.pgn(WriteOptions::new()), None, 0, 0);
    for chunk in chunks.by_ref() {
        let Ok(chunk) = chunk.map_err(|error| failure = Some(error)) else { break };
        (bytes, rows) = (bytes + chunk.input_bytes(), rows + chunk.rows());
        report.show_progress(bytes, None, rows);
        for diagnostic in chunk.diagnostics() {
            match diagnostic.severity() {
                // All are shown: `check` cannot list the rest, as it can for PGN.
                Severity::Error => report.error(with_flags(diagnostic.clone())),
                _ => report.add(diagnostic.clone().into()),
            }
        }
        out.write_all(chunk.text())?;
    }
    report.stop_progress();
    if let names @ [_, ..] = &chunks.ignored_columns()[..] {
        report.note(format_args!("{}: computed columns are not written as tags: {}", source.name(), names.join(", ")));
    }
    match failure {
        Some(error) if error.code() == Code::Io => return Err(error.into()),
        Some(error) => report.error(with_flags(error)),
        None => {}
    }
    Ok(())
}
