//! The types of columns, and their values as the writers and the filter see them.

use std::fmt;

use notation_core::{Clock, Date, EnPassant, Eval, MainLine, Nag, Position, San, Uci};

use crate::text::{append_display, append_integer};

/// A column's type, which says how its values are compared and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnType {
    /// True or false.
    Boolean,
    /// A whole number.
    Integer,
    /// A length of time.
    Seconds,
    /// A date, any part of which may be unknown.
    Date,
    /// Any text.
    Text,
    /// Text that is ordered by its numbers.
    Round,
    /// An opening's code, from `A00` to `E99`.
    Eco,
    /// One of a few words, ordered as they are listed.
    Choice(&'static [&'static str]),
    /// A list of values of one type.
    List(&'static ColumnType),
    /// A JSON object.
    Object,
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            ColumnType::Boolean => "boolean",
            ColumnType::Integer => "integer",
            ColumnType::Seconds => "seconds",
            ColumnType::Date => "date",
            ColumnType::Text => "text",
            ColumnType::Round => "round",
            ColumnType::Eco => "ECO code",
            ColumnType::Choice(_) => "choice",
            ColumnType::List(item) => return f.pad(&format!("list of {item}")),
            ColumnType::Object => "object",
        })
    }
}

/// The value of a column, borrowed from its game. Nothing is formatted until it is written.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Seconds(Clock),
    Date(Date),
    /// Text from a file, which may hold anything.
    Text(&'a str),
    /// ASCII of our own making, which no format needs to escape.
    Plain(&'a [u8]),
    San(San),
    Uci(Uci),
    Fen(&'a Position),
    Eval(Eval),
    Json(&'a str),
    List(List<'a>),
}

#[derive(Clone, Copy)]
pub enum List<'a> {
    Sans(&'a [San]),
    Ucis(&'a MainLine),
    Fens(&'a MainLine),
    Clocks(&'a [Option<Clock>]),
    Evals(&'a [Option<Eval>]),
    Nags(&'a [Nag]),
}

impl List<'_> {
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Cell<'_>)) {
        match self {
            List::Sans(sans) => sans.iter().for_each(|&san| visit(Cell::San(san))),
            List::Ucis(line) => line.uci_moves().for_each(|uci| visit(Cell::Uci(uci))),
            List::Fens(line) => {
                let mut fens = line.fens();
                fens.next_fen();
                while let Some(fen) = fens.next_fen() {
                    visit(Cell::Plain(fen));
                }
            }
            List::Clocks(clocks) => clocks.iter().for_each(|clock| visit(clock.map_or(Cell::Null, Cell::Seconds))),
            List::Evals(evals) => evals.iter().for_each(|eval| visit(eval.map_or(Cell::Null, Cell::Eval))),
            List::Nags(nags) => nags.iter().for_each(|nag| visit(Cell::Int(nag.number().into()))),
        }
    }

    /// The items with a space between them, or `|` if they hold spaces, and `?` for a null.
    #[inline(never)]
    fn append_to(self, out: &mut Vec<u8>) {
        let (start, separator) = (out.len(), if let List::Fens(_) = self { b'|' } else { b' ' });
        self.for_each(|item| {
            if item.is_null() {
                out.push(b'?')
            } else {
                item.append_to(out)
            }
            out.push(separator);
        });
        out.truncate(start.max(out.len().saturating_sub(1)));
    }
}

impl<'a> Cell<'a> {
    pub fn word(word: Option<&'static str>) -> Cell<'a> {
        word.map_or(Cell::Null, Cell::Text)
    }

    pub fn integer(number: Option<impl Into<i64>>) -> Cell<'a> {
        number.map_or(Cell::Null, |number| Cell::Int(number.into()))
    }

    pub fn is_null(self) -> bool {
        matches!(self, Cell::Null)
    }

    /// Appends the value as plain text, which for a null is none.
    #[inline(always)]
    pub fn append_to(self, out: &mut Vec<u8>) {
        match self {
            Cell::Null => {}
            Cell::Bool(true) => out.extend_from_slice(b"true"),
            Cell::Bool(false) => out.extend_from_slice(b"false"),
            Cell::Int(number) => append_integer(out, number),
            Cell::Seconds(clock) => append_seconds(out, clock),
            Cell::Date(date) => append_display(out, date),
            Cell::Text(text) | Cell::Json(text) => out.extend_from_slice(text.as_bytes()),
            Cell::Plain(ascii) => out.extend_from_slice(ascii),
            Cell::San(san) => san.append_to(out),
            Cell::Uci(uci) => uci.append_to(out),
            Cell::Fen(position) => position.append_fen_to(EnPassant::Always, out),
            Cell::Eval(eval) => append_display(out, eval),
            Cell::List(list) => list.append_to(out),
        }
    }

    /// The plain text, which is written into `scratch` unless the value already is text.
    pub fn text(self, scratch: &'a mut Vec<u8>) -> &'a str {
        if let Cell::Text(text) = self {
            return text;
        }
        scratch.clear();
        self.append_to(scratch);
        str::from_utf8(scratch).unwrap_or_default()
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text(&mut Vec::new()))
    }
}

/// Always with a decimal point, so that a reader which guesses types from the first rows guesses right.
fn append_seconds(out: &mut Vec<u8>, clock: Clock) {
    // Most clocks are short, and are then copied in one piece of a fixed size.
    if clock.millis() < 10_000_000 && (clock.millis() as u32).is_multiple_of(100) {
        let (whole, tenths) = (clock.millis() as u32 / 1000, clock.millis() as u32 / 100 % 10);
        // Two digits to each half, and then one to each byte.
        let pairs = (whole / 100) | (whole % 100) << 16;
        let tens = (pairs * 103) >> 10 & 0x000f_000f;
        let digits = tens | (pairs - 10 * tens) << 8;
        let zeros = (digits | 1 << 24).trailing_zeros() as usize / 8;
        let text = u64::from_le_bytes(*b"0000.0\0\0") | u64::from(digits) | u64::from(tenths) << 40;
        out.extend_from_slice(&(text >> (8 * zeros)).to_le_bytes());
        return out.truncate(out.len() - 2 - zeros);
    }
    let (whole, fraction) = (clock.millis() / 1000, clock.millis() % 1000);
    let digit = |number: u64, place: u64| b'0' + (number / place % 10) as u8;
    append_integer(out, whole);
    out.extend_from_slice(&[b'.', digit(fraction, 100), digit(fraction, 10), digit(fraction, 1)]);
    out.truncate(out.len() - usize::from(fraction.is_multiple_of(100)) - usize::from(fraction.is_multiple_of(10)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_print_as_a_float_does() {
        for millis in (0..20_000).step_by(10).chain((0..12_000_000).step_by(9_700)).chain([1, 9_999_900, 10_000_000]) {
            let clock = Clock::from_millis(millis);
            assert_eq!(Cell::Seconds(clock).to_string(), format!("{:?}", clock.seconds()));
        }
    }
}
