//! Matches the spellings of a player's name.

use std::borrow::Cow;
use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use crate::collection::hash::{hash, short_hash};
use crate::text::whole_number;
use crate::values::is_anonymous;

/// The letters from U+00C0 to U+017F without their accents.
const UNACCENTED: &[u8; 192] =
    b"aaaaaaaceeeeiiiidnooooo_ouuuuytsaaaaaaaceeeeiiiidnooooo_ouuuuytyaaaaaaccccccccddddeeeeeeeeeegggg\
      gggghhhhiiiiiiiiiiiijjkkkllllllllllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

const TITLES: [&str; 8] = ["GM", "IM", "FM", "CM", "WGM", "WIM", "WFM", "WCM"];

/// [`fitting_names`] stops at this many fits for a name, or after this many comparisons, so that its time stays linear.
pub(crate) const MOST_FITS: usize = 16;
const MOST_COMPARISONS: usize = 1024;

/// One way to divide a name. The default is a player who is not known.
#[derive(Clone, Default)]
pub(crate) struct ParsedName {
    /// A hash of the last word of the family name, which every spelling has.
    pub family: u64,
    /// That word. It is empty for a handle.
    pub family_word: Word,
    pub given: GivenNames,
}

/// The parts of a name that a spelling may shorten or leave out.
#[derive(Clone, Debug, Default)]
pub(crate) struct GivenNames {
    /// The words, with a space between them.
    text: Word,
    /// A hash of the first words of the family name, such as `van der`; 0 if there are none.
    particles: u32,
}

impl GivenNames {
    pub fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.text.split(|&byte| byte == b' ')
    }

    /// Whether the names agree word by word, as far as both go. A word agrees with any word that it begins.
    pub fn fit(&self, other: &GivenNames) -> bool {
        (self.particles == other.particles || self.particles == 0 || other.particles == 0)
            && self
                .words()
                .zip(other.words())
                .all(|(ours, theirs)| ours.starts_with(theirs) || theirs.starts_with(ours))
    }

    /// Takes the fuller spelling of each word from a name that fits.
    pub fn merge(&mut self, other: &GivenNames) {
        self.particles = self.particles.max(other.particles);
        if self.text != other.text {
            let (mut ours, mut theirs) = (self.words(), other.words());
            let fuller: Vec<&[u8]> = std::iter::from_fn(move || ours.next().max(theirs.next())).collect();
            self.text = fuller.join(&b' ').into();
        }
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        out.extend(self.particles.to_ne_bytes());
        out.extend_from_slice(&self.text);
        out.push(0);
    }

    /// Undoes [`GivenNames::encode`], and gives the bytes that follow.
    pub fn decode(bytes: &[u8]) -> Option<(GivenNames, &[u8])> {
        let (&particles, bytes) = bytes.split_first_chunk()?;
        let (text, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
        Some((GivenNames { text: Word::from_slice(text), particles: u32::from_ne_bytes(particles) }, &rest[1..]))
    }
}

/// Whether two spellings could name one player, by the rule that a [`Deduper`](crate::collection::Deduper) uses.
///
/// The family names are the same, and of each given name that both have, one spelling begins the other.
/// Order, case, accents and the commonest differences between transliterations do not count. An unknown player
/// fits nobody.
///
/// ```
/// use notation_core::collection::names_fit;
///
/// assert!(names_fit("Hübner, Robert", "R. Huebner"));
/// assert!(!names_fit("Polgar, Judit", "Polgar,S"));
/// ```
pub fn names_fit(one: &str, other: &str) -> bool {
    let others = parse_name(other);
    parse_name(one).iter().any(|ours| {
        ours.family != 0 && others.iter().any(|theirs| ours.family == theirs.family && ours.given.fit(&theirs.given))
    })
}

/// For each name, the indices of the other names that [fit](names_fit) it, in order. A list of [`MOST_FITS`] or more may be
/// incomplete.
pub(crate) fn fitting_names(names: &[&str]) -> Vec<Vec<usize>> {
    let parses = names.iter().enumerate().flat_map(|(index, name)| parse_name(name).into_iter().zip([index; 2]));
    let mut sorted: Vec<_> = parses.filter(|(name, _)| name.family != 0).collect();
    // In this order, the given names that begin with a name's first word come straight after that name.
    sorted.sort_by(|(one, _), (other, _)| (one.family, &one.given.text).cmp(&(other.family, &other.given.text)));
    let mut fitting = vec![Vec::new(); names.len()];
    for (place, (name, index)) in sorted.iter().enumerate() {
        let first_word = name.given.words().next().unwrap_or_default();
        let later = sorted[place + 1..].iter().take(MOST_COMPARISONS);
        let later =
            later.take_while(|(other, _)| other.family == name.family && other.given.text.starts_with(first_word));
        for &(_, other) in later.filter(|(other, at)| at != index && other.given.fit(&name.given)).take(MOST_FITS) {
            fitting[*index].push(other);
            fitting[other].push(*index);
        }
    }
    for others in &mut fitting {
        others.sort_unstable();
        others.dedup();
    }
    fitting
}

/// Whether two names that fit differ only as spellings of one name do: by order, accents, or initials for words.
/// A family name alone says too little, `Daniel` need not be short for `Daniela`, and a further word may be `Jr`.
pub(crate) fn is_plain_variant(short: &str, full: &str) -> bool {
    let (short, full) = (words(&spaced_initials(short)), words(&spaced_initials(full)));
    let (initials, further) =
        (short.iter().filter(|word| letters(word) == 1), full.iter().filter(|word| !short.contains(word)));
    short.len() > 1
        && short.iter().all(|word| full.contains(word) || letters(word) == 1)
        && further.filter(|word| letters(word) > 1).count() <= initials.count()
}

/// Whether a name is one word. Such a name fits everybody who has that word as a first or last name.
pub(crate) fn is_bare(name: &str) -> bool {
    words(name).len() == 1
}

/// Whether a name stands for somebody, as `?` and `NN` do not.
pub(crate) fn is_named(name: &str) -> bool {
    !is_anonymous(name)
}

/// Greatest for the best of a player's spellings: the fullest, then one with no title, then the standard's form, then
/// the commonest, then the one that keeps its accents and double letters.
pub(crate) fn spelling_rank(name: &str, games: u64) -> impl Ord {
    let (titles, rest): (Vec<_>, Vec<_>) = name.split([' ', '(', ')']).partition(|word| TITLES.contains(word));
    let letters: usize = rest.into_iter().flat_map(words).map(|word| letters(&word)).sum();
    (
        letters,
        titles.is_empty(),
        name.contains(", "),
        name.contains(char::is_lowercase),
        games,
        name.len(),
        Reverse(name),
    )
}

fn letters(word: &Word) -> usize {
    str::from_utf8(word).map_or(word.len(), |word| word.chars().count())
}

/// By colour, the tags of a player's name and FIDE id.
pub(crate) const PLAYER_TAGS: [[&str; 2]; 2] = [["White", "WhiteFideId"], ["Black", "BlackFideId"]];

/// A rating or an id. Programs write 0 for none.
pub(crate) fn positive_number(tag: Option<&str>) -> Option<u32> {
    whole_number(tag?.trim()).filter(|&number| number > 0)
}

/// Gives two results if the name could begin or end with the family: `Ding Liren`, `Anish Giri`.
pub(crate) fn parse_name(name: &str) -> SmallVec<[ParsedName; 2]> {
    let name = trimmed(name);
    if is_anonymous(name) {
        return smallvec![ParsedName::default()];
    }
    let whole = || smallvec![ParsedName { family: hash(name.to_lowercase()), ..ParsedName::default() }];
    // In a user's or an engine's name every character counts: `Player 1` is not short for `Player 12`.
    if name.bytes().any(|byte| byte.is_ascii_digit() || byte == b'_') {
        return whole();
    }
    let name = &*spaced_initials(name);
    let (family, given) = match name.bytes().position(|byte| byte == b',') {
        Some(comma) => (&name[..comma], Some(&name[comma + 1..])),
        None => (name, None),
    };
    let parsed = |particles: &[Word], family: &Word, given: &[Word]| {
        let mut text = Word::new();
        for word in given {
            if !text.is_empty() {
                text.push(b' ');
            }
            text.extend_from_slice(word);
        }
        let particles = if particles.is_empty() { 0 } else { short_hash(particles) };
        ParsedName { family: hash(family), family_word: family.clone(), given: GivenNames { text, particles } }
    };
    match (&words(family)[..], given) {
        ([], _) => whole(),
        ([particles @ .., last], Some(given)) => smallvec![parsed(particles, last, &words(given))],
        ([only], None) => smallvec![parsed(&[], only, &[])],
        (words @ [first, .., last], None) => {
            let family_last = parsed(&[], last, &words[..words.len() - 1]);
            match words.iter().position(|word| word.len() == 1) {
                Some(initial @ 1..) if last.len() == 1 => {
                    smallvec![parsed(&words[..initial - 1], &words[initial - 1], &words[initial..])]
                }
                None if first != last => smallvec![family_last, parsed(&[], first, &words[1..])],
                _ => smallvec![family_last],
            }
        }
    }
}

/// Parts the initials that are run together, as in `Petrosian,TL` and `TL Petrosian`.
fn spaced_initials(name: &str) -> Cow<'_, str> {
    if !name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1].is_ascii_uppercase()) {
        return name.into();
    }
    let (family, given) = name.split_once(',').unwrap_or((name, ""));
    let mut spaced = String::new();
    for piece in name.split_inclusive([' ', ',']) {
        let word = piece.trim_end_matches([' ', ',', '.']);
        let is_capitals = matches!(word.len(), 2..=3) && word.bytes().all(|byte| byte.is_ascii_uppercase());
        // Short names are written in capitals too, as in `LI, YI` and `NG Kevin`.
        let is_only_given = given.trim_matches([' ', '.']) == word && family.contains(char::is_lowercase);
        let is_no_word = !word.contains(['A', 'E', 'I', 'O', 'U', 'Y']) && word != "NG" && !TITLES.contains(&word);
        if is_capitals && (is_only_given || is_no_word) && word != family {
            spaced.extend(word.chars().flat_map(|initial| [initial, ' ']));
            spaced += &piece[word.len()..];
        } else {
            spaced += piece;
        }
    }
    spaced.into()
}

type Word = SmallVec<[u8; 16]>;

/// The words in lower case and without what transliterations disagree on, so that `Hübner`, `Huebner`
/// and `HUBNER` agree, as do `Janowski` and `Janovsky`, and `Garry` and `Gary`.
fn words(text: &str) -> SmallVec<[Word; 4]> {
    let (mut words, mut word) = (SmallVec::new(), Word::new());
    for letter in text.chars() {
        if letter.is_ascii_alphabetic() {
            push_plain(&mut word, letter.to_ascii_lowercase() as u8);
        } else if letter.is_alphabetic() {
            match UNACCENTED.get((letter as usize).wrapping_sub(0xc0)) {
                Some(&plain) => push_plain(&mut word, plain),
                None => word.extend(letter.to_lowercase().collect::<String>().bytes()),
            }
        // An apostrophe or a combining accent does not end a word.
        } else if !matches!(letter, '\'' | '\u{300}'..'\u{370}') && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
    }
    if !word.is_empty() {
        words.push(word);
    }
    words
}

/// [`str::trim`], but quicker for text that needs none.
#[inline(always)]
pub(crate) fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}

#[inline(always)]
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
