//! A tree as a game with variations.

use super::tally::Tally;
use super::tree::{OpeningTree, TreeMove, sans_of};
use crate::game::{Comment, Game, Line, Movetext, Node};
use crate::values::Outcome;

impl OpeningTree {
    /// The tree as one game, with the commonest move as the main line and each move's figures in a comment.
    ///
    /// A line that transposes ends with a comment that says where it goes on.
    pub fn to_game(&self) -> Game {
        let start = &self.options.start;
        let mut line: Line = sans_of(start, &self.options.lead).map(Node::new).collect();
        let total = figures(&self.total, self.note());
        match line.nodes_mut().last_mut() {
            Some(last) => last.add_comment(total),
            None => line.comments_mut().push(total),
        }
        continue_line(&mut line, self.moves().collect());
        let mut tags = Game::from_position(start).into_parts().0;
        tags.insert("Event", "Opening tree");
        Game::assemble(tags, Movetext::from_line(line, Outcome::Unknown), Some(start.clone()))
    }
}

/// Adds the first of these moves and what follows it, with the others as its variations.
fn continue_line(line: &mut Line, mut choices: Vec<TreeMove<'_>>) {
    while let Some((first, others)) = choices.split_first() {
        let mut node = Node::new(first.san());
        node.add_comment(figures(&first.tally(), first.note()));
        for other in others {
            let mut variation = Line::new();
            continue_line(&mut variation, vec![other.clone()]);
            node.attach_variation(variation);
        }
        line.nodes_mut().push(node);
        choices = if first.transposes() { Vec::new() } else { first.moves().collect() };
    }
    line.nodes_mut().shrink_to_fit();
}

/// `12 games, +5 =4 -3, 58.3% for White; B20 Sicilian Defense`.
fn figures(tally: &Tally, note: Option<String>) -> Comment {
    let (score, side) = tally.player_results().map_or((tally.results(), "White"), |own| (own, "the player"));
    let mut text = format!("{} game{}", tally.games(), if tally.games() == 1 { "" } else { "s" });
    if let Some(percent) = score.percent() {
        text += &format!(", +{} ={} -{}, {percent} for {side}", score.wins, score.draws, score.losses);
    }
    [text].into_iter().chain(note).collect::<Vec<_>>().join("; ").into()
}
