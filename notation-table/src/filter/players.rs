//! The players that a query selects, and which side of a game is theirs.

use std::collections::{HashMap, HashSet};

use notation_core::collection::{Aliases, NameProbe, names_fit, names_resemble};
use notation_core::{Color, Diagnostic};
use regex::{Regex, RegexBuilder};

use super::spellings::NameMatch;
use crate::columns::Row;
use crate::error::invalid;

/// How many names a thread remembers its verdict on.
const MOST_REMEMBERED: usize = 1 << 16;

/// The players that a query selects.
#[derive(Clone, Debug)]
pub struct Players {
    /// Never empty. A game must have a name of each, with one of its colours.
    pub(super) groups: Vec<(Names, &'static [Color])>,
}

/// Finds any of some names, by whole words in any letter case: `berg` finds `Berg, Ola` and `Berg,O`, but not
/// `Bergman`. A name of several words also finds the other spellings of that name.
#[derive(Clone, Debug)]
pub struct Names {
    pattern: Regex,
    asked: Vec<String>,
    /// The new names that a table of aliases gives to the spellings that are found.
    renamed: HashSet<String>,
    /// The place of these names among [`Players::groups`].
    group: usize,
}

/// What a thread has learnt of the names in the games.
#[derive(Clone, Default)]
pub struct NameScratch {
    /// By group, the verdict on each person's name. Comparing names takes far longer than looking one up.
    verdicts: [HashMap<String, Option<NameMatch>>; 3],
    /// The names of the current game that match or are similar.
    pub met: Vec<(NameMatch, String)>,
}

impl Players {
    /// `None` if there are no names.
    pub(crate) fn new(
        either: &[String],
        white: &[String],
        black: &[String],
        aliases: Option<&Aliases>,
    ) -> Result<Option<Players>, Diagnostic> {
        let asked: [(_, _, &'static [Color]); 3] =
            [("player", either, &Color::ALL), ("white", white, &[Color::White]), ("black", black, &[Color::Black])];
        let mut groups = Vec::new();
        for (option, names, colors) in asked.into_iter().filter(|(_, names, _)| !names.is_empty()) {
            groups.push((Names::new(names, option, groups.len(), aliases)?, colors));
        }
        Ok((!groups.is_empty()).then_some(Players { groups }))
    }

    /// The colour that the selected player has in a game; `None` if the player is not in it.
    ///
    /// The names of [`player`](crate::QueryBuilder::player) count if there are any, else those of
    /// [`white`](crate::QueryBuilder::white), else those of [`black`](crate::QueryBuilder::black). If they fit both
    /// sides, it is White.
    pub fn color_in(&self, row: &Row<'_>) -> Option<Color> {
        Color::ALL.into_iter().find(|&color| row.player(color).is_some_and(|name| self.include(name, color)))
    }

    /// Whether the player of this name and colour is a selected one, by the rule of [`color_in`](Self::color_in).
    pub(crate) fn include(&self, name: &str, color: Color) -> bool {
        self.groups.first().is_some_and(|(names, colors)| colors.contains(&color) && names.include(name))
    }

    /// How many names were asked for.
    pub(crate) fn asked(&self) -> usize {
        self.groups.iter().map(|(names, _)| names.asked.len()).sum()
    }
}

impl Names {
    fn new(asked: &[String], option: &str, group: usize, aliases: Option<&Aliases>) -> Result<Names, Diagnostic> {
        let mut patterns = Vec::new();
        for name in asked {
            let words: Vec<_> = words(name).map(regex::escape).collect();
            if words.is_empty() {
                return Err(invalid("a player's name is empty").with_option_hint(format!("[[{option}]] needs a name")));
            }
            patterns.push(words.join("[ ,.]+"));
        }
        let pattern = format!("(?:^|[ ,.:(])(?:{})(?:$|[ ,.:)])", patterns.join("|"));
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build().map_err(invalid)?;
        let names = Names { pattern, asked: asked.into(), renamed: HashSet::new(), group };
        // The games are renamed before they are tested, so a player must still be found by an old spelling.
        let renamed = aliases.into_iter().flat_map(Aliases::spellings).filter(|(old, _)| names.include(old));
        Ok(Names { renamed: renamed.map(|(_, new)| new.into()).collect(), ..names })
    }

    /// They tell most of the names that [`Names::test`] would neither take nor note.
    pub fn probes(&self) -> Vec<NameProbe> {
        self.asked.iter().map(|name| NameProbe::new(name)).collect()
    }

    fn include(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// As [`Names::include`], and notes the spelling if it matches or is similar.
    pub fn test(&self, name: &str, scratch: &mut NameScratch) -> bool {
        let verdicts = &mut scratch.verdicts[self.group];
        let verdict = if !has_parts(name) {
            self.find(name)
        } else if let Some(&known) = verdicts.get(name) {
            known
        } else {
            if verdicts.len() == MOST_REMEMBERED {
                verdicts.clear();
            }
            let similar = || self.asked.iter().any(|asked| names_resemble(asked, name)).then_some(NameMatch::Similar);
            *verdicts.entry(name.into()).or_insert(self.find(name).or_else(similar))
        };
        scratch.met.extend(verdict.map(|verdict| (verdict, name.into())));
        verdict.is_some_and(|verdict| verdict != NameMatch::Similar)
    }

    fn find(&self, name: &str) -> Option<NameMatch> {
        let fits = |asked: &String| words(asked).nth(1).is_some() && names_fit(asked, name);
        if self.pattern.is_match(name) {
            return Some(NameMatch::Literal);
        }
        (self.renamed.contains(name) || has_parts(name) && self.asked.iter().any(fits)).then_some(NameMatch::Fitting)
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split([' ', ',', '.']).filter(|word| !word.is_empty())
}

/// A handle has one part, and no other spelling.
fn has_parts(name: &str) -> bool {
    name.bytes().any(|byte| matches!(byte, b' ' | b','))
}
