//! A game's main line, read no deeper than the question at hand needs.
//!
//! Deeper work finds more faults. If a test shared the work of another, it would fail on games that it can judge.

use notation_core::{Diagnostic, MainLine, Record};

use super::needs::Needs;

#[derive(Clone)]
pub struct Lines {
    /// For tests that parse, for tests that replay, and for the output.
    lines: [LazyLine; 3],
    is_selected: bool,
}

#[derive(Clone)]
struct LazyLine {
    line: MainLine,
    needs: Needs,
    is_read: bool,
}

const OUTPUT: usize = 2;

impl Lines {
    pub fn new(parsing_tests: Needs, all_tests: Needs, output: Needs) -> Lines {
        let lazy = |needs: Needs| LazyLine { line: needs.main_line(), needs, is_read: false };
        Lines { lines: [parsing_tests, all_tests, output].map(lazy), is_selected: false }
    }

    pub fn next_game(&mut self) {
        self.lines.iter_mut().for_each(|lazy| lazy.is_read = false);
        self.is_selected = false;
    }

    pub fn begin_output(&mut self) {
        self.is_selected = true;
    }

    /// A line that has what a column `needs`. A row is written whole or not at all, so its columns share one.
    pub fn read(&mut self, record: &Record<'_>, needs: Needs) -> Result<&MainLine, Diagnostic> {
        let (own, needs) = match self.is_selected {
            true => (OUTPUT, self.lines[OUTPUT].needs),
            false => (usize::from(needs.covers(Needs::REPLAY)), needs),
        };
        let ready = self.lines.iter().position(|lazy| lazy.is_read && lazy.needs.covers(needs));
        let lazy = &mut self.lines[ready.unwrap_or(own)];
        if !lazy.is_read {
            lazy.line.read(record)?;
            lazy.is_read = true;
        }
        Ok(&lazy.line)
    }
}
