//! The clocks, times and evaluations of a line, once the whole game has settled what each reading means.

use super::timing::{as_hours_and_minutes, is_hours_and_minutes};
use crate::chess::Color;
use crate::code::Code;
use crate::record::Record;
use crate::syntax::Warnings;
use crate::text::{Span, quoted};
use crate::values::{Clock, Eval, EvalSide, Readings, eval_profile, find_commands};

#[derive(Clone, Debug, Default)]
pub(super) struct Annotations {
    pub clocks: Vec<Option<Clock>>,
    pub elapsed: Vec<Option<Clock>>,
    pub evals: Vec<Option<Eval>>,
    /// The evaluation before the first move.
    pub start_eval: Option<Eval>,
    /// The plies whose clocks are written in two parts.
    two_part_clocks: Vec<usize>,
    /// The plies whose evaluations are from the mover's side.
    mover_evals: Vec<usize>,
    /// Where ChessBase's list of evaluations is.
    profile: Option<Span>,
}

impl Annotations {
    pub fn clear(&mut self) {
        self.truncate(0);
        (self.start_eval, self.profile) = (None, None);
        self.two_part_clocks.clear();
        self.mover_evals.clear();
    }

    pub fn truncate(&mut self, plies: usize) {
        self.clocks.truncate(plies);
        self.elapsed.truncate(plies);
        self.evals.truncate(plies);
    }

    /// Adds plies with no readings, up to this many in all.
    pub fn pad(&mut self, plies: usize) {
        self.clocks.resize(plies, None);
        self.elapsed.resize(plies, None);
        self.evals.resize(plies, None);
    }

    /// Adds the next ply. `is_eval_command_for_mover` tells whose side `[%eval]` is from.
    #[inline(always)]
    pub fn push(&mut self, readings: Readings, is_eval_command_for_mover: bool) {
        if readings.clock_has_two_parts {
            self.two_part_clocks.push(self.clocks.len());
        }
        if let Some((_, side)) = readings.eval
            && (side == EvalSide::Mover || side == EvalSide::Usual && is_eval_command_for_mover)
        {
            self.mover_evals.push(self.evals.len());
        }
        self.clocks.push(readings.clock);
        self.elapsed.push(readings.elapsed);
        self.evals.push(readings.eval.map(|(eval, _)| eval));
    }

    /// Takes in a comment that comes before the first move.
    #[cold]
    pub fn read_opening_comment(&mut self, record: &Record<'_>, comment: Span) {
        let text = record.text.as_bytes();
        for command in find_commands(text, comment) {
            match &text[command.name] {
                b"evp" => self.profile = self.profile.take().or(Some(command.value)),
                // No move has been made, so there is no mover whose side it could be from.
                b"eval" if !record.options.mover_evals => {
                    self.start_eval = self.start_eval.or(Eval::from_ascii(&text[command.value]));
                }
                _ => {}
            }
        }
    }

    /// Turns the evaluations to White's side, and gives clocks of two parts their unit.
    #[inline]
    pub fn settle(&mut self, record: &Record<'_>, first_mover: impl FnOnce() -> Color) {
        if !self.mover_evals.is_empty() {
            let white_parity = first_mover() as usize;
            for &ply in self.mover_evals.iter().filter(|&&ply| ply % 2 != white_parity) {
                if let Some(Some(eval)) = self.evals.get_mut(ply) {
                    *eval = -*eval;
                }
            }
        }
        if !self.two_part_clocks.is_empty() {
            self.settle_two_part_clocks(record);
        }
        if let Some(profile) = self.profile.take() {
            self.add_profile(record, profile);
        }
    }

    #[cold]
    fn settle_two_part_clocks(&mut self, record: &Record<'_>) {
        /// A new period adds at most an hour, and an increment a little more.
        const MOST_ADDED_MILLIS: u64 = 65 * 60_000;
        let first = self.clocks.iter().enumerate().find_map(|(ply, clock)| Some((ply, (*clock)?)));
        let are_hours =
            first.is_some_and(|(ply, clock)| ply == self.two_part_clocks[0] && is_hours_and_minutes(record, clock));
        let mut is_in_doubt = false;
        for &ply in &self.two_part_clocks {
            let Some(hours) = self.clocks.get(ply).copied().flatten().map(as_hours_and_minutes) else { break };
            let before = ply.checked_sub(2).and_then(|last| self.clocks[last]).map(Clock::millis);
            // After `1:29:00`, `1:25` may be either.
            let fits = |before: u64| {
                before >= 600_000 && (before / 2..=before.saturating_add(60_000)).contains(&hours.millis())
            };
            is_in_doubt |= !are_hours && before.is_some_and(fits);
            if is_in_doubt {
                self.clocks[ply] = None;
            } else if are_hours
                && before.is_none_or(|before| hours.millis() <= before.saturating_add(MOST_ADDED_MILLIS))
            {
                self.clocks[ply] = Some(hours);
            }
        }
    }

    #[cold]
    fn add_profile(&mut self, record: &Record<'_>, value: Span) {
        // ChessBase keeps the list when moves are changed, and then it is of another game.
        let fits = |(first, evals): &(usize, Vec<_>)| first + evals.len() <= self.evals.len() + 1;
        let Some((first, evals)) = eval_profile(&record.text.as_bytes()[value.clone()]).filter(fits) else {
            let message = "the evaluations of [%evp] do not fit the moves, and count as missing";
            return record.warnings.fixed(Code::BadValue, value, message, "", None);
        };
        let slots = std::iter::once(&mut self.start_eval).chain(&mut self.evals).skip(first);
        slots.zip(evals).for_each(|(slot, eval)| *slot = slot.or(eval));
    }
}

/// Adds what a comment says to `readings`, with a warning for each command that cannot be read.
#[inline]
pub(crate) fn read_comment(text: &str, comment: Span, warnings: &Warnings, readings: &mut Readings) {
    readings.read(text.as_bytes(), comment, |command| {
        let message = || format!("{} has no valid value, and counts as missing", quoted(&text[command.clone()]));
        warnings.warn(Code::BadValue, command.clone(), message);
    });
}
