//! Finds copies among games that are sorted on their players and moves.
//!
//! In that order, games with the same moves are neighbours, and a game comes straight before the
//! games that continue it. So one pass, with a stack of the lines that lead to the current one,
//! meets every pair that could be one game.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use super::Fingerprint;
use super::evidence::{Evidence, Occasion};

/// How many different games with the same players and moves are remembered. Without a bound, a long
/// engine match would take quadratic time. Exact copies are neighbours, and are always found.
const REMEMBERED: usize = 256;

/// A game under one reading of its players' names.
pub(super) struct Candidate {
    index: usize,
    plies: usize,
    commands: usize,
    /// Its fullness, inverted so that the fullest copy is met first.
    rank: [u8; 8],
    wording: [u8; 8],
    remarks: [u8; 8],
    evidence: Evidence,
}

impl Candidate {
    /// Appends the key to sort by and then a payload, and gives the key's length.
    pub fn write(index: usize, game: &Fingerprint, (players, evidence): &(u64, Evidence), out: &mut Vec<u8>) -> usize {
        out.extend(players.to_be_bytes());
        out.extend_from_slice(&game.moves);
        out.extend([0, 0]);
        out.extend([!game.fullness, game.wording].map(u64::to_be_bytes).as_flattened());
        let key_len = out.len();
        out.extend([index, game.plies, game.commands].map(usize::to_ne_bytes).as_flattened());
        out.extend(game.remarks.to_ne_bytes());
        evidence.append_to(out);
        key_len
    }

    /// Undoes [`Candidate::write`], and also gives the players and moves.
    pub fn read<'a>(key: &'a [u8], payload: &[u8]) -> Option<(&'a [u8], Candidate)> {
        let (key, &wording) = key.split_last_chunk()?;
        let (key, &rank) = key.split_last_chunk()?;
        let (&index, payload) = payload.split_first_chunk()?;
        let (&plies, payload) = payload.split_first_chunk()?;
        let (&commands, payload) = payload.split_first_chunk()?;
        let (&remarks, evidence) = payload.split_first_chunk()?;
        let [index, plies, commands] = [index, plies, commands].map(usize::from_ne_bytes);
        let evidence = Evidence::from_bytes(evidence.try_into().ok()?);
        Some((key.strip_suffix(&[0, 0])?, Candidate { index, plies, commands, rank, wording, remarks, evidence }))
    }
}

/// Which games are copies of which.
#[derive(Debug)]
pub(super) struct Verdicts {
    /// By game, the game that it gave way to, or else itself.
    originals: Vec<usize>,
    /// By game, whether it had remarks that differ from that game's.
    own_remarks: Vec<bool>,
    /// What kept games learned from their copies. It must hold under their other readings too, or a
    /// game with no round would stand for round 1 under one and for round 2 under the next.
    learned: BTreeMap<usize, Occasion>,
}

impl Verdicts {
    /// If a game is a copy, the game that is kept for it.
    pub fn original(&self, index: usize) -> Option<usize> {
        // The game that it gave way to may have given way to a fuller one since.
        let mut kept = index;
        while self.is_copy(kept) {
            kept = self.originals[kept];
        }
        (kept != index).then_some(kept)
    }

    pub fn has_own_remarks(&self, index: usize) -> bool {
        self.own_remarks[index]
    }

    fn is_copy(&self, index: usize) -> bool {
        self.originals[index] != index
    }

    fn join(&mut self, kept: &mut Candidate, copy: &Candidate) {
        let knew = kept.evidence.occasion();
        kept.evidence.absorb(&copy.evidence);
        if self.learned.remove(&copy.index).is_some() || kept.evidence.occasion() != knew {
            self.learned.insert(kept.index, kept.evidence.occasion());
        }
        self.originals[copy.index] = kept.index;
        self.own_remarks[copy.index] =
            copy.remarks != [0; 8] && copy.remarks != kept.remarks || copy.commands > kept.commands;
    }
}

pub(super) struct Sweep {
    verdicts: Verdicts,
    /// The players and moves of the last game.
    line: Vec<u8>,
    /// The lengths of the beginnings of `line` at which games have ended, with those games.
    stack: Vec<(usize, VecDeque<Candidate>)>,
}

impl Sweep {
    pub fn new(games: usize) -> Sweep {
        let (originals, own_remarks) = ((0..games).collect(), vec![false; games]);
        let verdicts = Verdicts { originals, own_remarks, learned: BTreeMap::new() };
        Sweep { verdicts, line: Vec::new(), stack: Vec::new() }
    }

    pub fn visit(&mut self, line: &[u8], mut game: Candidate) {
        // Under another reading of its names, a game may have been found to be a copy already.
        if self.verdicts.is_copy(game.index) {
            return;
        }
        if let Some(occasion) = self.verdicts.learned.get(&game.index) {
            game.evidence.set_occasion(occasion);
        }
        while self.stack.pop_if(|(len, _)| !line.starts_with(&self.line[..*len])).is_some() {}
        line.clone_into(&mut self.line);
        let mut equals = self.stack.pop_if(|(len, _)| *len == line.len()).map(|(_, games)| games).unwrap_or_default();

        let is_same = |kept: &&mut Candidate| {
            kept.wording == game.wording || kept.evidence.confirms(&game.evidence, game.plies, false)
        };
        if let Some(kept) = equals.iter_mut().rev().find(is_same) {
            if kept.rank == game.rank && game.index < kept.index {
                mem::swap(kept, &mut game);
            }
            self.verdicts.join(kept, &game);
        } else {
            self.claim_cut_copies(&mut game);
            if equals.len() == REMEMBERED {
                equals.pop_front();
            }
            equals.push_back(game);
        }
        self.stack.push((line.len(), equals));
    }

    fn claim_cut_copies(&mut self, game: &mut Candidate) {
        for (_, shorter) in self.stack.iter_mut().rev() {
            shorter.retain(|cut| {
                let is_copy = game.evidence.confirms(&cut.evidence, cut.plies, true);
                if is_copy {
                    self.verdicts.join(game, cut);
                }
                !is_copy
            });
        }
    }

    pub fn finish(self) -> Verdicts {
        Verdicts { learned: BTreeMap::new(), ..self.verdicts }
    }
}
