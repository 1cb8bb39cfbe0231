//! Joins a tree that starts from a FEN to the tree that reaches its position.

use std::collections::HashMap;

use super::notes::Note;
use super::tree::{Start, Tree};
use crate::chess::Position;

/// A branch of one of the trees.
#[derive(Clone, Copy)]
struct TreeBranch {
    tree: usize,
    branch: usize,
}

/// Hangs each tree, as a guest, from a host tree that reaches its start. Gives the trees that have no host.
///
/// No line goes on after `max_plies`, so a guest whose place is that deep stays a tree of its own.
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
        // `waiting` has each guest, the branch of `tree` to hang it from, and that branch's ply.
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
fn find_hosts(trees: &[Tree], starts: &HashMap<Start, usize>) -> Vec<Option<TreeBranch>> {
    // A diagram with no moves stays apart. So does a tree from the usual start, even if some line returns there.
    let is_usual = |start: &Position| start.key() == Position::start_of(start.variant()).key();
    let may_move = |tree: &Tree| tree.branches.len() > 1 && !tree.start.as_ref().is_none_or(is_usual);
    let mut hosts = vec![None; trees.len()];
    // By tree, its host or else itself. Two trees that reach each other must not become each other's guests.
    let mut joined: Vec<_> = (0..trees.len()).collect();
    for (index, tree) in trees.iter().enumerate() {
        tree.visit_positions(|branch, position| {
            let Some(&guest) = starts.get(&Start::of(position)) else { return };
            if hosts[guest].is_none() && may_move(&trees[guest]) && outermost(&mut joined, index) != guest {
                (hosts[guest], joined[guest]) = (Some(TreeBranch { tree: index, branch }), index);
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
    /// Hangs the first plies of another tree from a branch. Gives, for each of its branches, the one that it has
    /// become, or the last before the cut.
    fn take_in(&mut self, other: Tree, at: usize, max_plies: usize) -> Vec<usize> {
        let (parents, plies) = (other.parents(), other.plies());
        let is_kept = |branch: usize| plies[branch] <= max_plies;
        self.keep_shared(&other.tags, other.outcome, !(0..plies.len()).all(is_kept));
        self.has_analysis |= other.has_analysis;
        let mut places = vec![at; other.branches.len()];
        for (index, branch) in other.branches.iter().enumerate() {
            let parent = places[parents[index]];
            places[index] = branch.san.filter(|_| is_kept(index)).map_or(parent, |san| self.reply(parent, san));
        }
        for (branch, note) in other.notes.into_sorted().filter(|&(branch, _)| is_kept(branch)) {
            self.notes.add(if matches!(note, Note::EscapeLine(_)) { 0 } else { places[branch] }, [note]);
        }
        for (chapter, ends) in other.chapters.ends {
            let chapter = self.chapters.index_of(&chapter);
            ends.into_iter().for_each(|end| self.chapters.add_end(chapter, places[end]));
        }
        for (end, game) in other.chapters.games.into_iter().filter(|&(end, _)| is_kept(end)) {
            self.chapters.add_game(game, places[end]);
        }
        places
    }
}
