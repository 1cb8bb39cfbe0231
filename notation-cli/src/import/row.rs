//! A flat row as a game: what each column stands for.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeSet;
use std::str::FromStr;

use notation_core::{Diagnostic, Game, Movetext, Node, Severity, Tags, is_unknown, known_tags, same_name, tag_name};

use super::bad_value;
use super::typed::respelled;
use crate::columns::{BuiltIn, Field, Kind};

/// What is worth saying about rows that were read.
#[derive(Default)]
pub struct Remarks {
    /// The computed columns that no game can hold.
    pub left_out: BTreeSet<String>,
    /// The current row's values that do not fit their columns.
    pub misfits: Vec<Diagnostic>,
}

pub enum Role {
    Tag(String, Kind),
    Computed(Field),
    /// A column with no name, such as the index that pandas writes.
    Unnamed,
}

impl Role {
    pub fn of(name: &str) -> Result<Role, Diagnostic> {
        let name = &*joined_words(name.trim());
        let (tag, kind) = match BuiltIn::find(name) {
            None if name.is_empty() => return Ok(Role::Unnamed),
            None => (tag_name(name.strip_prefix("tag:").unwrap_or(name)), Kind::Text),
            Some(column) if column.field.is_tag() => (column.tags[0].into(), column.kind),
            Some(BuiltIn { name: "san" | "uci", .. }) => {
                let fault = bad_value(format_args!("`{name}` is a column of moves, and a row must be a whole game"));
                return Err(fault.with_hint("give the moves as `moves`, `uci_moves` or `movetext`"));
            }
            Some(BuiltIn { field: Field::Move(_), .. }) => (tag_name(name), Kind::Text),
            Some(column) => return Ok(Role::Computed(column.field)),
        };
        Tags::new().set(&tag, "")?;
        Ok(Role::Tag(tag.into_owned(), kind))
    }
}

/// `WhiteTitle` for `White Title` or `white title`.
fn joined_words(name: &str) -> Cow<'_, str> {
    if !name.contains(' ') {
        return name.into();
    }
    let joined: String = name.split_whitespace().map(tag_name).collect();
    let known = known_tags().iter().find(|known| same_name(known, &joined));
    known.map_or(joined.into(), |&known| known.into())
}

/// The moves come from `movetext`, else from `moves` or `uci_moves` with `clocks` and `evals`.
pub fn to_game<'a>(
    cells: impl Iterator<Item = Result<(&'a str, impl Borrow<Role>, &'a str), Diagnostic>>,
    remarks: &mut Remarks,
) -> Result<Game, Diagnostic> {
    let (mut tags, mut computed) = (Tags::new(), Vec::new());
    for cell in cells {
        let (name, role, cell) = cell?;
        match *role.borrow() {
            Role::Tag(ref tag, kind) => {
                let value = respelled(cell, kind).unwrap_or_else(|reason| {
                    let misfit = in_column(name, format_args!("{reason}; it is written as it stands"));
                    remarks.misfits.push(misfit.with_severity(Severity::Warning));
                    Some(cell.into())
                });
                value.map(|value| tags.set(tag, &value)).transpose()?;
            }
            Role::Computed(Field::OtherTags) => {
                let others: Tags = serde_json::from_str(cell).map_err(|fault| in_column(name, fault))?;
                others.iter().try_for_each(|(name, value)| tags.set(name, value))?;
            }
            Role::Computed(
                field @ (Field::Movetext | Field::Moves | Field::UciMoves | Field::Clocks | Field::Evals),
            ) => {
                computed.push((field, name, cell));
            }
            // These only number the rows.
            Role::Computed(Field::Game | Field::File | Field::Line) | Role::Unnamed => {}
            Role::Computed(_) if remarks.left_out.contains(name) => {}
            Role::Computed(_) => _ = remarks.left_out.insert(name.to_owned()),
        }
    }
    let find = |field| computed.iter().copied().find(|cell| cell.0 == field);
    let (field, name, text) = [Field::Movetext, Field::Moves, Field::UciMoves].into_iter().find_map(find).unwrap_or((
        Field::Moves,
        "moves",
        "",
    ));
    let movetext: Movetext = text
        .parse()
        .map_err(|fault: Diagnostic| Diagnostic::new(fault.code(), format_args!("in `{name}`: {}", fault.message())))?;
    let (outcome, mut line) = (movetext.outcome(), movetext.into_line());
    if field != Field::Movetext {
        if let Some((_, name, cell)) = find(Field::Clocks) {
            annotate(line.nodes_mut(), name, cell, Node::set_clock)?;
        }
        if let Some((_, name, cell)) = find(Field::Evals) {
            annotate(line.nodes_mut(), name, cell, Node::set_eval)?;
        }
    }
    Game::from_parts(tags, Movetext::from_line(line, outcome))
}

fn annotate<T: FromStr<Err: std::fmt::Display>>(
    nodes: &mut [Node],
    name: &str,
    cell: &str,
    set: impl Fn(&mut Node, T),
) -> Result<(), Diagnostic> {
    let (count, plies) = (cell.split_whitespace().count(), nodes.len());
    if count != plies && count > 0 {
        return Err(in_column(name, format_args!("each ply needs one value: found {count}, expected {plies}")));
    }
    for (node, text) in nodes.iter_mut().zip(cell.split_whitespace()).filter(|(_, text)| !is_unknown(text)) {
        set(node, text.parse().map_err(|fault| in_column(name, fault))?);
    }
    Ok(())
}

fn in_column(name: &str, fault: impl std::fmt::Display) -> Diagnostic {
    bad_value(format_args!("in `{name}`: {fault}"))
}
