//! The value of a field, as writers, filters and deserializers get it.

use std::fmt;
use std::io::Write;

use super::board::append_material;
use crate::chess::{Bitboard, Board, EnPassant, Position, San, Square, Uci};
use crate::main_line::MainLine;
use crate::values::{Clock, Date, Eval, Nag};

/// In a list that is written as one text, this stands for a null. `-` is read as one too.
pub const GAP: &str = "?";

/// A value, borrowed from its game. Nothing is formatted until it is written.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Seconds(Clock),
    /// A number with three decimals.
    Thousandths(u32),
    Date(Date),
    /// Text from a file, which may hold anything.
    Text(&'a str),
    /// ASCII of our own making, which no format needs to escape.
    Plain(&'a [u8]),
    San(San),
    Uci(Uci),
    Square(Square),
    Fen(&'a Position, EnPassant),
    /// The first four fields of the FEN, with an en passant square only if the capture is legal.
    Epd(&'a Position),
    /// The pieces of each side: `KRP-KR`.
    Material(&'a Position),
    /// A Polyglot key, as 16 hexadecimal digits.
    Key(u64),
    Eval(Eval),
    Json(&'a str),
    List(List<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum List<'a> {
    Sans(&'a [San]),
    Ucis(&'a MainLine),
    Fens(&'a MainLine),
    Clocks(&'a [Option<Clock>]),
    Evals(&'a [Option<Eval>]),
    Nags(&'a [Nag]),
    Squares(&'a Board),
    /// The names of some squares, from a1 to h8.
    SquareSet(Bitboard),
    OpenFiles(&'a Board),
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn date(self) -> Option<Date> {
        if let Cell::Date(date) = self { Some(date) } else { None }
    }

    /// The value, if it is text from a file.
    #[inline]
    pub fn as_text(self) -> Option<&'a str> {
        if let Cell::Text(text) = self { Some(text) } else { None }
    }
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
            List::Clocks(clocks) => clocks.iter().for_each(|clock| visit(Cell::seconds(*clock))),
            List::Evals(evals) => evals.iter().for_each(|eval| visit(eval.map_or(Cell::Null, Cell::Eval))),
            List::Nags(nags) => nags.iter().for_each(|nag| visit(Cell::Int(nag.number().into()))),
            List::Squares(board) => board.to_numbers().into_iter().for_each(|piece| visit(Cell::Int(piece.into()))),
            List::SquareSet(set) => set.iter().for_each(|square| visit(Cell::Square(square))),
            List::OpenFiles(board) => board.open_files().for_each(|file| visit(Cell::Plain(&[file.ascii()]))),
        }
    }

    /// The items with a space between them, or `|` if they hold spaces, and [`GAP`] for a null.
    #[inline(never)]
    fn append_to(self, out: &mut Vec<u8>) {
        let (start, separator) = (out.len(), if let List::Fens(_) = self { b'|' } else { b' ' });
        self.for_each(|item| {
            if item.is_null() {
                out.extend_from_slice(GAP.as_bytes())
            } else {
                item.append_to(out)
            }
            out.push(separator);
        });
        out.truncate(start.max(out.len().saturating_sub(1)));
    }
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn word(word: Option<&'static str>) -> Cell<'a> {
        word.map_or(Cell::Null, Cell::Text)
    }

    #[inline]
    pub fn integer(number: Option<impl Into<i64>>) -> Cell<'a> {
        number.map_or(Cell::Null, |number| Cell::Int(number.into()))
    }

    /// A number that is not negative, to three decimals.
    #[inline]
    pub fn number(number: Option<f64>) -> Cell<'a> {
        number.map_or(Cell::Null, |number| Cell::Thousandths(thousandths(number)))
    }

    #[inline]
    pub fn seconds(time: Option<Clock>) -> Cell<'a> {
        time.map_or(Cell::Null, Cell::Seconds)
    }

    #[inline]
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
            Cell::Seconds(clock) => append_thousandths(out, clock.millis()),
            Cell::Date(date) => append_display(out, date),
            Cell::Text(text) | Cell::Json(text) => out.extend_from_slice(text.as_bytes()),
            Cell::Plain(ascii) => out.extend_from_slice(ascii),
            Cell::San(san) => san.append_to(out),
            Cell::Uci(uci) => uci.append_to(out),
            Cell::Thousandths(number) => append_thousandths(out, number.into()),
            Cell::Square(square) => out.extend_from_slice(&square.ascii()),
            Cell::Fen(position, en_passant) => position.append_fen_to(en_passant, out),
            Cell::Epd(position) => append_epd(out, position),
            Cell::Material(position) => append_material(position, out),
            Cell::Key(key) => append_key(out, key),
            Cell::Eval(eval) => append_display(out, eval),
            Cell::List(list) => list.append_to(out),
        }
    }

    /// The plain text, which is written into `scratch` unless the value already is text.
    #[inline]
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

pub(super) fn thousandths(number: f64) -> u32 {
    (1000.0 * number).round() as u32
}

#[inline]
fn append_integer(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

fn append_display(out: &mut Vec<u8>, value: impl fmt::Display) {
    // Writing to a vector cannot fail.
    let _ = write!(out, "{value}");
}

fn append_epd(out: &mut Vec<u8>, position: &Position) {
    let start = out.len();
    position.append_fen_to(EnPassant::Legal, out);
    let fields_end = memchr::memchr_iter(b' ', &out[start..]).nth(3);
    out.truncate(fields_end.map_or(out.len(), |end| start + end));
}

fn append_key(out: &mut Vec<u8>, key: u64) {
    out.extend((0..16).rev().map(|place| b"0123456789abcdef"[(key >> (4 * place)) as usize & 15]));
}

/// Always with a decimal point, so that a reader which guesses types from the first rows guesses right.
fn append_thousandths(out: &mut Vec<u8>, number: u64) {
    // Most clocks are short, and are then copied in one piece of a fixed size.
    if number < 10_000_000 && (number as u32).is_multiple_of(100) {
        let (whole, tenths) = (number as u32 / 1000, number as u32 / 100 % 10);
        // Two digits to each half, and then one to each byte.
        let pairs = (whole / 100) | (whole % 100) << 16;
        let tens = (pairs * 103) >> 10 & 0x000f_000f;
        let digits = tens | (pairs - 10 * tens) << 8;
        let zeros = (digits | 1 << 24).trailing_zeros() as usize / 8;
        let text = u64::from_le_bytes(*b"0000.0\0\0") | u64::from(digits) | u64::from(tenths) << 40;
        out.extend_from_slice(&(text >> (8 * zeros)).to_le_bytes());
        return out.truncate(out.len() - 2 - zeros);
    }
    let (whole, fraction) = (number / 1000, number % 1000);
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
