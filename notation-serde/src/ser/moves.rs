//! Makes a move of the game's tree from the fields of a struct.

use std::fmt::Display;
use std::str::FromStr;

use notation_core::__private::fields::{MoveField, states_eval};
use notation_core::{Clock, Code, Eval, Line, Nag, Node, San};
use serde::Serialize;

use super::value::{Holds, Value};
use crate::error::{SerdeError, SerdeResult, unplaced};
use crate::fields::{MoveKey, unknown_move_field};

/// The fields of a move that do not follow from the others.
#[derive(Default)]
pub(super) struct MoveParts {
    san: Option<San>,
    uci: Option<San>,
    clock: Option<Clock>,
    time_spent: Option<Clock>,
    centipawns: Option<i32>,
    mate: Option<i32>,
    depth: Option<u16>,
    nags: Vec<Nag>,
    comment: Option<String>,
    variations: Vec<Line>,
}

impl MoveParts {
    /// A field that follows from the moves is not even serialized.
    pub fn add<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> SerdeResult<()> {
        use MoveField::{Clock, Comment, EvalCp, EvalDepth, EvalMate, Nags, San, TimeSpent, Uci};
        let added = match MoveKey::named(name) {
            Some(MoveKey::Variations) => {
                Value::holding(Holds::Variations, value).and_then(|lines| self.add_variations(lines))
            }
            Some(MoveKey::Field(
                field @ (San | Uci | Clock | TimeSpent | EvalCp | EvalMate | EvalDepth | Nags | Comment),
            )) => Value::of(value).and_then(|value| self.set(field, value)),
            Some(MoveKey::Field(_)) => Ok(()),
            None => {
                let (message, hint) = unknown_move_field(name);
                return Err(SerdeError::new(Code::UnsupportedType, format_args!("{message}; {hint}")));
            }
        };
        added.map_err(|error| error.in_field(name))
    }

    fn set(&mut self, field: MoveField, value: Value) -> SerdeResult<()> {
        match field {
            MoveField::San => self.san = parsed(value)?,
            MoveField::Uci => self.uci = parsed(value)?,
            MoveField::Clock => self.clock = clock(value)?,
            MoveField::TimeSpent => self.time_spent = clock(value)?,
            MoveField::EvalCp => self.centipawns = parsed(value)?,
            MoveField::EvalMate => self.mate = parsed(value)?,
            MoveField::EvalDepth => self.depth = parsed(value)?,
            MoveField::Nags => self.nags = nags(value)?,
            _ => self.comment = value.into_text()?,
        }
        Ok(())
    }

    fn add_variations(&mut self, lines: Value) -> SerdeResult<()> {
        for line in items(lines)? {
            self.variations.push(to_line(items(line)?)?);
        }
        Ok(())
    }

    /// A time or an evaluation is added unless the comment says the same.
    pub fn into_node(self) -> SerdeResult<Node> {
        let no_move = || SerdeError::new(Code::BadValue, "a move needs a field `san` or `uci`");
        let mut node = Node::new(self.san.or(self.uci).ok_or_else(no_move)?);
        self.nags.into_iter().for_each(|nag| node.add_nag(nag));
        self.comment.into_iter().filter(|text| !text.trim().is_empty()).for_each(|text| node.add_comment(text));
        let eval = self.mate.map(Eval::from_mate).or(self.centipawns.map(Eval::from_centipawns));
        let eval = eval.map(|eval| self.depth.map_or(eval, |depth| eval.with_depth(depth)));
        if let Some(eval) = eval.filter(|&eval| !states_eval(&node, eval)) {
            node.set_eval(eval);
        }
        if let Some(clock) = self.clock.filter(|&clock| node.clock() != Some(clock)) {
            node.set_clock(clock);
        }
        if let Some(spent) = self.time_spent.filter(|&spent| node.elapsed() != Some(spent)) {
            node.set_elapsed(spent);
        }
        self.variations.into_iter().try_for_each(|line| node.add_variation(line)).map_err(unplaced)?;
        Ok(node)
    }
}

/// Each item is the struct of a move, or a move alone.
pub(super) fn to_line(items: Vec<Value>) -> SerdeResult<Line> {
    let node = |item| match item {
        Value::Move(node) => Ok(node),
        Value::San(san) => Ok(Node::new(san)),
        text => parsed(text)?.map(Node::new).ok_or_else(|| SerdeError::new(Code::BadValue, "there is no move")),
    };
    items
        .into_iter()
        .zip(1..)
        .map(|(item, ply)| node(item).map_err(|error| error.within(format_args!("ply {ply}"))))
        .collect()
}

fn items(list: Value) -> SerdeResult<Vec<Value>> {
    match list {
        Value::Nothing => Ok(Vec::new()),
        Value::List(items) => Ok(items),
        Value::Moves(sans) => Ok(sans.into_iter().map(Value::San).collect()),
        Value::Text(text) => Ok(text.split_whitespace().map(|item| Value::Text(item.into())).collect()),
        _ => Err(SerdeError::new(Code::UnsupportedType, "it must be a list")),
    }
}

fn parsed<T: FromStr<Err: Display>>(value: Value) -> SerdeResult<Option<T>> {
    value.into_text()?.map(|text| text.parse().map_err(|error| SerdeError::new(Code::BadValue, error))).transpose()
}

fn clock(value: Value) -> SerdeResult<Option<Clock>> {
    if let Value::Clock(clock) = value { Ok(Some(clock)) } else { parsed(value) }
}

fn nags(list: Value) -> SerdeResult<Vec<Nag>> {
    items(list)?.into_iter().filter_map(|item| parsed(item).transpose()).map(|number| number.map(Nag::new)).collect()
}
