//! The reports that engines' interfaces and match runners write as a move's whole comment.

use super::decimal::{digits, scaled, split};
use super::{Clock, Eval, EvalForm, Readings};

/// What a report counts a mate in, from before the move that it is written after.
#[derive(Clone, Copy)]
enum MateIn {
    Plies,
    Moves,
}

/// Reads text that is a program's whole report, and nothing from prose.
#[inline]
pub(super) fn read_report(text: &[u8]) -> Option<Readings> {
    match text {
        [] => None,
        // Arena opens with the line that the engine expects.
        [b'(', rest @ ..] => search_report(split(rest, b')').1?.trim_ascii_start()),
        [b'+' | b'-' | b'0'..=b'9', ..] => search_report(text),
        _ => opens_with_named_value(text).then(|| named_values(text)),
    }
}

/// A quick test that is false only if a comment that opens with `text` does not open with a report or a clock.
#[inline]
pub(super) fn may_open_with_reading(text: &[u8]) -> bool {
    may_open_with_score(text) || opens_with_named_value(text)
}

#[inline]
pub(super) fn may_open_with_score(text: &[u8]) -> bool {
    matches!(text.first(), Some(b'(' | b'+' | b'-' | b'0'..=b'9'))
}

/// The text up to the first white space, and what follows that space.
fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = text.split_at(text.iter().position(|&byte| byte <= b' ').unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

/// `score "/" depth [","] [time] {remark} | seconds "s" {"," remark} | open_bench`
fn search_report(text: &[u8]) -> Option<Readings> {
    let (score, Some(after_score)) = split(first_word(text).0, b'/') else {
        // With no score, `1990s` and `60s, of course` are prose.
        let is_sure = split(text, b's').0.contains(&b'.') || text.len() <= 4;
        return match_runner_times(text).filter(|_| is_sure).or_else(|| open_bench_report(text));
    };
    let depth = &after_score[..after_score.iter().take_while(|byte| byte.is_ascii_digit()).count()];
    let rest = match &text[score.len() + 1 + depth.len()..] {
        [] => &[],
        [b',' | ..=b' ', rest @ ..] => rest.trim_ascii_start(),
        _ => return None,
    };
    let eval = |mate_in| Some((with_depth(engine_score(score, mate_in)?, depth)?, EvalForm::Report));
    if let Some(times) = match_runner_times(rest) {
        return Some(Readings { eval: Some(eval(MateIn::Plies)?), ..times });
    }
    // Arena and WinBoard write `12`, `0.4` or `1:05`, or no time at all. Before a second number, the unit is not known.
    let (time, remarks) = first_word(rest);
    let elapsed = seconds(time).filter(|_| !remarks.first().is_some_and(u8::is_ascii_digit));
    // `6.50/9` with no sign may be a tournament's score.
    let is_sure = matches!(score, [b'+' | b'-', ..] | b"0.00") || elapsed.is_some() && remarks.is_empty();
    Some(Readings { elapsed, eval: Some(eval(MateIn::Moves).filter(|_| is_sure)?), ..Readings::default() })
}

/// cutechess and fastchess: `seconds "s" {"," remark}`, where a remark may be `"tl=" time`.
fn match_runner_times(text: &[u8]) -> Option<Readings> {
    let (seconds, Some(remarks @ ([] | [b',', ..]))) = split(text, b's') else { return None };
    let elapsed = Some(Clock::from_millis(scaled::<3>(seconds)?));
    let clock = fields(remarks).find_map(|(name, value)| engine_time(value.filter(|_| name == b"tl")?));
    // In a game by nodes or depth, which has no clock, fastchess writes `tl=0.000s`.
    Some(Readings { clock: clock.filter(|clock| clock.millis() > 0), elapsed, ..Readings::default() })
}

/// `open_bench = score [depth "/" selective_depth milliseconds nodes {"," remark}]`
fn open_bench_report(text: &[u8]) -> Option<Readings> {
    let (score, rest) = first_word(text);
    let eval = engine_score(score, MateIn::Plies)?;
    if rest.is_empty() {
        return Some(Readings { eval: Some((eval, EvalForm::BareScore)), ..Readings::default() });
    }
    let (depths, rest) = first_word(rest);
    let ((depth, selective_depth), (millis, rest)) = (split(depths, b'/'), first_word(rest));
    digits(selective_depth?).and(digits(split(first_word(rest).0, b',').0))?;
    let eval = Some((with_depth(eval, depth)?, EvalForm::Report));
    Some(Readings { elapsed: Some(Clock::from_millis(digits(millis)?)), eval, ..Readings::default() })
}

/// TCEC: `name "=" value {"," name "=" value}`, with the time used, the time left or the score among them.
fn named_values(text: &[u8]) -> Readings {
    let (mut report, mut score, mut depth) = (Readings::default(), None, None);
    for (name, value) in fields(text) {
        match (name, value) {
            (b"tl", Some(value)) => report.clock = engine_time(value),
            (b"mt", Some(value)) => report.elapsed = engine_time(value),
            (b"wv", Some(value)) => score = engine_score(value, MateIn::Plies),
            (b"d", Some(value)) => depth = Some(value),
            _ => {}
        }
    }
    report.eval =
        score.map(|score| (depth.and_then(|depth| with_depth(score, depth)).unwrap_or(score), EvalForm::NamedValue));
    report
}

fn opens_with_named_value(text: &[u8]) -> bool {
    text.iter().find(|byte| !byte.is_ascii_alphanumeric()) == Some(&b'=')
}

fn fields(text: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    let mut start = 0;
    memchr::memchr_iter(b',', text).chain([text.len()]).map(move |end| {
        let field = &text[std::mem::replace(&mut start, end + 1)..end];
        split(field.trim_ascii(), b'=')
    })
}

fn with_depth(eval: Eval, depth: &[u8]) -> Option<Eval> {
    Some(eval.with_depth(digits(depth)?.try_into().ok()?))
}

/// `12`, `1:05`, `0.4`, or `0,4` as XBoard writes it in many languages.
fn seconds(text: &[u8]) -> Option<Clock> {
    match split(text, b',') {
        (whole, Some(&[tenths])) => Some(Clock::from_millis(digits(whole)? * 1000 + digits(&[tenths])? * 100)),
        (time, None | Some([])) => Clock::from_ascii(time),
        _ => None,
    }
}

/// `96533` in milliseconds, `9.5s`, or `01:28:24`.
fn engine_time(text: &[u8]) -> Option<Clock> {
    match text {
        [seconds @ .., b's'] => scaled::<3>(seconds).map(Clock::from_millis),
        _ if text.contains(&b':') => Clock::from_ascii(text),
        _ => digits(text).map(Clock::from_millis),
    }
}

/// `+0.35` or `+0,35`. A mate is `-M2`, or `-1000.02` in WinBoard's protocol.
fn engine_score(text: &[u8], mate_in: MateIn) -> Option<Eval> {
    let (is_negative, size) = match text {
        [b'-', size @ ..] => (true, size),
        [b'+', size @ ..] | size => (false, size),
    };
    // The engine counts the move that it reports on, and an evaluation is of the position after that move.
    let mate = |distance: u64| {
        let moves = match mate_in {
            MateIn::Plies => distance / 2,
            MateIn::Moves => distance.saturating_sub(u64::from(!is_negative)),
        };
        moves.try_into().ok().map(Eval::from_mate)
    };
    let eval = match (size, mate_in) {
        ([b'M', distance @ ..], _) => mate(digits(distance)?)?,
        ([b'1', b'0', b'0', b'0', b'.' | b',', distance @ ..], MateIn::Moves) => mate(digits(distance)?)?,
        ([pawns @ .., b'.' | b',', tens, ones], _) => {
            Eval::from_centipawns((digits(pawns)? * 100 + digits(&[*tens, *ones])?).try_into().ok()?)
        }
        _ => return None,
    };
    Some(if is_negative { -eval } else { eval })
}
