//! Puts the tokens of movetext on lines, so that no line can be misread.

use super::{Comment, words};
use crate::chess::San;
use crate::split::Window;
use crate::text::{append_number, append_prefix};
use crate::values::{Nag, find_commands};

pub(super) struct LineWrapper<'a> {
    out: &'a mut Vec<u8>,
    width: usize,
    /// The characters on the current line.
    column: usize,
    /// Whether a `(` waits to be joined to the next token.
    opens: bool,
    /// Whether a comment has held the start of a tag pair. From then on no line may end with `]`,
    /// since two tag pairs that end a line would start a new game.
    resembles_tags: bool,
}

fn width_of(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// The digits of a number below 1,000, the first in the lowest byte, and how many there are.
#[inline(always)]
fn small_number(number: u16) -> (u64, usize) {
    let digits = [number / 100, number / 10 % 10, number % 10, 0].map(|digit| digit as u8);
    let len = 1 + usize::from(number >= 10) + usize::from(number >= 100);
    (u64::from(u32::from_le_bytes(digits) | 0x30_3030) >> (8 * (3 - len)), len)
}

impl<'a> LineWrapper<'a> {
    pub fn new(out: &'a mut Vec<u8>, width: Option<usize>) -> LineWrapper<'a> {
        LineWrapper { out, width: width.unwrap_or(usize::MAX), column: 0, opens: false, resembles_tags: false }
    }

    /// Makes way for a token of `width` characters, on a new line unless `needed` fit on this one.
    #[inline]
    fn separate(&mut self, width: usize, needed: usize) {
        let opens = usize::from(std::mem::take(&mut self.opens));
        if self.column > 0 {
            let fits = self.column + 1 + opens + needed <= self.width;
            self.out.push(if fits { b' ' } else { b'\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        if opens > 0 {
            self.out.push(b'(');
        }
        self.column += opens + width;
    }

    pub fn word(&mut self, ascii: &[u8]) {
        self.separate(ascii.len(), ascii.len());
        self.out.extend_from_slice(ascii);
    }

    /// A word in any script.
    pub fn text(&mut self, word: &str) {
        let width = width_of(word.as_bytes());
        self.separate(width, width);
        self.out.extend_from_slice(word.as_bytes());
    }

    /// Writes the first `len` of up to 15 bytes in one store with the space before them.
    #[inline(always)]
    fn short_word(&mut self, text: u128, len: usize) {
        if self.opens || self.column == 0 {
            self.separate(len, len);
            return append_prefix(self.out, &text.to_le_bytes(), len);
        }
        let fits = self.column + 1 + len <= self.width;
        self.column = len + if fits { self.column + 1 } else { 0 };
        append_prefix(self.out, &(text << 8 | u128::from(if fits { b' ' } else { b'\n' })).to_le_bytes(), len + 1);
    }

    #[inline(always)]
    pub fn san(&mut self, san: San) {
        let (text, len) = san.spell();
        self.short_word(u128::from_le_bytes(text), len);
    }

    pub fn nag(&mut self, nag: Nag) {
        let (digits, len) = small_number(nag.number().into());
        self.short_word(u128::from(digits << 8 | u64::from(b'$')), len + 1);
    }

    /// `12.` or `12...`, and a move that is joined to it.
    #[inline(always)]
    pub fn move_number(&mut self, number: u64, is_black: bool, joined: Option<San>) {
        let periods = 1 + 2 * usize::from(is_black);
        if number >= 1000 || joined.is_some() {
            let joined = joined.map(San::spell);
            let width = number.ilog10() as usize + 1 + periods + joined.map_or(0, |(_, len)| len);
            self.separate(width, width);
            append_number(self.out, number);
            append_prefix(self.out, b"... ", periods);
            return joined.into_iter().for_each(|(text, len)| append_prefix(self.out, &text, len));
        }
        let (digits, len) = small_number(number as u16);
        self.short_word(u128::from(digits | u64::from(u32::from_le_bytes(*b"...\0")) << (8 * len)), len + periods);
    }

    pub fn open_variation(&mut self) {
        self.opens = true;
    }

    pub fn close_variation(&mut self) {
        if self.column >= self.width {
            self.out.push(b'\n');
            self.column = 0;
        }
        self.out.push(b')');
        self.column += 1;
    }

    #[inline]
    pub fn comments(&mut self, comments: &[Comment]) {
        comments.iter().for_each(|comment| self.comment(comment.as_str().as_bytes()));
    }

    fn comment(&mut self, text: &[u8]) {
        let is_plain = !words::any(text, |word| word.below(b' ') | word.not_ascii() | word.equal(b'"'));
        let fits = self.column + text.len() + 4 <= self.width;
        // Commands alone, such as a clock, move to the next line whole.
        if is_plain && (fits || text.starts_with(b"[%") && text.ends_with(b"]") && text.len() + 3 <= self.width.min(48))
        {
            self.separate(text.len() + 2, text.len() + 2);
            self.out.push(b'{');
            self.out.extend_from_slice(text);
            return self.out.push(b'}');
        }
        self.resembles_tags |=
            memchr::memchr_iter(b'[', text).any(|index| Window::whole(text).opens_tag(index).unwrap_or(true));
        self.wrap(&[b"{", text, b"}"].concat());
    }

    #[inline(never)]
    fn wrap(&mut self, comment: &[u8]) {
        let words = self.words(comment);
        let opens_badly = |word: &[u8]| matches!(word.first(), Some(b'[' | b'%'));
        let mut chain_end = 0;
        for (index, &(word, is_paragraph)) in words.iter().enumerate() {
            let (width, mut needed) = (width_of(word), width_of(word));
            // A word that must not open a line takes the word before it along, if both fit on one.
            if index >= chain_end {
                let chain =
                    words[index + 1..].iter().take_while(|&&(next, is_paragraph)| opens_badly(next) && !is_paragraph);
                chain_end = index + 1 + chain.clone().count();
                let chain_width = width + chain.map(|(next, _)| 1 + width_of(next)).sum::<usize>();
                needed = if chain_width < self.width { chain_width } else { width };
            }
            if is_paragraph {
                self.out.extend_from_slice(b"\n\n");
                self.column = 0;
            }
            self.separate(width, needed);
            if self.column == width && opens_badly(word) {
                self.out.push(b' ');
                self.column += 1;
            }
            self.out.extend_from_slice(word);
        }
    }

    /// The pieces between which a line may break, each with whether it starts a paragraph.
    fn words<'c>(&self, comment: &'c [u8]) -> Vec<(&'c [u8], bool)> {
        let mut commands = find_commands(comment, 0..comment.len()).map(|found| found.whole).peekable();
        let (mut words, mut start, mut is_paragraph) = (Vec::new(), 0, false);
        for index in memchr::memchr2_iter(b' ', b'\n', comment) {
            while commands.next_if(|command| command.end <= index).is_some() {}
            let in_command = commands.peek().is_some_and(|command| command.start < index);
            let is_glued = comment[index] == b' ' && (in_command || self.resembles_tags && comment[index - 1] == b']');
            if index >= start && !is_glued {
                words.push((&comment[start..index], is_paragraph));
                is_paragraph = comment[index] == b'\n';
                start = index + 1 + usize::from(is_paragraph);
            }
        }
        words.push((&comment[start..], is_paragraph));
        words
    }
}
