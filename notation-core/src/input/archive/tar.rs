//! Walks a tar archive, which may be compressed as a whole.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};

use super::Walk;
use crate::input::decompress::Decoder;
use crate::input::file::{Counted, read_start};
use crate::input::format::{Format, MAGIC_LEN};

pub(super) fn walk(mut file: Counted<File>, walk: &Walk<'_>) -> io::Result<()> {
    file.rewind()?;
    let magic = read_start(&mut file, MAGIC_LEN)?;
    let mut archive = tar::Archive::new(Decoder::new(Format::of(&magic), Cursor::new(magic).chain(file))?);
    // Archives that were joined by `cat` have zeros between them.
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() {
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            walk.visit(&name, &mut entry)?;
        }
    }
    Ok(())
}
