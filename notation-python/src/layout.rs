//! The keywords of `Game.to_pgn`, which are those of `fmt`.

use std::sync::{Arc, Mutex, PoisonError};

use notation_commands::Input;
use notation_core::WriteOptions;
use notation_table::Edits;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::keywords::{TextOptions, parse};
use crate::problems::command_failure;

pub struct Layout {
    pub edits: Edits,
    pub text: WriteOptions,
}

impl Layout {
    /// `None` for no keywords.
    pub fn of(keywords: &Bound<'_, PyDict>) -> PyResult<Option<Arc<Layout>>> {
        /// Reading keywords takes longer than writing a game, and a loop passes the same ones for each.
        static LAST: Mutex<Option<(String, Arc<Layout>)>> = Mutex::new(None);
        if keywords.is_empty() {
            return Ok(None);
        }
        let (key, last) = (keywords.repr()?.to_string(), || LAST.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, layout)) = last().as_ref().filter(|(last_key, _)| *last_key == key) {
            return Ok(Some(layout.clone()));
        }
        // The parser of keywords may need more stack than a small thread has.
        let (TextOptions { layout, aliases }, extras) = stacker::maybe_grow(1 << 20, 4 << 20, || parse(keywords))?;
        // A file may have changed by the next call, and so may an object whose text does not show its content.
        let is_constant = aliases.is_none() && !key.contains('<');
        let mut edits = layout.edits().map_err(command_failure)?;
        let input = Input { aliases, alias_table: extras.alias_table, ..Input::default() };
        if let Some(aliases) = input.read_aliases().map_err(command_failure)? {
            edits = edits.aliases(aliases);
        }
        let layout = Arc::new(Layout { edits, text: layout.write_options() });
        *last() = is_constant.then(|| (key, layout.clone()));
        Ok(Some(layout))
    }
}
