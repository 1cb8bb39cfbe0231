//! `notation convert`

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use notation_core::WriteOptions;
use std::io::Write;

use crate::columns::Column;
use crate::input::Input;
use crate::output::{Destination, Output, format_extension};
use crate::report::Report;
use crate::scan::Scan;
use crate::table::{self, Per, Style};
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  notation convert games.pgn --columns white,black,result,final_fen
  notation convert games.pgn --per move -o moves.parquet
  notation convert games.pgn --to jsonl | notation convert --to pgn";

/// With `fen`, since the moves mean nothing without the position that they start from.
const GAME_COLUMNS: &str =
    "game,event,site,date,round,white,black,result,white_elo,black_elo,eco,time_control,fen,moves";
const MOVE_COLUMNS: &str = "game,ply,side,san,uci,fen_before,clock,time_spent,eval_cp,eval_mate";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// The format to write [default: by the extension of --output, else csv]
    #[arg(short, long, value_name = "FORMAT")]
    to: Option<Format>,

    /// The columns of the table (see `notation columns`); without them, JSON holds whole games
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,

    /// What a row stands for [default: game]
    #[arg(long, value_name = "UNIT")]
    per: Option<Per>,

    /// In CSV and TSV, put no ' before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw_cells: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Csv,
    Tsv,
    #[value(alias = "ndjson")]
    Jsonl,
    Json,
    Pgn,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = args.format()?;
    let is_table = !args.columns.is_empty() || args.per.is_some();
    if format == Format::Pgn && is_table {
        bail!("PGN holds whole games: --columns and --per are for tables");
    }
    let mut scan = Scan::new(&args.input, report)?;
    let mut output = args.output.open(args.input.threads())?;
    let style = match format {
        Format::Csv => Style::Delimited { delimiter: b',', guards: !args.raw_cells },
        Format::Tsv => Style::Delimited { delimiter: b'\t', guards: !args.raw_cells },
        Format::Jsonl => Style::JsonLines,
        Format::Json => Style::JsonArray,
        Format::Pgn => return write_pgn(&mut scan, &mut output).and_then(|()| output.finish()),
    };
    if is_table || matches!(style, Style::Delimited { .. }) {
        let columns = args.columns(&mut scan)?;
        table::write_rows(&mut scan, columns, args.per.unwrap_or_default(), style, &mut output, report)?;
    } else {
        table::write_trees(&mut scan, style, &mut output)?;
    }
    output.finish()
}

fn write_pgn(scan: &mut Scan<'_>, output: &mut Output) -> Result<()> {
    scan.run(|row, out| row.record().rewrite(&WriteOptions::new(), |_| {}, out), |game, ()| Ok(output.write_all(game)?))
}

impl Args {
    fn format(&self) -> Result<Format> {
        let (None, Some(path)) = (self.to, self.output.file()) else { return Ok(self.to.unwrap_or(Format::Csv)) };
        let format = format_extension(path).and_then(|extension| Format::from_str(&extension, true).ok());
        format.with_context(|| format!("the name {} does not tell the format: pass --to", shown(path)))
    }

    fn columns(&self, scan: &mut Scan<'_>) -> Result<Vec<Column>> {
        let per = self.per.unwrap_or_default();
        if per == Per::Move {
            scan.plan().replay_output();
        }
        if self.columns.is_empty() {
            // Games are numbered within their files.
            let file = (scan.sources().len() > 1).then_some("file");
            let defaults = if per == Per::Move { MOVE_COLUMNS } else { GAME_COLUMNS };
            return file.into_iter().chain(defaults.split(',')).map(|name| scan.plan().output(name)).collect();
        }
        let mut columns: Vec<Column> = Vec::new();
        for name in &self.columns {
            let column = scan.plan().output(name)?;
            if columns.iter().any(|other| other.name() == column.name()) {
                bail!("the column `{}` is named twice", column.name());
            }
            scan.plan().watch(&column);
            columns.push(if per == Per::Move { column } else { column.of_games()? });
        }
        Ok(columns)
    }
}
