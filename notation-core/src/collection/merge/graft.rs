//! Joins a tree that starts from a FEN to the tree that reaches its position.

use std::collections::HashMap;

use super::tree::{Note, Start, Tree};
use crate::chess::Position;
use crate::values::Outcome;

/// A branch of one of the trees.
#[derive(Clone, Copy)]
struct Place {
    tree: usize,
    branch: usize,
}

/// The trees that are left, with each of the others in one of them. No line goes on after `max_plies`.
pub(super) fn graft(trees: Vec<Tree>, starts: &HashMap<Start, usize>, max_plies: usize) -> Vec<Tree> {
    if trees.len() < 2 {
        return trees;
    }
    let hosts = find_hosts(&trees, starts);
    let mut guests = vec![Vec::new(); trees.len()];
    for (guest, host) in hosts.iter().enumerate() {
        host.iter().for_each(|host| guests[host.tree].push((guest, host.branch)));
    }
    let mut trees: Vec<_> = trees.into_iter().map(Some).collect();
    let mut pending: Vec<_> = (0..trees.len()).rev().filter(|&index| hosts[index].is_none()).collect();
    let mut grafted = Vec::new();
    while let Some(index) = pending.pop() {
        let Some(mut tree) = trees[index].take() else { continue };
        // Each guest with its branch here, and that branch's ply.
        let plies = if guests[index].is_empty() { Vec::new() } else { tree.plies() };
        let mut waiting: Vec<_> = guests[index].iter().rev().map(|&(guest, at)| (guest, at, plies[at])).collect();
        while let Some((guest, at, ply)) = waiting.pop() {
            if ply >= max_plies {
                pending.push(guest);
                continue;
            }
            let Some(other) = trees[guest].take() else { continue };
            let (plies, places) = (other.plies(), tree.take_in(other, at, max_plies - ply));
            waiting.extend(guests[guest].iter().rev().map(|&(next, at)| (next, places[at], ply + plies[at])));
        }
        grafted.push((index, tree));
    }
    grafted.sort_by_key(|&(index, _)| index);
    grafted.into_iter().map(|(_, tree)| tree).collect()
}

/// By tree, the first place in another that has its starting position.
fn find_hosts(trees: &[Tree], starts: &HashMap<Start, usize>) -> Vec<Option<Place>> {
    // A position with no moves would only lose its tags, and the usual start is no part of a line that returns to it.
    let is_usual = |start: &Position| start.key() == Position::start_of(start.variant()).key();
    let may_move = |tree: &Tree| tree.branches.len() > 1 && !tree.start.as_ref().is_none_or(is_usual);
    let mut hosts = vec![None; trees.len()];
    // By tree, one that it will be a part of, or itself.
    let mut joined: Vec<_> = (0..trees.len()).collect();
    for (index, tree) in trees.iter().enumerate() {
        tree.visit_positions(|branch, _, position| {
            let Some(&guest) = starts.get(&Start::of(position)) else { return };
            if hosts[guest].is_none() && may_move(&trees[guest]) && outermost(&mut joined, index) != guest {
                (hosts[guest], joined[guest]) = (Some(Place { tree: index, branch }), index);
            }
        });
    }
    hosts
}

/// The tree that this one will end up in. The way there is shortened for the next time.
fn outermost(joined: &mut [usize], mut tree: usize) -> usize {
    while joined[tree] != tree {
        joined[tree] = joined[joined[tree]];
        tree = joined[tree];
    }
    tree
}

impl Tree {
    /// By branch, the plies from the start.
    pub(super) fn plies(&self) -> Vec<usize> {
        let mut plies = vec![0; self.branches.len()];
        for (branch, parent) in self.parents().into_iter().enumerate().skip(1) {
            plies[branch] = plies[parent] + 1;
        }
        plies
    }

    /// Hangs the first plies of another tree from a branch. Gives, for each of its branches, the one that it has
    /// become, or the last before the cut.
    fn take_in(&mut self, mut other: Tree, at: usize, max_plies: usize) -> Vec<usize> {
        let (parents, plies) = (other.parents(), other.plies());
        let is_cut = plies.iter().any(|&ply| ply > max_plies);
        self.keep_shared(&other.tags, if is_cut { Outcome::Unknown } else { other.outcome });
        self.has_analysis |= other.has_analysis;
        let mut places = vec![at; other.branches.len()];
        for (index, branch) in other.branches.iter().enumerate() {
            places[index] = places[parents[index]];
            if plies[index] > max_plies {
                continue;
            }
            places[index] = branch.san.map_or(at, |san| self.reply(places[index], san));
            for note in other.notes.remove(&index).unwrap_or_default() {
                let place = if matches!(note, Note::EscapeLine(_)) { 0 } else { places[index] };
                self.note(place, [note].into_iter());
            }
        }
        for (chapter, ends) in other.chapters.ends {
            let chapter = self.chapters.index_of(&chapter);
            ends.into_iter().for_each(|end| self.chapters.add_end(chapter, places[end]));
        }
        places
    }
}
