//! Streams users' types out as games.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use notation_core::__private::bridge::in_game;
use notation_core::{Code, Diagnostic, WriteOptions};
use serde::Serialize;

use crate::Result;
use crate::ser::Serializer;

/// Writes games one at a time, in the standard's export format.
///
/// Each game is checked, played and then written in one piece, so a game that fails writes nothing
/// and the writer can go on.
///
/// ```
/// #[derive(serde::Serialize)]
/// struct Game<'a> {
///     white: &'a str,
///     uci_moves: &'a str,
/// }
///
/// let mut writer = notation_serde::Writer::new(Vec::new());
/// assert!(writer.serialize(&Game { white: "Ash", uci_moves: "e2e5" }).is_err());
/// writer.serialize(&Game { white: "Ash", uci_moves: "e2e4 g8f6" })?;
/// assert!(writer.into_inner().ends_with(b"\n1. e4 Nf6 *\n\n"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    serializer: Serializer<W>,
}

impl Writer<File> {
    /// Creates a file, or empties one that exists.
    ///
    /// It does not compress, and refuses a name that says so. Give [`Writer::new`] an encoder instead.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Writer<File>> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default();
        if ["zst", "gz", "bz2", "zip", "xz"].iter().any(|compressed| extension.eq_ignore_ascii_case(compressed)) {
            let error = Diagnostic::new(Code::Io, format_args!("{}: a Writer does not compress", path.display()));
            return Err(error.with_hint("give `Writer::new` an encoder"));
        }
        let named = |error: std::io::Error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        Ok(Writer::new(File::create(path).map_err(named)?))
    }
}

impl<W: Write> Writer<W> {
    /// Writes to `out`, with one call a game.
    pub fn new(out: W) -> Writer<W> {
        Writer::with_options(out, WriteOptions::new())
    }

    /// The same, with another width or layout.
    pub fn with_options(out: W, options: WriteOptions) -> Writer<W> {
        Writer { serializer: Serializer::with_options(out, options) }
    }

    /// Writes a struct, a map or a [`Game`](crate::Game) as one game, and a sequence as one game an item.
    ///
    /// A sequence stops at its first error. The error has the game's number among all that this
    /// writer was given.
    pub fn serialize<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        value.serialize(&mut self.serializer).map_err(|error| {
            self.serializer.games += 1;
            in_game(error, self.serializer.games)
        })
    }

    /// Flushes the underlying writer. This one holds nothing back.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.serializer.out.flush()?)
    }

    /// Gives the underlying writer back.
    pub fn into_inner(self) -> W {
        self.serializer.out
    }
}

/// Writes a struct, a map or a [`Game`](crate::Game), or a sequence of them, in export format.
pub fn to_writer<W: Write, T: Serialize + ?Sized>(out: W, value: &T) -> Result<()> {
    let mut writer = Writer::new(out);
    writer.serialize(value)?;
    writer.flush()
}

/// As [`to_writer`], into bytes.
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut pgn = Vec::new();
    to_writer(&mut pgn, value).map(|()| pgn)
}

/// As [`to_writer`], into a string.
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    String::from_utf8(to_vec(value)?).map_err(|error| Diagnostic::new(Code::BadEncoding, error))
}
