use std::io::{self, Write};

use crate::split::{Splitter, Window};
use crate::syntax::closing_result;

/// Writes games byte for byte, each followed by a blank line.
///
/// Where a game without a result would run together with the next, it puts a `*` between them.
#[derive(Clone, Debug, Default)]
pub struct Copier {
    /// The last game, if it had no result.
    unfinished: Vec<u8>,
}

impl Copier {
    /// A copier that has written nothing yet.
    pub fn new() -> Copier {
        Copier::default()
    }

    /// Writes one game, as [`Record::bytes`](crate::Record::bytes) gives it.
    pub fn write(&mut self, game: &[u8], out: &mut impl Write) -> io::Result<()> {
        if !self.unfinished.is_empty() && self.would_absorb(game) {
            out.write_all(b"*\n\n")?;
        }
        let is_crlf = memchr::memchr(b'\n', game).is_some_and(|index| game[..index].ends_with(b"\r"));
        self.unfinished.clear();
        if closing_result(game).is_none() || may_end_in_line_comment(game) {
            self.unfinished.extend_from_slice(game);
        }
        out.write_all(game)?;
        out.write_all(if is_crlf { b"\r\n\r\n" } else { b"\n\n" })
    }

    fn would_absorb(&mut self, next: &[u8]) -> bool {
        let len = self.unfinished.len();
        self.unfinished.extend_from_slice(b"\n\n");
        self.unfinished.extend_from_slice(next);
        let mut splitter = Splitter::new(self.unfinished.len());
        splitter.resume_at(Default::default());
        splitter
            .next(Window::whole(&self.unfinished), &mut 0, &mut Vec::new())
            .is_ok_and(|cut| cut.is_some_and(|cut| cut.bytes.end > len))
    }
}

fn may_end_in_line_comment(game: &[u8]) -> bool {
    memchr::memrchr3(b';', b'\n', b'\r', game).is_some_and(|index| matches!(game[index..], [b';', ..] | [_, b'%', ..]))
}
