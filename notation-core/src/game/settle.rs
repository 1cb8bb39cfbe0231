//! Tells each node what its comments mean when its game is put together, since a node cannot see its game.

use super::meaning::Meaning;
use super::{Line, Movetext, Node};
use crate::chess::Color;
use crate::values::{Annotations, Readings, TagLookup, is_lichess_game};

impl Movetext {
    /// Tells each node what its comments mean. With `mover_evals`, the user has said whose `[%eval]` is.
    pub(crate) fn settle<'a>(&mut self, tag: impl TagLookup<'a>, mover_evals: bool) {
        if !mover_evals && !needs_conventions(&self.line, tag) {
            return;
        }
        let first_mover = if self.first_ply.is_multiple_of(2) { Color::White } else { Color::Black };
        let (written, annotations) = read(&self.line);
        let conventions = annotations.conventions(tag, first_mover, mover_evals);
        let mut lines = vec![(&mut self.line, first_mover, (written, annotations))];
        while let Some((line, mut mover, (written, mut annotations))) = lines.pop() {
            annotations.settle(&conventions, mover);
            for (ply, node) in line.nodes.iter_mut().enumerate() {
                node.meaning = Meaning::new(&written[ply], annotations.clocks[ply], annotations.evals[ply]);
                for variation in node.extras.iter_mut().flat_map(|extras| &mut extras.variations) {
                    let readings = read(variation);
                    lines.push((variation, mover, readings));
                }
                mover = !mover;
            }
        }
    }
}

/// A quick test that spares most games a reading of their comments.
fn needs_conventions<'a>(line: &Line, tag: impl TagLookup<'a>) -> bool {
    let any_unsettled = |test: &dyn Fn(&str) -> bool| {
        let passes = |text: &str| Readings::may_need_conventions(text.as_bytes()) && test(text);
        let mut annotated = line.nodes.iter().filter(|node| node.may_have_notes());
        annotated.any(|node| node.comments_after_move().any(|comment| passes(comment.as_str())))
    };
    // Lichess's commands always mean what they say.
    let is_only_commands = |text: &str| text.starts_with('[') && text.ends_with(']');
    any_unsettled(&|_| true) && (!is_lichess_game(tag) || any_unsettled(&|text| !is_only_commands(text)))
}

fn read(line: &Line) -> (Vec<Readings>, Annotations) {
    let written: Vec<_> = line.nodes.iter().map(Node::readings).collect();
    let mut annotations = Annotations::default();
    written.iter().for_each(|&readings| annotations.push(readings));
    (written, annotations)
}
