use super::{Record, span};
use crate::code::Code;
use crate::game::{goes_on_after, same_name};
use crate::split::TagSpan;
use crate::text::quoted;

/// Names up to this long are remembered by their bytes.
const KEY_BYTES: usize = 16;
const MEMORY_SLOTS: usize = 256;
/// An input may have more names than any hash can keep apart.
const MOST_REHASHES: u32 = 200;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// Finds the same few tags in game after game, in one quick pass over each.
///
/// A name matches its tag exactly, else ignoring case and underscores: `white_elo` is `WhiteElo`.
/// Of repeated tags the last counts, with a warning.
///
/// ```
/// let mut reader = notation_core::Reader::new("[WhiteElo \"2400\"] *".as_bytes());
/// let record = reader.next_record().unwrap()?;
/// let mut selector = notation_core::TagSelector::new(["black_elo", "white_elo"]);
/// selector.select(&record);
/// assert_eq!(selector.value(&record, 0), None);
/// assert_eq!(selector.value(&record, 1), Some("2400"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct TagSelector {
    names: Vec<String>,
    /// By name, from 1: the place of its tag, from 1, or 0. Entry 0 takes the tags that nobody wants.
    found: Vec<u32>,
    memory: Box<Memory>,
    /// Whether two of the names could match one tag.
    names_overlap: bool,
}

/// A hash table of the tag names met before, each with its entry of `found`.
#[derive(Clone, Debug)]
struct Memory {
    keys: [u128; MEMORY_SLOTS],
    entries: [u32; MEMORY_SLOTS],
    multiplier: u64,
    rehashes: u32,
    /// By name: whether a tag has been met that begins with it and goes on.
    begins_longer_tag: Vec<bool>,
}

impl TagSelector {
    /// A selector for these names, which are then known by their place in the list.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> TagSelector {
        let names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let names_overlap =
            names.iter().enumerate().any(|(index, name)| names[..index].iter().any(|other| same_name(name, other)));
        TagSelector {
            found: vec![0; names.len() + 1],
            memory: Box::new(Memory {
                keys: [0; MEMORY_SLOTS],
                entries: [0; MEMORY_SLOTS],
                multiplier: GOLDEN_RATIO,
                rehashes: 0,
                begins_longer_tag: vec![false; names.len()],
            }),
            names,
            names_overlap,
        }
    }

    /// Finds the tags of a game.
    #[inline]
    pub fn select(&mut self, record: &Record<'_>) {
        self.found.fill(0);
        let matches = match self.memory.select(record.draft.text.as_bytes(), record.draft.tags, &mut self.found) {
            Some(matches) => matches,
            None => self.select_and_learn(record),
        };
        let has_repeats = matches > self.found[1..].iter().filter(|&&place| place != 0).count();
        if has_repeats || self.names_overlap {
            self.select_carefully(record);
        }
    }

    /// The place in [`Record::tags`] of the tag for the name at `name_index`, in the game selected last.
    #[inline]
    pub fn index(&self, name_index: usize) -> Option<usize> {
        (*self.found.get(name_index.checked_add(1)?)? as usize).checked_sub(1)
    }

    /// The value of that tag. `record` must be the game selected last.
    #[inline]
    pub fn value<'a>(&self, record: &Record<'a>, name_index: usize) -> Option<&'a str> {
        self.index(name_index).filter(|&index| index < record.draft.tags.len()).map(|index| record.value_at(index))
    }

    /// Whether any game so far had a tag that begins with the name at `name_index`, as WhiteElo does with `white`.
    #[inline]
    pub(crate) fn begins_longer_tag(&self, name_index: usize) -> bool {
        self.memory.begins_longer_tag[name_index]
    }

    #[inline(never)]
    fn select_and_learn(&mut self, record: &Record<'_>) -> usize {
        let mut matches = 0;
        for (tag, place) in record.draft.tags.iter().zip(1..) {
            let known = self.memory.entry(record.draft.text.as_bytes(), tag);
            let entry = known.unwrap_or_else(|| self.memory.learn(&self.names, record, tag));
            self.found[entry as usize] = place;
            matches += usize::from(entry != 0);
        }
        matches
    }

    #[cold]
    fn select_carefully(&mut self, record: &Record<'_>) {
        for (name, found) in self.names.iter().zip(&mut self.found[1..]) {
            let matching =
                || (0..record.draft.tags.len()).rev().filter(|&index| same_name(name, record.name_at(index)));
            let Some(chosen) = matching().find(|&index| record.name_at(index) == name).or_else(|| matching().next())
            else {
                continue;
            };
            *found = chosen as u32 + 1;
            if matching()
                .any(|other| other != chosen && record.name_at(other).eq_ignore_ascii_case(record.name_at(chosen)))
            {
                warn_of_repeated_tag(record, chosen);
            }
        }
    }
}

/// The bytes of a tag's name, if it is short.
#[inline(always)]
pub(super) fn name_key(text: &[u8], tag: &TagSpan) -> Option<u128> {
    static KEPT: [u128; KEY_BYTES + 1] = {
        let (mut masks, mut len) = ([0; KEY_BYTES + 1], 1);
        while len <= KEY_BYTES {
            masks[len] = masks[len - 1] << 8 | 0xff;
            len += 1;
        }
        masks
    };
    let (start, len) = (tag.name.0 as usize, tag.name.1.wrapping_sub(tag.name.0) as usize);
    Some(u128::from_le_bytes(*text.get(start..start + KEY_BYTES)?.first_chunk()?) & KEPT.get(len)?)
}

impl Memory {
    #[inline(always)]
    fn slot(&self, key: u128) -> usize {
        (((key as u64).wrapping_add((key >> 64) as u64)).wrapping_mul(self.multiplier) >> 56) as usize
    }

    #[inline(always)]
    fn entry(&self, text: &[u8], tag: &TagSpan) -> Option<u32> {
        name_key(text, tag).filter(|&key| self.keys[self.slot(key)] == key).map(|key| self.entries[self.slot(key)])
    }

    /// Fills `found` and counts the matches, if every name is known. A loop with no call keeps all in registers.
    #[inline(never)]
    fn select(&self, text: &[u8], tags: &[TagSpan], found: &mut [u32]) -> Option<usize> {
        let (mut matches, mut place) = (0, 0);
        for tag in tags {
            let entry = self.entry(text, tag)?;
            (matches, place) = (matches + usize::from(entry != 0), place + 1);
            *found.get_mut(entry as usize)? = place;
        }
        Some(matches)
    }

    /// Two names that share a slot would evict each other in every game, so the hash is changed.
    #[cold]
    fn learn(&mut self, names: &[String], record: &Record<'_>, tag: &TagSpan) -> u32 {
        let name = record.draft.text.get(span(tag.name)).unwrap_or_default();
        let mut entry = 0;
        for (index, wanted) in names.iter().enumerate().rev() {
            match goes_on_after(name, wanted) {
                Some(true) => self.begins_longer_tag[index] = true,
                Some(false) => entry = index as u32 + 1,
                None => {}
            }
        }
        let Some(key) = name_key(record.draft.text.as_bytes(), tag) else { return entry };
        if self.keys[self.slot(key)] != 0 && self.rehashes < MOST_REHASHES {
            self.keys.fill(0);
            (self.multiplier, self.rehashes) = (self.multiplier.wrapping_mul(GOLDEN_RATIO), self.rehashes + 1);
        }
        let slot = self.slot(key);
        (self.keys[slot], self.entries[slot]) = (key, entry);
        entry
    }
}

pub(crate) fn warn_of_repeated_tag(record: &Record<'_>, index: usize) {
    let (name, value) = (quoted(record.name_at(index)), quoted(record.value_at(index)));
    record.warnings.warn(Code::RepeatedTag, span(record.decoded().tags[index].name), || {
        format!("tag {name} is repeated; its value is taken to be {value}")
    });
}
