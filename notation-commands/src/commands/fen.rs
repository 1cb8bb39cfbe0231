//! `notation fen`

use notation_core::{Diagnostic, EnPassant, Position, Variant};
use notation_table::__private::invalid;

use super::typed::read_position;
use crate::context::Context;
use crate::error::Result;
use crate::options::{ReportDestination, TableColumns, one_of};
use crate::report::{Printed, Report, ReportOutput};

const EXAMPLES: &str = "\
Examples:
  notation fen start e4 c5 Nf3
  notation fen '4k3/P7/8/8/8/8/8/4K3 w - - 0 40' a7a8q
  notation fen --variant crazyhouse start e4 d5 exd5 Qxd5 P@e4";

/// Check a position, and play moves on it
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Fen {
    /// A FEN or a line of EPD, or `start` for the one that a game starts with
    pub fen: String,

    /// Moves to play, in SAN or UCI; move numbers are passed over
    #[arg(value_name = "MOVE")]
    pub moves: Vec<String>,

    /// Castle by the rules of Chess960, even if the position looks standard
    #[arg(long)]
    pub chess960: bool,

    /// The rules: crazyhouse, atomic, antichess, horde, kingofthehill, racingkings, threecheck or chess960
    #[arg(long, value_name = "NAME", conflicts_with = "chess960")]
    pub variant: Option<Variant>,

    /// When to write the en passant square: after every double push, or only if the capture is legal [default: always]
    #[arg(long, value_name = "WHEN", value_parser = one_of(TableColumns::EN_PASSANT))]
    pub en_passant: Option<EnPassant>,

    /// Where the report goes.
    #[command(flatten)]
    pub to: ReportDestination,
}

impl Fen {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let position = match self.play(context) {
            Ok(position) => position,
            Err(error) => {
                context.error(error);
                return Ok(Report::new(Printed::lines::<String>("fen", [])));
            }
        };
        let fen = position.to_fen(self.en_passant.unwrap_or_default());
        ReportOutput::new(context, None, &self.to)?.finish(None, Report::new(Printed::lines("fen", [fen])))
    }

    fn play(&self, context: &Context<'_>) -> Result<Position, Diagnostic> {
        let mut words = self.moves.iter().flat_map(|moves| moves.split_whitespace()).peekable();
        let chosen = self.variant.or(self.chess960.then_some(Variant::Chess960));
        let variant = chosen.unwrap_or(Variant::Standard);
        let is_start = matches!(&*self.fen, "start" | "startpos");
        let mut fen = if is_start { Position::start_of(variant).to_string() } else { self.fen.clone() };
        // Without quotes, the shell hands over each field by itself.
        if !fen.trim().contains(' ') {
            let fields: Vec<_> = words.by_ref().take(3).collect();
            let is_counter = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'+');
            let count = if variant == Variant::ThreeCheck { 3 } else { 2 };
            let counters: Vec<_> = std::iter::from_fn(|| words.next_if(is_counter)).take(count).collect();
            fen.extend(fields.into_iter().chain(counters).flat_map(|field| [" ", field]));
        }
        let mut position = read_position(&fen, chosen, context)?;
        for (number, text) in (1..).zip(words.map(without_number).filter(|text| !text.is_empty())) {
            position.play(text).map_err(|error| invalid(format_args!("ply {number}: {error}")))?;
        }
        Ok(position)
    }
}

/// `e4` for `1.e4`, and nothing for `1...`.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}
