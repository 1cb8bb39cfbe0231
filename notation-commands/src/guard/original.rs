//! A file that is to be replaced: it must be a plain file of games, and stay as it was found.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use notation_core::Decompressor;
use notation_table::Compression;
use same_file::Handle;

use crate::error::{Result, refusal};
use crate::output::descriptor;

const TAR_HEADER_BYTES: usize = 512;

pub struct Original {
    path: PathBuf,
    identity: Handle,
    stamp: Stamp,
}

impl Original {
    /// Call it before the file is read. The error says why the file cannot be replaced.
    pub fn open(path: &Path) -> Result<Original> {
        if descriptor::find(path).is_some() || !fs::metadata(path)?.is_file() {
            return Err(refusal("it is a device or an open descriptor; name the file itself"));
        }
        let identity = Handle::from_path(path)?;
        let stamp = stamp(&identity.as_file().metadata()?);
        let (raw, unpacked) = (start(File::open(path)?), start(Decompressor::new(File::open(path)?)));
        if is_tar(&raw) || is_tar(&unpacked) {
            return Err(refusal("it is a tar archive; unpack it first"));
        }
        // The name says how a file is written, and no name gives a zip archive.
        let is_misnamed = if Compression::from_path(path).is_some() { raw.starts_with(b"PK") } else { raw != unpacked };
        if is_misnamed {
            return Err(refusal("it is a zip or 7z archive, xz data, or compressed under a plain name"));
        }
        Ok(Original { path: path.to_owned(), identity, stamp })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Closes the file, since Windows replaces none that is open. Says whether its name still leads to it, with the
    /// same size and time.
    pub fn close_unchanged(self) -> bool {
        let check = || -> io::Result<bool> {
            let now = Handle::from_path(&self.path)?;
            Ok(now == self.identity && stamp(&now.as_file().metadata()?) == self.stamp)
        };
        // Opening a named pipe would wait for a writer.
        self.path.is_file() && check().unwrap_or(false)
    }
}

/// A size and a time of change.
pub type Stamp = (u64, Option<SystemTime>);

pub fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

fn start(reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Reading the games meets the same error, and reports it.
    let _ = reader.take(TAR_HEADER_BYTES as u64).read_to_end(&mut bytes);
    bytes
}

/// Every kind of tar header holds the sum of its bytes in octal, with that field taken as spaces.
fn is_tar(header: &[u8]) -> bool {
    let Some(field) = header.get(148..156).filter(|_| header.len() == TAR_HEADER_BYTES) else { return false };
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    let stated = u32::from_str_radix(String::from_utf8_lossy(field).trim_matches([' ', '\0']), 8);
    stated == Ok(sum(header) - sum(field) + sum(&[b' '; 8]))
}
