//! What a reader should know before trusting an event's standings.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::text::printable;

/// How many cases a note names.
const LISTED: usize = 3;

/// A doubt about an event's standings, or a choice that was made for them. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StandingsNote {
    kind: &'static str,
    count: u64,
    message: String,
}

impl StandingsNote {
    /// A stable name, such as `unfinished` or `similar-names`.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// How many games, players or rounds it is about.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl fmt::Display for StandingsNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    SharedName,
    MissingRounds,
    MissingGames,
    Unfinished,
    DoubtfulResult,
    NoMoves,
    Broken,
    Copy,
    Repeated,
    UnknownPlayer,
    LeftOut,
    SimilarNames,
    JoinedById,
    SharedId,
    Namesakes,
    NoTeamTable,
}

impl Doubt {
    fn kind_and_heading(self) -> (&'static str, &'static str) {
        match self {
            Doubt::SharedName => ("shared-name", "Other events have this name, and were told apart by date"),
            Doubt::MissingRounds => ("missing-rounds", "Rounds with no game in the input"),
            Doubt::MissingGames => {
                ("missing-games", "Players with no game or bye in some round, for which they get nothing")
            }
            Doubt::Unfinished => ("unfinished", "Games with no result, which give no points"),
            Doubt::DoubtfulResult => {
                ("doubtful-result", "Result tags that cannot be read, or differ from the end of the moves")
            }
            Doubt::NoMoves => ("no-moves", "Wins with no moves, counted as played although they may be forfeits"),
            Doubt::Broken => ("broken", "Games with broken moves, whose results count"),
            Doubt::Copy => ("copies", "Copies of games, which are not counted again"),
            Doubt::Repeated => {
                ("repeated", "Games that repeat a player's round or pairing, and are counted all the same")
            }
            Doubt::UnknownPlayer => {
                ("unknown-player", "Games against an unknown player, which add nothing to tie-breaks")
            }
            Doubt::LeftOut => ("left-out", "Games that are left out, since they name nobody, or one player twice"),
            Doubt::SimilarNames => {
                ("similar-names", "Names that may be one player, and are kept apart until an alias joins them")
            }
            Doubt::JoinedById => ("joined-by-id", "Spellings that are joined, since they have one FIDE id"),
            Doubt::SharedId => ("shared-id", "Different names with one FIDE id, which are kept apart"),
            Doubt::Namesakes => ("namesakes", "Names with several FIDE ids, which are kept apart"),
            Doubt::NoTeamTable => ("no-team-table", "Teams are not ranked"),
        }
    }
}

/// The count and the first cases of each doubt.
#[derive(Debug, Default)]
pub(super) struct Notes(BTreeMap<Doubt, (u64, Vec<String>)>);

impl Notes {
    pub fn add(&mut self, doubt: Doubt, case: impl FnOnce() -> String) {
        self.add_many(doubt, 1, case);
    }

    /// For a case that stands for several, such as a range of rounds.
    pub fn add_many(&mut self, doubt: Doubt, many: u64, case: impl FnOnce() -> String) {
        let (count, cases) = self.0.entry(doubt).or_default();
        *count += many;
        if cases.len() <= LISTED {
            cases.push(case());
        }
    }

    pub fn finish(self) -> Vec<StandingsNote> {
        let note = |(doubt, (count, mut cases)): (Doubt, (u64, Vec<String>))| {
            if let Some(last) = cases.get_mut(LISTED).filter(|_| count > LISTED as u64 + 1) {
                *last = format!("and more, {count} in all");
            }
            let (kind, heading) = doubt.kind_and_heading();
            StandingsNote { kind, count, message: printable(&format!("{heading}: {}", cases.join("; "))) }
        };
        self.0.into_iter().map(note).collect()
    }
}
