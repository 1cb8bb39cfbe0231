//! The small file that says what an index was made from, and which segments it has.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use notation_core::__private::index::Place;
use notation_core::Position;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use twox_hash::XxHash3_128;

use crate::keys::position_hash;
use crate::stamp::Content;
use crate::values::FIELDS;

/// Raise it with any change to the files, or to a value that is stored.
const FORMAT: u32 = 1;

/// A build holds a lock on this file. It is the first to be made, and so tells an index from a user's own folder.
pub const LOCK: &str = "lock";
pub const MANIFEST: &str = "manifest";
pub const SEGMENT_ENDING: &str = ".segment";
pub const UNFINISHED_ENDING: &str = ".unfinished";

/// The folder of a file's index: `games.pgn.index` for `games.pgn`.
pub fn index_path(file: impl AsRef<Path>) -> PathBuf {
    let mut path = file.as_ref().as_os_str().to_owned();
    path.push(".index");
    path.into()
}

/// The file that a folder is the index of, if it is one.
pub fn indexed_file(folder: &Path) -> Option<PathBuf> {
    Some(folder.with_extension("")).filter(|games| index_path(games) == folder && folder.join(LOCK).is_file())
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The options that the games were read with.
    pub options: String,
    pub source: Content,
    pub is_plain: bool,
    /// In order. The games after the last one's `next` are not indexed.
    pub segments: Vec<SegmentEntry>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SegmentEntry {
    pub content: Content,
    /// The game after the segment, if reading can go on from there whatever is appended to the file.
    pub next: Option<Place>,
}

impl SegmentEntry {
    pub fn file_name(&self) -> String {
        format!("{:032x}{SEGMENT_ENDING}", self.content.hash)
    }
}

/// Differs for any build that would read the files otherwise. Hashes of positions may differ between processors.
fn version() -> String {
    let (release, zstd, hash) = (env!("CARGO_PKG_VERSION"), cfg!(feature = "zstd"), position_hash(&Position::new()).0);
    format!("notation index {FORMAT} {release} {} {zstd} {hash:x}\n", FIELDS.len())
}

impl Manifest {
    /// The file is a line with the version, a line with the hash of the rest, and JSON.
    pub fn parse(bytes: &[u8]) -> Result<Manifest, &'static str> {
        let other = if bytes.starts_with(b"notation index") { "is of another version" } else { "is damaged" };
        let (hash, json) =
            bytes.strip_prefix(version().as_bytes()).ok_or(other)?.split_at_checked(33).ok_or("is damaged")?;
        let is_whole = hash == format!("{:032x}\n", XxHash3_128::oneshot(json)).as_bytes();
        is_whole.then(|| serde_json::from_slice(json).ok()).flatten().ok_or("is damaged")
    }

    pub fn publish(&self, folder: &Path) -> io::Result<()> {
        let (json, mut file) = (serde_json::to_string(self)?, unfinished_file(folder)?);
        file.write_all(format!("{}{:032x}\n{json}", version(), XxHash3_128::oneshot(json.as_bytes())).as_bytes())?;
        Ok(file.persist(folder.join(MANIFEST)).map(drop)?)
    }

    /// Where the games start that are not indexed. With `None` there are none, and the file may not grow.
    pub fn next(&self) -> Option<Place> {
        self.segments.last()?.next
    }
}

/// A file that is removed unless it is given its name. The folder decides who may read it.
pub fn unfinished_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().suffix(UNFINISHED_ENDING).make_in(folder, |path| std::fs::File::create_new(path))
}
