//! The one type for errors and warnings about games.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use serde::Serialize;

use crate::code::Code;
use crate::text::{ParseError, into_printable};

crate::text::named_enum! {
    name:
    /// Whether a finding cost a game.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[non_exhaustive]
    pub enum Severity {
        /// The game was read, despite non-standard syntax or a doubt.
        Warning = "warning",
        /// What was asked for could not be read.
        Error = "error",
    }
}

/// An error or a warning: what is wrong, where, and how to mend it.
///
/// Its texts are safe to print: control characters from the file have been made visible.
#[derive(Clone)]
pub struct Diagnostic(pub(crate) Box<Details>);

#[derive(Clone)]
pub(crate) struct Details {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub hint: Option<String>,
    /// The hint with its `[[options]]`, if it names any.
    pub option_hint: Option<String>,
    pub file: Option<Arc<str>>,
    pub game: Option<u64>,
    pub line_and_column: Option<(u64, u64)>,
    pub players: Option<String>,
    pub excerpt: Option<(String, Range<usize>)>,
    pub io: Option<Arc<io::Error>>,
    pub fen: Option<String>,
    pub mends: Vec<Mend>,
}

impl Diagnostic {
    /// An error with no place. [`Record::error`](crate::Record::error) makes one about a game.
    #[cold]
    pub fn new(code: Code, message: impl fmt::Display) -> Diagnostic {
        Diagnostic(Box::new(Details {
            severity: Severity::Error,
            code,
            message: into_printable(message.to_string()),
            hint: None,
            option_hint: None,
            file: None,
            game: None,
            line_and_column: None,
            players: None,
            excerpt: None,
            io: None,
            fen: None,
            mends: Vec::new(),
        }))
    }

    /// Adds advice on how to mend the fault.
    #[must_use]
    pub fn with_hint(mut self, hint: impl fmt::Display) -> Diagnostic {
        (self.0.hint, self.0.option_hint) = (Some(into_printable(hint.to_string())), None);
        self
    }

    /// Adds advice that names options, as `[[max_depth]]` or `[[pieces=de]]`, for
    /// [`name_options`](Diagnostic::name_options) to word.
    #[must_use]
    pub fn with_option_hint(mut self, hint: impl fmt::Display) -> Diagnostic {
        let hint = hint.to_string();
        if !hint.contains('[') {
            (self.0.hint, self.0.option_hint) = (Some(into_printable(hint)), None);
            return self;
        }
        self.0.option_hint = Some(hint);
        self.name_options(|option, value| match value {
            Some(value) => format!("the option `{option}` as `{value}`"),
            None => format!("the option `{option}`"),
        })
    }

    /// Words the options in the hint as a front end spells them, from each one's name and any value.
    ///
    /// ```
    /// let error = "1. Sf3 *".parse::<notation_core::Game>().unwrap_err();
    /// let error = error.name_options(|option, value| format!("--{option} {}", value.unwrap_or("...")));
    /// assert_eq!(error.hint(), Some("the piece letters look German: pass --pieces de"));
    /// ```
    #[must_use]
    pub fn name_options(mut self, mut name: impl FnMut(&str, Option<&str>) -> String) -> Diagnostic {
        let Some(mut rest) = self.0.option_hint.as_deref() else { return self };
        let mut hint = String::new();
        while let Some((before, (option, after))) =
            rest.split_once("[[").and_then(|(before, rest)| Some((before, rest.split_once("]]")?)))
        {
            let (option, value) =
                option.split_once('=').map_or((option, None), |(option, value)| (option, Some(value)));
            hint.extend([before, &name(option, value)]);
            rest = after;
        }
        self.0.hint = Some(into_printable(hint + rest));
        self
    }

    /// Makes it a warning or an error.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Diagnostic {
        self.0.severity = severity;
        self
    }

    /// Gives it the file, game and line of `other`, for an error that is found when the record is gone.
    #[must_use]
    pub fn placed_as(self, other: &Diagnostic) -> Diagnostic {
        let Details { severity, code, message, hint, option_hint, io, .. } = *self.0;
        Diagnostic(Box::new(Details { severity, code, message, hint, option_hint, io, ..(*other.0).clone() }))
    }

    pub(crate) fn in_file(mut self, file: &Option<Arc<str>>) -> Diagnostic {
        self.0.file.clone_from(file);
        self
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The kind of finding. Codes are stable; the wording of messages is not.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// Whether it is about the input or output as a whole, such as a cut download, and not about one game.
    /// A reader gives no more games after it.
    pub fn is_fatal(&self) -> bool {
        matches!(self.code(), Code::Io | Code::NotPgn | Code::CutArchive | Code::DamagedArchive | Code::UnreadMember)
    }

    /// What is wrong, quoting the offending text.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it, where there is more to say.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The name of the input, if it has one.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The game's number in its input, from 1.
    pub fn game(&self) -> Option<u64> {
        self.0.game
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line_and_column.map(|(line, _)| line)
    }

    /// The column, in characters from 1. A row of a table has none.
    pub fn column(&self) -> Option<u64> {
        self.0.line_and_column.map(|(_, column)| column).filter(|&column| column > 0)
    }

    /// The game's players, as `White - Black`.
    pub fn players(&self) -> Option<&str> {
        self.0.players.as_deref()
    }

    /// The part of the line around the fault, and the bytes of it to underline.
    pub fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.0.excerpt.as_ref().map(|(text, range)| (text.as_str(), range.clone()))
    }

    /// The position before the move that it is about. Only [`Record::check`](crate::Record::check) works that out.
    pub fn fen(&self) -> Option<&str> {
        self.0.fen.as_deref()
    }

    /// Up to three changes that would let the move be played, the likeliest first. Only
    /// [`Record::check`](crate::Record::check) looks for them.
    pub fn mends(&self) -> &[Mend] {
        &self.0.mends
    }

    /// The failed read or write, if that is the cause.
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_deref()
    }
}

/// A change of one move that gets a broken game past its error. It is a guess, for a person to judge.
///
/// It prints as words.
///
/// ```
/// let mut reader = notation_core::Reader::new("1. e4 e5 2. Bc5 Nc6 3. Bxf7+ *".as_bytes());
/// let error = reader.next_record().unwrap()?.check().pop().unwrap();
/// assert_eq!(error.mends()[0].to_string(), "2. Bc4 for Bc5");
/// assert!(error.mends()[0].complete);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mend {
    /// The line of the move to change, or of the one before which a move is missing, from 1.
    pub line: u64,
    /// The column of that move, in characters from 1.
    pub column: u64,
    /// The number of the move.
    pub move_number: u32,
    /// Whose move it is: `white` or `black`.
    pub side: &'static str,
    /// The move as the game has it; `None` if one is to be added.
    pub written: Option<String>,
    /// The move to write, in SAN with English letters; `None` if one is to be removed.
    pub replacement: Option<String>,
    /// How many plies after the one with the error can then be played.
    pub legal_plies: usize,
    /// Whether that is all the rest of the main line, or of the variation that has the error.
    pub complete: bool,
}

impl Mend {
    /// `6.` or `6...`
    pub(crate) fn number(&self) -> String {
        format!("{}{}", self.move_number, if self.side == "white" { "." } else { "..." })
    }
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.written.as_deref(), self.replacement.as_deref()) {
            (Some(written), Some(new)) => format!("{} {new} for {written}", self.number()),
            (None, new) => format!("adding {} {}", self.number(), new.unwrap_or_default()),
            (Some(written), None) => format!("removing {} {written}", self.number()),
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.0.line_and_column) {
            (Some(file), Some((line, 0))) => write!(f, "{file}:{line}: ")?,
            (None, Some((line, 0))) => write!(f, "line {line}: ")?,
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (None, Some((line, column))) => write!(f, "line {line}, column {column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, None) => {}
        }
        f.write_str(self.message())?;
        match (self.game(), self.players()) {
            (Some(game), Some(players)) => write!(f, " (game {game}, {players})")?,
            (Some(game), None) => write!(f, " (game {game})")?,
            (None, _) => {}
        }
        self.hint().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {self}", self.severity(), self.code())
    }
}

impl std::error::Error for Diagnostic {}

impl From<io::Error> for Diagnostic {
    fn from(error: io::Error) -> Diagnostic {
        // A decoder reports through `io::Read`, so its findings arrive wrapped.
        error.downcast().unwrap_or_else(|error| {
            let mut diagnostic = Diagnostic::new(Code::Io, &error);
            diagnostic.0.io = Some(Arc::new(error));
            diagnostic
        })
    }
}

impl From<ParseError> for Diagnostic {
    fn from(error: ParseError) -> Diagnostic {
        Diagnostic::new(Code::BadValue, error)
    }
}
