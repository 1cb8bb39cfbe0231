//! What the clock and the evaluation in a node's comments mean, by the conventions of its game.

use crate::values::{Clock, Eval, EvalForm, Readings};

/// How a node's settled values follow from the written ones. It fits in the node's padding.
#[derive(Clone, Copy, Default)]
pub(super) struct Meaning {
    clock: TwoPartClock,
    /// Whether the written evaluation has the opposite of White's sign, if that has been settled.
    is_eval_turned: Option<bool>,
    /// Ties `is_eval_turned` to the evaluation that it was settled for, since comments can be replaced.
    eval_check: u16,
}

#[derive(Clone, Copy, Default)]
enum TwoPartClock {
    #[default]
    Minutes,
    Hours,
    Unknown,
}

fn check_of((eval, form): (Eval, EvalForm)) -> u16 {
    eval.centipawns().or(eval.mate()).unwrap_or(0) as u16 ^ (form as u16) << 13
}

impl Meaning {
    pub fn new(written: &Readings, clock: Option<Clock>, eval: Option<Eval>) -> Meaning {
        Meaning {
            clock: match clock {
                _ if clock == written.clock => TwoPartClock::Minutes,
                Some(_) => TwoPartClock::Hours,
                None => TwoPartClock::Unknown,
            },
            is_eval_turned: eval.zip(written.eval).map(|(settled, (written, _))| settled != written),
            eval_check: written.eval.map_or(0, check_of),
        }
    }

    pub fn clock(self, written: &Readings) -> Option<Clock> {
        match self.clock {
            TwoPartClock::Hours if written.clock_has_two_parts => written.clock.map(Clock::as_hours_and_minutes),
            TwoPartClock::Unknown if written.clock_has_two_parts => None,
            _ => written.clock,
        }
    }

    pub fn eval(self, written: &Readings) -> Option<Eval> {
        let (eval, form) = written.eval?;
        match self.is_eval_turned.filter(|_| self.eval_check == check_of((eval, form))) {
            Some(is_turned) => Some(if is_turned { -eval } else { eval }),
            None => (!matches!(form, EvalForm::Report | EvalForm::BareScore)).then_some(eval),
        }
    }

    pub fn forget_eval(&mut self) {
        self.is_eval_turned = None;
    }
}
