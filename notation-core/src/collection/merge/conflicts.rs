//! Finds where merged games disagree: in how they go on from one position, and in what they think of a move.

use std::cell::OnceCell;
use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::notes::of_branch;
use super::tree::Tree;
use crate::chess::{Position, San};
use crate::code::Code;
use crate::collection::numbered::numbered_moves;
use crate::diagnostic::{Diagnostic, Severity};
use crate::search::position_id::PositionId;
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
    nags: Vec<(usize, Nag)>,
    parents_and_plies: OnceCell<(Vec<usize>, Vec<usize>)>,
}

/// The end of a line.
#[derive(Clone, Copy)]
struct End<'a> {
    lines: &'a Lines<'a>,
    branch: usize,
}

pub(super) fn find(trees: &[Tree], warn: &mut dyn FnMut(Diagnostic)) {
    let trees: Vec<_> =
        trees.iter().map(|tree| Lines { tree, nags: tree.notes.nags(), parents_and_plies: OnceCell::new() }).collect();
    let mut warn = |code, message: String| warn(Diagnostic::new(code, message).with_severity(Severity::Warning));
    // By position, the tree, branch and ply of the first line that goes on from it.
    let mut first_lines = HashMap::<PositionId, [u32; 3], FixedState>::default();
    for (index, lines) in trees.iter().enumerate() {
        let noted = lines.nags.chunk_by(|one, other| one.0 == other.0).map(|nags| End { lines, branch: nags[0].0 });
        for (end, (one, other)) in noted.filter_map(|end| Some((end, contradiction(end, end)?))) {
            let message = format!("{} has the glyphs {one} and {other}, which contradict each other", end.quote());
            warn(Code::ConflictingGlyphs, message);
        }
        // Games that were played need not agree with each other.
        if !lines.tree.has_analysis {
            continue;
        }
        let mut path = Vec::new();
        lines.tree.visit_positions(|branch, ply, position| {
            path.truncate(ply);
            path.push(branch);
            let (end, here) = (End { lines, branch }, [index, branch, ply].map(|number| number as u32));
            if end.replies().next().is_none() {
                return;
            }
            let [first_tree, first_branch, first_ply] =
                first_lines.entry(PositionId::of(position)).or_insert(here).map(|number| number as usize);
            let is_on_this_line = first_tree == index && path.get(first_ply) == Some(&first_branch);
            if !is_on_this_line {
                compare(End { lines: &trees[first_tree], branch: first_branch }, end, &mut warn);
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
        of_branch(&self.lines.nags, self.branch).copied()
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
