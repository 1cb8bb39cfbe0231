//! `--where`: a small language of tests on columns.

mod expr;
mod lexer;
mod operand;
mod parser;

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use notation_core::Diagnostic;
use regex::RegexBuilder;

use self::expr::{Expr, Test};
use crate::columns::{Plan, Row};

/// Every condition of a command, compiled.
#[derive(Clone)]
pub struct Query {
    expr: Expr,
    scratch: Vec<u8>,
}

impl Query {
    /// A game must meet all of `conditions` and, if there are `players`, have one of them.
    pub fn new(conditions: &[String], players: &[String], plan: &mut Plan) -> Result<Query> {
        let mut all = Vec::new();
        for text in conditions {
            all.push(parser::parse(text, plan).map_err(|mistake| mistake.shown_in(text))?);
        }
        if !players.is_empty() {
            all.push(any_player(players, plan)?);
        }
        Ok(Query { expr: Expr::all(all), scratch: Vec::new() })
    }

    pub fn matches(&mut self, row: &mut Row<'_>) -> Result<bool, Diagnostic> {
        self.expr.holds(row, &mut self.scratch)
    }
}

/// Matches whole words in any letter case: `berg` finds `Berg, Ola` and `Berg,O`, but not `Bergman`.
/// A name of several words also finds the other spellings of that name.
fn any_player(players: &[String], plan: &mut Plan) -> Result<Expr> {
    let (mut names, mut full_names) = (Vec::new(), Vec::new());
    for player in players {
        let words: Vec<_> = player.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(regex::escape).collect();
        if words.is_empty() {
            bail!("--player needs a name");
        }
        full_names.extend((words.len() > 1).then(|| player.clone()));
        names.push(words.join("[ ,.]+"));
    }
    let pattern = format!("(?:^|[ ,.:(])(?:{})(?:$|[ ,.:)])", names.join("|"));
    let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build()?;
    let mut on =
        |side| anyhow::Ok(Expr::Test(plan.condition(side)?, Test::Player(pattern.clone(), full_names.clone())));
    Ok(Expr::any(vec![on("white")?, on("black")?]))
}

/// What is wrong with an expression, and where.
struct Mistake {
    span: Range<usize>,
    message: String,
    hint: String,
}

impl Mistake {
    fn new(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Mistake {
        Mistake { span, message: message.into(), hint: hint.into() }
    }

    fn shown_in(&self, text: &str) -> anyhow::Error {
        let indent = " ".repeat(text[..self.span.start].chars().count());
        let carets = "^".repeat(text[self.span.clone()].chars().count().max(1));
        let (line, mark) = (text.replace(['\n', '\r'], " "), format!("{indent}{carets} {}", self.hint));
        anyhow!("in --where: {}\n  {line}\n  {}", self.message, mark.trim_end())
    }
}
