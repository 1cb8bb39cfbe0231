//! A cursor in a game tree: moving it, and adding moves at it.

mod edited_game;
mod notes;
mod variations;

pub use edited_game::EditedGame;

use super::{Game, Line, Node, glyph_after, too_deep};
use crate::chess::{Position, San};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::syntax::DEPTH_CEILING;

/// A cursor that changes a game as one would on a board. It cannot add an illegal move.
///
/// ```
/// let mut game: notation_core::Game = "1. e4 e5 *".parse()?;
/// game.edit()?.rewind().play("e4")?.play("c5")?.comment("sharper").play("Nf3")?;
/// assert_eq!(game.movetext().to_string(), "1. e4 e5 (1... c5 {sharper} 2. Nf3) *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Editor<'a> {
    game: &'a mut Game,
    /// From the main line inwards: the move that each entered variation replaces, and its number there.
    path: Vec<(usize, usize)>,
    /// The moves of the current line that lie behind the cursor.
    played: usize,
    position: Position,
    /// For each ply behind the cursor: the position before it, and its place among the [`alternatives`] there.
    earlier: Vec<(Position, usize)>,
}

/// A move that the game has in some position.
struct Alternative<'a> {
    node: &'a Node,
    /// The variation that it opens; `None` for the first alternative.
    line: Option<&'a Line>,
    /// How many variations deeper than the first alternative it lies, and its number in the innermost.
    depth: usize,
    number: usize,
}

/// A move and all that could be played in its place, in written order. In `e4 (d4 (c4))` there are three.
fn alternatives(node: Option<&Node>) -> impl Iterator<Item = Alternative<'_>> {
    let mut pending = Vec::from_iter(node.map(|node| Alternative { node, line: None, depth: 0, number: 0 }));
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        for (number, line) in next.node.variations().iter().enumerate().rev() {
            let depth = next.depth + 1;
            pending.extend(line.nodes.first().map(|node| Alternative { node, line: Some(line), depth, number }));
        }
        Some(next)
    })
}

/// Counts moves in written order. With the one at which `left` runs out, gives the choice at each ply up to it.
fn find_step(line: &Line, left: &mut usize, choices: &mut Vec<usize>, first_choice: &mut usize) -> bool {
    let start = choices.len();
    for (index, node) in line.nodes.iter().enumerate() {
        let mut own = 0;
        let choice = if index == 0 { &mut *first_choice } else { &mut own };
        let chosen = *choice;
        if *left == 0 {
            choices.push(chosen);
            return true;
        }
        *left -= 1;
        for variation in node.variations() {
            *choice += 1;
            if find_step(variation, left, choices, choice) {
                return true;
            }
        }
        choices.push(chosen);
    }
    choices.truncate(start);
    false
}

impl Game {
    /// An editor at the end of the main line. It is an error if the game is not played.
    pub fn edit(&mut self) -> Result<Editor<'_>, Diagnostic> {
        let mut editor = self.edit_from_start()?;
        while editor.forward() {}
        Ok(editor)
    }

    /// An editor before the first move. It is an error if the game is not played.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 *".parse()?;
    /// game.edit_from_start()?.play("d4")?;
    /// assert_eq!(game.movetext().to_string(), "1. e4 (1. d4) *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn edit_from_start(&mut self) -> Result<Editor<'_>, Diagnostic> {
        let position = self.start.clone().ok_or_else(|| self.why_unplayed())?;
        self.end = None;
        Ok(Editor { game: self, path: Vec::new(), played: 0, position, earlier: Vec::new() })
    }
}

impl Node {
    /// Every line that starts in place of this move, in the order of [`Editor::next_moves`]: each of its variations,
    /// followed by those that replace that one's first move.
    ///
    /// ```
    /// let game: notation_core::Game = "1. e4 (1. d4 (1. c4)) *".parse()?;
    /// assert_eq!(game.movetext().line().nodes()[0].alternatives().count(), 2);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn alternatives(&self) -> impl Iterator<Item = &Line> {
        alternatives(Some(self)).filter_map(|alternative| alternative.line)
    }
}

impl Editor<'_> {
    /// The position at the cursor.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The game as it now stands.
    ///
    /// ```
    /// let mut game = notation_core::Game::new();
    /// assert_eq!(game.edit()?.play("e4!")?.game().movetext().to_string(), "1. e4 $1 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn game(&self) -> &Game {
        self.game
    }

    /// The last move with its notes; `None` at the start of the game.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 e5 *".parse()?;
    /// assert_eq!(game.edit()?.node().unwrap().san().to_string(), "e5");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn node(&self) -> Option<&Node> {
        self.line().nodes.get(self.played.checked_sub(1)?)
    }

    /// The moves that the game has at the cursor: that of the current line, then those of its variations.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. d4 (1. c4)) *".parse()?;
    /// let moves: Vec<_> = game.edit()?.rewind().next_moves().map(|san| san.to_string()).collect();
    /// assert_eq!(moves, ["e4", "d4", "c4"]);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn next_moves(&self) -> impl Iterator<Item = San> {
        alternatives(self.line().nodes.get(self.played)).map(|alternative| alternative.node.san)
    }

    /// Goes to the start of the game.
    pub fn rewind(&mut self) -> &mut Self {
        while self.back() {}
        self
    }

    /// Steps back over a move, leaving a variation at its start. `false` at the start of the game.
    pub fn back(&mut self) -> bool {
        let Some((position, _)) = self.earlier.pop() else { return false };
        self.position = position;
        self.played -= 1;
        while let Some((replaced, _)) = self.path.pop_if(|_| self.played == 0) {
            self.played = replaced;
        }
        true
    }

    /// Follows the current line by one move. `false` at its end.
    pub fn forward(&mut self) -> bool {
        self.follow(0)
    }

    /// Goes to the move at this index in [`Game::walk`]. `false`, with the cursor where it was, if there is none.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 e5 (1... f6 $2) 2. Nf3 *".parse()?;
    /// let mistake = game.walk()?.position(|step| !step.node().nags().is_empty()).unwrap();
    /// let mut editor = game.edit()?;
    /// assert!(editor.go_to_step(mistake));
    /// editor.play("d4")?;
    /// assert_eq!(game.movetext().to_string(), "1. e4 e5 (1... f6 $2 2. d4) 2. Nf3 *");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn go_to_step(&mut self, mut index: usize) -> bool {
        let mut choices = Vec::new();
        find_step(&self.game.movetext.line, &mut index, &mut choices, &mut 0) && self.rewind().follow_all(choices)
    }

    /// Goes to where the main line has had so many plies. `false`, with the cursor where it was, if it is shorter.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 e5 2. Nf3 *".parse()?;
    /// let mut editor = game.edit()?;
    /// assert!(editor.go_to_ply(2) && !editor.go_to_ply(4));
    /// assert_eq!(editor.position().fullmove_number(), 2);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn go_to_ply(&mut self, ply: usize) -> bool {
        ply <= self.game.movetext.line.nodes.len() && self.rewind().follow_all(std::iter::repeat_n(0, ply))
    }

    /// Goes to a position, whatever its move counters: to its first place in the main line, else in the
    /// least nested variation. `false`, with the cursor where it was, if the game never has it.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. Nf3 Nf6 2. c4) *".parse()?;
    /// let other: notation_core::Game = "1. c4 Nf6 2. Nf3 *".parse()?;
    /// let mut editor = game.edit()?;
    /// assert!(editor.go_to_position(&other.final_position().unwrap()));
    /// assert_eq!(editor.node().unwrap().san().to_string(), "c4");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn go_to_position(&mut self, position: &Position) -> bool {
        let key = position.key();
        if self.game.start_position().is_some_and(|start| start.key() == key) {
            return self.go_to_ply(0);
        }
        let places = self.game.walk().into_iter().flatten().enumerate().filter(|(_, step)| step.after().key() == key);
        let best = places.map(|(index, step)| (step.depth(), index)).min();
        best.is_some_and(|(_, index)| self.go_to_step(index))
    }

    /// Plays a move in SAN or UCI. It is followed if the game has it here, added if the line ends
    /// here, and otherwise starts a variation. A `!` or `?` after it becomes a glyph.
    pub fn play(&mut self, text: &str) -> Result<&mut Self, Diagnostic> {
        self.play_san(San::from_text(text)?)?;
        Ok(match glyph_after(text) {
            Some(nag) if self.node().is_some_and(|node| !node.nags().contains(&nag)) => self.nag(nag),
            _ => self,
        })
    }

    /// The same for a move that is parsed already.
    pub fn play_san(&mut self, san: San) -> Result<&mut Self, Diagnostic> {
        let (_, san) = self.position.clone().play_canonical(san)?;
        let choice = self.next_moves().take_while(|&known| known != san).count();
        if self.follow(choice) { Ok(self) } else { self.add_move(san) }
    }

    /// Plays a move as a new one, after the others at the cursor, even if the game has it here already.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 e5 *".parse()?;
    /// game.edit_from_start()?.add_move("e4".parse()?)?.play("c5")?;
    /// assert_eq!(game.movetext().to_string(), "1. e4 (1. e4 c5) 1... e5 *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_move(&mut self, san: San) -> Result<&mut Self, Diagnostic> {
        let node = Node::new(self.position.clone().play_canonical(san)?.1);
        let (choice, index, depth) = (self.next_moves().count(), self.played, self.path.len());
        let nodes = &mut self.line_mut().nodes;
        match nodes.get_mut(index) {
            None => nodes.push(node),
            Some(_) if depth == DEPTH_CEILING => return Err(too_deep()),
            Some(next) => next.attach_variation([node].into_iter().collect()),
        }
        self.follow(choice);
        Ok(self)
    }

    /// Adds a line in place of the last move, or changes nothing if one of its moves is illegal.
    /// The cursor stays.
    pub fn add_variation(&mut self, moves: impl IntoIterator<Item = impl AsRef<str>>) -> Result<&mut Self, Diagnostic> {
        let no_move = || Diagnostic::new(Code::MisplacedVariation, "a variation needs a move to replace");
        let mut position = self.earlier.last().ok_or_else(no_move)?.0.clone();
        if self.path.len() == DEPTH_CEILING {
            return Err(too_deep());
        }
        let nodes = moves.into_iter().map(|text| {
            let mut node = Node::new(position.play_canonical(San::from_text(text.as_ref())?)?.1);
            glyph_after(text.as_ref()).into_iter().for_each(|nag| node.add_nag(nag));
            Ok(node)
        });
        let variation = nodes.collect::<Result<Line, Diagnostic>>()?;
        Ok(self.annotate(|node| node.attach_variation(variation)))
    }

    /// Steps over the move at this place in [`Editor::next_moves`]. `false` if there is none.
    ///
    /// ```
    /// let mut game: notation_core::Game = "1. e4 (1. d4) *".parse()?;
    /// let mut editor = game.edit_from_start()?;
    /// assert!(!editor.follow(2) && editor.follow(1));
    /// assert_eq!(editor.node().unwrap().san().to_string(), "d4");
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn follow(&mut self, choice: usize) -> bool {
        let (mut entered, mut san) = (Vec::new(), None);
        for (place, Alternative { node, depth, number, .. }) in
            alternatives(self.line().nodes.get(self.played)).take(choice.saturating_add(1)).enumerate()
        {
            if depth > 0 {
                entered.truncate(depth - 1);
                entered.push((if depth == 1 { self.played } else { 0 }, number));
            }
            san = (place == choice).then_some(node.san);
        }
        let before = self.position.clone();
        if san.is_none_or(|san| self.position.play_san(san).is_err()) {
            return false;
        }
        self.played = if entered.is_empty() { self.played + 1 } else { 1 };
        self.path.append(&mut entered);
        self.earlier.push((before, choice));
        true
    }

    fn follow_all(&mut self, choices: impl IntoIterator<Item = usize>) -> bool {
        choices.into_iter().all(|choice| self.follow(choice))
    }

    fn back_to(&mut self, ply: usize) {
        while self.earlier.len() > ply && self.back() {}
    }

    fn annotate(&mut self, change: impl FnOnce(&mut Node)) -> &mut Self {
        if let Some(last) = self.played.checked_sub(1) {
            change(&mut self.line_mut().nodes[last]);
        }
        self
    }

    fn line(&self) -> &Line {
        self.path.iter().fold(&self.game.movetext.line, |line, &(node, number)| &line.nodes[node].variations()[number])
    }

    fn line_mut(&mut self) -> &mut Line {
        let main_line = &mut self.game.movetext.line;
        self.path.iter().fold(main_line, |line, &(node, number)| &mut line.nodes[node].extras().variations[number])
    }
}
