//! The clock, time and evaluation that a comment gives for its move, in each program's way of writing them.

use super::commands::find_commands;
use super::decimal::{digits, scaled, split};
use super::{Clock, Eval};
use crate::text::Span;

/// The commands that give a clock's reading.
pub(crate) const CLOCK_COMMANDS: &[&str] = &["clk", "clkc"];
/// Those, and the ones that give the time used for a move or a game.
pub(crate) const TIME_COMMANDS: &[&str] = &["clk", "clkc", "emt", "egt", "mct", "timestamp"];
/// The commands that give an engine's opinion.
pub(crate) const EVAL_COMMANDS: &[&str] = &["eval", "evp", "wdl"];

/// What the comments after one move say. Of each value, the first counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Readings {
    pub clock: Option<Clock>,
    /// Whether the clock is written as `1:59`, which only the time control can tell from hours and minutes.
    pub clock_has_two_parts: bool,
    pub elapsed: Option<Clock>,
    pub eval: Option<(Eval, EvalSide)>,
}

/// Whose advantage an evaluation counts as positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EvalSide {
    White,
    Mover,
    /// `[%eval]`: White's, unless the user says otherwise.
    Usual,
}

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
            let value = &text[command.value];
            let read = match &text[command.name] {
                b"clk" => self.take_clock(value),
                b"clkc" => digits(value).map(|hundredths| set(&mut self.clock, Clock::from_millis(10 * hundredths))),
                b"emt" => Clock::from_ascii(value).map(|time| set(&mut self.elapsed, time)),
                b"eval" => Eval::from_ascii(value).map(|eval| set(&mut self.eval, (eval, EvalSide::Usual))),
                _ => Some(()),
            };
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
            self.read_report(text[rest].trim_ascii());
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

    /// Takes text that is a program's whole report, and nothing from prose.
    #[inline]
    fn read_report(&mut self, text: &[u8]) {
        let report = match text {
            [] => None,
            [b'+' | b'-' | b'0'..=b'9', ..] => match_runner_report(text),
            _ => named_values(text),
        };
        if let Some(report) = report {
            self.clock = self.clock.or(report.clock);
            self.elapsed = self.elapsed.or(report.elapsed);
            self.eval = self.eval.or(report.eval);
        }
    }
}

fn set<T>(slot: &mut Option<T>, value: T) {
    slot.get_or_insert(value);
}

/// Whether a comment is only a clock, as in `0:04:57`. With two parts it could be a score, such as `2:10`.
pub(crate) fn is_bare_clock(text: &[u8]) -> bool {
    if text.first().is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    let minutes_and_seconds = split(split(text, b':').1.unwrap_or_default(), b'.').0;
    matches!(minutes_and_seconds, [b'0'..=b'5', _, b':', b'0'..=b'5', _]) && Clock::from_ascii(text).is_some()
}

/// cutechess and fastchess: `[score "/" depth [","]] seconds "s" {"," remark}`
fn match_runner_report(text: &[u8]) -> Option<Readings> {
    let word_end = |text: &[u8]| text.iter().position(|&byte| byte == b',' || byte <= b' ').unwrap_or(text.len());
    let (first, after_first) = text.split_at(word_end(text));
    let (eval, rest) = match split(first, b'/') {
        (score, Some(depth)) => {
            let eval = engine_score(score)?.with_depth(digits(depth)?.try_into().ok()?);
            (Some((eval, EvalSide::Mover)), after_first.strip_prefix(b",").unwrap_or(after_first).trim_ascii_start())
        }
        (_, None) => (None, text),
    };
    let (time, remarks) = rest.split_at(word_end(rest));
    let seconds = time.strip_suffix(b"s")?;
    // With no score, `1990s` and `60s, of course` are prose.
    let is_sure = eval.is_some() || seconds.contains(&b'.') || seconds.len() <= 3 && remarks.is_empty();
    if !is_sure || !matches!(remarks, [] | [b',', ..]) {
        return None;
    }
    let clock = fields(remarks).find_map(|(name, value)| engine_time(value.filter(|_| name == b"tl")?));
    Some(Readings { clock, elapsed: Some(Clock::from_millis(scaled::<3>(seconds)?)), eval, ..Readings::default() })
}

/// TCEC: `name "=" value {"," name "=" value}`, with the time used, the time left or the score among them.
fn named_values(text: &[u8]) -> Option<Readings> {
    let first_name = text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    if text.get(first_name) != Some(&b'=') {
        return None;
    }
    let (mut report, mut score, mut depth) = (Readings::default(), None, None);
    for (name, value) in fields(text) {
        match (name, value) {
            (b"tl", Some(value)) => report.clock = engine_time(value),
            (b"mt", Some(value)) => report.elapsed = engine_time(value),
            (b"wv", Some(value)) => score = engine_score(value),
            (b"d", Some(value)) => depth = digits(value).and_then(|depth| u16::try_from(depth).ok()),
            _ => {}
        }
    }
    report.eval = score.map(|score| (depth.map_or(score, |depth| score.with_depth(depth)), EvalSide::White));
    Some(report)
}

fn fields(text: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    let mut start = 0;
    memchr::memchr_iter(b',', text).chain([text.len()]).map(move |end| {
        let field = &text[std::mem::replace(&mut start, end + 1)..end];
        split(field.trim_ascii(), b'=')
    })
}

/// `96533` in milliseconds, `9.5s`, or `01:28:24`.
fn engine_time(text: &[u8]) -> Option<Clock> {
    match text {
        [seconds @ .., b's'] => scaled::<3>(seconds).map(Clock::from_millis),
        _ if text.contains(&b':') => Clock::from_ascii(text),
        _ => digits(text).map(Clock::from_millis),
    }
}

/// `+0.35`, or `-M2` for a mate in plies.
fn engine_score(text: &[u8]) -> Option<Eval> {
    let (is_negative, size) = match text {
        [b'-', size @ ..] => (true, size),
        [b'+', size @ ..] | size => (false, size),
    };
    let eval = match size {
        // The engine counts the move that it reports on, and an evaluation is of the position after that move.
        [b'M', plies @ ..] => Eval::from_mate((digits(plies)? / 2).try_into().ok()?),
        [.., b'.', _, _] => Eval::from_centipawns(scaled::<2>(size)?.try_into().ok()?),
        _ => return None,
    };
    Some(if is_negative { -eval } else { eval })
}

/// ChessBase's `[%evp first,last,…]`: the first number of plies, and the evaluation after each number up to the last.
pub(crate) fn eval_profile(value: &[u8]) -> Option<(usize, Vec<Option<Eval>>)> {
    /// A mate is this, less the plies to it. Any larger number stands for no evaluation.
    const MATE: i32 = 30_000;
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

/// The same for evaluations.
pub(crate) fn may_have_evals(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'v', b's', text).any(|at| match text[at] {
        b'v' => text[..at].ends_with(b"%e") || text.get(at + 1) == Some(&b'='),
        _ => follows_digit(text, at),
    })
}

/// The same for any reading.
pub(crate) fn may_have_readings(text: &[u8]) -> bool {
    let is_report = |at: usize| match text[at] {
        b'=' => matches!(text[..at], [.., b't', b'l'] | [.., b'm', b't'] | [.., b'w', b'v']),
        _ => follows_digit(text, at),
    };
    memchr::memchr3(b'%', b'{', b';', text).is_some()
        && (memchr::memchr(b'%', text).is_some() || memchr::memchr3_iter(b':', b'=', b's', text).any(is_report))
}

fn follows_digit(text: &[u8], at: usize) -> bool {
    text[..at].last().is_some_and(u8::is_ascii_digit)
}
