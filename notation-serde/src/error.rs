//! An error on its way through serde, which gathers its place as it goes.

use std::fmt;

use notation_core::__bridge::quoted;
use notation_core::{Code, Diagnostic, Record, is_unknown, tag_name};
use serde::de::{Expected, Unexpected};

use crate::fields::likely_meant;

#[derive(Debug)]
pub(crate) struct Failure(Box<Cause>);

#[derive(Debug)]
enum Cause {
    /// It knows its place, or has none.
    Finished(Diagnostic),
    Loose(Code, String),
    MissingField(&'static str),
    DuplicateField(&'static str),
}

pub(crate) type Attempt<T> = Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(code: Code, message: impl fmt::Display) -> Failure {
        Failure(Box::new(Cause::Loose(code, message.to_string())))
    }

    /// The field that was given two values, as a name and its alias are.
    pub fn duplicate_field(&self) -> Option<&'static str> {
        if let Cause::DuplicateField(field) = *self.0 { Some(field) } else { None }
    }

    /// Whether the fault lies with the user's type, whatever the game.
    pub fn is_about_type(&self) -> bool {
        matches!(*self.0, Cause::Loose(Code::UnsupportedType, _))
    }

    /// Places it at the value of a tag.
    #[cold]
    pub fn at_tag(self, record: &Record<'_>, index: usize) -> Failure {
        let (name, value) = record.tag_at(index).unwrap_or_default();
        let is_unknown = is_unknown(value);
        self.finish(|code, cause| {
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
    pub fn within(self, part: impl fmt::Display) -> Failure {
        match self.into_loose() {
            Ok((code, cause)) => Failure::new(code, format_args!("{part}: {cause}")),
            Err(finished) => finished.into(),
        }
    }

    #[cold]
    pub fn in_field(self, field: &str) -> Failure {
        self.within(format_args!("field {}", quoted(field)))
    }

    /// Places it at the start of a game, unless it has a better place.
    #[cold]
    pub fn at_game(self, record: &Record<'_>) -> Diagnostic {
        match *self.0 {
            Cause::MissingField(field) => {
                let error = record.error(Code::MissingTag, format_args!("the game has no tag {}", tag_name(field)));
                match likely_meant(field) {
                    Some(meant) => error.with_hint(format_args!("call the field `{meant}` in place of `{field}`")),
                    None => error.with_hint(format_args!("if it may be missing, make the field `{field}` an Option")),
                }
            }
            _ => self.finish(|code, cause| record.error(code, cause)),
        }
    }

    pub fn finish(self, place: impl FnOnce(Code, String) -> Diagnostic) -> Diagnostic {
        self.into_loose().map_or_else(|finished| finished, |(code, cause)| place(code, cause))
    }

    fn into_loose(self) -> Result<(Code, String), Diagnostic> {
        match *self.0 {
            Cause::Finished(diagnostic) => Err(diagnostic),
            Cause::Loose(code, cause) => Ok((code, cause)),
            Cause::MissingField(field) => Ok((Code::MissingTag, format!("there is no value for `{field}`"))),
            Cause::DuplicateField(field) => Ok((Code::RepeatedTag, format!("there are two values for `{field}`"))),
        }
    }
}

impl From<Diagnostic> for Failure {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure(Box::new(Cause::Finished(diagnostic)))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Finished(diagnostic) => diagnostic.fmt(f),
            Cause::Loose(_, cause) => f.write_str(cause),
            Cause::MissingField(field) => write!(f, "missing field `{field}`"),
            Cause::DuplicateField(field) => write!(f, "duplicate field `{field}`"),
        }
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Failure {
        Failure::new(Code::BadValue, message)
    }
}

impl serde::de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Failure {
        Failure::new(Code::BadValue, message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Failure {
        match (found, expected.to_string()) {
            (Unexpected::Str(_), expected) if expected == "a borrowed string" => Failure::new(
                Code::UnsupportedType,
                "a `&str` cannot borrow text that is escaped, decoded or computed; use `Cow<str>` or `String`",
            ),
            (Unexpected::Str(_), expected) => Failure::new(Code::BadValue, format_args!("expected {expected}")),
            (found, expected) => Failure::new(Code::BadValue, format_args!("expected {expected}, not {found}")),
        }
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Failure {
        Failure::new(Code::BadValue, format_args!("expected one of `{}`", expected.join("`, `")))
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Failure {
        Failure::new(Code::UnknownTag, "the struct has no field for it, and denies unknown fields")
    }

    fn missing_field(field: &'static str) -> Failure {
        Failure(Box::new(Cause::MissingField(field)))
    }

    fn duplicate_field(field: &'static str) -> Failure {
        Failure(Box::new(Cause::DuplicateField(field)))
    }
}
