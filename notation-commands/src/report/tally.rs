//! Counts the findings of a run, so that a front end can show the first few and sum up the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use notation_core::{Code, Diagnostic, Severity};
use notation_table::__private::{invalid, plural};
use notation_table::Finding;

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
    /// The warnings that were not shown.
    hidden_warnings: ByCode,
    /// The games with non-standard syntax. A game counts once under each of its codes.
    non_standard_games: ByCode,
}

#[derive(Debug, Default)]
struct ByCode(BTreeMap<Code, u64>);

impl ByCode {
    fn add(&mut self, code: Code) {
        *self.0.entry(code).or_default() += 1;
    }

    /// `(3 wrong-mark, 1 missing-result)`, the commonest first.
    fn list(&self) -> String {
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        format!("({})", counts.iter().map(|(code, count)| format!("{count} {code}")).collect::<Vec<_>>().join(", "))
    }
}

impl Tally {
    /// Counts a finding. Gives its diagnostic back if it is to be shown now.
    pub fn add<'a>(&mut self, finding: &'a Finding) -> Option<&'a Diagnostic> {
        let (count, shown) = match finding {
            Finding::Error(_) if !finding.concerns_whole_input() => (&mut self.errors, SHOWN_ERRORS),
            Finding::Warning(warning) => {
                if self.warnings >= SHOWN_WARNINGS {
                    self.hidden_warnings.add(warning.code());
                }
                (&mut self.warnings, SHOWN_WARNINGS)
            }
            Finding::TextBetweenGames(_) => (&mut self.passages, 0),
            Finding::NonStandardSyntax(codes) => {
                codes.iter().for_each(|&code| self.non_standard_games.add(code));
                (&mut self.non_standard, 0)
            }
            _ => return finding.diagnostic(),
        };
        *count += 1;
        finding.diagnostic().filter(|_| *count <= shown)
    }

    /// An error for the errors that were not shown, and a warning that counts all the rest by code.
    pub fn closing_lines(&self) -> Vec<Diagnostic> {
        let mut lines = Vec::new();
        if let hidden @ 1.. = self.errors.saturating_sub(SHOWN_ERRORS) {
            let error = invalid(format_args!("{} not shown", plural(hidden, "more error")));
            lines.push(error.with_hint("`notation check --json` lists all"));
        }
        let counts = [
            (
                self.warnings.saturating_sub(SHOWN_WARNINGS),
                "more warning",
                format!("not shown {}", self.hidden_warnings.list()),
            ),
            (self.non_standard, "game", format!("had non-standard syntax {}", self.non_standard_games.list())),
            (self.passages, "passage", "of text between games".into()),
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
