//! Takes a stretch of standard movetext 64 bytes at a time, for a sink that wants only the main line's moves.
//!
//! A tokenizer cannot start on a token before it has found the end of the last. Masks find all the
//! moves of a block at once, and the processor then decodes several side by side. The stretch ends
//! before the first thing that could be an error or a warning, or is a result or a rare token. The lexer
//! goes on from the last move of the main line, and a test holds the two equal.

use super::lexer::leading_digits;
use super::plain_san::{self, word_at};
use crate::chess::San;
use crate::simd::{Block, Braces, Flags, Kernel, Simd, below_lowest, padded};

/// Whether a byte ends a word and leaves no rest of it behind. `(` may not end a move: `e8(Q)`.
static ENDS_WORD: [bool; 256] = plain_san::byte_set(b" \n\r{)!?$");

/// Appends the main line's moves from `start`, which lies between tokens of the main line.
pub(super) struct BulkMoves<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub follows_move: bool,
    pub max_depth: usize,
    pub sans: &'a mut Vec<San>,
}

#[derive(Debug, PartialEq)]
pub(super) struct BulkEnd {
    /// The end of the last move of the main line, or the start if there was none.
    pub end: usize,
    /// Where the stretch was found to be over.
    pub stop: usize,
    /// Whether it may have held a glyph, a NAG or a variation.
    pub is_annotated: bool,
}

impl Kernel for BulkMoves<'_> {
    type Output = BulkEnd;

    #[inline(always)]
    fn run(self, simd: impl Simd) -> BulkEnd {
        let BulkMoves { text, start, follows_move, max_depth, sans } = self;
        let (mut state, mut end) = (State { gaps: u64::MAX, awaits_move: !follows_move, ..State::default() }, start);
        let mut offset = start;
        while offset < text.len() {
            let block = match text[offset..].first_chunk() {
                Some(bytes) => simd.load(bytes),
                None => simd.load(&padded(&text[offset..])),
            };
            let Some(Masks { moves, main_line, oddities }) = state.classify(block, text, offset, max_depth) else {
                let Some(len) = comment_len(simd, &text[offset..]) else { break };
                (offset, state.braces, state.gaps) = (offset + len, Braces::default(), u64::MAX);
                continue;
            };
            // A variation's moves are decoded only to be sure of them.
            let (mut oddities, mut words) = (oddities, moves & !main_line);
            while words != 0 {
                let word = word_at(text, offset + words.trailing_zeros() as usize);
                oddities |= if plain_san::decode(word, &ENDS_WORD).is_none() { words } else { 0 };
                words &= words - 1;
            }
            words = moves & main_line & below_lowest(oddities);
            while words != 0 {
                let word = offset + words.trailing_zeros() as usize;
                let Some((san, len)) = plain_san::decode(word_at(text, word), &ENDS_WORD) else {
                    oddities = words;
                    break;
                };
                sans.push(san);
                end = word + len;
                words &= words - 1;
            }
            if oddities != 0 {
                return BulkEnd {
                    end,
                    stop: offset + oddities.trailing_zeros() as usize,
                    is_annotated: state.is_annotated,
                };
            }
            offset += 64;
        }
        BulkEnd { end, stop: text.len(), is_annotated: state.is_annotated }
    }
}

/// The length of the rest of a comment, with its `}`.
#[inline(always)]
fn comment_len(simd: impl Simd, text: &[u8]) -> Option<usize> {
    let (blocks, rest) = text.as_chunks();
    for (index, block) in blocks.iter().enumerate() {
        if let closes @ 1.. = simd.load(block).equal(b'}').kept_bits() {
            return Some(64 * index + closes.trailing_zeros() as usize + 1);
        }
    }
    rest.iter().position(|&byte| byte == b'}').map(|index| 64 * blocks.len() + index + 1)
}

/// One block, a bit for each byte. All three are exact up to the first oddity.
struct Masks {
    /// Where the words start that should be moves.
    moves: u64,
    main_line: u64,
    oddities: u64,
}

/// What one block tells the next.
#[derive(Default)]
struct State {
    braces: Braces,
    gaps: u64,
    digits: u64,
    dollars: u64,
    line_breaks: u64,
    in_number: bool,
    /// Whether the line has had no move yet, so that a NAG or a parenthesis would be out of place.
    awaits_move: bool,
    depth: usize,
    is_annotated: bool,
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
    /// `None` if all of the block is inside a comment. The block is at `offset` in `text`.
    #[inline(always)]
    fn classify(&mut self, block: impl Block, text: &[u8], offset: usize, max_depth: usize) -> Option<Masks> {
        let (opens, closes) = (block.equal(b'{').kept_bits(), block.equal(b'}').kept_bits());
        if self.braces.is_open() && closes == 0 {
            return None;
        }
        let (comments, stray_braces) = self.braces.comments(opens, closes);
        let outside = |flags: u64| flags & !comments;
        let (periods, digits) = (block.equal(b'.').kept_bits(), outside(block.within(b'0', b'9').kept_bits()));
        let line_breaks = (block.equal(b'\n') | block.equal(b'\r')).kept_bits();
        let spaces = block.equal(b' ').kept_bits() | line_breaks;
        let digit_pairs = digits & shifted(digits, self.digits, 1);
        let long_numbers = digit_pairs & shifted(digit_pairs, self.digits & self.digits << 1, 2);
        let mut masks = Masks { moves: 0, main_line: u64::MAX, oddities: stray_braces | long_numbers };

        // Most games have no glyph, NAG or variation, and pay for this one test only.
        let (mut marks, mut dollars, mut left_parens) = (0, 0, 0);
        if outside((block.within(b'!', b')') | block.equal(b'?')).kept_bits()) != 0 || self.depth > 0 {
            let parens = outside(block.with_bits(1).equal(b')').kept_bits());
            (dollars, left_parens) = (outside(block.equal(b'$').kept_bits()), outside(block.equal(b'(').kept_bits()));
            marks = outside((block.equal(b'!') | block.equal(b'?')).kept_bits()) | dollars | parens;
            masks.oddities |= self.follow_variations(parens, left_parens, max_depth, &mut masks.main_line);
            masks.oddities |= bad_nags(dollars, &text[offset..]);
            self.is_annotated |= marks != 0;
        }

        let gaps = spaces | periods | comments | marks;
        let words = !gaps & shifted(gaps, self.gaps, 1);
        let numbers = words & digits & !shifted(dollars, self.dollars, 1);
        masks.moves = words & !digits;
        masks.oddities |= past_runs(digits, numbers, &mut self.in_number) & !periods;
        // The period of a one-digit number that opens a line, which may be another game's `1.`.
        let short_numbers = shifted(line_breaks, self.line_breaks, 2) & shifted(digits, self.digits, 1) & periods;
        if short_numbers != 0 {
            masks.oddities |= first_move_numbers(short_numbers, text, offset);
        }
        if marks != 0 || self.awaits_move {
            // What comes first in a line must be a move.
            let events = masks.moves | marks;
            masks.oddities |= past_runs(!events, left_parens << 1, &mut self.awaits_move) & marks;
            self.awaits_move |= left_parens >> 63 != 0;
        }
        (self.gaps, self.digits, self.dollars, self.line_breaks) = (gaps, digits, dollars, line_breaks);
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

/// These periods, from the first that follows a `1`.
#[inline(never)]
fn first_move_numbers(periods: u64, text: &[u8], offset: usize) -> u64 {
    let mut places = std::iter::successors(Some(periods), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0));
    places.find(|rest| text[offset + rest.trailing_zeros() as usize - 1] == b'1').unwrap_or(0)
}

/// The `$` signs that no number up to 199 and the end of a word follow.
#[inline(always)]
fn bad_nags(mut dollars: u64, text: &[u8]) -> u64 {
    let mut bad = 0;
    while dollars != 0 {
        let word = word_at(text, dollars.trailing_zeros() as usize + 1);
        let digits = leading_digits(u64::from_le_bytes(word)) as usize;
        let is_nag = (digits > 0) & ((digits < 3) | (word[0] == b'1')) & ENDS_WORD[usize::from(word[digits])];
        bad |= if is_nag { 0 } else { dollars & dollars.wrapping_neg() };
        dollars &= dollars - 1;
    }
    bad
}

#[cfg(test)]
mod tests {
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
            "{|}|(|) |(e5) |;|%|\n|\t|.|\n1. |0|12|2 |00|0.5-0.5|1-0|1/2|*|!?|$3|$|$200 |$1000|((|(e4 (d4 (c4 (b4)))) |(e.p.)|N |e.p. |e4|Sf3 |e8Q |+|=|é|\0|{a.1}"
                .split('|')
                .collect();
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..10_000 {
            let mut parts: Vec<_> = (0..random.usize(..40)).map(|_| usual[random.usize(..usual.len())]).collect();
            for _ in 0..random.usize(..4) {
                parts.insert(random.usize(..=parts.len()), odd[random.usize(..odd.len())]);
            }
            let text = parts.concat();
            let bulk = |instructions: InstructionSet| {
                let mut sans = Vec::new();
                (
                    instructions.run(BulkMoves {
                        text: text.as_bytes(),
                        start: 0,
                        follows_move: false,
                        max_depth: 3,
                        sans: &mut sans,
                    }),
                    sans,
                )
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
