//! What a column stands for in a game, by its name.

use notation_core::__private::fields::GameField;
use notation_core::{Diagnostic, Tags, known_tags, same_name, tag_name};

use crate::columns::{BuiltIn, ColumnId, ColumnSet, ColumnType, Per};
use crate::error::invalid;

const PGN: &str = "pgn";

/// Whether a column of this name shows that a table is about games.
pub fn is_known(name: &str) -> bool {
    let name = name.replace(' ', "");
    // A table of ratings or standings has a `player` too.
    let is_of_players = BuiltIn::find(&name).is_some_and(|column| column.per() == Per::Player);
    ColumnSet::is_known(&name) && !is_of_players || same_name(&name, PGN)
}

/// The cells of a row are claimed in this order, so an earlier role wins where two disagree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A whole game as PGN, or only its movetext.
    Pgn,
    Tag,
    OtherTags,
    Movetext,
    Moves,
    UciMoves,
    Clocks,
    Evals,
    /// It stands in for the result.
    Winner,
    /// It should follow from the other columns, as `plies` does.
    Computed,
    /// It tells where the row came from, as `game` and `file` do, or the index that pandas writes.
    Origin,
}

pub struct Meaning {
    pub role: Role,
    /// The tag that the column stands for, or that keeps a value which has no other place.
    pub tag: String,
    pub column_type: ColumnType,
    pub field: Option<GameField>,
}

impl Meaning {
    pub fn of(name: &str) -> Result<Meaning, Diagnostic> {
        let plain = |role, tag: &str| Meaning { role, tag: tag.into(), column_type: ColumnType::Text, field: None };
        let joined = joined_words(name.trim());
        let name = joined.as_str();
        if name.is_empty() || name.starts_with("__index_level_") || name.starts_with("Unnamed:") {
            return Ok(plain(Role::Origin, "Unnamed"));
        }
        // Arrow and Parquet have no type for `1993.??.??`, so a second column holds each date's text.
        let dated = name.strip_suffix("_text").and_then(BuiltIn::find);
        let column = dated.filter(|column| column.column_type == ColumnType::Date).or_else(|| BuiltIn::find(name));
        let spelled = in_ascii(name.strip_prefix("tag:").unwrap_or(name));
        let tag = tag_name(&spelled);
        Tags::new().set(&tag, "")?;
        let Some(column) = column else {
            return Ok(plain(if same_name(name, PGN) { Role::Pgn } else { Role::Tag }, &tag));
        };
        let field = if let ColumnId::Game(field) = column.id { Some(field) } else { None };
        let role = match (column.id, field) {
            (id, _) if id.is_tag() => {
                return Ok(Meaning { column_type: column.column_type, ..plain(Role::Tag, column.tags[0]) });
            }
            (_, Some(GameField::BestMoves | GameField::AvoidMoves)) => return Ok(plain(Role::Tag, column.tags[0])),
            (ColumnId::OtherTags, _) => Role::OtherTags,
            (ColumnId::Movetext, _) => Role::Movetext,
            (_, Some(GameField::Moves)) => Role::Moves,
            (_, Some(GameField::UciMoves)) => Role::UciMoves,
            (_, Some(GameField::Clocks)) => Role::Clocks,
            (_, Some(GameField::Evals)) => Role::Evals,
            (_, Some(GameField::Winner)) => Role::Winner,
            (_, Some(GameField::Game | GameField::File | GameField::Line)) => Role::Origin,
            (ColumnId::Move(_), _) if matches!(column.name, "san" | "uci") => {
                let error = invalid(format_args!("`{name}` is a column of moves, and a row must be a whole game"));
                return Err(error.with_hint("give the moves as `moves`, `uci_moves` or `movetext`"));
            }
            // In a table of games, a name such as `comment` can only be a tag.
            (ColumnId::Move(_) | ColumnId::OfPlayer(_), _) | (_, Some(GameField::Month)) => Role::Tag,
            // These follow from a reference or a search, and not from the row.
            (ColumnId::Novelty(_) | ColumnId::MatchPly, _) => Role::Tag,
            _ => Role::Computed,
        };
        Ok(Meaning { field, ..plain(role, &tag) })
    }
}

/// `WhiteTitle` for `White Title` or `white (title)`.
fn joined_words(name: &str) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && !"_+#=:-.".contains(c);
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '_');
    if !name.contains(is_gap) {
        return name.into();
    }
    let joined: String = name.split(is_gap).map(tag_name).collect();
    known_tags().iter().find(|known| same_name(known, &joined)).map_or(joined, |&known| known.into())
}

/// A tag's name is ASCII, so another letter is written as its number: `Größe` is `Gr_F6_DFe`.
fn in_ascii(name: &str) -> String {
    let prefix = if name.starts_with(|c: char| !c.is_ascii()) { "Column" } else { "" };
    let spell = |c: char| if c.is_ascii() { c.to_string() } else { format!("_{:X}", u32::from(c)) };
    [prefix.to_owned()].into_iter().chain(name.chars().map(spell)).collect()
}

/// `LastMoveAt` for `lastMoveAt` or `last_move_at`.
pub fn capitalized(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).map(str::chars);
    words
        .flat_map(|mut letters| letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters))
        .collect()
}
