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
    let positions: Vec<_> = trees.iter().map(|lines| analysed_positions(lines.tree)).collect();
    let repeats = Repeats::among(&positions);
    for (index, (lines, positions)) in trees.iter().zip(positions).enumerate() {
        let noted = lines.nags.chunk_by(|one, other| one.0 == other.0).map(|nags| End { lines, branch: nags[0].0 });
        for (end, (one, other)) in noted.filter_map(|end| Some((end, contradiction(end, end)?))) {
            let message = format!("{} has the glyphs {one} and {other}, which contradict each other", end.quote());
            warn(Code::ConflictingGlyphs, message);
        }
        let mut path = Vec::new();
        for ((branch, ply), position) in lines.tree.walk().zip(positions) {
            path.truncate(ply);
            path.push(branch);
            let (end, here) = (End { lines, branch }, [index, branch, ply].map(|number| number as u32));
            if !repeats.may_hold(position) || end.replies().next().is_none() {
                continue;
            }
            let [first_tree, first_branch, first_ply] =
                first_lines.entry(position).or_insert(here).map(|number| number as usize);
            let is_on_this_line = first_tree == index && path.get(first_ply) == Some(&first_branch);
            if !is_on_this_line {
                compare(End { lines: &trees[first_tree], branch: first_branch }, end, &mut warn);
            }
        }
    }
}

/// The positions in the order of [`Tree::walk`]. None in a tree of played games, which need not agree with each other.
fn analysed_positions(tree: &Tree) -> Vec<PositionId> {
    let mut positions = Vec::new();
    if tree.has_analysis {
        positions.reserve_exact(tree.branches.len());
        tree.visit_positions(|_, position| positions.push(PositionId::of(position)));
    }
    positions
}

/// A bit that is set for each position that occurs twice, and for a few others. Nearly all positions occur once, and
/// a table of them all would take several times the memory of the trees.
struct Repeats(Vec<u64>);

impl Repeats {
    fn among(positions: &[Vec<PositionId>]) -> Repeats {
        // With 16 bits for each position, about one in 16 shares its bit by chance.
        let words = (positions.iter().map(Vec::len).sum::<usize>() / 4).next_power_of_two();
        let (mut seen, mut repeats) = (vec![0; words], Repeats(vec![0; words]));
        for &position in positions.iter().flatten() {
            let (word, bit) = repeats.place_of(position);
            repeats.0[word] |= seen[word] & bit;
            seen[word] |= bit;
        }
        repeats
    }

    fn may_hold(&self, position: PositionId) -> bool {
        let (word, bit) = self.place_of(position);
        self.0[word] & bit != 0
    }

    fn place_of(&self, position: PositionId) -> (usize, u64) {
        ((position.0 >> 6) as usize & (self.0.len() - 1), 1 << (position.0 % 64))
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
