//! A row as it is cut from the input, and the limits and remarks that go with reading it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::rc::Rc;

use notation_core::__private::bridge::{in_file, quoted};
use notation_core::{Code, Diagnostic, ReadOptions, Severity};

use super::columns::Meaning;
use crate::error::invalid;

/// Where a row is in its input.
#[derive(Clone, Copy)]
pub enum Place {
    Line(u64),
    /// The row's number, from 1, in a format that has no lines.
    #[cfg(feature = "parquet")]
    Row(u64),
}

/// A row that is cut from the input, but not yet parsed.
pub struct RawRow<C> {
    pub content: Result<C, Diagnostic>,
    pub place: Place,
    pub bytes: usize,
}

impl<C> RawRow<C> {
    /// An error in place of a row, or a warning between rows.
    pub fn diagnostic(diagnostic: Diagnostic, line: u64) -> RawRow<C> {
        RawRow { content: Err(diagnostic), place: Place::Line(line), bytes: 0 }
    }

    pub fn map<T>(self, wrap: impl FnOnce(C) -> T) -> RawRow<T> {
        RawRow { content: self.content.map(wrap), place: self.place, bytes: self.bytes }
    }
}

/// The limits on one row.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub bytes: usize,
    pub depth: usize,
}

impl Limits {
    pub const DEFAULT: Limits = Limits { bytes: 64 << 20, depth: 256 };

    /// The most values in a row. In memory each takes far more than the two bytes of `0,`.
    pub fn values(self) -> usize {
        self.bytes.max(Limits::DEFAULT.bytes) / 64
    }

    pub fn check(self, bytes: usize, values: usize) -> Result<(), Diagnostic> {
        let (most, unit) = match () {
            _ if bytes > self.bytes => (self.bytes, "bytes"),
            _ if values > self.values() => (self.values(), "values"),
            _ => return Ok(()),
        };
        let error = Diagnostic::new(Code::GameTooLarge, format_args!("the game has more than {most} {unit}"));
        Err(error.with_option_hint("raise the limit with [[max_game_bytes]]"))
    }

    pub fn for_pgn(self) -> ReadOptions {
        ReadOptions::new().max_game_bytes(self.bytes).max_depth(self.depth)
    }
}

/// What the rows of one batch share.
pub struct Context {
    pub limits: Limits,
    /// The tags that keep cells which had no other place, each with its column.
    pub kept: BTreeMap<String, String>,
    /// The warnings about the current row.
    pub warnings: Vec<Diagnostic>,
    meanings: HashMap<String, Rc<Meaning>, foldhash::fast::RandomState>,
}

impl Context {
    pub fn new(limits: Limits) -> Context {
        Context { limits, kept: BTreeMap::new(), warnings: Vec::new(), meanings: Default::default() }
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning.with_severity(Severity::Warning));
    }

    pub fn meaning(&mut self, name: &str) -> Result<Rc<Meaning>, Diagnostic> {
        if let Some(known) = self.meanings.get(name) {
            return Ok(known.clone());
        }
        let meaning = Rc::new(Meaning::of(name)?);
        self.meanings.insert(name.into(), meaning.clone());
        Ok(meaning)
    }
}

/// An error of the core, without its place in the cell.
pub fn from_column(name: &str, error: &Diagnostic) -> Diagnostic {
    Diagnostic::new(error.code(), format_args!("in {}: {}", quoted(name), error.message()))
}

pub fn in_column(name: &str, cause: impl Display) -> Diagnostic {
    invalid(format_args!("in {}: {cause}", quoted(name)))
}

/// Adds the input's name, and the place of the row if it is about one.
pub fn in_input(diagnostic: Diagnostic, name: Option<&str>, place: Option<Place>) -> Diagnostic {
    let diagnostic = in_file(diagnostic, name);
    match place {
        None => diagnostic,
        #[cfg(feature = "parquet")]
        Some(Place::Row(row)) => notation_core::__private::bridge::in_game(diagnostic, row),
        Some(Place::Line(line)) => notation_core::__private::bridge::at_line(diagnostic, line),
    }
}
