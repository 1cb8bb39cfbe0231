//! Evaluations on one scale, so that two can be compared.

use std::sync::LazyLock;

use crate::values::Eval;

/// An advantage counts for no more centipawns than this, and a mate for exactly this.
pub(super) const LIMIT: i32 = 1000;

/// Lichess fitted this to its rated games.
const WIN_RATE_PER_CENTIPAWN: f64 = 0.003_682_08;

/// White's advantage within the limit. A mate in 0 does not say for whom.
#[inline]
pub(super) fn held_within_limit(eval: Eval) -> Option<i32> {
    match eval.mate() {
        Some(moves) => (moves != 0).then_some(moves.signum() * LIMIT),
        None => eval.centipawns().map(|centipawns| centipawns.clamp(-LIMIT, LIMIT)),
    }
}

/// The chance to win with an advantage within the limit, in thousandths of a percent.
#[inline]
pub(super) fn win_percent(centipawns: i32) -> u32 {
    static PERCENTS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let percent = |centipawns: i32| 100.0 / (1.0 + (-WIN_RATE_PER_CENTIPAWN * f64::from(centipawns)).exp());
        (-LIMIT..=LIMIT).map(|centipawns| (1000.0 * percent(centipawns)).round() as u32).collect()
    });
    PERCENTS[(centipawns + LIMIT) as usize]
}
