//! Finds the parts of one game: its tags, then its movetext.

use super::movetext::{MovetextEnd, movetext_end, next_game};
use super::tag_lines::tag_lines;
use super::tag_pair::{Form, TagSpan};
use super::tag_section::{TagSection, TagStep};
use super::window::{Scanned, Window, count_line_breaks, trim_end};
use crate::simd::{Kernel, Simd};

/// The parts of a game, in bytes from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extent {
    /// Just after the last tag pair, and any stray text on its line.
    pub movetext: usize,
    pub end: usize,
    pub terminated: bool,
    /// Whether every tag's value stands as it is, with only white space between the tags.
    pub has_plain_tags: bool,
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
        let (mut section, mut line_start, mut has_plain_tags) = (None, Some(0), true);
        let (mut movetext, mut has_movetext, mut tag_breaks) = (0, true, 0);
        loop {
            if let Some(start) = line_start {
                let known = tags.len();
                let after = tag_lines(simd, bytes, start, tags);
                if after > start {
                    movetext = tags[tags.len() - 1].end as usize;
                    tag_breaks += (tags.len() - known) as u64 - u64::from(start == 0);
                    if opens_movetext(&bytes[after..]) {
                        break;
                    }
                    if has_plain_tags && repeats_first_tag(simd, bytes, after, &tags[first_tag]) {
                        break has_movetext = false;
                    }
                }
            }
            match section.get_or_insert_with(|| TagSection::new(first_tag)).step(window, movetext, tags)? {
                TagStep::Movetext => break,
                TagStep::NextGame => break has_movetext = false,
                TagStep::Read(end) => {
                    tag_breaks += count_line_breaks(bytes, movetext..end);
                    (movetext, has_plain_tags) = (end, false);
                }
            }
            let follows_pair = tags.last().is_some_and(|last| last.end as usize == movetext && last.form != Form::Torn);
            line_start = window.past_line_feed(movetext).filter(|_| follows_pair);
        }

        let MovetextEnd { end, terminated, lines, next } = if has_movetext {
            movetext_end(simd, window, movetext)?
        } else {
            MovetextEnd { end: movetext, terminated: false, lines: 0, next: next_game(simd, bytes, movetext) }
        };
        Ok(Extent {
            movetext,
            end: trim_end(&bytes[..end]).len().max(movetext),
            terminated,
            has_plain_tags,
            next: next.map(|(start, gap_breaks)| (start, tag_breaks + lines + gap_breaks)),
        })
    }
}

/// Whether this line after a tag is plainly the start of the movetext, or a blank line before it.
#[inline(always)]
fn opens_movetext(line: &[u8]) -> bool {
    matches!(
        line,
        [b'\n' | b'\r', b'0'..=b'9' | b'{' | b'*', ..]
            | [b'\r', b'\n', b'0'..=b'9' | b'{' | b'*', ..]
            | [b'0'..=b'9', ..]
    )
}

/// Whether blank lines and the game's first tag come again at `after`, as in a file with no moves.
#[inline(always)]
fn repeats_first_tag(simd: impl Simd, bytes: &[u8], after: usize, first: &TagSpan) -> bool {
    let opening = &bytes[..first.value.0 as usize];
    next_game(simd, bytes, after).is_some_and(|(next, lines)| lines > 0 && bytes[next..].starts_with(opening))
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

    #[test]
    fn every_instruction_set_ends_a_game_where_a_scan_by_bytes_does() {
        let long = format!("{{{}}}", "1-0; (é) ".repeat(20));
        let pieces: Vec<_> =
            "\n|\r\n|\r| |{|} |(|) |;|%|\"|½ x |1-0 x |0.5-0.5 x |1–0 x |* x ".split('|').chain([&*long]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let mut movetext = String::from("\n\n1. e4 ");
            for _ in 0..random.usize(..30) {
                movetext +=
                    if random.bool() { "e5 { [%clk 0:01:00] } O-O " } else { pieces[random.usize(..pieces.len())] };
            }
            let tags = "[Event \"x\"]\n[Site \"a long value, which goes on well past the first sixty-four bytes\"]";
            let text = format!("{tags}{movetext}\n{tags}");
            for instructions in InstructionSet::available() {
                let game = NextGame { window: Window::whole(text.as_bytes()), tags: &mut Vec::new() };
                let extent = instructions.run(game).unwrap();
                assert_eq!(extent.end, tags.len() + end_by_bytes(&movetext), "{instructions:?} on {text:?}");
                if let Some((next, lines)) = extent.next {
                    let mut place = Place::default();
                    place.advance(&text.as_bytes()[..next]);
                    assert_eq!(lines, place.line, "{instructions:?} on {text:?}");
                }
            }
        }
    }
}
