//! Finds where merged games disagree: in how they go on from one position, and in what they think of a move.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::tree::{Note, Start, Tree};
use crate::chess::{Position, San};
use crate::code::Code;
use crate::collection::numbered::numbered_moves;
use crate::diagnostic::{Diagnostic, Severity};
use crate::values::Nag;

/// A message quotes no more of a line than its last plies.
const QUOTED_PLIES: usize = 60;

/// Glyphs of one row contradict each other if they are in different groups.
const OPPOSED_GLYPHS: [&[&[u8]]; 2] = [
    // A good move, a bad one.
    &[&[1, 3, 5], &[2, 4, 6]],
    // An equal position, one that is better for White, one that is better for Black.
    &[&[10, 11, 12], &[14, 16, 18, 20], &[15, 17, 19, 21]],
];

/// A tree, with what it takes to quote its lines.
struct Lines<'a> {
    tree: &'a Tree,
    parents_and_plies: OnceCell<(Vec<usize>, Vec<usize>)>,
}

/// The end of a line.
#[derive(Clone, Copy)]
struct End<'a> {
    lines: &'a Lines<'a>,
    branch: usize,
}

pub(super) fn find(trees: &[Tree], warn: &mut dyn FnMut(Diagnostic)) {
    let trees: Vec<_> = trees.iter().map(|tree| Lines { tree, parents_and_plies: OnceCell::new() }).collect();
    let mut warn = |code, message: String| warn(Diagnostic::new(code, message).with_severity(Severity::Warning));
    let mut first_lines = HashMap::<Start, (End<'_>, usize)>::new();
    for lines in &trees {
        let mut noted: Vec<_> = lines.tree.notes.keys().map(|&branch| End { lines, branch }).collect();
        noted.sort_unstable_by_key(|end| end.branch);
        for (end, (one, other)) in noted.into_iter().filter_map(|end| Some((end, contradiction(end, end)?))) {
            let message = format!("{} has the glyphs {one} and {other}, which contradict each other", end.quote());
            warn(Code::ConflictingGlyphs, message);
        }
        // Games that were played owe each other no agreement.
        if !lines.tree.has_analysis {
            continue;
        }
        let mut path = Vec::new();
        lines.tree.visit_positions(|branch, ply, position| {
            path.truncate(ply);
            path.push(branch);
            let end = End { lines, branch };
            if end.replies().next().is_none() {
                return;
            }
            match first_lines.entry(Start::of(position)) {
                Entry::Vacant(entry) => _ = entry.insert((end, ply)),
                Entry::Occupied(entry) => {
                    let (first, first_ply) = *entry.get();
                    let is_repetition = std::ptr::eq(first.lines, lines) && path.get(first_ply) == Some(&first.branch);
                    if !is_repetition {
                        compare(first, end, &mut warn);
                    }
                }
            }
        });
    }
}

/// Compares two lines that reach one position.
fn compare(first: End<'_>, second: End<'_>, warn: &mut impl FnMut(Code, String)) {
    let mut shared = 0;
    for (san, one) in first.replies() {
        let Some((_, other)) = second.replies().find(|&(other, _)| other == san) else { continue };
        shared += 1;
        if let Some((its, others)) = contradiction(one, other) {
            let (one, other) = (one.quote(), other.quote());
            warn(Code::ConflictingGlyphs, format!("{one} has the glyph {its}, but {others} in the order {other}"));
        }
    }
    if shared < first.replies().count().max(second.replies().count()) {
        let [its, others] =
            [first, second].map(|end| Vec::from_iter(end.replies().map(|(san, _)| san.to_string())).join(" or "));
        let (first, second) = (first.quote(), second.quote());
        warn(
            Code::ConflictingLines,
            format!("{second} transposes to {first}, but goes on with {others} instead of {its}"),
        );
    }
}

/// A glyph of one move, and a glyph of the other that contradicts it.
fn contradiction(one: End<'_>, other: End<'_>) -> Option<(Nag, Nag)> {
    let group = |groups: &[&[u8]], nag: Nag| groups.iter().position(|group| group.contains(&nag.number()));
    let are_opposed = |one, other| {
        OPPOSED_GLYPHS.iter().any(|groups| group(groups, one).zip(group(groups, other)).is_some_and(|(a, b)| a != b))
    };
    one.nags().find_map(|nag| Some((nag, other.nags().find(|&theirs| are_opposed(nag, theirs))?)))
}

impl<'a> End<'a> {
    fn replies(self) -> impl Iterator<Item = (San, End<'a>)> {
        let tree = self.lines.tree;
        tree.replies(self.branch).filter_map(move |branch| Some((tree.branches[branch].san?, End { branch, ..self })))
    }

    fn nags(self) -> impl Iterator<Item = Nag> {
        let notes = self.lines.tree.notes.get(&self.branch).into_iter().flatten();
        notes.filter_map(|note| if let Note::Nag(nag) = note { Some(*nag) } else { None })
    }

    fn quote(self) -> String {
        let tree = self.lines.tree;
        let (parents, plies) = self.lines.parents_and_plies.get_or_init(|| (tree.parents(), tree.plies()));
        let upwards = std::iter::successors(Some(self.branch), |&branch| Some(parents[branch]));
        let sans: Vec<_> = upwards.map_while(|branch| tree.branches[branch].san).take(QUOTED_PLIES).collect();
        let start = tree.start.clone().unwrap_or_default();
        let moves = numbered_moves(&start, plies[self.branch] - sans.len(), sans.into_iter().rev());
        match (start == Position::start_of(start.variant()), moves.is_empty()) {
            (true, false) => moves,
            (_, true) => format!("the position {start}"),
            (false, false) => format!("{moves} from {start}"),
        }
    }
}
