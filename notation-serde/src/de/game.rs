//! One game, read as a struct, a map or a tree.

use std::any::type_name;

use notation_core::__bridge::{GAME, MOVETEXT, Tree, offer};
use notation_core::{Code, Diagnostic, MainLine, Record};
use serde::de::{Deserialize, Deserializer, Expected, Visitor};
use serde::forward_to_deserialize_any;

use super::lender::{FromRecord, Lender};
use super::plan::{Identity, Plan};
use super::structure::Fields;
use super::tags::{FLATTEN_ADVICE, TagList};
use crate::failure::{Attempt, Failure};

/// What one thread keeps from game to game.
#[derive(Clone)]
pub(crate) struct Workspace {
    replay: bool,
    plans: Vec<Plan>,
    /// Whether the last failure taught a plan something, so that another try may succeed.
    learned: bool,
}

impl Workspace {
    pub fn new(replay: bool) -> Workspace {
        Workspace { replay, plans: Vec::new(), learned: false }
    }

    #[inline]
    pub fn deserialize<'r, T: Deserialize<'r>>(&mut self, record: &Record<'r>) -> Result<T, Diagnostic> {
        loop {
            match T::deserialize(OneGame { record, lender: FromRecord, workspace: self }) {
                Ok(value) => return Ok(value),
                Err(_) if self.should_retry() => {}
                Err(failure) => return Err(failure.at_game(record)),
            }
        }
    }

    pub(super) fn should_retry(&mut self) -> bool {
        std::mem::take(&mut self.learned)
    }

    #[inline]
    fn place_of_plan(&mut self, identity: Identity) -> usize {
        self.plans.iter().position(|plan| plan.identity == identity).unwrap_or_else(|| {
            self.plans.push(Plan::new(identity, self.replay));
            self.plans.len() - 1
        })
    }
}

pub(super) struct OneGame<'a, 'r, L> {
    pub record: &'a Record<'r>,
    pub lender: L,
    pub workspace: &'a mut Workspace,
}

impl<L> OneGame<'_, '_, L> {
    fn replay_if_asked(&self) -> Result<(), Diagnostic> {
        if self.workspace.replay { MainLine::new().replay(true).read(self.record) } else { Ok(()) }
    }
}

/// Some derived types read a game as a map and pick their fields from a copy, which would miss
/// `white_elo` in silence. What they say they expect gives them away.
fn refuse_hidden_fields(visitor: &dyn Expected) -> Attempt<()> {
    let expected = visitor.to_string();
    let message = if expected.starts_with("struct ") {
        FLATTEN_ADVICE
    } else if expected == "any value" || expected.starts_with("internally tagged enum") {
        "a game cannot be read as an untagged or internally tagged enum: read a struct, and convert it"
    } else {
        return Ok(());
    };
    Err(Failure::new(Code::UnsupportedType, message))
}

impl<'de, 'r, L: Lender<'de, 'r>> Deserializer<'de> for OneGame<'_, 'r, L> {
    type Error = Failure;

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: &'static [&str], visitor: V) -> Attempt<V::Value> {
        let place = self.workspace.place_of_plan(Identity { visitor: type_name::<V>(), fields });
        let plan = &mut self.workspace.plans[place];
        plan.prepare(self.record)?;
        let value = visitor.visit_map(Fields::new(self.record, self.lender, plan));
        value.inspect_err(|failure| self.workspace.learned = plan.learn_from(failure, self.record))
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        refuse_hidden_fields(&visitor)?;
        self.replay_if_asked()?;
        TagList { record: self.record, lender: self.lender, wanted: |_: &str| true }.deserialize_map(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Attempt<V::Value> {
        match name {
            GAME => offer(Tree::Game(Box::new(self.record.to_game()?)), visitor),
            MOVETEXT => {
                self.replay_if_asked()?;
                offer(Tree::Movetext(self.record.to_movetext()?), visitor)
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        self.replay_if_asked()?;
        visitor.visit_unit()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        self.deserialize_ignored_any(visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Attempt<V::Value> {
        self.deserialize_ignored_any(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        let message = format!("a game is a struct or a map, not {}", &visitor as &dyn Expected);
        Err(Failure::new(Code::UnsupportedType, message))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        tuple tuple_struct map enum identifier
    }
}
