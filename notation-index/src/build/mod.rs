//! Writes an index, or brings one up to date.
//!
//! Every thread turns games into a `Batch`. This thread adds the batches to a `SegmentBuilder`, and writes that out
//! whenever it is full, so memory holds one segment whatever the size of the file.

mod batch;
mod positions;
mod segment;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::num::NonZero;
use std::path::Path;
use std::thread;

use notation_core::__private::index::{Place, answer_key, is_plain, last_split_points, read_from};
use notation_core::{Code, Diagnostic, ReadOptions, printable};
use twox_hash::XxHash3_128;

use self::batch::{Batch, GameEncoder};
use self::segment::SegmentBuilder;
use crate::manifest::{
    LOCK, MANIFEST, Manifest, SEGMENT_ENDING, SegmentEntry, UNFINISHED_ENDING, index_path, unfinished_file,
};
use crate::open::{Index, Unusable};
use crate::stamp::{ALWAYS_HASHED, Content, Stamp, hash_start};

/// What [`build`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Built {
    /// The games in the file.
    pub games: u64,
    /// The games that were read this time.
    pub games_read: u64,
    /// Of those, the games that each question still reads as text: broken ones, variants and games from a FEN.
    pub games_listed: u64,
    /// The size of the index.
    pub bytes: u64,
}

/// How far [`build`] has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildProgress {
    /// The bytes of the file that are done.
    pub bytes: u64,
    /// The games that have been read.
    pub games: u64,
}

/// Indexes a file of games on `threads` threads; 0 means one for each core.
///
/// The index serves the readings that have the same `options`. If games were appended to a plain file since it was last
/// indexed, only the end is done again. `progress` is called often, and an error from it leaves the older index.
///
/// It is an error if the file cannot be read to its end, holds positions and not games, or changes meanwhile.
pub fn build(
    path: impl AsRef<Path>,
    options: &ReadOptions,
    threads: usize,
    mut progress: impl FnMut(BuildProgress) -> io::Result<()>,
) -> Result<Built, Diagnostic> {
    build_in(&index_path(&path), path.as_ref(), options, threads, &mut progress)
}

impl Index {
    /// Indexes a file in a temporary folder, which is removed with the last clone of the index.
    pub fn temporary(path: &Path, options: &ReadOptions, threads: usize) -> Result<Index, Diagnostic> {
        let folder = tempfile::tempdir()?;
        build_in(folder.path(), path, options, threads, &mut |_| Ok(()))?;
        let index = Index::open_in(folder.path(), path, options, &mut || Ok(()));
        Index::forget_last();
        let changed = |_| Diagnostic::new(Code::Io, format!("{} changed while it was read", path.display()));
        Ok(index.map_err(changed)?.owning(folder))
    }
}

fn build_in(
    folder: &Path,
    path: &Path,
    options: &ReadOptions,
    threads: usize,
    progress: Progress<'_>,
) -> Result<Built, Diagnostic> {
    let name = path.to_string_lossy();
    let cannot = |cause: &dyn std::fmt::Display| Diagnostic::new(Code::Io, format!("cannot index {name}: {cause}"));
    let metadata = fs::metadata(path).map_err(|cause| cannot(&cause))?;
    let key =
        answer_key(path, options).filter(|_| metadata.is_file()).ok_or_else(|| cannot(&"only a whole file can be"))?;
    let in_folder = |cause: io::Error| cannot(&format_args!("{}: {cause}", printable(&folder.to_string_lossy())));
    let lock = create_folder(folder, &metadata).and_then(|()| File::create(folder.join(LOCK))).map_err(in_folder)?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        return Err(cannot(&"another program is indexing it"));
    }
    let threads = NonZero::new(threads).or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let job = Job { path, folder, options: options.clone().name(&*name), threads };
    let built = job.run(key, progress);
    Index::forget_last();
    tidy(folder);
    built.map_err(|error| match error.code() {
        Code::Io if error.file().is_none() => cannot(&error.message()),
        _ => error,
    })
}

/// Whoever may not read the games may not read their index.
fn create_folder(folder: &Path, #[cfg_attr(not(unix), allow(unused))] games: &fs::Metadata) -> io::Result<()> {
    let is_others = |mut entries: fs::ReadDir| entries.next().is_some() && !folder.join(LOCK).exists();
    match fs::create_dir(folder) {
        Err(error) if fs::read_dir(folder).map_or(true, is_others) => return Err(error),
        _ => {}
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        let allowed = 0o7700 | games.mode() & 0o066 | (games.mode() & 0o044) >> 2;
        // Only the folder's owner can change this, and a memory stick may have no permissions.
        _ = fs::set_permissions(folder, fs::Permissions::from_mode(fs::metadata(folder)?.mode() & allowed));
    }
    Ok(())
}

/// Removes the index's files that its manifest does not name, and with no manifest the folder. It touches no others.
fn tidy(folder: &Path) {
    let manifest = fs::read(folder.join(MANIFEST));
    let segments = manifest.as_ref().ok().and_then(|bytes| Manifest::parse(bytes).ok()).map(|parsed| parsed.segments);
    let kept: Vec<_> = segments.iter().flatten().map(SegmentEntry::file_name).collect();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_ours = name.ends_with(SEGMENT_ENDING) || name.ends_with(UNFINISHED_ENDING);
        if is_ours && !kept.contains(&name) || name == LOCK && manifest.is_err() {
            _ = fs::remove_file(entry.path());
        }
    }
    _ = fs::remove_dir(folder);
}

struct Job<'a> {
    path: &'a Path,
    folder: &'a Path,
    options: ReadOptions,
    threads: usize,
}

type Progress<'a> = &'a mut dyn FnMut(BuildProgress) -> io::Result<()>;

impl Job<'_> {
    fn run(&self, key: String, progress: Progress<'_>) -> Result<Built, Diagnostic> {
        let file = File::open(self.path)?;
        let (stamp, before) = (Stamp::settled(&file)?, file.metadata()?);
        let tick = &mut || progress(BuildProgress::default());
        let older = match Index::open_in(self.folder, self.path, &self.options, tick) {
            Err(Unusable::Stopped(error)) => return Err(error.into()),
            opened => opened.ok().map(|index| (index.manifest().clone(), games_in(&index))),
        };
        let (len, mut built) = (before.len(), Built::default());
        let mut manifest = match older {
            Some((manifest, games)) if manifest.source.len == len => {
                built.games = games?;
                manifest
            }
            older => {
                let source = Content { len, hash: hash_start(&file, len, tick)?, stamp };
                let segments = older.map_or(Vec::new(), |(manifest, _)| worth_keeping(manifest.segments, len));
                let mut manifest =
                    Manifest { options: key, source, is_plain: is_plain(&file, &self.options)?, segments };
                built = self.add_segments(&file, &mut manifest, progress)?;
                manifest
            }
        };
        if [file.metadata()?, fs::metadata(self.path)?].iter().any(|now| Stamp::of(now) != Stamp::of(&before)) {
            return Err(Diagnostic::new(Code::Io, "it changed while it was read"));
        }
        manifest.source.stamp = stamp;
        for entry in &mut manifest.segments {
            entry.content.stamp = Stamp::settled(&File::open(self.folder.join(entry.file_name()))?)?;
            built.bytes += entry.content.len;
        }
        manifest.publish(self.folder)?;
        Ok(built)
    }

    fn add_segments(&self, file: &File, manifest: &mut Manifest, progress: Progress<'_>) -> Result<Built, Diagnostic> {
        let (len, start) = (manifest.source.len, manifest.next());
        let stops = if manifest.is_plain { last_split_points(file, len)? } else { Vec::new() };
        let reader = match start {
            Some(start) => read_from(file.try_clone()?, start, len, &self.options),
            None => self.options.from_path(self.path)?,
        };
        let (read, start) = (reader.progress(), start.unwrap_or_default());
        let mut encoder = GameEncoder::new(&self.options, manifest.is_plain);
        let (mut segment, mut next) = (SegmentBuilder::default(), None::<Place>);
        let mut built = Built { games: start.games, ..Built::default() };
        for batch in reader.par_fold(self.threads, move |batch: &mut Batch, entry| encoder.add(batch, entry)) {
            let mut batch = batch?;
            if let Some(refusal) = batch.refusal.take() {
                return Err(refusal);
            }
            built.games = built.games.max(batch.last_number);
            built.games_read = built.games - start.games;
            built.games_listed += batch.listed();
            let so_far = BuildProgress { bytes: start.offset + read.bytes_read(), games: built.games_read };
            progress(so_far)?;
            if next.is_some() {
                continue;
            }
            next = batch.end_before(&stops);
            if !segment.has_room_for(&batch) {
                manifest.segments.push(self.write(std::mem::take(&mut segment), None, &mut || progress(so_far))?);
            }
            segment.add(batch);
        }
        let so_far = BuildProgress { bytes: len, games: built.games_read };
        manifest.segments.push(self.write(segment, next, &mut || progress(so_far))?);
        Ok(built)
    }

    fn write(
        &self,
        segment: SegmentBuilder,
        next: Option<Place>,
        tick: &mut dyn FnMut() -> io::Result<()>,
    ) -> io::Result<SegmentEntry> {
        let mut file = unfinished_file(self.folder)?;
        let out = Hashed { out: BufWriter::new(file.as_file_mut()), hasher: XxHash3_128::new(), len: 0 };
        let Hashed { out, hasher, len } = segment.write(out, self.threads, tick)?;
        let written = out.into_inner()?;
        // After a power cut, a stamp must not vouch for bytes that never reached the disk.
        if len >= ALWAYS_HASHED {
            written.sync_data()?;
        }
        let entry = SegmentEntry { content: Content { len, hash: hasher.finish_128(), stamp: None }, next };
        Index::forget_last();
        file.persist(self.folder.join(entry.file_name()))?;
        Ok(entry)
    }
}

/// The games of a file whose index is up to date.
fn games_in(index: &Index) -> Result<u64, Diagnostic> {
    let last = index.segments().filter_map(|segment| Some(segment.number(segment.games().checked_sub(1)?))).last();
    let mut games = last.unwrap_or(0);
    // After an append, the rest is long and its count is not used.
    if let Some(mut rest) = index.rest()?.filter(|_| index.bytes().0 + index.bytes().1 == index.manifest().source.len) {
        while let Some(record) = rest.next_record() {
            games = record.map_or_else(|error| error.game(), |record| Some(record.number())).unwrap_or(games);
        }
    }
    Ok(games)
}

/// The older segments that stay when the file has grown to `len`. A part that is no longer than what follows it is done
/// again, so that many small appends leave few segments.
fn worth_keeping(mut segments: Vec<SegmentEntry>, len: u64) -> Vec<SegmentEntry> {
    while let Some((last, earlier)) = segments.split_last() {
        let start = earlier.last().map_or(Some(0), |before| Some(before.next?.offset));
        match start.zip(last.next) {
            Some((start, next)) if next.offset.saturating_sub(start) <= len.saturating_sub(next.offset) => {
                segments.pop()
            }
            _ => break,
        };
    }
    segments
}

/// Hashes what it writes.
struct Hashed<W> {
    out: W,
    hasher: XxHash3_128,
    len: u64,
}

impl<W: Write> Write for Hashed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.out.write(bytes)?;
        self.hasher.write(&bytes[..len]);
        self.len += len as u64;
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
