//! Adding, changing and removing the notes at an editor's cursor.

use std::fmt::Display;

use super::Editor;
use crate::game::comment::remove_commands;
use crate::game::{Comment, Line};
use crate::values::{Arrow, CLOCK_COMMANDS, Clock, Eval, Highlight, Nag};

impl Editor<'_> {
    /// Adds a comment after the last move, or at the start of the game.
    pub fn comment(&mut self, comment: impl Into<Comment>) -> &mut Self {
        if self.played == 0 {
            self.game.movetext.line.comments.push(comment.into());
            return self;
        }
        self.annotate(|node| node.add_comment(comment))
    }

    /// The comments at the cursor, in written order: those before and after the last move, those that
    /// open its variation or follow its own, and at the end of the game those after the result.
    ///
    /// ```
    /// let mut game: notation_core::Game = "{start} 1. e4 {good} (1. d4) {still good} *".parse()?;
    /// let editor = game.edit()?;
    /// assert!(editor.comments().map(|comment| comment.as_str()).eq(["good", "still good"]));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn comments(&self) -> impl Iterator<Item = &Comment> {
        let (line, (opens, closes)) = (self.line(), self.is_at_edges());
        let own = self.node().into_iter().flat_map(|node| {
            let after_variations = node.variations().iter().flat_map(Line::comments_after);
            node.comments_before().iter().chain(node.comments()).chain(after_variations)
        });
        line.comments.iter().filter(move |_| opens).chain(own).chain(line.comments_after.iter().filter(move |_| closes))
    }

    /// Changes the first of [`comments`](Editor::comments) that has this text. `false` if none has.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {good} *".parse()?;
    /// assert!(game.edit()?.replace_comment("good", "best"));
    /// assert_eq!(game.movetext().to_string(), "1. e4 {best} *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn replace_comment(&mut self, old: impl Into<Comment>, new: impl Into<Comment>) -> bool {
        self.change_comment(&old.into(), Some(new.into()))
    }

    /// Removes the first of [`comments`](Editor::comments) that has this text. `false` if none has.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {good} {usual} *".parse()?;
    /// assert!(game.edit()?.remove_comment("good"));
    /// assert_eq!(game.movetext().to_string(), "1. e4 {usual} *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn remove_comment(&mut self, comment: impl Into<Comment>) -> bool {
        self.change_comment(&comment.into(), None)
    }

    /// Replaces those of [`comments`](Editor::comments) that follow the last move, or at the start of the game all.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {good} (1. d4) {still good} * {last}".parse()?;
    /// game.edit()?.set_comments(["best"]);
    /// assert_eq!(game.movetext().to_string(), "1. e4 {best} (1. d4) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn set_comments(&mut self, comments: impl IntoIterator<Item = impl Into<Comment>>) -> &mut Self {
        self.change_commands(|_| false);
        if self.is_at_edges().1 {
            self.line_mut().comments_after.clear();
        }
        comments.into_iter().fold(self, Editor::comment)
    }

    /// Replaces those of [`comments`](Editor::comments) that stand before the last move, if there is one.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 ({or} 1. d4) *".parse()?;
    /// game.edit_from_start()?.play("d4")?.set_comments_before(["safer is"]);
    /// assert_eq!(game.movetext().to_string(), "1. e4 ({safer is} 1. d4) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn set_comments_before(&mut self, comments: impl IntoIterator<Item = impl Into<Comment>>) -> &mut Self {
        let mut comments: Vec<Comment> = comments.into_iter().map(Into::into).collect();
        if self.played == 1 && !self.path.is_empty() {
            self.line_mut().comments = std::mem::take(&mut comments);
        }
        self.annotate(|node| node.extras().comments_before = comments)
    }

    /// Adds a glyph to the last move, if there is one.
    pub fn nag(&mut self, nag: Nag) -> &mut Self {
        self.annotate(|node| node.add_nag(nag))
    }

    /// Removes a glyph from the last move. `false` if it was not there.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4! $14 *".parse()?;
    /// assert!(game.edit()?.remove_nag(notation_core::Nag::GOOD));
    /// assert_eq!(game.movetext().to_string(), "1. e4 $14 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn remove_nag(&mut self, nag: Nag) -> bool {
        let was_there = self.node().is_some_and(|node| node.nags().contains(&nag));
        self.annotate(|node| node.extras().nags.retain(|other| *other != nag));
        was_there
    }

    /// Sets the `[%clk]` of the last move, if there is one.
    pub fn clock(&mut self, clock: Clock) -> &mut Self {
        self.annotate(|node| node.set_clock(clock))
    }

    /// Removes the `[%clk]` and `[%clkc]` of the last move. `false` if it had neither.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {[%clk 0:05:00] quickly} *".parse()?;
    /// assert!(game.edit()?.remove_clock());
    /// assert_eq!(game.movetext().to_string(), "1. e4 {quickly} *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn remove_clock(&mut self) -> bool {
        self.change_commands(|comment| remove_commands(comment, CLOCK_COMMANDS))
    }

    /// Sets the `[%eval]` of the last move, if there is one.
    pub fn eval(&mut self, eval: Eval) -> &mut Self {
        self.annotate(|node| node.set_eval(eval))
    }

    /// Removes the `[%eval]` of the last move. `false` if it had none.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {[%eval 0.30]} *".parse()?;
    /// assert!(game.edit()?.remove_eval());
    /// assert_eq!(game.movetext().to_string(), "1. e4 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn remove_eval(&mut self) -> bool {
        self.change_commands(|comment| remove_commands(comment, &["eval"]))
    }

    /// Draws an arrow on the position at the cursor, unless it is there.
    ///
    /// ```
    /// # use notation_core::{Arrow, MarkColor};
    /// let mut game: notation_core::Game = "1. e4 {[%cal Gg1f3]} *".parse()?;
    /// game.edit()?.arrow(Arrow::new(MarkColor::Red, "d1".parse()?, "h5".parse()?));
    /// assert_eq!(game.movetext().to_string(), "1. e4 {[%cal Gg1f3,Rd1h5]} *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn arrow(&mut self, arrow: Arrow) -> &mut Self {
        self.add_mark("cal", arrow)
    }

    /// Removes an arrow from the position at the cursor. `false` if it was not there.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {[%cal Gg1f3,Rd1h5]} *".parse()?;
    /// let mut editor = game.edit()?;
    /// assert!(editor.remove_arrow(editor.node().unwrap().arrows()[0]));
    /// assert_eq!(game.movetext().to_string(), "1. e4 {[%cal Rd1h5]} *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn remove_arrow(&mut self, arrow: Arrow) -> bool {
        self.remove_mark("cal", arrow)
    }

    /// Marks a square of the position at the cursor, unless it has that mark.
    ///
    /// ```
    /// # use notation_core::{Highlight, MarkColor};
    /// let mut game: notation_core::Game = "1. e4 *".parse()?;
    /// game.edit()?.highlight(Highlight::new(MarkColor::Red, "f7".parse()?));
    /// assert_eq!(game.movetext().to_string(), "1. e4 {[%csl Rf7]} *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn highlight(&mut self, highlight: Highlight) -> &mut Self {
        self.add_mark("csl", highlight)
    }

    /// Removes a square's mark from the position at the cursor. `false` if it was not there.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 {[%csl Rf7]} *".parse()?;
    /// let mut editor = game.edit()?;
    /// assert!(editor.remove_highlight(editor.node().unwrap().highlights()[0]));
    /// assert_eq!(game.movetext().to_string(), "1. e4 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn remove_highlight(&mut self, highlight: Highlight) -> bool {
        self.remove_mark("csl", highlight)
    }

    /// Whether the comments that open the line, and those after the result, are at the cursor.
    fn is_at_edges(&self) -> (bool, bool) {
        let is_main_line = self.path.is_empty();
        (self.played == usize::from(!is_main_line), is_main_line && self.played == self.line().nodes.len())
    }

    fn change_comment(&mut self, old: &Comment, new: Option<Comment>) -> bool {
        let mut unused = Some(new);
        let mut keep = |comment: &mut Comment| match unused.take_if(|_| comment == old) {
            Some(new) => new.map(|new| *comment = new).is_some(),
            None => true,
        };
        let (opens, closes) = self.is_at_edges();
        if opens {
            self.line_mut().comments.retain_mut(&mut keep);
        }
        self.annotate(|node| {
            node.extras().comments_before.retain_mut(&mut keep);
            node.retain_comments(&mut keep);
        });
        if closes {
            self.line_mut().comments_after.retain_mut(&mut keep);
        }
        unused.is_none()
    }

    /// Changes or drops the comments whose commands describe the position at the cursor. Says whether any changed.
    fn change_commands(&mut self, mut change: impl FnMut(&mut Comment) -> bool) -> bool {
        let mut has_changed = false;
        let keep = |comment: &mut Comment| {
            let before = comment.clone();
            let is_kept = change(comment);
            has_changed |= *comment != before;
            is_kept
        };
        match self.played {
            0 => self.game.movetext.line.comments.retain_mut(keep),
            _ => _ = self.annotate(|node| node.retain_comments(keep)),
        }
        has_changed
    }

    fn add_mark(&mut self, name: &str, mark: impl Display) -> &mut Self {
        let (mark, mut is_there) = (mark.to_string(), false);
        self.change_commands(|comment| {
            is_there |= comment.marks(name).any(|other| other == mark);
            true
        });
        self.change_commands(|comment| {
            comment.change_marks(name, |marks| {
                marks.extend((!std::mem::replace(&mut is_there, true)).then_some(mark.clone()))
            });
            true
        });
        match self.played {
            _ if is_there => self,
            0 => self.comment(format!("[%{name} {mark}]")),
            _ => self.annotate(|node| node.add_command(name, mark)),
        }
    }

    fn remove_mark(&mut self, name: &str, mark: impl Display) -> bool {
        let mark = mark.to_string();
        self.change_commands(|comment| {
            !comment.change_marks(name, |marks| marks.retain(|other| *other != mark)) || !comment.as_str().is_empty()
        })
    }
}
