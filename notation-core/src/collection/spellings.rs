//! Drafts a table of aliases from the ways in which a collection spells its players.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::player::Aliases;
use super::player::{
    PLAYER_TAGS, fitting_names, is_bare, is_named, is_plain_variant, names_fit, positive_number, spelling_rank,
};
use crate::record::Record;

/// How many other spellings a reason names.
const LISTED: usize = 4;

/// A name as it is written, with any FIDE id.
type Spelling = (String, Option<u32>);

/// The players of one game, for [`Spellings`]. They can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Opponents {
    sides: [Option<Spelling>; 2],
    are_alike: bool,
}

impl Opponents {
    /// Reads only tags.
    pub fn from_record(record: &Record<'_>) -> Opponents {
        let sides = PLAYER_TAGS.map(|[name, id]| {
            let name =
                record.tag(name).map(str::trim).filter(|name| is_named(name) && !name.contains(char::is_control));
            Some((name?.to_owned(), positive_number(record.tag(id))))
        });
        let are_alike = matches!(&sides, [Some(white), Some(black)] if names_fit(&white.0, &black.0));
        Opponents { sides, are_alike }
    }
}

/// Gathers the spellings of players, and drafts [`Aliases`] from those that [fit](names_fit) or share a FIDE id.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{Opponents, Spellings};
///
/// let mut reader = Reader::new("[White \"Ash,M\"]\n\n*\n\n[White \"Ash, Mira\"]\n\n*".as_bytes());
/// let mut spellings = Spellings::new();
/// while let Some(record) = reader.next_record() {
///     spellings.add(Opponents::from_record(&record?));
/// }
/// let draft = spellings.draft();
/// assert_eq!((draft[0].alias(), draft[0].name()), ("Ash,M", Some("Ash, Mira")));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    games: HashMap<Spelling, u64>,
    /// Names that fit, and yet played each other.
    rivals: HashSet<(String, String)>,
}

/// A row of a drafted table of aliases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DraftedAlias {
    alias: String,
    fide_id: Option<u32>,
    name: Option<String>,
    games: u64,
    reason: String,
}

impl DraftedAlias {
    /// The spelling in the games.
    pub fn alias(&self) -> &str {
        &self.alias
    }

    /// The FIDE id that those games give with it.
    pub fn fide_id(&self) -> Option<u32> {
        self.fide_id
    }

    /// The name to give instead; `None` if a person has to decide.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How many games have this spelling and id.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Why the name is proposed, or what the doubt is, in words.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

struct Seen<'a> {
    name: &'a str,
    id: Option<u32>,
    games: u64,
}

impl Spellings {
    /// No spellings yet.
    pub fn new() -> Spellings {
        Spellings::default()
    }

    /// Adds a game's players.
    pub fn add(&mut self, opponents: Opponents) {
        if let ([Some((white, _)), Some((black, _))], true) =
            (&opponents.sides, opponents.are_alike && opponents.sides[0] != opponents.sides[1])
        {
            self.rivals.extend([(white.clone(), black.clone()), (black.clone(), white.clone())]);
        }
        opponents.sides.into_iter().flatten().for_each(|spelling| *self.games.entry(spelling).or_default() += 1);
    }

    /// A row for each spelling that has a better one, in order of spelling. The rows with a name make valid [`Aliases`].
    pub fn draft(&self) -> Vec<DraftedAlias> {
        let mut all: Vec<_> = self.games.iter().map(|((name, id), &games)| Seen { name, id: *id, games }).collect();
        all.sort_unstable_by_key(|seen| (seen.name, seen.id));
        let (mut by_id, mut games_of) = (HashMap::<u32, Vec<&Seen<'_>>>::new(), HashMap::<&str, u64>::new());
        for seen in &all {
            seen.id.into_iter().for_each(|id| by_id.entry(id).or_default().push(seen));
            *games_of.entry(seen.name).or_default() += seen.games;
        }
        let fitting = fitting_names(&all.iter().map(|seen| seen.name).collect::<Vec<_>>());
        let (mut rows, mut aliases) = (Vec::new(), Aliases::new());
        for (seen, fitting) in all.iter().zip(fitting) {
            let same_id = seen.id.and_then(|id| by_id.get(&id)).map_or(&[][..], Vec::as_slice);
            let fitting = fitting.into_iter().map(|other| &all[other]).filter(|other| !self.are_apart(seen, other));
            let fitting: Vec<_> = fitting.filter(|other| !is_bare(other.name) || is_bare(seen.name)).collect();
            let Some((name, reason)) = self.judge(seen, same_id, &fitting, &games_of) else { continue };
            let (name, reason) = match name.map(|name| aliases.insert(Some(seen.name), seen.id, name)) {
                Some(Err(error)) => (None, error.message().to_owned()),
                _ => (name.map(str::to_owned), reason),
            };
            rows.push(DraftedAlias { alias: seen.name.into(), fide_id: seen.id, name, games: seen.games, reason });
        }
        rows
    }

    /// The better name if it is sure enough, and the reason; `None` if this spelling is the best.
    fn judge<'a>(
        &self,
        seen: &'a Seen<'a>,
        same_id: &[&'a Seen<'a>],
        fitting: &[&'a Seen<'a>],
        games_of: &HashMap<&str, u64>,
    ) -> Option<(Option<&'a str>, String)> {
        let best = |among: &[&'a Seen<'a>]| {
            among
                .iter()
                .map(|other| other.name)
                .chain([seen.name])
                .max_by_key(|name| spelling_rank(name, games_of[name]))
        };
        if let Some(name) = best(same_id).filter(|&name| name != seen.name) {
            let is_sure = names_fit(seen.name, name) && !self.rivals.contains(&(seen.name.into(), name.into()));
            return Some(match is_sure {
                true => (Some(name), "same FIDE id".into()),
                false => (None, format!("same FIDE id as {name}")),
            });
        }
        let name = best(fitting).filter(|&name| name != seen.name)?;
        let are_one = |one: &Seen<'_>, other: &Seen<'_>| {
            !self.are_apart(one, other) && (one.id.is_some() && one.id == other.id || names_fit(one.name, other.name))
        };
        let is_one_player =
            fitting.iter().enumerate().all(|(index, one)| fitting[..index].iter().all(|other| are_one(one, other)));
        if is_one_player && is_plain_variant(seen.name, name) {
            return Some((Some(name), "the names fit".into()));
        }
        let others: BTreeSet<_> = fitting.iter().map(|other| other.name).filter(|&other| other != seen.name).collect();
        let mut listed: Vec<_> = others.iter().take(LISTED).map(|&name| name.to_owned()).collect();
        listed.extend((others.len() > LISTED).then(|| format!("{} more", others.len() - LISTED)));
        Some((None, format!("may be {}", listed.join(" or "))))
    }

    fn are_apart(&self, one: &Seen<'_>, other: &Seen<'_>) -> bool {
        one.id.zip(other.id).is_some_and(|(one, other)| one != other)
            || !self.rivals.is_empty() && self.rivals.contains(&(one.name.into(), other.name.into()))
    }
}
