//! Writes a record in export format.

use super::Record;
use super::export_tags::append_tags;
use super::gaps::feed_gaps;
use super::locate::locate;
use super::parse::replay;
use super::setup::setup;
use super::tree::build;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::game::{DirectWriter, Game, WriteOptions};
use crate::split::Ending;

impl Record<'_> {
    /// Reads the game, lets `edit` change it, and appends it in export format with its `%` lines.
    ///
    /// After an error nothing has been appended. The error has [`Severity::Warning`] if the game is
    /// of a variant with turns or a notation of its own, which is not a fault of the game.
    pub fn rewrite(
        &self,
        options: &WriteOptions,
        edit: impl FnOnce(&mut Game),
        out: &mut Vec<u8>,
    ) -> Result<(), Diagnostic> {
        let mut game = build(self).map_err(|fault| {
            locate(
                self,
                &fault,
                if fault.code == Code::UnsupportedVariant { Severity::Warning } else { Severity::Error },
            )
        })?;
        edit(&mut game);
        game.append_to(options, out);
        Ok(())
    }

    /// Does what [`rewrite`](Record::rewrite) does with no edit. It is quicker, since most games need no tree.
    ///
    /// ```
    /// let (mut reader, mut text) = (notation_core::Reader::new("1.e4! { best } c7c5 *".as_bytes()), Vec::new());
    /// reader.next_record().unwrap()?.append_to(&notation_core::WriteOptions::new(), &mut text)?;
    /// assert!(text.ends_with(b"[Result \"*\"]\n\n1. e4 $1 {best} 1... c5 *\n\n"));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn append_to(&self, options: &WriteOptions, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        let (written, warned) = (out.len(), self.warnings.len());
        if append_directly(self, options, out).is_none() {
            out.truncate(written);
            self.warnings.truncate(warned);
            return self.rewrite(options, |_| {}, out);
        }
        Ok(())
    }
}

/// Gives `None`, perhaps after writing a part, for a game that needs its tree or has an error.
fn append_directly(record: &Record<'_>, options: &WriteOptions, out: &mut Vec<u8>) -> Option<()> {
    if record.ending == Ending::EndOfInput {
        return None;
    }
    let (start, terminator) = (setup(record).ok()??, record.terminator());
    let outcome = append_tags(record, &start, terminator, options, out);
    let mut writer = DirectWriter::new(record.decoded().text, record.warnings, &start, outcome, options, out);
    feed_gaps(record, &mut writer);
    let (parsed_terminator, _) = replay(record, start, true, &mut writer).ok()?;
    (writer.finish() && parsed_terminator == terminator).then(|| out.extend_from_slice(b"\n\n"))
}
