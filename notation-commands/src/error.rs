//! Why a command could not run.

use std::fmt::{self, Display};
use std::io;

use notation_core::Diagnostic;
use notation_table::__private::invalid;
use notation_table::QueryError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command could not run. A broken game is no such error: the [`Host`](crate::Host) is told, and the command goes on.
#[derive(Clone, Debug)]
pub enum Error {
    /// The options are wrong, or following them would lose data.
    Refusal(QueryError),
    /// Reading or writing failed.
    Failure(Diagnostic),
}

impl Error {
    /// Words the options in the hint as a front end spells them, as [`Diagnostic::name_options`] does.
    #[must_use]
    pub fn name_options(self, name: impl FnMut(&str, Option<&str>) -> String) -> Error {
        match self {
            Error::Refusal(error) => Error::Refusal(error.name_options(name)),
            Error::Failure(error) => Error::Failure(error.name_options(name)),
        }
    }

    /// Whether the reader of an output went away, as `head` does when it has enough.
    pub fn is_closed_pipe(&self) -> bool {
        let Error::Failure(error) = self else { return false };
        error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

pub fn refusal(message: impl Display) -> Error {
    Error::Refusal(invalid(message).into())
}

/// A refusal that says what to do. The advice names options as `[[to]]` or `[[to=csv]]`.
pub fn refusal_with(message: impl Display, advice: impl Display) -> Error {
    Error::Refusal(invalid(message).with_option_hint(advice).into())
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Refusal(error) => error.fmt(f),
            Error::Failure(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<QueryError> for Error {
    fn from(error: QueryError) -> Error {
        Error::Refusal(error)
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Error {
        Error::Failure(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Failure(error.into())
    }
}

/// For a library call that takes a closure, and wants its errors as diagnostics.
impl From<Error> for Diagnostic {
    fn from(error: Error) -> Diagnostic {
        match error {
            Error::Refusal(error) => error.into(),
            Error::Failure(error) => error,
        }
    }
}
