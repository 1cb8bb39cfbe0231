//! What the clock and the evaluation in a node's comments mean, by the conventions of its game.
//!
//! A node cannot see its game, so each is told when the game is put together.

use super::{Line, Movetext, Node};
use crate::chess::Color;
use crate::values::{Annotations, Clock, Eval, EvalForm, Readings, TagLookup, is_lichess_game};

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
    fn new(written: &Readings, clock: Option<Clock>, eval: Option<Eval>) -> Meaning {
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

impl Movetext {
    /// Tells each node what its comments mean. With `mover_evals`, the user has said whose `[%eval]` is.
    pub(crate) fn settle<'a>(&mut self, tag: impl TagLookup<'a>, mover_evals: bool) {
        if !mover_evals && !needs_conventions(&self.line, tag) {
            return;
        }
        let first_mover = if self.first_ply.is_multiple_of(2) { Color::White } else { Color::Black };
        let (written, annotations) = read(&self.line);
        let conventions = annotations.conventions(tag, first_mover, mover_evals);
        let mut lines = vec![(&mut self.line, first_mover, (written, annotations))];
        while let Some((line, mut mover, (written, mut annotations))) = lines.pop() {
            annotations.settle(&conventions, mover);
            for (ply, node) in line.nodes.iter_mut().enumerate() {
                node.meaning = Meaning::new(&written[ply], annotations.clocks[ply], annotations.evals[ply]);
                for variation in node.extras.iter_mut().flat_map(|extras| &mut extras.variations) {
                    let readings = read(variation);
                    lines.push((variation, mover, readings));
                }
                mover = !mover;
            }
        }
    }
}

/// A quick test that spares most games a reading of their comments.
fn needs_conventions<'a>(line: &Line, tag: impl TagLookup<'a>) -> bool {
    let comments = line.nodes.iter().flat_map(Node::comments_after_move).map(|comment| comment.as_str());
    let mut unsettled = comments.filter(|text| Readings::may_need_conventions(text.as_bytes())).peekable();
    // Lichess's commands always mean what they say.
    let is_only_commands = |text: &str| text.starts_with('[') && text.ends_with(']');
    unsettled.peek().is_some() && !(is_lichess_game(tag) && unsettled.all(is_only_commands))
}

fn read(line: &Line) -> (Vec<Readings>, Annotations) {
    let written: Vec<_> = line.nodes.iter().map(Node::readings).collect();
    let mut annotations = Annotations::default();
    written.iter().for_each(|&readings| annotations.push(readings));
    (written, annotations)
}
