//! Splits a tidy game 64 bytes at a time: a tag pair a line, ASCII movetext, a result, then a run.
//!
//! It need not know what is inside a comment. Only a quote can start another game and only a result
//! can end this one, so if the first of either is a result and a run follows, the game ends there
//! in every case. Any other game is left to the general scanner, and tests hold the two equal.

use super::Extent;
use super::tag_pair::{Form, TagSpan};
use super::window::{Scan, Starved};
use crate::syntax::{LONGEST_RESULT, result_at};
use crate::vector::{Block, Flags, Kernel, Lanes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PlainGame {
    pub extent: Extent,
    /// Where the next game starts, and the line breaks before it.
    pub next: usize,
    pub lines: u64,
}

/// The two tag pairs that showed where a game starts, kept so that they are not scanned again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Head {
    tags: [TagSpan; 2],
    end: usize,
}

/// Finds the game that opens `bytes`, and appends its tags. `None` if it is not tidy.
pub(super) struct NextGame<'a> {
    pub bytes: &'a [u8],
    pub tags: &'a mut Vec<TagSpan>,
    /// This game's head if it is known. If the game is tidy, it becomes the next game's.
    pub head: &'a mut Option<Head>,
}

impl Kernel for NextGame<'_> {
    type Output = Scan<Option<PlainGame>>;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> Self::Output {
        game(lanes, self.bytes, self.tags, self.head)
    }
}

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], start: usize) -> Scan<&[u8; N]> {
    bytes.get(start..start.wrapping_add(N)).and_then(<[u8]>::first_chunk).ok_or(Starved)
}

#[inline(always)]
fn game(lanes: impl Lanes, bytes: &[u8], tags: &mut Vec<TagSpan>, head: &mut Option<Head>) -> Scan<Option<PlainGame>> {
    let first_tag = tags.len();
    let mut start = 0;
    if let Some(known) = head {
        tags.extend_from_slice(&known.tags);
        start = known.end;
    }
    let Some(index) = tag_lines(lanes, bytes, start, tags)?.filter(|&end| end > 0) else { return Ok(None) };
    let (movetext, mut lines) = (tags[tags.len() - 1].end as usize, (tags.len() - first_tag) as u64);
    let opening = chunk::<4>(bytes, index)?.iter().find(|byte| !matches!(byte, b'\n' | b'\r' | b' '));
    if !matches!(opening, Some(b'0'..=b'9' | b'{' | b'*')) {
        return Ok(None);
    }
    let Some(end) = first_result(lanes, bytes, index, &mut lines)? else { return Ok(None) };

    let mut next = end;
    loop {
        next += match chunk(bytes, next)? {
            [b'\n', _] => 1,
            [b'\r', b'\n'] => 2,
            [b' ', _] => {
                next += 1;
                continue;
            }
            _ => break,
        };
        lines += 1;
    }
    if bytes[next - 1] != b'\n' {
        return Ok(None);
    }
    *head = run_head(lanes, &bytes[next..])?;
    Ok(head.is_some().then_some(PlainGame { extent: Extent { movetext, end, terminated: true }, next, lines }))
}

/// Appends the tag pairs from `start`, and gives the start of the line after them.
#[inline(always)]
fn tag_lines(lanes: impl Lanes, bytes: &[u8], mut start: usize, tags: &mut Vec<TagSpan>) -> Scan<Option<usize>> {
    while chunk(bytes, start)? == b"[" {
        // No line can start before the last one's end is known, so one load finds two ends.
        let line_feeds = lanes.load(chunk(bytes, start)?).equal(b'\n').bits();
        let second_end = start + (line_feeds & line_feeds.wrapping_sub(1)).trailing_zeros() as usize;
        let (block_end, end) = (start + 64, start + line_feeds.trailing_zeros() as usize);
        let found = if end < block_end { short_tag(lanes, bytes, start, end)? } else { any_tag(lanes, bytes, start)? };
        let Some((tag, next)) = found else { return Ok(None) };
        tags.push(tag);
        start = next;
        if second_end < block_end && bytes[start] == b'[' {
            let Some((tag, next)) = short_tag(lanes, bytes, start, second_end)? else { return Ok(None) };
            tags.push(tag);
            start = next;
        }
    }
    Ok(Some(start))
}

/// Two short tag pairs at the start of `bytes`.
#[inline(always)]
fn run_head(lanes: impl Lanes, bytes: &[u8]) -> Scan<Option<Head>> {
    let Some((first, next)) = any_tag(lanes, bytes, 0)? else { return Ok(None) };
    Ok(any_tag(lanes, bytes, next)?
        .filter(|&(_, end)| end < 2048)
        .map(|(second, end)| Head { tags: [first, second], end }))
}

/// `[Letters "` at the start of a line: where the name ends, and the string stops after the quote.
#[inline(always)]
fn tag_opening(lanes: impl Lanes, line: &[u8; 64]) -> Option<(usize, u64)> {
    let block = lanes.load(line);
    let (stops, letters) = (string_stops(block), block.with_bits(0x20).within(b'a', b'z').bits() as u32);
    let name_end = (!(letters | 1)).trailing_zeros() as usize;
    let is_tag = line[0] == b'[' && name_end > 1 && line[name_end..][..2] == *b" \"";
    is_tag.then(|| (name_end, stops & stops.wrapping_sub(1)))
}

/// As `any_tag`, for a line whose line feed is known to be at `end`, among its first 64 bytes.
#[inline(always)]
fn short_tag(lanes: impl Lanes, bytes: &[u8], start: usize, end: usize) -> Scan<Option<(TagSpan, usize)>> {
    let line = chunk::<{ 64 + 4 }>(bytes, start)?;
    let Some((name_end, stops)) = tag_opening(lanes, chunk(line, 0)?) else { return Ok(None) };
    let close = stops.trailing_zeros() as usize;
    let closes = ending_len(chunk(line, close)?).is_some();
    Ok(closes.then(|| (span(start, start + name_end, start + close), end + 1)))
}

/// `[Letters "no escapes"]` and a line break; also where the next line starts.
#[inline(always)]
fn any_tag(lanes: impl Lanes, bytes: &[u8], start: usize) -> Scan<Option<(TagSpan, usize)>> {
    let Some((name_end, mut stops)) = tag_opening(lanes, chunk(bytes, start)?) else { return Ok(None) };
    let mut block = start;
    while stops == 0 {
        block += 64;
        stops = string_stops(lanes.load(chunk(bytes, block)?));
    }
    let close = block + stops.trailing_zeros() as usize;
    Ok(ending_len(chunk(bytes, close)?).map(|len| (span(start, start + name_end, close), close + len)))
}

/// The length of `"]` with its line break.
#[inline(always)]
fn ending_len(bytes: &[u8; 4]) -> Option<usize> {
    match u32::from_le_bytes(*bytes) {
        ending if ending << 8 == u32::from_le_bytes(*b"\0\"]\n") => Some(3),
        ending if ending == u32::from_le_bytes(*b"\"]\r\n") => Some(4),
        _ => None,
    }
}

#[inline(always)]
fn span(start: usize, name_end: usize, close: usize) -> TagSpan {
    let (start, name_end, close) = (start as u32, name_end as u32, close as u32);
    TagSpan { start, name: (start + 1, name_end), value: (name_end + 2, close), end: close + 2, form: Form::Plain }
}

/// The end of the first result, unless a quote, a lone CR or a byte outside ASCII comes first.
#[inline(always)]
fn first_result(lanes: impl Lanes, bytes: &[u8], start: usize, lines: &mut u64) -> Scan<Option<usize>> {
    let start = skip_long_line(lanes, bytes, start, lines);
    let mut blocks = blocks(bytes, start).enumerate();
    loop {
        let (block, mut stops, line_feeds) = loop {
            let (index, (before, block)) = blocks.next().ok_or(Starved)?;
            let (stops, line_feeds) = movetext_stops(lanes.load(before), lanes.load(block));
            if stops != 0 {
                break (start + 64 * index, stops, line_feeds);
            }
            *lines += u64::from(line_feeds.count_ones());
        };
        while stops != 0 {
            let stop = block + stops.trailing_zeros() as usize;
            let start = match *chunk::<{ LONGEST_RESULT + 2 }>(bytes, stop - 1)? {
                [b'0' | b'1', b'-' | b'/', ..] => stop - 1,
                [b'4', b'-' | b'/', ..] => stop,
                [b'5', b'-' | b'/', ..] => stop - 3,
                [before, b'*', ..] if before != b'\r' => stop,
                _ => return Ok(None),
            };
            if let Some((_, end)) = result_at(bytes, start) {
                *lines += u64::from((line_feeds & (stops ^ (stops - 1))).count_ones());
                return Ok(bytes[start..end].iter().all(u8::is_ascii).then_some(end));
            }
            stops &= stops - 1;
        }
        *lines += u64::from(line_feeds.count_ones());
    }
}

/// The blocks from `start`, each after the same bytes shifted by one.
#[inline(always)]
fn blocks(bytes: &[u8], start: usize) -> impl Iterator<Item = (&[u8; 64], &[u8; 64])> {
    bytes[start - 1..].as_chunks().0.iter().zip(bytes[start..].as_chunks().0)
}

/// Passes a blank line, and then the blocks with no stop and no line break. That is a cheaper test,
/// and covers most of a movetext that is written on one line.
#[inline(always)]
fn skip_long_line(lanes: impl Lanes, bytes: &[u8], mut start: usize, lines: &mut u64) -> usize {
    if bytes[start] != b'\n' {
        return start;
    }
    (start, *lines) = (start + 1, *lines + 1);
    for (before, block) in blocks(bytes, start) {
        let (before, block) = (lanes.load(before), lanes.load(block));
        if (marks(before, block) | !block.within(b' ', 0x7f)).bits() != 0 {
            break;
        }
        start += 64;
    }
    start
}

/// `"`, `*`, and `-` and `/` after `0`, `1`, `4` or `5`.
#[inline(always)]
fn marks<B: Block>(before: B, block: B) -> B::Flags {
    block.with_bits(8).equal(b'*') | before.with_bits(5).equal(b'5') & block.with_bits(2).equal(b'/')
}

/// Quotes, backslashes and control characters.
#[inline(always)]
fn string_stops(block: impl Block) -> u64 {
    (block.equal(b'"') | block.equal(b'\\') | block.within(0, 0x1f)).bits()
}

/// Two masks: the marks, bytes outside ASCII and whatever follows a lone CR; and the line feeds.
#[inline(always)]
fn movetext_stops<B: Block>(before: B, block: B) -> (u64, u64) {
    let line_feeds = block.equal(b'\n');
    let lone_cr = before.equal(b'\r') & !line_feeds;
    ((marks(before, block) | lone_cr | block.within(0x80, 0xff)).bits(), line_feeds.bits())
}

#[cfg(test)]
mod tests {
    use super::super::{Place, Window};
    use super::*;
    use crate::vector::Path;

    const PIECES: [&str; 25] = [
        "[Event \"x\"]\n",
        "[Site \"a long value, which goes on well past the first sixty-four bytes\"]\r\n",
        "\n",
        "\r\n",
        "\r",
        " ",
        "1. e4 ",
        "O-O ",
        "0-0 ",
        "{",
        "} ",
        "(",
        ") ",
        "; ",
        "%",
        "\"",
        "\\",
        "1-0",
        "1/2-1/2",
        "*",
        "½",
        "1/2",
        "0.5-0.5",
        "{ [%eval -0.1] [%clk 0:01:00] } ",
        "[",
    ];

    #[test]
    fn every_path_agrees_with_the_general_scanner() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut pick = |count: usize| random.usize(..count);
        let mut accepted = 0;
        for _ in 0..20_000 {
            let mut parts = vec![0, 1, 2, 6, 23, 7, 23, 8, 3, 23, 17 + pick(3), 2, 2, 1, 0, 2, 23, 23, 23];
            (0..pick(4)).for_each(|_| parts.insert(pick(16), pick(PIECES.len())));
            let text: String = parts.iter().map(|&part| PIECES[part]).collect();
            let scan = |path: Path| {
                let mut tags = Vec::new();
                path.run(NextGame { bytes: text.as_bytes(), tags: &mut tags, head: &mut None })
                    .ok()
                    .flatten()
                    .map(|game| (game, tags))
            };
            Path::available().for_each(|path| assert_eq!(scan(path), scan(Path::Portable), "{path:?} on {text:?}"));
            let Some((game, tags)) = scan(Path::Portable) else { continue };
            accepted += 1;

            let (mut general_tags, mut place) = (Vec::new(), Place::default());
            let general = Window::whole(text.as_bytes()).game(&mut general_tags).unwrap();
            place.advance(&text.as_bytes()[..game.next]);
            let found = (game.extent.movetext, game.extent.end, tags, game.lines);
            assert_eq!(found, (general.movetext, general.end, general_tags, place.line), "{text:?}");
        }
        assert!(accepted > 5_000, "only {accepted} games were plain");
    }
}
