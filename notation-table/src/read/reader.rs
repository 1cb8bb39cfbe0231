//! Opens a table, and cuts it into rows.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use notation_core::__private::delimited::{TableOptions, decode};
use notation_core::{Code, Diagnostic, Encoding, WriteOptions};

use super::convert::{Content, Games, Input, PgnChunks, Rows};
use super::row::{Limits, RawRow, in_input};
use super::{delimited, json};
use crate::format::Format;

/// The options of a [`Reader`].
///
/// ```
/// use notation_table::{Format, read::ReaderBuilder};
///
/// let options = ReaderBuilder::new().encoding("latin1".parse::<notation_core::Encoding>()?).name("club.csv");
/// let mut games = options.from_reader(&b"white,black\nM\xfcller,Ash\n"[..], Format::Csv)?.games();
/// assert_eq!(games.next().unwrap()?.tag("White"), Some("Müller"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ReaderBuilder {
    encoding: Option<Encoding>,
    raw_cells: bool,
    limits: Limits,
    threads: usize,
    name: Option<String>,
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    only_tags: Option<Vec<String>>,
}

impl Default for ReaderBuilder {
    fn default() -> ReaderBuilder {
        ReaderBuilder {
            encoding: None,
            raw_cells: false,
            limits: Limits::DEFAULT,
            threads: 1,
            name: None,
            only_tags: None,
        }
    }
}

impl ReaderBuilder {
    /// The defaults: detect the encoding, 64 MiB a row, 256 nested variations, one thread.
    pub fn new() -> ReaderBuilder {
        ReaderBuilder::default()
    }

    /// Reads the text of CSV, TSV and JSON in this encoding.
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> ReaderBuilder {
        ReaderBuilder { encoding: encoding.into(), ..self }
    }

    /// Keeps the `'` that guards text in CSV and TSV from being run as a formula. By default it is taken off.
    pub fn raw_cells(self, raw_cells: bool) -> ReaderBuilder {
        ReaderBuilder { raw_cells, ..self }
    }

    /// Refuses a row that is longer than this. A limit above the default also allows more values in a row.
    pub fn max_game_bytes(self, bytes: impl Into<Option<usize>>) -> ReaderBuilder {
        ReaderBuilder { limits: Limits { bytes: bytes.into().unwrap_or(self.limits.bytes), ..self.limits }, ..self }
    }

    /// Refuses a game whose variations are nested deeper than this.
    pub fn max_depth(self, depth: impl Into<Option<usize>>) -> ReaderBuilder {
        ReaderBuilder { limits: Limits { depth: depth.into().unwrap_or(self.limits.depth), ..self.limits }, ..self }
    }

    /// Turns rows into games on this many threads; 0 means one for each core. The order stays that of the input.
    pub fn threads(self, threads: usize) -> ReaderBuilder {
        ReaderBuilder { threads, ..self }
    }

    /// Says that only these tags are wanted. The games of a Parquet file may then lack their other tags and their moves,
    /// and a fault in a column that is not read is not found.
    pub fn only_tags(self, tags: Option<&[String]>) -> ReaderBuilder {
        ReaderBuilder { only_tags: tags.map(Vec::from), ..self }
    }

    /// Names the input in diagnostics. A file's name is its path unless this is set.
    pub fn name(self, name: impl Into<String>) -> ReaderBuilder {
        ReaderBuilder { name: Some(name.into()), ..self }
    }

    /// Opens a file, whose format is told by its extension, else by its first bytes.
    pub fn from_path(&self, path: impl AsRef<Path>) -> Result<Reader<'static>, Diagnostic> {
        let path = path.as_ref();
        let name = self.name.clone().unwrap_or_else(|| path.to_string_lossy().into_owned());
        let open = || {
            let file = File::open(path)?;
            match Format::from_path(path) {
                #[cfg(feature = "parquet")]
                Some(Format::Parquet) => Ok(self.projected(super::parquet::Rows::of_file(file, self.limits)?)),
                Some(format) if format != Format::Html => self.rows(file, format),
                _ => Format::detect(file).map_err(Into::into).and_then(|(format, input)| self.rows(input, format)),
            }
        };
        self.reader(open(), Some(name))
    }

    /// Reads from any source of bytes, which may be compressed and needs no buffering of its own.
    ///
    /// It fails if the columns are not those of games. Parquet is read from its end, so it is first copied to a
    /// temporary file.
    pub fn from_reader<'a>(&self, input: impl Read + Send + 'a, format: Format) -> Result<Reader<'a>, Diagnostic> {
        self.reader(self.rows(input, format), self.name.clone())
    }

    fn reader<'a>(&self, rows: Result<Rows<'a>, Diagnostic>, name: Option<String>) -> Result<Reader<'a>, Diagnostic> {
        let rows = rows.map_err(|error| in_input(error, name.as_deref(), None))?;
        let threads = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, Into::into),
            threads => threads,
        };
        Ok(Reader(Input { rows, name, threads, limits: self.limits }))
    }

    #[cfg(feature = "parquet")]
    fn projected<'a>(&self, rows: super::parquet::Rows) -> Rows<'a> {
        // A user who lowers the limit wants it held, which takes whole rows.
        let tags = self.only_tags.as_deref().filter(|_| self.limits.bytes >= Limits::DEFAULT.bytes);
        boxed(rows.only_tags(tags), Content::Parquet)
    }

    fn rows<'a>(&self, input: impl Read + Send + 'a, format: Format) -> Result<Rows<'a>, Diagnostic> {
        let cells = |input, delimiter| {
            let (encoding, max_row_bytes) = (self.encoding, self.limits.bytes);
            let options = TableOptions {
                delimiter,
                encoding,
                may_guess: encoding.is_none(),
                max_row_bytes,
                may_lack_header: false,
            };
            Ok(boxed(delimited::rows(input, &options, !self.raw_cells)?, Content::Cells))
        };
        match format {
            Format::Csv => cells(input, b','),
            Format::Tsv => cells(input, b'\t'),
            Format::Json | Format::Jsonl => {
                Ok(boxed(json::rows(decode(input, self.encoding), self.limits)?, Content::Json))
            }
            #[cfg(feature = "parquet")]
            Format::Parquet => Ok(self.projected(super::parquet::Rows::of_stream(input, self.limits)?)),
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => {
                Err(Diagnostic::new(Code::NotPgn, "this is Parquet, and the `parquet` cargo feature is off"))
            }
            Format::Pgn | Format::Epd | Format::Html => {
                Err(Diagnostic::new(Code::BadValue, "this is PGN or other text, not a table or JSON"))
            }
        }
    }
}

fn boxed<'a, C: 'a, E: Into<Diagnostic>>(
    rows: impl Iterator<Item = Result<RawRow<C>, E>> + Send + 'a,
    wrap: fn(C) -> Content,
) -> Rows<'a> {
    Box::new(rows.map(move |row| row.map(|row| row.map(wrap)).map_err(Into::into)))
}

/// An open table, to be read as [`games`](Reader::games) or as [`pgn`](Reader::pgn).
#[must_use]
pub struct Reader<'a>(Input<'a>);

impl<'a> Reader<'a> {
    /// The games, with an error in place of each broken row.
    pub fn games(self) -> Games<'a> {
        Games::new(self.0)
    }

    /// The games as PGN. The threads write the text too, so this is faster than writing each of `games`.
    ///
    /// ```
    /// use notation_table::{Format, read::ReaderBuilder};
    ///
    /// let reader = ReaderBuilder::new().from_reader(&br#"{"uci_moves": ["g1f3"]}"#[..], Format::Json)?;
    /// let mut pgn = Vec::new();
    /// for chunk in reader.pgn(notation_core::WriteOptions::new()) {
    ///     let chunk = chunk?;
    ///     chunk.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    ///     pgn.extend_from_slice(&chunk.text);
    /// }
    /// assert!(pgn.ends_with(b"1. Nf3 *\n\n"));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn pgn(self, options: WriteOptions) -> PgnChunks<'a> {
        PgnChunks::new(self.0, options)
    }
}

notation_core::debug_fields!(Reader<'a> {});
