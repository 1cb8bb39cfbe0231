//! What a column stands for in a game, by its name.

use std::borrow::Cow;

use notation_core::{Diagnostic, Tags, known_tags, same_name, tag_name};
use notation_serde::__assemble::ListField;

use super::row::bad_value;
use super::spelling::Spelling;

pub enum Role {
    Tag(String, Spelling),
    OtherTags,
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
        let is_any = |names: &str| names.split(' ').any(|known| same_name(known, name));
        let lists = [
            ("moves", ListField::Moves),
            ("uci_moves", ListField::UciMoves),
            ("clocks", ListField::Clocks),
            ("evals", ListField::Evals),
        ];
        if let Some(&(_, field)) = lists.iter().find(|(known, _)| is_any(known)) {
            return Ok(Role::List(field));
        }
        let (tag, spelling) = match TAGS.iter().find(|(names, _)| is_any(names)) {
            Some(&(_, spelling)) => (tag_name(&name.to_lowercase()).into_owned(), spelling),
            None if name.is_empty() || is_any("game file line") => return Ok(Role::RowNumber),
            None if is_any("other_tags") => return Ok(Role::OtherTags),
            None if is_any("movetext") => return Ok(Role::Movetext),
            None if is_any(COMPUTED) => return Ok(Role::Computed),
            None if is_any("san uci") => {
                let error = bad_value(format_args!("`{name}` is a column of moves, and a row must be a whole game"));
                return Err(error.with_hint("give the moves as `moves`, `uci_moves` or `movetext`"));
            }
            None => (tag_name(name.strip_prefix("tag:").unwrap_or(name)).into_owned(), Spelling::Text),
        };
        Tags::new().set(&tag, "")?;
        Ok(Role::Tag(tag, spelling))
    }
}

const TAGS: [(&str, Spelling); 5] = [
    ("event site round white black time_control", Spelling::Text),
    (
        "white_elo black_elo white_rating_diff black_rating_diff white_fide_id black_fide_id ply_count",
        Spelling::Integer,
    ),
    ("date utc_date event_date end_date", Spelling::Date),
    ("eco", Spelling::Eco),
    ("result", Spelling::Outcome),
];
const COMPUTED: &str =
    "year speed winner min_elo max_elo elo_diff plies has_clocks has_evals fens final_fen ending book_eco book_name";
const OTHERS: &str = "game file line other_tags movetext moves uci_moves clocks evals ply side san uci fen_before \
    fen_after piece capture check clock time_spent eval_cp eval_mate nags comment";

/// Whether it names a built-in column or a usual tag, or says that it is a tag's.
pub fn is_known(name: &str) -> bool {
    let mut names = COMPUTED.split(' ').chain(OTHERS.split(' ')).chain(known_tags().iter().copied());
    name.starts_with("tag:") || names.any(|known| same_name(known, name))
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
