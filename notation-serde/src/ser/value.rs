//! The value of one field, reduced to the few shapes that PGN has a use for.

use notation_core::__private::bridge::{GAME, MOVETEXT, capture, clock_being_serialized, plain_move};
use notation_core::{Clock, Code, Movetext, Node, San};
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
    /// An item of a list of moves, whose text is the move as it prints.
    San(San),
    /// A list of such items alone.
    Moves(Vec<San>),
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

    #[inline(always)]
    pub(super) fn holding<T: Serialize + ?Sized>(holds: Holds, value: &T) -> SerdeResult<Value> {
        value.serialize(ValueSerializer(holds))
    }

    pub fn into_text(self) -> SerdeResult<Option<String>> {
        match self {
            Value::Nothing => Ok(None),
            Value::Text(text) => Ok(Some(text)),
            Value::Clock(clock) => Ok(Some(clock.to_string())),
            Value::San(san) => Ok(Some(san.to_string())),
            Value::List(_) | Value::Moves(_) => Err(unsupported("a list or a map")),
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
        serialize_char char,
    }

    #[inline(always)]
    fn serialize_str(self, text: &str) -> SerdeResult<Value> {
        let san = if self.0 == Holds::Move { plain_move(text) } else { None };
        Ok(if let Some(san) = san { Value::San(san) } else { Value::Text(text.into()) })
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
        Ok(Items::new(self.0))
    }

    fn serialize_tuple(self, _: usize) -> SerdeResult<Items> {
        Ok(Items::new(self.0))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> SerdeResult<Items> {
        Ok(Items::new(self.0))
    }

    fn serialize_map(self, _: Option<usize>) -> SerdeResult<Items> {
        Ok(Items::new(self.0))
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
struct Items {
    /// The first items, as long as all are plain moves.
    sans: Vec<San>,
    others: Vec<Value>,
    holds: Holds,
}

impl Items {
    fn new(holds: Holds) -> Items {
        Items { sans: Vec::with_capacity(if holds == Holds::Moves { 160 } else { 0 }), others: Vec::new(), holds }
    }

    #[inline(always)]
    fn push<T: Serialize + ?Sized>(&mut self, item: &T) -> SerdeResult<()> {
        let (holds, noun) = match self.holds {
            Holds::Moves => (Holds::Move, "ply"),
            Holds::Variations => (Holds::Moves, "variation"),
            Holds::Tags | Holds::Move => return Value::of(item).map(|value| self.others.push(value)),
        };
        match Value::holding(holds, item) {
            Ok(Value::San(san)) => self.push_san(san),
            Ok(value) => self.others.push(value),
            Err(error) => return Err(error.within(format_args!("{noun} {}", self.sans.len() + self.others.len() + 1))),
        }
        Ok(())
    }

    #[inline(always)]
    fn push_san(&mut self, san: San) {
        if self.others.is_empty() { self.sans.push(san) } else { self.others.push(Value::San(san)) }
    }

    fn into_value(mut self) -> Value {
        // A move that does not print as it was given, such as `e7e8q`, is respelled only in a list of moves alone.
        let as_move = |item: &Value| match item {
            Value::San(san) => Some(*san),
            Value::Text(text) if self.holds == Holds::Moves => text.parse().ok(),
            _ => None,
        };
        match self.others.iter().map(as_move).collect::<Option<Vec<_>>>() {
            Some(rest) if self.sans.len() + rest.len() > 0 => {
                self.sans.extend(rest);
                Value::Moves(self.sans)
            }
            _ if self.sans.is_empty() => Value::List(self.others),
            _ => Value::List(self.sans.into_iter().map(Value::San).chain(self.others).collect()),
        }
    }
}

macro_rules! as_list {
    ($($shape:ident $method:ident,)+) => {$(
        impl $shape for Items {
            type Ok = Value;
            type Error = SerdeError;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> SerdeResult<()> {
                self.push(item)
            }

            fn end(self) -> SerdeResult<Value> {
                Ok(self.into_value())
            }
        }
    )+};
}

as_list! { SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field, }

impl SerializeMap for Items {
    type Ok = Value;
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> SerdeResult<()> {
        self.others.push(Value::List(vec![Value::of(key)?]));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> SerdeResult<()> {
        if let Some(Value::List(pair)) = self.others.last_mut() {
            pair.push(Value::of(value)?);
        }
        Ok(())
    }

    fn end(self) -> SerdeResult<Value> {
        Ok(Value::List(self.others))
    }
}
