//! What a column is compared with, read as that column's type.

use std::cmp::Ordering;

use notation_core::search::Material;
use notation_core::{Date, Eco, EnPassant, Position, Round, San, Variant};

use crate::columns::{Cell, ColumnType};
use crate::text::nearest;

#[derive(Clone)]
pub enum Operand {
    Bool(bool),
    Number(f64),
    Text(String),
    /// Quoted digits, which are ordered as numbers: "9" is before "10".
    Digits(String, i64),
    /// A date with unknown parts matches every day that it may be.
    Date(Date),
    /// A round matches its boards too: 3.2 is in round 3.
    Round(Round),
    /// A code matches its subdivisions too: B90a is a B90.
    Eco(Eco),
    Choice(&'static [&'static str], usize),
    /// Equals any of these.
    Moves(Vec<San>),
    /// The first fields of a FEN, which stand for every FEN that starts with them.
    Fen(Vec<String>),
    /// Matches any material that its wildcards allow. The text is for the variants in which a side may have no king.
    Material(Material, String),
}

impl ColumnType {
    pub(crate) fn is_number(self) -> bool {
        matches!(self, ColumnType::Integer | ColumnType::Number | ColumnType::Seconds)
    }
}

impl Operand {
    /// Reads a literal. The error says what to write instead.
    pub fn read(text: &str, is_quoted: bool, column_type: ColumnType) -> Result<Operand, String> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Operand::Number);
        match column_type {
            ColumnType::Boolean => text.parse().map(Operand::Bool).map_err(|_| "write true or false".into()),
            ColumnType::Integer | ColumnType::Number => number.ok_or_else(|| "write a number".into()),
            ColumnType::Seconds => number.ok_or_else(|| "write a number of seconds".into()),
            ColumnType::Date => match text.parse::<Date>() {
                Ok(date) if date.year().is_some() => Ok(Operand::Date(date)),
                _ => Err("write a date like 2024.03.05, 2024.03 or 2024".into()),
            },
            ColumnType::Round => Ok(match text.parse::<Round>() {
                Ok(round) if !round.parts().is_empty() => Operand::Round(round),
                _ => Operand::Text(text.into()),
            }),
            ColumnType::Eco => {
                text.parse().map(Operand::Eco).map_err(|_| "write a code from \"A00\" to \"E99\"".into())
            }
            ColumnType::Choice(words) => match nearest(text, words.iter().copied()) {
                Some((word, 0)) => Ok(Operand::Choice(words, words.iter().take_while(|other| **other != word).count())),
                Some((word, _)) => Err(format!("did you mean \"{word}\"?")),
                None => Err(format!("write one of \"{}\"", words.join("\", \""))),
            },
            // Any tag may hold a number, and a literal without quotes asks to read it as one.
            ColumnType::Text => Ok(number.filter(|_| !is_quoted).unwrap_or_else(|| Operand::Text(text.into()))),
            ColumnType::List(_) | ColumnType::Object => Ok(Operand::Text(text.into())),
        }
    }

    /// `None` unless the text starts with a whole board.
    pub fn fen(text: &str) -> Option<Operand> {
        let fields: Vec<_> = text.split_whitespace().map(String::from).collect();
        (fields.first()?.matches('/').count() >= 7).then_some(Operand::Fen(fields))
    }

    /// Converts an operand that was read for `==` into one for `<` and `>`.
    pub fn for_order(self) -> Operand {
        match self {
            Operand::Text(text) => match text.parse() {
                Ok(number) => Operand::Digits(text, number),
                Err(_) => Operand::Text(text),
            },
            other => other,
        }
    }

    /// Another column's value, to be compared with a column of this `column_type`.
    pub fn of_value(value: Cell<'_>, column_type: ColumnType, is_for_order: bool) -> Option<Operand> {
        match (value, column_type) {
            (Cell::Null, _) => None,
            (Cell::Int(number), _) => Some(Operand::Number(number as f64)),
            (Cell::Seconds(clock), _) => Some(Operand::Number(clock.seconds())),
            (Cell::Thousandths(number), _) => Some(Operand::Number(f64::from(number) / 1000.0)),
            (_, ColumnType::Choice(words)) => Some(Operand::Choice(words, place_in(words, value)?)),
            _ => {
                let operand = Operand::read(value.text(&mut Vec::new()), true, column_type).ok()?;
                Some(if is_for_order { operand.for_order() } else { operand })
            }
        }
    }

    /// Where `value` stands in relation to this; `None` if it is null or that cannot be told.
    pub fn order_of(&self, value: Cell<'_>, scratch: &mut Vec<u8>) -> Option<Ordering> {
        match (self, value) {
            (_, Cell::Null) => None,
            (Operand::Bool(wanted), Cell::Bool(value)) => Some(value.cmp(wanted)),
            (Operand::Number(wanted), Cell::Int(value)) => (value as f64).partial_cmp(wanted),
            (Operand::Number(wanted), Cell::Seconds(value)) => value.seconds().partial_cmp(wanted),
            (Operand::Number(wanted), Cell::Thousandths(value)) => (f64::from(value) / 1000.0).partial_cmp(wanted),
            (Operand::Number(wanted), _) => value.text(scratch).trim().parse::<f64>().ok()?.partial_cmp(wanted),
            (Operand::Text(wanted), _) => Some(value.text(scratch).cmp(wanted)),
            (Operand::Date(wanted), Cell::Date(value)) => order_by_parts(date_parts(value), date_parts(*wanted)),
            (Operand::Round(wanted), _) => {
                order_by_parts(value.text(scratch).parse::<Round>().ok()?.parts(), wanted.parts())
            }
            (Operand::Eco(wanted), _) => {
                order_by_parts(value.text(scratch).parse::<Eco>().ok()?.as_str().bytes(), wanted.as_str().bytes())
            }
            (Operand::Choice(words, wanted), _) => Some(place_in(words, value)?.cmp(wanted)),
            (Operand::Moves(wanted), Cell::San(value)) => wanted.contains(&value).then_some(Ordering::Equal),
            (Operand::Material(wanted, text), Cell::Material(position)) => {
                let is_equal =
                    wanted.matches(position) || position.variant() != Variant::Standard && value.text(scratch) == text;
                is_equal.then_some(Ordering::Equal)
            }
            _ => self.order_of_text(value.text(scratch)),
        }
    }

    fn order_of_text(&self, text: &str) -> Option<Ordering> {
        let is_equal = match self {
            Operand::Digits(digits, wanted) => {
                return Some(text.parse::<i64>().map_or_else(|_| text.cmp(digits), |number| number.cmp(wanted)));
            }
            Operand::Moves(wanted) => wanted.contains(&text.parse().ok()?),
            Operand::Fen(fields) => fen_starts_with(text, fields),
            _ => false,
        };
        is_equal.then_some(Ordering::Equal)
    }
}

fn place_in(words: &[&str], value: Cell<'_>) -> Option<usize> {
    match value {
        Cell::Text(text) => words.iter().position(|word| *word == text),
        Cell::Plain(ascii) => words.iter().position(|word| word.as_bytes() == ascii),
        _ => None,
    }
}

/// Programs differ on whether to name an en-passant square where no pawn can take, so such a square equals `-`.
fn fen_starts_with(fen: &str, fields: &[String]) -> bool {
    const EN_PASSANT: usize = 3;
    let legal_square = |fen: &str| {
        let fen = fen.parse::<Position>().ok()?.to_fen(EnPassant::Legal);
        fen.split(' ').nth(EN_PASSANT).map(String::from)
    };
    fen.split(' ').zip(fields).enumerate().all(|(index, (field, wanted))| {
        field == wanted
            || index == EN_PASSANT
                && legal_square(fen).is_some_and(|square| Some(square) == legal_square(&fields.join(" ")))
    })
}

/// The year, month and day, as far as they are known.
fn date_parts(date: Date) -> impl Iterator<Item = u16> {
    [date.year(), date.month().map(u16::from), date.day().map(u16::from)].into_iter().map_while(|part| part)
}

/// Compares as many parts as `wanted` has. A value that runs out first could lie on either side.
fn order_by_parts<T: Ord>(value: impl IntoIterator<Item = T>, wanted: impl IntoIterator<Item = T>) -> Option<Ordering> {
    let mut value = value.into_iter();
    for part in wanted {
        match value.next()?.cmp(&part) {
            Ordering::Equal => {}
            order => return Some(order),
        }
    }
    Some(Ordering::Equal)
}
