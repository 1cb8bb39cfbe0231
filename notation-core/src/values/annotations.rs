//! The clocks, times and evaluations of a line, and the conventions of its game that settle what each one means.
//!
//! One comment cannot tell whether `1:59` is hours or minutes, or whose advantage `-0.58` is. Columns and the nodes
//! of a tree both get their answer here.

use super::EvalForm;
use super::{Clock, Eval, Readings, TagLookup, TimeControl, is_lichess_game};
use crate::chess::Color;

/// Advantages of this many centipawns show whose side a game's evaluations are from.
const PLAIN_ADVANTAGE: i32 = 100;
/// In a game with too few of those, advantages of this size do.
const SMALL_ADVANTAGE: i32 = 25;
/// How many pairs of evaluations in a row are evidence.
const PAIRS_NEEDED: usize = 6;

/// Whose advantage an evaluation counts as positive.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    White,
    Mover,
}

/// How the program that wrote a game meant its clocks and evaluations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conventions {
    /// Whether a clock such as `1:59` is hours and minutes.
    has_hours: bool,
    pawns: Side,
    centipawns: Side,
    reports: Side,
    /// Whether a comment that is only a score is an evaluation.
    has_bare_scores: bool,
}

/// What the comments of a line say, by ply.
#[derive(Clone, Debug, Default)]
pub(crate) struct Annotations {
    pub clocks: Vec<Option<Clock>>,
    pub elapsed: Vec<Option<Clock>>,
    pub evals: Vec<Option<Eval>>,
    /// The evaluation before the first move.
    pub start_eval: Option<Eval>,
    /// The plies whose clocks are written in two parts.
    two_part_clocks: Vec<usize>,
    /// The plies that have an evaluation, and how each is written.
    forms: Vec<(usize, EvalForm)>,
}

impl Annotations {
    pub fn clear(&mut self) {
        self.truncate(0);
        self.start_eval = None;
    }

    pub fn truncate(&mut self, plies: usize) {
        self.clocks.truncate(plies);
        self.elapsed.truncate(plies);
        self.evals.truncate(plies);
        self.two_part_clocks.truncate(self.two_part_clocks.partition_point(|&ply| ply < plies));
        self.forms.truncate(self.forms.partition_point(|&(ply, _)| ply < plies));
    }

    /// Adds plies with no readings, up to this many in all.
    pub fn pad(&mut self, plies: usize) {
        self.clocks.resize(plies, None);
        self.elapsed.resize(plies, None);
        self.evals.resize(plies, None);
    }

    /// Adds the next ply, as it is written.
    #[inline(always)]
    pub fn push(&mut self, readings: Readings) {
        if readings.clock_has_two_parts {
            self.two_part_clocks.push(self.clocks.len());
        }
        if let Some((_, form)) = readings.eval {
            self.forms.push((self.evals.len(), form));
        }
        self.clocks.push(readings.clock);
        self.elapsed.push(readings.elapsed);
        self.evals.push(readings.eval.map(|(eval, _)| eval));
    }

    /// Whether any reading depends on the game's conventions.
    #[inline]
    pub fn needs_conventions(&self) -> bool {
        !self.forms.is_empty() || !self.two_part_clocks.is_empty()
    }

    /// The conventions of the game whose main line this is. With `mover_evals`, the user has said whose `[%eval]` is.
    pub fn conventions<'a>(&self, tag: impl TagLookup<'a>, first_mover: Color, mover_evals: bool) -> Conventions {
        let is_lichess = is_lichess_game(tag);
        let uses = |form| self.forms.iter().any(|&(_, used)| used == form);
        let of_command = |form| match (mover_evals, is_lichess) {
            (true, _) => Some(Side::Mover),
            // Lichess writes from White's side, and its beginners do trade blunders for whole games.
            (false, true) => Some(Side::White),
            (false, false) => self.side_by_signs(form, first_mover),
        };
        let pawns = of_command(EvalForm::Pawns).unwrap_or(Side::White);
        let is_chess_gui = || tag("Site").is_some_and(|site| site.starts_with("ChessGUI"));
        Conventions {
            has_hours: !self.two_part_clocks.is_empty() && !is_lichess && self.starts_with_hours(tag),
            pawns,
            centipawns: of_command(EvalForm::Centipawns)
                .unwrap_or_else(|| if is_chess_gui() { Side::Mover } else { pawns }),
            reports: self.side_by_signs(EvalForm::Report, first_mover).unwrap_or(Side::Mover),
            // OpenBench adds this tag.
            has_bare_scores: uses(EvalForm::BareScore) && tag("ScaleFactor").is_some(),
        }
    }

    /// Seen from the mover's side, an advantage changes its sign on every move. Seen from White's, it seldom does.
    fn side_by_signs(&self, form: EvalForm, first_mover: Color) -> Option<Side> {
        let sign = |ply: usize, least: i32| {
            let eval = self.evals[ply]?;
            let size = eval.centipawns().or(eval.mate().map(|moves| moves.signum() * least))?;
            (size.unsigned_abs() >= least.unsigned_abs()).then_some(size > 0)
        };
        // The pairs, those in which the sign changes, and those in which it changes in the mover's favour.
        let count = |least| {
            let plies = self.forms.windows(2).filter(|pair| pair[0].1 == form && pair[1] == (pair[0].0 + 1, form));
            let pairs = plies.filter_map(|pair| Some((sign(pair[0].0, least)?, sign(pair[1].0, least)?, pair[1].0)));
            pairs.fold((0, 0, 0), |(all, changes, gains), (before, after, ply)| {
                let is_gain = before != after && after == (ply % 2 == first_mover as usize);
                (all + 1, changes + usize::from(before != after), gains + usize::from(is_gain))
            })
        };
        let alternates = |all: usize, changes: usize| all >= PAIRS_NEEDED && 10 * changes >= 9 * all;
        match count(PLAIN_ADVANTAGE) {
            // A blunder can lose an advantage, but no move can win one, so a few gains are evidence enough.
            (all, changes, gains) if alternates(all, changes) || gains == all && 2 * all >= PAIRS_NEEDED => {
                Some(Side::Mover)
            }
            (all @ PAIRS_NEEDED.., changes, _) => (10 * changes <= all).then_some(Side::White),
            _ => {
                let (all, changes, _) = count(SMALL_ADVANTAGE);
                alternates(all, changes).then_some(Side::Mover)
            }
        }
    }

    /// Whether the first clock has two parts, and fits the time control only as hours and minutes.
    #[cold]
    fn starts_with_hours<'a>(&self, tag: impl TagLookup<'a>) -> bool {
        let ply = self.two_part_clocks[0];
        let Some(first) = self.clocks[ply].filter(|_| self.clocks[..ply].iter().all(Option::is_none)) else {
            return false;
        };
        let sample = Readings { clock: Some(first), clock_has_two_parts: true, ..Readings::default() };
        let texts = ["TimeControl", "WhiteTimeControl"].into_iter().filter_map(tag);
        let mut controls = texts.filter_map(|text| text.parse::<TimeControl>().ok()?.in_game(text, tag, || sample));
        controls.any(|control| control.starts_with_hours(first))
    }

    /// Turns the evaluations to White's side, and gives clocks of two parts their unit.
    pub fn settle(&mut self, conventions: &Conventions, first_mover: Color) {
        for &(ply, form) in &self.forms {
            let side = match form {
                EvalForm::Pawns => conventions.pawns,
                EvalForm::Centipawns => conventions.centipawns,
                EvalForm::Report => conventions.reports,
                EvalForm::NamedValue => Side::White,
                EvalForm::BareScore if conventions.has_bare_scores => Side::Mover,
                EvalForm::BareScore => {
                    self.evals[ply] = None;
                    continue;
                }
            };
            if side == Side::Mover && ply % 2 != first_mover as usize {
                self.evals[ply] = self.evals[ply].map(|eval| -eval);
            }
        }
        // Before the first move there is no mover whose side an evaluation could be from.
        if conventions.pawns == Side::Mover || conventions.centipawns == Side::Mover {
            self.start_eval = None;
        }
        self.settle_two_part_clocks(conventions.has_hours);
    }

    fn settle_two_part_clocks(&mut self, has_hours: bool) {
        /// A new period adds at most an hour, and an increment a little more.
        const MOST_ADDED_MILLIS: u64 = 65 * 60_000;
        let mut is_in_doubt = false;
        for &ply in &self.two_part_clocks {
            let Some(hours) = self.clocks[ply].map(Clock::as_hours_and_minutes) else { continue };
            let before = ply.checked_sub(2).and_then(|last| self.clocks[last]).map(Clock::millis);
            // After `1:29:00`, `1:25` may be either.
            let fits = |before: u64| {
                before >= 600_000 && (before / 2..=before.saturating_add(60_000)).contains(&hours.millis())
            };
            is_in_doubt |= !has_hours && before.is_some_and(fits);
            if is_in_doubt {
                self.clocks[ply] = None;
            } else if has_hours
                && before.is_none_or(|before| hours.millis() <= before.saturating_add(MOST_ADDED_MILLIS))
            {
                self.clocks[ply] = Some(hours);
            }
        }
    }
}
