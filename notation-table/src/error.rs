//! What is wrong with a query.

use std::ops::Range;
use std::{fmt, io};

use notation_core::{Code, Diagnostic};

/// A mistake in a query, such as an unknown column or a condition that does not parse.
///
/// ```
/// let error = notation_table::Filter::new("whte == 'Ash'").unwrap_err();
/// assert_eq!((error.message(), error.span()), ("there is no column `whte`", Some(0..4)));
/// assert!(error.hint().unwrap().contains("`white`"));
/// ```
#[derive(Clone)]
pub struct QueryError {
    error: Diagnostic,
    place: Option<(String, Range<usize>)>,
}

impl QueryError {
    pub(crate) fn in_condition(error: Diagnostic, condition: &str, span: Range<usize>) -> QueryError {
        QueryError { error, place: Some((condition.into(), span)) }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        self.error.message()
    }

    /// What to write instead, where there is more to say.
    pub fn hint(&self) -> Option<&str> {
        self.error.hint()
    }

    /// The condition that holds the mistake, if one does.
    pub fn condition(&self) -> Option<&str> {
        self.place.as_ref().map(|(condition, _)| condition.as_str())
    }

    /// The bytes of that condition to underline.
    pub fn span(&self) -> Option<Range<usize>> {
        self.place.as_ref().map(|(_, span)| span.clone())
    }

    /// Words the options in the hint as a front end spells them, as [`Diagnostic::name_options`] does.
    #[must_use]
    pub fn name_options(self, name: impl FnMut(&str, Option<&str>) -> String) -> QueryError {
        QueryError { error: self.error.name_options(name), ..self }
    }
}

/// For a condition, three lines: the message, the condition, and carets with the hint.
impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((text, span)) = &self.place else { return self.error.fmt(f) };
        let indent = " ".repeat(text[..span.start].chars().count());
        let carets = "^".repeat(text[span.clone()].chars().count().max(1));
        let mark = format!("{indent}{carets} {}", self.hint().unwrap_or_default());
        let line = notation_core::printable(&text.replace(['\n', '\r'], " "));
        write!(f, "{}\n  {line}\n  {}", self.message(), mark.trim_end())
    }
}

impl fmt::Debug for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for QueryError {}

impl From<Diagnostic> for QueryError {
    fn from(error: Diagnostic) -> QueryError {
        QueryError { error, place: None }
    }
}

/// It keeps the message and the hint, but not the place in a condition.
impl From<QueryError> for Diagnostic {
    fn from(error: QueryError) -> Diagnostic {
        error.error
    }
}

/// An error about what was asked for, and not about a game.
pub fn invalid(message: impl fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadValue, message)
}

/// A failed read or write, with what was being done. It keeps the kind of the cause.
pub fn io_failure(action: impl fmt::Display, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{action}: {cause}"))
}
