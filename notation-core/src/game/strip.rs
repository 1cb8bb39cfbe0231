use super::{Comment, Game, Line};

/// A kind of annotation that [`Game::strip`] removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strip {
    /// All comments, with the commands in them.
    Comments,
    /// All variations. A comment that followed one stays with its move.
    Variations,
    /// All glyphs.
    Nags,
    /// The `[%clk]`, `[%clkc]` and `[%emt]` commands.
    Clocks,
    /// The `[%eval]` commands.
    Evals,
}

/// The commands that give a clock's reading.
pub(super) const CLOCK_COMMANDS: [&str; 2] = ["clk", "clkc"];

impl Game {
    /// Removes one kind of annotation from the whole game.
    pub fn strip(&mut self, kind: Strip) {
        strip_line(&mut self.movetext.line, kind);
    }
}

fn strip_line(line: &mut Line, kind: Strip) {
    let keep = |comment: &mut Comment| match kind {
        Strip::Comments => false,
        Strip::Clocks => remove_commands(comment, &["clk", "clkc", "emt"]),
        Strip::Evals => remove_commands(comment, &["eval"]),
        Strip::Variations | Strip::Nags => true,
    };
    line.comments.retain_mut(keep);
    line.comments_after.retain_mut(keep);
    for node in &mut line.nodes {
        node.comments.retain(keep);
        let Some(extras) = &mut node.extras else { continue };
        extras.comments_before.retain_mut(keep);
        match kind {
            Strip::Nags => extras.nags.clear(),
            Strip::Variations => node.comments.extend(extras.variations.drain(..).flat_map(|line| line.comments_after)),
            _ => {}
        }
        extras.variations.iter_mut().for_each(|variation| strip_line(variation, kind));
    }
}

/// Removes the commands with these names, and says whether the comment is still worth keeping.
pub(super) fn remove_commands(comment: &mut Comment, names: &[&str]) -> bool {
    let was_empty = comment.as_str().is_empty();
    *comment = comment.without_commands(|name| names.contains(&name));
    was_empty || !comment.as_str().is_empty()
}
