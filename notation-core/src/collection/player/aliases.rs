//! A table that gives players their right names.

use std::collections::{HashMap, HashSet};

use super::name::{PLAYER_TAGS, is_named, positive_number};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::record::{Record, Retagged};
use crate::text::{is_unknown, quoted};

/// The names to give to players, by how they are spelled or by FIDE id.
///
/// A spelling must match exactly, but for spaces around it. A rule with both a spelling and an id comes first, then
/// one with the id, then one with the spelling. A rule with only a spelling passes over a player whose id is not the
/// one that the table has for the new name.
///
/// ```
/// use notation_core::collection::Aliases;
///
/// let mut aliases = Aliases::new();
/// aliases.insert(Some("Ash,M"), None, "Ash, Mira")?;
/// aliases.insert(None, Some(1234), "Ash, Mira")?;
/// assert_eq!(aliases.name_of("Ash,M", None), Some("Ash, Mira"));
/// assert_eq!(aliases.name_of("Mira Ash", Some(1234)), Some("Ash, Mira"));
/// assert_eq!(aliases.name_of("Ash,M", Some(5678)), None);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Aliases {
    by_spelling: HashMap<String, HashMap<Option<u32>, String>>,
    by_id: HashMap<u32, String>,
    /// For each new name, the ids of the rules that give it.
    targets: HashMap<String, HashSet<Option<u32>>>,
}

impl Aliases {
    /// A table that renames nobody.
    pub fn new() -> Aliases {
        Aliases::default()
    }

    /// Gives `name` to the players with this spelling, this id, or both.
    ///
    /// # Errors
    ///
    /// If the rule contradicts an earlier one, renames a name that another gives, has neither a spelling nor an id, or
    /// is from or to an unknown player such as `?`.
    pub fn insert(&mut self, alias: Option<&str>, fide_id: Option<u32>, name: &str) -> Result<(), Diagnostic> {
        let refuse = |message: String| Err(Diagnostic::new(Code::BadValue, message));
        let (alias, name) = (alias.map(str::trim), name.trim());
        if !is_named(name) || name.contains(char::is_control) {
            return refuse(format!("{} cannot be a player's name", quoted(name)));
        }
        let (who, earlier) = match (alias, fide_id) {
            (None, None) => return refuse(format!("{} has neither an alias nor a FIDE id", quoted(name))),
            (Some(alias), None) if is_unknown(alias) => return refuse(format!("{} could be anybody", quoted(alias))),
            (Some(alias), _) => (quoted(alias), self.rule(alias, fide_id)),
            (None, Some(id)) => (format!("FIDE id {id}"), self.by_id.get(&id).map(String::as_str)),
        };
        match earlier {
            Some(earlier) if earlier == name => return Ok(()),
            Some(earlier) => return refuse(format!("{who} is named both {} and {}", quoted(earlier), quoted(name))),
            None => {}
        }
        if alias != Some(name) {
            let is_renamed = self.rule(name, fide_id).or(self.rule(name, None)).is_some_and(|next| next != name);
            let is_given =
                |alias: &&str| self.targets.get(*alias).is_some_and(|ids| fide_id.is_none() || ids.contains(&fide_id));
            if let Some(both) = is_renamed.then_some(name).or(alias.filter(is_given)) {
                let error =
                    Diagnostic::new(Code::BadValue, format!("{} is both a new name and an alias", quoted(both)));
                return Err(error.with_hint("give every alias its final name"));
            }
            self.targets.entry(name.into()).or_default().insert(fide_id);
        }
        match alias {
            Some(alias) => self.by_spelling.entry(alias.into()).or_default().extend([(fide_id, name.into())]),
            None => self.by_id.extend(fide_id.map(|id| (id, name.into()))),
        }
        Ok(())
    }

    fn rule(&self, alias: &str, fide_id: Option<u32>) -> Option<&str> {
        self.by_spelling.get(alias)?.get(&fide_id).map(String::as_str)
    }

    /// The name that the table has for a player.
    pub fn name_of(&self, spelling: &str, fide_id: Option<u32>) -> Option<&str> {
        let spelling = spelling.trim();
        let Some(id) = fide_id else { return self.rule(spelling, None) };
        let is_somebody_else = |name: &str| {
            self.targets.get(name).is_some_and(|ids| !ids.contains(&fide_id) && ids.iter().any(Option::is_some))
        };
        let by_id = self.rule(spelling, fide_id).or_else(|| self.by_id.get(&id).map(String::as_str));
        by_id.or_else(|| self.rule(spelling, None).filter(|name| !is_somebody_else(name)))
    }

    /// Each spelling that the table renames, with its new name, in no order.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.by_spelling.iter().flat_map(|(old, rules)| rules.values().map(move |new| (old.as_str(), new.as_str())))
    }

    /// Renames White and Black. It is an error, and nothing is changed, if that would give two players one name.
    pub fn rename(&self, game: &mut Game) -> Result<(), Diagnostic> {
        let new = self.new_names(|name| game.tag(name))?;
        PLAYER_TAGS.iter().zip(new).try_for_each(|([tag, _], name)| name.map_or(Ok(()), |name| game.set_tag(tag, name)))
    }

    /// The game with its players renamed; `None` if no name changes, or if two players would get one name.
    pub fn renamed<'a>(&self, record: &Record<'a>) -> Option<Retagged<'a>> {
        let new = self.new_names(|name| record.tag(name)).ok()?;
        Retagged::new(record, PLAYER_TAGS.iter().zip(new).filter_map(|([tag, _], name)| Some((*tag, name?))))
    }

    fn new_names<'a>(&self, tag: impl Fn(&str) -> Option<&'a str>) -> Result<[Option<&str>; 2], Diagnostic> {
        let old = PLAYER_TAGS.map(|[name, _]| tag(name).unwrap_or_default().trim());
        let new = [0, 1].map(|side| self.name_of(old[side], positive_number(tag(PLAYER_TAGS[side][1]))));
        let [white, black] = [0, 1].map(|side| new[side].unwrap_or(old[side]));
        if white == black && old[0] != old[1] {
            return Err(Diagnostic::new(Code::BadValue, format!("both players would be named {}", quoted(white))));
        }
        Ok(new)
    }
}
