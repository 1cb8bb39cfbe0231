use std::io::{self, Write};

use crate::split::{Splitter, Window};
use crate::syntax::closing_result;

/// Writes games byte for byte, each followed by a blank line.
///
/// Where a game without a result would run together with the next, it puts a `*` between them,
/// after a `}` if a comment was left open.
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
        if !self.unfinished.is_empty() {
            let mut endings = ["", "*\n\n", "} *\n\n"].into_iter();
            out.write_all(endings.find(|ending| !self.would_absorb(ending, game)).unwrap_or_default().as_bytes())?;
        }
        let is_crlf = memchr::memchr(b'\n', game).is_some_and(|index| game[..index].ends_with(b"\r"));
        self.unfinished.clear();
        if closing_result(game).is_none() || may_end_in_braces(game) || may_end_in_line_comment(game) {
            self.unfinished.extend_from_slice(game);
        }
        out.write_all(game)?;
        out.write_all(if is_crlf { b"\r\n\r\n" } else { b"\n\n" })
    }

    fn would_absorb(&self, ending: &str, next: &[u8]) -> bool {
        let both = [&self.unfinished, &b"\n\n"[..], ending.as_bytes(), next].concat();
        let mut splitter = Splitter::new(both.len());
        splitter.resume_at(Default::default());
        let first = splitter.next(Window::whole(&both), &mut 0, &mut Vec::new());
        first.is_ok_and(|cut| cut.is_some_and(|cut| cut.bytes.end > both.len() - next.len()))
    }
}

fn may_end_in_braces(game: &[u8]) -> bool {
    memchr::memrchr2(b'{', b'}', game).is_some_and(|index| game[index] == b'{')
}

fn may_end_in_line_comment(game: &[u8]) -> bool {
    memchr::memrchr3(b';', b'\n', b'\r', game).is_some_and(|index| matches!(game[index..], [b';', ..] | [_, b'%', ..]))
}
