//! Decides who is who in an event, by name and FIDE id.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::notes::{Doubt, Notes};
use super::pairing::{Entry, Side};
use crate::collection::player::{names_fit, spelling_rank};

/// A player's best spelling, and FIDE id.
pub(super) type Identity<'a> = (&'a str, Option<u32>);

pub(super) struct Roster<'a> {
    /// The best spelling for each id. An id that different names share must be a mistake, and is left out.
    name_of_id: HashMap<u32, &'a str>,
    ids_of_name: BTreeMap<&'a str, Vec<u32>>,
}

impl<'a> Roster<'a> {
    pub fn new(games: &'a [Entry], notes: &mut Notes) -> Roster<'a> {
        let mut spellings = BTreeMap::<u32, BTreeSet<&str>>::new();
        for (id, name) in
            games.iter().flat_map(|game| &game.sides).filter_map(|side| side.fide_id.zip(side.name.as_deref()))
        {
            spellings.entry(id).or_default().insert(name);
        }
        let mut roster = Roster { name_of_id: HashMap::new(), ids_of_name: BTreeMap::new() };
        for (id, names) in spellings {
            let Some(&best) = names.iter().max_by_key(|name| spelling_rank(name, 0)) else { continue };
            if let Some(other) = names.iter().find(|&&name| name != best && !names_fit(name, best)) {
                notes.add(Doubt::SharedId, || format!("{other} and {best}"));
                continue;
            }
            roster.name_of_id.insert(id, best);
            for name in names {
                roster.ids_of_name.entry(name).or_default().push(id);
                if name != best {
                    notes.add(Doubt::JoinedById, || format!("{name} and {best}"));
                }
            }
        }
        for (name, _) in roster.ids_of_name.iter().filter(|(_, ids)| ids.len() > 1) {
            notes.add(Doubt::Namesakes, || (*name).to_owned());
        }
        roster
    }

    /// A game that lacks the id belongs to the one player who has it under that name.
    pub fn identify(&self, side: &'a Side) -> Option<Identity<'a>> {
        let name = side.name.as_deref()?;
        let only_id = || self.ids_of_name.get(name).filter(|ids| ids.len() == 1).map(|ids| ids[0]);
        let id = side.fide_id.filter(|id| self.name_of_id.contains_key(id)).or_else(only_id);
        Some((id.map_or(name, |id| self.name_of_id[&id]), id))
    }
}
