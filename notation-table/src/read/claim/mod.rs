//! Makes a game of a row, and accounts for every cell of it.
//!
//! A cell goes into the game, or is shown to follow from the game, or is kept as a tag, or is an error. Nothing is
//! passed over because of its name.

mod computed;
mod moves;
mod spelling;
mod tags;
mod winner;

use std::borrow::Cow;
use std::rc::Rc;

use notation_core::__private::assemble::with_both_results;
use notation_core::__private::bridge::quoted;
use notation_core::__private::fields::GameField;
use notation_core::{Diagnostic, Game, Line, Movetext, Outcome, Position, Tags};

use super::cell::{Cell, Field};
use super::columns::{Meaning, Role, capitalized};
use super::row::{Context, in_column};
use crate::error::invalid;
use crate::format::Format;

/// The standard's limit on a tag's name.
const MOST_NAME_BYTES: usize = 255;

/// A cell that is not blank, with its column.
struct Claim<'a> {
    name: Cow<'a, str>,
    meaning: Rc<Meaning>,
    cell: Cell<'a>,
}

/// A game whose moves have not been played yet.
pub struct Draft<'a> {
    context: &'a mut Context,
    tags: Tags,
    /// Whether a cell of PGN with tags has said where the game starts.
    has_own_start: bool,
    pub line: Line,
    /// The column that `line` is from.
    line_column: Cow<'a, str>,
    /// The result that ends the moves.
    ending: Outcome,
    escape_lines: Vec<String>,
    /// The cells that should follow from the finished game.
    to_prove: Vec<Claim<'a>>,
}

impl<'a> Draft<'a> {
    pub fn new(fields: Vec<Field<'a>>, context: &'a mut Context) -> Result<Draft<'a>, Diagnostic> {
        let mut claims = Vec::with_capacity(fields.len());
        fields.into_iter().try_for_each(|field| flatten(field, context, &mut claims))?;
        claims.sort_by_key(|claim| claim.meaning.role);
        let (tags, has_own_start, line, line_column, ending, escape_lines, to_prove) = Default::default();
        let mut draft = Draft { context, tags, has_own_start, line, line_column, ending, escape_lines, to_prove };
        for claim in claims {
            match claim.meaning.role {
                Role::Pgn => draft.claim_pgn(claim)?,
                Role::Tag => draft.claim_tag(claim)?,
                Role::OtherTags => draft.claim_other_tags(claim)?,
                Role::Movetext | Role::Moves | Role::UciMoves => draft.claim_moves(claim)?,
                Role::Clocks => draft.claim_clocks(claim)?,
                Role::Evals => draft.claim_evals(claim)?,
                Role::Winner => draft.claim_winner(claim)?,
                Role::Computed => draft.claim_computed(claim)?,
                Role::Origin if is_origin(&claim) => {}
                Role::Origin => draft.keep_claim(&claim)?,
            }
        }
        Ok(draft)
    }

    /// Where the moves start; `None` for a variant that is not played.
    pub fn start(&self) -> Result<Option<Position>, Diagnostic> {
        Ok(Game::from_parts(self.tags.clone(), Movetext::default())?.start_position().cloned())
    }

    /// Plays the moves, and keeps as tags the cells that then do not follow.
    pub fn finish(mut self) -> Result<Game, Diagnostic> {
        let movetext = Movetext::from_line(std::mem::take(&mut self.line), self.ending);
        let mut game = Game::from_parts(std::mem::take(&mut self.tags), movetext)?;
        if ![Outcome::Unknown, game.outcome()].contains(&self.ending) {
            let message = format!("the moves end with {}, but the row's own result counts", self.ending);
            self.context.warn(invalid(message));
            game = with_both_results(game, self.ending);
        }
        self.escape_lines.iter().for_each(|line| game.add_escape_lines(line));
        for claim in computed::not_following(&game, std::mem::take(&mut self.to_prove)) {
            let tag = tags::free_name(game.tags(), &claim.name, &claim.meaning.tag, self.context)?;
            game.set_tag(&tag, &claim.cell.text())?;
        }
        Ok(game)
    }
}

/// Gives each field of a nested object a name of its own: `clock.initial` is `ClockInitial`.
fn flatten<'a>((name, cell): Field<'a>, context: &mut Context, claims: &mut Vec<Claim<'a>>) -> Result<(), Diagnostic> {
    // A tag in `other_tags` may be empty.
    if cell.is_blank() && cell.fields().is_empty() {
        return Ok(());
    }
    if name.len() > MOST_NAME_BYTES {
        return Err(in_column(&name, format_args!("a name has at most {MOST_NAME_BYTES} bytes")));
    }
    let meaning = context.meaning(&name)?;
    if meaning.role != Role::OtherTags && has_moves_within(&cell) {
        let error = invalid(format_args!("{} has a game within it", quoted(&name)));
        return Err(error.with_hint("put each game in a row of its own, or in a list named `games`"));
    }
    if !matches!(cell, Cell::Object(_)) || meaning.role == Role::OtherTags {
        claims.push(Claim { name, meaning, cell });
        return Ok(());
    }
    let (outer, is_player) = (capitalized(&name), matches!(&*meaning.tag, "White" | "Black"));
    cell.into_fields().into_iter().try_for_each(|(inner, cell)| {
        let inner = match &*inner {
            "name" | "username" if is_player => "",
            "rating" if is_player => "Elo",
            other => other,
        };
        flatten((format!("{outer}{}", capitalized(inner)).into(), cell), context, claims)
    })
}

fn has_moves_within(cell: &Cell<'_>) -> bool {
    let are_moves = |(name, cell): &Field<'_>| {
        matches!(&**name, "pgn" | "movetext" | "moves" | "uci_moves") && cell.text().contains(char::is_alphabetic)
    };
    match cell {
        Cell::List(items) => items.iter().any(|item| item.as_str().is_none() && has_moves_within(item)),
        _ => cell.fields().iter().any(|field| are_moves(field) || has_moves_within(&field.1)),
    }
}

/// Whether the cell is a row's number, or in `file` the name of the input that a table was made from.
fn is_origin(claim: &Claim<'_>) -> bool {
    let text = claim.cell.text();
    if claim.meaning.field == Some(GameField::File) {
        return Format::from_path(&*text).is_some()
            || text.ends_with(".zip")
            || matches!(&*text, "<stdin>" | "<bytes>" | "<stream>" | "<frame>" | "<games>");
    }
    text.trim().trim_end_matches(".0").parse::<u32>().is_ok()
}
