//! The value of one field, reduced to the few shapes that PGN has a use for.

use notation_core::__private::bridge::{GAME, MOVETEXT, capture, clock_being_serialized};
use notation_core::{Clock, Code, Movetext, Node};
use serde::ser::{
    Impossible, Serialize, SerializeMap, SerializeSeq, SerializeStruct, SerializeTuple, SerializeTupleStruct,
    Serializer,
};

use super::moves::MoveParts;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::takes_tags;

pub(crate) enum Value {
    Nothing,
    Text(String),
    Clock(Clock),
    List(Vec<Value>),
    Struct(Vec<(&'static str, Value)>),
    Tree(Box<Movetext>),
    Move(Node),
}

/// What a value is, which decides what a struct in it stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Tags,
    Move,
    Moves,
    Variations,
}

impl Value {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> SerdeResult<Value> {
        Value::holding(Holds::Tags, value)
    }

    pub(super) fn holding<T: Serialize + ?Sized>(holds: Holds, value: &T) -> SerdeResult<Value> {
        value.serialize(ValueSerializer(holds))
    }

    pub fn into_text(self) -> SerdeResult<Option<String>> {
        match self {
            Value::Nothing => Ok(None),
            Value::Text(text) => Ok(Some(text)),
            Value::Clock(clock) => Ok(Some(clock.to_string())),
            Value::List(_) => Err(unsupported("a list or a map")),
            Value::Struct(_) | Value::Move(_) => Err(unsupported("a struct")),
            Value::Tree(_) => Err(unsupported("a tree of moves")),
        }
    }
}

fn unsupported(shape: &str) -> SerdeError {
    SerdeError::new(Code::UnsupportedType, format_args!("{shape} cannot be written as one value"))
}

/// Gets a `Game` or `Movetext` from the content of its newtype, without serializing each move.
pub(super) fn tree_of<T: Serialize + ?Sized>(content: &T) -> SerdeResult<notation_core::__private::bridge::Tree> {
    capture(|| drop(Value::of(content))).ok_or_else(|| unsupported("a struct"))
}

struct ValueSerializer(Holds);

macro_rules! as_text {
    ($($method:ident $scalar:ty,)+) => {$(
        fn $method(self, value: $scalar) -> SerdeResult<Value> {
            Ok(Value::Text(value.to_string()))
        }
    )+};
}

fn finite(text: String, is_finite: bool) -> SerdeResult<Value> {
    match is_finite {
        true => Ok(Value::Text(text)),
        false => Err(SerdeError::new(Code::BadValue, format_args!("`{text}` is not a finite number"))),
    }
}

impl Serializer for ValueSerializer {
    type Ok = Value;
    type Error = SerdeError;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeMap = Items;
    type SerializeTupleVariant = Impossible<Value, SerdeError>;
    type SerializeStruct = StructFields;
    type SerializeStructVariant = Impossible<Value, SerdeError>;

    as_text! {
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128,
        serialize_char char, serialize_str &str,
    }

    fn serialize_bool(self, value: bool) -> SerdeResult<Value> {
        self.serialize_u8(value.into())
    }

    fn serialize_f32(self, value: f32) -> SerdeResult<Value> {
        finite(value.to_string(), value.is_finite())
    }

    fn serialize_f64(self, value: f64) -> SerdeResult<Value> {
        match clock_being_serialized() {
            Some(clock) => Ok(Value::Clock(clock)),
            None => finite(value.to_string(), value.is_finite()),
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> SerdeResult<Value> {
        self.serialize_str(str::from_utf8(bytes).map_err(|_| unsupported("binary data"))?)
    }

    fn serialize_none(self) -> SerdeResult<Value> {
        Ok(Value::Nothing)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> SerdeResult<Value> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> SerdeResult<Value> {
        Ok(Value::Nothing)
    }

    fn serialize_unit_struct(self, _: &str) -> SerdeResult<Value> {
        Ok(Value::Nothing)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> SerdeResult<Value> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> SerdeResult<Value> {
        match name {
            GAME => Err(unsupported("a whole game")),
            MOVETEXT => Ok(Value::Tree(Box::new(tree_of(value)?.into_movetext()))),
            _ => value.serialize(self),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> SerdeResult<Value> {
        Err(unsupported("an enum variant with data"))
    }

    fn serialize_seq(self, _: Option<usize>) -> SerdeResult<Items> {
        Ok(Items(Vec::new(), self.0))
    }

    fn serialize_tuple(self, _: usize) -> SerdeResult<Items> {
        Ok(Items(Vec::new(), self.0))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> SerdeResult<Items> {
        Ok(Items(Vec::new(), self.0))
    }

    fn serialize_map(self, _: Option<usize>) -> SerdeResult<Items> {
        Ok(Items(Vec::new(), self.0))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> SerdeResult<Self::SerializeTupleVariant> {
        Err(unsupported("an enum variant with data"))
    }

    fn serialize_struct(self, name: &str, len: usize) -> SerdeResult<StructFields> {
        match self.0 {
            Holds::Move => Ok(StructFields::Move(MoveParts::default())),
            _ if takes_tags(name) => Ok(StructFields::Tags(Vec::with_capacity(len))),
            _ => Err(unsupported("a struct")),
        }
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> SerdeResult<Self::SerializeStructVariant> {
        Err(unsupported("an enum variant with data"))
    }
}

enum StructFields {
    Tags(Vec<(&'static str, Value)>),
    Move(MoveParts),
}

impl SerializeStruct for StructFields {
    type Ok = Value;
    type Error = SerdeError;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> SerdeResult<()> {
        match self {
            StructFields::Tags(fields) => fields.push((name, Value::of(value).map_err(|error| error.in_field(name))?)),
            StructFields::Move(parts) => parts.add(name, value)?,
        }
        Ok(())
    }

    fn end(self) -> SerdeResult<Value> {
        match self {
            StructFields::Tags(fields) => Ok(Value::Struct(fields)),
            StructFields::Move(parts) => parts.into_node().map(Value::Move),
        }
    }
}

/// Collects the items of a list. A map becomes a list of pairs.
struct Items(Vec<Value>, Holds);

impl Items {
    fn push<T: Serialize + ?Sized>(&mut self, item: &T) -> SerdeResult<()> {
        let (number, holds) = (self.0.len() + 1, self.1);
        self.0.push(match holds {
            Holds::Moves => {
                Value::holding(Holds::Move, item).map_err(|error| error.within(format_args!("ply {number}")))?
            }
            Holds::Variations => {
                Value::holding(Holds::Moves, item).map_err(|error| error.within(format_args!("variation {number}")))?
            }
            Holds::Tags | Holds::Move => Value::of(item)?,
        });
        Ok(())
    }
}

macro_rules! as_list {
    ($($shape:ident $method:ident,)+) => {$(
        impl $shape for Items {
            type Ok = Value;
            type Error = SerdeError;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> SerdeResult<()> {
                self.push(item)
            }

            fn end(self) -> SerdeResult<Value> {
                Ok(Value::List(self.0))
            }
        }
    )+};
}

as_list! { SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field, }

impl SerializeMap for Items {
    type Ok = Value;
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> SerdeResult<()> {
        self.0.push(Value::List(vec![Value::of(key)?]));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> SerdeResult<()> {
        if let Some(Value::List(pair)) = self.0.last_mut() {
            pair.push(Value::of(value)?);
        }
        Ok(())
    }

    fn end(self) -> SerdeResult<Value> {
        Ok(Value::List(self.0))
    }
}
