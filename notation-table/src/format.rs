//! File formats, and how a file's name tells them.

use std::path::Path;

/// A format that holds games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated values, with a header.
    Csv,
    /// Tab-separated values, with a header.
    Tsv,
    /// One JSON object a line.
    Jsonl,
    /// One JSON array of objects.
    Json,
    /// Apache Parquet, which needs the feature `parquet`.
    Parquet,
    /// Portable Game Notation.
    Pgn,
    /// Extended Position Description: a position a line. It is read as PGN is.
    Epd,
    /// A web page of games. It is only written.
    Html,
}

impl Format {
    /// The format of this name or extension, in any letter case.
    pub fn from_name(name: &str) -> Option<Format> {
        Some(match &*name.to_ascii_lowercase() {
            "csv" => Format::Csv,
            "tsv" => Format::Tsv,
            "jsonl" | "ndjson" => Format::Jsonl,
            "json" => Format::Json,
            "parquet" => Format::Parquet,
            "pgn" => Format::Pgn,
            "epd" => Format::Epd,
            "html" | "htm" => Format::Html,
            _ => return None,
        })
    }

    /// The format that a file's name promises.
    ///
    /// ```
    /// # use notation_table::Format;
    /// assert_eq!(Format::from_path("games.CSV.gz"), Some(Format::Csv));
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Format> {
        Format::from_name(&format_extension(path)?)
    }
}

/// A way to compress output. Each needs the feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Zstandard, in the frames that `pzstd` writes.
    Zstd,
    /// gzip.
    Gzip,
    /// bzip2.
    Bzip2,
}

impl Compression {
    /// The compression that a file's name promises: `.zst`, `.gz` or `.bz2`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Compression> {
        match &*extension(path.as_ref())? {
            "zst" | "zstd" => Some(Compression::Zstd),
            "gz" => Some(Compression::Gzip),
            "bz2" => Some(Compression::Bzip2),
            _ => None,
        }
    }
}

/// The extension that tells the format, in lower case: `csv` for `games.CSV.gz`.
pub fn format_extension(path: impl AsRef<Path>) -> Option<String> {
    let path = path.as_ref();
    let is_compressed = Compression::from_path(path).is_some() || extension(path)? == "xz";
    extension(if is_compressed { Path::new(path.file_stem()?) } else { path })
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}
