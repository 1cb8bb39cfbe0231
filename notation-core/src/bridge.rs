//! Lets `notation-serde` pass moves and trees through serde without printing and parsing them.
//!
//! serde has no way to hand over a finished value. So these types announce themselves by the name
//! of a newtype; other formats look through the name, and ours answers with a `San`'s bits or
//! leaves a tree in a slot of the thread. Another slot carries what a FEN cannot say, which is
//! whether its position is Chess960. This is no part of the public interface.

use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::game::stored::{StoredTree, TreeRef};
use crate::{Diagnostic, Game, Movetext, Position, Record, San, Tags};

pub const SAN: &str = "__NotationSan";
pub const GAME: &str = "__NotationGame";
pub const MOVETEXT: &str = "__NotationMovetext";

#[derive(Debug)]
pub enum Tree {
    Game(Box<Game>),
    Movetext(Movetext),
}

thread_local! {
    static OFFERED: RefCell<Option<Tree>> = const { RefCell::new(None) };
    static CHESS960: Cell<Option<bool>> = const { Cell::new(None) };
    static CAPTURING: Cell<bool> = const { Cell::new(false) };
    static CAPTURED: RefCell<Option<(Tags, Movetext)>> = const { RefCell::new(None) };
}

#[inline]
pub fn san_bits(san: San) -> u32 {
    san.bits()
}

/// The start of `text` between backticks, as every message quotes it.
pub fn quoted(text: &str) -> String {
    crate::text::quoted(text)
}

/// Numbers the game that an error of writing is about.
pub fn in_game(mut error: Diagnostic, game: u64) -> Diagnostic {
    error.0.game = Some(game);
    error
}

/// Whether a decisive terminator overrules a Result tag of `*`. If so, the game gets a warning.
#[cold]
pub fn terminator_overrules(record: &Record<'_>) -> bool {
    record.terminator_overrules()
}

/// While this lives, every `Position` that is deserialized is, or is not, Chess960.
#[derive(Debug)]
pub struct VariantScope {
    outer: Option<bool>,
}

impl VariantScope {
    #[inline]
    pub fn enter(chess960: bool) -> VariantScope {
        VariantScope { outer: CHESS960.replace(Some(chess960)) }
    }

    /// Serializing a Chess960 `Position` makes this true.
    pub fn is_chess960(&self) -> bool {
        CHESS960.get() == Some(true)
    }
}

impl Drop for VariantScope {
    #[inline]
    fn drop(&mut self) {
        CHESS960.set(self.outer);
    }
}

/// Answers a request for a `GAME` or a `MOVETEXT`.
pub fn offer<'de, V: Visitor<'de>, E: de::Error>(tree: Tree, visitor: V) -> Result<V::Value, E> {
    OFFERED.set(Some(tree));
    let visited = visitor.visit_unit();
    OFFERED.set(None);
    visited
}

/// Takes the parts of the `GAME` or `MOVETEXT` that `serialize` serializes.
pub fn capture(serialize: impl FnOnce()) -> Option<(Tags, Movetext)> {
    CAPTURING.set(true);
    serialize();
    CAPTURING.set(false);
    CAPTURED.take()
}

struct Capturable<'a>(TreeRef<'a>);

impl Serialize for Capturable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !CAPTURING.replace(false) {
            return self.0.serialize(serializer);
        }
        CAPTURED.set(Some((self.0.tags.cloned().unwrap_or_default(), self.0.movetext.clone())));
        serializer.serialize_unit()
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .serialize_newtype_struct(GAME, &Capturable(TreeRef { tags: Some(self.tags()), movetext: self.movetext() }))
    }
}

impl Serialize for Movetext {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(MOVETEXT, &Capturable(TreeRef { tags: None, movetext: self }))
    }
}

/// Takes an offered tree, or else builds one from its stored form.
struct TreeVisitor<T> {
    offered: fn(Tree) -> Option<T>,
    stored: fn(StoredTree) -> Result<T, String>,
}

impl<'de, T> Visitor<'de> for TreeVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a game tree")
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        OFFERED.take().and_then(self.offered).ok_or_else(|| E::invalid_type(de::Unexpected::Unit, &self))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        (self.stored)(StoredTree::deserialize(deserializer)?).map_err(de::Error::custom)
    }

    /// Some deserializers do not announce a newtype.
    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        self.visit_newtype_struct(de::value::MapAccessDeserializer::new(map))
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Game, D::Error> {
        let offered = |tree| if let Tree::Game(game) = tree { Some(*game) } else { None };
        deserializer.deserialize_newtype_struct(GAME, TreeVisitor { offered, stored: StoredTree::into_game })
    }
}

impl<'de> Deserialize<'de> for Movetext {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Movetext, D::Error> {
        let offered = |tree| if let Tree::Movetext(movetext) = tree { Some(movetext) } else { None };
        let stored = |tree: StoredTree| tree.into_parts().map(|(_, movetext)| movetext);
        deserializer.deserialize_newtype_struct(MOVETEXT, TreeVisitor { offered, stored })
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CHESS960.set(CHESS960.get().map(|chess960| chess960 || self.is_chess960()));
        serializer.collect_str(self)
    }
}

struct PositionVisitor;

impl Visitor<'_> for PositionVisitor {
    type Value = Position;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a position in FEN")
    }

    /// Whatever can be serialized is read back, even a position that no game can reach.
    fn visit_str<E: de::Error>(self, fen: &str) -> Result<Position, E> {
        let in_game = |chess960| Position::read_fen(fen, chess960).map(|(position, _)| position);
        CHESS960.get().map_or_else(|| Position::from_lone_fen(fen), in_game).map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        deserializer.deserialize_str(PositionVisitor)
    }
}

impl Serialize for San {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (text, len) = self.spell();
        serializer.serialize_str(str::from_utf8(&text[..len]).map_err(serde::ser::Error::custom)?)
    }
}

struct SanVisitor {
    takes_bits: bool,
}

impl<'de> Visitor<'de> for SanVisitor {
    type Value = San;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a move in SAN such as \"Nf3\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<San, E> {
        text.parse().map_err(E::custom)
    }

    #[inline]
    fn visit_u32<E: de::Error>(self, bits: u32) -> Result<San, E> {
        if self.takes_bits { Ok(San::from_bits(bits)) } else { self.visit_u64(bits.into()) }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<San, D::Error> {
        deserializer.deserialize_str(SanVisitor { takes_bits: false })
    }
}

impl<'de> Deserialize<'de> for San {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<San, D::Error> {
        // Some text formats spell newtypes out, so only binary ones, and our list of moves, hear the name.
        if deserializer.is_human_readable() {
            return deserializer.deserialize_str(SanVisitor { takes_bits: false });
        }
        deserializer.deserialize_newtype_struct(SAN, SanVisitor { takes_bits: true })
    }
}
