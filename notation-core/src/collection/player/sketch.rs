//! A few bits of a name, by which most of an index's names are passed over without being compared.

use super::likeness::{VOWELS, first_sound, sound};
use super::name::{ParsedName, parse_name};

/// In the sketch of a family name, the bits that stand for its letters. Those above hold its first sound.
const LETTERS: u32 = (1 << 27) - 1;

/// The pairs of letters in a name, and the sounds of each word that could be its family name.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct NameSketch(pub [u64; 2]);

/// A name that was asked for, to be held against sketches.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct NameProbe {
    pairs: u64,
    /// Each with the most letters that a similar name may add or lack.
    families: [(u32, u32); 2],
    vowels: u32,
}

impl NameSketch {
    pub fn of(name: &str) -> NameSketch {
        let parses = parse_name(name);
        let [first, last] = [parses.first(), parses.last()].map(|parsed| parsed.map_or(0, family_bits));
        // Some letters beyond ASCII match one in it when case is ignored.
        let pairs = if name.is_ascii() { letter_pairs(name) } else { u64::MAX };
        NameSketch([pairs, u64::from(first) << 32 | u64::from(last)])
    }
}

impl NameProbe {
    pub fn new(asked: &str) -> NameProbe {
        // One slip is allowed for five letters of the longer name, which is one for four of the shorter.
        let family = |parsed: &ParsedName| (family_bits(parsed), sound(&parsed.family_word).chars().count() as u32 / 4);
        let parses = parse_name(asked);
        let families = [parses.first(), parses.last()].map(|parsed| parsed.map_or((0, 0), family));
        let vowels = letter_bits(VOWELS.iter().map(|&vowel| char::from(vowel)));
        NameProbe { pairs: letter_pairs(asked), families, vowels }
    }

    /// False only if the name neither has the words that were asked for nor [resembles](super::names_resemble) them.
    #[inline]
    pub fn may_match(&self, NameSketch([pairs, families]): NameSketch) -> bool {
        let [first, last] = [(families >> 32) as u32, families as u32];
        let has_first_sound = |(ours, _): (u32, u32)| (ours ^ first <= LETTERS) | (ours ^ last <= LETTERS);
        let is_near = |(ours, slips): (u32, u32), theirs: u32| {
            ours ^ theirs <= LETTERS
                && ((ours ^ theirs) & !self.vowels == 0
                    || (ours & !theirs).count_ones() <= slips && (theirs & !ours).count_ones() <= slips)
        };
        // The first test takes no branch, and settles nearly every name.
        (self.pairs & !pairs == 0)
            | (has_first_sound(self.families[0]) | has_first_sound(self.families[1])
                && self.families.into_iter().any(|ours| is_near(ours, first) || is_near(ours, last)))
    }
}

fn family_bits(name: &ParsedName) -> u32 {
    let first = first_sound(name).map_or(0, |letter| letter.map_or(1, |letter| 2 + u32::from(letter) % 30));
    first << 27 | letter_bits(sound(&name.family_word).chars())
}

fn letter_bits(letters: impl Iterator<Item = char>) -> u32 {
    letters.fold(0, |bits, letter| bits | 1 << u32::from(letter).wrapping_sub('a'.into()).min(26))
}

fn letter_pairs(name: &str) -> u64 {
    let pairs = name.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    pairs.fold(0, |bits, pair| {
        let both = u32::from(pair[0].to_ascii_lowercase()) << 8 | u32::from(pair[1].to_ascii_lowercase());
        bits | 1 << (both.wrapping_mul(0x9e37_79b9) >> 26)
    })
}

#[cfg(test)]
mod tests {
    use super::super::names_resemble;
    use super::*;

    #[test]
    fn no_similar_name_is_passed_over_and_most_others_are() {
        let (mut random, mut similar, mut passed_over) = (fastrand::Rng::with_seed(1), 0, 0);
        let names =
            ["Korchnoi, Viktor", "Kortschnoj,V", "Ding Liren", "Tal", "Hübner, R", "Player 1", "Ivanchuk, Vasyl"];
        let mut misspelt = || {
            let mut letters: Vec<char> = random.choice(names).unwrap().chars().collect();
            for _ in 0..random.usize(..3) {
                let place = random.usize(..letters.len());
                letters.splice(place..place + random.usize(..2), random.bool().then(|| random.lowercase()));
            }
            String::from_iter(letters)
        };
        for _ in 0..20_000 {
            let (asked, name) = (misspelt(), misspelt());
            let may_match = NameProbe::new(&asked).may_match(NameSketch::of(&name));
            let is_similar = names_resemble(&asked, &name) || name.to_lowercase().contains(&asked.to_lowercase());
            assert!(may_match || !is_similar, "{asked} and {name}");
            (similar, passed_over) = (similar + usize::from(is_similar), passed_over + usize::from(!may_match));
        }
        assert!(similar > 1000 && passed_over > 10_000, "{similar} similar, {passed_over} passed over");
    }
}
