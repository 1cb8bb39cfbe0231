//! The flags of every command that reads games.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use notation_core::search::{OpeningBook, Repertoire};
use notation_core::{Encoding, PieceLetters, Shard};
use notation_table::{Query, QueryBuilder};

use crate::searching::Searching;

const SELECTING: &str = "Selecting games";
const READING: &str = "Reading";

#[derive(clap::Args, Clone)]
pub struct Input {
    /// PGN files, plain or compressed, or folders of them; `-` or nothing is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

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

    #[command(flatten)]
    pub searching: Searching,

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

    /// How many threads work; the output is the same for any number [default: all cores]
    #[arg(short = 'j', long, value_name = "N", help_heading = READING)]
    pub threads: Option<NonZero<usize>>,

    /// Read only share K of N, counted from 1, of each plain or pzstd file
    #[arg(long, value_name = "K/N", help_heading = READING)]
    pub shard: Option<Shard>,

    /// Refuse a game that is larger; at most 1G
    #[arg(long, value_name = "SIZE", default_value = "64M", value_parser = parse_game_size, help_heading = READING)]
    pub max_game_size: usize,

    /// Refuse a game whose variations are nested deeper; at most 1000
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(..=1000), help_heading = READING)]
    pub max_depth: u16,
}

impl Input {
    /// The query that these flags ask for.
    pub fn query(&self) -> Result<QueryBuilder> {
        let mut query = Query::builder()
            .search(self.searching.to_search()?)
            .invert(self.invert)
            .mover_evals(self.mover_evals)
            .threads(self.threads.map_or(0, NonZero::get))
            .max_game_bytes(self.max_game_size)
            .max_depth(self.max_depth.into());
        query = self.conditions.iter().fold(query, QueryBuilder::condition);
        query = self.players.iter().fold(query, QueryBuilder::player);
        query = self.white.iter().fold(query, QueryBuilder::white);
        query = self.black.iter().fold(query, QueryBuilder::black);
        query = self.sample.into_iter().fold(query, |query, share| query.sample(share, self.seed.unwrap_or(0)));
        query = self.skip.into_iter().fold(query, QueryBuilder::skip);
        query = self.limit.into_iter().fold(query, QueryBuilder::limit);
        query = self.encoding.into_iter().fold(query, QueryBuilder::encoding);
        query = self.pieces.into_iter().fold(query, QueryBuilder::pieces);
        query = self.shard.into_iter().fold(query, QueryBuilder::shard);
        let repertoire = self.repertoire.as_ref().map(Repertoire::from_path).transpose()?;
        query = repertoire.into_iter().fold(query, QueryBuilder::repertoire);
        let book = self.openings.as_ref().map(OpeningBook::from_path).transpose()?;
        Ok(book.into_iter().fold(query, QueryBuilder::openings))
    }
}

/// Reads `4096`, `64K`, `512M` or `2GiB`, in powers of 1024.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit: Option<usize> = match &*unit.trim().to_ascii_lowercase() {
        "" | "b" => Some(1),
        "k" | "kb" | "kib" => Some(1 << 10),
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let size = unit.and_then(|unit| unit.checked_mul(number.parse().ok()?));
    size.filter(|&size| size > 0).ok_or_else(|| "write a size like 512K, 64M or 2G".into())
}

fn parse_game_size(text: &str) -> Result<usize, String> {
    parse_size(text).and_then(|size| if size <= 1 << 30 { Ok(size) } else { Err("the highest limit is 1G".into()) })
}

fn parse_share(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse().map(|number: f64| number / whole).ok();
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "write a share of the games, like 0.01 or 1%".into())
}
