//! `notation fen`

use std::io::Write;

use anyhow::{Result, anyhow};
use notation_core::{EnPassant, Position};

use crate::output::Output;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  notation fen start e4 c5 Nf3
  notation fen '4k3/P7/8/8/8/8/8/4K3 w - - 0 40' a7a8q";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// A position, or `start` for the standard one
    fen: String,

    /// Moves to play, in SAN or UCI; move numbers are passed over
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,

    /// Castle by the rules of Chess960, even if the position looks standard
    #[arg(long)]
    chess960: bool,

    /// When to write the en-passant square
    #[arg(long, value_name = "WHEN", default_value = "always")]
    en_passant: EnPassantRule,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EnPassantRule {
    /// After every double pawn push, as the standard says
    Always,
    /// Only if the capture is legal, as Lichess and python-chess do
    Legal,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let position = match play(&args, report) {
        Ok(position) => position,
        Err(error) => {
            report.error(error);
            return Ok(());
        }
    };
    let en_passant = match args.en_passant {
        EnPassantRule::Always => EnPassant::Always,
        EnPassantRule::Legal => EnPassant::Legal,
    };
    let mut output = Output::stdout();
    writeln!(output, "{}", position.to_fen(en_passant))?;
    output.finish()
}

fn play(args: &Args, report: &Report) -> Result<Position> {
    let mut words = args.moves.iter().flat_map(|moves| moves.split_whitespace()).peekable();
    let mut fen =
        if matches!(&*args.fen, "start" | "startpos") { Position::new().to_string() } else { args.fen.clone() };
    // Without quotes, the shell hands over each field by itself.
    if !fen.trim().contains(' ') {
        let fields: Vec<_> = words.by_ref().take(3).collect();
        let counters = [(); 2].map(|()| words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit())));
        fen.extend(fields.into_iter().chain(counters.into_iter().flatten()).flat_map(|field| [" ", field]));
    }
    let (mut position, repairs) =
        if args.chess960 { Position::from_chess960_fen(&fen)? } else { Position::from_fen(&fen)? };
    repairs.iter().for_each(|repair| report.warning(repair));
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
