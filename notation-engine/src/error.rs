//! Why an engine gave no answer.

use std::fmt::{self, Display};

use notation_core::{Code, Diagnostic};

pub(crate) type Result<T, E = EngineError> = std::result::Result<T, E>;

/// Why an engine gave no answer. It converts into a [`Diagnostic`].
#[derive(Clone)]
pub struct EngineError {
    kind: ErrorKind,
    diagnostic: Diagnostic,
}

/// The kind of an [`EngineError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program could not be started.
    Start(std::io::ErrorKind),
    /// It ended by itself.
    Died,
    /// It did not answer in time.
    Hung,
    /// It answered with an illegal move, or gave no score.
    BadAnswer,
    /// It was not asked, since it lacks an option or a variant, or the game does not allow it.
    Refused,
    /// The caller [stopped](crate::EngineOptions::stop_if) it.
    Stopped,
}

impl EngineError {
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> EngineError {
        EngineError { kind, diagnostic: Diagnostic::new(Code::Engine, message) }
    }

    pub(crate) fn refusal(message: impl Display) -> EngineError {
        EngineError::new(ErrorKind::Refused, message)
    }

    pub(crate) fn with_hint(self, hint: impl Display) -> EngineError {
        EngineError { diagnostic: self.diagnostic.with_hint(hint), ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<Diagnostic> for EngineError {
    fn from(diagnostic: Diagnostic) -> EngineError {
        EngineError { kind: ErrorKind::Refused, diagnostic }
    }
}

impl From<EngineError> for Diagnostic {
    fn from(error: EngineError) -> Diagnostic {
        error.diagnostic
    }
}

impl Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl fmt::Debug for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for EngineError {}
