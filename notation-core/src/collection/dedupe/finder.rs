//! Finds copies among games that are sorted by their players and moves.
//!
//! In that order, games with the same moves are neighbours, and a game comes straight before the
//! games that continue it. So one pass, with a stack of the lines that lead to the current one,
//! meets every pair that could be one game.

use std::collections::{BTreeMap, VecDeque};
use std::{io, mem};

use super::fingerprint::Fingerprint;
use super::identity::{Difference, Identity, IdentityTags};
use crate::collection::sorter::Sorter;

/// How many games with the same moves, and how many shorter ones, a game is compared with. Without a
/// limit, a long engine match would take quadratic time. Exact copies are neighbours, and are always found.
const MAX_COMPARISONS: usize = 256;

/// A game under one way to parse its players' names.
pub(super) struct Candidate {
    index: usize,
    plies: usize,
    /// The game's fullness, inverted so that the fullest copy sorts first.
    rank: [u8; 8],
    digest: [u8; 8],
    identity: Identity,
}

impl Candidate {
    /// Adds the game to a sorter, once for each way to parse its names. `entry` is scratch space.
    pub fn encode(index: usize, game: &Fingerprint, entry: &mut Vec<u8>, sorter: &mut Sorter) -> io::Result<()> {
        for (group, identity) in &game.identities {
            entry.clear();
            entry.extend(group.to_be_bytes());
            entry.extend_from_slice(&game.moves);
            entry.extend([0, 0]);
            entry.extend([!game.contents.fullness, game.contents.digest].map(u64::to_be_bytes).as_flattened());
            let key_len = entry.len();
            entry.extend([index, game.contents.plies].map(usize::to_ne_bytes).as_flattened());
            identity.encode(entry);
            sorter.push(&entry[..key_len], &entry[key_len..])?;
        }
        Ok(())
    }

    /// Undoes [`Candidate::encode`], and also gives the players and moves.
    fn decode<'a>(key: &'a [u8], payload: &[u8]) -> Option<(&'a [u8], Candidate)> {
        let (key, &digest) = key.split_last_chunk()?;
        let (key, &rank) = key.split_last_chunk()?;
        let (&index, payload) = payload.split_first_chunk()?;
        let (&plies, payload) = payload.split_first_chunk()?;
        let [index, plies] = [index, plies].map(usize::from_ne_bytes);
        let identity = Identity::decode(payload)?;
        Some((key.strip_suffix(&[0, 0])?, Candidate { index, plies, rank, digest, identity }))
    }
}

/// Which games are copies of which.
#[derive(Debug)]
pub(super) struct Duplicates {
    /// By game, the game that is kept for it, which may be itself.
    kept: Vec<usize>,
    /// By game, whether it has exactly the moves, tags and notes of the game that is kept for it.
    is_exact: Vec<bool>,
    /// By game, a similar game that is not its copy, and the reason.
    near_misses: BTreeMap<usize, (usize, Difference)>,
}

impl Duplicates {
    /// If a game is a copy, the game that is kept for it.
    pub fn copy_of(&self, index: usize) -> Option<usize> {
        Some(self.kept[index]).filter(|&kept| kept != index)
    }

    pub fn is_exact(&self, index: usize) -> bool {
        self.is_exact[index]
    }

    /// If a game is kept, another kept game that it resembles.
    pub fn near_miss_of(&self, index: usize) -> Option<(usize, Difference)> {
        let &(other, difference) = self.near_misses.get(&index)?;
        (self.kept[index] == index && self.kept[other] != index).then_some((self.kept[other], difference))
    }

    /// Overrules which game is kept for this one.
    pub fn set_kept(&mut self, index: usize, kept: usize) {
        self.kept[index] = kept;
    }

    pub fn set_near_miss(&mut self, index: usize, other: usize, difference: Difference) {
        self.near_misses.insert(index, (other, difference));
    }
}

pub(super) struct DuplicateFinder {
    /// The game that is kept for a copy may later prove a copy too; [`DuplicateFinder::finish`] follows such chains.
    found: Duplicates,
    /// The tags of kept games, with what their copies added. These must hold however the names are
    /// parsed, or a game with no round would stand for round 1 in one group and for round 2 in the next.
    merged_tags: BTreeMap<usize, IdentityTags>,
    /// The players and moves of the last game.
    line: Vec<u8>,
    /// The lengths of the beginnings of `line` at which kept games end, with those games.
    stack: Vec<(usize, VecDeque<Candidate>)>,
}

impl DuplicateFinder {
    pub fn new(games: usize) -> DuplicateFinder {
        let found =
            Duplicates { kept: (0..games).collect(), is_exact: vec![false; games], near_misses: BTreeMap::new() };
        DuplicateFinder { found, merged_tags: BTreeMap::new(), line: Vec::new(), stack: Vec::new() }
    }

    pub fn is_copy(&self, index: usize) -> bool {
        self.found.copy_of(index).is_some()
    }

    /// Takes the games that [`Candidate::encode`] has put in a sorter.
    pub fn compare(&mut self, candidates: Sorter) -> io::Result<()> {
        let mut sorted = candidates.finish()?;
        while let Some((key, payload)) = sorted.next_item().transpose()? {
            let (line, game) = Candidate::decode(key, payload).ok_or(io::ErrorKind::InvalidData)?;
            self.push(line, game);
        }
        Ok(())
    }

    /// Takes the next game in sorted order.
    fn push(&mut self, line: &[u8], mut game: Candidate) {
        // A game comes once for each way to parse its names, and may be a known copy by now.
        if self.is_copy(game.index) {
            return;
        }
        if let Some(tags) = self.merged_tags.get(&game.index) {
            game.identity.tags.clone_from(tags);
        }
        while self.stack.pop_if(|(len, _)| !line.starts_with(&self.line[..*len])).is_some() {}
        line.clone_into(&mut self.line);
        let mut equals = self.stack.pop_if(|(len, _)| *len == line.len()).map(|(_, games)| games).unwrap_or_default();

        let difference = |kept: &Candidate| kept.identity.difference(&game.identity, game.plies, false);
        if let Some(kept) =
            equals.iter_mut().rev().find(|kept| kept.digest == game.digest || difference(kept).is_none())
        {
            if kept.rank == game.rank && game.index < kept.index {
                mem::swap(kept, &mut game);
            }
            self.join(kept, &game);
        } else {
            if let Some(near_miss) = equals.back().and_then(|kept| Some((kept.index, difference(kept)?))) {
                self.found.near_misses.insert(game.index, near_miss);
            }
            self.join_cut_copies(&mut game);
            if equals.len() == MAX_COMPARISONS {
                equals.pop_front();
            }
            equals.push_back(game);
        }
        self.stack.push((line.len(), equals));
    }

    /// Compares a game with those that have only its first moves, the longest first.
    fn join_cut_copies(&mut self, game: &mut Candidate) {
        let (mut level, mut misses) = (self.stack.len(), 0);
        while level > 0 && misses < MAX_COMPARISONS {
            level -= 1;
            let mut shorter = mem::take(&mut self.stack[level].1);
            shorter.retain(|cut| {
                let Some(difference) = game.identity.difference(&cut.identity, cut.plies, true) else {
                    self.join(game, cut);
                    return false;
                };
                if cut.plies > 0 {
                    self.found.near_misses.entry(cut.index).or_insert((game.index, difference));
                }
                misses += 1;
                true
            });
            if shorter.is_empty() {
                self.stack.remove(level);
            } else {
                self.stack[level].1 = shorter;
            }
        }
    }

    fn join(&mut self, kept: &mut Candidate, copy: &Candidate) {
        let has_new_tags = kept.identity.merge(&copy.identity);
        if self.merged_tags.remove(&copy.index).is_some() || has_new_tags {
            self.merged_tags.insert(kept.index, kept.identity.tags.clone());
        }
        self.found.kept[copy.index] = kept.index;
        self.found.is_exact[copy.index] = (copy.digest, copy.plies) == (kept.digest, kept.plies);
        if let Some(near_miss) = self.found.near_misses.remove(&copy.index) {
            self.found.near_misses.entry(kept.index).or_insert(near_miss);
        }
    }

    pub fn finish(mut self) -> Duplicates {
        let kept = &mut self.found.kept;
        for (is_exact, &next) in self.found.is_exact.iter_mut().zip(&*kept) {
            *is_exact &= kept[next] == next;
        }
        for index in 0..kept.len() {
            let mut last = index;
            while kept[last] != last {
                last = kept[last];
            }
            // Every game on the way is pointed at the end, so that no chain is walked twice.
            let mut game = index;
            while game != last {
                game = mem::replace(&mut kept[game], last);
            }
        }
        self.found
    }
}
