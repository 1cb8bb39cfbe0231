//! What an annotator added to a game, as against what a clock or an engine recorded.

use super::evidence::hash;
use crate::game::commands::find_commands;
use crate::{Nag, San};

/// The size and a hash of a game's words, marks, NAGs and variations, whatever their layout.
pub(super) struct Remarks {
    len: usize,
    digest: u64,
}

impl Remarks {
    pub fn new() -> Remarks {
        Remarks { len: 0, digest: 0 }
    }

    /// About the bytes that they take when written.
    pub fn len(&self) -> usize {
        self.len
    }

    /// 0 if there are none.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    #[inline(never)]
    pub fn add_move(&mut self, san: San) {
        self.add(san.bits(), 3);
    }

    pub fn add_nag(&mut self, nag: Nag) {
        self.add(u32::from(nag.number()), 2);
    }

    #[inline]
    pub fn add_comment(&mut self, text: &[u8]) {
        // Nearly every comment of a dump is a lone clock, which leaves no room for a word.
        let is_clock = |open: &[u8], close: &[u8]| text.starts_with(open) && text.ends_with(close);
        if text.len() > 20 || !(is_clock(b" [%clk ", b"] ") || is_clock(b"[%clk ", b"]")) {
            self.add_words(text);
        }
    }

    #[inline(never)]
    fn add_words(&mut self, text: &[u8]) {
        let readings = find_commands(text, 0..text.len())
            .filter(|command| !matches!(&text[command.name.clone()], b"cal" | b"csl"))
            .map(|command| command.whole);
        let mut start = 0;
        for reading in readings.chain(std::iter::once(text.len()..text.len())) {
            text[start..reading.start].iter().filter(|&&byte| byte > b' ').for_each(|&byte| self.add(byte.into(), 1));
            start = reading.end;
        }
    }

    fn add(&mut self, value: u32, len: usize) {
        self.len += len;
        self.digest = hash((self.digest, value));
    }
}
