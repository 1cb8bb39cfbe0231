//! `notation convert`

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use notation_core::{PieceLetters, WriteOptions};

use crate::columns::Column;
use crate::import::{self, Import};
use crate::input::Input;
use crate::output::{Destination, Output, ScratchFile, format_extension};
use crate::report::Report;
use crate::scan::Scan;
use crate::table::{self, Per, Style};
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  notation convert games.pgn --columns white,black,result,final_fen
  notation convert games.pgn --per move -o moves.parquet
  notation convert games.pgn --to jsonl | notation convert --to pgn";

/// With `variant` and `fen`, since the moves mean nothing without the position that they start from.
const GAME_COLUMNS: &str =
    "game,event,site,date,round,white,black,result,white_elo,black_elo,eco,time_control,variant,fen,moves";
const MOVE_COLUMNS: &str = "game,ply,side,san,uci,fen_before,clock,time_spent,eval_cp,eval_mate";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// The format to write [default: by the extension of --output, else csv]
    #[arg(short, long, value_name = "FORMAT")]
    to: Option<Format>,

    /// The format to read [default: by the extension, else by the first bytes]
    #[arg(short, long, value_name = "FORMAT")]
    from: Option<import::Format>,

    /// The columns of the table (see `notation columns`); without them, JSON holds whole games
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,

    /// What a row stands for [default: game]
    #[arg(long, value_name = "UNIT")]
    per: Option<Per>,

    /// In CSV and TSV, neither add nor remove the ' before text that a spreadsheet would run as a formula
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
    #[cfg(feature = "parquet")]
    Parquet,
    Pgn,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = args.format()?;
    let is_table = !args.columns.is_empty() || args.per.is_some();
    if format == Format::Pgn && is_table {
        bail!("PGN holds whole games: --columns and --per are for tables");
    }
    #[cfg(feature = "parquet")]
    if format == Format::Parquet && args.output.file().is_none() && std::io::IsTerminal::is_terminal(&std::io::stdout())
    {
        bail!("Parquet is not text: pass -o FILE");
    }
    #[cfg(feature = "parquet")]
    if let Some(path) = args
        .output
        .file()
        .filter(|path| format == Format::Parquet && crate::output::Compression::of_path(path).is_some())
    {
        bail!(
            "cannot write {}: Parquet is compressed inside, and no reader opens it packed again; end the name in .parquet",
            shown(path)
        );
    }
    let per = args.per.unwrap_or_default();
    let mut scan = Scan::new(&args.input, report)?;
    let is_tree = format == Format::Pgn || !is_table && matches!(format, Format::Json | Format::Jsonl);
    let columns = if is_tree { Vec::new() } else { args.columns(&mut scan)? };
    let mut output = scan.open_output(&args.output)?;

    let _stdin_copy = if args.from.is_none() { spool_unclear_stdin(&mut scan)? } else { None };
    let imports = args.imports(&scan)?;
    if format == Format::Pgn && args.input.selects_all() && imports.len() == scan.sources().len() {
        for (index, from) in imports {
            import::write_pgn(&scan.sources()[index], from, &args.input, &mut output, report)?;
        }
        return output.finish();
    }
    let _copies = replace_by_pgn(&mut scan, imports, &args.input, report)?;

    let mut write_text = |style| {
        if is_tree {
            table::write_trees(&mut scan, style, &mut output)
        } else {
            table::write_rows(&mut scan, columns.clone(), per, style, &mut output, report)
        }
    };
    match format {
        Format::Csv => write_text(Style::Delimited { delimiter: b',', guards: !args.raw_cells }),
        Format::Tsv => write_text(Style::Delimited { delimiter: b'\t', guards: !args.raw_cells }),
        Format::Jsonl => write_text(Style::JsonLines),
        Format::Json => write_text(Style::JsonArray),
        #[cfg(feature = "parquet")]
        Format::Parquet => table::parquet::write(&mut scan, columns, per, args.input.threads(), &mut output),
        Format::Pgn => write_pgn(&mut scan, &mut output),
    }?;
    output.finish()
}

/// Only the first read of standard input can be looked at and left in place. If that is too short to tell the
/// format, the input goes through a temporary file.
fn spool_unclear_stdin(scan: &mut Scan<'_>) -> Result<Option<ScratchFile>> {
    let Some(index) = scan.sources().iter().position(|source| source.path().is_none()) else { return Ok(None) };
    if !io::stdin().lock().fill_buf().map_or(Ok(false), import::Format::needs_more_than)? {
        return Ok(None);
    }
    let (source, copy) = scan.sources()[index].spool()?;
    scan.replace_source(index, source);
    Ok(Some(copy))
}

/// Columns and conditions work on PGN, so other input goes through a temporary file.
fn replace_by_pgn(
    scan: &mut Scan<'_>,
    imports: Vec<(usize, Import)>,
    input: &Input,
    report: &Report,
) -> Result<Vec<ScratchFile>> {
    let mut copies = Vec::new();
    for (index, from) in imports {
        let (source, mut copy) = (&scan.sources()[index], ScratchFile::new()?);
        import::write_pgn(source, from, input, copy.file(), report)?;
        scan.replace_by_conversion(index, source.copied_to(copy.path())?);
        copies.push(copy);
    }
    Ok(copies)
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

    /// The sources that are not PGN.
    fn imports(&self, scan: &Scan<'_>) -> Result<Vec<(usize, Import)>> {
        let mut imports = Vec::new();
        for (index, source) in scan.sources().iter().enumerate() {
            match self.from.map_or_else(|| import::Format::of(source), Ok)? {
                import::Format::Pgn => {}
                _ if self.input.shard.is_some() => bail!("--shard needs PGN, which {} is not", source.name()),
                _ if self.input.pieces.is_some_and(|pieces| pieces != PieceLetters::English) => {
                    bail!("--pieces needs PGN, which {} is not", source.name())
                }
                format => imports.push((index, Import { format, is_guarded: !self.raw_cells })),
            }
        }
        Ok(imports)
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
