//! The options of every command that reads games.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser};
use std::sync::Arc;

use notation_core::collection::Aliases;
use notation_core::search::{OpeningBook, Repertoire};
use notation_core::{Encoding, PieceLetters, Shard};
use notation_table::{Format, Query, QueryBuilder, Reference, Source, read_aliases};

use super::searching::Searching;
use super::values::{format_parser, parse_depth, parse_game_size, parse_share};
use crate::error::Result;

const SELECTING: &str = "Selecting games";
const READING: &str = "Reading";
const READABLE: &[&str] = &["pgn", "epd", "csv", "tsv", "jsonl", "json", "parquet"];

/// Where games come from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// A file, a folder, or a pattern such as `*.pgn`.
    Path(PathBuf),
    /// The process's standard input.
    StandardInput,
    /// Bytes or a stream. With a format, the front end made it from its own games or from a data frame.
    Stream(Source, Option<Format>),
}

impl From<OsString> for Origin {
    fn from(argument: OsString) -> Origin {
        if argument == "-" { Origin::StandardInput } else { Origin::Path(argument.into()) }
    }
}

/// Which games a command reads, and how.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Input {
    /// Files of games or tables, plain or compressed, or folders of PGN; `-` or nothing is standard input
    #[arg(value_name = "FILE", value_parser = OsStringValueParser::new().map(Origin::from))]
    pub files: Vec<Origin>,

    /// Only games that match, as in 'min_elo >= 2200 and speed == "blitz"' (see `notation columns`)
    #[arg(short = 'w', long = "where", value_name = "EXPR", help_heading = SELECTING)]
    pub conditions: Vec<String>,

    /// Only games of this player, with either colour; repeat it for any of several
    #[arg(long = "player", value_name = "NAME", help_heading = SELECTING)]
    pub players: Vec<String>,

    /// Only games in which this player has White; repeat it for any of several
    #[arg(long, value_name = "NAME", help_heading = SELECTING)]
    pub white: Vec<String>,

    /// Only games in which this player has Black; repeat it for any of several
    #[arg(long, value_name = "NAME", help_heading = SELECTING)]
    pub black: Vec<String>,

    /// Only this share of the games, such as 0.01 or 1%, picked by chance
    #[arg(long, value_name = "SHARE", value_parser = parse_share, help_heading = SELECTING)]
    pub sample: Option<f64>,

    /// The same seed picks the same sample [default: 0]
    #[arg(long, value_name = "N", requires = "sample", help_heading = SELECTING)]
    pub seed: Option<u64>,

    /// Take the rest: all that the tests, players, sample and board searches do not select
    #[arg(long, help_heading = SELECTING)]
    pub invert: bool,

    /// Pass over the first N selected games
    #[arg(long, value_name = "N", help_heading = SELECTING)]
    pub skip: Option<u64>,

    /// Stop after N selected games
    #[arg(long, value_name = "N", help_heading = SELECTING)]
    pub limit: Option<u64>,

    /// The searches of the board.
    #[command(flatten)]
    pub searching: Searching,

    /// The format to read [default: by the extension, else by the first bytes]
    #[arg(short, long, value_name = "FORMAT", value_parser = format_parser(READABLE), help_heading = READING)]
    pub from: Option<Format>,

    /// In CSV and TSV, neither add nor remove the ' before text that a spreadsheet would run as a formula
    #[arg(long, help_heading = READING)]
    pub raw_cells: bool,

    /// Rename players by this CSV table of `name` and `alias` or `fide_id`; `notation aliases` drafts one
    #[arg(long, value_name = "FILE", help_heading = READING)]
    pub aliases: Option<PathBuf>,

    /// A table of aliases in memory, in place of a file.
    #[arg(skip)]
    pub alias_table: Option<Aliases>,

    /// The text encoding, such as windows-1251 [default: UTF-8, else guessed game by game]
    #[arg(long, value_name = "LABEL", help_heading = READING)]
    pub encoding: Option<Encoding>,

    /// The language of the piece letters: en, de, fr, es, it, nl or ru [default: en]
    #[arg(long, value_name = "LANGUAGE", help_heading = READING)]
    pub pieces: Option<PieceLetters>,

    /// Take [%eval] to be from the side of the player who moved, and not from White's
    #[arg(long, help_heading = READING)]
    pub mover_evals: bool,

    /// An opening book, for book_eco, book_name and fmt's ECO and Opening tags: a TSV or PGN file, or a folder of them
    /// [default for those columns and tree: $NOTATION_OPENINGS, else notation/openings in your data folder]
    #[arg(long, value_name = "PATH", help_heading = READING)]
    pub openings: Option<PathBuf>,

    /// Your prepared lines, for repertoire_ply and the columns like it: a PGN file, or a folder of them
    #[arg(long, value_name = "PATH", help_heading = READING)]
    pub repertoire: Option<PathBuf>,

    /// Known games, for novelty_ply and the columns like it: a PGN file, best with an index, or a folder of them
    #[arg(long, value_name = "PATH", help_heading = READING)]
    pub reference: Option<PathBuf>,

    /// Read the text even of a file that has an index; the output is the same
    #[arg(long, help_heading = READING)]
    pub no_index: bool,

    /// How many threads work; the output is the same for any number [default: all cores]
    #[arg(short = 'j', long, value_name = "N", help_heading = READING)]
    pub threads: Option<usize>,

    /// Read only share K of N, counted from 1, of each plain or pzstd file
    #[arg(long, value_name = "K/N", help_heading = READING)]
    pub shard: Option<Shard>,

    /// Refuse a game that is larger; at most 1G [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = parse_game_size, help_heading = READING)]
    pub max_game_size: Option<usize>,

    /// Refuse a game whose variations are nested deeper; at most 1000 [default: 256]
    #[arg(long, value_name = "N", value_parser = parse_depth, help_heading = READING)]
    pub max_depth: Option<usize>,
}

impl Input {
    /// The query that these options ask for. It reads the opening book and the repertoire.
    pub fn query(&self) -> Result<QueryBuilder> {
        let mut query = Query::builder()
            .search(self.searching.to_search()?)
            .aliases(self.read_aliases()?.map(Arc::new))
            .invert(self.invert)
            .skip(self.skip)
            .limit(self.limit)
            .sample(self.sample, self.seed.unwrap_or(0))
            .encoding(self.encoding)
            .pieces(self.pieces)
            .mover_evals(self.mover_evals)
            .threads(self.threads.unwrap_or(0))
            .shard(self.shard)
            .no_index(self.no_index)
            .max_game_bytes(self.max_game_size)
            .max_depth(self.max_depth);
        for condition in &self.conditions {
            query = query.condition(condition);
        }
        for name in &self.players {
            query = query.player(name);
        }
        for name in &self.white {
            query = query.white(name);
        }
        for name in &self.black {
            query = query.black(name);
        }
        if let Some(path) = &self.repertoire {
            query = query.repertoire(Repertoire::from_path(path)?);
        }
        if let Some(path) = &self.reference {
            query = query.reference(Reference::from_path(path)?);
        }
        if let Some(path) = &self.openings {
            query = query.openings(OpeningBook::from_path(path)?);
        }
        Ok(query)
    }

    /// The table of aliases, from memory or from its file.
    pub fn read_aliases(&self) -> Result<Option<Aliases>> {
        let Some(path) = &self.aliases else { return Ok(self.alias_table.clone()) };
        Ok(Some(read_aliases(&Source::file(path)?)?))
    }
}
