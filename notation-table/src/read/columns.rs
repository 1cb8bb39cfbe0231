//! What a column stands for in a game, by its name.

use std::borrow::Cow;

use notation_core::__assemble::ListField;
use notation_core::__fields::GameField;
use notation_core::{Diagnostic, Tags, known_tags, same_name, tag_name};

use crate::columns::{BuiltIn, ColumnId, ColumnSet, ColumnType};
use crate::error::invalid;

const PGN: &str = "pgn";

/// Whether a column of this name shows that a table is about games.
pub fn is_known(name: &str) -> bool {
    let name = name.replace(' ', "");
    ColumnSet::is_known(&name) || same_name(&name, PGN)
}

pub enum Role {
    Tag(String, ColumnType),
    OtherTags,
    /// A whole game as PGN, or only its movetext.
    Pgn,
    /// It stands in for the result.
    Winner,
    Movetext,
    List(ListField),
    /// It follows from other columns, and a game has no place for it.
    Computed,
    /// It only tells rows apart, as `game` does, or the unnamed index that pandas writes.
    RowNumber,
}

impl Role {
    pub fn of(name: &str) -> Result<Role, Diagnostic> {
        let name = &*joined_words(name.trim());
        if same_name(name, PGN) {
            return Ok(Role::Pgn);
        }
        let Some(column) = BuiltIn::find(name) else {
            return if name.is_empty() { Ok(Role::RowNumber) } else { Role::text_tag(name) };
        };
        Ok(match column.id {
            id if id.is_tag() => Role::Tag(column.tags[0].into(), column.column_type),
            ColumnId::Game(GameField::BestMoves) | ColumnId::Game(GameField::AvoidMoves) => {
                Role::Tag(column.tags[0].into(), ColumnType::Text)
            }
            _ if column.name == "winner" => Role::Winner,
            ColumnId::OtherTags => Role::OtherTags,
            ColumnId::Movetext => Role::Movetext,
            ColumnId::Game(GameField::Moves) => Role::List(ListField::Moves),
            ColumnId::Game(GameField::UciMoves) => Role::List(ListField::UciMoves),
            ColumnId::Game(GameField::Clocks) => Role::List(ListField::Clocks),
            ColumnId::Game(GameField::Evals) => Role::List(ListField::Evals),
            ColumnId::Game(GameField::Game) | ColumnId::Game(GameField::File) | ColumnId::Game(GameField::Line) => {
                Role::RowNumber
            }
            ColumnId::Move(_) if matches!(column.name, "san" | "uci") => {
                let error = invalid(format_args!("`{name}` is a column of moves, and a row must be a whole game"));
                return Err(error.with_hint("give the moves as `moves`, `uci_moves` or `movetext`"));
            }
            // In a table of games, a name such as `comment` can only be a tag.
            ColumnId::Move(_) => Role::text_tag(name)?,
            _ => Role::Computed,
        })
    }

    fn text_tag(name: &str) -> Result<Role, Diagnostic> {
        let tag = tag_name(name.strip_prefix("tag:").unwrap_or(name));
        Tags::new().set(&tag, "")?;
        Ok(Role::Tag(tag.into_owned(), ColumnType::Text))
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
