//! Drafts a table of aliases from the ways in which a collection spells its players.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;

use compact_str::CompactString;
use serde::Serialize;

use super::player::{
    Aliases, MOST_FITS, PLAYER_TAGS, first_sounds, fitting_names, is_bare, is_named, is_person, is_plain_variant,
    names_fit, names_resemble, positive_number, spelling_rank,
};
use super::respellings::{LongGame, LongGames};
use crate::record::Record;

/// How many other spellings a reason names.
const LISTED: usize = 4;

/// A name as it is written, with any FIDE id.
type Spelling = (CompactString, Option<u32>);

/// What is known of one spelling.
#[derive(Debug)]
struct Usage {
    games: u64,
    /// Its [`first_sounds`], which spare most opponents a comparison of their names.
    sounds: u64,
}

/// The players of one game, for [`Spellings`]. They can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Opponents {
    sides: [Option<Spelling>; 2],
    long_game: Option<LongGame>,
}

impl Opponents {
    /// Reads the moves only if one of its players has the name of a person. A broken game still gives its names.
    pub fn from_record(record: &Record<'_>) -> Opponents {
        let sides: [Option<Spelling>; 2] = PLAYER_TAGS.map(|[name, id]| {
            let name =
                record.tag(name).map(str::trim).filter(|name| is_named(name) && !name.contains(char::is_control));
            Some((name?.into(), positive_number(record.tag(id))))
        });
        let names = sides.each_ref().map(|side| side.as_ref().map_or("", |(name, _)| name));
        let long_game = names.into_iter().any(is_person).then(|| LongGame::new(record, names)).flatten();
        Opponents { sides, long_game }
    }
}

/// Gathers the spellings of players, and drafts [`Aliases`] from those that [fit](names_fit), share a FIDE id,
/// or stand on two copies of one long game.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{Opponents, Spellings};
///
/// let mut reader = Reader::new("[White \"Ash,M\"]\n\n*\n\n[White \"Ash, Mira\"]\n\n*".as_bytes());
/// let mut spellings = Spellings::new();
/// while let Some(record) = reader.next_record() {
///     spellings.add(Opponents::from_record(&record?))?;
/// }
/// let draft = spellings.draft()?;
/// assert_eq!((&*draft[0].alias, draft[0].name.as_deref()), ("Ash,M", Some("Ash, Mira")));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug, Default)]
pub struct Spellings {
    usages: HashMap<Spelling, Usage, foldhash::fast::RandomState>,
    /// Names that are alike, and yet played each other.
    rivals: HashSet<(String, String)>,
    long_games: LongGames,
}

/// A row of a drafted table of aliases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DraftedAlias {
    /// The spelling in the games.
    pub alias: String,
    /// The FIDE id that those games give with it.
    pub fide_id: Option<u32>,
    /// The name to give instead; `None` if a person has to decide.
    pub name: Option<String>,
    /// How many games have this spelling and id.
    pub games: u64,
    /// Why the name is proposed, or what the doubt is, in words.
    pub reason: String,
}

/// A spelling with one FIDE id, or with none.
#[derive(Clone, Copy)]
struct Seen<'a> {
    name: &'a str,
    id: Option<u32>,
    games: u64,
    /// The place of the name among all names. Of one player's spellings, the best has the highest.
    rank: usize,
}

/// A better spelling if one is sure enough, and the reason or the doubt.
type Proposal<'a> = (Option<Seen<'a>>, String);

impl Spellings {
    /// No spellings yet.
    pub fn new() -> Spellings {
        Spellings::default()
    }

    /// Adds a game's players. An error comes from the temporary file in which long games wait.
    pub fn add(&mut self, opponents: Opponents) -> io::Result<()> {
        let [white_sounds, black_sounds] = opponents.sides.clone().map(|side| {
            let Some(spelling) = side else { return 0 };
            let usage = self
                .usages
                .entry(spelling)
                .or_insert_with_key(|(name, _)| Usage { games: 0, sounds: first_sounds(name) });
            usage.games += 1;
            usage.sounds
        });
        if let [Some(white), Some(black)] = &opponents.sides
            && white_sounds & black_sounds != 0
            && white != black
            && names_resemble(&white.0, &black.0)
        {
            let (white, black) = (white.0.as_str(), black.0.as_str());
            self.rivals.extend([(white.into(), black.into()), (black.into(), white.into())]);
        }
        opponents.long_game.map_or(Ok(()), |game| self.long_games.add(&game))
    }

    /// A row for each spelling that has a better one, in order of spelling. The rows with a name make valid [`Aliases`].
    pub fn draft(mut self) -> io::Result<Vec<DraftedAlias>> {
        let respellings = std::mem::take(&mut self.long_games).respellings()?;
        let all = self.ranked();
        let mut proposals = self.proposals(&all);
        self.join_respellings(&respellings, &all, &mut proposals);
        let (mut rows, mut aliases) = (Vec::new(), Aliases::new());
        for (seen, proposal) in all.iter().zip(proposals) {
            let Some((better, reason)) = proposal else { continue };
            let (name, reason) = match better.map(|better| aliases.insert(Some(seen.name), seen.id, better.name)) {
                Some(Err(error)) => (None, error.message().to_owned()),
                _ => (better.map(|better| better.name.to_owned()), reason),
            };
            rows.push(DraftedAlias { alias: seen.name.into(), fide_id: seen.id, name, games: seen.games, reason });
        }
        Ok(rows)
    }

    /// The spellings in order of name, and then of id.
    fn ranked(&self) -> Vec<Seen<'_>> {
        let mut all: Vec<_> =
            self.usages.iter().map(|((name, id), usage)| Seen { name, id: *id, games: usage.games, rank: 0 }).collect();
        all.sort_unstable_by_key(|seen| (seen.name, seen.id));
        let mut names: Vec<_> = all.chunk_by_mut(|one, other| one.name == other.name).collect();
        names.sort_by_cached_key(|same| spelling_rank(same[0].name, same.iter().map(|seen| seen.games).sum()));
        for (rank, same) in names.into_iter().enumerate() {
            same.iter_mut().for_each(|seen| seen.rank = rank);
        }
        all
    }

    /// For each spelling, what its id and the names that fit it suggest; `None` if it is the best of them.
    fn proposals<'a>(&self, all: &[Seen<'a>]) -> Vec<Option<Proposal<'a>>> {
        let mut best_of_id = HashMap::new();
        for (id, seen) in all.iter().filter_map(|seen| Some((seen.id?, *seen))) {
            let best = best_of_id.entry(id).or_insert(seen);
            *best = if seen.rank > best.rank { seen } else { *best };
        }
        let names: Vec<_> = all.chunk_by(|one, other| one.name == other.name).collect();
        let fitting = fitting_names(&names.iter().map(|same| same[0].name).collect::<Vec<_>>());
        let mut proposals = Vec::new();
        for (&same, fitting) in names.iter().zip(fitting) {
            let (is_crowded, is_bare_name) = (fitting.len() >= MOST_FITS, is_bare(same[0].name));
            let fitting = fitting.into_iter().take(MOST_FITS).map(|other| names[other]);
            let fitting: Vec<_> =
                fitting.filter(|other| is_bare_name || !is_bare(other[0].name)).chain([same]).collect();
            for seen in same {
                let same_id = seen.id.and_then(|id| best_of_id.get(&id)).filter(|best| best.name != seen.name);
                proposals.push(match same_id {
                    Some(&best) if names_fit(seen.name, best.name) && !self.are_apart(seen, &best) => {
                        Some((Some(best), "same FIDE id".into()))
                    }
                    Some(best) => Some((None, format!("same FIDE id as {}", best.name))),
                    None => self.judge_by_name(seen, &fitting, is_crowded),
                });
            }
        }
        proposals
    }

    /// `fitting` has the entries of each name that fits, or of only some names if `is_crowded`.
    fn judge_by_name<'a>(&self, seen: &Seen<'a>, fitting: &[&[Seen<'a>]], is_crowded: bool) -> Option<Proposal<'a>> {
        // Of any number of namesakes, the one with this id counts, and two others show that there are several.
        let candidates = fitting.iter().flat_map(|same| {
            let with_id = same.binary_search_by_key(&seen.id, |other| other.id).ok().map(|found| &same[found]);
            same.iter().take(3).chain(with_id)
        });
        let others: Vec<_> = candidates
            .filter(|other| (other.name, other.id) != (seen.name, seen.id) && !self.are_apart(seen, other))
            .collect();
        let best = **others.iter().max_by_key(|other| other.rank).filter(|best| best.rank > seen.rank)?;
        let are_one = |one: &Seen<'_>, other: &Seen<'_>| {
            (one.name, one.id) == (other.name, other.id)
                || !self.are_apart(one, other)
                    && (one.id.is_some() && one.id == other.id || names_fit(one.name, other.name))
        };
        let is_one_player =
            || others.iter().enumerate().all(|(at, one)| others[..at].iter().all(|other| are_one(one, other)));
        if !is_crowded && is_plain_variant(seen.name, best.name) && is_one_player() {
            return Some((Some(best), "the names fit".into()));
        }
        let names: BTreeSet<_> = others.iter().map(|other| other.name).filter(|&other| other != seen.name).collect();
        let listed = names.iter().copied().take(LISTED).chain((names.len() > LISTED).then_some("another"));
        Some((None, format!("may be {}", listed.collect::<Vec<_>>().join(" or "))))
    }

    /// Gives the spellings of both names of each pair the better of the two.
    fn join_respellings<'a>(
        &self,
        pairs: &BTreeSet<[String; 2]>,
        all: &[Seen<'a>],
        proposals: &mut [Option<Proposal<'a>>],
    ) {
        let (mut better, mut doubts) = (HashMap::<&str, Seen<'a>>::new(), HashMap::new());
        let best = |better: &HashMap<&str, Seen<'a>>, seen| {
            std::iter::successors(Some(seen), |seen: &Seen<'a>| better.get(seen.name).copied()).last().unwrap_or(seen)
        };
        // A name that is in doubt, or that two players share, shows nothing about the other name.
        let player_of = |name: &str| {
            let same = all.partition_point(|seen| seen.name < name)..all.partition_point(|seen| seen.name <= name);
            let last =
                same.clone().last().filter(|_| all[same].iter().filter(|seen| seen.id.is_some()).nth(1).is_none())?;
            proposals[last].as_ref().map_or(Some(all[last]), |(better, _)| *better)
        };
        for [one, other] in pairs {
            let Some((one, other)) = player_of(one).zip(player_of(other)) else { continue };
            let mut pair = [one, other].map(|seen| best(&better, seen));
            pair.sort_by_key(|seen| seen.rank);
            match pair {
                [worse, best] if worse.name == best.name || self.are_apart(&worse, &best) => {}
                [worse, best] if names_resemble(worse.name, best.name) => _ = better.insert(worse.name, best),
                [worse, best] => _ = doubts.insert(worse.name, best.name),
            }
        }
        for (seen, proposal) in all.iter().zip(proposals) {
            let Some(player) = proposal.as_ref().map_or(Some(*seen), |(better, _)| *better) else { continue };
            if better.contains_key(player.name) {
                *proposal = Some((Some(best(&better, player)), "one game is under both names".into()));
            } else if let (None, Some(other)) = (&proposal, doubts.get(seen.name)) {
                *proposal = Some((None, format!("one game is also under {other}")));
            }
        }
    }

    fn are_apart(&self, one: &Seen<'_>, other: &Seen<'_>) -> bool {
        one.id.zip(other.id).is_some_and(|(one, other)| one != other)
            || !self.rivals.is_empty() && self.rivals.contains(&(one.name.into(), other.name.into()))
    }
}
