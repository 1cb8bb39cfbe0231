//! What two spellings of a player's name have in common.

use smallvec::{SmallVec, smallvec};

use super::evidence::{fact, fits, hash};

/// The letters from U+00C0 to U+017F without their accents.
const UNACCENTED: &[u8; 192] =
    b"aaaaaaaceeeeiiiidnooooo_ouuuuytsaaaaaaaceeeeiiiidnooooo_ouuuuytyaaaaaaccccccccddddeeeeeeeeeegggg\
      gggghhhhiiiiiiiiiiiijjkkkllllllllllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/// One way to read a name. The default is a player who is not known.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    /// A hash of the last word of the family name, which every spelling has.
    pub family: u64,
    /// A hash of the words before that one, such as `van der`; 0 if they are missing.
    pub particles: u32,
    /// The first letters of the given name, padded with zeros.
    pub given: [u8; 8],
}

/// Whether two spellings could name one player, by the rule that a [`Deduper`](super::Deduper) uses.
///
/// The family names are the same, and one given name begins the other. Order, case, accents and the
/// usual differences between transliterations do not count. An unknown player fits nobody.
///
/// ```
/// use notation_core::collection::names_fit;
///
/// assert!(names_fit("Hübner, Robert", "R. Huebner"));
/// assert!(!names_fit("Polgar, Judit", "Polgar,S"));
/// ```
pub fn names_fit(one: &str, other: &str) -> bool {
    let others = readings(other);
    readings(one).iter().any(|ours| {
        others.iter().any(|theirs| {
            ours.family != 0
                && ours.family == theirs.family
                && fits(ours.particles, theirs.particles)
                && ours.given.iter().zip(theirs.given).all(|(&letter, other)| fits(letter, other))
        })
    })
}

/// One reading, or two if the name could begin or end with the family: `Ding Liren`, `Anish Giri`.
pub(super) fn readings(name: &str) -> SmallVec<[Reading; 2]> {
    let name = name.trim();
    if ["NN", "N.N.", "Anonymous", "Unknown", "White", "Black"].iter().any(|nobody| name.eq_ignore_ascii_case(nobody)) {
        return smallvec![Reading::default()];
    }
    // In a user's or an engine's name every character counts: `Player 1` is not short for `Player 12`.
    let is_handle = name.contains(|c: char| c.is_ascii_digit() || c == '_');
    let (family, given) = name.split_once(',').map_or((name, None), |(family, given)| (family, Some(given)));
    let whole = || smallvec![Reading { family: hash(name.to_lowercase()), ..Reading::default() }];
    let reading = |family: &Word, given: &[u8]| Reading {
        family: hash(family),
        particles: 0,
        given: std::array::from_fn(|index| given.get(index).copied().unwrap_or(0)),
    };
    match (&words(family)[..], given) {
        _ if is_handle => whole(),
        ([], _) if crate::is_unknown(name) => smallvec![Reading::default()],
        ([], _) => whole(),
        ([particles @ .., last], Some(given)) => {
            let particles = if particles.is_empty() { 0 } else { fact(particles) };
            smallvec![Reading { particles, ..reading(last, words(given).first().map_or(&[], |word| word)) }]
        }
        ([only], None) => smallvec![reading(only, &[])],
        (words @ [first, .., last], None) => match words.iter().position(|word| word.len() == 1) {
            Some(initial @ 1..) if last.len() == 1 => smallvec![reading(&words[initial - 1], &words[initial])],
            Some(_) => smallvec![reading(last, first)],
            None if first == last => smallvec![reading(last, first)],
            None => smallvec![reading(last, first), reading(first, &words[1])],
        },
    }
}

type Word = SmallVec<[u8; 16]>;

/// The words in lower case and without what transliterations disagree on, so that `Hübner`, `Huebner`
/// and `HUBNER` agree, as do `Janowski` and `Janovsky`, and `Garry` and `Gary`.
fn words(text: &str) -> SmallVec<[Word; 4]> {
    let is_combining = |c: &char| ('\u{300}'..'\u{370}').contains(c);
    let words = text.split(|c: char| !c.is_alphabetic() && !is_combining(&c) && c != '\'').map(|text| {
        let mut word = Word::new();
        for letter in text.chars().filter(|c| c.is_alphabetic()) {
            match UNACCENTED.get((letter as usize).wrapping_sub(0xc0)) {
                Some(&plain) => push_plain(&mut word, plain),
                None if letter.is_ascii() => push_plain(&mut word, letter.to_ascii_lowercase() as u8),
                None => word.extend(letter.to_lowercase().collect::<String>().bytes()),
            }
        }
        word
    });
    words.filter(|word| !word.is_empty()).collect()
}

#[inline]
fn push_plain(word: &mut Word, letter: u8) {
    let letter = match letter {
        b'y' => b'i',
        b'w' => b'v',
        _ => letter,
    };
    match word[..] {
        [.., b'a' | b'o' | b'u'] if letter == b'e' => {}
        // A first letter stays doubled, or `Yi` would become an initial.
        [_, .., last] if last == letter => {}
        _ => word.push(letter),
    }
}
