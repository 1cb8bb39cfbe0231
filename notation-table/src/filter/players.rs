//! The players that a query selects, and which side of a game is theirs.

use notation_core::collection::names_fit;
use notation_core::{Color, Diagnostic, Record};
use regex::{Regex, RegexBuilder};

use super::expr::Expr;
use super::test::Test;
use crate::columns::ColumnSet;
use crate::error::invalid;

/// The players that a query selects. Get it from [`Query::players`](crate::Query::players).
///
/// ```
/// use notation_core::{Color, Reader};
///
/// let query = notation_table::Query::builder().player("birch").build()?;
/// let mut reader = Reader::new("[White \"Ash, Mira\"] [Black \"Birch, Tom\"] *".as_bytes());
/// assert_eq!(query.players().unwrap().color_in(&reader.next_record().unwrap()?), Some(Color::Black));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Players {
    /// Never empty. A game must have a name of each, with one of its colours.
    groups: Vec<(Names, &'static [Color])>,
}

/// Finds any of some names, by whole words in any letter case: `berg` finds `Berg, Ola` and `Berg,O`, but not
/// `Bergman`. A name of several words also finds the other spellings of that name.
#[derive(Clone, Debug)]
pub struct Names {
    pattern: Regex,
    full_names: Vec<String>,
}

impl Players {
    /// `None` if there are no names.
    pub(crate) fn new(either: &[String], white: &[String], black: &[String]) -> Result<Option<Players>, Diagnostic> {
        let asked: [(_, _, &'static [Color]); 3] =
            [("player", either, &Color::ALL), ("white", white, &[Color::White]), ("black", black, &[Color::Black])];
        let mut groups = Vec::new();
        for (option, names, colors) in asked.into_iter().filter(|(_, names, _)| !names.is_empty()) {
            groups.push((Names::new(names, option)?, colors));
        }
        Ok((!groups.is_empty()).then_some(Players { groups }))
    }

    /// The colour that the selected player has in a game; `None` if the player is not in it.
    ///
    /// The names of [`player`](crate::QueryBuilder::player) count if there are any, else those of
    /// [`white`](crate::QueryBuilder::white), else those of [`black`](crate::QueryBuilder::black). If they fit both
    /// sides, it is White.
    pub fn color_in(&self, record: &Record<'_>) -> Option<Color> {
        let (names, colors) = self.groups.first()?;
        colors.iter().copied().find(|color| record.tag(color.name()).is_some_and(|name| names.include(name)))
    }

    pub(crate) fn to_expr(&self, columns: &mut ColumnSet) -> Result<Expr, Diagnostic> {
        let mut all = Vec::new();
        for (names, colors) in &self.groups {
            let test = |color: &Color| Ok(Expr::Test(columns.condition(color.name())?, Test::Player(names.clone())));
            all.push(Expr::any(colors.iter().map(test).collect::<Result<_, Diagnostic>>()?));
        }
        Ok(Expr::all(all))
    }
}

impl Names {
    fn new(names: &[String], option: &str) -> Result<Names, Diagnostic> {
        let (mut patterns, mut full_names) = (Vec::new(), Vec::new());
        for name in names {
            let words: Vec<_> =
                name.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(regex::escape).collect();
            if words.is_empty() {
                return Err(invalid("a player's name is empty").with_option_hint(format!("[[{option}]] needs a name")));
            }
            full_names.extend((words.len() > 1).then(|| name.clone()));
            patterns.push(words.join("[ ,.]+"));
        }
        let pattern = format!("(?:^|[ ,.:(])(?:{})(?:$|[ ,.:)])", patterns.join("|"));
        Ok(Names { pattern: RegexBuilder::new(&pattern).case_insensitive(true).build().map_err(invalid)?, full_names })
    }

    pub fn include(&self, name: &str) -> bool {
        self.pattern.is_match(name)
            || name.contains([' ', ',']) && self.full_names.iter().any(|full| names_fit(full, name))
    }
}
