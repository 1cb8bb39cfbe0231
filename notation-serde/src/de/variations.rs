//! The `variations` of a move's struct: a list of lists of moves.

use notation_core::__private::fields::MoveRow;
use notation_core::{Code, Line, MainLine};
use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::forward::usual_methods;
use super::list::{List, Scratch};
use super::moves::{Context, Rows};
use crate::error::{SerdeError, SerdeResult};

/// Each level takes stack, in the user's code too.
const MAX_DEPTH: usize = 100;

/// The lines that could have been played in place of a move.
pub(super) struct Variations<'a> {
    context: &'a Context<'a>,
    row: MoveRow<'a>,
    lines: &'a [Line],
    next: usize,
    scratch: &'a mut Scratch,
}

impl<'a> Variations<'a> {
    pub fn new(context: &'a Context<'a>, row: MoveRow<'a>, lines: &'a [Line], scratch: &'a mut Scratch) -> Self {
        Variations { context, row, lines, next: 0, scratch }
    }

    /// Stands apart from the recursion, and gives a box, to keep its frames small.
    #[inline(never)]
    fn rows<'b>(&self, line: &'b Line, main_line: &'b mut MainLine) -> SerdeResult<Box<Rows<'b>>>
    where
        'a: 'b,
    {
        let context = Context { depth: self.context.depth + 1, ..*self.context };
        if context.depth > MAX_DEPTH {
            let error =
                context.record.error(Code::TooDeep, format_args!("variations are nested more than {MAX_DEPTH} deep"));
            return Err(error.with_hint("read the game as a `Game` or a `Movetext`").into());
        }
        let moves = self.row.variation(line, main_line)?;
        Ok(Box::new(Rows { context, moves, nodes: line.nodes() }))
    }
}

impl<'de> SeqAccess<'de> for Variations<'_> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<Option<S::Value>> {
        let Some(line) = self.lines.get(self.next) else { return Ok(None) };
        self.next += 1;
        let layout = self.context.layout;
        let mut main_line = layout.take_line();
        let value = {
            let (mut rows, sans) = (self.rows(line, &mut main_line)?, line.nodes().iter().map(|node| Some(node.san())));
            seed.deserialize(List::with_structs(sans, self.scratch, &mut *rows))
        };
        layout.put_back(main_line);
        value.map(Some).map_err(|error| error.within(format_args!("variation {}", self.next)))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.lines.len() - self.next)
    }
}

impl<'de> Deserializer<'de> for Variations<'_> {
    type Error = SerdeError;

    usual_methods!(option newtype_struct);

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> SerdeResult<V::Value> {
        let value = visitor.visit_seq(&mut self)?;
        match self.lines.len() {
            count if count == self.next => Ok(value),
            count => Err(SerdeError::new(Code::BadValue, format_args!("the type has no room for {count} variations"))),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
