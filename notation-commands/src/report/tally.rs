//! Counts the findings of a run, so that a front end can show the first few and sum up the rest.

use notation_core::{Diagnostic, Severity};
use notation_table::Finding;

use crate::error::invalid;
use crate::text::plural;

/// How many findings about single games are shown.
const SHOWN_ERRORS: u64 = 50;
const SHOWN_WARNINGS: u64 = 10;

/// The findings of one run, counted.
#[derive(Debug, Default)]
pub struct Tally {
    errors: u64,
    warnings: u64,
    passages: u64,
    non_standard: u64,
}

impl Tally {
    /// Counts a finding. Gives its diagnostic back if it is to be shown now.
    pub fn add<'a>(&mut self, finding: &'a Finding) -> Option<&'a Diagnostic> {
        let (count, shown) = match finding {
            Finding::Error(_) if !finding.concerns_whole_input() => (&mut self.errors, SHOWN_ERRORS),
            Finding::Warning(_) => (&mut self.warnings, SHOWN_WARNINGS),
            Finding::TextBetweenGames(_) => (&mut self.passages, 0),
            Finding::NonStandardSyntax(_) => (&mut self.non_standard, 0),
            _ => return finding.diagnostic(),
        };
        *count += 1;
        finding.diagnostic().filter(|_| *count <= shown)
    }

    /// An error for the errors that were not shown, and a warning for all the rest.
    pub fn closing_lines(&self) -> Vec<Diagnostic> {
        let mut lines = Vec::new();
        if let hidden @ 1.. = self.errors.saturating_sub(SHOWN_ERRORS) {
            let error = invalid(format_args!("{} not shown", plural(hidden, "more error")));
            lines.push(error.with_hint("`notation check --json` lists all"));
        }
        let counts = [
            (self.warnings.saturating_sub(SHOWN_WARNINGS), "more warning", "not shown"),
            (self.non_standard, "game", "had non-standard syntax"),
            (self.passages, "passage", "of text between games"),
        ];
        let counts = counts.iter().filter(|(count, ..)| *count > 0);
        let parts: Vec<_> = counts.map(|(count, noun, rest)| format!("{} {rest}", plural(*count, noun))).collect();
        if !parts.is_empty() {
            let warning = invalid(parts.join(", ")).with_severity(Severity::Warning);
            lines.push(warning.with_hint("`notation check` lists each"));
        }
        lines
    }
}
