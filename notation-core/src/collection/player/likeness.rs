//! Names that do not fit, and may still be one person's: other transliterations, and slips of the pen.

use super::name::{ParsedName, parse_name};

/// The ways in which languages write one sound, the longest first, each with a letter to stand for it.
const SOUNDS: [(&[&str], &str); 8] = [
    (&["tsch", "tch", "sch", "ch", "kh", "sh", "zh", "cz", "sz"], "h"),
    (&["ck", "qu", "c", "q"], "k"),
    (&["x"], "ks"),
    (&["tz", "ts", "z"], "s"),
    (&["ph", "f"], "v"),
    (&["th"], "t"),
    (&["ou"], "u"),
    (&["j"], "i"),
];

pub(super) const VOWELS: &[u8] = b"aeiou";

/// Comparing two words takes the square of their length, and no name is longer than this.
const LONGEST_WORD: usize = 64;

/// Whether two names sound or look so alike that they may be one player's. All that [fit](super::names_fit) do.
///
/// ```
/// use notation_core::collection::names_resemble;
///
/// assert!(names_resemble("Korchnoi,V", "Kortschnoj, Viktor") && names_resemble("Tal, Mihail", "Mikhail Tal"));
/// assert!(!names_resemble("Petrosian, Tigran", "Petrosian, Arshak"));
/// ```
pub fn names_resemble(one: &str, other: &str) -> bool {
    any_parse(one, other, |ours, theirs| {
        let mut given = ours.given.words().zip(theirs.given.words());
        families_resemble(ours, theirs) && given.all(|(ours, theirs)| given_names_resemble(ours, theirs))
    })
}

/// A bit for each sound with which a name's family name may begin. Names that [resemble](names_resemble) each other
/// share a bit.
pub(crate) fn first_sounds(name: &str) -> u64 {
    let place = |parsed: &ParsedName| match sounds(&parsed.family_word).next() {
        Some(sound) => sound.bytes().find(|letter| !VOWELS.contains(letter)).map_or(0, u64::from),
        None => parsed.family,
    };
    parse_name(name).iter().fold(0, |bits, parsed| bits | 1 << (place(parsed) % 64))
}

/// Whether two names can be taken for one person's, given that the same long game is recorded under both.
pub(crate) fn may_be_respelling(one: &str, other: &str) -> bool {
    // A comma shows which word is the family name. Given names may then differ as `Bobby` and `Robert` do.
    let has_family = one.contains(',') && other.contains(',');
    is_person(one)
        && is_person(other)
        && (names_resemble(one, other) || has_family && any_parse(one, other, families_resemble))
}

/// Whether a name has the form of a person's. In a handle or an engine's name, every character counts.
pub(crate) fn is_person(name: &str) -> bool {
    let is_capitalized = |word: &str| !word.starts_with(char::is_lowercase);
    let ends = name.split_once(' ').zip(name.rsplit_once(' '));
    (name.contains(',') || ends.is_some_and(|((first, _), (_, last))| is_capitalized(first) && is_capitalized(last)))
        && !name.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_control() || byte == b'_')
}

fn any_parse(one: &str, other: &str, test: impl Fn(&ParsedName, &ParsedName) -> bool) -> bool {
    let others = parse_name(other);
    parse_name(one).iter().any(|ours| others.iter().any(|theirs| test(ours, theirs)))
}

fn families_resemble(ours: &ParsedName, theirs: &ParsedName) -> bool {
    // Few names begin with the same sound, and so few are compared in full.
    ours.family != 0 && ours.family == theirs.family
        || first_sound(ours).is_some_and(|sound| Some(sound) == first_sound(theirs))
            && sounds_resemble(&sound(&ours.family_word), &sound(&theirs.family_word))
}

/// `None` for a handle, and `Some(None)` for any vowel.
pub(super) fn first_sound(name: &ParsedName) -> Option<Option<u8>> {
    sounds(&name.family_word).next().map(|sound| sound.bytes().find(|letter| !VOWELS.contains(letter)))
}

fn given_names_resemble(ours: &[u8], theirs: &[u8]) -> bool {
    let (our_sound, their_sound) = (sound(ours), sound(theirs));
    ours.starts_with(theirs)
        || theirs.starts_with(ours)
        || our_sound.starts_with(&their_sound)
        || their_sound.starts_with(&our_sound)
        || sounds_resemble(&our_sound, &their_sound)
}

/// One slip is allowed for every five letters, and more if only vowels differ.
fn sounds_resemble(one: &str, other: &str) -> bool {
    let letters = one.chars().count().max(other.chars().count());
    let [ours, theirs] = [one, other].map(|word| word.bytes().filter(|letter| !VOWELS.contains(letter)));
    let slips = if ours.eq(theirs) { letters.saturating_sub(1) / 3 } else { letters / 5 };
    one == other || letters <= LONGEST_WORD && strsim::osa_distance(one, other) <= slips
}

/// The word with one letter for each sound, and no sound doubled.
pub(super) fn sound(word: &[u8]) -> String {
    sounds(word).fold(String::new(), |word, sound| if word.ends_with(sound) { word } else { word + sound })
}

fn sounds(word: &[u8]) -> impl Iterator<Item = &str> {
    let mut rest = str::from_utf8(word).unwrap_or_default();
    std::iter::from_fn(move || {
        let plain = &rest[..rest.chars().next()?.len_utf8()];
        let mut spellings = SOUNDS.iter().flat_map(|(all, sound)| all.iter().map(move |spelling| (*spelling, *sound)));
        let (spelling, sound) = spellings.find(|(spelling, _)| rest.starts_with(spelling)).unwrap_or((plain, plain));
        rest = &rest[spelling.len()..];
        Some(sound)
    })
}
