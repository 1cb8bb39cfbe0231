use super::comment::remove_commands;
use super::{Comment, Game, Line};
use crate::stack::descend;
use crate::values::{EVAL_COMMANDS, TIME_COMMANDS, is_bare_clock};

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
    /// The commands that give times, such as `[%clk]` and `[%emt]`, and comments that are only a clock.
    Clocks,
    /// The commands that give evaluations: `[%eval]`, `[%evp]` and `[%wdl]`.
    Evals,
}

impl Game {
    /// Removes one kind of annotation from the whole game.
    pub fn strip(&mut self, kind: Strip) {
        strip_line(&mut self.movetext.line, kind);
    }

    /// Cuts the game and its variations after so many plies. The result stays, and a PlyCount tag and ChessBase's
    /// `[%evp]` are corrected.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 e5 (1... c5 2. Nf3) 2. Nf3 {usual} 1-0".parse()?;
    /// game.keep_plies(2);
    /// assert_eq!(game.movetext().to_string(), "1. e4 e5 (1... c5) 1-0");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn keep_plies(&mut self, plies: usize) {
        if self.movetext.line.nodes.len() > plies && self.tag("PlyCount").is_some() {
            self.tags.insert("PlyCount", &plies.to_string());
        }
        let line = &mut self.movetext.line;
        for comment in &mut line.comments {
            comment.change_marks("evp", |profile| cut_profile(profile, line.nodes.len(), plies));
        }
        cut_line(line, plies);
        self.end = None;
    }
}

/// `profile` is a first and a last number of plies, and an evaluation for each. One that outruns its game is left alone.
fn cut_profile(profile: &mut Vec<String>, game_plies: usize, plies: usize) {
    let number = |index: usize| profile.get(index)?.parse::<usize>().ok();
    match number(0).zip(number(1)).filter(|&(_, last)| plies < last && last <= game_plies) {
        Some((first, _)) if first > plies => profile.clear(),
        Some((first, _)) => {
            profile[1] = plies.to_string();
            profile.truncate(3 + plies - first);
        }
        None => {}
    }
}

fn cut_line(line: &mut Line, plies: usize) {
    line.nodes.truncate(plies);
    for (played, node) in line.nodes.iter_mut().enumerate() {
        for variation in node.extras.iter_mut().flat_map(|extras| &mut extras.variations) {
            descend(|| cut_line(variation, plies - played));
        }
    }
}

fn strip_line(line: &mut Line, kind: Strip) {
    let keep = |comment: &mut Comment| match kind {
        Strip::Comments => false,
        Strip::Clocks => remove_commands(comment, TIME_COMMANDS) && !is_bare_clock(comment.as_str().as_bytes()),
        Strip::Evals => remove_commands(comment, EVAL_COMMANDS),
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
        extras.variations.iter_mut().for_each(|variation| descend(|| strip_line(variation, kind)));
    }
}
