//! Finds copies among games that are sorted by their players and moves.
//!
//! In that order, games with the same moves are neighbours, and a game comes straight before the
//! games that continue it. So one pass, with a stack of the lines that lead to the current one,
//! meets every pair that could be one game.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use super::fingerprint::Fingerprint;
use super::identity::{Difference, Identity, IdentityTags};

/// How many games with the same moves, and how many shorter ones, a game is compared with. Without a
/// limit, a long engine match would take quadratic time. Exact copies are neighbours, and are always found.
const MAX_COMPARISONS: usize = 256;

/// A game under one way to parse its players' names.
pub(super) struct Candidate {
    index: usize,
    plies: usize,
    /// Its fullness, inverted so that the fullest copy sorts first.
    rank: [u8; 8],
    digest: [u8; 8],
    identity: Identity,
}

impl Candidate {
    /// Appends the key to sort by and then a payload, and gives the key's length.
    pub fn encode(index: usize, game: &Fingerprint, (group, identity): &(u64, Identity), out: &mut Vec<u8>) -> usize {
        out.extend(group.to_be_bytes());
        out.extend_from_slice(&game.moves);
        out.extend([0, 0]);
        out.extend([!game.fullness, game.digest].map(u64::to_be_bytes).as_flattened());
        let key_len = out.len();
        out.extend([index, game.plies].map(usize::to_ne_bytes).as_flattened());
        identity.encode(out);
        key_len
    }

    /// Undoes [`Candidate::encode`], and also gives the players and moves.
    pub fn decode<'a>(key: &'a [u8], payload: &[u8]) -> Option<(&'a [u8], Candidate)> {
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
    /// By game, one that it was compared with and kept apart from.
    near_misses: BTreeMap<usize, (usize, Difference)>,
}

impl Duplicates {
    /// If a game is a copy, the game that is kept for it.
    pub fn copy_of(&self, index: usize) -> Option<usize> {
        Some(self.kept[index]).filter(|&kept| kept != index)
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
    /// Until the end, the game that is kept for a copy may turn out to be a copy too.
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
        let found = Duplicates { kept: (0..games).collect(), near_misses: BTreeMap::new() };
        DuplicateFinder { found, merged_tags: BTreeMap::new(), line: Vec::new(), stack: Vec::new() }
    }

    /// Takes the next game in sorted order.
    pub fn push(&mut self, line: &[u8], mut game: Candidate) {
        // It may have been found to be a copy with its names parsed another way.
        if self.found.copy_of(game.index).is_some() {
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
        if let Some(near_miss) = self.found.near_misses.remove(&copy.index) {
            self.found.near_misses.entry(kept.index).or_insert(near_miss);
        }
    }

    pub fn finish(mut self) -> Duplicates {
        let kept = &mut self.found.kept;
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
