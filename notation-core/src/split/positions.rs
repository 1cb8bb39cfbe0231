//! Cuts a file of positions into its lines. From a line that opens with a tag pair, the rest is PGN.

use super::tag_pair::LOOK_AHEAD;
use super::window::{BOM, Scanned, Window, is_line_break};
use super::{Mode, Place, SegmentKind, Splitter, piece_end};
use crate::epd::scan::{is_padding, opens_with_board};
use crate::simd::{Block, Flags, Kernel, Simd};

/// So many positions in a row are taken to stand in no comment of a game.
const RUN_OF_POSITIONS: usize = 3;

/// What a line of a file of positions holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Blank,
    Comment,
    Position,
    Other,
}

impl LineKind {
    #[inline]
    pub fn of(mut line: &[u8]) -> LineKind {
        loop {
            line = match line {
                [] => return LineKind::Blank,
                [b'#' | b'%' | b';', ..] | [b'/', b'/', ..] => return LineKind::Comment,
                [0xef, 0xbb, 0xbf, rest @ ..] => rest,
                [first, rest @ ..] if is_padding(*first) => rest,
                _ => return if opens_with_board(line) { LineKind::Position } else { LineKind::Other },
            };
        }
    }

    /// The kinds of the lines of a text that are neither blank nor comments.
    pub fn of_lines(text: &[u8]) -> impl Iterator<Item = LineKind> {
        let kinds = text.split(|&byte| is_line_break(byte)).map(LineKind::of);
        kinds.filter(|kind| matches!(kind, LineKind::Position | LineKind::Other))
    }
}

/// Finds the end of a line that is eight ranks, three fields and two numbers, with single spaces between them.
struct BareFen<'a>(&'a [u8; 128]);

impl Kernel for BareFen<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> Option<usize> {
        let (first, second) = (simd.load(self.0.first_chunk()?), simd.load(self.0.last_chunk()?));
        macro_rules! mask {
            ($($test:tt)+) => { u128::from(first.$($test)+.kept_bits()) | u128::from(second.$($test)+.kept_bits()) << 64 };
        }
        let (spaces, slashes, dashes) = (mask!(equal(b' ')), mask!(equal(b'/')), mask!(equal(b'-')));
        let (digits, letters) = (mask!(within(b'0', b'9')), mask!(with_bits(0x20).within(b'a', b'z')));
        let (without_first, before_first) =
            (|set: u128| set & set.wrapping_sub(1), |set: u128| !set & set.wrapping_sub(1));

        let line = before_first(!(spaces | slashes | dashes | digits | letters));
        let (end, spaces) = (line.count_ones() as usize, spaces & line);
        let (board, counters) =
            (before_first(spaces), line & !before_first(without_first(without_first(without_first(spaces)))));
        let has_six_fields = spaces.count_ones() == 5 && spaces & (spaces << 1 | !line >> 1) == 0;
        let has_board = (slashes & board).count_ones() == 7 && (slashes & 1 | dashes & board) == 0;
        let is_bare = has_six_fields && has_board && counters & !(digits | spaces) == 0;
        (is_bare && is_line_break(*self.0.get(end)?)).then_some(end)
    }
}

impl Splitter {
    /// Goes on from the start of a line in a file of positions.
    pub fn expect_positions(&mut self) {
        self.mode = Mode::Positions;
    }

    pub fn is_in_positions(&self) -> bool {
        matches!(self.mode, Mode::Positions | Mode::OversizedLine)
    }

    /// Takes one line, or the white space before it.
    #[inline(never)]
    pub(super) fn position_line(&mut self, rest: Window<'_>) -> Scanned<Option<(SegmentKind, usize)>> {
        let bare_fen = rest.bytes.first_chunk().and_then(|bytes| self.instructions.run(BareFen(bytes)));
        if let Some(end) = bare_fen.filter(|&end| end <= self.max_game_bytes) {
            let Place { games, line, offset, .. } = self.place;
            let offset = offset + rest.past_line_break(end)? as u64;
            self.place = Place { games: games + 1, line: line + 1, column: 0, offset };
            return Ok(Some((SegmentKind::Position { is_bare: true }, end)));
        }
        let space = match rest.bytes[0] {
            b'\n' | b'\r' => rest.past_line_break(0)?,
            0xef if rest.has(0, BOM)? => BOM.len(),
            _ => rest.bytes.iter().take_while(|&&byte| is_padding(byte)).count(),
        };
        if space > 0 {
            self.place.advance(&rest.bytes[..space]);
            return Ok(None);
        }
        let end = rest.ending_at(self.max_game_bytes + 1).line_end(0)?;
        let line = &rest.bytes[..end];
        if line[0] == b'[' && Window::whole(line).tag_pair(0)?.is_some() {
            self.mode = Mode::AtGame;
            return Ok(None);
        }
        if end > self.max_game_bytes {
            let piece = self.oversized_line(rest, true)?;
            self.place.games += 1;
            return Ok(Some(piece));
        }
        let len = rest.past_line_break(end)?;
        let separator = if len > end { "" } else { "\n" };
        self.place.offset += len as u64;
        (self.place.line, self.place.column) = (self.place.line + u64::from(len > end), 0);
        Ok(Some(match LineKind::of(line) {
            LineKind::Position => {
                self.place.games += 1;
                (
                    SegmentKind::Position { is_bare: false },
                    end - line.iter().rev().take_while(|&&byte| is_padding(byte)).count(),
                )
            }
            LineKind::Other => (SegmentKind::NoPosition { separator }, len),
            LineKind::Comment | LineKind::Blank => (SegmentKind::Text { warn: false, separator }, len),
        }))
    }

    /// Takes one piece of a line that is past the size limit.
    #[cold]
    pub(super) fn oversized_line(&mut self, rest: Window<'_>, first: bool) -> Scanned<(SegmentKind, usize)> {
        let end = rest.ending_at(LOOK_AHEAD).line_end(0)?;
        let len = if end < LOOK_AHEAD { rest.past_line_break(end)? } else { piece_end(rest)? };
        let has_break = is_line_break(rest.bytes[len - 1]);
        let separator = if !has_break && rest.at(len)?.is_none() { "\n" } else { "" };
        self.place.advance(&rest.bytes[..len]);
        self.mode = if has_break { Mode::Positions } else { Mode::OversizedLine };
        Ok((SegmentKind::Oversized { first, separator }, len))
    }
}

impl Window<'_> {
    /// Whether the first line that is neither blank nor a comment opens with a board.
    pub fn opens_with_position(self) -> Scanned<bool> {
        let mut index = 0;
        loop {
            index = self.skip(index, |byte| is_padding(byte) || is_line_break(byte))?;
            if self.has(index, BOM)? {
                index += BOM.len();
                continue;
            }
            let end = self.skip(index, |byte| byte.is_ascii_graphic())?;
            match LineKind::of(&self.bytes[index..end]) {
                LineKind::Comment => index = self.line_end(end)?,
                kind => return Ok(kind == LineKind::Position),
            }
        }
    }

    /// The first place where shards may cut a file that opens with positions: before a position that
    /// follows others, or where PGN may be cut.
    pub fn first_split_point_among_positions(self) -> Scanned<Option<usize>> {
        let among_games = self.first_split_point();
        let limit = among_games.as_ref().ok().copied().flatten().unwrap_or(self.bytes.len());
        let (mut breaks, mut run) = (memchr::memchr2_iter(b'\n', b'\r', &self.bytes[..limit]), 0);
        let Some(mut start) = breaks.next() else { return among_games };
        for end in breaks {
            match LineKind::of(&self.bytes[start + 1..end]) {
                LineKind::Position if run == RUN_OF_POSITIONS => return Ok(Some(start + 1)),
                LineKind::Position => run += 1,
                LineKind::Other => run = 0,
                LineKind::Blank | LineKind::Comment => {}
            }
            start = end;
        }
        among_games
    }
}
