//! A game's main line, read no deeper than a column needs.
//!
//! Deeper work finds more errors. So a test that only parses has its own line: a replayed one would fail on an
//! illegal move, which does not matter to that test.

use notation_core::{Diagnostic, EnPassant, MainLine};

use super::{GameSource, Work};

#[derive(Clone)]
pub struct MainLines {
    /// For tests that parse, for tests that replay, and for the output.
    lines: [LazyLine; 3],
    is_selected: bool,
    /// For each move, whether it gets a row. If this is empty, all do.
    pub picked: Vec<bool>,
    /// Whether a broken game is read as far as it can be.
    until_error: bool,
    /// The error at which the line of the current game then ends.
    pub error: Option<Diagnostic>,
}

#[derive(Clone)]
struct LazyLine {
    line: MainLine,
    needs: Work,
    is_read: bool,
}

const OUTPUT: usize = 2;

impl MainLines {
    pub fn new(parsing_tests: Work, all_tests: Work, output: Work, en_passant: EnPassant) -> MainLines {
        let lazy = |needs: Work| LazyLine { line: needs.main_line().en_passant(en_passant), needs, is_read: false };
        MainLines {
            lines: [parsing_tests, all_tests, output].map(lazy),
            is_selected: false,
            picked: Vec::new(),
            until_error: false,
            error: None,
        }
    }

    pub fn until_error(self, until_error: bool) -> MainLines {
        MainLines { until_error, ..self }
    }

    pub fn next_game(&mut self) {
        self.lines.iter_mut().for_each(|lazy| lazy.is_read = false);
        self.is_selected = false;
        self.picked.clear();
        self.error = None;
    }

    pub fn begin_output(&mut self) {
        self.is_selected = true;
    }

    /// A line that has what a column `needs`. A row is written whole or not at all, so its columns share one.
    pub fn read(&mut self, game: GameSource<'_>, needs: Work) -> Result<&MainLine, Diagnostic> {
        let (own, needs) = match self.is_selected {
            true => (OUTPUT, self.lines[OUTPUT].needs),
            false => (usize::from(needs.covers(Work::REPLAY)), needs),
        };
        let ready = self.lines.iter().position(|lazy| lazy.is_read && lazy.needs.covers(needs));
        let lazy = &mut self.lines[ready.unwrap_or(own)];
        if !lazy.is_read {
            if let Some(held) = game.indexed().filter(|_| Work::CANONICAL.covers(lazy.needs)) {
                held.segment.read_line(held.game, &mut lazy.line);
            } else if !self.until_error {
                lazy.line.read(game.record())?;
            } else if let Some(error) = lazy.line.read_until_error(game.record()) {
                if lazy.line.is_empty() {
                    return Err(error);
                }
                self.error = Some(error);
            }
            lazy.is_read = true;
        }
        Ok(&lazy.line)
    }
}
