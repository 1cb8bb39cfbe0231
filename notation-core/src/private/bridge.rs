//! Lets `notation-serde` pass moves and trees through serde without printing and parsing them.
//!
//! serde cannot pass a finished value. So a tree serializes as a newtype with a reserved name, which other formats
//! ignore, and `notation-serde` exchanges the tree itself through a thread-local slot. A `San` is recognized by its
//! visitor's type. Further slots give a FEN's variant, and whether a number is a `Clock`. Users' code can run
//! while a slot is full, so each is tied to one value and is emptied on a panic.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::chess::{Position, San, Variant};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::stored::{StoredTree, TreeRef};
use crate::game::{Game, Movetext};
pub use crate::record::tree::terminator_overrules;
use crate::record::{Record, TagSelector};
use crate::simd::as_short_text;
use crate::syntax::Problem;
pub use crate::text::quoted;
use crate::values::Clock;

const SAN: &str = "__NotationSan";
pub const GAME: &str = "__NotationGame";
pub const MOVETEXT: &str = "__NotationMovetext";

#[derive(Debug)]
pub enum Tree {
    Game(Box<Game>),
    Movetext(Movetext),
}

impl Tree {
    pub fn into_game(self) -> Result<Game, Diagnostic> {
        match self {
            Tree::Game(game) => Ok(*game),
            Tree::Movetext(movetext) => Game::from_parts(Default::default(), movetext),
        }
    }

    pub fn into_movetext(self) -> Movetext {
        match self {
            Tree::Game(game) => game.into_parts().1,
            Tree::Movetext(movetext) => movetext,
        }
    }
}

thread_local! {
    static OFFERED: RefCell<Option<Tree>> = const { RefCell::new(None) };
    /// The hash of the FEN that is being read, and its rules.
    static FEN_VARIANT: Cell<Option<(u64, Rules)>> = const { Cell::new(None) };
    /// The hash of the FEN of the last position that was written and is not of standard chess, and its variant.
    static WRITTEN_VARIANT: Cell<Option<(u64, Variant)>> = const { Cell::new(None) };
    static CLOCK: Cell<Option<Clock>> = const { Cell::new(None) };
    static CAPTURING: Cell<bool> = const { Cell::new(false) };
    static CAPTURED: RefCell<Option<Tree>> = const { RefCell::new(None) };
}

/// Marks the high bits of a packed `San`, so that a number from another format is not taken for a move.
const PACKED_SAN: u128 = u128::from_be_bytes(*b"Notation SAN\0\0\0\0");

/// Whether this is `San`'s own visitor, which takes a [`packed_san`]. It is decided at compile time.
#[inline(always)]
pub fn is_san_visitor<V>() -> bool {
    type_name::<V>() == type_name::<SanVisitor>()
}

#[inline]
pub fn packed_san(san: San) -> u128 {
    PACKED_SAN | u128::from(san.bits())
}

/// The move that prints as this text, unless it is of a rare form.
#[inline(always)]
pub fn plain_move(text: &str) -> Option<San> {
    crate::chess::plain_san::whole_move(text)
}

/// Names the input that an error is about.
pub fn in_file(error: Diagnostic, name: Option<&str>) -> Diagnostic {
    error.in_file(&name.map(Into::into))
}

/// Places an error on a line, with no column.
pub fn at_line(mut error: Diagnostic, line: u64) -> Diagnostic {
    error.0.line_and_column = Some((line, 0));
    error
}

/// Numbers the game that an error is about.
pub fn in_game(mut error: Diagnostic, game: u64) -> Diagnostic {
    error.0.game = Some(game);
    error
}

/// Gives a game a warning, placed at the value of the tag with this index, or else at its start.
#[cold]
pub fn warn(record: &Record<'_>, tag: Option<usize>, code: Code, message: String, hint: Option<String>) {
    let span = tag.map_or(0..0, |index| record.value_span(index));
    record.warnings.push(Problem { code, span, message, hint });
}

/// Whether the selector has met a tag that begins with the name at `name_index`, and goes on.
#[inline]
pub fn begins_longer_tag(selector: &TagSelector, name_index: usize) -> bool {
    selector.begins_longer_tag(name_index)
}

fn hash_fen(fen: &str) -> u64 {
    foldhash::quality::FixedState::with_seed(0).hash_one(fen)
}

/// What a position's FEN does not always show. The default is standard chess.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    variant: Variant,
    chess960: bool,
}

impl Rules {
    #[inline]
    pub fn of(position: &Position) -> Rules {
        Rules { variant: position.variant(), chess960: position.is_chess960() }
    }
}

/// While this lives, a `Position` that is deserialized from this one FEN has these rules.
#[derive(Debug)]
pub struct VariantScope {
    outer: Option<(u64, Rules)>,
}

impl VariantScope {
    pub fn enter(fen: &str, rules: Rules) -> VariantScope {
        VariantScope { outer: FEN_VARIANT.replace(Some((hash_fen(fen), rules))) }
    }
}

impl Drop for VariantScope {
    #[inline]
    fn drop(&mut self) {
        FEN_VARIANT.set(self.outer);
    }
}

/// Runs `serialize`, and gives its text, with the variant if that came from a `Position` other than of standard chess.
pub fn watch_variant<E>(
    serialize: impl FnOnce() -> Result<Option<String>, E>,
) -> Result<(Option<String>, Option<Variant>), E> {
    WRITTEN_VARIANT.set(None);
    let text = serialize()?;
    let written = WRITTEN_VARIANT.take().filter(|&(hash, _)| text.as_deref().map(hash_fen) == Some(hash));
    Ok((text, written.map(|(_, variant)| variant)))
}

/// Makes it the error type of the public serializer and deserializers.
impl serde::ser::Error for Diagnostic {
    fn custom<T: fmt::Display>(message: T) -> Diagnostic {
        Diagnostic::new(Code::BadValue, message)
    }
}

impl de::Error for Diagnostic {
    fn custom<T: fmt::Display>(message: T) -> Diagnostic {
        Diagnostic::new(Code::BadValue, message)
    }
}

/// Runs a function when it is dropped, so also on a panic.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Gives a finished tree to the visitor of a `GAME` or a `MOVETEXT` newtype.
pub fn offer<'de, V: Visitor<'de>, E: de::Error>(tree: Tree, visitor: V) -> Result<V::Value, E> {
    OFFERED.set(Some(tree));
    let _reset = OnDrop(|| OFFERED.set(None));
    visitor.visit_unit()
}

/// Takes a copy of the `GAME` or `MOVETEXT` that `serialize` serializes.
pub fn capture(serialize: impl FnOnce()) -> Option<Tree> {
    CAPTURING.set(true);
    let _reset = OnDrop(|| {
        CAPTURING.set(false);
        CAPTURED.set(None);
    });
    serialize();
    CAPTURED.take()
}

struct Capturable<'a>(TreeRef<'a>);

impl Serialize for Capturable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !CAPTURING.replace(false) {
            return self.0.serialize(serializer);
        }
        CAPTURED.set(Some(match self.0 {
            TreeRef::Game(game) => Tree::Game(Box::new(game.clone())),
            TreeRef::Movetext(movetext) => Tree::Movetext(movetext.clone()),
        }));
        serializer.serialize_unit()
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(GAME, &Capturable(TreeRef::Game(self)))
    }
}

impl Serialize for Movetext {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(MOVETEXT, &Capturable(TreeRef::Movetext(self)))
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
        (self.stored)(StoredTree::read(deserializer)?).map_err(de::Error::custom)
    }

    /// Some deserializers skip `visit_newtype_struct`.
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
        if self.variant() != Variant::Standard {
            WRITTEN_VARIANT.set(Some((hash_fen(&self.to_string()), self.variant())));
        }
        serializer.collect_str(self)
    }
}

struct PositionVisitor;

impl Visitor<'_> for PositionVisitor {
    type Value = Position;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a position in FEN")
    }

    /// Even a position that no game can reach is read back. Outside a game, only the FEN tells its variant.
    fn visit_str<E: de::Error>(self, fen: &str) -> Result<Position, E> {
        let in_game = |(_, rules): (_, Rules)| Ok(Position::read_fields(fen, rules.variant, rules.chess960)?.0);
        let variant = FEN_VARIANT.get().filter(|&(hash, _)| hash == hash_fen(fen));
        variant.map_or_else(|| Position::from_lone_fen(fen), in_game).map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        deserializer.deserialize_str(PositionVisitor)
    }
}

impl Serialize for Clock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CLOCK.set(Some(*self));
        let _reset = OnDrop(|| CLOCK.set(None));
        serializer.serialize_f64(self.seconds())
    }
}

/// The `Clock` whose seconds `serialize_f64` has just been given, if it is one.
pub fn clock_being_serialized() -> Option<Clock> {
    CLOCK.get()
}

impl Serialize for San {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (text, len) = self.spell();
        serializer.serialize_str(as_short_text(&text, len).unwrap_or_default())
    }
}

struct SanVisitor;

impl<'de> Visitor<'de> for SanVisitor {
    type Value = San;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a move in SAN such as \"Nf3\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<San, E> {
        text.parse().map_err(E::custom)
    }

    #[inline]
    fn visit_u128<E: de::Error>(self, packed: u128) -> Result<San, E> {
        match u32::try_from(packed ^ PACKED_SAN) {
            Ok(bits) => Ok(San::from_bits(bits)),
            Err(_) => Err(E::invalid_type(de::Unexpected::Other("an integer"), &self)),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<San, D::Error> {
        deserializer.deserialize_str(SanVisitor)
    }
}

impl<'de> Deserialize<'de> for San {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<San, D::Error> {
        // Some text formats spell newtypes out, so only binary ones are asked for one.
        if deserializer.is_human_readable() {
            return deserializer.deserialize_str(SanVisitor);
        }
        deserializer.deserialize_newtype_struct(SAN, SanVisitor)
    }
}
