//! What commands and engines' reports are both read into.

use super::{Clock, Eval};

/// What the comments after one move say. Of each value, the first counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Readings {
    pub clock: Option<Clock>,
    /// Whether the clock is written as `1:59`, which only the time control can tell from hours and minutes.
    pub clock_has_two_parts: bool,
    pub elapsed: Option<Clock>,
    pub eval: Option<(Eval, EvalForm)>,
}

/// How an evaluation is written. The game's conventions say whose side each form is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EvalForm {
    /// `[%eval 0.35]` or `[%eval 0.35,20]`
    Pawns,
    /// `[%eval 35,20]`, and any mate with a depth
    Centipawns,
    /// `+0.35/20 1.2s` and its kin
    Report,
    /// `wv=0.35`
    NamedValue,
    /// `+0.35`
    BareScore,
}
