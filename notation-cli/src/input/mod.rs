//! The flags of every command that reads games.

mod source;

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use notation_core::{Encoding, PieceLetters, ReadOptions, Shard};

pub use self::source::Source;

const SELECTING: &str = "Selecting games";
const READING: &str = "Reading";

/// More threads than any machine has cores would only exhaust memory.
const MOST_THREADS: usize = 1024;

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

    /// Only this share of the games, such as 0.01 or 1%, picked by chance
    #[arg(long, value_name = "SHARE", value_parser = parse_share, help_heading = SELECTING)]
    pub sample: Option<f64>,

    /// The same seed picks the same sample [default: 0]
    #[arg(long, value_name = "N", requires = "sample", help_heading = SELECTING)]
    pub seed: Option<u64>,

    /// Pass over the first N selected games
    #[arg(long, value_name = "N", help_heading = SELECTING)]
    pub skip: Option<u64>,

    /// Stop after N selected games
    #[arg(long, value_name = "N", help_heading = SELECTING)]
    pub limit: Option<u64>,

    /// The text encoding, such as windows-1251 [default: UTF-8, else guessed game by game]
    #[arg(long, value_name = "LABEL", help_heading = READING)]
    pub encoding: Option<Encoding>,

    /// The language of the piece letters: en, de, fr, es, it, nl or ru [default: en]
    #[arg(long, value_name = "LANGUAGE", help_heading = READING)]
    pub pieces: Option<PieceLetters>,

    /// An opening book, for book_eco, book_name and fmt's ECO and Opening tags: a TSV or PGN file, or a folder of them
    #[arg(long, value_name = "PATH", help_heading = READING)]
    pub openings: Option<PathBuf>,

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
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get).min(MOST_THREADS)
    }

    /// Whether every game is wanted.
    pub fn selects_all(&self) -> bool {
        self.conditions.is_empty()
            && self.players.is_empty()
            && self.sample.is_none()
            && self.skip.or(self.limit).is_none()
    }

    /// The options that hold for PGN of our own making too.
    pub fn limits(&self) -> ReadOptions {
        ReadOptions::new().max_game_bytes(self.max_game_size).max_depth(self.max_depth.into())
    }

    pub fn read_options(&self) -> ReadOptions {
        let mut options = self.limits();
        if let Some(encoding) = self.encoding {
            options = options.encoding(encoding);
        }
        if let Some(pieces) = self.pieces {
            options = options.pieces(pieces);
        }
        if let Some(shard) = self.shard {
            options = options.shard(shard);
        }
        options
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
