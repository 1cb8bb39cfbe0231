//! What a scan tells its caller besides its results: findings and progress.

use std::{fmt, io};

use notation_core::{Code, Diagnostic, Severity};

/// Gets the findings and the progress of a scan, on the caller's thread and in the order of the input.
///
/// Any closure that takes a [`Finding`] is one.
pub trait Observer {
    /// Something is wrong with the input.
    fn finding(&mut self, finding: Finding);

    /// Called after every few hundred kilobytes of input, whether or not they held a selected game, and again and
    /// again during long work after the input has ended. An error stops the scan, and is returned from it.
    fn progress(&mut self, _progress: ScanProgress) -> io::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(Finding)> Observer for F {
    fn finding(&mut self, finding: Finding) {
        self(finding);
    }
}

/// Something that reading turned up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Finding {
    /// A game or a part of the input is missing from the result.
    Error(Diagnostic),
    /// Something in a game changed the result, such as a value that became null.
    Warning(Diagnostic),
    /// Text that is no part of a game.
    TextBetweenGames(Diagnostic),
    /// A game was read despite warnings, which have these codes, each once and in order.
    /// [`Record::check`](notation_core::Record::check) has the details.
    NonStandardSyntax(Vec<Code>),
    /// A warning about the result as a whole, such as a column that no game has. It comes at the end.
    Summary(Diagnostic),
    /// A closing line for a person, such as the spellings that a name matched. Nothing is wrong.
    Note(String),
    /// Advice for a person at a terminal, such as that an index would have helped. A log has no use for it.
    Tip(String),
}

impl Finding {
    /// What is wrong and where, if that is known.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        match self {
            Finding::Error(found)
            | Finding::Warning(found)
            | Finding::TextBetweenGames(found)
            | Finding::Summary(found) => Some(found),
            Finding::NonStandardSyntax(_) | Finding::Note(_) | Finding::Tip(_) => None,
        }
    }

    /// Whether it is an error about an input as a whole, which may have cost any number of games.
    pub fn concerns_whole_input(&self) -> bool {
        matches!(self, Finding::Error(error) if error.is_fatal() || error.game().or(error.line()).is_none())
    }

    pub(crate) fn summary(warning: Diagnostic) -> Finding {
        Finding::Summary(warning.with_severity(Severity::Warning))
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Finding {
        if diagnostic.severity() == Severity::Error { Finding::Error(diagnostic) } else { Finding::Warning(diagnostic) }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Finding::NonStandardSyntax(codes) = self {
            let names: Vec<_> = codes.iter().map(|code| code.as_str()).collect();
            return write!(f, "warning: a game has non-standard syntax ({})", names.join(", "));
        }
        if let Finding::Note(note) | Finding::Tip(note) = self {
            return f.write_str(note);
        }
        self.diagnostic().map_or(Ok(()), |diagnostic| write!(f, "{}: {diagnostic}", diagnostic.severity()))
    }
}

/// How far a scan has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScanProgress {
    /// The bytes read so far, before decompression.
    pub bytes: u64,
    /// The size of all sources; `None` if one is a stream, or only a shard is read.
    pub total_bytes: Option<u64>,
    /// The games read so far, selected or not.
    pub games: u64,
    /// Whether all input has been read.
    pub is_done: bool,
}
