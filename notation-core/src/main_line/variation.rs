//! A variation of a game's tree, read as a main line is.

use super::MainLine;
use crate::chess::{MoveError, Position};
use crate::game::{Line, Node};
use crate::values::Eval;

impl MainLine {
    /// Plays a line of a game's tree from `start`, whose evaluation is `start_eval`.
    pub(crate) fn read_variation(
        &mut self,
        start: &Position,
        start_eval: Option<Eval>,
        line: &Line,
    ) -> Result<(), MoveError> {
        let plies = &mut self.plies;
        plies.clear();
        (self.start, self.end, self.played) = (start.clone(), start.clone(), false);
        for (index, node) in line.nodes().iter().enumerate() {
            let played = self.end.resolve_san(node.san())?;
            self.end.apply(played);
            plies.add_ply(node.san());
            plies.moves.push(played);
            if plies.wants_annotations {
                plies.annotations.clocks.push(node.clock());
                plies.annotations.elapsed.push(node.elapsed());
                plies.annotations.evals.push(node.eval());
            }
            if plies.wants_comments {
                let before_next = line.nodes().get(index + 1).map_or(&[][..], Node::comments_before);
                node.comments_after_move().chain(before_next).for_each(|comment| plies.add_comment(comment));
                plies.nags.extend(node.nags());
            }
        }
        plies.annotations.start_eval = start_eval;
        self.played = true;
        Ok(())
    }
}
