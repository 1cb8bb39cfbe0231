//! A struct or a map is a game, and a sequence is any number of them.

use notation_core::__bridge::{GAME, MOVETEXT};
use notation_core::{Code, Game};
use serde::ser::{self, Impossible, Serialize, Serializer};

use super::fields::{add_field, into_game};
use super::value::{Value, tree_of};
use crate::__assemble::GameFields;
use crate::failure::{Attempt, Failure};
use crate::fields::Computed;

/// Passes each finished game to a function.
pub(crate) struct GameSerializer<'a>(pub &'a mut dyn FnMut(&Game) -> Attempt<()>);

fn not_a_game<T>(shape: &str) -> Attempt<T> {
    Err(Failure::new(Code::UnsupportedType, format_args!("a game is a struct or a map, not {shape}")))
}

macro_rules! refuse {
    ($($shape:literal: $($method:ident $scalar:ty),+;)+) => {$($(
        fn $method(self, _: $scalar) -> Attempt<()> {
            not_a_game($shape)
        }
    )+)+};
}

impl<'a> Serializer for GameSerializer<'a> {
    type Ok = ();
    type Error = Failure;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeMap = Fields<'a>;
    type SerializeStruct = Fields<'a>;
    type SerializeTupleVariant = Impossible<(), Failure>;
    type SerializeStructVariant = Impossible<(), Failure>;

    refuse! {
        "a number": serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_f32 f32;
        "a number": serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_f64 f64;
        "text": serialize_char char, serialize_str &str, serialize_bytes &[u8];
        "a bool": serialize_bool bool;
        "a unit struct": serialize_unit_struct &str;
    }

    fn serialize_struct(self, _: &str, _: usize) -> Attempt<Fields<'a>> {
        Ok(Fields { games: self, game: GameFields::default(), key: String::new() })
    }

    fn serialize_map(self, _: Option<usize>) -> Attempt<Fields<'a>> {
        self.serialize_struct("", 0)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Attempt<()> {
        match name {
            GAME | MOVETEXT => {
                let (tags, movetext) = tree_of(value)?;
                (self.0)(&Game::from_parts(tags, movetext)?)
            }
            _ => value.serialize(self),
        }
    }

    fn serialize_seq(self, _: Option<usize>) -> Attempt<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Attempt<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Attempt<Self> {
        Ok(self)
    }

    fn serialize_none(self) -> Attempt<()> {
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Attempt<()> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Attempt<()> {
        not_a_game("a unit")
    }

    fn serialize_unit_variant(self, _: &str, _: u32, _: &str) -> Attempt<()> {
        not_a_game("an enum")
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Attempt<()> {
        not_a_game("an enum")
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> Attempt<Self::SerializeTupleVariant> {
        not_a_game("an enum")
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> Attempt<Self::SerializeStructVariant> {
        not_a_game("an enum")
    }
}

macro_rules! as_games {
    ($($shape:ident $method:ident,)+) => {$(
        impl ser::$shape for GameSerializer<'_> {
            type Ok = ();
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, game: &T) -> Attempt<()> {
                game.serialize(GameSerializer(self.0))
            }

            fn end(self) -> Attempt<()> {
                Ok(())
            }
        }
    )+};
}

as_games! { SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field, }

pub(crate) struct Fields<'a> {
    games: GameSerializer<'a>,
    game: GameFields,
    /// The key of a map whose value is due.
    key: String,
}

impl ser::SerializeStruct for Fields<'_> {
    type Ok = ();
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, field: &'static str, value: &T) -> Attempt<()> {
        add_field(&mut self.game, field, Computed::named(field), || Value::of(value))
    }

    fn end(self) -> Attempt<()> {
        (self.games.0)(&into_game(self.game)?)
    }
}

impl ser::SerializeMap for Fields<'_> {
    type Ok = ();
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Attempt<()> {
        let text = Value::of(key).and_then(Value::into_text).map_err(|failure| failure.within("a map's key"))?;
        self.key = text.unwrap_or_default();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Attempt<()> {
        let value = Value::of(value);
        // A map that was read from a game may hold a real tag such as `Moves`.
        let is_tag = self.key.starts_with(char::is_uppercase) && matches!(value, Ok(Value::Text(_)));
        add_field(&mut self.game, &self.key, Computed::named(&self.key).filter(|_| !is_tag), || value)
    }

    fn end(self) -> Attempt<()> {
        ser::SerializeStruct::end(self)
    }
}
