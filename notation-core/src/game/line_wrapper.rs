//! Puts the tokens of movetext on lines, so that no line can be misread.

use super::Comment;
use super::appender::Appender;
use super::words::{self, Word};
use crate::chess::San;
use crate::split::Window;
use crate::text::small_number;
use crate::values::{Nag, find_commands};

pub(crate) struct LineWrapper<'a> {
    out: Appender<'a>,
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

impl<'a> LineWrapper<'a> {
    pub fn new(out: &'a mut Vec<u8>, width: Option<usize>) -> LineWrapper<'a> {
        let out = Appender::new(out);
        LineWrapper { out, width: width.unwrap_or(usize::MAX), column: 0, opens: false, resembles_tags: false }
    }

    /// Makes way for a token of `width` characters, on a new line unless `needed` fit on this one.
    #[inline(never)]
    fn separate(&mut self, width: usize, needed: usize) {
        let opens = usize::from(std::mem::take(&mut self.opens));
        if self.column > 0 {
            let fits = self.column + 1 + opens + needed <= self.width;
            self.out.array([if fits { b' ' } else { b'\n' }]);
            self.column = if fits { self.column + 1 } else { 0 };
        }
        if opens > 0 {
            self.out.array([b'(']);
        }
        self.column += opens + width;
    }

    pub fn word(&mut self, ascii: &[u8]) {
        self.separate(ascii.len(), ascii.len());
        self.out.slice(ascii);
    }

    /// A word of UTF-8, in any script.
    pub fn text(&mut self, word: &[u8]) {
        let width = width_of(word);
        self.separate(width, width);
        self.out.slice(word);
    }

    /// Starts a token of this width with the first `len` of up to 7 bytes, in one store with the space before them.
    #[inline(always)]
    fn start_token(&mut self, text: u64, len: usize, width: usize) {
        if self.opens || self.column == 0 {
            self.separate(width, width);
            return self.out.prefix(text.to_le_bytes(), len);
        }
        let column = self.column + 1 + width;
        let (column, gap) = if column <= self.width { (column, b' ') } else { (width, b'\n') };
        self.column = column;
        self.out.prefix((text << 8 | u64::from(gap)).to_le_bytes(), len + 1);
    }

    /// Writes the first `len` of up to 7 bytes.
    #[inline(always)]
    pub fn short_word(&mut self, text: u64, len: usize) {
        self.start_token(text, len, len);
    }

    #[inline(always)]
    pub fn san(&mut self, san: San) {
        match san.spell_simple() {
            Some((text, len)) => self.short_word(text, len),
            None => self.rare_san(san),
        }
    }

    #[inline(never)]
    fn rare_san(&mut self, san: San) {
        let (text, len) = san.spell();
        self.word(&text[..len]);
    }

    pub fn nag(&mut self, nag: Nag) {
        let (digits, len) = small_number(nag.number().into());
        self.short_word(digits << 8 | u64::from(b'$'), len + 1);
    }

    /// `12.` or `12...`, and a move that is joined to it.
    #[inline(always)]
    pub fn move_number(&mut self, number: u64, is_black: bool, joined: Option<San>) {
        let periods = 1 + 2 * usize::from(is_black);
        if number >= 1000 || joined.is_some() {
            return self.long_move_number(number, periods, joined);
        }
        let (digits, len) = small_number(number as usize);
        self.short_word(digits | u64::from(u32::from_le_bytes(*b"...\0")) << (8 * len), len + periods);
    }

    fn long_move_number(&mut self, number: u64, periods: usize, joined: Option<San>) {
        let joined = joined.map(San::spell);
        let width = number.ilog10() as usize + 1 + periods + joined.map_or(0, |(_, len)| len);
        self.separate(width, width);
        self.out.slice(itoa::Buffer::new().format(number).as_bytes());
        self.out.prefix(*b"...", periods);
        joined.into_iter().for_each(|(text, len)| self.out.prefix(text, len));
    }

    pub fn open_variation(&mut self) {
        self.opens = true;
    }

    pub fn close_variation(&mut self) {
        if self.column >= self.width {
            self.out.array([b'\n']);
            self.column = 0;
        }
        self.out.array([b')']);
        self.column += 1;
    }

    #[inline]
    pub fn comments(&mut self, comments: &[Comment]) {
        comments.iter().for_each(|comment| self.comment(comment.as_str().as_bytes()));
    }

    /// Writes text with no `}` as a comment, if a [`Comment`] would keep it as it is and it needs no wrapping.
    /// Says whether it did.
    #[inline(always)]
    pub fn comment_if_tidy(&mut self, text: &[u8]) -> bool {
        let fits = self.column + text.len() + 4 <= self.width;
        // Commands alone, such as a clock, move to the next line whole.
        let is_whole = fits || text.starts_with(b"[%") && text.ends_with(b"]") && text.len() + 3 <= self.width.min(48);
        if !is_whole || matches!(text, [b' ', ..] | [.., b' ']) || words::any(text, Word::other_than_plain_words) {
            return false;
        }
        self.start_token(b'{'.into(), 1, text.len() + 2);
        self.out.slice(text);
        self.out.array([b'}']);
        true
    }

    pub fn comment(&mut self, text: &[u8]) {
        if self.comment_if_tidy(text) {
            return;
        }
        if !self.resembles_tags && text.is_ascii() && memchr::memchr3(b'[', b'%', b'\n', text).is_none() {
            return self.fill(&[b"{", text, b"}"].concat());
        }
        self.resembles_tags |=
            memchr::memchr_iter(b'[', text).any(|index| Window::whole(text).opens_tag(index).unwrap_or(true));
        self.wrap(&[b"{", text, b"}"].concat());
    }

    /// Wraps ASCII in which any space may become a line break.
    fn fill(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let first_len = memchr::memchr(b' ', text).unwrap_or(text.len());
            self.separate(0, first_len);
            let room = self.width.saturating_sub(self.column);
            let len = text
                .get(..room.saturating_add(1))
                .map_or(text.len(), |line| memchr::memrchr(b' ', line).unwrap_or(first_len));
            self.out.slice(&text[..len]);
            self.column += len;
            text = text.get(len + 1..).unwrap_or_default();
        }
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
                self.out.slice(b"\n\n");
                self.column = 0;
            }
            self.separate(width, needed);
            if self.column == width && opens_badly(word) {
                self.out.array([b' ']);
                self.column += 1;
            }
            self.out.slice(word);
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
