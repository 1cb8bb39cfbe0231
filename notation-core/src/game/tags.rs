use std::collections::{BTreeMap, HashMap};
use std::fmt;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::names::{ROSTER, has_standard_spelling, is_placeholder, standard_spelling};
use crate::chess::{EnPassant, Position, Variant};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::split::is_name_byte;
use crate::text::{one_line, quoted};
use crate::values::Outcome;

/// Up to this many tags, a search is quicker than an index.
const FEW: usize = 48;

type Pair = (CompactString, CompactString);

/// A game's tags, in order. Each name has one value that counts, and letter case in names is ignored.
///
/// Where a file gives a tag two values, the last counts. The other is [overruled](Tags::overruled), and is
/// written with the game until that tag is set or removed.
#[derive(Clone, Default)]
pub struct Tags {
    pairs: Vec<Pair>,
    /// The earlier values of repeated tags, by name in lower case.
    earlier: BTreeMap<String, Vec<Pair>>,
    /// The result that ends the movetext, if the Result tag overrules it.
    pub(super) overruled_result: Option<Outcome>,
    /// By name in lower case; empty while there are few tags.
    index: HashMap<String, usize>,
    /// The [`name_bit`] of every name so far, which spares most new names a search.
    name_bits: u128,
}

/// One of 128 bits, the same in any letter case.
#[inline]
fn name_bit(name: &str) -> u128 {
    let letter = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(byte | 0x20));
    let bytes = name.as_bytes();
    1 << ((letter(bytes.first()) * 5 + letter(bytes.last()) * 3 + bytes.len() % 128 * 23) % 128)
}

impl Tags {
    /// No tags.
    pub fn new() -> Tags {
        Tags::default()
    }

    pub(crate) fn with_capacity(capacity: usize) -> Tags {
        Tags { pairs: Vec::with_capacity(capacity + 2), ..Tags::default() }
    }

    /// The number of tags.
    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Whether there are no tags.
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> + DoubleEndedIterator {
        self.pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The Seven Tag Roster, with placeholders for what is missing, and then the other tags in order.
    ///
    /// ```
    /// let game: notation_core::Game = "[ECO \"B00\"] [Site \"Leeds\"] 1. e4 *".parse()?;
    /// let tags: Vec<_> = game.tags().with_roster().collect();
    /// assert_eq!([tags[0], tags[1], tags[7]], [("Event", "?"), ("Site", "Leeds"), ("ECO", "B00")]);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn with_roster(&self) -> impl Iterator<Item = (&str, &str)> {
        let roster = ROSTER.into_iter().map(|(name, placeholder)| (name, self.get(name).unwrap_or(placeholder)));
        roster.chain(self.iter().filter(|(name, _)| !ROSTER.iter().any(|(known, _)| known.eq_ignore_ascii_case(name))))
    }

    /// A tag's value.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.position(name).map(|index| self.pairs[index].1.as_str())
    }

    /// The names and values that a later tag of the same name overrules.
    ///
    /// ```
    /// let game: notation_core::Game = "[Annotator \"Ash\"] [Annotator \"Elm\"] 1. e4 *".parse()?;
    /// assert_eq!(game.tag("Annotator"), Some("Elm"));
    /// assert!(game.tags().overruled().eq([("Annotator", "Ash")]));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn overruled(&self) -> impl Iterator<Item = (&str, &str)> {
        self.earlier.keys().flat_map(|name| self.overruled_values(name))
    }

    #[inline]
    pub(super) fn overruled_values(&self, name: &str) -> impl Iterator<Item = (&str, &str)> {
        let earlier = if self.earlier.is_empty() { None } else { self.earlier.get(&name.to_ascii_lowercase()) };
        let pairs = earlier.into_iter().flatten().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut last = None;
        pairs.filter(move |&(name, value)| self.get(name) != Some(value) && last.replace(value) != Some(value))
    }

    /// Sets a tag, in its old place if it has one.
    ///
    /// A line break in the value, which PGN cannot hold, becomes a space. A name is refused unless
    /// it is made of ASCII letters, digits and underscores, with `+#=:-.` allowed after the first.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        check_name(name)?;
        self.insert(name, &one_line(value));
        self.forget_overruled(name);
        Ok(())
    }

    /// As [`set`](Tags::set), but a value that the tag has already is kept as [overruled](Tags::overruled).
    pub fn add(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        check_name(name)?;
        self.push(name, &one_line(value));
        Ok(())
    }

    /// Adds a tag that is known to be valid, and says whether it is a repeated one.
    #[inline]
    pub(crate) fn push(&mut self, name: &str, value: &str) -> bool {
        let Some(index) = self.position(name) else {
            self.append(name, value);
            return false;
        };
        if self.pairs[index].1 != value {
            let (name, value) = std::mem::replace(&mut self.pairs[index], (name.into(), value.into()));
            self.keep_overruled(&name, &value);
        }
        true
    }

    pub(super) fn keep_overruled(&mut self, name: &str, value: &str) {
        if !value.is_empty() && !is_placeholder((name, value)) {
            self.earlier.entry(name.to_ascii_lowercase()).or_default().push((name.into(), one_line(value).into()));
        }
    }

    pub(super) fn forget_overruled(&mut self, name: &str) {
        if !self.earlier.is_empty() {
            self.earlier.remove(&name.to_ascii_lowercase());
        }
        self.overruled_result.take_if(|_| name.eq_ignore_ascii_case("Result"));
    }

    /// The same tags in their [standard spelling](standard_spelling).
    pub(super) fn respelled(self) -> Tags {
        if self.earlier.is_empty() && self.iter().all(|(name, value)| has_standard_spelling(name.as_bytes(), value)) {
            return self;
        }
        let mut tags = Tags { overruled_result: self.overruled_result, ..Tags::with_capacity(self.len()) };
        for (name, value) in self.iter().flat_map(|tag| self.overruled_values(tag.0).chain([tag])) {
            let (name, value) = standard_spelling(name, value);
            tags.push(name, &value);
        }
        tags
    }

    /// Removes a tag and gives its value.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let (_, value) = self.pairs.remove(self.position(name)?);
        self.forget_overruled(name);
        self.reindex();
        Some(value.into())
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&str, &str) -> bool) {
        let removed: Vec<_> = self.pairs.extract_if(.., |(name, value)| !keep(name, value)).collect();
        removed.iter().for_each(|(name, _)| self.forget_overruled(name));
        self.reindex();
    }

    /// Sets a tag that is known to be valid, and says whether it was there.
    pub(crate) fn insert(&mut self, name: &str, value: &str) -> bool {
        if let Some(index) = self.position(name) {
            self.pairs[index].1 = value.into();
            return true;
        }
        self.append(name, value);
        false
    }

    /// Adds a tag that is known to be new.
    #[inline]
    fn append(&mut self, name: &str, value: &str) {
        self.pairs.push((name.into(), value.into()));
        self.name_bits |= name_bit(name);
        if !self.index.is_empty() {
            self.index.insert(name.to_ascii_lowercase(), self.pairs.len() - 1);
        } else if self.pairs.len() > FEW {
            self.reindex();
        }
    }

    /// Writes a repaired FEN. If only the old one's castling files showed Chess960, the Variant tag now does.
    pub(crate) fn replace_fen(&mut self, start: &Position) {
        self.insert("FEN", &start.to_fen(EnPassant::Always));
        let read = Position::from_tags(self.get("Variant"), self.get("FEN"));
        if start.variant() == Variant::Chess960 && !matches!(read, Ok(Some((read, _))) if read.is_chess960()) {
            self.insert("Variant", Variant::Chess960.name());
        }
    }

    #[inline]
    fn position(&self, name: &str) -> Option<usize> {
        if self.name_bits & name_bit(name) == 0 { None } else { self.search(name) }
    }

    fn search(&self, name: &str) -> Option<usize> {
        if self.index.is_empty() {
            return self
                .pairs
                .iter()
                .position(|(other, _)| other.len() == name.len() && other.eq_ignore_ascii_case(name));
        }
        self.index.get(&name.to_ascii_lowercase()).copied()
    }

    fn reindex(&mut self) {
        let indexed = if self.pairs.len() > FEW { &self.pairs[..] } else { &[] };
        self.index =
            indexed.iter().enumerate().map(|(index, (name, _))| (name.as_str().to_ascii_lowercase(), index)).collect();
    }
}

fn check_name(name: &str) -> Result<(), Diagnostic> {
    if name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') && name.bytes().all(is_name_byte) {
        return Ok(());
    }
    let message = format!("{} cannot be the name of a tag", quoted(name));
    Err(Diagnostic::new(Code::BadTag, message).with_hint("use ASCII letters, digits and underscores"))
}

/// The Seven Tag Roster with its placeholders, then the rest in ASCII order.
#[inline]
pub(super) fn export_order<'a>(tags: impl Iterator<Item = (&'a str, &'a str)>) -> SmallVec<[(&'a str, &'a str); 32]> {
    let mut ordered = SmallVec::<[(&str, &str); 32]>::from_slice(&ROSTER);
    for pair in tags {
        match ROSTER.iter().position(|(name, _)| *name == pair.0) {
            Some(index) => ordered[index] = pair,
            None => ordered.push(pair),
        }
    }
    ordered[ROSTER.len()..].sort_unstable_by(|(a, _), (b, _)| a.bytes().cmp(b.bytes()));
    ordered
}

impl PartialEq for Tags {
    fn eq(&self, other: &Tags) -> bool {
        self.pairs == other.pairs && self.overruled().eq(other.overruled())
    }
}

impl Eq for Tags {}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
