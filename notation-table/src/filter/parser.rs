//! Recursive descent, one function a rule. Types are checked on the way.

use std::ops::Range;

use regex::RegexBuilder;

use super::expr::{Comparison, Expr, Test};
use super::lexer::{Token, tokens};
use super::operand::Operand;
use super::syntax_error::SyntaxError;
use crate::columns::{Column, ColumnSet, ColumnType};
use crate::text::nearest;

const MAX_NESTING: usize = 100;
const KEYWORDS: &[&str] = &["and", "or", "not", "in", "is", "null", "contains", "matches"];

type Parsed<T = Expr> = Result<T, SyntaxError>;

pub fn parse(text: &str, columns: &mut ColumnSet) -> Parsed {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, nesting: 0, columns };
    let expr = parser.any()?;
    parser.expect(&Token::End, "expected the end", "join tests with `and` or `or`")?;
    Ok(expr)
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    nesting: usize,
    columns: &'a mut ColumnSet,
}

impl<'a> Parser<'a> {
    /// `any = all {"or" all}`
    fn any(&mut self) -> Parsed {
        let mut parts = vec![self.all()?];
        while self.keyword("or") {
            parts.push(self.all()?);
        }
        Ok(Expr::any(parts))
    }

    /// `all = unary {"and" unary}`
    fn all(&mut self) -> Parsed {
        let mut parts = vec![self.unary()?];
        while self.keyword("and") {
            parts.push(self.unary()?);
        }
        Ok(Expr::all(parts))
    }

    /// `unary = {"not"} ("(" any ")" | test)`
    fn unary(&mut self) -> Parsed {
        let mut is_negated = false;
        while self.keyword("not") {
            is_negated = !is_negated;
        }
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("brackets are nested more than {MAX_NESTING} deep"), ""));
        }
        if !self.eat(&Token::Open) {
            return Ok(self.test()?.negated_if(is_negated));
        }
        self.nesting += 1;
        let inner = self.any()?;
        self.nesting -= 1;
        self.expect(&Token::Close, "expected `)`", "close the bracket, or join tests with `and` or `or`")?;
        Ok(inner.negated_if(is_negated))
    }

    /// `test = column [comparison | "is" ["not"] "null" | ["not"] ("in" set | "contains" text | "matches" text)]`
    fn test(&mut self) -> Parsed {
        let column = self.column()?;
        if let Token::Compare(comparison) = *self.peek() {
            self.next += 1;
            return self.comparison(column, comparison);
        }
        if self.eat(&Token::NotEqual) {
            return Ok(self.comparison(column, Comparison::Equal)?.negated_if(true));
        }
        if self.keyword("is") {
            let is_negated = self.keyword("not");
            if !self.keyword("null") {
                return Err(self.error("expected `null`", "to compare values, write == or !="));
            }
            return Ok(Expr::Test(column, Test::IsNull).negated_if(is_negated));
        }
        let is_negated = self.keyword("not");
        let test = if self.keyword("in") {
            self.set(&column)?
        } else if self.keyword("contains") {
            self.contains(column)?
        } else if self.keyword("matches") {
            Expr::Test(column, self.pattern(false)?)
        } else if column.column_type() == ColumnType::Boolean && !is_negated {
            Expr::Test(column, Test::Compare(Comparison::Equal, Operand::Bool(true)))
        } else {
            let hint = "write ==, !=, <, <=, >, >=, in, contains, matches or is null";
            return Err(self.error(format!("expected a test on `{}`", column.name()), hint));
        };
        Ok(test.negated_if(is_negated))
    }

    /// `comparison = operator ("null" | column | literal)`
    fn comparison(&mut self, column: Column, comparison: Comparison) -> Parsed {
        if comparison == Comparison::Equal && self.keyword("null") {
            return Ok(Expr::Test(column, Test::IsNull));
        }
        // `winner == white` is about a colour, not about the column of that name.
        let is_choice = matches!(column.column_type(), ColumnType::Choice(_));
        if is_choice || !matches!(*self.peek(), Token::Word(name) if ColumnSet::is_known(name)) {
            return self.compare_with_literal(&column, comparison);
        }
        let span = self.span();
        let other = self.column()?;
        if column.column_type() != other.column_type()
            && column.column_type() != ColumnType::Text
            && other.column_type() != ColumnType::Text
        {
            let hint = format!(
                "`{}` has the type {}, and this has {}",
                column.name(),
                column.column_type(),
                other.column_type()
            );
            return Err(SyntaxError::new(span, "these columns cannot be compared", hint));
        }
        Ok(Expr::Columns(column, comparison, other))
    }

    /// `set = "(" member {"," member} ")" | member`
    fn set(&mut self, column: &Column) -> Parsed {
        if !self.eat(&Token::Open) {
            return self.member(column);
        }
        let mut members = vec![self.member(column)?];
        while self.eat(&Token::Comma) {
            members.push(self.member(column)?);
        }
        self.expect(&Token::Close, "expected `,` or `)`", "a list looks like (\"blitz\", \"rapid\")")?;
        Ok(Expr::any(members))
    }

    /// `member = literal [".." literal]`
    fn member(&mut self, column: &Column) -> Parsed {
        if !matches!(self.tokens.get(self.next + 1), Some((Token::Range, _))) {
            return self.compare_with_literal(column, Comparison::Equal);
        }
        let first = self.compare_with_literal(column, Comparison::AtLeast)?;
        self.next += 1;
        Ok(Expr::all(vec![first, self.compare_with_literal(column, Comparison::AtMost)?]))
    }

    /// In a list it looks for an item, in anything else for a piece of text.
    fn contains(&mut self, column: Column) -> Parsed {
        let test = match column.column_type() {
            ColumnType::List(item) => Test::HasItem(self.literal(&column, *item)?),
            _ => self.pattern(true)?,
        };
        Ok(Expr::Test(column, test))
    }

    fn pattern(&mut self, is_plain: bool) -> Parsed<Test> {
        let Token::Quoted(text) = self.peek() else { return Err(self.expected_value()) };
        let pattern = if is_plain { regex::escape(text) } else { text.clone() };
        let pattern = RegexBuilder::new(&pattern).case_insensitive(is_plain).build().map_err(|error| {
            // The last line is the reason; those above it draw a caret of their own.
            let error = error.to_string();
            self.error(
                "this is not a regular expression",
                error.lines().last().unwrap_or_default().replace("error: ", ""),
            )
        })?;
        self.next += 1;
        Ok(Test::Matches(pattern))
    }

    fn compare_with_literal(&mut self, column: &Column, comparison: Comparison) -> Parsed {
        Ok(Expr::Test(column.clone(), Test::Compare(comparison, self.literal(column, column.column_type())?)))
    }

    /// `literal = quoted | bare | word`, where a word will do if the type leaves no doubt.
    fn literal(&mut self, column: &Column, column_type: ColumnType) -> Parsed<Operand> {
        let (text, is_quoted) = match self.peek() {
            Token::Quoted(text) => (text.as_str(), true),
            Token::Bare(text) => (*text, false),
            Token::Word(word)
                if !matches!(
                    column_type,
                    ColumnType::Text | ColumnType::Round | ColumnType::List(_) | ColumnType::Object
                ) =>
            {
                (*word, false)
            }
            _ => return Err(self.expected_value()),
        };
        let operand = Operand::read(text, is_quoted, column_type)
            .map_err(|hint| self.error(format!("`{}` is never `{text}`", column.name()), hint))?;
        self.next += 1;
        Ok(operand)
    }

    /// Any word may be a tag, but one that is nearly a known name is more likely a typing error.
    fn column(&mut self) -> Parsed<Column> {
        let name = match *self.peek() {
            Token::Word(word) if !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) => word,
            _ => return Err(self.error("expected a column", "a test starts with one, as in min_elo >= 2200")),
        };
        if let Some((meant, distance)) = nearest(name, ColumnSet::known_names()).filter(|_| !ColumnSet::is_known(name))
            && distance <= 1 + usize::from(name.len() >= 8)
        {
            let hint = format!("did you mean `{meant}`? For a tag of this name, write tag:{name}");
            return Err(self.error(format!("there is no column `{name}`"), hint));
        }
        let column = self.columns.condition(name).map_err(|error| SyntaxError { span: self.span(), error })?;
        self.columns.watch(&column);
        self.next += 1;
        Ok(column)
    }

    fn expected_value(&self) -> SyntaxError {
        match self.peek() {
            Token::Word(text) | Token::Bare(text) => self.error("text goes in quotes", format!("write \"{text}\"")),
            _ => self.error("expected a value", "write a number, or text in quotes"),
        }
    }

    fn peek(&self) -> &Token<'a> {
        self.tokens.get(self.next).map_or(&Token::End, |(token, _)| token)
    }

    fn span(&self) -> Range<usize> {
        self.tokens.get(self.next).map_or(0..0, |(_, span)| span.clone())
    }

    fn eat(&mut self, token: &Token<'_>) -> bool {
        let is_next = self.peek() == token;
        self.next += usize::from(is_next);
        is_next
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let is_next = matches!(self.peek(), Token::Word(word) if word.eq_ignore_ascii_case(keyword));
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &Token<'_>, message: &str, hint: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.error(message, hint)) }
    }

    fn error(&self, message: impl Into<String>, hint: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.span(), message, hint)
    }
}
