//! Recursive descent, one function a rule. Each test is checked against its column on the way.

use std::mem;
use std::ops::{Range, RangeInclusive};

use super::checks::{self, Literal, Mistake};
use super::expr::{Expr, MoveCount};
use super::form::Form;
use super::lexer::{Token, tokens};
use super::operand::Operand;
use super::syntax_error::SyntaxError;
use super::test::{Comparison, Test};
use crate::columns::{Column, ColumnSet, ColumnType, Per};
use crate::error::invalid;
use crate::text::nearest;

const MAX_NESTING: usize = 100;
const KEYWORDS: &[&str] = &["and", "or", "not", "in", "is", "null", "contains", "matches"];

type Parsed<T = Expr> = Result<T, SyntaxError>;

pub fn parse(text: &str, columns: &mut ColumnSet) -> Parsed {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, nesting: 0, rows: columns.per, columns };
    let expr = parser.any()?;
    parser.expect(&Token::End, "expected the end", "join tests with `and` or `or`")?;
    Ok(expr)
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    nesting: usize,
    /// What a row stands for. Inside a function of moves, `columns` looks names up for moves all the same.
    rows: Per,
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

    /// `unary = {"not"} (group | pattern | of_moves | test)`
    fn unary(&mut self) -> Parsed {
        let mut is_negated = false;
        while self.keyword("not") {
            is_negated = !is_negated;
        }
        let expr = match (self.peek(), self.peek_second()) {
            (Token::Open, _) => self.group(),
            (Token::Word(word), Token::Open) if word.eq_ignore_ascii_case("pattern") => self.pattern(),
            (Token::Word(word), Token::Open) if !KEYWORDS.contains(&&*word.to_lowercase()) => self.of_moves(),
            _ => self.test(),
        };
        Ok(expr?.negated_if(is_negated))
    }

    /// `group = "(" any ")"`
    fn group(&mut self) -> Parsed {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("brackets are nested more than {MAX_NESTING} deep"), ""));
        }
        (self.next, self.nesting) = (self.next + 1, self.nesting + 1);
        let inner = self.any()?;
        self.nesting -= 1;
        self.expect(&Token::Close, "expected `)`", "close the bracket, or join tests with `and` or `or`")?;
        Ok(inner)
    }

    /// `pattern = "pattern" "(" text ")"`
    fn pattern(&mut self) -> Parsed {
        if self.columns.per != Per::Move {
            return Err(self.outside_moves("`pattern` is a test of moves"));
        }
        let after = self.columns.condition("material").map_err(|error| SyntaxError { span: self.span(), error })?;
        self.next += 2;
        let test = self.with_text(|text| checks::pattern(after, text))?;
        self.expect(&Token::Close, "expected `)`", "pattern() takes one board, in quotes")?;
        Ok(test)
    }

    /// `of_moves = ("any" | "all") group | ("count" | "streak") group ["not"] counts`
    fn of_moves(&mut self) -> Parsed {
        let start = self.span().start;
        let Some(function) = ["any", "all", "count", "streak"].into_iter().find(|name| self.keyword(name)) else {
            let hint = "only any(), all(), count(), streak() and pattern() take brackets; a game's length is plies";
            return Err(self.error("there is no such function", hint));
        };
        let outer = mem::replace(&mut self.columns.per, Per::Move);
        let test = self.group()?;
        self.columns.per = outer;
        if !test.is_per_move() {
            let message = format!("`{function}` asks about each move, and this has no column of moves");
            let span = start..self.tokens[self.next - 1].1.end;
            return Err(SyntaxError::new(span, message, "write a test such as san == \"O-O\" or clock < 10 in it"));
        }
        let is_negated =
            matches!(function, "count" | "streak") && (self.peek() == &Token::NotEqual || self.keyword("not"));
        let count = match function {
            "any" => MoveCount::new(test, vec![1..=usize::MAX]),
            "all" => MoveCount::new(test.negated_if(true), vec![0..=0]),
            "streak" => MoveCount::streak(test, self.counts()?),
            _ => MoveCount::new(test, self.counts()?),
        };
        Ok(Expr::Count(Box::new(count)).negated_if(is_negated))
    }

    /// `counts = operator number | "in" set`
    fn counts(&mut self) -> Parsed<Vec<RangeInclusive<usize>>> {
        if self.keyword("in") {
            return self.set(|parser| {
                let first = parser.count()?;
                let last = if parser.eat(&Token::Range) { parser.count()? } else { first };
                if last < first { Err(parser.backwards()) } else { Ok(first..=last) }
            });
        }
        let Some(comparison) = self.operator() else {
            return Err(self.error("expected a test on the count", "compare it with a number, as in count(check) >= 3"));
        };
        let count = self.count()?;
        Ok(Vec::from_iter(match comparison {
            Comparison::Less => count.checked_sub(1).map(|most| 0..=most),
            Comparison::AtMost => Some(0..=count),
            Comparison::Equal => Some(count..=count),
            Comparison::AtLeast => Some(count..=usize::MAX),
            Comparison::Greater => Some(count.saturating_add(1)..=usize::MAX),
        }))
    }

    fn count(&mut self) -> Parsed<usize> {
        let count = if let Token::Bare(text) = self.peek() { text.parse().ok() } else { None };
        let count = count.ok_or_else(|| self.error("expected a number of moves", "write a whole number, from 0"))?;
        self.next += 1;
        Ok(count)
    }

    /// `!=` is given as `==`, for the caller to negate.
    fn operator(&mut self) -> Option<Comparison> {
        let comparison = match *self.peek() {
            Token::Compare(comparison) => comparison,
            Token::NotEqual => Comparison::Equal,
            _ => return None,
        };
        self.next += 1;
        Some(comparison)
    }

    /// `test = column [comparison | "is" ["not"] "null" | ["not"] ("in" set | "contains" text | "matches" text)]`
    fn test(&mut self) -> Parsed {
        let column = self.column()?;
        let is_unequal = self.peek() == &Token::NotEqual;
        if let Some(comparison) = self.operator() {
            return Ok(self.comparison(column, comparison)?.negated_if(is_unequal));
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
            Expr::any(self.set(|parser| parser.member(&column))?)
        } else if self.keyword("contains") {
            self.contains(&column)?
        } else if self.keyword("matches") {
            self.with_text(|pattern| checks::matches(&column, pattern))?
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
        let is_choice = |word: &str| match column.column_type() {
            ColumnType::Choice(words) => nearest(word, words).is_some_and(|(_, distance)| distance == 0),
            _ => false,
        };
        if !matches!(*self.peek(), Token::Word(name) if ColumnSet::is_known(name) && !is_choice(name)) {
            return self.compare_with_literal(&column, comparison);
        }
        let other = self.column()?;
        checks::compare_columns(column, comparison, other).map_err(|mistake| self.in_last_token(mistake))
    }

    /// `set = "(" member {"," member} ")" | member`
    fn set<T>(&mut self, mut member: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        if !self.eat(&Token::Open) {
            return Ok(vec![member(self)?]);
        }
        let mut members = vec![member(self)?];
        while self.eat(&Token::Comma) {
            members.push(member(self)?);
        }
        self.expect(&Token::Close, "expected `,` or `)`", "a list looks like (\"blitz\", \"rapid\")")?;
        Ok(members)
    }

    /// `member = literal [".." literal]`
    fn member(&mut self, column: &Column) -> Parsed {
        if self.peek_second() != &Token::Range {
            return self.compare_with_literal(column, Comparison::Equal);
        }
        let first = self.peek().clone();
        let from = self.compare_with_literal(column, Comparison::AtLeast)?;
        self.next += 1;
        let last = self.peek().clone();
        let to = self.compare_with_literal(column, Comparison::AtMost)?;
        if literal_of(&first)
            .zip(literal_of(&last))
            .is_some_and(|(first, last)| checks::is_backwards(column, first, last))
        {
            return Err(self.backwards());
        }
        Ok(Expr::all(vec![from, to]))
    }

    /// In a list it looks for an item, in anything else for a piece of text.
    fn contains(&mut self, column: &Column) -> Parsed {
        match column.column_type() {
            ColumnType::List(item) => {
                self.with_literal(column, *item, |literal, _| checks::has_item(column, *item, literal))
            }
            _ => self.with_text(|text| checks::contains(column, text)),
        }
    }

    fn compare_with_literal(&mut self, column: &Column, comparison: Comparison) -> Parsed {
        self.with_literal(column, column.column_type(), |literal, columns| {
            checks::compare(column, comparison, literal, columns)
        })
    }

    /// `text = quoted`
    fn with_text(&mut self, make: impl FnOnce(&str) -> Result<Expr, Mistake>) -> Parsed {
        let Token::Quoted(text) = self.peek() else { return Err(self.expected_value()) };
        let made = make(text);
        self.next += 1;
        made.map_err(|mistake| self.in_last_token(mistake))
    }

    /// `literal = quoted | bare | word`, where a word will do if the column leaves no doubt.
    fn with_literal(
        &mut self,
        column: &Column,
        column_type: ColumnType,
        make: impl FnOnce(Literal<'_>, &mut ColumnSet) -> Result<Expr, Mistake>,
    ) -> Parsed {
        let is_text =
            matches!(column_type, ColumnType::Text | ColumnType::Round | ColumnType::List(_) | ColumnType::Object);
        let takes_words = !is_text || matches!(Form::of(column), Form::San | Form::Uci | Form::Square | Form::File);
        let token = self.peek().clone();
        let literal = literal_of(&token).filter(|_| takes_words || !matches!(token, Token::Word(_)));
        let made = make(literal.ok_or_else(|| self.expected_value())?, self.columns);
        self.next += 1;
        made.map_err(|mistake| self.in_last_token(mistake))
    }

    /// Any word may be a tag, but one that is nearly a known name is more likely a typing error.
    fn column(&mut self) -> Parsed<Column> {
        let name = match *self.peek() {
            Token::Word(word) if !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)) => word,
            _ => return Err(self.error("expected a column", "a test starts with one, as in min_elo >= 2200")),
        };
        if let Some((_, distance)) = nearest(name, ColumnSet::known_names()).filter(|_| !ColumnSet::is_known(name))
            && distance <= 1 + usize::from(name.len() >= 8)
        {
            let meant = ColumnSet::suggestion(name, []).unwrap_or_default();
            let hint = format!("did you mean {meant}? For a tag of this name, write tag:{name}");
            return Err(self.error(format!("there is no column `{name}`"), hint));
        }
        let column = self.columns.condition(name).map_err(|error| SyntaxError { span: self.span(), error })?;
        if column.is_per_move() && self.columns.per != Per::Move {
            return Err(self.outside_moves(&format!("`{name}` is a column of moves")));
        }
        let per = if column.is_per_move() { Per::Move } else { self.rows };
        let column = column.within(per).map_err(|error| SyntaxError { span: self.span(), error })?;
        self.columns.watch(&column);
        self.next += 1;
        Ok(column)
    }

    fn outside_moves(&self, what: &str) -> SyntaxError {
        let error = invalid(format_args!("{what}, not of {}s", self.rows.name()))
            .with_option_hint("put the test in any(), all() or count(), or pick rows with [[per=move]]");
        SyntaxError { span: self.span(), error }
    }

    fn backwards(&self) -> SyntaxError {
        self.in_last_token(Mistake { message: "this range is empty".into(), hint: "write its lower end first".into() })
    }

    fn in_last_token(&self, mistake: Mistake) -> SyntaxError {
        SyntaxError::new(self.tokens[self.next - 1].1.clone(), mistake.message, mistake.hint)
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

    fn peek_second(&self) -> &Token<'a> {
        self.tokens.get(self.next + 1).map_or(&Token::End, |(token, _)| token)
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

fn literal_of<'a>(token: &'a Token<'_>) -> Option<Literal<'a>> {
    match token {
        Token::Quoted(text) => Some(Literal { text, is_quoted: true }),
        Token::Bare(text) | Token::Word(text) => Some(Literal { text, is_quoted: false }),
        _ => None,
    }
}
