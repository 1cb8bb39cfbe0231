//! Time controls as people write them: `15 min. + 10 s. per move`, `G/45;d5`, `3 days per move`, `5|0`.

use smallvec::SmallVec;

use super::decimal::scaled;
use super::{Clock, Period};

const SECOND: u64 = 1000;
const MINUTE: u64 = 60 * SECOND;
const DAY: u64 = 24 * 60 * MINUTE;

/// Words that change nothing. Any word that is not known makes the text unreadable, since it might.
const FILLERS: &str = "a added additional all an and by each extra finish first followed for from game in move next of \
    per player plus remainder remaining rest side start starting the then to with";

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    /// In thousandths.
    Number(u64),
    Word(&'a str),
}

/// The periods, or `None` if any part of the text is not understood.
pub(super) fn periods_in_words(text: &str) -> Option<SmallVec<[Period; 1]>> {
    use Token::{Number, Word};

    let text = text.to_lowercase();
    let mut tokens = tokens(&text)?;
    spell_out_days(&mut tokens);
    let has = |words: &[&str]| words.iter().any(|word| tokens.contains(&Word(word)));
    // A standard form that is cut short, such as `300+`, is no other way to write one.
    if tokens.iter().all(|token| matches!(token, Number(_) | Word("+" | "/"))) {
        return None;
    }
    // US Chess and Chess.com leave out the unit, and mean minutes.
    let plain_unit = if has(&["g", "sd", "|"]) { MINUTE } else { SECOND };
    let (mut control, mut rest) = (Control { is_delay: has(&["d", "delay"]), ..Control::default() }, &tokens[..]);
    loop {
        rest = match rest {
            [] => return control.finish(),
            [Word("from"), Word("move"), Number(1000), rest @ ..] => {
                control.extra_is_for_all = true;
                rest
            }
            [Word("move"), Number(_), ..] if !control.is_per_move => return None,
            [Word("per" | "/" | "a" | "each"), Word("move"), rest @ ..] => {
                control.is_per_move = true;
                rest
            }
            [Word("+" | "|" | "d" | "delay" | "inc" | "increment" | "bonus"), rest @ ..] => {
                control.extra_may_follow = true;
                rest
            }
            [Word("for" | "/" | "first"), Number(moves), Word("moves" | "move"), rest @ ..] => {
                control.count_moves_of_last(*moves)?;
                rest
            }
            [Number(moves), Word("moves" | "move" | "in"), rest @ ..] => {
                control.next_moves = Some(move_count(*moves)?);
                rest
            }
            [Number(moves), Word("/"), Number(_), ..] => {
                control.next_moves = Some(move_count(*moves)?);
                &rest[2..]
            }
            [Number(_), ..] => {
                let (amount, unit, rest) = amount(rest)?;
                control.add_time(amount, unit, plain_unit)?;
                rest
            }
            [Word("g" | "sd" | "/" | "moves"), rest @ ..] => rest,
            [Word(word), rest @ ..] if FILLERS.split(' ').any(|filler| filler == *word) => rest,
            _ => return None,
        };
    }
}

/// Replaces each `d` that stands for days, as in `10/50d+1d`, and not for a delay, as in `G/45 d5` or `5+3d`.
fn spell_out_days(tokens: &mut [Token<'_>]) {
    use Token::{Number, Word};

    let first_unit = match tokens {
        [Number(_), Word("/" | "in"), Number(_), rest @ ..]
        | [Number(_), Word("moves"), Word("/" | "in"), Number(_), rest @ ..]
        | [Number(_), rest @ ..] => &*rest,
        _ => return,
    };
    if matches!(first_unit, [Word("d"), ..])
        && !matches!(first_unit, [_, Number(_), ..] | [_, Word("/"), Number(_), ..])
    {
        tokens.iter_mut().filter(|token| **token == Word("d")).for_each(|token| *token = Word("days"));
    }
}

/// The periods read so far.
#[derive(Default)]
struct Control {
    periods: SmallVec<[Period; 1]>,
    next_moves: Option<u32>,
    is_per_move: bool,
    /// Whether the extra time for each move is a delay, and not an increment.
    is_delay: bool,
    extra_may_follow: bool,
    extra_is_for_all: bool,
}

impl Control {
    fn count_moves_of_last(&mut self, moves: u64) -> Option<()> {
        self.periods.last_mut()?.moves.replace(move_count(moves)?).is_none().then_some(())
    }

    /// `amount` is in thousandths of its unit.
    fn add_time(&mut self, amount: u64, unit: Option<u64>, plain_unit: u64) -> Option<()> {
        // After a `+`, minutes and hours are a further period, but days are added for each move.
        let is_extra = self.next_moves.is_none()
            && (unit == Some(SECOND) || self.extra_may_follow && matches!(unit, None | Some(DAY)));
        let time = |plain_unit| Some(Clock::from_millis(amount.checked_mul(unit.unwrap_or(plain_unit))? / 1000));
        self.extra_may_follow = false;
        match self.periods.last_mut() {
            Some(last) if is_extra => {
                let extra = if self.is_delay { &mut last.delay } else { &mut last.increment };
                extra.replace(time(SECOND)?).is_none().then_some(())
            }
            // Nothing can follow a period that lasts for the rest of the game.
            Some(Period { moves: None, .. }) => None,
            // In `40/2, SD/1` US Chess means hours, and in `40/5` minutes.
            _ if unit.is_none() && plain_unit == MINUTE && self.next_moves.is_some() && amount < 10_000 => None,
            _ => {
                self.periods.push(Period::new(self.next_moves.take(), time(plain_unit)?));
                Some(())
            }
        }
    }

    fn finish(mut self) -> Option<SmallVec<[Period; 1]>> {
        let last = *self.periods.last().filter(|_| self.next_moves.is_none())?;
        match &mut self.periods[..] {
            [only] if self.is_per_move && *only == Period::new(None, only.time) => only.moves = Some(1),
            periods if self.is_per_move || self.extra_is_for_all || self.is_delay => {
                for period in periods {
                    period.increment = period.increment.or(last.increment);
                    period.delay = period.delay.or(last.delay);
                }
            }
            _ => {}
        }
        Some(self.periods)
    }
}

fn move_count(thousandths: u64) -> Option<u32> {
    u32::try_from(thousandths / 1000).ok().filter(|&moves| moves > 0 && thousandths.is_multiple_of(1000))
}

/// A number with its unit in milliseconds, and the tokens after it. `1h30m` is one amount.
fn amount<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<(u64, Option<u64>, &'a [Token<'b>])> {
    let with_unit = |tokens: &'a [Token<'b>]| match tokens {
        [Token::Number(number), Token::Word(word), rest @ ..] => Some((*number, unit(word)?, rest)),
        _ => None,
    };
    let Some((number, unit, rest)) = with_unit(tokens) else {
        let [Token::Number(number), rest @ ..] = tokens else { return None };
        return Some((*number, None, rest));
    };
    match with_unit(rest) {
        Some((minutes, MINUTE, rest)) if unit == 60 * MINUTE => {
            Some((number.checked_mul(60)?.checked_add(minutes)?, Some(MINUTE), rest))
        }
        _ => Some((number, Some(unit), rest)),
    }
}

fn unit(word: &str) -> Option<u64> {
    Some(match word {
        "\"" | "''" | "″" | "s" | "sec" | "secs" | "second" | "seconds" => SECOND,
        "'" | "′" | "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
        "h" | "hr" | "hrs" | "hour" | "hours" => 60 * MINUTE,
        "day" | "days" => DAY,
        _ => return None,
    })
}

/// Numbers, words and signs. Punctuation that only separates them is dropped.
fn tokens(mut text: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || ".,;()".contains(c));
        let Some(first) = text.chars().next() else { return Some(tokens) };
        let run = |is_part: fn(char) -> bool| &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())];
        let word = match first {
            '0'..='9' => run(|c| c.is_ascii_digit() || c == '.').trim_end_matches('.'),
            'a'..='z' => run(|c| c.is_ascii_lowercase()),
            '\'' => run(|c| c == '\''),
            _ => &text[..first.len_utf8()],
        };
        tokens.push(if first.is_ascii_digit() {
            Token::Number(scaled::<3>(word.as_bytes())?)
        } else {
            Token::Word(word)
        });
        text = &text[word.len()..];
    }
}
