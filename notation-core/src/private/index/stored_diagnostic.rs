//! A diagnostic about text that is no game, in a form that can be stored.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::code::Code;
use crate::diagnostic::{Diagnostic, Severity};
use crate::options::ReadOptions;

/// It leaves out the file's name, since the file may be read again under another.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredDiagnostic {
    is_error: bool,
    code: String,
    message: String,
    hints: [Option<String>; 2],
    /// What the name of an archive's member adds to the file's.
    member: String,
    game: Option<u64>,
    line_and_column: Option<(u64, u64)>,
    players: Option<String>,
    excerpt: Option<(String, Range<usize>)>,
}

impl StoredDiagnostic {
    /// `options` are those that the file was read with.
    pub fn new(found: &Diagnostic, options: &ReadOptions) -> StoredDiagnostic {
        let details = *found.0.clone();
        StoredDiagnostic {
            is_error: details.severity == Severity::Error,
            code: details.code.as_str().into(),
            message: details.message,
            hints: [details.hint, details.option_hint],
            member: super::bookmark::member_in(details.file.as_deref(), options).into(),
            game: details.game,
            line_and_column: details.line_and_column,
            players: details.players,
            excerpt: details.excerpt,
        }
    }

    pub fn restore(self, options: &ReadOptions) -> Diagnostic {
        let code = Code::ALL.iter().find(|code| code.as_str() == self.code).map_or(Code::Io, |&code| code);
        let mut found = Diagnostic::new(code, self.message).in_file(&super::bookmark::name_of(&self.member, options));
        let details = &mut *found.0;
        details.severity = if self.is_error { Severity::Error } else { Severity::Warning };
        [details.hint, details.option_hint] = self.hints;
        (details.game, details.line_and_column, details.players) = (self.game, self.line_and_column, self.players);
        details.excerpt = self.excerpt.filter(|(text, underline)| text.get(underline.clone()).is_some());
        found
    }
}
