//! Byte strings in a temporary file, each after its length.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Write};
use std::path::Path;

pub(super) const BUFFER_BYTES: usize = 256 << 10;

/// A file with no name, so that nothing is left behind however the process ends.
pub(super) fn temp_file(folder: Option<&Path>) -> io::Result<BufWriter<File>> {
    let folder = folder.map_or_else(std::env::temp_dir, Path::to_owned);
    let file = tempfile::tempfile_in(&folder).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot make a temporary file in {}: {}", folder.display(), error.kind()))
    })?;
    Ok(BufWriter::with_capacity(BUFFER_BYTES, file))
}

pub(super) fn write_bytes(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&bytes.len().to_ne_bytes())?;
    out.write_all(bytes)
}

/// Reads the next string into `bytes`; `false` at the end.
pub(super) fn read_bytes(input: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<bool> {
    if input.fill_buf()?.is_empty() {
        return Ok(false);
    }
    let mut len = [0; size_of::<usize>()];
    input.read_exact(&mut len)?;
    bytes.resize(usize::from_ne_bytes(len), 0);
    input.read_exact(bytes)?;
    Ok(true)
}
