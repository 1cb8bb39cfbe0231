//! One row of any format, and how its cells become a game.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeSet;
use std::fmt::Display;

use notation_core::__assemble::{AssemblyError, GameFields, ListField};
use notation_core::__bridge::in_file;
use notation_core::{Diagnostic, Game, Severity, Tags};

use super::columns::Role;
use super::pgn_cell::read_pgn;
use super::spelling::respelled;
use super::winner::apply_winner;
use crate::error::invalid;

/// Where a row is in its input.
#[derive(Clone, Copy)]
pub enum Place {
    Line(u64),
    /// The row's number, from 1, in a format that has no lines.
    #[cfg(feature = "parquet")]
    Row(u64),
}

/// A row that is cut from the input, but not yet parsed.
pub struct RawRow<C> {
    pub content: Result<C, Diagnostic>,
    pub place: Place,
    pub bytes: usize,
}

impl<C> RawRow<C> {
    /// An error in place of a row, or a warning between rows.
    pub fn diagnostic(diagnostic: Diagnostic, line: u64) -> RawRow<C> {
        RawRow { content: Err(diagnostic), place: Place::Line(line), bytes: 0 }
    }

    pub fn map<T>(self, wrap: impl FnOnce(C) -> T) -> RawRow<T> {
        RawRow { content: self.content.map(wrap), place: self.place, bytes: self.bytes }
    }
}

/// What to tell the user about rows that did give games.
#[derive(Default)]
pub struct Remarks {
    /// The computed columns that no game can hold.
    pub left_out: BTreeSet<String>,
    /// The warnings about the current row.
    pub warnings: Vec<Diagnostic>,
}

impl Remarks {
    pub fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning.with_severity(Severity::Warning));
    }
}

/// A value that is not null.
pub enum Cell<'a> {
    Text(Cow<'a, str>),
    List(Vec<Option<Cow<'a, str>>>),
}

impl Cell<'_> {
    /// The value as CSV would have it.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Cell::Text(text) => Cow::Borrowed(text),
            Cell::List(items) => {
                items.iter().map(|item| item.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" ").into()
            }
        }
    }

    fn is_blank(&self) -> bool {
        match self {
            Cell::Text(text) => text.trim().is_empty(),
            Cell::List(items) => items.is_empty(),
        }
    }
}

/// Each cell comes with the name and the role of its column.
pub fn to_game<'a>(
    cells: impl Iterator<Item = Result<(&'a str, impl Borrow<Role>, Cell<'a>), Diagnostic>>,
    remarks: &mut Remarks,
) -> Result<Game, Diagnostic> {
    let (mut game, mut movetext, mut lists) = (GameFields::default(), None, Vec::new());
    let cells = cells.collect::<Result<Vec<_>, _>>()?;
    let pgn = cells.iter().find(|(_, role, cell)| matches!(role.borrow(), Role::Pgn) && !cell.is_blank());
    let pgn =
        pgn.map(|(name, _, cell)| read_pgn(name, &cell.text(), &mut game, remarks)).transpose()?.unwrap_or_default();
    let mut winner = None;
    for (name, role, cell) in cells {
        match *role.borrow() {
            Role::Tag(ref tag, _) if tag == "Result" && pgn.has_other_result(&cell.text()) => {
                remarks.warn(in_column(name, "the result in the PGN is another, and is the one that is written"));
            }
            Role::Tag(ref tag, _) if pgn.overrules(tag) => {}
            Role::Movetext | Role::List(ListField::Moves | ListField::UciMoves) if pgn.has_moves => {}
            Role::Winner => winner = Some((name, cell)),
            Role::Tag(ref tag, column_type) => {
                let text = cell.text();
                let value = respelled(&text, column_type).unwrap_or_else(|reason| {
                    remarks.warn(in_column(name, format_args!("{reason}; it is written as it stands")));
                    Some(Cow::Borrowed(&text))
                });
                value.map(|value| game.set_tag(tag, &value)).transpose()?;
            }
            Role::OtherTags => {
                let others: Tags = serde_json::from_str(&cell.text()).map_err(|error| in_column(name, error))?;
                let mut kept = others.iter().filter(|(name, _)| !pgn.overrules(name));
                kept.try_for_each(|(name, value)| game.set_other_tag(name, value))?;
            }
            Role::Movetext | Role::List(_) if cell.is_blank() => {}
            Role::Movetext => _ = movetext.get_or_insert((name, cell)),
            Role::List(field) if lists.iter().any(|(taken, _, _)| *taken == field) => {}
            Role::List(field) => lists.push((field, name, cell)),
            Role::Computed if remarks.left_out.contains(name) => {}
            Role::Computed => _ = remarks.left_out.insert(name.to_owned()),
            Role::RowNumber | Role::Pgn => {}
        }
    }
    // A table repeats its moves in several columns, and someone who edits one leaves the others stale.
    if let Some((name, cell)) = movetext {
        game.set_movetext(&cell.text()).map_err(|error| from_column(name, &error))?;
        lists.clear();
    } else if lists.iter().any(|(field, _, _)| *field == ListField::Moves) {
        lists.retain(|(field, _, _)| *field != ListField::UciMoves);
    }
    for (field, name, cell) in lists {
        let set = match cell {
            Cell::Text(text) => game.set_joined_list(field, &text),
            Cell::List(items) => game.set_list(field, &items),
        };
        set.map_err(|error| from_column(name, &error))?;
    }
    if let Some(ending) = game.overruled_result() {
        remarks.warn(invalid(format_args!("the moves end with {ending}, but the row's own result is written")));
    }
    let mut game = game.into_game().map_err(|AssemblyError { field, cause }| match field {
        Some(field) => from_column(field, &cause),
        None => cause,
    })?;
    if let Some((name, cell)) = winner {
        apply_winner(name, cell.text().trim(), &mut game, remarks)?;
    }
    Ok(game)
}

/// An error of the core, without its place in the cell.
pub fn from_column(name: &str, error: &Diagnostic) -> Diagnostic {
    Diagnostic::new(error.code(), format_args!("in `{name}`: {}", error.message()))
}

pub fn in_column(name: &str, cause: impl Display) -> Diagnostic {
    invalid(format_args!("in `{name}`: {cause}"))
}

/// Adds the input's name, and the place of the row if it is about one.
pub fn in_input(diagnostic: Diagnostic, name: Option<&str>, place: Option<Place>) -> Diagnostic {
    let diagnostic = in_file(diagnostic, name);
    match place {
        None => diagnostic,
        #[cfg(feature = "parquet")]
        Some(Place::Row(row)) => notation_core::__bridge::in_game(diagnostic, row),
        Some(Place::Line(line)) => notation_core::__bridge::at_line(diagnostic, line),
    }
}
