//! A game's moves, comments, variations and diagrams, laid out as in a book.

use std::fmt::{self, Write};

use super::comments::{Notes, has_diagram_mark, prose};
use super::glyphs::{asks_for_diagram, is_prefix};
use super::heading::result;
use super::options::PageOptions;
use super::solving::Solver;
use super::state::{write_changes, write_check_and_hand, write_fen_change};
use crate::chess::{Color, Variant};
use crate::diagram::{Diagram, Embedded};
use crate::game::{Comment, Game, Line, Node, Step, Walk};
use crate::stack::descend;
use crate::text::append_number;

/// Deeper variations go in brackets: indenting them would leave no room, and browsers limit how deep elements nest.
const MOST_INDENTS: usize = 7;
/// A variation within a variation goes in brackets if it is alone, has no others, and has at most this many plies.
const SHORT_VARIATION: usize = 6;
/// The least plies between the diagrams that we add at comments and variations.
const DIAGRAM_SPACING: usize = 16;

/// Writes moves as `b` elements. The script numbers them from 1 in that order, with 0 for the start; a move follows
/// the one before it unless its `data-after` names another.
pub(super) struct MoveList<'a> {
    game: &'a Game,
    options: &'a PageOptions,
    viewer: Color,
    out: &'a mut String,
    notes: &'a mut Notes,
    /// Only for a solution.
    solver: Option<Solver>,
    steps: Option<Walk<'a>>,
    written: usize,
    /// The move that is being written, after its number.
    numbered_move: Vec<u8>,
    fen: Vec<u8>,
    /// Whether diagrams are added at notes, because the author has asked for none.
    adds_diagrams: bool,
    plies_since_diagram: usize,
    /// The position at the end of the main line, until it is drawn.
    final_diagram: Option<String>,
}

impl<'a> MoveList<'a> {
    pub fn new(
        game: &'a Game,
        options: &'a PageOptions,
        viewer: Color,
        notes: &'a mut Notes,
        out: &'a mut String,
    ) -> MoveList<'a> {
        MoveList {
            game,
            options,
            viewer,
            out,
            notes,
            solver: None,
            steps: game.walk().ok(),
            written: 0,
            numbered_move: Vec::new(),
            fen: Vec::new(),
            adds_diagrams: false,
            plies_since_diagram: 0,
            final_diagram: None,
        }
    }

    /// All of the game after its opening comments, and its last position.
    pub fn write_game(mut self) -> fmt::Result {
        self.adds_diagrams = !has_diagrams(self.game.movetext().line());
        self.main_line()?;
        self.out.extend(self.final_diagram);
        Ok(())
    }

    /// The same, with only the diagrams that the author asked for.
    pub fn write_solution(mut self, solver: Solver) -> fmt::Result {
        self.solver = Some(solver);
        self.main_line()
    }

    fn main_line(&mut self) -> fmt::Result {
        let movetext = self.game.movetext();
        self.line(movetext.line(), movetext.first_ply(), 0, 0)?;
        self.out.push_str(&result(self.game));
        self.notes.write(movetext.line().comments_after(), true, self.out).map(drop)
    }

    /// `after` is the number of the move that the line's first follows.
    fn line(&mut self, line: &Line, first_ply: u64, mut after: usize, depth: usize) -> fmt::Result {
        let mut needs_number = true;
        for (index, (node, ply)) in line.nodes().iter().zip(first_ply..).enumerate() {
            let is_last = depth == 0 && index + 1 == line.nodes().len();
            let opens = (depth > 0 && index == 0).then_some(line);
            needs_number = self.node(node, MoveContext { ply, after, depth, needs_number, is_last, opens })?;
            let this = self.written;
            for variation in node.variations() {
                let is_short = variation.nodes().len() <= SHORT_VARIATION
                    && node.variations().len() == 1
                    && variation.nodes().iter().all(|node| node.variations().is_empty());
                let is_bracketed = depth >= MOST_INDENTS || depth > 0 && is_short;
                self.out.push_str(if is_bracketed { "(" } else { "<div class=\"variation\">" });
                self.notes.write(variation.comments(), false, self.out)?;
                descend(|| self.line(variation, ply, after, depth + 1))?;
                self.out.truncate(self.out.trim_end().len());
                self.out.push_str(if is_bracketed { ") " } else { "</div>\n" });
                self.notes.write(variation.comments_after(), depth == 0, self.out)?;
                needs_number = true;
            }
            after = this;
        }
        Ok(())
    }

    /// A move with its diagram and comments. Says whether any follow it, so that the next move needs its number.
    // Kept out of the frames of the recursion.
    #[inline(never)]
    fn node(&mut self, node: &Node, place: MoveContext<'_>) -> Result<bool, fmt::Error> {
        let (step, is_main) = (self.steps.as_mut().and_then(Walk::next), place.depth == 0);
        let is_introduced = self.notes.write(node.comments_before(), is_main, self.out)?;
        let is_black = place.ply % 2 == 1;
        self.numbered_move.clear();
        append_number(&mut self.numbered_move, place.ply / 2 + 1);
        self.numbered_move.extend_from_slice(if is_black { "…" } else { "." }.as_bytes());
        let shown_from = if !is_black || place.needs_number || is_introduced { 0 } else { self.numbered_move.len() };
        let played = step.as_ref().map(|step| (step.before(), step.played()));
        self.options.move_style.append_to(node.san(), played, self.options.piece_style, &mut self.numbered_move);

        if let Some(step) = step.as_ref().filter(|_| place.opens.is_some() || !node.comments_before().is_empty()) {
            self.marks_before(step, place);
        }
        self.out.push_str("<b");
        if let Some(step) = &step {
            self.attributes(step, place)?;
        }
        self.out.push('>');
        self.written += 1;
        self.glyphs(node, true)?;
        self.out.push_str(str::from_utf8(&self.numbered_move[shown_from..]).map_err(|_| fmt::Error)?);
        self.glyphs(node, false)?;
        self.out.push_str("</b> ");

        self.plies_since_diagram += usize::from(is_main);
        let is_due = is_main && self.adds_diagrams && self.plies_since_diagram >= DIAGRAM_SPACING;
        let has_notes = || !node.variations().is_empty() || node.comments().iter().any(|text| !prose(text).is_empty());
        let is_drawn = step.is_some() && (wants_diagram(node) || is_due && has_notes());
        if let Some(step) = step.as_ref().filter(|_| is_drawn || place.is_last) {
            let figure = self.figure(step, &format!("After {}", String::from_utf8_lossy(&self.numbered_move)));
            if is_drawn {
                self.out.push_str(&figure);
                self.plies_since_diagram *= usize::from(!is_main);
            } else {
                self.final_diagram = Some(figure);
            }
        }
        Ok(self.notes.write(node.comments(), is_main, self.out)? || is_drawn)
    }

    /// A diagram for the arrows and marked squares that stand before a move. The script shows them at the move too.
    fn marks_before(&mut self, step: &Step<'_>, place: MoveContext<'_>) {
        let comments: &[Comment] = place.opens.map_or(&[], Line::comments);
        let diagram = Diagram::new(step.before()).marked_by(comments).marked_by(step.node().comments_before());
        if diagram.has_marks() {
            let moves = format_args!("{} {}", place.after, self.written + 1);
            let caption = format!("Before {}", String::from_utf8_lossy(&self.numbered_move));
            self.out.push_str(&figure(&diagram.seen_by(self.viewer), moves, &caption));
        }
    }

    fn attributes(&mut self, step: &Step<'_>, MoveContext { after, opens, .. }: MoveContext<'_>) -> fmt::Result {
        write_changes(step.before().board(), Some(step.played()), step.after().board(), self.out)?;
        write_check_and_hand(step.after(), self.out)?;
        write_fen_change(step.before(), step.after(), &mut self.fen, self.out);
        if let Some(solver) = self.solver {
            solver.write_attributes(step, opens.is_some(), self.out)?;
        }
        if after != self.written {
            write!(self.out, r#" data-after="{after}""#)?;
        }
        if has_comments(step.node()) || step.after().variant() == Variant::ThreeCheck {
            self.title(step)?;
        }
        Ok(())
    }

    /// What a pointer on the move shows: the evaluation, the clock, and the checks of Three-check.
    fn title(&mut self, step: &Step<'_>) -> fmt::Result {
        let (start, mut joints) = (self.out.len(), [r#" title=""#, ", ", ", "].into_iter());
        let mut note = |text: fmt::Arguments<'_>| {
            self.out.extend(joints.next());
            self.out.write_fmt(text)
        };
        match step.node().eval().map(|eval| (eval.mate(), eval.centipawns().unwrap_or(0))) {
            Some((Some(moves), _)) => {
                note(format_args!("{} mates in {}", if moves < 0 { "Black" } else { "White" }, moves.unsigned_abs()))?;
            }
            Some((None, centipawns)) => {
                let (sign, size) = (if centipawns < 0 { '-' } else { '+' }, centipawns.unsigned_abs());
                note(format_args!("evaluation {sign}{}.{:02}", size / 100, size % 100))?;
            }
            None => {}
        }
        step.node().clock().map_or(Ok(()), |clock| note(format_args!("clock {clock}")))?;
        checks_given(step).map_or(Ok(()), |checks| note(format_args!("{checks}")))?;
        if self.out.len() > start { self.out.write_char('"') } else { Ok(()) }
    }

    #[inline]
    fn glyphs(&mut self, node: &Node, before_move: bool) -> fmt::Result {
        if node.nags().is_empty() {
            return Ok(());
        }
        let mut nags: Vec<_> = node.nags().iter().copied().filter(|&nag| is_prefix(nag) == before_move).collect();
        // `!` and `?` belong to the move itself, and so come first.
        nags.sort_by_key(|nag| nag.number() > 6);
        nags.into_iter().try_for_each(|nag| self.notes.legend.write_glyph(nag, self.out))
    }

    fn figure(&self, step: &Step<'_>, caption: &str) -> String {
        let diagram = Diagram::after(step).seen_by(self.viewer);
        let checks = checks_given(step).map(|checks| format!(", {checks}")).unwrap_or_default();
        figure(&diagram, self.written, &format!("{caption}{checks}"))
    }
}

/// Where a move stands.
#[derive(Clone, Copy)]
struct MoveContext<'a> {
    ply: u64,
    after: usize,
    depth: usize,
    needs_number: bool,
    /// Whether it ends the main line.
    is_last: bool,
    /// The variation whose first move it is.
    opens: Option<&'a Line>,
}

/// The script shows a diagram's marks at the moves with these numbers.
pub(super) fn figure(diagram: &Diagram, moves: impl fmt::Display, caption: &str) -> String {
    format!("<figure data-move=\"{moves}\">{}<figcaption>{caption}</figcaption></figure>\n", Embedded(diagram))
}

fn checks_given(step: &Step<'_>) -> Option<String> {
    let [white, black] = Color::ALL.map(|color| step.after().checks_given(color));
    (step.after().variant() == Variant::ThreeCheck).then(|| format!("checks {white}–{black}"))
}

/// Whether a comment may follow the move, or one of its variations.
fn has_comments(node: &Node) -> bool {
    !node.comments().is_empty() || !node.variations().is_empty()
}

#[inline]
fn wants_diagram(node: &Node) -> bool {
    let may_have_marks = |comment: &Comment| ["cal", "csl"].iter().any(|name| comment.as_str().contains(name));
    let has_marks = || {
        node.comments_after_move().any(may_have_marks) && (!node.arrows().is_empty() || !node.highlights().is_empty())
    };
    node.nags().iter().copied().any(asks_for_diagram)
        || has_comments(node) && (has_diagram_mark(node.comments()) || has_marks())
}

fn has_diagrams(line: &Line) -> bool {
    line.nodes().iter().any(wants_diagram)
}
