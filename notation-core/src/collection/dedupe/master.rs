//! Decides which copies of a master file's games can go.

use std::collections::BTreeMap;
use std::io;

use super::finder::Duplicates;
use super::fingerprint::Fingerprint;
use super::identity::Difference;
use super::note_store::NoteStore;

/// How many fuller copies of a game another copy is compared with, so that the time stays linear.
const MAX_COMPARISONS: usize = 64;

/// How much of a game a copy holds, and whether it is the master's. There is one in memory for each game.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent(u32);

impl Extent {
    const MASTER: u32 = 1;
    const RESULT: u32 = 2;

    pub fn of(game: &Fingerprint, is_master: bool) -> Extent {
        Extent((game.plies as u32) << 2 | (u32::from(game.has_result()) * Self::RESULT) | u32::from(is_master))
    }

    pub fn is_master(self) -> bool {
        self.0 & Self::MASTER != 0
    }

    fn covers(self, other: Extent) -> bool {
        self.0 >> 2 >= other.0 >> 2 && self.0 & Self::RESULT >= other.0 & Self::RESULT
    }
}

/// Among the copies of a game that the master has, one goes only if a copy that stays holds all that it does.
pub(super) fn prefer_master(duplicates: &mut Duplicates, extents: &[Extent], notes: &mut NoteStore) -> io::Result<()> {
    let (masters, others): (Vec<_>, Vec<_>) = match extents.iter().any(|extent| extent.is_master()) {
        true => (0..extents.len()).partition(|&index| extents[index].is_master()),
        false => return Ok(()),
    };
    // By the fullest copy of a game: its other copies, and then the master's.
    let mut groups = BTreeMap::<usize, (Vec<usize>, Vec<usize>)>::new();
    for &index in &others {
        groups.entry(duplicates.copy_of(index).unwrap_or(index)).or_default().0.push(index);
    }
    for &index in &masters {
        if let Some((_, staying)) = groups.get_mut(&duplicates.copy_of(index).unwrap_or(index)) {
            staying.push(index);
        }
        duplicates.set_kept(index, index);
    }
    for (fullest, (mut copies, mut staying)) in groups {
        let Some(&master) = staying.first() else { continue };
        let most = staying.len() + MAX_COMPARISONS;
        copies.sort_by_key(|&copy| copy != fullest);
        for copy in copies {
            let mut kept = copy;
            for &other in staying.iter().filter(|&&other| extents[other].covers(extents[copy])) {
                if !notes.has_own_notes(copy, other)? {
                    kept = other;
                    break;
                }
            }
            duplicates.set_kept(copy, kept);
            if kept == copy {
                duplicates.set_near_miss(copy, master, Difference::Fuller);
                staying.extend((staying.len() < most).then_some(copy));
            }
        }
    }
    // Of two similar games only one names the other, and the master's are never asked.
    for index in masters {
        if let Some((other, difference)) = duplicates.near_miss_of(index)
            && duplicates.near_miss_of(other).is_none()
        {
            duplicates.set_near_miss(other, index, difference);
        }
    }
    Ok(())
}
