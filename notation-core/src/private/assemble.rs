//! Makes a legal game from named fields, given in any order.
//!
//! The serializer builds its games here, and `notation-table` reads its lists here, so each reads what the other writes.

use std::fmt::Display;
use std::str::FromStr;

use crate::chess::San;
use crate::chess::plain_san::whole_move;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::{Game, Line, Movetext, Node, Tags, WriteOptions, append_bare_game};
pub use crate::record::tree::parse_movetext;
use crate::text::is_unknown;
use crate::values::{Clock, Eval, Outcome};

/// Room for the moves of most games, so that a list seldom has to grow.
const USUAL_PLIES: usize = 160;

/// A field with an item for each ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListField {
    Moves,
    UciMoves,
    Clocks,
    Evals,
}

/// Why the fields make no game.
#[derive(Debug)]
pub struct AssemblyError {
    /// The field at fault, if it is one alone.
    pub field: Option<&'static str>,
    pub cause: Diagnostic,
}

#[derive(Debug)]
enum Moves {
    /// At least one move, and nothing else.
    Bare(Vec<San>),
    Tree(Movetext),
}

impl Moves {
    fn read<'a>(
        items: impl Iterator<Item = Option<&'a str>> + Clone,
        as_movetext: impl FnOnce() -> Option<Result<Movetext, Diagnostic>>,
    ) -> Result<Option<Moves>, Diagnostic> {
        match parse_list(items.clone()) {
            Ok(sans) => Ok((!sans.is_empty()).then_some(Moves::Bare(sans))),
            Err(list_error) => match as_movetext() {
                Some(Ok(movetext)) => Ok(Some(Moves::Tree(movetext))),
                // Only in a plain list is an item's place its ply.
                Some(Err(error)) if items.flatten().any(|item| item.contains(['.', '{', '(', ';', '$', '!'])) => {
                    Err(error)
                }
                _ => Err(list_error),
            },
        }
    }

    fn into_movetext(self) -> Movetext {
        match self {
            Moves::Bare(sans) => Movetext::from_line(sans.into_iter().map(Node::new).collect(), Outcome::Unknown),
            Moves::Tree(movetext) => movetext,
        }
    }
}

/// The fields of one game.
///
/// The moves come from `movetext`, else `moves`, else `uci_moves`. A field that is empty counts as missing.
#[derive(Debug, Default)]
pub struct GameFields {
    tags: Tags,
    other_tags: Tags,
    derived_tags: Tags,
    movetext: Option<Movetext>,
    moves: Option<Moves>,
    uci_moves: Option<Moves>,
    clocks: Vec<Option<Clock>>,
    evals: Vec<Option<Eval>>,
}

impl GameFields {
    /// Whether a field of its own has set this tag.
    pub fn has_tag(&self, name: &str) -> bool {
        self.tags.get(name).is_some()
    }

    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        self.tags.set(name, value)
    }

    /// Sets a tag that gives way to a field for the same tag.
    pub fn set_other_tag(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        self.other_tags.set(name, value)
    }

    /// Sets a tag unless a field or one of the other tags has.
    pub fn set_default_tag(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        if self.other_tags.get(name).is_some() { Ok(()) } else { self.set_other_tag(name, value) }
    }

    /// Sets a tag that gives way to all others.
    pub fn set_derived_tag(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        self.derived_tags.set(name, value)
    }

    pub fn derived_tag(&self, name: &str) -> Option<&str> {
        self.derived_tags.get(name)
    }

    /// Sets `moves`, with all that hangs from them.
    pub fn set_moves(&mut self, line: Line) {
        self.moves = Some(Moves::Tree(Movetext::from_line(line, Outcome::Unknown)));
    }

    /// Sets `uci_moves`, or else `moves`.
    pub fn set_bare_moves(&mut self, field: ListField, sans: Vec<San>) {
        let moves = if field == ListField::UciMoves { &mut self.uci_moves } else { &mut self.moves };
        *moves = (!sans.is_empty()).then_some(Moves::Bare(sans));
    }

    pub fn set_tree(&mut self, movetext: Movetext) {
        self.movetext = Some(movetext);
    }

    pub fn set_clocks(&mut self, clocks: Vec<Option<Clock>>) {
        self.clocks = clocks;
    }

    pub fn set_movetext(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.movetext = (!text.trim().is_empty()).then(|| text.parse()).transpose()?;
        Ok(())
    }

    /// Sets a list from one string, with white space between its items.
    pub fn set_joined_list(&mut self, field: ListField, text: &str) -> Result<(), Diagnostic> {
        self.set(field, words(text).map(Some), || Some(text.parse()))
    }

    /// Sets a list from its items. `None`, `?` and `-` each stand for a ply with no clock or evaluation.
    pub fn set_list<T: AsRef<str>>(&mut self, field: ListField, items: &[Option<T>]) -> Result<(), Diagnostic> {
        let items = items.iter().map(|item| item.as_ref().map(T::as_ref));
        let words = || items.clone().map(known).collect::<Option<Vec<_>>>();
        self.set(field, items.clone(), || words().map(|words| words.join(" ").parse()))
    }

    fn set<'a>(
        &mut self,
        field: ListField,
        items: impl Iterator<Item = Option<&'a str>> + Clone,
        as_movetext: impl FnOnce() -> Option<Result<Movetext, Diagnostic>>,
    ) -> Result<(), Diagnostic> {
        match field {
            ListField::Moves => self.moves = Moves::read(items, as_movetext)?,
            ListField::UciMoves => self.uci_moves = Moves::read(items, as_movetext)?,
            ListField::Clocks => self.clocks = parse_items(items).collect::<Result<_, _>>()?,
            ListField::Evals => self.evals = parse_items(items).collect::<Result<_, _>>()?,
        }
        Ok(())
    }

    /// Appends the game in export format. A list of bare moves is written as it is played, with no tree.
    pub fn append_to(mut self, options: &WriteOptions, out: &mut Vec<u8>) -> Result<(), AssemblyError> {
        let written = out.len();
        self.gather_tags()?;
        if let (None, [], []) = (&self.movetext, &*self.clocks, &*self.evals)
            && let Some(Moves::Bare(sans)) = self.moves.as_ref().or(self.uci_moves.as_ref())
            && append_bare_game(&self.tags, sans, options, out).is_some()
        {
            return Ok(());
        }
        out.truncate(written);
        self.into_game().map(|game| game.append_to(options, out))
    }

    fn gather_tags(&mut self) -> Result<(), AssemblyError> {
        for (name, value) in self.other_tags.iter().chain(self.derived_tags.iter()) {
            if self.tags.get(name).is_none() {
                self.tags.set(name, value).map_err(|cause| AssemblyError { field: None, cause })?;
            }
        }
        Ok(())
    }

    /// Plays the moves, and adds the clocks and evaluations to them.
    pub fn into_game(mut self) -> Result<Game, AssemblyError> {
        let of_game = |cause| AssemblyError { field: None, cause };
        self.gather_tags()?;
        let movetext = self.movetext.or(self.moves.or(self.uci_moves).map(Moves::into_movetext)).unwrap_or_default();
        let (outcome, mut line) = (movetext.outcome(), movetext.into_line());
        annotate(&mut line, "clocks", &self.clocks, Node::clock, Node::set_clock)?;
        annotate(&mut line, "evals", &self.evals, Node::eval, Node::set_eval)?;
        Game::from_parts(self.tags, Movetext::from_line(line, outcome)).map_err(of_game)
    }
}

/// Has a game written with the result that ended its moves, beside the Result tag that overrules it.
pub fn with_both_results(game: Game, ending: Outcome) -> Game {
    game.with_closing_result(ending)
}

/// As [`str::split_whitespace`], but quicker for short words of ASCII with single spaces, which is how lists are written.
#[inline]
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    Words(text)
}

#[derive(Clone)]
struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        // Eight bytes are tested at once, since a loop over them would mispredict each word's length.
        let Some(&bytes) = self.0.as_bytes().first_chunk::<8>() else { return self.next_of_any_form() };
        let word = u64::from_le_bytes(bytes);
        let not_graphic = (word.wrapping_sub(u64::from_le_bytes([b'!'; 8])) | word) & u64::from_le_bytes([0x80; 8]);
        let len = not_graphic.trailing_zeros() as usize / 8;
        if len == 0 || bytes.get(len) != Some(&b' ') {
            return self.next_of_any_form();
        }
        let found = self.0.get(..len);
        self.0 = self.0.get(len + 1..)?;
        found
    }
}

impl<'a> Words<'a> {
    #[inline(never)]
    fn next_of_any_form(&mut self) -> Option<&'a str> {
        let word = self.0.split_whitespace().next()?;
        self.0 = self.0.trim_start()[word.len()..].trim_start();
        Some(word)
    }
}

#[inline]
fn known(item: Option<&str>) -> Option<&str> {
    item.filter(|text| !is_unknown(text))
}

fn bad_value(message: impl Display) -> Diagnostic {
    Diagnostic::new(Code::BadValue, message)
}

/// Reads a value from each item. `None`, `?` and `-` stand for a ply with none.
pub fn parse_items<'a, T: FromStr<Err: Display>>(
    items: impl Iterator<Item = Option<&'a str>>,
) -> impl Iterator<Item = Result<Option<T>, Diagnostic>> {
    items.zip(1u64..).map(|(item, ply)| {
        known(item).map(str::parse).transpose().map_err(|error| bad_value(format_args!("ply {ply}: {error}")))
    })
}

/// Reads a move from each item. Failing that, the items may be movetext, with numbers, comments and a result.
pub fn parse_moves<'a>(
    items: impl Iterator<Item = Option<&'a str>> + Clone,
    as_movetext: impl FnOnce() -> Option<Result<Movetext, Diagnostic>>,
) -> Result<Option<Movetext>, Diagnostic> {
    Ok(Moves::read(items, as_movetext)?.map(Moves::into_movetext))
}

fn parse_list<'a>(mut items: impl Iterator<Item = Option<&'a str>>) -> Result<Vec<San>, Diagnostic> {
    let mut sans = Vec::with_capacity(items.size_hint().0.max(USUAL_PLIES));
    items.try_for_each(|item| {
        let ply = sans.len() + 1;
        match item.and_then(whole_move).map(Ok).or_else(|| known(item).map(str::parse)) {
            Some(Ok(san)) => sans.push(san),
            Some(Err(error)) => return Err(bad_value(format_args!("ply {ply}: {error}"))),
            None => return Err(bad_value(format_args!("ply {ply} has no move"))),
        }
        Ok(())
    })?;
    Ok(sans)
}

/// Sets the commands that the moves do not have already.
fn annotate<T: Copy + PartialEq>(
    line: &mut Line,
    field: &'static str,
    values: &[Option<T>],
    get: fn(&Node) -> Option<T>,
    set: fn(&mut Node, T),
) -> Result<(), AssemblyError> {
    let (count, plies) = (values.len(), line.nodes().len());
    if count != 0 && count != plies {
        let cause = bad_value(format_args!("each ply needs one value: found {count}, expected {plies}"));
        return Err(AssemblyError { field: Some(field), cause });
    }
    for (node, &value) in line.nodes_mut().iter_mut().zip(values) {
        if let Some(value) = value.filter(|&value| get(node) != Some(value)) {
            set(node, value);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_those_between_any_white_space() {
        let (mut random, parts) =
            (fastrand::Rng::with_seed(1), ["e4", "Nbxd2+", "!", " ", " ", "\n", "\0", "é", "\u{a0}"]);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..16)).map(|_| parts[random.usize(..parts.len())]).collect();
            assert!(words(&text).eq(text.split_whitespace()), "{text:?}");
        }
    }
}
