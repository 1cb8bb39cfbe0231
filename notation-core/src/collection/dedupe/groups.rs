//! Decides what becomes of each group of copies: which game stays, and what it gains.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use super::conflict::{Conflict, encode_conflicts};
use super::finder::Duplicates;
use super::identity::Difference;
use super::store::{GameStore, Origin};
use super::union::{Comparison, Joined, Union};
use crate::collection::sorter::Sorter;

/// The copies of a group that have conflicts, each by its index.
type Conflicts = Vec<(usize, Vec<Conflict>)>;

pub(super) struct Groups<'a> {
    pub store: &'a mut GameStore,
    pub duplicates: &'a mut Duplicates,
    /// By index: the conflicts of a removed copy; or the new bytes of a kept game, and then whether it was recoded.
    pub changes: &'a mut Sorter,
}

impl Groups<'_> {
    pub fn settle_all(mut self) -> io::Result<()> {
        let games = 0..self.store.origins.len();
        let mut copies: Vec<_> =
            games.clone().filter_map(|copy| Some((self.duplicates.copy_of(copy)?, copy))).collect();
        copies.sort_unstable();
        for group in copies.chunk_by(|one, other| one.0 == other.0) {
            let members = [group[0].0].into_iter().chain(group.iter().map(|&(_, copy)| copy));
            let (masters, mut inputs): (Vec<_>, Vec<_>) = members.partition(|&index| self.is_master(index));
            if masters.is_empty() {
                inputs.retain(|&index| !self.duplicates.is_exact(index));
                self.unite(&inputs)?;
            } else {
                self.settle_against(masters, inputs)?;
            }
        }
        // Of two similar games only one names the other, and a master's games are not handed back.
        for master in games {
            if self.is_master(master)
                && let Some((other, difference)) = self.duplicates.near_miss_of(master)
                && self.duplicates.near_miss_of(other).is_none()
            {
                self.duplicates.set_near_miss(other, master, difference);
            }
        }
        Ok(())
    }

    fn is_master(&self, index: usize) -> bool {
        self.store.origins[index] == Origin::Master
    }

    /// The copies all go if none adds moves, a result or notes to the master's. Otherwise they become one game.
    fn settle_against(&mut self, masters: Vec<usize>, inputs: Vec<usize>) -> io::Result<()> {
        masters.iter().for_each(|&master| self.duplicates.set_kept(master, master));
        if inputs.is_empty() {
            return Ok(());
        }
        let (masters, inputs) = (self.fullest_first(masters)?, self.fullest_first(inputs)?);
        let (master, mut conflicts) = (self.store.fetch(masters[0])?, Conflicts::new());
        let has_all = master.read(|record| {
            let mut union = Union::new(record, master.contents);
            for &index in masters[1..].iter().chain(&inputs) {
                let copy = match self.store.fetch(index) {
                    Ok(copy) => copy,
                    Err(error) => return Some(Err(error)),
                };
                if copy.contents.plies > master.contents.plies {
                    return None;
                }
                if copy.contents != master.contents {
                    let found = copy.read(|record| union.add(record, copy.contents, self.is_master(index)))?;
                    if !self.is_master(index) {
                        conflicts.push((index, Some(found).filter(|found| !adds_to_master(found))?.conflicts));
                    }
                }
            }
            Some(Ok(()))
        });
        let kept = if has_all.transpose()?.is_some() { masters[0] } else { inputs[0] };
        inputs.iter().for_each(|&copy| self.duplicates.set_kept(copy, kept));
        if kept == masters[0] {
            return self.save_conflicts(&conflicts);
        }
        self.duplicates.set_near_miss(kept, masters[0], Difference::Fuller);
        self.unite(&inputs)
    }

    fn fullest_first(&mut self, games: Vec<usize>) -> io::Result<Vec<usize>> {
        if games.len() == 1 {
            return Ok(games);
        }
        let rank =
            |index| self.store.fetch(index).map(|game| (Reverse((game.contents.plies, game.contents.fullness)), index));
        let mut ranked = games.into_iter().map(rank).collect::<io::Result<Vec<_>>>()?;
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|(_, index)| index).collect())
    }

    /// Gives the first game what only the others have.
    fn unite(&mut self, games: &[usize]) -> io::Result<()> {
        let [first, others @ ..] = games else { return Ok(()) };
        if others.is_empty() {
            return Ok(());
        }
        let (kept, mut conflicts) = (self.store.fetch(*first)?, Conflicts::new());
        if kept.bytes.is_empty() {
            return Ok(());
        }
        let joined = kept.read(|record| {
            let mut union = Union::new(record, kept.contents);
            for &index in others {
                let copy = match self.store.fetch(index) {
                    Ok(copy) => copy,
                    Err(error) => return Some(Err(error)),
                };
                conflicts.push((index, copy.read(|record| union.add(record, copy.contents, true))?.conflicts));
            }
            union.finish().map(Ok)
        });
        match joined.transpose()? {
            None => return self.keep_apart(games),
            Some(Joined::Unchanged) => {}
            Some(Joined::Enriched { mut bytes, is_recoded }) => {
                bytes.push(is_recoded.into());
                self.changes.push(&first.to_be_bytes(), &bytes)?;
            }
        }
        self.save_conflicts(&conflicts)
    }

    /// Where one game cannot hold all that the copies do, only those that are exactly alike go.
    fn keep_apart(&mut self, games: &[usize]) -> io::Result<()> {
        let mut first_alike = HashMap::new();
        for &index in games {
            let kept = *first_alike.entry(self.store.fetch(index)?.contents).or_insert(index);
            self.duplicates.set_kept(index, kept);
            if index != games[0] {
                self.duplicates.set_near_miss(index, games[0], Difference::Unjoinable);
            }
        }
        Ok(())
    }

    fn save_conflicts(&mut self, conflicts: &Conflicts) -> io::Result<()> {
        let mut listed = conflicts.iter().filter(|(_, conflicts)| !conflicts.is_empty());
        listed.try_for_each(|(index, conflicts)| self.changes.push(&index.to_be_bytes(), &encode_conflicts(conflicts)?))
    }
}

fn adds_to_master(copy: &Comparison) -> bool {
    copy.has_new_notes || copy.conflicts.iter().any(|conflict| conflict.name == "Result" && conflict.kept.is_none())
}
