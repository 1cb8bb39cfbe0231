//! One game, read as a struct, a map or a tree.

use notation_core::__private::bridge::{GAME, MOVETEXT, Tree, offer};
use notation_core::{Code, Diagnostic, MainLine, Record};
use serde::de::{Deserialize, Deserializer, Expected, Visitor};
use serde::forward_to_deserialize_any;

use super::borrow::{BorrowSource, FromRecord};
use super::field_access::FieldAccess;
use super::forward::usual_methods;
use super::hidden_fields::refuse_hidden_fields;
use super::layout::{StructId, StructLayout};
use super::tags::TagList;
use crate::error::{SerdeError, SerdeResult};

/// Reads records into users' types, and keeps each struct's layout from game to game. Each thread has its own.
#[derive(Clone)]
pub(crate) struct GameDecoder {
    replay: bool,
    layouts: Vec<StructLayout>,
    /// Whether the last error may come from an alias or a nested struct, so that reading the game again may succeed.
    should_retry: bool,
    /// Whether a user's own call drives serde. Then a game cannot be read again, and the caller sees every tag.
    is_external: bool,
    external: Option<Box<GameDecoder>>,
    /// The bytes of the longest game that was noted, to which the buffers have grown.
    longest_game: usize,
}

impl GameDecoder {
    pub fn new(replay: bool) -> GameDecoder {
        GameDecoder {
            replay,
            layouts: Vec::new(),
            should_retry: false,
            is_external: false,
            external: None,
            longest_game: 0,
        }
    }

    /// The decoder behind the public deserializers. It shares no layouts, so its results do not depend on this one's.
    pub fn external(&mut self) -> &mut GameDecoder {
        self.external
            .get_or_insert_with(|| Box::new(GameDecoder { is_external: true, ..GameDecoder::new(self.replay) }))
    }

    #[inline]
    pub fn deserialize<'r, T: Deserialize<'r>>(&mut self, record: &Record<'r>) -> Result<T, Diagnostic> {
        loop {
            match T::deserialize(GameDeserializer { record, borrow_from: FromRecord, decoder: self }) {
                Ok(value) => return Ok(value),
                Err(_) if self.should_retry() => {}
                Err(error) => return Err(error.at_game(record)),
            }
        }
    }

    #[inline]
    pub(super) fn note_size(&mut self, record: &Record<'_>) {
        self.longest_game = self.longest_game.max(record.bytes().len());
    }

    /// Whether it holds so little memory that a thread may keep it.
    pub(super) fn is_small(&self) -> bool {
        self.longest_game <= 16 << 10 && self.layouts.len() <= 16
    }

    pub(super) fn should_retry(&mut self) -> bool {
        std::mem::take(&mut self.should_retry)
    }

    #[inline]
    fn index_of_layout(&mut self, id: StructId) -> usize {
        self.layouts.iter().position(|layout| layout.id == id).unwrap_or_else(|| {
            self.layouts.push(StructLayout::new(id, self.replay, !self.is_external));
            self.layouts.len() - 1
        })
    }
}

pub(crate) struct GameDeserializer<'a, 'r, L> {
    pub record: &'a Record<'r>,
    pub borrow_from: L,
    pub decoder: &'a mut GameDecoder,
}

impl<L> GameDeserializer<'_, '_, L> {
    fn replay_if_asked(&self) -> Result<(), Diagnostic> {
        if self.decoder.replay { MainLine::new().replay(true).read(self.record) } else { Ok(()) }
    }
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> Deserializer<'de> for GameDeserializer<'_, 'r, L> {
    type Error = SerdeError;

    usual_methods!(option);

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        let index = self.decoder.index_of_layout(StructId { visitor: typeid::of::<V>(), fields });
        let layout = &mut self.decoder.layouts[index];
        layout.prepare(self.record)?;
        let mut value = FieldAccess::visit(self.record, self.borrow_from, layout, 0, visitor);
        // A type such as that of `or_none` drops the error that asks for another try.
        if layout.must_retry {
            value = Err(layout.read_again());
        }
        value.inspect_err(|_| self.decoder.should_retry = layout.note_error(self.record))
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        refuse_hidden_fields(&visitor)?;
        self.replay_if_asked()?;
        TagList { record: self.record, borrow_from: self.borrow_from, wanted: |_: &str| true }.deserialize_map(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> SerdeResult<V::Value> {
        match name {
            GAME => offer(Tree::Game(Box::new(self.record.to_game()?)), visitor),
            MOVETEXT => {
                self.replay_if_asked()?;
                offer(Tree::Movetext(self.record.to_movetext()?), visitor)
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.replay_if_asked()?;
        visitor.visit_unit()
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.deserialize_ignored_any(visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> SerdeResult<V::Value> {
        self.deserialize_ignored_any(visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        let message = format!("a game is a struct or a map, not {}", &visitor as &dyn Expected);
        Err(SerdeError::new(Code::UnsupportedType, message))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        tuple tuple_struct map enum identifier
    }
}
