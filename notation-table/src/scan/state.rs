//! A query applied to sources, and what it has met so far.

use std::collections::{BTreeMap, BTreeSet};

use notation_core::{Diagnostic, Digest};

use super::digests::ExpectedDigest;
use super::event::{Decoding, GameSelection};
use crate::columns::Schema;
use crate::error::invalid;
use crate::filter::SpellingCounts;
use crate::observer::ScanProgress;
use crate::query::Query;
use crate::source::Source;

/// One reading of some sources with a query. Make it with [`Query::scan`].
///
/// Each source is read once, by the first call that needs it. Every such call reports broken input and goes on.
/// It fails only if it cannot run: a write fails, a column is wrong, or the only source is unreadable or not PGN.
pub struct Scan {
    pub(crate) query: Query,
    pub(super) sources: Vec<Source>,
    /// The first source that has not been read.
    pub(super) next_source: usize,
    pub(super) to_skip: u64,
    pub(super) to_take: u64,
    pub(super) progress: ScanProgress,
    /// The slots of the watched tags that some game has.
    pub(super) seen_slots: BTreeSet<usize>,
    pub(super) seen_names: BTreeSet<String>,
    /// By column, how many games have text that a test took for a number, and the first such text.
    pub(super) not_numbers: BTreeMap<String, (u64, String)>,
    /// By the name of an encoding, how many games were guessed to be in it.
    pub(super) guessed: BTreeMap<String, u64>,
    pub(super) spellings: SpellingCounts,
    /// The games that passed the tests, those that are skipped included.
    pub(super) selected: u64,
    /// `None` until the reading begins.
    pub(super) usable_games: Option<u64>,
    pub(super) is_incomplete: bool,
    pub(super) decoding: Decoding,
    /// Only while the output is to be verified.
    pub(super) expectation: Option<ExpectedDigest>,
    pub(super) expected: Digest,
    /// If the caller needs no rows for the games that an index shows to be selected, they are gathered here.
    pub(crate) sets: Option<Vec<GameSelection>>,
    /// Whether it has been said that an index would have helped.
    pub(super) has_given_tip: bool,
}

impl Query {
    /// Applies the query to sources, in their order. Nothing is read yet.
    pub fn scan(&self, sources: impl IntoIterator<Item = Source>) -> Result<Scan, Diagnostic> {
        let sources: Vec<_> = sources.into_iter().collect();
        if self.options.shard.is_some() && sources.iter().any(|source| source.size().and(source.path()).is_none()) {
            let error = invalid("a pipe or a stream cannot be read in shards");
            return Err(error.with_option_hint("[[shard]] needs a file"));
        }
        Ok(Scan {
            query: self.clone(),
            sources,
            next_source: 0,
            to_skip: self.options.skip.unwrap_or(0),
            to_take: self.options.limit.unwrap_or(u64::MAX),
            progress: ScanProgress::default(),
            seen_slots: BTreeSet::new(),
            seen_names: BTreeSet::new(),
            not_numbers: BTreeMap::new(),
            guessed: BTreeMap::new(),
            spellings: SpellingCounts::default(),
            selected: 0,
            usable_games: None,
            is_incomplete: false,
            decoding: Decoding::Utf8,
            expectation: None,
            expected: Digest::default(),
            sets: None,
            has_given_tip: false,
        })
    }
}

impl Scan {
    /// Its query.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The columns of its table.
    pub fn schema(&self) -> Schema {
        self.query.clone().add_table_columns(self.sources.len())
    }

    /// Its sources.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Its sources, so that one can be replaced by a copy before it is read.
    pub fn sources_mut(&mut self) -> &mut [Source] {
        &mut self.sources
    }

    /// The spellings that its players' names have matched so far, and the similar ones that they have left.
    pub fn spellings(&self) -> [Vec<&str>; 2] {
        self.spellings.lists()
    }

    /// Whether the last call that read could not read all of a source.
    pub fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }

    /// How many games could be read or copied so far, selected or not; `None` until the reading begins.
    pub fn usable_games(&self) -> Option<u64> {
        self.usable_games
    }

    /// How far the text that the last call gave may differ from that of its sources.
    pub fn decoding(&self) -> Decoding {
        self.decoding
    }

    pub(super) fn has_skip_or_limit(&self) -> bool {
        // No input has so many games that an absent limit counts down to this.
        self.to_skip > 0 || self.to_take < u64::MAX / 2
    }

    pub(crate) fn add_table_columns(&mut self) -> Schema {
        self.query.add_table_columns(self.sources.len())
    }
}

notation_core::debug_fields!(Scan { query, sources });
