//! Gathers the fields of one game, in any order, and makes a legal game of them.

use std::str::FromStr;

use notation_core::__bridge::{quoted, watch_variant};
use notation_core::{
    Clock, Code, Diagnostic, Eval, Game, Line, Movetext, Node, Outcome, San, Tags, same_name, tag_name,
};

use super::Value;
use crate::failure::{Attempt, Failure};
use crate::fields::{Computed, GAP};

#[derive(Default)]
pub(super) struct Draft {
    tags: Tags,
    other_tags: Tags,
    /// Whether the FEN tag came from a Chess960 `Position`.
    is_chess960: bool,
    movetext: Option<Movetext>,
    moves: Vec<San>,
    uci_moves: Vec<San>,
    clocks: Vec<Option<Clock>>,
    evals: Vec<Option<Eval>>,
}

impl Draft {
    /// Takes a field. Those that follow from the moves are not even looked at.
    pub fn add(
        &mut self,
        field: &str,
        computed: Option<Computed>,
        value: impl FnOnce() -> Attempt<Value>,
    ) -> Attempt<()> {
        let add = || {
            match computed {
                None => {
                    let (text, is_chess960) = watch_variant(|| value()?.into_text())?;
                    self.add_tag(field, text)?;
                    self.is_chess960 |= is_chess960 && same_name(field, "FEN");
                }
                Some(Computed::OtherTags) => self.add_other_tags(value()?)?,
                Some(Computed::Movetext) => self.movetext = movetext(value()?)?,
                Some(Computed::Moves) => self.moves = moves(value()?)?,
                Some(Computed::UciMoves) => self.uci_moves = moves(value()?)?,
                Some(Computed::Clocks) => self.clocks = plies(value()?)?,
                Some(Computed::Evals) => self.evals = plies(value()?)?,
                Some(Computed::Plies | Computed::Fens | Computed::FinalFen) => {}
            }
            Ok(())
        };
        add().map_err(|failure: Failure| failure.in_field(field))
    }

    fn add_tag(&mut self, field: &str, text: Option<String>) -> Attempt<()> {
        let (name, Some(text)) = (tag_name(field), text) else { return Ok(()) };
        if self.tags.get(&name).is_some() {
            return Err(Failure::new(Code::RepeatedTag, format_args!("another field has written tag {name}")));
        }
        self.tags.set(&name, &text).map_err(loosen)
    }

    fn add_other_tags(&mut self, value: Value) -> Attempt<()> {
        let not_pairs = || Failure::new(Code::UnsupportedType, "it must be a map, or a list of names and values");
        let pairs = match value {
            Value::Nothing => return Ok(()),
            Value::List(pairs) => pairs,
            _ => return Err(not_pairs()),
        };
        for pair in pairs {
            let Value::List(pair) = pair else { return Err(not_pairs()) };
            let [name, value] = pair.try_into().map_err(|_| not_pairs())?;
            let name = name.into_text()?.ok_or_else(not_pairs)?;
            if let Some(text) = value.into_text().map_err(|failure| failure.within(quoted(&name)))? {
                self.other_tags.set(&name, &text).map_err(loosen)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Attempt<Game> {
        for (name, value) in self.other_tags.iter() {
            if self.tags.get(name).is_none() {
                self.tags.set(name, value)?;
            }
        }
        if self.is_chess960 && self.tags.get("Variant").is_none() {
            self.tags.set("Variant", "Chess960")?;
        }
        let (outcome, mut line) = match self.movetext {
            Some(movetext) => (movetext.outcome(), movetext.into_line()),
            None => {
                let moves = if self.moves.is_empty() { self.uci_moves } else { self.moves };
                (Outcome::Unknown, moves.into_iter().map(Node::new).collect())
            }
        };
        annotate(&mut line, &self.clocks, Node::clock, Node::set_clock)
            .map_err(|failure| failure.in_field("clocks"))?;
        annotate(&mut line, &self.evals, Node::eval, Node::set_eval).map_err(|failure| failure.in_field("evals"))?;
        Ok(Game::from_parts(self.tags, Movetext::from_line(line, outcome))?)
    }
}

/// Lets an error of the core learn which field it is about.
fn loosen(error: Diagnostic) -> Failure {
    Failure::new(error.code(), error)
}

fn movetext(value: Value) -> Attempt<Option<Movetext>> {
    if let Value::Tree(tree) = value {
        return Ok(Some(*tree));
    }
    value.into_text()?.filter(|text| !text.trim().is_empty()).map(|text| text.parse().map_err(loosen)).transpose()
}

/// A list, or one string with spaces between its items.
fn plies<T: FromStr<Err = notation_core::ParseError>>(value: Value) -> Attempt<Vec<Option<T>>> {
    let parse = |text: &str| (text != GAP).then(|| text.parse().map_err(serde::ser::Error::custom)).transpose();
    let items: Vec<Attempt<Option<T>>> = match value {
        Value::List(items) => {
            items.into_iter().map(|item| item.into_text()?.as_deref().map_or(Ok(None), parse)).collect()
        }
        one => one.into_text()?.unwrap_or_default().split_whitespace().map(parse).collect(),
    };
    items
        .into_iter()
        .zip(1..)
        .map(|(item, ply)| item.map_err(|failure| failure.within(format_args!("ply {ply}"))))
        .collect()
}

fn moves(value: Value) -> Attempt<Vec<San>> {
    let missing = |ply| Failure::new(Code::BadValue, format_args!("ply {ply} has no move"));
    plies(value)?.into_iter().zip(1..).map(|(san, ply)| san.ok_or_else(|| missing(ply))).collect()
}

/// Sets the commands that the moves do not have already.
fn annotate<T: Copy + PartialEq>(
    line: &mut Line,
    values: &[Option<T>],
    get: fn(&Node) -> Option<T>,
    set: fn(&mut Node, T),
) -> Attempt<()> {
    let (count, plies) = (values.len(), line.nodes().len());
    if count != 0 && count != plies {
        return Err(Failure::new(Code::BadValue, format_args!("it has {count} items, and the game has {plies} plies")));
    }
    for (node, &value) in line.nodes_mut().iter_mut().zip(values) {
        if let Some(value) = value.filter(|&value| get(node) != Some(value)) {
            set(node, value);
        }
    }
    Ok(())
}
