//! Makes a test of a column and what it is compared with. A test that cannot mean what it says is refused.

use std::cmp::Ordering;

use notation_core::ParseError;
use regex::{Regex, RegexBuilder};

use super::expr::Expr;
use super::form::Form;
use super::operand::Operand;
use super::test::{Comparison, Test};
use crate::columns::{BuiltIn, Cell, Column, ColumnSet, ColumnType};

/// A value as it was written.
#[derive(Clone, Copy)]
pub struct Literal<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

/// What is wrong, and what to write instead.
pub struct Mistake {
    pub message: String,
    pub hint: String,
}

type Checked<T = Expr> = Result<T, Mistake>;

impl Literal<'_> {
    fn number(self) -> Option<f64> {
        self.text.parse().ok().filter(|_| !self.is_quoted)
    }
}

fn never(column: &Column, verb: &str, text: &str, hint: impl Into<String>) -> Mistake {
    Mistake { message: format!("`{}` {verb} `{text}`", column.name()), hint: hint.into() }
}

fn unordered(column: &Column, hint: impl Into<String>) -> Mistake {
    Mistake { message: format!("`{}` cannot be less or greater than this", column.name()), hint: hint.into() }
}

fn test_of(column: &Column, test: Test) -> Expr {
    let is_comment = Form::of(column) == Form::Comment;
    Expr::Test(column.clone(), if is_comment { Test::SingleSpaced(Box::new(test)) } else { test })
}

/// `column < literal` and the like.
pub fn compare(column: &Column, comparison: Comparison, literal: Literal<'_>, columns: &mut ColumnSet) -> Checked {
    let (form, column_type, is_order) = (Form::of(column), column.column_type(), comparison != Comparison::Equal);
    // Here `-` says that there was no clock, and `is null` would add every game that lacks the tag.
    if form == Form::TimeControl && literal.text == "-" {
        return Err(never(column, "is never", "-", "for the games with no clock, write speed == correspondence"));
    }
    if !is_order && form.means_null(literal.text) {
        return Ok(Expr::Test(column.clone(), Test::IsNull));
    }
    let operand = match (column_type, form, literal.number()) {
        (ColumnType::List(_), _, number) if is_order || number.is_some() => {
            return Err(list_as_one_value(column, comparison, number));
        }
        // A list may equal the text of all its items.
        (ColumnType::List(_), ..) if form != Form::San || literal.text.contains(' ') => {
            Operand::Text(literal.text.into())
        }
        (ColumnType::List(item), ..) => operand(column, *item, literal)?,
        (_, Form::TimeControl, Some(_)) if is_order => {
            let hint = "write base_seconds in place of time_control";
            let base = columns.condition("base_seconds").map_err(|_| unordered(column, hint))?;
            return compare(&base, comparison, literal, columns);
        }
        // One site writes `300` for what another writes as `300+0`.
        (_, Form::TimeControl, Some(seconds)) => {
            let spellings = [Operand::Number(seconds), Operand::Text(format!("{seconds}+0"))];
            return Ok(Expr::any(spellings.map(|one| test_of(column, Test::Compare(comparison, one))).into()));
        }
        _ if is_order => ordered_operand(column, form, literal)?,
        (ColumnType::Integer, _, Some(number)) if number.fract() != 0.0 && form != Form::Centipawns => {
            return Err(never(column, "is never", literal.text, "write a whole number"));
        }
        _ => operand(column, column_type, literal)?,
    };
    Ok(test_of(column, Test::Compare(comparison, operand)))
}

/// Reads a value of the column, or of its items.
fn operand(column: &Column, column_type: ColumnType, literal: Literal<'_>) -> Checked<Operand> {
    let (form, Literal { text, is_quoted }) = (Form::of(column), literal);
    let of_form = if column_type == ColumnType::Text { form.read(text) } else { None };
    let read = match (of_form.unwrap_or_else(|| Operand::read(text, is_quoted, column_type)), form) {
        (Ok(Operand::Number(pawns)), Form::Centipawns) if text.contains('.') => {
            Err(format!("it is in hundredths of a pawn: write {}", (pawns * 100.0).round()))
        }
        (Ok(_), Form::Year) if text.contains('.') => Err("for a month or a day, test month or date".into()),
        (read, _) => read,
    };
    read.map_err(|hint| never(column, "is never", text, hint))
}

fn ordered_operand(column: &Column, form: Form, literal: Literal<'_>) -> Checked<Operand> {
    let column_type = column.column_type();
    let hint = match (column_type, form) {
        (ColumnType::Object, _) => Some("name one tag in its place, or write contains"),
        (_, Form::TimeControl) => Some("write base_seconds >= 300, increment_seconds > 0 or speed >= rapid"),
        (_, Form::Name) if literal.number().is_some() => {
            Some("it is a name; for a rating, test white_elo or black_elo")
        }
        _ => form.instead_of_order(),
    };
    if let Some(hint) = hint {
        return Err(unordered(column, hint));
    }
    match form {
        Form::Key => Ok(Operand::Text(literal.text.to_lowercase())),
        _ => match operand(column, column_type, literal)? {
            Operand::Text(_) if column_type == ColumnType::Round => {
                Err(unordered(column, "write a round like 3 or 3.2"))
            }
            operand => Ok(operand.for_order()),
        },
    }
}

fn list_as_one_value(column: &Column, comparison: Comparison, number: Option<f64>) -> Mistake {
    let hint = match BuiltIn::find(column.name()).map_or("", BuiltIn::name) {
        "moves" | "uci_moves" | "fens" => {
            let plies = 2 * number.map_or(25, |moves| moves as u32 as i64);
            let test = match comparison {
                Comparison::Less => format!("<= {}", plies - 2),
                Comparison::AtMost => format!("<= {plies}"),
                Comparison::Equal => format!("in {}..{plies}", plies - 1),
                Comparison::AtLeast => format!("> {}", plies - 2),
                Comparison::Greater => format!("> {plies}"),
            };
            format!("for the game's length, write plies {test}: each side's move is a ply")
        }
        "clocks" => "test each move, as in any(clock < 10)".into(),
        "evals" => "test each move, as in any(eval_cp > 300)".into(),
        _ => format!("to look for an item, write {} contains", column.name()),
    };
    Mistake { message: format!("`{}` is a list, not one value", column.name()), hint }
}

/// Whether `first..last` can hold no value, since it runs backwards.
pub fn is_backwards(column: &Column, first: Literal<'_>, last: Literal<'_>) -> bool {
    let read = |end: Literal<'_>| Operand::read(end.text, end.is_quoted, column.column_type()).map(Operand::for_order);
    let order = read(last).ok().and_then(|last| match read(first).ok()? {
        Operand::Date(date) => last.order_of(Cell::Date(date), &mut Vec::new()),
        _ => last.order_of(Cell::Text(first.text), &mut Vec::new()),
    });
    order == Some(Ordering::Greater)
}

/// `left < right` and the like.
pub fn compare_columns(left: Column, comparison: Comparison, right: Column) -> Checked {
    let (one, other) = (left.column_type(), right.column_type());
    let fits = match (one, other) {
        (ColumnType::List(_) | ColumnType::Object, _) | (_, ColumnType::List(_) | ColumnType::Object)
            if comparison != Comparison::Equal =>
        {
            false
        }
        (ColumnType::Choice(these), ColumnType::Choice(those)) => these.iter().any(|word| those.contains(word)),
        // A tag may hold anything, but a name is no colour.
        (ColumnType::Choice(_), _) | (_, ColumnType::Choice(_)) => {
            [&left, &right].iter().any(|column| BuiltIn::find(column.name()).is_none())
        }
        (ColumnType::Text, _) | (_, ColumnType::Text) => true,
        _ => one == other || one.is_number() && other.is_number(),
    };
    if !fits {
        let hint = format!("`{}` has the type {one}, and this has {other}", left.name());
        return Err(Mistake { message: "these columns cannot be compared".into(), hint });
    }
    Ok(Expr::Columns(left, comparison, right))
}

/// `column contains literal`, for a list.
pub fn has_item(column: &Column, item: ColumnType, literal: Literal<'_>) -> Checked {
    let operand =
        operand(column, item, literal).map_err(|mistake| never(column, "never has", literal.text, mistake.hint));
    Ok(Expr::Test(column.clone(), Test::HasItem(operand?)))
}

/// `column contains "text"`, for all but a list.
pub fn contains(column: &Column, text: &str) -> Checked {
    let is_of = |marks: &str| text.chars().all(|c| c.is_ascii_digit() || marks.contains(c));
    let hint = match column.column_type() {
        ColumnType::Date if !is_of(".?") => Some("write date == 2024.03"),
        ColumnType::Eco if text.len() > 3 && !text.contains(|c: char| c.is_ascii_digit()) => {
            Some("it is a code such as B90; for a name, test opening or book_name")
        }
        number if number.is_number() && !is_of(".-") => Some("it is a number: write ==, < or >"),
        _ => None,
    };
    if let Some(hint) = hint {
        return Err(never(column, "never contains", text, hint));
    }
    let (pattern, ignores_case) = match Form::of(column) {
        Form::Comment | Form::Movetext => (with_any_spacing(text), true),
        // Here letter case tells White from Black, and a bishop from the b-file.
        Form::Fen => (regex::escape(text), false),
        Form::San => {
            let upper = |c: char| if "kqrno".contains(c) { c.to_ascii_uppercase() } else { c };
            (regex::escape(&text.replace('0', "O").chars().map(upper).collect::<String>()), false)
        }
        _ => (regex::escape(text), true),
    };
    let pattern = RegexBuilder::new(&pattern).case_insensitive(ignores_case).build();
    Ok(Expr::Test(column.clone(), pattern_test(column, pattern, "never contains", text)?))
}

/// A pattern for `text`, in which each run of white space stands for any such run.
fn with_any_spacing(text: &str) -> String {
    let mut chars: Vec<_> = regex::escape(text).replace(char::is_whitespace, " ").chars().collect();
    chars.dedup_by(|one, other| *one == ' ' && *other == ' ');
    String::from_iter(chars).replace(' ', r"\s+")
}

/// `pattern("text")`, where `material` is the column of that name.
pub fn pattern(material: Column, text: &str) -> Checked {
    let mistake =
        |error: ParseError| Mistake { message: "this is not a board pattern".into(), hint: error.to_string() };
    Ok(Expr::Test(material, Test::Pattern(Box::new(text.parse().map_err(mistake)?))))
}

/// `column matches "pattern"`
pub fn matches(column: &Column, pattern: &str) -> Checked {
    Ok(test_of(column, pattern_test(column, Regex::new(pattern), "never matches", pattern)?))
}

fn pattern_test(column: &Column, pattern: Result<Regex, regex::Error>, verb: &str, text: &str) -> Checked<Test> {
    let pattern = pattern.map_err(|error| {
        // The last line is the reason; those above it draw a caret of their own.
        let hint = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        Mistake { message: "this is not a regular expression".into(), hint }
    })?;
    let words = match column.column_type() {
        ColumnType::Choice(words) => Some(words),
        ColumnType::Boolean => Some(&["true", "false"][..]),
        _ => None,
    };
    if let Some(words) = words.filter(|words| !words.iter().any(|word| pattern.is_match(word))) {
        return Err(never(column, verb, text, format!("it is one of \"{}\"", words.join("\", \""))));
    }
    Ok(Test::Matches(pattern))
}
