//! Cuts an expression into tokens.

use std::ops::Range;

use super::syntax_error::SyntaxError;
use super::test::Comparison;

#[derive(Clone, PartialEq)]
pub enum Token<'a> {
    /// A keyword or a column.
    Word(&'a str),
    /// A value that needs no quotes: `2200`, `-5`, `2024.03.05`, `1/2-1/2`, `*`.
    Bare(&'a str),
    Quoted(String),
    Compare(Comparison),
    NotEqual,
    Open,
    Close,
    Comma,
    Range,
    End,
}

/// Longer symbols come before their prefixes.
const SYMBOLS: &[(&str, Token<'_>)] = &[
    ("==", Token::Compare(Comparison::Equal)),
    ("!=", Token::NotEqual),
    ("<>", Token::NotEqual),
    ("<=", Token::Compare(Comparison::AtMost)),
    (">=", Token::Compare(Comparison::AtLeast)),
    ("..", Token::Range),
    ("=", Token::Compare(Comparison::Equal)),
    ("<", Token::Compare(Comparison::Less)),
    (">", Token::Compare(Comparison::Greater)),
    ("(", Token::Open),
    ("[", Token::Open),
    (")", Token::Close),
    ("]", Token::Close),
    (",", Token::Comma),
    ("*", Token::Bare("*")),
];

/// Symbols from other languages, and what to write here.
const FOREIGN: &[(&str, &str)] = &[
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("=~", "write `matches`"),
    ("=>", "write `>=`"),
    ("=<", "write `<=`"),
    ("&", "write `and`"),
    ("|", "write `or`"),
    ("!", "write `not`"),
    ("~", "write `matches`"),
];

/// The last token is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let (mut tokens, mut end) = (Vec::new(), 0);
    loop {
        let start = text.len() - text[end..].trim_start().len();
        let (token, len) = next(&text[start..], start)?;
        end = start + len;
        tokens.push((token, start..end));
        if len == 0 {
            return Ok(tokens);
        }
    }
}

/// The token that `rest` starts with, and its length.
fn next(rest: &str, start: usize) -> Result<(Token<'_>, usize), SyntaxError> {
    let Some(first) = rest.chars().next() else { return Ok((Token::End, 0)) };
    let run =
        |text: &str, also: &str| text.find(|c: char| !c.is_alphanumeric() && !also.contains(c)).unwrap_or(text.len());
    if first == '"' || first == '\'' {
        let unclosed =
            || SyntaxError::new(start..start + 1, "this quote is never closed", format!("end the text with {first}"));
        return quoted(rest, first).ok_or_else(unclosed);
    }
    if first.is_alphabetic() || first == '_' {
        let len = run(rest, if rest.starts_with("tag:") { "_:-+#" } else { "_" });
        return Ok((Token::Word(&rest[..len]), len));
    }
    if rest.strip_prefix(['-', '+']).unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let word = &rest[..run(rest, ".-+/?")];
        let word = word.split_once("..").map_or(word, |(first, _)| first);
        return Ok((Token::Bare(word), word.len()));
    }
    let foreign = FOREIGN.iter().find(|(symbol, _)| rest.starts_with(symbol) && !rest.starts_with("!="));
    if let Some((symbol, token)) = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol) && foreign.is_none()) {
        return Ok((token.clone(), symbol.len()));
    }
    let (symbol, hint) = foreign.copied().unwrap_or((&rest[..first.len_utf8()], "text goes in quotes"));
    Err(SyntaxError::new(start..start + symbol.len(), format!("`{symbol}` has no meaning here"), hint))
}

/// A backslash escapes a quote or a backslash. Before anything else it stays, for regular expressions.
fn quoted(rest: &str, quote: char) -> Option<(Token<'static>, usize)> {
    let mut text = String::new();
    let mut chars = rest.char_indices().skip(1).peekable();
    loop {
        match chars.next()? {
            (index, c) if c == quote => return Some((Token::Quoted(text), index + 1)),
            (_, '\\') => text.push(chars.next_if(|&(_, c)| c == quote || c == '\\').map_or('\\', |(_, c)| c)),
            (_, c) => text.push(c),
        }
    }
}
