//! Turns names into columns, and adds up the tags and the work that they need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notation_core::search::{OpeningBook, Repertoire, Search};
use notation_core::{Diagnostic, EnPassant, Tags, known_tags, same_name};

use super::{BuiltIn, Column, ColumnId, ColumnType, Per, Work};
use crate::error::invalid;
use crate::openings::{find_openings, no_book, with_origin};
use crate::reference::Reference;
use crate::text::{clip, nearest};

const MAX_SUGGESTIONS: usize = 4;

/// Every column that a query tests or gives.
#[derive(Clone, Default)]
pub struct ColumnSet {
    /// A tag's slot is its place here.
    pub(super) tags: Vec<String>,
    /// The tags that the output holds, which `other_tags` leaves out.
    pub(super) taken: Vec<String>,
    pub(super) condition_needs: Work,
    /// The work of those conditions that play no moves.
    pub(super) parsed_condition_needs: Work,
    pub(super) output_needs: Work,
    pub(super) book: Option<Arc<OpeningBook>>,
    pub(super) outputs: Vec<Column>,
    pub repertoire: Option<Arc<Repertoire>>,
    pub reference: Option<Arc<Reference>>,
    pub search: Option<Arc<Search>>,
    pub en_passant: EnPassant,
    /// The rows that names are looked up for, since `side` is a column of moves and one of players.
    pub per: Per,
    pub(super) until_error: bool,
    watched: Vec<Column>,
    shares_line: bool,
    /// Whether a column needs more of a game than some of its tags.
    reads_beyond_tags: bool,
    /// Where `book` is from, if none was given and a column needed one.
    found_book: Option<PathBuf>,
}

impl ColumnSet {
    pub fn new(book: Option<Arc<OpeningBook>>) -> ColumnSet {
        ColumnSet { book, ..ColumnSet::default() }
    }

    /// The book that was given. One that was only found serves the columns that asked for it, and nothing else.
    pub fn book(&self) -> Option<Arc<OpeningBook>> {
        self.book.clone().filter(|_| self.found_book.is_none())
    }

    /// The tags that the columns read, if they read nothing else.
    pub fn tags_alone(&self) -> Option<&[String]> {
        (!self.reads_beyond_tags).then_some(&self.tags)
    }

    pub fn found_book(&self) -> Option<&Path> {
        self.found_book.as_deref()
    }

    /// A column that selects games or moves.
    pub fn condition(&mut self, name: &str) -> Result<Column, Diagnostic> {
        let column = self.resolve(name)?;
        self.condition_needs = self.condition_needs.and(column.main_line_needs());
        if !column.needs.covers(Work::REPLAY) {
            self.parsed_condition_needs = self.parsed_condition_needs.and(column.needs);
        }
        Ok(column)
    }

    /// A column that is read from the selected games.
    pub fn output(&mut self, name: &str) -> Result<Column, Diagnostic> {
        let column = self.resolve(name)?;
        self.output_needs = self.output_needs.and(column.main_line_needs());
        if self.shares_line {
            self.condition_needs = self.condition_needs.and(self.output_needs);
        }
        if column.id.is_tag() {
            self.taken.push(self.tags[column.slots[0]].clone());
        }
        self.outputs.push(column.clone());
        Ok(column)
    }

    /// Makes the conditions read all that the output needs, so that a game whose moves are picked is played once.
    pub fn share_line_with_output(&mut self) {
        self.shares_line = true;
    }

    /// Makes a broken game end before its error. Every condition then plays the moves, so that all find the same end.
    pub fn read_until_error(&mut self) {
        self.until_error = true;
        self.parsed_condition_needs = self.parsed_condition_needs.and(Work::REPLAY);
    }

    /// Replays the selected games, whatever their columns.
    pub fn replay_output(&mut self) {
        self.output_needs = self.output_needs.and(Work::REPLAY);
    }

    /// Asks for a warning if no game has this column's tag.
    pub fn watch(&mut self, column: &Column) {
        if matches!(column.id, ColumnId::Tag | ColumnId::Rating | ColumnId::Id)
            && self.watched_slots().all(|slot| slot != column.slots[0])
        {
            self.watched.push(column.clone());
        }
    }

    pub fn tag_in(&self, slot: usize) -> &str {
        &self.tags[slot]
    }

    pub fn watched_slots(&self) -> impl Iterator<Item = usize> {
        self.watched.iter().map(|column| column.slots[0])
    }

    /// A warning for each watched column that was not seen. `seen_names` are tags that games do have.
    pub fn missing(&self, seen_slots: &BTreeSet<usize>, seen_names: &BTreeSet<String>) -> Vec<String> {
        let unseen = self.watched.iter().filter(|column| !seen_slots.contains(&column.slots[0]));
        let warnings = unseen.map(|Column { name, slots, .. }| {
            match ColumnSet::suggestion(&self.tags[slots[0]], seen_names.iter().map(String::as_str)) {
                Some(meant) if !ColumnSet::known_names().any(|known| same_name(known, &self.tags[slots[0]])) => {
                    format!("no game has `{name}`; did you mean {meant}?")
                }
                _ => format!("no game has `{name}`"),
            }
        });
        warnings.collect()
    }

    /// Suggestions for `name`, in backticks: the columns that have it as a word, else a name with a similar spelling.
    pub fn suggestion<'a>(name: &str, tags: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let has_word = |column: &&str| column.split('_').any(|word| word.eq_ignore_ascii_case(name));
        let longer: Vec<_> = BuiltIn::all().iter().map(BuiltIn::name).filter(has_word).take(MAX_SUGGESTIONS).collect();
        if !longer.is_empty() {
            return Some(format!("`{}`", longer.join("` or `")));
        }
        nearest(name, ColumnSet::known_names().chain(tags)).map(|(meant, _)| format!("`{}`", clip(meant)))
    }

    /// The built-in columns and the usual tags.
    pub fn known_names<'a>() -> impl Iterator<Item = &'a str> {
        BuiltIn::all()
            .iter()
            .map(|column| column.name)
            .chain(known_tags().iter().copied())
            .map(|name| -> &'a str { name })
    }

    /// Whether `name` is a built-in column or a usual tag, or is marked as a tag.
    pub fn is_known(name: &str) -> bool {
        name.starts_with("tag:") || ColumnSet::known_names().any(|known| same_name(known, name))
    }

    fn resolve(&mut self, name: &str) -> Result<Column, Diagnostic> {
        let name = name.trim();
        // Dashes do not count in a name, so this would pass for the column itself.
        if let Some(rest) = name.strip_prefix('-') {
            let error = invalid(format_args!("`{}` is not the name of a column or a tag", clip(name)));
            return Err(error.with_hint(format_args!("did you mean `{}`?", clip(rest))));
        }
        let Some(known) = BuiltIn::find_for(name, self.per) else {
            check_tag_name(name)?;
            let tag = name.strip_prefix("tag:").unwrap_or(name);
            if Tags::new().set(tag, "").is_err() {
                let error = invalid(format_args!("`{}` is not the name of a column or a tag", clip(name)));
                return Err(error.with_hint(match ColumnSet::suggestion(tag, []) {
                    Some(meant) => format!("did you mean {meant}?"),
                    None => "a name is one word of ASCII letters, digits and underscores, such as white_elo".into(),
                }));
            }
            let slots = [self.slot(tag); 2];
            return Ok(Column {
                name: name.into(),
                id: ColumnId::Tag,
                column_type: ColumnType::Text,
                needs: Work::TAGS,
                slots,
            });
        };
        if matches!(known.id, ColumnId::BookEco | ColumnId::BookName) && self.book.is_none() {
            let path = find_openings().ok_or_else(|| no_book(name))?;
            self.book = Some(Arc::new(OpeningBook::from_path(&path).map_err(with_origin)?));
            self.found_book = Some(path);
        }
        if matches!(known.id, ColumnId::Repertoire(_)) && self.repertoire.is_none() {
            let error = invalid(format_args!("`{}` needs a repertoire", known.name));
            return Err(error.with_option_hint("pass [[repertoire]] with a PGN file of your lines"));
        }
        self.reads_beyond_tags |= !known.id.is_tag();
        if matches!(known.id, ColumnId::Novelty(_)) && self.reference.is_none() {
            let error = invalid(format_args!("`{}` needs a reference", known.name));
            return Err(error.with_option_hint("pass [[reference]] with a PGN file of known games"));
        }
        if known.id == ColumnId::MatchPly && self.search.is_none() {
            let error = invalid("`match_ply` needs a search of the board");
            return Err(error.with_option_hint("pass [[position]], [[pattern]], [[material]] or [[line]]"));
        }
        let mut slots = [0; 2];
        for (slot, tag) in slots.iter_mut().zip(known.tags) {
            *slot = self.slot(tag);
        }
        Ok(Column { name: name.into(), id: known.id, column_type: known.column_type, needs: known.needs, slots })
    }

    /// Two spellings have a slot each, since a game with both tags gives each its own.
    fn slot(&mut self, tag: &str) -> usize {
        self.tags.iter().position(|other| other == tag).unwrap_or_else(|| {
            self.tags.push(tag.into());
            self.tags.len() - 1
        })
    }
}

impl Column {
    /// The book, the repertoire, a search and `movetext` replay a game in their own ways.
    fn main_line_needs(&self) -> Work {
        use ColumnId::{BookEco, BookName, MatchPly, Movetext, Repertoire};
        if matches!(self.id, BookEco | BookName | Repertoire(_) | Movetext | MatchPly) {
            Work::TAGS
        } else {
            self.needs
        }
    }
}

/// Refuses a name such as `eval_before`. No program writes such a tag, so it is a guess at a column of moves.
fn check_tag_name(name: &str) -> Result<(), Diagnostic> {
    let lower = name.to_ascii_lowercase();
    let stem_and_end = ["_before", "_after"].into_iter().find_map(|end| Some((lower.strip_suffix(end)?, end)));
    let Some((stem, end)) = stem_and_end.filter(|_| !name.starts_with("tag:")) else { return Ok(()) };
    // A column with neither ending is about the position after the move.
    let fits = |other: &&str| other.starts_with(stem) && other.ends_with("_before") == (end == "_before");
    let of_moves = || BuiltIn::all().iter().filter(|column| column.per() == Per::Move).map(BuiltIn::name);
    let fitting: Vec<_> = of_moves().filter(fits).take(3).collect();
    let advice = if !fitting.is_empty() {
        format!("did you mean `{}`?", fitting.join("` or `"))
    } else if let Some(other) = of_moves().find(|other| other.starts_with(stem)) {
        format!("there is only `{other}`.")
    } else {
        format!("did you mean {}?", ColumnSet::suggestion(name, []).unwrap_or(format!("`fen{end}`")))
    };
    Err(invalid(format_args!("there is no column `{}`", clip(name)))
        .with_hint(format_args!("{advice} For a tag of this name, write tag:{}", clip(name))))
}
