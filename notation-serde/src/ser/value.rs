//! The value of one field, reduced to the few shapes that PGN has a use for.

use notation_core::__bridge::{GAME, MOVETEXT, capture};
use notation_core::{Code, Movetext, Tags};
use serde::ser::{Impossible, Serialize, SerializeMap, SerializeSeq, SerializeTuple, SerializeTupleStruct, Serializer};

use crate::failure::{Attempt, Failure};

pub(crate) enum Value {
    Nothing,
    Text(String),
    List(Vec<Value>),
    Tree(Box<Movetext>),
}

impl Value {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Attempt<Value> {
        value.serialize(ValueSerializer)
    }

    pub fn into_text(self) -> Attempt<Option<String>> {
        match self {
            Value::Nothing => Ok(None),
            Value::Text(text) => Ok(Some(text)),
            Value::List(_) => Err(misfit("a list or a map")),
            Value::Tree(_) => Err(misfit("a tree of moves")),
        }
    }
}

fn misfit(shape: &str) -> Failure {
    Failure::new(Code::UnsupportedType, format_args!("{shape} cannot be written as one value"))
}

/// Takes the parts of the `Game` or `Movetext` that announced itself with this content.
pub(super) fn tree_of<T: Serialize + ?Sized>(content: &T) -> Attempt<(Tags, Movetext)> {
    capture(|| drop(Value::of(content))).ok_or_else(|| misfit("a struct"))
}

struct ValueSerializer;

macro_rules! as_text {
    ($($method:ident $scalar:ty,)+) => {$(
        fn $method(self, value: $scalar) -> Attempt<Value> {
            Ok(Value::Text(value.to_string()))
        }
    )+};
}

fn finite(text: String, is_finite: bool) -> Attempt<Value> {
    match is_finite {
        true => Ok(Value::Text(text)),
        false => Err(Failure::new(Code::BadValue, format_args!("`{text}` is not a finite number"))),
    }
}

impl Serializer for ValueSerializer {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Items;
    type SerializeMap = Items;
    type SerializeTupleVariant = Impossible<Value, Failure>;
    type SerializeStruct = Impossible<Value, Failure>;
    type SerializeStructVariant = Impossible<Value, Failure>;

    as_text! {
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128,
        serialize_char char, serialize_str &str,
    }

    fn serialize_bool(self, value: bool) -> Attempt<Value> {
        self.serialize_u8(value.into())
    }

    fn serialize_f32(self, value: f32) -> Attempt<Value> {
        finite(value.to_string(), value.is_finite())
    }

    fn serialize_f64(self, value: f64) -> Attempt<Value> {
        finite(value.to_string(), value.is_finite())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Attempt<Value> {
        self.serialize_str(str::from_utf8(bytes).map_err(|_| misfit("binary data"))?)
    }

    fn serialize_none(self) -> Attempt<Value> {
        Ok(Value::Nothing)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Attempt<Value> {
        Value::of(value)
    }

    fn serialize_unit(self) -> Attempt<Value> {
        Ok(Value::Nothing)
    }

    fn serialize_unit_struct(self, _: &str) -> Attempt<Value> {
        Ok(Value::Nothing)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Attempt<Value> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Attempt<Value> {
        match name {
            GAME => Err(misfit("a whole game")),
            MOVETEXT => Ok(Value::Tree(Box::new(tree_of(value)?.1))),
            _ => Value::of(value),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Attempt<Value> {
        Err(misfit("an enum variant with data"))
    }

    fn serialize_seq(self, _: Option<usize>) -> Attempt<Items> {
        Ok(Items(Vec::new()))
    }

    fn serialize_tuple(self, _: usize) -> Attempt<Items> {
        Ok(Items(Vec::new()))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Attempt<Items> {
        Ok(Items(Vec::new()))
    }

    fn serialize_map(self, _: Option<usize>) -> Attempt<Items> {
        Ok(Items(Vec::new()))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> Attempt<Self::SerializeTupleVariant> {
        Err(misfit("an enum variant with data"))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Attempt<Self::SerializeStruct> {
        Err(misfit("a struct"))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> Attempt<Self::SerializeStructVariant> {
        Err(misfit("an enum variant with data"))
    }
}

/// A list in the making. A map becomes a list of pairs.
struct Items(Vec<Value>);

macro_rules! as_list {
    ($($shape:ident $method:ident,)+) => {$(
        impl $shape for Items {
            type Ok = Value;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Attempt<()> {
                self.0.push(Value::of(item)?);
                Ok(())
            }

            fn end(self) -> Attempt<Value> {
                Ok(Value::List(self.0))
            }
        }
    )+};
}

as_list! { SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field, }

impl SerializeMap for Items {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Attempt<()> {
        self.0.push(Value::List(vec![Value::of(key)?]));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Attempt<()> {
        if let Some(Value::List(pair)) = self.0.last_mut() {
            pair.push(Value::of(value)?);
        }
        Ok(())
    }

    fn end(self) -> Attempt<Value> {
        Ok(Value::List(self.0))
    }
}
