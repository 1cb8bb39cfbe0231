//! A value that the core has derived, read as whatever type asks for it.

use notation_core::__private::bridge::{Rules, VariantScope, is_san_visitor, packed_san};
use notation_core::__private::fields::{Cell, List as Items};
use serde::de::value::SeqDeserializer;
use serde::de::{Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::forward::usual_methods;
use super::list::{List, Scratch, visit_number};
use crate::error::{SerdeError, SerdeResult};

/// A null is never read: its field is left out, as that of a missing tag is.
pub(super) struct CellDeserializer<'a> {
    pub cell: Cell<'a>,
    /// For a position, the rules of its game, which its FEN does not always show.
    pub rules: Option<Rules>,
    pub scratch: &'a mut Scratch,
}

/// Calls a method of the deserializer of a list's items.
macro_rules! on_items {
    ($items:expr, $scratch:expr, $method:ident($visitor:expr)) => {
        match $items {
            Items::Sans(sans) => List::new(sans.iter().copied().map(Some), $scratch).$method($visitor),
            Items::Ucis(line) => List::new(line.uci_moves().map(Some), $scratch).$method($visitor),
            Items::Fens(line) => List::new(line.positions().map(Some), $scratch).$method($visitor),
            Items::Clocks(clocks) => List::new(clocks.iter().copied(), $scratch).$method($visitor),
            Items::Evals(evals) => List::new(evals.iter().copied(), $scratch).$method($visitor),
            Items::Nags(nags) => SeqDeserializer::new(nags.iter().map(|nag| nag.number())).$method($visitor),
            Items::Squares(board) => SeqDeserializer::new(board.to_numbers().into_iter()).$method($visitor),
            Items::SquareSet(set) => SeqDeserializer::new(set.iter().map(|at| at.to_string())).$method($visitor),
            Items::OpenFiles(board) => {
                SeqDeserializer::new(board.open_files().map(|file| file.to_string())).$method($visitor)
            }
        }
    };
}

impl CellDeserializer<'_> {
    #[inline]
    fn visit_text<'de, V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        let text = self.cell.text(&mut self.scratch.bytes);
        let _variant = self.rules.map(|rules| VariantScope::enter(text, rules));
        visitor.visit_str(text)
    }
}

impl<'de> Deserializer<'de> for CellDeserializer<'_> {
    type Error = SerdeError;

    usual_methods!(option newtype_struct string);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        match self.cell {
            Cell::Bool(truth) => visitor.visit_bool(truth),
            Cell::Int(number) => visitor.visit_i64(number),
            Cell::Seconds(clock) => visitor.visit_f64(clock.seconds()),
            Cell::Thousandths(number) => visitor.visit_f64(f64::from(number) / 1000.0),
            Cell::List(items) => on_items!(items, self.scratch, deserialize_any(visitor)),
            _ => self.visit_text(visitor),
        }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        match self.cell {
            // Nearly every move has none.
            Cell::List(Items::Nags([])) => visitor.visit_seq(SeqDeserializer::new(std::iter::empty::<u8>())),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        match self.cell {
            Cell::San(san) if is_san_visitor::<V>() => visitor.visit_u128(packed_san(san)),
            Cell::List(Items::Nags(_) | Items::Squares(_) | Items::SquareSet(_) | Items::OpenFiles(_)) => {
                self.visit_text(visitor)
            }
            Cell::List(items) => on_items!(items, self.scratch, deserialize_str(visitor)),
            _ => self.visit_text(visitor),
        }
    }

    usual_methods!(enum: |this| this.cell.text(&mut this.scratch.bytes));

    usual_methods!(numbers: |this, visitor| match this.cell {
        Cell::Int(number) => visitor.visit_i64(number),
        Cell::Seconds(clock) => visit_number(clock.seconds(), visitor),
        Cell::Key(key) => visitor.visit_u64(key),
        _ => this.deserialize_any(visitor),
    });

    forward_to_deserialize_any! { bool char bytes byte_buf unit unit_struct tuple tuple_struct map struct identifier ignored_any }
}
