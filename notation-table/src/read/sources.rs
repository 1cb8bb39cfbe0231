//! Sources that are tables or JSON, made into the PGN that a scan reads.

use std::io::Write;

use notation_core::__private::bridge::quoted;
use notation_core::{Code, Diagnostic, WriteOptions};

use super::ReaderBuilder;
use super::shape::MOST_NAMED;
use crate::format::Format;
use crate::observer::{Finding, Observer, ScanProgress};
use crate::source::Source;

impl Source {
    /// Its format by the extension, else by the first bytes. A stream loses none of them.
    pub fn format(&mut self) -> Result<Format, Diagnostic> {
        if let Some(format) = self.path().and_then(Format::from_path).filter(|&format| format != Format::Html) {
            return Ok(format);
        }
        match (self.path(), self.size()) {
            // Reading the games meets the same error, and reports it.
            (_, Some(_)) => Ok(Format::detect(self.open()?).map_or(Format::Pgn, |(format, _)| format)),
            // Opening a named pipe waits for its writer, who may first be feeding another.
            (Some(_), None) => Ok(Format::Pgn),
            (None, None) => {
                let (format, whole) = Format::detect(self.open()?)?;
                *self = Source::reader(self.name(), whole);
                Ok(format)
            }
        }
    }
}

impl ReaderBuilder {
    /// Writes the games of a table in export format. A broken one goes to the observer, and costs no other.
    ///
    /// ```
    /// use notation_table::{Format, Source, read::ReaderBuilder};
    ///
    /// let (mut source, mut pgn) = (Source::bytes("games", r#"{"white": "Ash", "moves": "e4"}"#), Vec::new());
    /// let format = source.format()?;
    /// ReaderBuilder::new().write_pgn(&source, format, &mut pgn, |finding| eprintln!("{finding}"))?;
    /// assert!(pgn.ends_with(b"1. e4 *\n\n"));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn write_pgn(
        &self,
        source: &Source,
        format: Format,
        mut out: impl Write,
        mut observer: impl Observer,
    ) -> Result<(), Diagnostic> {
        let options = self.clone().name(source.name());
        let reader = match source.size().and(source.path()) {
            Some(path) if Format::from_path(path) == Some(format) => options.from_path(path)?,
            _ => options.from_reader(source.open()?, format)?,
        };
        let (mut chunks, mut progress) = (reader.pgn(WriteOptions::new()), ScanProgress::default());
        for chunk in chunks.by_ref() {
            match chunk {
                Ok(chunk) => {
                    progress.bytes += chunk.input_bytes;
                    progress.games += chunk.rows;
                    observer.progress(progress)?;
                    chunk.diagnostics.iter().for_each(|diagnostic| observer.finding(diagnostic.clone().into()));
                    out.write_all(&chunk.text)?;
                }
                Err(error) if error.code() == Code::Io => return Err(error),
                Err(error) => observer.finding(Finding::Error(error)),
            }
        }
        let kept = chunks.kept_columns();
        if !kept.is_empty() {
            let named = kept.iter().take(MOST_NAMED).map(|(column, tag)| format!("{} as {tag}", quoted(column)));
            let named =
                named.chain((kept.len() > MOST_NAMED).then(|| "and more".into())).collect::<Vec<_>>().join(", ");
            let message =
                format!("{}: values that do not follow from the rest are kept as tags: {named}", source.name());
            observer.finding(Finding::summary(Diagnostic::new(Code::BadValue, message)));
        }
        Ok(())
    }
}
