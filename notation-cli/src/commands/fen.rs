//! `notation fen`

use std::io::Write;

use anyhow::{Result, anyhow};
use notation_core::{EnPassant, Position, Variant};

use super::position_argument::read_position;
use crate::output::Output;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation fen start e4 c5 Nf3
  notation fen '4k3/P7/8/8/8/8/8/4K3 w - - 0 40' a7a8q
  notation fen --variant crazyhouse start e4 d5 exd5 Qxd5 P@e4";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// A FEN or a line of EPD, or `start` for the one that a game starts with
    fen: String,

    /// Moves to play, in SAN or UCI; move numbers are passed over
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,

    /// Castle by the rules of Chess960, even if the position looks standard
    #[arg(long)]
    chess960: bool,

    /// The rules: crazyhouse, atomic, antichess, horde, kingofthehill, racingkings, threecheck or chess960
    #[arg(long, value_name = "NAME", conflicts_with = "chess960")]
    variant: Option<Variant>,

    /// When to write the en-passant square
    #[arg(long, value_name = "WHEN", default_value = "always")]
    en_passant: EnPassantRule,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum EnPassantRule {
    /// After every double pawn push, as the standard says
    Always,
    /// Only if the capture is legal, as Lichess and python-chess do
    Legal,
}

impl From<EnPassantRule> for EnPassant {
    fn from(rule: EnPassantRule) -> EnPassant {
        match rule {
            EnPassantRule::Always => EnPassant::Always,
            EnPassantRule::Legal => EnPassant::Legal,
        }
    }
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let position = match play(&args, report) {
        Ok(position) => position,
        Err(error) => {
            report.error(error);
            return Ok(());
        }
    };
    let mut output = Output::stdout();
    writeln!(output, "{}", position.to_fen(args.en_passant.into()))?;
    output.finish()
}

fn play(args: &Args, report: &Report) -> Result<Position> {
    let mut words = args.moves.iter().flat_map(|moves| moves.split_whitespace()).peekable();
    let chosen = args.variant.or(args.chess960.then_some(Variant::Chess960));
    let variant = chosen.unwrap_or(Variant::Standard);
    let is_start = matches!(&*args.fen, "start" | "startpos");
    let mut fen = if is_start { Position::start_of(variant).to_string() } else { args.fen.clone() };
    // Without quotes, the shell hands over each field by itself.
    if !fen.trim().contains(' ') {
        let fields: Vec<_> = words.by_ref().take(3).collect();
        let is_counter = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+');
        let count = if variant == Variant::ThreeCheck { 3 } else { 2 };
        let counters: Vec<_> = std::iter::from_fn(|| words.next_if(is_counter)).take(count).collect();
        fen.extend(fields.into_iter().chain(counters).flat_map(|field| [" ", field]));
    }
    let mut position = read_position(&fen, chosen, report)?;
    for (number, text) in (1..).zip(words.map(without_number).filter(|text| !text.is_empty())) {
        position.play(text).map_err(|error| anyhow!("ply {number}: {error}"))?;
    }
    Ok(position)
}

/// `e4` for `1.e4`, and nothing for `1...`.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}
