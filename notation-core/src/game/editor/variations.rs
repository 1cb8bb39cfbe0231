//! Reordering and deleting lines, with the tags that describe the end of the game kept true.

use super::Editor;
use crate::chess::{Color, Position};
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Line, too_deep};
use crate::syntax::DEPTH_CEILING;
use crate::values::Outcome;

impl Editor<'_> {
    /// Moves the variation that holds the cursor up one place. The first one changes places with the line
    /// that it branches from. `false` in the main line.
    ///
    /// It is an error if variations would be nested more than 1,000 deep.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. d4) (1. c4) *".parse()?;
    /// assert!(game.edit()?.rewind().play("c4")?.promote()?);
    /// assert_eq!(game.movetext().to_string(), "1. e4 (1. c4) (1. d4) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn promote(&mut self) -> Result<bool, Diagnostic> {
        let Some(ply) = self.variation_start() else { return Ok(false) };
        self.reorder(ply, self.earlier[ply].1 - 1)
    }

    /// Makes the line through the cursor the main line. `false` if it is that already.
    ///
    /// It is an error, and nothing changes, if variations would be nested more than 1,000 deep.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. d4 d5 (1... f5)) *".parse()?;
    /// game.edit()?.rewind().play("d4")?.play("f5")?.promote_to_main()?;
    /// assert_eq!(game.movetext().to_string(), "1. d4 (1. e4) 1... f5 (1... d5) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn promote_to_main(&mut self) -> Result<bool, Diagnostic> {
        if self.path.is_empty() {
            return Ok(false);
        }
        let (original, choices) = (self.game.clone(), self.choices_from(0));
        // From the outside in, so that no line is nested deeper on the way than it is in the end.
        for ply in (0..choices.len()).filter(|&ply| choices[ply] > 0) {
            if let Err(error) = self.move_line(ply, 0) {
                *self.rewind().game = original;
                self.follow_all(choices);
                return Err(error);
            }
        }
        Ending::of(&original).update_tags(self.game);
        Ok(true)
    }

    /// Moves the line through the cursor down one place, at the last move that has alternatives.
    /// `false` if there is none, or the line comes last there.
    ///
    /// It is an error if variations would be nested more than 1,000 deep.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. d4) e5 *".parse()?;
    /// assert!(game.edit()?.demote()?);
    /// assert_eq!(game.movetext().to_string(), "1. d4 (1. e4 e5) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn demote(&mut self) -> Result<bool, Diagnostic> {
        let branch = self.line().nodes[..self.played].iter().rposition(|node| !node.variations().is_empty());
        let ply = branch.map(|index| self.earlier.len() - self.played + index).or(self.variation_start());
        ply.map_or(Ok(false), |ply| self.reorder(ply, self.earlier[ply].1 + 1))
    }

    /// Deletes the variation that holds the cursor, and goes to where it began. The other moves in that
    /// position stay, even if they were nested in it. `false` in the main line.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. d4 (1. c4) d5) *".parse()?;
    /// assert!(game.edit()?.rewind().play("d4")?.play("d5")?.delete_variation());
    /// assert_eq!(game.movetext().to_string(), "1. e4 (1. c4) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn delete_variation(&mut self) -> bool {
        let Some(ply) = self.variation_start() else { return false };
        self.back_to(ply + 1);
        self.delete_move()
    }

    /// Deletes the last move and all that follows from it, and steps back. Its alternatives stay, and the
    /// first takes its place. `false` at the start of the game.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. f3 e5 2. g4 Qh4# 0-1".parse()?;
    /// assert!(game.edit()?.delete_move());
    /// assert_eq!(game.movetext().to_string(), "1. f3 e5 2. g4 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn delete_move(&mut self) -> bool {
        let Some(&(_, choice)) = self.earlier.last() else { return false };
        self.back();
        let ending = (choice == 0 && self.path.is_empty()).then(|| Ending::of(self.game));
        self.change_lines(|lines| drop(lines.remove(choice)));
        ending.inspect(|ending| ending.update_tags(self.game));
        true
    }

    /// Deletes the rest of the current line, with its variations. A result goes with the mate or stalemate that gave it.
    pub fn truncate(&mut self) -> &mut Self {
        let (played, ending) = (self.played, self.path.is_empty().then(|| Ending::of(self.game)));
        self.line_mut().nodes.truncate(played);
        ending.inspect(|ending| ending.update_tags(self.game));
        self
    }

    /// The plies before the variation that holds the cursor.
    fn variation_start(&self) -> Option<usize> {
        (!self.path.is_empty()).then(|| self.earlier.len() - self.played)
    }

    fn choices_from(&self, ply: usize) -> Vec<usize> {
        self.earlier[ply..].iter().map(|&(_, choice)| choice).collect()
    }

    fn reorder(&mut self, ply: usize, place: usize) -> Result<bool, Diagnostic> {
        let ending = Ending::of(self.game);
        let moved = self.move_line(ply, place)?;
        ending.update_tags(self.game);
        Ok(moved)
    }

    /// Gives the cursor's line this place among those that start after so many plies, if there is such a place.
    fn move_line(&mut self, ply: usize, place: usize) -> Result<bool, Diagnostic> {
        let mut choices = self.choices_from(ply);
        self.back_to(ply);
        let moved = if self.next_moves().nth(place).is_none() {
            Ok(false)
        } else if place.min(choices[0]) == 0 && self.path.len() + self.depth_of_later_moves() >= DEPTH_CEILING {
            Err(too_deep())
        } else {
            self.change_lines(|lines| {
                let line = lines.remove(std::mem::replace(&mut choices[0], place));
                lines.insert(place, line);
            });
            Ok(true)
        };
        self.follow_all(choices);
        moved
    }

    /// How deep variations are nested after the next move.
    fn depth_of_later_moves(&self) -> usize {
        let variations = self.line().nodes.iter().skip(self.played + 1).flat_map(|node| node.variations());
        variations.map(|line| line.depth() + 1).max().unwrap_or(0)
    }

    /// Takes out the lines that start at the cursor, lets them be changed, and puts them back with the first
    /// as the current line.
    fn change_lines(&mut self, change: impl FnOnce(&mut Vec<Line>)) {
        let played = self.played;
        let nodes = &mut self.line_mut().nodes;
        let (mut pending, mut lines) = (vec![nodes.drain(played..).collect::<Line>()], Vec::new());
        while let Some(mut line) = pending.pop() {
            let Some(first) = line.nodes.first_mut() else { continue };
            let mut variations = first.take_variations();
            // A comment after a variation is about the move that the variation replaces.
            first.comments.extend(variations.iter_mut().flat_map(|line| std::mem::take(&mut line.comments_after)));
            pending.extend(variations.into_iter().rev());
            lines.push(line);
        }
        change(&mut lines);
        let mut lines = lines.into_iter();
        let Some(mut line) = lines.next() else { return };
        let extras = line.nodes[0].extras();
        extras.comments_before.splice(..0, line.comments);
        extras.variations.extend(lines);
        nodes.append(&mut line.nodes);
    }
}

/// How a main line ends.
struct Ending {
    plies: usize,
    position: Option<Position>,
}

impl Ending {
    fn of(game: &Game) -> Ending {
        Ending { plies: game.movetext.line.nodes.len(), position: game.final_position() }
    }

    /// The result that the board gives.
    fn outcome(&self) -> Option<Outcome> {
        let position = self.position.as_ref()?;
        match position.winner() {
            Some(Color::White) => Some(Outcome::WhiteWins),
            Some(Color::Black) => Some(Outcome::BlackWins),
            None => (position.count_legal_moves() == 0).then_some(Outcome::Draw),
        }
    }

    /// Corrects the tags that followed from this ending, if the game now has another.
    fn update_tags(&self, game: &mut Game) {
        let now = Ending::of(game);
        if game.tag("PlyCount").is_some_and(|count| count.trim().parse() == Ok(self.plies)) {
            game.tags.insert("PlyCount", &now.plies.to_string());
        }
        match now.outcome() {
            _ if now.position == self.position => {}
            Some(outcome) => game.set_outcome(outcome),
            None if self.outcome() == Some(game.outcome()) => game.set_outcome(Outcome::Unknown),
            None => {}
        }
    }
}
