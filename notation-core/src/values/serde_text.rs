//! Serde for the types that are their `Display` text in every format.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Date, Eco, Eval, Outcome, Player, Round, Site, Speed, TimeControl};
use crate::chess::{Color, Role, Square, Uci};
use crate::simd::as_short_text;

struct Parse<T> {
    expecting: &'static str,
    wanted: PhantomData<T>,
}

impl<T: FromStr<Err: fmt::Display>> Visitor<'_> for Parse<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expecting)
    }

    #[inline]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

macro_rules! serde_as_text {
    ($($name:ident: $expecting:literal,)+) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        deserialize_from_text!($name: $expecting);
    )+};
}

macro_rules! deserialize_from_text {
    ($name:ident: $expecting:literal) => {
        impl<'de> Deserialize<'de> for $name {
            #[inline]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                deserializer.deserialize_str(Parse { expecting: $expecting, wanted: PhantomData })
            }
        }
    };
}

serde_as_text! {
    Date: "a date such as \"1992.08.31\"",
    Eco: "an ECO code such as \"B90\"",
    Eval: "an evaluation such as \"2.35\" or \"#-4\"",
    Outcome: "a result such as \"1-0\"",
    Player: "a player's name",
    Color: "\"white\" or \"black\"",
    Role: "a piece such as \"knight\"",
    Round: "a round such as \"3.1\"",
    Site: "a site such as \"Riga LAT\"",
    Speed: "a speed such as \"blitz\"",
    Square: "a square such as \"e4\"",
    TimeControl: "a time control such as \"300+2\"",
}

deserialize_from_text!(Uci: "a move in UCI such as \"e2e4\"");

/// A game has so many of these that formatting them would take most of its time.
impl Serialize for Uci {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (text, len) = self.spell();
        serializer.serialize_str(as_short_text(&text, len).unwrap_or_default())
    }
}
