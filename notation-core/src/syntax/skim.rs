//! Takes a stretch of ordinary moves 64 bytes at a time, for a sink that wants nothing else.
//!
//! A tokenizer cannot start on a token before it has found the end of the last. Masks find all the
//! moves of a block at once, and the processor then decodes several side by side. The stretch ends
//! before the first thing that is not a move, a move number or a `{}` comment; the lexer goes on
//! from there, and a test holds the two equal.

use super::plain_san::{self, word_at};
use crate::San;
use crate::vector::{Block, Flags, Kernel, Lanes};

/// Whether a byte ends a move and leaves no rest of a word behind.
static ENDS_WORD: [bool; 256] = plain_san::byte_set(b" \n\r{");

/// Appends the moves from `start`, which lies between tokens.
pub(super) struct Skim<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub sans: &'a mut Vec<San>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Skimmed {
    /// The end of the last move, or the start if there was none.
    pub end: usize,
    /// Where the stretch was found to be over.
    pub stop: usize,
}

impl Kernel for Skim<'_> {
    type Output = Skimmed;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> Skimmed {
        let Skim { text, start, sans } = self;
        let (mut carries, mut end) =
            (Carries { after_gap: true, in_comment: false, in_number: false, digits: 0 }, start);
        for offset in (start..text.len()).step_by(64) {
            let block = match text[offset..].first_chunk() {
                Some(bytes) => lanes.load(bytes),
                None => lanes.load(&padded(&text[offset..])),
            };
            let (mut words, oddities) = carries.classify(block);
            words &= !oddities & oddities.wrapping_sub(1);
            while words != 0 {
                let word = offset + words.trailing_zeros() as usize;
                let Some((san, len)) = plain_san::decode(word_at(text, word), &ENDS_WORD) else {
                    return Skimmed { end, stop: word };
                };
                sans.push(san);
                end = word + len;
                words &= words - 1;
            }
            if oddities != 0 {
                return Skimmed { end, stop: offset + oddities.trailing_zeros() as usize };
            }
        }
        Skimmed { end, stop: text.len() }
    }
}

#[inline(always)]
fn padded(rest: &[u8]) -> [u8; 64] {
    let mut bytes = [b' '; 64];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

/// What the last byte of one block tells the next.
struct Carries {
    after_gap: bool,
    in_comment: bool,
    in_number: bool,
    digits: u64,
}

impl Carries {
    /// Where the words start that should be moves, and where the text is odd. Both are exact up to
    /// the first oddity.
    #[inline(always)]
    fn classify(&mut self, block: impl Block) -> (u64, u64) {
        let (opens, closes) = (block.equal(b'{').bits(), block.equal(b'}').bits());
        let (periods, digits) = (block.equal(b'.').bits(), block.within(b'0', b'9').bits());
        let spaces = (block.equal(b' ') | block.equal(b'\n') | block.equal(b'\r')).bits();

        // If the braces take turns, each borrow runs from a `{` to its `}`.
        let inside = closes.wrapping_sub(opens).wrapping_sub(u64::from(self.in_comment));
        let was_inside = inside << 1 | u64::from(self.in_comment);
        let stray_braces = opens & was_inside | closes & !was_inside;

        let gaps = spaces | periods | inside | closes;
        let words = !gaps & (gaps << 1 | u64::from(self.after_gap));

        // Each carry runs from the first digit of a word to the byte after its digits.
        let (past_digits, in_number) = digits.overflowing_add(words & digits | u64::from(self.in_number));
        let bare_numbers = past_digits & !digits & !periods;
        let digits_before = |bytes: u32| digits << bytes | self.digits >> (64 - bytes);
        let long_numbers = digits & !inside & digits_before(1) & digits_before(2) & digits_before(3);

        *self = Carries { after_gap: gaps >> 63 != 0, in_comment: inside >> 63 != 0, in_number, digits };
        (words & !digits, stray_braces | bare_numbers | long_numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Dialect, Input, Notes, Parsed, Sink, Span, parse};
    use super::*;
    use crate::PieceLetters;
    use crate::vector::Path;

    /// Unlike a bare vector, this sink gets every move from the lexer.
    struct OneByOne(Vec<San>);

    impl Sink for OneByOne {
        fn san(&mut self, san: San, span: Span, depth: usize) -> Parsed {
            self.0.san(san, span, depth)
        }
    }

    fn outcome(text: &str, sink: &mut impl Sink) -> String {
        let (dialect, notes) = (Dialect { pieces: PieceLetters::English, max_depth: 8 }, Notes::default());
        format!("{:?} {notes:?}", parse(Input { text, start: 0, other_result: None }, dialect, &notes, sink))
    }

    #[test]
    fn every_path_agrees_with_the_lexer() {
        let usual: Vec<_> =
            "e4 |Nbxd2+ |12. |7... |3.|O-O\n|O-O-O# |exd8=Q+ |{ [%clk 0:01:00] } |\r\n".split('|').collect();
        let odd: Vec<_> =
            "{|}|(|) |(e5) |;|%|\n|\t|.|0|12|2 |00|0.5-0.5|1-0|1/2|*|!?|$3|N |e.p. |e4|Sf3 |e8Q |+|=|é|\0|{a.1}"
                .split('|')
                .collect();
        let (mut random, mut skimmed) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..10_000 {
            let mut parts: Vec<_> = (0..random.usize(..40)).map(|_| usual[random.usize(..usual.len())]).collect();
            for _ in 0..random.usize(..4) {
                parts.insert(random.usize(..=parts.len()), odd[random.usize(..odd.len())]);
            }
            let text = parts.concat();
            let skim = |path: Path| {
                let mut sans = Vec::new();
                (path.run(Skim { text: text.as_bytes(), start: 0, sans: &mut sans }), sans)
            };
            let portable = skim(Path::Portable);
            Path::available().for_each(|path| assert_eq!(skim(path), portable, "{path:?} on {text:?}"));
            skimmed += portable.1.len();

            let (mut quick, mut slow) = (Vec::new(), OneByOne(Vec::new()));
            assert_eq!((outcome(&text, &mut quick), quick), (outcome(&text, &mut slow), slow.0), "{text:?}");
        }
        assert!(skimmed > 50_000, "only {skimmed} moves were skimmed");
    }
}
