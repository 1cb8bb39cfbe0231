//! Writes a tree as PGN. Building a game of it first would take ten times the memory of its text.

use super::notes::{Note, of_branch};
use super::tree::Tree;
use crate::diagnostic::Diagnostic;
use crate::game::{EXPORT_WIDTH, Game, Line, LineWrapper, Movetext, WriteOptions, too_deep};
use crate::main_line::MainLine;
use crate::options::ReadOptions;
use crate::stack::descend;
use crate::syntax::DEPTH_CEILING;

/// About what a move takes in export format, with its share of the numbers.
const MOVE_BYTES: usize = 7;

/// A tree in export format.
pub(super) struct WrittenTree {
    /// The tree without its moves and comments.
    heading: Game,
    pgn: Vec<u8>,
    movetext_start: usize,
    /// How deep its variations are nested.
    depth: usize,
}

struct TreeWriter<'a> {
    tree: &'a Tree,
    /// Sorted by branch.
    notes: &'a [(usize, Note)],
    /// By branch. It spares most branches a search of the notes.
    has_notes: Vec<bool>,
    page: LineWrapper<'a>,
    deepest: usize,
}

impl WrittenTree {
    /// It is an error if variations are nested deeper than a [`Game`] allows.
    pub fn new(mut tree: Tree) -> Result<WrittenTree, Diagnostic> {
        let notes: Vec<_> = std::mem::take(&mut tree.notes).into_sorted().collect();
        let no_moves = Movetext::from_line(Line::new(), tree.outcome);
        let mut heading = Game::assemble(std::mem::take(&mut tree.tags), no_moves, tree.start.take());
        for note in of_branch(&notes, 0) {
            if let Note::EscapeLine(line) = note {
                heading.escape_lines.push(line.clone());
            }
        }
        let mut pgn = Vec::with_capacity(tree.branches.len() * MOVE_BYTES);
        heading.append_tag_section(&WriteOptions::new(), &mut pgn);
        let (movetext_start, mut has_notes) = (pgn.len(), vec![false; tree.branches.len()]);
        notes.iter().for_each(|&(branch, _)| has_notes[branch] = true);

        let page = LineWrapper::new(&mut pgn, Some(EXPORT_WIDTH));
        let mut writer = TreeWriter { tree: &tree, notes: &notes, has_notes, page, deepest: 0 };
        writer.comments(0, |_| true);
        writer.replies(0, heading.movetext().first_ply(), true, 0)?;
        writer.page.word(heading.closing_result().as_str().as_bytes());
        let depth = writer.deepest;
        drop(writer);
        pgn.extend_from_slice(b"\n\n");
        Ok(WrittenTree { heading, pgn, movetext_start, depth })
    }

    pub fn into_game(self) -> Result<Game, Diagnostic> {
        let movetext = String::from_utf8_lossy(&self.pgn[self.movetext_start..]).parse()?;
        let (start, escape_lines) = (self.heading.start_position().cloned(), self.heading.escape_lines.clone());
        let mut game = Game::assemble(self.heading.into_parts().0, movetext, start);
        game.escape_lines = escape_lines;
        Ok(game)
    }

    /// It is an error if the text is too long or too deep to be read back within these limits.
    pub fn into_pgn(self, limits: &ReadOptions) -> Result<Vec<u8>, Diagnostic> {
        if self.pgn.len() > limits.max_game_bytes || self.depth > limits.parse_options.max_depth {
            let mut reader = limits.from_reader(&self.pgn[..]);
            reader.next_record().map_or(Ok(()), |record| MainLine::new().read(&record?)).map_err(unreadable)?;
        }
        Ok(self.pgn)
    }
}

impl TreeWriter<'_> {
    /// Writes the first replies from `parent` on, each with the others as its variations.
    fn replies(
        &mut self,
        mut parent: usize,
        mut ply: u64,
        mut needs_number: bool,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        if depth > DEPTH_CEILING {
            return Err(too_deep());
        }
        self.deepest = self.deepest.max(depth);
        loop {
            let mut replies = self.tree.replies(parent);
            let Some(first) = replies.next() else { return Ok(()) };
            let is_before = |note: &Note| matches!(note, Note::Before(_));
            let is_introduced = self.has_notes[first] && of_branch(self.notes, first).any(is_before);
            if needs_number || is_introduced || ply.is_multiple_of(2) {
                self.page.move_number(ply / 2 + 1, ply % 2 == 1, None);
            }
            if is_introduced {
                self.comments(first, is_before);
            }
            needs_number = self.annotated_move(first);
            for alternative in replies {
                self.page.open_variation();
                self.comments(alternative, is_before);
                self.page.move_number(ply / 2 + 1, ply % 2 == 1, None);
                let has_comments = self.annotated_move(alternative);
                descend(|| self.replies(alternative, ply + 1, has_comments, depth + 1))?;
                self.page.close_variation();
                needs_number = true;
            }
            (parent, ply) = (first, ply + 1);
        }
    }

    /// Writes a move with its glyphs and the comments after it, and says whether there are such comments.
    fn annotated_move(&mut self, branch: usize) -> bool {
        if let Some(san) = self.tree.branches[branch].san {
            self.page.san(san);
        }
        if !self.has_notes[branch] {
            return false;
        }
        for note in of_branch(self.notes, branch) {
            if let Note::Nag(nag) = note {
                self.page.nag(*nag);
            }
        }
        self.comments(branch, |note| matches!(note, Note::After(_)))
    }

    /// Writes those comments of a branch that are wanted, and says whether there were any.
    fn comments(&mut self, branch: usize, is_wanted: fn(&Note) -> bool) -> bool {
        let mut has_written = false;
        for note in of_branch(self.notes, branch).filter(|note| is_wanted(note)) {
            if let Note::Before(comment) | Note::After(comment) = note {
                self.page.comment(comment.as_str().as_bytes());
                has_written = true;
            }
        }
        has_written
    }
}

fn unreadable(error: Diagnostic) -> Diagnostic {
    let error = error.name_options(|option, _| format!("[[{option}]]"));
    let advice = error.hint().map(|hint| format!(", or {hint}")).unwrap_or_default();
    Diagnostic::new(error.code(), format_args!("the merged tree could not be read back: {}", error.message()))
        .with_option_hint(format_args!("shorten it with [[plies]]{advice}"))
}
