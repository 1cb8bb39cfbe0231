//! Sources that are tables or JSON. Columns and conditions work on PGN, so these go through a temporary file.

use std::io::Write;

use notation_core::{Code, Diagnostic, PieceLetters, Severity, WriteOptions};
use notation_table::read::ReaderBuilder;
use notation_table::{Finding, Format, Observer, Scan, Source};
use pyo3::prelude::*;
use tempfile::NamedTempFile;

use crate::options::Keywords;
use crate::problems::mistake;
use crate::task::Link;

pub struct Import {
    /// For each source, its format if that is certain.
    pub formats: Vec<Option<Format>>,
    from: Option<Format>,
    reading: ReaderBuilder,
    /// An option that was given and that only PGN can follow.
    needs_pgn: Option<&'static str>,
}

pub fn format_named(keyword: &str, name: &str) -> PyResult<Format> {
    Format::from_name(name).ok_or_else(|| {
        mistake(format_args!("{keyword} is pgn, epd, csv, tsv, json, jsonl, parquet or html, not {name:?}"))
    })
}

impl Import {
    pub fn new(keywords: &mut Keywords<'_>) -> PyResult<Import> {
        let from = keywords.get::<String>("from_")?.map(|name| format_named("from_", &name)).transpose()?;
        if from == Some(Format::Html) {
            return Err(mistake("a web page can be written, but not read"));
        }
        let mut reading = ReaderBuilder::new().raw_cells(keywords.flag("raw_cells")?);
        reading = keywords.max_game_size()?.into_iter().fold(reading, ReaderBuilder::max_game_bytes);
        reading = keywords.parsed("encoding")?.into_iter().fold(reading, ReaderBuilder::encoding);
        let pieces = keywords.parsed::<PieceLetters>("pieces")?.filter(|&pieces| pieces != PieceLetters::English);
        let needs_pgn = keywords.shard()?.map(|_| "shard").or(pieces.map(|_| "pieces"));
        Ok(Import { formats: Vec::new(), from, reading, needs_pgn })
    }

    /// Puts PGN in the place of each table, for as long as the result lives.
    pub fn replace_tables<T>(&self, scan: &mut Scan, link: &Link<T>) -> Result<Vec<NamedTempFile>, Diagnostic> {
        let reading = self.reading.clone().threads(scan.query().threads());
        let mut copies = Vec::new();
        for (source, known) in scan.sources_mut().iter_mut().zip(&self.formats) {
            let format = known.or(self.from).map_or_else(|| format_of(source), Ok)?;
            if matches!(format, Format::Pgn | Format::Epd) {
                continue;
            }
            if let Some(option) = self.needs_pgn {
                let error = Diagnostic::new(Code::BadValue, format_args!("{} is not PGN", source.name()));
                return Err(error.with_option_hint(format_args!("[[{option}]] needs PGN")));
            }
            let mut copy = NamedTempFile::with_prefix("notation-")?;
            write_pgn(source, format, reading.clone().name(source.name()), copy.as_file_mut(), link)?;
            *source = Source::file(copy.path())?.named(source.name()).in_export_format();
            copies.push(copy);
        }
        Ok(copies)
    }
}

/// By the extension; failing that, by the first bytes.
fn format_of(source: &mut Source) -> Result<Format, Diagnostic> {
    if let Some(format) = source.path().and_then(Format::from_path).filter(|&format| format != Format::Html) {
        return Ok(format);
    }
    if source.size().is_some() {
        // Reading the games meets the same error, and reports it.
        let detected = source.open().ok().and_then(|input| Format::detect(input).ok());
        return Ok(detected.map_or(Format::Pgn, |(format, _)| format));
    }
    // Opening a named pipe waits for its writer, who may first be feeding another.
    if source.path().is_some() {
        return Ok(Format::Pgn);
    }
    let (format, whole) = Format::detect(source.open()?)?;
    *source = Source::reader(source.name(), whole);
    Ok(format)
}

fn write_pgn<T>(
    source: &Source,
    format: Format,
    options: ReaderBuilder,
    mut out: impl Write,
    mut link: &Link<T>,
) -> Result<(), Diagnostic> {
    let reader = match source.size().and(source.path()) {
        Some(path) if Format::from_path(path) == Some(format) => options.from_path(path)?,
        _ => options.from_reader(source.open()?, format)?,
    };
    let (mut chunks, mut bytes, mut rows) = (reader.pgn(WriteOptions::new()), 0, 0);
    for chunk in chunks.by_ref() {
        match chunk {
            Ok(chunk) => {
                (bytes, rows) = (bytes + chunk.input_bytes(), rows + chunk.rows());
                chunk.diagnostics().iter().for_each(|diagnostic| link.finding(diagnostic.clone().into()));
                link.show_progress((bytes, None, rows), false)?;
                out.write_all(chunk.text())?;
            }
            Err(error) if error.code() == Code::Io => return Err(error),
            Err(error) => link.finding(error.into()),
        }
    }
    if let names @ [_, ..] = &chunks.ignored_columns()[..] {
        let message = format!("{}: computed columns are not kept as tags: {}", source.name(), names.join(", "));
        link.finding(Finding::Summary(Diagnostic::new(Code::BadValue, message).with_severity(Severity::Warning)));
    }
    Ok(())
}
