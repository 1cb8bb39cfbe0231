//! How well each side played, by the evaluations of a game. The formulas are Lichess's.

use super::MainLine;
use super::plies::first_mover;
use crate::chess::{Color, Position};
use crate::record::Record;
use crate::record::setup::playable_start;
use crate::values::{Eval, Judgment, win_percent};

/// What the usual start is taken to be worth, so that the first move can be judged.
const USUAL_START: Eval = Eval::from_centipawns(15);

/// A move's accuracy from 0 to 100, by the mover's advantage before and after it.
pub(crate) fn move_accuracy(before: i32, after: i32) -> f64 {
    /// The engine may have missed something too.
    const BENEFIT_OF_DOUBT: f64 = 1.0;
    let loss = (win_percent(before) - win_percent(after)).max(0.0);
    let fitted = 103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * loss).exp() - 3.166_924_740_191_411;
    (fitted + BENEFIT_OF_DOUBT).clamp(0.0, 100.0)
}

impl Eval {
    /// The evaluation that a game's first move is judged against if its comments give none: 15 centipawns for the
    /// usual start of any variant, and `None` for a position that was set up.
    pub fn of_start(start: &Position) -> Option<Eval> {
        let usual = Position::start_of(start.variant());
        // Any order of the pieces will do in Chess960.
        let is_shuffled = start.is_chess960()
            && start.fullmove_number() == 1
            && Color::ALL.iter().all(|&color| start.board().by_color(color) == usual.board().by_color(color));
        (start.turn() == Color::White && (start.board() == usual.board() || is_shuffled)).then_some(USUAL_START)
    }
}

/// How well one side played a game.
///
/// ```
/// use notation_core::{Accuracy, Judgment, MainLine, Reader};
///
/// let mut reader = Reader::new("1. f3 {[%eval -0.7]} e5 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1".as_bytes());
/// let (record, mut line) = (reader.next_record().unwrap()?, MainLine::new().annotations(true));
/// line.read(&record)?;
/// let [white, black] = Accuracy::of_game(&record, &line).map(Option::unwrap);
/// assert_eq!((white.count(Judgment::Blunder), black.acpl), (1, 10.0));
/// assert!(white.percent < black.percent);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// From 0 to 100. It leans to the worst moves, and to those that were made while the game swung most.
    pub percent: f64,
    /// The average centipawn loss.
    pub acpl: f64,
    /// By [`Judgment`].
    counts: [u32; 3],
}

/// The sums over one side's moves.
#[derive(Default)]
struct Sums {
    moves: u32,
    /// The moves with an evaluation before and after. The other sums are over these.
    judged: u32,
    weights: f64,
    weighted: f64,
    reciprocals: f64,
    centipawns: f64,
    counts: [u32; 3],
}

impl Accuracy {
    /// White's and Black's, from the game's `line`, read with [`annotations`](MainLine::annotations).
    ///
    /// A move counts if there is an evaluation before and after it. A side with such a pair for fewer than half of
    /// its moves has no accuracy.
    pub fn of_game(record: &Record<'_>, line: &MainLine) -> [Option<Accuracy>; 2] {
        let start = line.eval_before(0).or_else(|| Eval::of_start(&playable_start(record).ok()?));
        let evals: Vec<_> = [start].into_iter().chain(line.evals().iter().copied()).collect();
        let mut chances: Vec<_> = evals.iter().map(|eval| eval.and_then(Eval::win_percent)).collect();
        // A mate on the board has no evaluation, and must not widen the window.
        while chances.pop_if(|chance| chance.is_none()).is_some() {}
        let window = (chances.len().saturating_sub(1) / 10).clamp(2, 8);

        let (mut sides, mut mover) = ([Sums::default(), Sums::default()], first_mover(record));
        for (index, pair) in evals.windows(2).enumerate() {
            let sums = &mut sides[mover as usize];
            sums.moves += 1;
            if let [Some(before), Some(after)] = *pair {
                let nearby = chances.iter().skip((index + 2).saturating_sub(window)).take(window);
                sums.add(before, after, mover, nearby.flatten().copied());
            }
            mover = !mover;
        }
        sides.map(Sums::finish)
    }

    /// How many moves were judged so.
    pub fn count(&self, judgment: Judgment) -> u32 {
        self.counts[judgment as usize]
    }
}

impl Sums {
    /// `nearby` is the chance to win in the positions that lead up to the move's.
    fn add(&mut self, before: Eval, after: Eval, mover: Color, nearby: impl Iterator<Item = f64> + Clone) {
        let Some((had, has)) = before.for_side(mover).advantage().zip(after.for_side(mover).advantage()) else {
            return;
        };
        let (accuracy, weight) = (move_accuracy(had, has), standard_deviation(nearby).clamp(0.5, 12.0));
        self.judged += 1;
        self.weights += weight;
        self.weighted += weight * accuracy;
        self.reciprocals += 1.0 / accuracy.max(1.0);
        self.centipawns += f64::from((had - has).max(0));
        if let Some(judgment) = Judgment::of(before, after, mover) {
            self.counts[judgment as usize] += 1;
        }
    }

    fn finish(self) -> Option<Accuracy> {
        let judged = f64::from(self.judged);
        (self.judged > 0 && self.judged >= self.moves.div_ceil(2)).then(|| Accuracy {
            percent: f64::midpoint(self.weighted / self.weights, judged / self.reciprocals),
            acpl: self.centipawns / judged,
            counts: self.counts,
        })
    }
}

fn standard_deviation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (values.map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}
