//! Appends many short pieces to a vector.

/// How many bytes of room are added at a time.
const ROOM: usize = 512;

/// The vector is kept longer than its text, so that a piece is one store, and is cut back on drop.
pub(super) struct Appender<'a> {
    out: &'a mut Vec<u8>,
    len: usize,
}

impl<'a> Appender<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Appender<'a> {
        Appender { len: out.len(), out }
    }

    /// Appends the first `len` bytes. Copying all avoids a call to `memcpy`.
    #[inline(always)]
    pub fn prefix<const N: usize>(&mut self, text: [u8; N], len: usize) {
        match self.out.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut) {
            Some(room) => *room = text,
            None => self.grow(&text),
        }
        self.len += len;
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self, text: [u8; N]) {
        self.prefix(text, N);
    }

    #[inline(always)]
    pub fn slice(&mut self, text: &[u8]) {
        match self.out.get_mut(self.len..).and_then(|room| room.get_mut(..text.len())) {
            Some(room) => room.copy_from_slice(text),
            None => self.grow(text),
        }
        self.len += text.len();
    }

    #[cold]
    fn grow(&mut self, text: &[u8]) {
        self.out.truncate(self.len);
        self.out.extend_from_slice(text);
        self.out.resize(self.out.len() + ROOM, 0);
    }
}

impl Drop for Appender<'_> {
    #[inline]
    fn drop(&mut self) {
        self.out.truncate(self.len);
    }
}
