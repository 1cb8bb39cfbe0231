//! The error type inside serde's calls. Each level adds its field, tag or game, until it is a [`Diagnostic`].

use std::fmt;

use notation_core::__private::bridge::quoted;
use notation_core::{Code, Diagnostic, Record, is_unknown, tag_name};
use serde::de::{Expected, Unexpected};

use crate::fields::{derived_hint, likely_meant};

#[derive(Debug)]
pub(crate) struct SerdeError(Box<Cause>);

#[derive(Debug)]
enum Cause {
    /// It has its place in the input, or can have none.
    Placed(Diagnostic),
    Unplaced(Code, String),
    MissingField(&'static str),
    DuplicateField(&'static str),
}

pub(crate) type SerdeResult<T> = Result<T, SerdeError>;

impl SerdeError {
    #[cold]
    pub fn new(code: Code, message: impl fmt::Display) -> SerdeError {
        SerdeError(Box::new(Cause::Unplaced(code, message.to_string())))
    }

    /// The field that was given two values, as a name and its alias are.
    pub fn duplicate_field(&self) -> Option<&'static str> {
        if let Cause::DuplicateField(field) = *self.0 { Some(field) } else { None }
    }

    /// The field that a struct cannot do without.
    pub fn missing_field(&self) -> Option<&'static str> {
        if let Cause::MissingField(field) = *self.0 { Some(field) } else { None }
    }

    /// Whether the user's type is the cause, so that any game would fail.
    pub fn is_about_type(&self) -> bool {
        matches!(*self.0, Cause::Unplaced(Code::UnsupportedType, _))
    }

    /// Places it at the value of a tag.
    #[cold]
    pub fn at_tag(self, record: &Record<'_>, index: usize) -> SerdeError {
        let (name, value) = record.tag_at(index).unwrap_or_default();
        let is_unknown = is_unknown(value);
        self.into_diagnostic(|code, cause| {
            let value = quoted(value);
            let message = if cause.contains(&value) {
                format!("tag {name}: {cause}")
            } else {
                format!("tag {name} is {value}: {cause}")
            };
            let error = record.tag_error(index, code, message);
            if is_unknown && code == Code::BadValue { error.with_hint("an Option reads it as None") } else { error }
        })
        .into()
    }

    /// Says which part of a game it is about.
    #[cold]
    pub fn within(self, part: impl fmt::Display) -> SerdeError {
        match self.into_unplaced() {
            Ok((code, cause)) => SerdeError::new(code, format_args!("{part}: {cause}")),
            Err(placed) => placed.into(),
        }
    }

    #[cold]
    pub fn in_field(self, field: &str) -> SerdeError {
        self.within(format_args!("field {}", quoted(field)))
    }

    /// Places it at the start of a game, unless it has a better place.
    #[cold]
    pub fn at_game(self, record: &Record<'_>) -> Diagnostic {
        match *self.0 {
            Cause::MissingField(field) if field.starts_with('$') => record
                .error(Code::BadValue, format_args!("`{field}` has no value in this game"))
                .with_hint("make the field an Option"),
            Cause::MissingField(field) => {
                let error = record.error(Code::MissingTag, format_args!("the game has no tag {}", tag_name(field)));
                let meant = likely_meant(field).map(|meant| format!("call the field `{meant}` in place of `{field}`"));
                let hint = meant.or_else(|| derived_hint(field));
                error.with_hint(
                    hint.unwrap_or_else(|| format!("if it may be missing, make the field `{field}` an Option")),
                )
            }
            _ => self.into_diagnostic(|code, cause| record.error(code, cause)),
        }
    }

    /// Calls `place` unless the error has its place already.
    pub fn into_diagnostic(self, place: impl FnOnce(Code, String) -> Diagnostic) -> Diagnostic {
        self.into_unplaced().map_or_else(|placed| placed, |(code, cause)| place(code, cause))
    }

    fn into_unplaced(self) -> Result<(Code, String), Diagnostic> {
        match *self.0 {
            Cause::Placed(diagnostic) => Err(diagnostic),
            Cause::Unplaced(code, cause) => Ok((code, cause)),
            Cause::MissingField(field) => Ok((Code::MissingTag, format!("there is no value for `{field}`"))),
            Cause::DuplicateField(field) => Ok((Code::RepeatedTag, format!("there are two values for `{field}`"))),
        }
    }
}

impl From<Diagnostic> for SerdeError {
    #[cold]
    fn from(diagnostic: Diagnostic) -> SerdeError {
        SerdeError(Box::new(Cause::Placed(diagnostic)))
    }
}

impl fmt::Display for SerdeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Placed(diagnostic) => diagnostic.fmt(f),
            Cause::Unplaced(_, cause) => f.write_str(cause),
            Cause::MissingField(field) => write!(f, "missing field `{field}`"),
            Cause::DuplicateField(field) => write!(f, "duplicate field `{field}`"),
        }
    }
}

impl std::error::Error for SerdeError {}

impl serde::ser::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> SerdeError {
        SerdeError::new(Code::BadValue, message)
    }
}

impl serde::de::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> SerdeError {
        SerdeError::new(Code::BadValue, message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> SerdeError {
        match (found, expected.to_string()) {
            (Unexpected::Str(_), expected) if expected == "a borrowed string" => SerdeError::new(
                Code::UnsupportedType,
                "a `&str` cannot borrow text that is escaped, decoded or computed; use `Cow<str>` or `String`",
            ),
            (Unexpected::Str(_), expected) => SerdeError::new(Code::BadValue, format_args!("expected {expected}")),
            (found, expected) => SerdeError::new(Code::BadValue, format_args!("expected {expected}, not {found}")),
        }
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> SerdeError {
        SerdeError::new(Code::BadValue, format_args!("expected one of `{}`", expected.join("`, `")))
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> SerdeError {
        SerdeError::new(Code::UnknownTag, "the struct has no field for it, and denies unknown fields")
    }

    fn missing_field(field: &'static str) -> SerdeError {
        SerdeError(Box::new(Cause::MissingField(field)))
    }

    fn duplicate_field(field: &'static str) -> SerdeError {
        SerdeError(Box::new(Cause::DuplicateField(field)))
    }
}

/// Turns an error of the core into one that can still take the name of its field.
pub(crate) fn unplaced(error: Diagnostic) -> SerdeError {
    SerdeError::new(error.code(), error)
}
