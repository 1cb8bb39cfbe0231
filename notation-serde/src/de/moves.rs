//! Gives a struct the fields of one move, for each move of a line.

use std::cell::{OnceCell, RefCell};

use notation_core::__private::bridge::Rules;
use notation_core::__private::fields::{Cell, MoveField, MoveFields, MoveRow, Moves, TagReader, Work, bounded};
use notation_core::{Code, Diagnostic, Game, MainLine, Node, Record, San};
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, MapAccess, Visitor};

use super::cell::CellDeserializer;
use super::derived::{pass_on_warnings, tag_names};
use super::list::{Scratch, Structs};
use super::variations::Variations;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::{MoveKey, unknown_move_field};

/// What the struct of a move asks for.
#[derive(Clone)]
pub(super) struct MoveLayout {
    names: &'static [&'static str],
    keys: Vec<(&'static str, MoveKey)>,
    fields: MoveFields,
    work: Work,
    /// Lines to read variations into, one for each depth so far.
    #[expect(clippy::vec_box, reason = "a line in use must not lie on the stack")]
    spare_lines: RefCell<Vec<Box<MainLine>>>,
}

impl MoveLayout {
    #[inline(never)]
    pub fn take_line(&self) -> Box<MainLine> {
        self.spare_lines.borrow_mut().pop().unwrap_or_else(|| Box::new(self.work.main_line()))
    }

    pub fn put_back(&self, line: Box<MainLine>) {
        self.spare_lines.borrow_mut().push(line);
    }
}

/// Reads the moves of game after game for one struct.
#[derive(Clone)]
pub(super) struct MoveReader {
    layout: MoveLayout,
    tags: TagReader,
    line: MainLine,
    is_read: bool,
}

impl MoveReader {
    /// `other_work` is what the game's other fields need of the line.
    #[cold]
    pub fn new(
        names: &'static [&'static str],
        other_work: Work,
        record: &Record<'_>,
    ) -> Result<MoveReader, Diagnostic> {
        let key = |&name: &&'static str| {
            MoveKey::named(name).map(|key| (name, key)).ok_or_else(|| {
                let (message, hint) = unknown_move_field(name);
                record.error(Code::UnsupportedType, message).with_hint(hint)
            })
        };
        let keys = names.iter().map(key).collect::<Result<Vec<_>, _>>()?;
        let fields = keys.iter().fold(MoveFields::default(), |all, &(_, key)| match key {
            MoveKey::Field(field) => all.and(MoveFields::of(&[field])),
            MoveKey::Variations => all.and(MoveFields::VARIATIONS),
        });
        Ok(MoveReader {
            layout: MoveLayout { names, keys, fields, work: fields.work(), spare_lines: RefCell::default() },
            tags: TagReader::new(&tag_names(fields.iter().map(MoveField::tags))),
            line: fields.work().and(other_work).main_line(),
            is_read: false,
        })
    }

    pub fn read(&mut self, record: &Record<'_>) -> Result<(), Diagnostic> {
        let read = self.line.read(record);
        self.is_read = read.is_ok();
        read
    }

    /// The line that was read last, unless that failed.
    #[inline]
    pub fn line(&self) -> Option<&MainLine> {
        self.is_read.then_some(&self.line)
    }

    /// The moves of the line that was read last. The game's tree is put in `tree`, if variations are wanted.
    pub fn rows<'a>(
        &'a mut self,
        record: &'a Record<'a>,
        tree: &'a OnceCell<Game>,
    ) -> SerdeResult<(Rows<'a>, &'a [San])> {
        let (layout, tags, line) = (&self.layout, &mut self.tags, &self.line);
        let mut nodes = &[][..];
        if layout.fields.has_any(MoveFields::VARIATIONS) && record.movetext().contains('(') {
            let game = record.to_game()?;
            nodes = tree.get_or_init(|| game).movetext().line().nodes();
        }
        tags.next_game();
        let moves = Moves::new(layout.fields, record, tags, bounded(record, line)?);
        pass_on_warnings(tags, record);
        let rules = line.start().map(Rules::of).unwrap_or_default();
        Ok((Rows { context: Context { layout, record, rules, depth: 0 }, moves, nodes }, line.sans()))
    }
}

/// What all moves of a line share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub layout: &'a MoveLayout,
    pub record: &'a Record<'a>,
    pub rules: Rules,
    /// How many variations the line is within.
    pub depth: usize,
}

/// The moves of one line.
pub(super) struct Rows<'a> {
    pub context: Context<'a>,
    pub moves: Moves<'a>,
    /// The same moves in the game's tree; none if it has no variations, or none are wanted.
    pub nodes: &'a [Node],
}

impl Structs for Rows<'_> {
    #[inline]
    fn visit<'de, V: Visitor<'de>>(
        &mut self,
        later_items: usize,
        names: &'static [&'static str],
        scratch: &mut Scratch,
        visitor: V,
    ) -> SerdeResult<V::Value> {
        let Rows { context, moves, nodes, .. } = self;
        if !std::ptr::eq(names, context.layout.names) && names != context.layout.names {
            return Err(SerdeError::new(
                Code::UnsupportedType,
                "all moves of a game must be structs with the same fields",
            ));
        }
        // A tuple may have read the moves before this one as SAN.
        while moves.remaining() > later_items + 1 {
            moves.next_move();
        }
        let row = moves.next_move().ok_or_else(|| SerdeError::new(Code::BadValue, "the move was not played"))?;
        let keys = context.layout.keys.iter();
        let access =
            MoveAccess { context, row, nodes, keys, pending: ("", MoveKey::Variations), cell: Cell::Null, scratch };
        visitor.visit_map(access).map_err(advise_option)
    }
}

#[cold]
fn advise_option(error: SerdeError) -> SerdeError {
    match error.missing_field() {
        Some(name) => SerdeError::new(Code::BadValue, format_args!("`{name}` has no value; make the field an Option")),
        None => error,
    }
}

struct MoveAccess<'a> {
    context: &'a Context<'a>,
    row: MoveRow<'a>,
    nodes: &'a [Node],
    keys: std::slice::Iter<'a, (&'static str, MoveKey)>,
    /// The last key, and its value unless that is the variations.
    pending: (&'static str, MoveKey),
    cell: Cell<'a>,
    scratch: &'a mut Scratch,
}

impl<'de> MapAccess<'de> for MoveAccess<'_> {
    type Error = SerdeError;

    /// A field with no value is left out, as that of a missing tag is.
    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> SerdeResult<Option<K::Value>> {
        for &(name, key) in &mut self.keys {
            if let MoveKey::Field(field) = key {
                self.cell = self.row.get(field);
                if self.cell.is_null() {
                    continue;
                }
            }
            self.pending = (name, key);
            return seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some);
        }
        Ok(None)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value> {
        let (name, MoveKey::Field(field)) = self.pending else { return self.variations(seed) };
        let is_position = matches!(field, MoveField::FenBefore | MoveField::FenAfter | MoveField::EpdBefore);
        let rules = is_position.then_some(self.context.rules);
        seed.deserialize(CellDeserializer { cell: self.cell, rules, scratch: self.scratch })
            .map_err(|error| error.in_field(name))
    }
}

impl MoveAccess<'_> {
    #[inline(never)]
    fn variations<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value> {
        let lines = self.nodes.get(self.row.index()).map_or(&[][..], Node::variations);
        seed.deserialize(Variations::new(self.context, self.row, lines, self.scratch))
    }
}
