//! Tells whether a file is as it was: at once by what the system records of it, and else by its content.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

/// A shorter file is hashed each time, which is quicker than waiting for its times to settle.
pub const ALWAYS_HASHED: u64 = 1 << 20;

/// Two writes that are closer than this may get the same time: on most file systems, and on those with whole seconds.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_millis(2100);

/// A file's size, identity and times. Any write changes it: a program can set the time of modification back, but on
/// Unix not the time of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    len: u64,
    inode: u64,
    modified: Duration,
    changed: Duration,
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Stamp {
        let modified = metadata.modified().map(since_1970).unwrap_or_default();
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32))
        };
        #[cfg(not(unix))]
        let (inode, changed) = (metadata.created().map_or(0, |time| since_1970(time).as_nanos() as u64), modified);
        Stamp { len: metadata.len(), inode, modified, changed }
    }

    /// How long a write could still leave the stamp as it is.
    fn unsettled(&self) -> Duration {
        let tick = if self.changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        tick.saturating_sub(since_1970(SystemTime::now()).abs_diff(self.changed))
    }

    /// This stamp, if it may stand for the content from now on.
    pub fn if_settled(self) -> Option<Stamp> {
        (self.len >= ALWAYS_HASHED && self.unsettled().is_zero()).then_some(self)
    }

    /// The same for a file, after waiting for a moment if it has just been written.
    pub fn settled(file: &File) -> io::Result<Option<Stamp>> {
        let stamp = Stamp::of(&file.metadata()?);
        if stamp.len >= ALWAYS_HASHED {
            thread::sleep(stamp.unsettled());
        }
        Ok(Stamp::of(&file.metadata()?).if_settled())
    }
}

/// What a manifest records of a file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Content {
    pub len: u64,
    pub hash: u128,
    pub stamp: Option<Stamp>,
}

/// The hash of a file's first `len` bytes. `tick` is called now and then, and an error from it stops the work.
pub fn hash_start(mut file: &File, len: u64, tick: &mut dyn FnMut() -> io::Result<()>) -> io::Result<u128> {
    const PIECE_BYTES: u64 = 256 << 10;
    const PIECES_PER_TICK: u64 = 64;
    file.rewind()?;
    let (mut hasher, mut buffer) = (XxHash3_128::new(), vec![0; len.min(PIECE_BYTES) as usize]);
    for index in 0..len.div_ceil(PIECE_BYTES) {
        let piece = &mut buffer[..(len - index * PIECE_BYTES).min(PIECE_BYTES) as usize];
        file.read_exact(piece)?;
        hasher.write(piece);
        if (index + 1).is_multiple_of(PIECES_PER_TICK) {
            tick()?;
        }
    }
    Ok(hasher.finish_128())
}
