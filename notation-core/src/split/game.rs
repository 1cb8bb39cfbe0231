//! Finds the parts of one game: its tags, then its movetext.

use super::movetext::{MovetextEnd, movetext_end, next_game};
use super::tag_lines::{TagLines, tag_lines};
use super::tag_pair::{Form, TagSpan};
use super::tag_section::{TagSection, TagStep};
use super::window::{Scanned, Window, count_line_breaks, trim_end};
use super::{Ending, TagLayout};
use crate::simd::{Kernel, Simd};

/// The parts of a game, in bytes from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extent {
    /// Just after the last tag pair, and any stray text on its line.
    pub movetext: usize,
    pub end: usize,
    pub ending: Ending,
    pub layout: TagLayout,
    /// The start of the next game and the line breaks before it, if its first tag is in export format.
    pub next: Option<(usize, u64)>,
}

/// Scans the game that opens the window, and appends its tags.
pub(super) struct NextGame<'a> {
    pub window: Window<'a>,
    pub tags: &'a mut Vec<TagSpan>,
}

impl Kernel for NextGame<'_> {
    type Output = Scanned<Extent>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Scanned<Extent> {
        let NextGame { window, tags } = self;
        let (bytes, first_tag) = (window.bytes, tags.len());
        let found = tag_lines(simd, bytes, 0, tags);
        let layout = if found.has_escapes { TagLayout::Escaped } else { TagLayout::Plain };
        let (mut head, mut ends_line) = (Head { end: 0, lines: 0, layout, has_movetext: true }, false);
        let own = &tags[first_tag..];
        if let Some(last) = own.last() {
            (head.end, (head.lines, ends_line)) = (last.end as usize, found.lines(bytes, own.len()));
        }
        match own.first() {
            Some(_) if opens_movetext(&bytes[found.after..], ends_line) => {}
            Some(first) if ends_line && repeats_first_tag(bytes, found.after, first) => head.has_movetext = false,
            _ => head = head.with_other_tags(simd, window, TagSection::new(first_tag), tags)?,
        }

        let MovetextEnd { end, ending, lines, next } = if head.has_movetext {
            movetext_end(simd, window, head.end)?
        } else {
            MovetextEnd { end: head.end, ending: Ending::NoResult, lines: 0, next: next_game(bytes, head.end) }
        };
        Ok(Extent {
            movetext: head.end,
            end: trim_end(&bytes[..end]).len().max(head.end),
            ending,
            layout: head.layout,
            next: next.map(|(start, gap_breaks)| (start, head.lines + lines + gap_breaks)),
        })
    }
}

/// The tags of a game, as far as they have been read.
struct Head {
    end: usize,
    /// The line breaks before `end`.
    lines: u64,
    layout: TagLayout,
    has_movetext: bool,
}

impl Head {
    /// Reads on from text that is neither a well-written tag nor plainly the movetext.
    #[inline(never)]
    fn with_other_tags(
        mut self,
        simd: impl Simd,
        window: Window<'_>,
        mut section: TagSection,
        tags: &mut Vec<TagSpan>,
    ) -> Scanned<Head> {
        let bytes = window.bytes;
        loop {
            match section.step(window, self.end, tags)? {
                TagStep::Movetext => return Ok(self),
                TagStep::NextGame => return Ok(Head { has_movetext: false, ..self }),
                TagStep::Read(end) => {
                    self.lines += count_line_breaks(bytes, self.end..end);
                    (self.end, self.layout) = (end, TagLayout::Irregular);
                }
            }
            let follows_pair = tags.last().is_some_and(|last| last.end as usize == self.end && last.form != Form::Torn);
            let Some(start) = window.past_line_feed(self.end).filter(|_| follows_pair) else { continue };
            let known = tags.len();
            let found = simd.call(TagLines { bytes, start, tags });
            if let new @ [.., last] = &tags[known..] {
                let (lines, ends_line) = found.lines(bytes, new.len());
                (self.end, self.lines) = (last.end as usize, self.lines + 1 + lines);
                if opens_movetext(&bytes[found.after..], ends_line) {
                    return Ok(self);
                }
            }
        }
    }
}

/// Whether this text after a tag is plainly the movetext: a move number, or after a blank line anything
/// that is not a tag, nor something that may stand before one.
#[inline(always)]
fn opens_movetext(text: &[u8], starts_line: bool) -> bool {
    let is_word = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'[' | b'%' | b';');
    match *text {
        [b'\n', first, second, ..] | [b'\r', b'\n', first, second, ..] | [b'\r', first, second, ..] if starts_line => {
            is_word(first) || first == b' ' && is_word(second)
        }
        [b'0'..=b'9', ..] => true,
        _ => false,
    }
}

/// Whether blank lines and the game's first tag come again at `after`, as in a file with no moves.
#[inline(always)]
fn repeats_first_tag(bytes: &[u8], after: usize, first: &TagSpan) -> bool {
    let opening = &bytes[..first.value.0 as usize];
    next_game(bytes, after).is_some_and(|(next, lines)| lines > 0 && bytes[next..].starts_with(opening))
}

#[cfg(test)]
mod tests {
    use super::super::Place;
    use super::*;
    use crate::simd::InstructionSet;

    /// The end of a movetext that holds no tag and has nothing but junk after a result, found byte by byte.
    fn end_by_bytes(movetext: &str) -> usize {
        let (bytes, mut index, mut depth) = (movetext.as_bytes(), 0, 0);
        let find =
            |from: usize, ends: &[u8]| (from..bytes.len()).find(|&at| ends.contains(&bytes[at])).unwrap_or(bytes.len());
        while index < bytes.len() {
            match (bytes[index], crate::syntax::result_at(bytes, index)) {
                (b'{', _) => index = find(index, b"}"),
                (b';', _) => index = find(index, b"\r\n"),
                (b'%', _) if movetext[..index].ends_with(['\r', '\n']) => index = find(index, b"\r\n"),
                (_, Some((_, end))) if depth <= 0 => return end,
                (byte, _) => depth += i32::from(byte == b'(') - i32::from(byte == b')'),
            }
            index += 1;
        }
        movetext.trim_end().len()
    }

    const ODD_PIECES: &str = "\n|\r\n|\r| |♘f3 |{|} |(|) |;|%|\"|[x] |e2-e4 |½ x |1-0 x |0.5-0.5 x |1–0 x |* x ";

    #[track_caller]
    fn assert_ends_as_by_bytes(movetext: &str) {
        let tags = "[Event \"x\"]\n[Site \"a long value, which goes on well past the first sixty-four bytes\"]";
        let text = format!("{tags}{movetext}\n{tags}");
        for instructions in InstructionSet::available() {
            let game = NextGame { window: Window::whole(text.as_bytes()), tags: &mut Vec::new() };
            let extent = instructions.run(game).unwrap();
            assert_eq!(extent.end, tags.len() + end_by_bytes(movetext), "{instructions:?} on {text:?}");
            if let Some((next, lines)) = extent.next {
                let mut place = Place::default();
                place.advance(&text.as_bytes()[..next]);
                assert_eq!(lines, place.line, "{instructions:?} on {text:?}");
            }
        }
    }

    #[test]
    fn every_instruction_set_ends_a_game_where_a_scan_by_bytes_does() {
        let long = format!("{{{}}}", "1-0; (é) ".repeat(20));
        let report = format!("{{{}}} ", "d=21, mb=+0-1+0; ".repeat(40));
        let pieces: Vec<_> = ODD_PIECES.split('|').chain([&*long, &*report]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let mut movetext = String::from("\n\n1. e4 ") + &"e5 ".repeat(random.usize(..2) * 50);
            for _ in 0..random.usize(..30) {
                movetext +=
                    if random.bool() { "e5 { [%clk 0:01:00] } O-O " } else { pieces[random.usize(..pieces.len())] };
            }
            assert_ends_as_by_bytes(&movetext);
        }
    }

    /// These games are long and regular enough for `LongComments`.
    #[test]
    fn an_oddity_among_long_comments_is_not_passed() {
        let pieces: Vec<_> = ODD_PIECES.split('|').chain(["\n%1-0\n", "\n%{\n", "; }\n", "{}", "[%eval 1]"]).collect();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..600 {
            let (mut movetext, line_end) = (String::from("\n\n"), [" ", "\n", "\r\n"][random.usize(..3)]);
            for number in 1..random.usize(20..60) {
                let mut oddity = || if random.u8(..25) == 0 { pieces[random.usize(..pieces.len())] } else { "" };
                let (in_gap, in_comment) = (oddity(), oddity());
                let (san, report) = (["e4", "O-O", "Nxf7+"][number % 3], "d=21, 0-1 x; ".repeat(random.usize(8..40)));
                movetext += &format!("{number}. {san} {in_gap}{{{report}{in_comment}{report}}}{line_end}");
            }
            assert_ends_as_by_bytes(&(movetext + ["", "* x"][random.usize(..2)]));
        }
    }
}
