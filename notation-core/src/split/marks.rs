//! Finds marks, 64 bytes at a time: the bytes of a movetext that could end the game or hide its end.

use super::long_comments::{Cursor, LongComments};
use super::window::{Scanned, Window};
use crate::simd::{Block, Braces, ByteSet, Flags, Kernel, Simd, below_lowest, padded};

/// After so many blocks of comments with no line break, more are expected, as in an engine's reports.
const LONG_COMMENTS: usize = 16;

/// `½` in Windows-1252, and its last byte in UTF-8.
const HALF: u8 = 0xbd;

/// A block, and the same text from one byte later.
#[derive(Clone, Copy)]
struct Text<B> {
    block: B,
    after: B,
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> Option<Text<S::Block>> {
    let bytes: &[u8; 65] = bytes.first_chunk()?;
    Some(Text { block: simd.load(bytes.first_chunk()?), after: simd.load(bytes.last_chunk()?) })
}

/// The whole blocks, each with the same text from one byte later.
#[inline(always)]
fn blocks(bytes: &[u8]) -> impl Iterator<Item = (&[u8; 64], &[u8; 64])> {
    bytes.as_chunks().0.iter().zip(bytes.get(1..).unwrap_or_default().as_chunks().0)
}

impl<B: Block> Text<B> {
    /// `0`, `1`, `4` or `5` before `-` or `/`.
    #[inline(always)]
    fn scores(self) -> B::Flags {
        self.block.with_bits(5).equal(b'5') & self.after.with_bits(2).equal(b'/')
    }

    /// The same digits, also before a byte that could start a typographic dash.
    #[inline(always)]
    fn scores_in_any_script(self) -> B::Flags {
        self.block.with_bits(5).equal(b'5') & (self.after.with_bits(2).equal(b'/') | self.after.not_ascii())
    }

    /// `*`, `;`, `[` and `{`.
    #[inline(always)]
    fn lone_marks(self) -> B::Flags {
        self.block.equal(b'*') | self.block.with_bits(0x60).equal(b'{')
    }

    /// `{`, and every mark or the dash after it, with few tests: all that is not ASCII counts, and any byte but
    /// castling's `O` before `%`, `'`, `-` or `/`.
    #[inline(always)]
    fn rough_marks(self) -> B::Flags {
        self.lone_marks() | self.block.not_ascii() | self.after.with_bits(0x0a).equal(b'/') & !self.block.equal(b'O')
    }

    /// What would be a mark if there were no comments, or the byte before it.
    #[inline(always)]
    fn marks_anywhere(self) -> B::Flags {
        // A command in a comment has both bytes of `[%`.
        let tag_or_escape = self.block.equal(b'[') ^ self.after.equal(b'%');
        let results = self.scores_in_any_script() | self.after.equal(HALF);
        results | self.block.among(const { ByteSet::new(b"*;") }) | tag_or_escape
    }

    #[inline(always)]
    fn line_breaks(self) -> u64 {
        (self.block.equal(b'\n') | self.block.equal(b'\r') & !self.after.equal(b'\n')).kept_bits()
    }

    /// The marks, and the comments; `None` if all of the block is in one. Outside comments, a mark could be a
    /// result, a tag, a `;` comment or a `%` line. Inside, it could be a tag.
    #[inline(always)]
    fn marks(self, braces: &mut Braces) -> Option<(u64, u64)> {
        let ends = (self.block.equal(b'}') | self.block.equal(b'[') & !self.after.equal(b'%')).kept_bits();
        if braces.hide_block(ends) {
            return None;
        }
        let opens = self.block.equal(b'{').kept_bits();
        let inside = braces.inside(opens, ends);
        let results = self.scores_in_any_script() | self.block.equal(HALF) | self.after.equal(HALF);
        let marks = (results | self.lone_marks() | self.after.equal(b'%')).kept_bits();
        Some((marks & !opens & (!inside | ends), inside))
    }
}

impl Cursor {
    /// Moves on to what could be a mark, or to the last few bytes.
    #[inline(always)]
    fn skip<const PASSES_BRACES: bool>(&mut self, simd: impl Simd, bytes: &[u8]) {
        for (block, after) in blocks(&bytes[self.offset..]) {
            let text = Text { block: simd.load(block), after: simd.load(after) };
            let marks = if PASSES_BRACES { text.marks_anywhere() } else { text.rough_marks() }.kept_bits();
            let line_breaks = text.line_breaks();
            if marks != 0 {
                return self.advance(marks, line_breaks);
            }
            self.advance(0, line_breaks);
        }
    }

    /// Moves on to a block's first mark, or past the block if it has none.
    #[inline(always)]
    fn advance(&mut self, marks: u64, line_breaks: u64) {
        self.offset += marks.trailing_zeros() as usize;
        self.lines += u64::from((line_breaks & below_lowest(marks)).count_ones());
    }
}

/// Moves a cursor on to the next mark, passing `{}` comments with no branch for each. Says whether there is one.
pub(super) struct NextMark<'a> {
    pub window: Window<'a>,
    pub cursor: &'a mut Cursor,
}

impl Kernel for NextMark<'_> {
    type Output = Scanned<bool>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Scanned<bool> {
        let (bytes, mut cursor) = (self.window.bytes, *self.cursor);
        let (mut rest, mut braces) = (&bytes[cursor.offset..], Braces::new(cursor.in_comment));
        let (mut unbroken_blocks, mut enough) = (0, LONG_COMMENTS);
        let ((marks, inside), line_breaks) = loop {
            let Some(text) = load(simd, rest) else {
                self.window.end()?;
                let Some(text) = load(simd, &padded::<65>(rest)) else { return Ok(false) };
                break (text.marks(&mut braces).unwrap_or_default(), text.line_breaks());
            };
            let line_breaks = text.line_breaks();
            match text.marks(&mut braces) {
                Some(found @ (1.., _)) => break (found, line_breaks),
                Some(_) => {}
                None => unbroken_blocks = std::hint::select_unpredictable(line_breaks == 0, unbroken_blocks + 1, 0),
            }
            (rest, cursor.lines) = (&rest[64..], cursor.lines + u64::from(line_breaks.count_ones()));
            if unbroken_blocks == enough {
                (cursor.offset, unbroken_blocks, enough) = (bytes.len() - rest.len(), 0, 4 * enough);
                cursor = simd.call(LongComments { bytes, cursor });
                (rest, braces) = (&bytes[cursor.offset..], Braces::new(cursor.in_comment));
            }
        };
        cursor.offset = bytes.len() - rest.len();
        cursor.advance(marks, line_breaks);
        cursor.in_comment = inside & marks & marks.wrapping_neg() != 0 && bytes[cursor.offset] != b'}';
        *self.cursor = cursor;
        Ok(marks != 0)
    }
}

/// Passes the start of a movetext with fewer tests than [`NextMark`], which would find nothing before the cursor.
/// In most games that is all but the result. Comments are not followed: few hold anything like a mark.
#[inline(always)]
pub(super) fn skip_start(simd: impl Simd, bytes: &[u8], start: usize) -> Cursor {
    if let [b'\n', b'\n', line @ ..] = &bytes[start..]
        && let Some(opening @ [b'1', ..]) = line.first_chunk::<128>()
        && let Some(second) = opening.last_chunk()
        && !simd.load(second).equal(b'\n').any()
        && simd.load(second).equal(b'{').any()
    {
        let passed = passed_in_line(simd, line);
        return Cursor { offset: start + 2 + passed.len(), lines: 2, in_comment: ends_in_comment(passed) };
    }
    let mut cursor = Cursor { offset: start, lines: 0, in_comment: false };
    cursor.skip::<false>(simd, bytes);
    if bytes.get(cursor.offset) == Some(&b'{') {
        cursor.skip::<true>(simd, bytes);
        cursor.in_comment = ends_in_comment(&bytes[start..cursor.offset]);
    }
    cursor
}

/// The start of a long line that has no mark even inside its comments, so that they need not be followed.
#[inline(always)]
fn passed_in_line(simd: impl Simd, line: &[u8]) -> &[u8] {
    let mut len = 0;
    for (block, after) in blocks(line) {
        let (block, after) = (simd.load(block), simd.load(after));
        let marks =
            Text { block, after }.scores() | block.among(const { ByteSet::new(b"\"*;") }) | !block.within(b' ', 0x7f);
        if let marks @ 1.. = marks.bits() {
            len += marks.trailing_zeros() as usize;
            break;
        }
        len += 64;
    }
    match &line[..len] {
        passed @ [.., b'}', b' '] => passed,
        // A tag shows here only by its quote, so its `[` may have been passed.
        passed => &passed[..memchr::memrchr(b'[', passed).unwrap_or(passed.len())],
    }
}

/// The last brace tells, in text with no `;` comment or `%` line.
#[inline(always)]
fn ends_in_comment(text: &[u8]) -> bool {
    !text.ends_with(b"} ") && memchr::memrchr2(b'{', b'}', text).is_some_and(|brace| text[brace] == b'{')
}
