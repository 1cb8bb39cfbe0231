//! A game that keeps an editor's cursor between edits.

use super::Editor;
use crate::chess::Position;
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Line};

/// A game that remembers where it was last edited, for callers that cannot hold an [`Editor`]'s borrow.
///
/// Each edit costs only the moves between the last place and the new one.
///
/// ```
/// let mut edited = notation_core::EditedGame::from("1. e4 e5 (1... c5) *".parse::<notation_core::Game>()?);
/// edited.edit(|editor| editor.go_to_branch(&[(1, 1)], 2))?;
/// edited.edit(|editor| editor.play("Nf3").map(drop))??;
/// assert_eq!(edited.game().movetext().to_string(), "1. e4 e5 (1... c5 2. Nf3) *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct EditedGame {
    game: Game,
    cursor: Option<Cursor>,
}

/// The fields of an [`Editor`] other than its game.
#[derive(Debug)]
struct Cursor {
    path: Vec<(usize, usize)>,
    played: usize,
    position: Position,
    earlier: Vec<(Position, usize)>,
}

impl From<Game> for EditedGame {
    fn from(game: Game) -> EditedGame {
        EditedGame { game, cursor: None }
    }
}

impl EditedGame {
    /// The game as it now stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game, to change in any way. The cursor goes back to the start.
    pub fn game_mut(&mut self) -> &mut Game {
        self.cursor = None;
        &mut self.game
    }

    /// Lends an editor that stands where the last one stood. It is an error if the game is not played.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Editor<'_>) -> T) -> Result<T, Diagnostic> {
        let mut editor = match self.cursor.take() {
            Some(Cursor { path, played, position, earlier }) => {
                Editor { game: &mut self.game, path, played, position, earlier }
            }
            None => self.game.edit_from_start()?,
        };
        let result = edit(&mut editor);
        let Editor { path, played, position, earlier, .. } = editor;
        self.cursor = Some(Cursor { path, played, position, earlier });
        Ok(result)
    }

    /// Gives each comment between a move's number and the move to the move before it, as in `e5 2. {why} Nf3`.
    /// Before the first move of a line, the comment goes to that line's start.
    pub fn move_comments_before_numbers(&mut self) {
        let mut pending: Vec<&mut Line> = vec![&mut self.game.movetext.line];
        while let Some(line) = pending.pop() {
            for index in 0..line.nodes.len() {
                let Some(extras) = &mut line.nodes[index].extras else { continue };
                for comment in std::mem::take(&mut extras.comments_before) {
                    match index.checked_sub(1) {
                        Some(before) => line.nodes[before].add_last_comment(comment),
                        None => line.comments.push(comment),
                    }
                }
            }
            pending.extend(
                line.nodes.iter_mut().flat_map(|node| &mut node.extras).flat_map(|extras| &mut extras.variations),
            );
        }
    }
}

impl Editor<'_> {
    /// Goes to the move that lies so many plies from the start. Each branch is a ply at which the way there leaves its
    /// line, with the place of the chosen move in [`Editor::next_moves`]. `false` if the game has no such move.
    ///
    /// The cursor goes back only as far as it must.
    pub fn go_to_branch(&mut self, branches: &[(usize, usize)], plies: usize) -> bool {
        let mut own = Vec::new();
        let mut ply = 0;
        for &(replaced, _) in &self.path {
            ply += replaced;
            own.push((ply, self.earlier[ply].1));
        }
        own.dedup();
        let shared = own.iter().zip(branches).take_while(|(own, wanted)| own == wanted).count();
        let partings = own.get(shared).into_iter().chain(branches.get(shared));
        self.back_to(partings.fold(plies, |earliest, &(ply, _)| earliest.min(ply)));
        let mut branches = branches[shared..].iter().peekable();
        let mut choice = |ply| branches.next_if(|branch| branch.0 == ply).map_or(0, |branch| branch.1);
        (self.earlier.len()..plies).all(|ply| self.follow(choice(ply)))
    }
}
