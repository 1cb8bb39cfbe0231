//! Takes a stretch of standard movetext 64 bytes at a time, for a sink that wants only the main line's moves.
//!
//! A tokenizer cannot start on a token before it has found the end of the last. Masks find all the
//! moves of a block at once, and the processor then decodes several side by side. The stretch ends
//! before the first thing that could be an error or a warning, or is a result or a rare token. Only a symbol such as
//! `+=` is read with its warning. The lexer goes on from the result or else from the last move of the main line, and
//! a test holds the two equal.

use super::lexer::leading_digits;
use super::nonstandard::{self, Nonstandard};
use super::reports::ReportedMoves;
use crate::chess::San;
use crate::chess::plain_san::{self, Ends, word_at};
use crate::simd::{Block, Braces, ByteSet, Flags, InstructionSet, Kernel, Simd, below_lowest};

/// The bytes that may end a move, in text without annotations and in text with them.
/// `(` may not end a move: `e8(Q)`.
static ENDS_WORD: [Ends; 2] = [Ends::new(b" \n\r{"), Ends::new(b" \n\r{)!?$")];

/// After so many moves in a row with a long comment, more are expected.
const MANY_REPORTS: usize = 3;

/// Appends the main line's moves from `start`, which lies between tokens of the main line.
pub(super) struct BulkMoves<'a> {
    pub reader: &'a nonstandard::Reader<'a>,
    pub start: usize,
    /// Where a standard result starts that ends the text, or else `usize::MAX`.
    pub result: usize,
    /// Whether the line has had a move, and no move number since.
    pub follows_move: bool,
    pub max_depth: usize,
    pub sans: &'a mut Vec<San>,
}

#[derive(Debug, PartialEq)]
pub(super) struct BulkEnd {
    /// The start of the result, or else the end of the last move of the main line, or else the start.
    pub end: usize,
    /// Where the stretch was found to be over.
    pub stop: usize,
    /// Whether it may have held a glyph, a NAG or a variation.
    pub is_annotated: bool,
}

/// Decides where a line is tried in bulk.
#[derive(Default)]
pub(super) struct Pacing {
    /// No text is tried twice, or a long stretch with no move would take quadratic time.
    next_try: usize,
    /// How much is left to the lexer after a try. It grows while non-standard text keeps ending them early.
    pause: usize,
}

impl Pacing {
    /// For fewer moves, of about six bytes each, the lexer is quicker.
    const FEW_MOVES: usize = 6;

    #[inline(always)]
    pub fn allows(&self, start: usize, text_len: usize) -> bool {
        start >= self.next_try && start + 6 * Pacing::FEW_MOVES < text_len
    }

    /// Notes a try that took so many moves, with the places of its [`BulkEnd`].
    #[inline(always)]
    pub fn note(&mut self, moves: usize, end: usize, stop: usize) {
        let was_worthwhile = moves >= Pacing::FEW_MOVES && stop < end + 64;
        self.pause = if was_worthwhile { 0 } else { self.pause.saturating_mul(3).saturating_add(32) };
        self.next_try = stop.saturating_add(self.pause);
    }
}

impl BulkMoves<'_> {
    /// Most games have no glyph, NAG or variation, and fewer have a symbol such as `+=`. So each kind is
    /// followed only from its first one.
    #[inline(always)]
    pub fn take(self, instructions: InstructionSet) -> BulkEnd {
        let (known, text) = (self.sans.len(), self.reader.text.as_bytes());
        let (mut end, mut stop) = instructions.run(Pass::<false, false>(BulkMoves { sans: self.sans, ..self }));
        let mut is_annotated = word_at(text, stop).iter().any(|byte| matches!(byte, b'!' | b'?' | b'$' | b'('));
        if is_annotated {
            let follows_move = self.follows_move || self.sans.len() > known;
            let rest = BulkMoves { start: end, follows_move, sans: self.sans, ..self };
            (end, stop) = instructions.run(Pass::<true, false>(rest));
        }
        if stop != self.result && self.reader.is_at_symbol(stop) {
            let (follows_move, warnings) = (self.follows_move || self.sans.len() > known, self.reader.warnings.len());
            (end, stop) = instructions.run(Pass::<true, true>(BulkMoves { start: end, follows_move, ..self }));
            // The lexer reads the rest again.
            self.reader.warnings.take_back(warnings, end);
            is_annotated = true;
        }
        BulkEnd { end, stop, is_annotated }
    }
}

struct Pass<'a, const IS_ANNOTATED: bool, const HAS_SYMBOLS: bool>(BulkMoves<'a>);

impl<const IS_ANNOTATED: bool, const HAS_SYMBOLS: bool> Kernel for Pass<'_, IS_ANNOTATED, HAS_SYMBOLS> {
    /// `end` and `stop`, as in [`BulkEnd`].
    type Output = (usize, usize);

    #[inline(always)]
    fn run(self, simd: impl Simd) -> (usize, usize) {
        let BulkMoves { reader, start, result, follows_move, max_depth, sans: list } = self.0;
        let (text, ends) = (reader.text.as_bytes(), &ENDS_WORD[usize::from(IS_ANNOTATED)]);
        // Moved into a local, so that the vector's length and capacity stay in registers.
        let (mut sans, mut last_move) = (std::mem::take(list), usize::MAX);
        // This `1.` opens the movetext, and so is not another game's.
        let mut offset = if text[start..].starts_with(b"1.") { start + 2 } else { start };
        let mut state = State { gaps: u64::MAX, awaits_move: !follows_move || offset > start, ..State::default() };
        // How many moves in a row have had a long comment.
        let (mut reports, mut moves_before) = (0, sans.len());
        let stop = loop {
            let copy;
            let chunk = Chunk(match text.get(offset.wrapping_sub(BEFORE)..).and_then(<[u8]>::first_chunk) {
                Some(bytes) => bytes,
                None if offset >= text.len() => break text.len(),
                None => {
                    copy = padded_chunk(text, offset);
                    &copy
                }
            });
            let Some(Masks { moves, usual_moves, symbols, main_line, mut oddities }) =
                state.classify::<IS_ANNOTATED, HAS_SYMBOLS>(simd, chunk, max_depth)
            else {
                let Some(end) = comment_end(simd, text, offset + 64) else { break text.len() };
                reports = if sans.len() == moves_before + 1 { reports + 1 } else { 0 };
                moves_before = sans.len();
                if reports == MANY_REPORTS && !IS_ANNOTATED {
                    *list = sans;
                    let end = simd.call(ReportedMoves { text, start: end, sans: list });
                    if list.len() > moves_before {
                        return (end, end);
                    }
                    sans = std::mem::take(list);
                }
                (offset, state.braces, state.gaps) = (end, Braces::default(), u64::MAX);
                continue;
            };
            // A variation's moves are decoded only to be sure of them, and most are sure by their shape.
            let mut words = moves & !main_line & !usual_moves;
            while words != 0 {
                oddities |= if plain_san::decode(chunk.first_word(words), ends).is_none() { words } else { 0 };
                words &= words - 1;
            }
            oddities |= read_symbols(reader, offset, symbols & below_lowest(oddities));
            words = moves & main_line & below_lowest(oddities);
            while words != 0 {
                let Some((san, _)) = plain_san::decode(chunk.first_word(words), ends) else {
                    oddities = words;
                    break;
                };
                sans.push(san);
                last_move = offset + words.trailing_zeros() as usize;
                words &= words - 1;
            }
            if oddities != 0 {
                let stop = offset + oddities.trailing_zeros() as usize;
                // What follows the last move, such as its variations, need not be read again.
                if matches!(stop.checked_sub(result), Some(0 | 1)) && main_line >> (stop - offset) & 1 != 0 {
                    *list = sans;
                    return (result, result);
                }
                break stop;
            }
            offset += 64;
        };
        *list = sans;
        let last = if last_move < text.len() { plain_san::decode(word_at(text, last_move), ends) } else { None };
        (last.map_or(start, |(_, len)| last_move + len), stop)
    }
}

/// The bytes that a chunk has before its block.
const BEFORE: usize = 2;
const CHUNK_LEN: usize = BEFORE + 64 + 8;

/// A block with the bytes around it, so that no look back and no word needs a test of the bounds.
#[derive(Clone, Copy)]
struct Chunk<'a>(&'a [u8; CHUNK_LEN]);

impl Chunk<'_> {
    /// The block, from so many bytes later.
    #[inline(always)]
    fn block<S: Simd>(self, simd: S, shift: isize) -> S::Block {
        simd.load(self.0[BEFORE.wrapping_add_signed(shift)..].first_chunk().unwrap_or(&[0; 64]))
    }

    /// The eight bytes from a mask's first.
    #[inline(always)]
    fn first_word(self, mask: u64) -> [u8; 8] {
        word_at(self.0, BEFORE + mask.trailing_zeros() as usize)
    }
}

/// The chunk at either end of a text, filled up with spaces.
#[inline(always)]
fn padded_chunk(text: &[u8], offset: usize) -> [u8; CHUNK_LEN] {
    let (mut chunk, before) = ([b' '; CHUNK_LEN], offset.min(BEFORE));
    let part = &text[offset - before..text.len().min(offset + CHUNK_LEN - BEFORE)];
    chunk[BEFORE - before..][..part.len()].copy_from_slice(part);
    chunk
}

/// The place after the first `}` from `start`.
#[inline(always)]
fn comment_end(simd: impl Simd, text: &[u8], start: usize) -> Option<usize> {
    let (blocks, rest) = text.get(start..)?.as_chunks();
    for (index, block) in blocks.iter().enumerate() {
        if let closes @ 1.. = simd.load(block).equal(b'}').kept_bits() {
            return Some(start + 64 * index + closes.trailing_zeros() as usize + 1);
        }
    }
    rest.iter().position(|&byte| byte == b'}').map(|index| text.len() - rest.len() + index + 1)
}

/// One block, a bit for each byte. All are exact up to the first oddity.
struct Masks {
    /// Where the words start that should be moves.
    moves: u64,
    /// Among other places, where those start that certainly are. It is only worked out for variations.
    usual_moves: u64,
    /// Where those start that should be symbols.
    symbols: u64,
    main_line: u64,
    oddities: u64,
}

/// What one block tells the next.
#[derive(Default)]
struct State {
    braces: Braces,
    gaps: u64,
    digits: u64,
    digit_pairs: u64,
    dollars: u64,
    in_number: bool,
    /// Whether the line has had no move yet, so that a NAG or a parenthesis would be out of place.
    awaits_move: bool,
    depth: usize,
}

/// The bytes that lie so many after those of `mask`, or of the last block's.
#[inline(always)]
fn shifted(mask: u64, last: u64, bytes: u32) -> u64 {
    mask << bytes | last >> (64 - bytes)
}

/// The first byte after each run that opens at one of `starts`. `carry` holds a run over a block's end.
#[inline(always)]
fn past_runs(runs: u64, starts: u64, carry: &mut bool) -> u64 {
    let sum;
    (sum, *carry) = runs.overflowing_add(starts | u64::from(*carry));
    sum & !runs
}

impl State {
    /// `None` if all of the block is inside a comment.
    #[inline(always)]
    fn classify<const IS_ANNOTATED: bool, const HAS_SYMBOLS: bool>(
        &mut self,
        simd: impl Simd,
        chunk: Chunk<'_>,
        max_depth: usize,
    ) -> Option<Masks> {
        let block = chunk.block(simd, 0);
        let closes = block.equal(b'}').kept_bits();
        if self.braces.hide_block(closes) {
            return None;
        }
        let opens = block.equal(b'{').kept_bits();
        let comments = self.braces.inside(opens, closes) | opens;
        let outside = |flags: u64| flags & !comments;
        let digits = outside(block.within(b'0', b'9').kept_bits());
        let digit_pairs = digits & shifted(digits, self.digits, 1);
        let long_numbers = digit_pairs & shifted(digit_pairs, self.digit_pairs, 2);
        let mut masks = Masks { moves: 0, usual_moves: 0, symbols: 0, main_line: u64::MAX, oddities: long_numbers };

        let (mut dollars, mut left_parens) = (0, 0);
        let marks = if IS_ANNOTATED { outside(block.among(const { ByteSet::new(b"!?$()") }).kept_bits()) } else { 0 };
        if IS_ANNOTATED && (marks != 0 || self.depth > 0) {
            let parens = marks & block.with_bits(1).equal(b')').kept_bits();
            (dollars, left_parens) = (marks & block.equal(b'$').kept_bits(), marks & block.equal(b'(').kept_bits());
            masks.oddities |= self.follow_variations(parens, left_parens, max_depth, &mut masks.main_line);
            masks.oddities |= bad_nags(dollars, chunk);
        }

        // Any other byte, such as a stray `}`, is part of a word, which then is no move or number.
        let gaps = block.among(const { ByteSet::new(b" \n\r.") }).kept_bits() | comments | marks;
        let words = !gaps & shifted(gaps, self.gaps, 1);
        if IS_ANNOTATED && masks.main_line != u64::MAX {
            masks.usual_moves = usual_moves(block, gaps & !left_parens & !block.equal(b'.').kept_bits());
        }
        let numbers = words & digits & !shifted(dollars, self.dollars, 1);
        if HAS_SYMBOLS {
            let is_no_move = !block.within(b'A', b'z') | chunk.block(simd, 1).within(0, b' ');
            masks.symbols = words & !digits & is_no_move.kept_bits();
        }
        masks.moves = words & !digits & !masks.symbols;
        // A `1.` that opens a line may be another game's.
        let is_first = !chunk.block(simd, -2).within(b' ', 0x7f) & chunk.block(simd, -1).equal(b'1');
        masks.oddities |=
            past_runs(digits, numbers, &mut self.in_number) & !(block.equal(b'.') & !is_first).kept_bits();
        if HAS_SYMBOLS || IS_ANNOTATED && (marks != 0 || self.awaits_move) {
            // What comes first in a line must be a move. So must what follows a number, where `N` is no symbol.
            let (notes, starts) = (marks | masks.symbols, left_parens << 1 | if HAS_SYMBOLS { numbers } else { 0 });
            masks.oddities |= past_runs(!(masks.moves | notes), starts, &mut self.awaits_move) & notes;
            self.awaits_move |= left_parens >> 63 != 0;
        }
        (self.gaps, self.digits, self.digit_pairs, self.dollars) = (gaps, digits, digit_pairs, dollars);
        Some(masks)
    }

    /// Takes the variations out of `main_line`. Gives the parentheses that close none, or go too deep.
    #[inline(always)]
    fn follow_variations(&mut self, mut parens: u64, left_parens: u64, max_depth: usize, main_line: &mut u64) -> u64 {
        let mut oddities = 0;
        *main_line = if self.depth == 0 { u64::MAX } else { 0 };
        while parens != 0 {
            let paren = parens & parens.wrapping_neg();
            let was_main = self.depth == 0;
            self.depth = self.depth.wrapping_add(2 * usize::from(paren & left_parens != 0)).wrapping_sub(1);
            *main_line ^= if was_main | (self.depth == 0) { paren.wrapping_neg() } else { 0 };
            oddities |= if self.depth > max_depth { paren } else { 0 };
            parens ^= paren;
        }
        oddities
    }
}

/// Where a move such as `e4`, `exd5` or `Nbxd2+` starts that one of `ends` follows. It is matched from its end.
#[inline(always)]
fn usual_moves(block: impl Block, ends: u64) -> u64 {
    let (files, ranks) = (block.within(b'a', b'h').kept_bits(), block.within(b'1', b'8').kept_bits());
    let pieces = (block.among(const { ByteSet::new(b"KQRN") }) | block.equal(b'B')).kept_bits();
    let ends = ends | block.among(const { ByteSet::new(b"+#") }).kept_bits() & ends >> 1;
    let squares = files & (ranks & ends >> 1) >> 1;
    let captures = block.equal(b'x').kept_bits() & squares >> 1;
    let origins = (files | ranks) & (squares | captures) >> 1;
    squares | files & captures >> 1 | pieces & (squares | captures | origins) >> 1
}

/// Reads the words at `symbols` in the block at `offset`, with their warnings, and gives the first that is no NAG.
#[inline(always)]
fn read_symbols(reader: &nonstandard::Reader<'_>, offset: usize, mut symbols: u64) -> u64 {
    while symbols != 0
        && let Ok((Nonstandard::Nag(_), end)) = reader.token(offset + symbols.trailing_zeros() as usize, true)
        && ENDS_WORD[1].has(word_at(reader.text.as_bytes(), end)[0])
    {
        symbols &= symbols - 1;
    }
    symbols
}

/// The `$` signs that no number up to 199 and the end of a word follow.
#[inline(always)]
fn bad_nags(mut dollars: u64, chunk: Chunk<'_>) -> u64 {
    let mut bad = 0;
    while dollars != 0 {
        let [_, word @ ..] = chunk.first_word(dollars);
        let digits = leading_digits(u64::from_le_bytes(chunk.first_word(dollars)) >> 8) as usize;
        let is_nag = (digits > 0) & ((digits < 3) | (word[0] == b'1')) & ENDS_WORD[1].has(word[digits]);
        bad |= if is_nag { 0 } else { dollars & dollars.wrapping_neg() };
        dollars &= dollars - 1;
    }
    bad
}

#[cfg(test)]
mod tests {
    use super::super::result::standard_closing_result;
    use super::super::{Input, ParseOptions, Parsed, Sink, Warnings, parse};
    use super::*;
    use crate::chess::PieceLetters;
    use crate::simd::InstructionSet;
    use crate::text::Span;

    /// Unlike a bare vector, this sink gets every move from the lexer.
    struct OneByOne(Vec<San>);

    impl Sink for OneByOne {
        fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
            self.0.san(san, span, depth)
        }
    }

    fn outcome(text: &str, sink: &mut impl Sink) -> String {
        let (parse_options, warnings) =
            (ParseOptions { pieces: PieceLetters::English, max_depth: 3 }, Warnings::default());
        format!(
            "{:?} {warnings:?}",
            parse(Input { text, start: 0, other_result: None }, parse_options, &warnings, sink)
        )
    }

    #[test]
    fn every_instruction_set_agrees_with_the_lexer() {
        let usual: Vec<_> =
            "e4 |Nbxd2+ |12. |7... |3.|O-O\n|O-O-O# |exd8=Q+ |{ [%clk 0:01:00] } |e5!? |d5 $14 |Nf3 $146\n|c4 (c5 $2 (1. b4) ({a} a3) b3)|\r\n".split('|').collect();
        let odd: Vec<_> =
            "{|}|(|) |(e5) |;|%|\n|\t|.|\n1. |0|12|2 |00|0.5-0.5|1-0|1/2|*|!?|$3|$|$200 |$1000|((|(e4 (d4 (c4 (b4)))) |(e.p.)|N |e.p. |e4|Sf3 |e8Q |(Nbxd2+ axb9) |(R1a3# Nxxd2) |(exd5.) |(e4(d4)) |(Bb5++) |(1xa2) |+|=|é|\0|{a.1}"
                .split('|')
                .collect();
        let symbols = ["+= ", "D ", "N ", "=", "+/-\n", "± ", "-+) ", "(e4 ~) ", "(= e4) ", "5. D ", "+", "--", "+-+ "];
        let report = format!("{{{}}}", "d=21, pv=e4 e5 ".repeat(12));
        let reported = [format!("e4 {report} "), format!("12. Nxd2+ {report}\r\n"), format!("7...O-O\n{report}\n")];
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..10_000 {
            let mut parts: Vec<_> = (0..random.usize(..40)).map(|_| usual[random.usize(..usual.len())]).collect();
            if random.u8(..4) == 0 {
                let moves: Vec<_> = (0..random.usize(..20)).map(|_| &*reported[random.usize(..3)]).collect();
                parts.splice(..random.usize(..=parts.len()), moves);
            }
            for _ in 0..random.usize(..16).saturating_sub(8) {
                parts.insert(random.usize(..=parts.len()), symbols[random.usize(..symbols.len())]);
            }
            for _ in 0..random.usize(..4) {
                parts.insert(random.usize(..=parts.len()), odd[random.usize(..odd.len())]);
            }
            let text = parts.concat() + ["", " *", " 1-0", "\n0-1", " 1/2-1/2"][random.usize(..5)];
            let bulk = |instructions: InstructionSet| {
                let mut sans = Vec::new();
                let warnings = &Warnings::default();
                let reader = &nonstandard::Reader { text: &text, pieces: PieceLetters::English, warnings };
                let result = standard_closing_result(text.as_bytes()).map_or(usize::MAX, |(_, start)| start);
                let end = BulkMoves { reader, start: 0, result, follows_move: false, max_depth: 3, sans: &mut sans }
                    .take(instructions);
                (end, sans)
            };
            let portable = bulk(InstructionSet::Portable);
            InstructionSet::available()
                .for_each(|instructions| assert_eq!(bulk(instructions), portable, "{instructions:?} on {text:?}"));
            taken += portable.1.len();

            let (mut quick, mut slow) = (Vec::new(), OneByOne(Vec::new()));
            assert_eq!((outcome(&text, &mut quick), quick), (outcome(&text, &mut slow), slow.0), "{text:?}");
        }
        assert!(taken > 50_000, "only {taken} moves were taken");
    }
}
