//! Opens a file's index, if it can be trusted.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use notation_core::__private::index::{answer_key, read_from};
use notation_core::{Code, Diagnostic, ReadOptions, Reader};
use tempfile::TempDir;
use twox_hash::XxHash3_128;

use crate::manifest::{MANIFEST, Manifest, index_path};
use crate::segment::Segment;
use crate::stamp::{Stamp, hash_start};
use crate::text::TextReader;

/// Why a file is read without an index.
#[derive(Debug)]
pub enum Unusable {
    Missing,
    /// The index is sound, but this reading has other options.
    OtherOptions,
    /// What is wrong with the index, as the end of a sentence.
    Stale(&'static str),
    /// The caller asked to stop.
    Stopped(io::Error),
}

const DAMAGED: Unusable = Unusable::Stale("is damaged");
const CHANGED: Unusable = Unusable::Stale("is out of date");

/// An index whose files have been checked.
#[derive(Debug)]
struct Checked {
    manifest_bytes: Vec<u8>,
    manifest: Manifest,
    /// The stamp of the games' file when it was found to match; `None` if a stamp cannot stand for it.
    source: Option<Stamp>,
    /// Each with the same.
    segments: Vec<(Option<Stamp>, Arc<Segment>)>,
}

/// The index that was opened last. While its files keep their stamps, they are not hashed or mapped again.
static LAST: Mutex<Option<Arc<Checked>>> = Mutex::new(None);

/// An index, and the file that it matches.
#[derive(Clone, Debug)]
pub struct Index {
    checked: Arc<Checked>,
    file: Arc<Mutex<File>>,
    path: Arc<Path>,
    len: u64,
    options: ReadOptions,
    /// It comes after the segments, so that they are unmapped before it is removed.
    #[allow(dead_code)] // It is kept to be dropped.
    temporary: Option<Arc<TempDir>>,
}

impl Index {
    /// `options` are those that the file would be read with. `tick` is called while a file is hashed, and can stop that.
    pub fn open(
        path: &Path,
        options: &ReadOptions,
        tick: &mut dyn FnMut() -> io::Result<()>,
    ) -> Result<Index, Unusable> {
        Index::open_in(&index_path(path), path, options, tick)
    }

    pub(crate) fn open_in(
        folder: &Path,
        path: &Path,
        options: &ReadOptions,
        tick: &mut dyn FnMut() -> io::Result<()>,
    ) -> Result<Index, Unusable> {
        let key = answer_key(path, options).ok_or(Unusable::OtherOptions)?;
        let read_manifest = || fs::read(folder.join(MANIFEST)).map_err(|_| Unusable::Missing);
        let mut bytes = read_manifest()?;
        let file = File::open(path).map_err(|_| Unusable::Missing)?;
        let metadata = file.metadata().map_err(|_| Unusable::Missing)?;
        let checked = loop {
            match check(folder, bytes.clone(), &key, (&file, &metadata), tick) {
                // A builder may have replaced the manifest, and removed the segments of the older one.
                Err(fault @ Unusable::Stale(_)) => {
                    bytes = read_manifest().ok().filter(|new| *new != bytes).ok_or(fault)?
                }
                checked => break Arc::new(checked?),
            }
        };
        // A child of `fork` may find the lock held for ever.
        if let Ok(mut last) = LAST.try_lock() {
            *last = Some(checked.clone());
        }
        Ok(Index {
            checked,
            file: Arc::new(file.into()),
            path: path.into(),
            len: metadata.len(),
            options: options.clone(),
            temporary: None,
        })
    }

    pub fn segments(&self) -> impl ExactSizeIterator<Item = &Arc<Segment>> {
        self.checked.segments.iter().map(|(_, segment)| segment)
    }

    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    pub fn text_reader(&self) -> TextReader {
        TextReader::new(self.checked.manifest.is_plain.then(|| self.file.clone()), self.options.clone())
    }

    /// The error for a game that is not where the index has it.
    pub fn failure(&self) -> Diagnostic {
        Diagnostic::new(Code::Io, format_args!("{} or its index changed while it was read", self.path.display()))
    }

    /// How many bytes of the file the segments stand for, and how many follow.
    pub fn bytes(&self) -> (u64, u64) {
        let indexed = self.checked.manifest.next().map_or(self.len, |next| next.offset.min(self.len));
        (indexed, self.len - indexed)
    }

    /// A reader of the games that follow those of the segments. A plain file's last game is always among them, since
    /// text that is appended might continue it.
    pub fn rest(&self) -> io::Result<Option<Reader<File>>> {
        let Some(next) = self.checked.manifest.next() else { return Ok(None) };
        let file = self.file.lock().map_err(|_| io::Error::other("a thread failed"))?.try_clone()?;
        Ok(Some(read_from(file, next, self.len, &self.options)))
    }

    pub(crate) fn owning(self, folder: TempDir) -> Index {
        Index { temporary: Some(Arc::new(folder)), ..self }
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.checked.manifest
    }

    /// Lets go of the last index, whose files cannot be removed on Windows while they are mapped.
    pub(crate) fn forget_last() {
        LAST.try_lock().map(|mut last| last.take()).ok();
    }
}

fn check(
    folder: &Path,
    manifest_bytes: Vec<u8>,
    key: &str,
    (file, metadata): (&File, &fs::Metadata),
    tick: &mut dyn FnMut() -> io::Result<()>,
) -> Result<Checked, Unusable> {
    let last = LAST.try_lock().ok().and_then(|last| last.clone()).filter(|last| last.manifest_bytes == manifest_bytes);
    let manifest = match &last {
        Some(last) => last.manifest.clone(),
        None => Manifest::parse(&manifest_bytes).map_err(Unusable::Stale)?,
    };
    if manifest.options != key {
        return Err(Unusable::OtherOptions);
    }
    let (source, stamp) = (manifest.source, Stamp::of(metadata));
    let settled = stamp.if_settled();
    if ![source.stamp, last.as_ref().and_then(|last| last.source)].contains(&Some(stamp)) {
        if metadata.len() < source.len || metadata.len() > source.len && manifest.next().is_none() {
            return Err(CHANGED);
        }
        let mut stop = None;
        let hash = hash_start(file, source.len, &mut || tick().map_err(|error| stop.insert(error).kind().into()));
        if hash.ok() != Some(source.hash) {
            return Err(stop.map_or(CHANGED, Unusable::Stopped));
        }
    }
    let mut segments = Vec::new();
    for (index, entry) in manifest.segments.iter().enumerate() {
        let path = folder.join(entry.file_name());
        if let Some(known @ (Some(stamp), _)) = last.as_ref().and_then(|last| last.segments.get(index))
            && fs::metadata(&path).is_ok_and(|metadata| Stamp::of(&metadata) == *stamp)
        {
            segments.push(known.clone());
            continue;
        }
        let file = File::open(&path).map_err(|_| DAMAGED)?;
        let stamp = Stamp::of(&file.metadata().map_err(|_| DAMAGED)?);
        let (settled, map) = (stamp.if_settled(), Segment::map(&file).map_err(|_| DAMAGED)?);
        if entry.content.stamp != Some(stamp) {
            tick().map_err(Unusable::Stopped)?;
            if XxHash3_128::oneshot(&map) != entry.content.hash {
                return Err(DAMAGED);
            }
        }
        segments.push((settled, Arc::new(Segment::new(map).ok_or(DAMAGED)?)));
    }
    Ok(Checked { manifest_bytes, manifest, source: settled, segments })
}
