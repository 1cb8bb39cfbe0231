//! Reads and writes a PGN date as a `chrono::NaiveDate`, a `jiff::civil::Date` or a `time::Date`.
//!
//! Name this module in `#[serde(with = "...")]`, or its [`option`] for a date that may be missing.
//! The date's crate needs its `serde` feature; this one depends on none of them. Any type that
//! deserializes from `YYYY-MM-DD` works.
//!
//! ```
//! #[derive(serde::Deserialize)]
//! struct Game {
//!     #[serde(with = "notation_serde::calendar_date")]
//!     date: String,
//! }
//!
//! assert_eq!(notation_serde::from_str::<Game>("[Date \"1992.08.31\"] *")?.date, "1992-08-31");
//! # Ok::<(), notation_serde::Error>(())
//! ```

use std::marker::PhantomData;

use notation_core::Date;
use serde::de::value::SeqDeserializer;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, forward_to_deserialize_any, ser};

use crate::ser::Value;

/// Reads a complete date. One with unknown parts is an error.
pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    from_date(Date::deserialize(deserializer)?)
}

/// Writes a date as `YYYY.MM.DD`.
pub fn serialize<S: Serializer, T: Serialize>(date: &T, serializer: S) -> Result<S::Ok, S::Error> {
    to_date::<S::Error>(date)?.serialize(serializer)
}

/// The same for an `Option`. Add `#[serde(default)]` if the tag itself may be missing.
pub mod option {
    use super::*;

    /// Reads a date. One with any unknown part, such as `1993.??.??`, is `None`.
    pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        Option::<Date>::deserialize(deserializer)?.filter(|date| date.is_complete()).map(from_date).transpose()
    }

    /// Writes a date as `YYYY.MM.DD`, or none.
    pub fn serialize<S: Serializer, T: Serialize>(date: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        date.as_ref().map(to_date::<S::Error>).transpose()?.serialize(serializer)
    }
}

fn days_of(year: u16) -> impl Iterator<Item = Date> {
    (1..=12).flat_map(move |month| (1..=31).filter_map(move |day| Date::new(Some(year), Some(month), Some(day)).ok()))
}

fn from_date<'de, T: Deserialize<'de>, E: de::Error>(date: Date) -> Result<T, E> {
    if !date.is_complete() {
        return Err(E::custom(format_args!("`{date}` is not a whole date; use `calendar_date::option` or `Date`")));
    }
    T::deserialize(WholeDate(date, PhantomData))
}

/// Takes `YYYY-MM-DD`, or the year and its day, which is how `time` writes a date by default.
fn to_date<E: ser::Error>(date: &impl Serialize) -> Result<Date, E> {
    let date = match Value::of(date).map_err(E::custom)? {
        Value::Text(text) => return text.parse().map_err(E::custom),
        Value::List(parts) => match &parts[..] {
            [Value::Text(year), Value::Text(day)] => year.parse().ok().zip(day.parse::<usize>().ok()),
            _ => None,
        },
        _ => None,
    };
    date.and_then(|(year, day)| days_of(year).nth(day.checked_sub(1)?))
        .ok_or_else(|| E::custom("the value is not a date from the years 0 to 9999"))
}

struct WholeDate<E>(Date, PhantomData<E>);

impl<'de, E: de::Error> Deserializer<'de> for WholeDate<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_string(self.0.to_string().replace('.', "-"))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, E> {
        let year = self.0.year().unwrap_or_default();
        let day = days_of(year).take_while(|&earlier| earlier <= self.0).count() as u16;
        visitor.visit_seq(SeqDeserializer::new([year, day].into_iter()))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple_struct map struct enum identifier ignored_any
    }
}
