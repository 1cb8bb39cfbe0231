//! What a request is answered with.

use std::fmt::Display;
use std::io::Write;

use hyper::StatusCode;
use notation_commands::Error;
use notation_core::Diagnostic;
use notation_table::QueryError;
use serde_json::Value;

pub const PGN: &str = "application/x-chess-pgn; charset=utf-8";

pub enum Reply {
    /// A media type, and the text.
    Whole(&'static str, String),
    /// PGN that is written as the client takes it, since it can be larger than memory.
    Download(Download),
}

pub type Download = Box<dyn FnOnce(&mut dyn Write) -> Result<(), Refusal> + Send>;

impl From<Value> for Reply {
    fn from(value: Value) -> Reply {
        Reply::Whole("application/json", value.to_string())
    }
}

/// Why there is no answer. The client gets the message as plain text.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Display) -> Refusal {
        Refusal { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn unavailable(message: impl Display) -> Refusal {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

/// An option in a hint, as the user would pass it to `notation explore`.
pub fn flag_for(option: &str, _value: Option<&str>) -> String {
    format!("--{}", option.replace('_', "-"))
}

impl From<QueryError> for Refusal {
    fn from(error: QueryError) -> Refusal {
        Refusal::bad_request(error.name_options(flag_for))
    }
}

/// The games could not be read.
impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Refusal {
        Refusal::unavailable(error.message())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Diagnostic::from(error).into()
    }
}
