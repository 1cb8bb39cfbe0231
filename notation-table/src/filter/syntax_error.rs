//! What is wrong with an expression, and where.

use std::ops::Range;

use notation_core::Diagnostic;

use crate::error::invalid;

pub struct SyntaxError {
    pub span: Range<usize>,
    pub error: Diagnostic,
}

impl SyntaxError {
    /// An empty `hint` means that there is no hint.
    pub fn new(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> SyntaxError {
        let (error, hint) = (invalid(message.into()), hint.into());
        SyntaxError { span, error: if hint.is_empty() { error } else { error.with_hint(hint) } }
    }
}
