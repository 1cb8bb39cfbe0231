//! The chance to win, as a table, since a table of moves asks for it at every ply.

use std::sync::LazyLock;

use super::cell::thousandths;
use crate::values::{self, MAX_ADVANTAGE};

/// The chance to win with an advantage within the limit, in thousandths of a percent.
#[inline]
pub(super) fn win_percent(centipawns: i32) -> u32 {
    static PERCENTS: LazyLock<Vec<u32>> =
        LazyLock::new(|| (-MAX_ADVANTAGE..=MAX_ADVANTAGE).map(values::win_percent).map(thousandths).collect());
    PERCENTS[(centipawns + MAX_ADVANTAGE) as usize]
}
