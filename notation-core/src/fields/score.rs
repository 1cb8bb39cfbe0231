//! Evaluations on one scale, so that two can be compared.

use std::sync::LazyLock;

use crate::main_line::timing;
use crate::record::Record;
use crate::values::{ClockRules, Eval};

/// An advantage counts for no more centipawns than this, and a mate for exactly this.
pub(super) const LIMIT: i32 = 1000;

/// Lichess fitted this to its rated games.
const WIN_RATE_PER_CENTIPAWN: f64 = 0.003_682_08;

/// Evaluations under this many centipawns change their sign in any game.
const PLAIN_ADVANTAGE: i32 = 100;
const PAIRS_THAT_SHOW_ALTERNATION: usize = 6;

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

pub(crate) const SIGNS_ALTERNATE: &str = "the evaluations change their sign on nearly every move";

/// Lichess's evaluations are always from White's side, and its beginners do trade blunders.
pub(crate) fn is_eval_side_known(record: &Record<'_>) -> bool {
    timing::rules(record) == ClockRules::Lichess && !record.options.mover_evals
}

pub(crate) fn eval_side_hint(record: &Record<'_>) -> &'static str {
    match record.options.mover_evals {
        true => "if [%eval] is from White's side here, leave out [[mover_evals]]",
        false => "if [%eval] is from the mover's side here, pass [[mover_evals]]",
    }
}

/// Whether a plain advantage changes hands on nearly every move, as it does when read from the wrong side.
pub(crate) fn signs_alternate(evals: &[Option<Eval>]) -> bool {
    let sign = |eval: Option<Eval>| Some(held_within_limit(eval?).filter(|size| size.abs() >= PLAIN_ADVANTAGE)? > 0);
    let pairs = evals.windows(2).filter_map(|pair| sign(pair[0]).zip(sign(pair[1])));
    let (all, changes) =
        pairs.fold((0, 0), |(all, changes), (one, next)| (all + 1, changes + usize::from(one != next)));
    all >= PAIRS_THAT_SHOW_ALTERNATION && 10 * changes >= 9 * all
}
