//! Holds every game's notes in a temporary file, to find the copies that have notes of their own.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::collection::spool::temp_file;

type Note = [u8; 8];

#[derive(Debug, Default)]
pub(super) struct NoteStore {
    file: Option<BufWriter<File>>,
    /// By game, where its notes end in the file.
    ends: Vec<u64>,
    /// The last kept game that was read, and its notes in sorted order.
    cached: Option<(usize, Vec<Note>)>,
}

impl NoteStore {
    /// Adds the next game's notes. All games are added before any are compared.
    pub fn push(&mut self, notes: &[Note], temp_dir: Option<&Path>) -> io::Result<()> {
        let bytes = notes.as_flattened();
        if !bytes.is_empty() {
            let file = match &mut self.file {
                Some(file) => file,
                None => self.file.insert(temp_file(temp_dir)?),
            };
            file.write_all(bytes)?;
        }
        self.ends.push(self.ends.last().unwrap_or(&0) + bytes.len() as u64);
        Ok(())
    }

    /// Whether `copy` has a note that `kept` lacks.
    pub fn has_own_notes(&mut self, copy: usize, kept: usize) -> io::Result<bool> {
        let notes = self.read(copy)?;
        if notes.is_empty() {
            return Ok(false);
        }
        let kept_notes = match self.cached.take_if(|(index, _)| *index == kept) {
            Some((_, sorted)) => sorted,
            None => {
                let mut kept_notes = self.read(kept)?;
                if kept_notes == notes {
                    return Ok(false);
                }
                kept_notes.sort_unstable();
                kept_notes
            }
        };
        let has_own = notes.iter().any(|note| kept_notes.binary_search(note).is_err());
        self.cached = Some((kept, kept_notes));
        Ok(has_own)
    }

    fn read(&mut self, game: usize) -> io::Result<Vec<Note>> {
        let start = game.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        let mut notes = vec![Note::default(); (self.ends[game] - start) as usize / size_of::<Note>()];
        if let Some(file) = self.file.as_mut().filter(|_| !notes.is_empty()) {
            // Seeking a `BufWriter` flushes it.
            file.seek(SeekFrom::Start(start))?;
            file.get_mut().read_exact(notes.as_flattened_mut())?;
        }
        Ok(notes)
    }
}
