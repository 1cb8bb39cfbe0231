//! Byte strings in a temporary file, each after its length.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

pub(super) const BUFFER_BYTES: usize = 256 << 10;

/// A file with no name, so that nothing is left behind however the process ends.
pub(super) fn temp_file(folder: Option<&Path>) -> io::Result<BufWriter<File>> {
    let folder = folder.map_or_else(std::env::temp_dir, Path::to_owned);
    let file = tempfile::tempfile_in(&folder).map_err(|error| {
        let cause = if folder.is_dir() { error.kind().to_string() } else { "there is no such folder".into() };
        io::Error::new(error.kind(), format!("cannot make a temporary file in {}: {cause}", folder.display()))
    })?;
    Ok(BufWriter::with_capacity(BUFFER_BYTES, file))
}

pub(super) fn write_bytes(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&bytes.len().to_ne_bytes())?;
    out.write_all(bytes)
}

pub(super) fn read_bytes(input: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<()> {
    let mut len = [0; size_of::<usize>()];
    input.read_exact(&mut len)?;
    bytes.resize(usize::from_ne_bytes(len), 0);
    input.read_exact(bytes)
}
