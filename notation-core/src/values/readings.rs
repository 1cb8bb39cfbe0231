//! The clock, time and evaluation that a comment gives for its move, in each program's way of writing them.

use super::commands::find_commands;
use super::decimal::{digits, split};
use super::reports::{may_open_with_reading, may_open_with_score, read_report};
use super::{Clock, Eval, EvalForm, Readings};
use crate::text::Span;

/// The commands that give a clock's reading.
pub(crate) const CLOCK_COMMANDS: &[&str] = &["clk", "clkc"];
/// The commands that give a clock's reading, or the time used for a move or a game.
pub(crate) const TIME_COMMANDS: &[&str] = &["clk", "clkc", "emt", "egt", "mct", "timestamp"];
/// The commands that give an engine's opinion.
pub(crate) const EVAL_COMMANDS: &[&str] = &["eval", "evp", "wdl"];

impl Readings {
    /// Adds what one comment says. `on_bad` gets each command whose value cannot be read.
    #[inline]
    pub fn read(&mut self, text: &[u8], comment: Span, on_bad: impl FnMut(Span)) {
        // Most comments in a server's dump hold a clock and nothing else.
        if let Some([time @ .., b']']) = text[comment.clone()].trim_ascii().strip_prefix(b"[%clk ")
            && let [_, b':', _, _, b':', _, _] = time
            && let Some(time) = Clock::from_ascii(time)
        {
            self.clock.get_or_insert(time);
            return;
        }
        self.read_any(text, comment, on_bad);
    }

    #[inline(never)]
    fn read_any(&mut self, text: &[u8], comment: Span, mut on_bad: impl FnMut(Span)) {
        let mut commands: Option<Span> = None;
        for command in find_commands(text, comment.clone()) {
            let (name, value) = (&text[command.name], &text[command.value]);
            let read = self.take_command(name, value).or_else(|| self.take_command(name, &unwrapped(value)));
            commands.get_or_insert(command.whole.clone()).end = command.whole.end;
            if read.is_none() {
                on_bad(command.whole);
            }
        }
        if commands.is_none() && is_bare_clock(text[comment.clone()].trim_ascii()) {
            self.take_clock(text[comment].trim_ascii());
            return;
        }
        let commands = commands.unwrap_or(comment.end..comment.end);
        for rest in [comment.start..commands.start, commands.end..comment.end] {
            if let Some(report) = read_report(text[rest].trim_ascii()) {
                (self.clock, self.elapsed) = (self.clock.or(report.clock), self.elapsed.or(report.elapsed));
                report.eval.into_iter().for_each(|eval| self.take_eval(eval));
            }
        }
    }

    /// Gives `None` if the value cannot be read.
    #[inline(always)]
    fn take_command(&mut self, name: &[u8], value: &[u8]) -> Option<()> {
        match name {
            b"clk" => self.take_clock(value)?,
            b"clkc" => self.clock = self.clock.or(Some(Clock::from_millis(10 * digits(value)?))),
            b"emt" => self.elapsed = self.elapsed.or(Some(Clock::from_ascii(value)?)),
            b"eval" => {
                let eval = Eval::from_ascii(value)?;
                let is_whole = eval.depth().is_some() && !value.contains(&b'.');
                self.take_eval((eval, if is_whole { EvalForm::Centipawns } else { EvalForm::Pawns }));
            }
            _ => {}
        }
        Some(())
    }

    /// A bare score may be only an annotator's remark, so any other evaluation takes its place.
    #[inline]
    fn take_eval(&mut self, eval: (Eval, EvalForm)) {
        if self.eval.is_none_or(|(_, form)| form == EvalForm::BareScore) {
            self.eval = Some(eval);
        }
    }

    fn take_clock(&mut self, text: &[u8]) -> Option<()> {
        let clock = Clock::from_ascii(text)?;
        if self.clock.is_none() {
            self.clock = Some(clock);
            self.clock_has_two_parts = text.iter().filter(|&&byte| byte == b':').count() == 1;
        }
        Some(())
    }

    /// Whether an engine's report gave the evaluation.
    pub fn has_report(&self) -> bool {
        matches!(self.eval, Some((_, EvalForm::Report | EvalForm::NamedValue)))
    }

    /// A quick test that is false only if a comment means the same in every game.
    #[inline]
    pub fn may_need_conventions(comment: &[u8]) -> bool {
        match comment.strip_prefix(b"[%clk ") {
            Some([_, b':', _, _, b':', _, _, b']'] | [_, b':', _, _, b':', _, _, b'.', _, b']']) => false,
            _ => may_open_with_score(comment) || memchr::memchr(b'%', comment).is_some(),
        }
    }
}

/// A command's value without the line break that ChessBase may put after any punctuation, as in `0:00:⏎47`.
#[cold]
fn unwrapped(value: &[u8]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(value.len());
    for &byte in value {
        if !byte.is_ascii_whitespace() || !matches!(joined.last(), Some(b':' | b'.' | b',' | b'-')) {
            joined.push(byte);
        }
    }
    joined
}

/// Whether a comment is only a clock, as in `0:04:57`. With two parts it could be a score, such as `2:10`.
pub(crate) fn is_bare_clock(text: &[u8]) -> bool {
    if text.first().is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    let minutes_and_seconds = split(split(text, b':').1.unwrap_or_default(), b'.').0;
    matches!(minutes_and_seconds, [b'0'..=b'5', _, b':', b'0'..=b'5', _]) && Clock::from_ascii(text).is_some()
}

/// ChessBase's `[%evp first,last,…]`: the first number of plies, and the evaluation after each number up to the last.
pub(crate) fn eval_profile(value: &[u8]) -> Option<(usize, Vec<Option<Eval>>)> {
    /// A mate is this, less the plies to it. Any larger number stands for no evaluation.
    const MATE: i32 = 30_000;
    let value = unwrapped(value);
    let numbers = value.split(|&byte| byte == b',').map(|item| str::from_utf8(item.trim_ascii()).ok()?.parse().ok());
    let numbers: Vec<i16> = numbers.collect::<Option<_>>()?;
    let [first, last, scores @ ..] = &numbers[..] else { return None };
    let eval = |&score: &i16| match i32::from(score).abs() {
        ..29_000 => Some(Eval::from_centipawns(score.into())),
        size @ ..=MATE => Some(Eval::from_mate(i32::from(score.signum()) * (MATE - size + 1) / 2)),
        _ => None,
    };
    let (first, last) = (usize::try_from(*first).ok()?, usize::try_from(*last).ok()?);
    (first + scores.len() == last + 1).then(|| (first, scores.iter().map(eval).collect()))
}

/// A quick test that is false only if no comment in the movetext gives a clock.
pub(crate) fn may_have_clocks(text: &[u8]) -> bool {
    memchr::memchr3_iter(b'k', b':', b'=', text).any(|at| match text[at] {
        b'k' => text[..at].ends_with(b"%cl"),
        b':' => follows_digit(text, at),
        _ => text[..at].ends_with(b"tl"),
    })
}

/// A quick test that is false only if no comment in the movetext gives an evaluation.
pub(crate) fn may_have_evals(text: &[u8]) -> bool {
    let has_commands = memchr::memchr(b'%', text).is_some();
    let moves = text.trim_ascii_end().strip_suffix(b"1/2-1/2").unwrap_or(text);
    let has_marks = memchr::memchr2_iter(b'v', b'/', moves).any(|at| match text[at] {
        b'v' => text[..at].ends_with(b"%e") || text.get(at + 1) == Some(&b'='),
        _ => has_commands && follows_digit(text, at),
    });
    // A bare score has no mark to search for, and prose has many a `1/2`, so the comments themselves are tried.
    let is_report = |open: usize| {
        let rest = text[open + 1..].trim_ascii_start();
        let comment = || rest[..memchr::memchr2(b'}', b'{', rest).unwrap_or(0)].trim_ascii_end();
        may_open_with_score(rest)
            && (text[open] == b';' || read_report(comment()).is_some_and(|read| read.eval.is_some()))
    };
    has_marks || !has_commands && memchr::memchr2_iter(b'{', b';', text).any(is_report)
}

/// A quick test that is false only if no comment in the movetext gives a clock, a time or an evaluation.
pub(crate) fn may_have_readings(text: &[u8]) -> bool {
    memchr::memchr3_iter(b'%', b'{', b';', text)
        .any(|at| text[at] == b'%' || may_open_with_reading(text[at + 1..].trim_ascii_start()))
}

fn follows_digit(text: &[u8], at: usize) -> bool {
    text[..at].last().is_some_and(u8::is_ascii_digit)
}
