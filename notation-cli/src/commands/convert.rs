//! `notation convert`

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use notation_core::PieceLetters;
use notation_table::read::ReaderBuilder;
use notation_table::{Compression, Format, Per, Scan, TableOptions};

use super::fen::EnPassantRule;
use super::import;
use super::page::PageFlags;
use crate::input::Input;
use crate::job::Job;
use crate::output::{Destination, ScratchFile};
use crate::report::Report;
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  notation convert games.pgn --columns white,black,result,final_fen
  notation convert games.pgn --per move -o moves.parquet
  notation convert games.pgn -o games.html
  notation convert games.pgn --per move --where 'capture and ply < 20' --columns game,ply,san
  notation convert games.pgn --to jsonl | notation convert --to pgn";

#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// The format to write [default: by the extension of --output, else csv, lined up on a terminal]
    #[arg(short, long, value_name = "FORMAT")]
    to: Option<FormatName>,

    /// The format to read [default: by the extension, else by the first bytes]
    #[arg(short, long, value_name = "FORMAT")]
    from: Option<FormatName>,

    /// The columns of the table (see `notation columns`); without them, JSON holds whole games
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,

    /// What a row stands for [default: game]
    #[arg(long, value_name = "UNIT")]
    per: Option<Unit>,

    /// With --per move, give a broken game's rows up to its error, which is still reported
    #[arg(long)]
    until_error: bool,

    /// When a column's FEN names the en-passant square
    #[arg(long, value_name = "WHEN", default_value = "always")]
    en_passant: EnPassantRule,

    /// In CSV and TSV, neither add nor remove the ' before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw_cells: bool,

    /// In CSV and TSV, write no line with the names of the columns
    #[arg(long)]
    no_header: bool,

    #[command(flatten)]
    output: Destination,

    #[command(flatten)]
    page: PageFlags,

    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Csv,
    Tsv,
    #[value(alias = "ndjson")]
    Jsonl,
    Json,
    #[cfg(feature = "parquet")]
    Parquet,
    Pgn,
    Epd,
    Html,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Format {
        match name {
            FormatName::Csv => Format::Csv,
            FormatName::Tsv => Format::Tsv,
            FormatName::Jsonl => Format::Jsonl,
            FormatName::Json => Format::Json,
            #[cfg(feature = "parquet")]
            FormatName::Parquet => Format::Parquet,
            FormatName::Pgn => Format::Pgn,
            FormatName::Epd => Format::Epd,
            FormatName::Html => Format::Html,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    Game,
    Move,
}

pub fn run(args: Args, report: &Report) -> Result<()> {
    let format = args.format()?;
    let page = args.page.to_options(format)?;
    let query =
        args.input.query()?.columns(&args.columns).en_passant(args.en_passant.into()).until_error(args.until_error);
    let query = match args.per {
        Some(Unit::Game) => query.per(Per::Game),
        Some(Unit::Move) => query.per(Per::Move),
        None => query,
    };
    let mut job = Job::with_query(&args.input, query, report)?;
    let mut output = job.open_output(&args.output)?;

    let tables = args.tables(&mut job.scan)?;
    let reading = ReaderBuilder::new().raw_cells(args.raw_cells).max_game_bytes(args.input.max_game_size);
    let reading =
        args.input.encoding.into_iter().fold(reading.threads(job.scan.query().threads()), ReaderBuilder::encoding);
    if format == Format::Pgn && job.scan.query().selects_all() && tables.len() == job.scan.sources().len() {
        for (index, from) in tables {
            import::write_pgn(&job.scan.sources()[index], from, &reading, &mut output, report)?;
        }
        return output.finish();
    }
    // Columns and conditions work on PGN, so other input goes through a temporary file.
    let mut copies = Vec::new();
    for (index, from) in tables {
        let (source, mut copy) = (&mut job.scan.sources_mut()[index], ScratchFile::new()?);
        import::write_pgn(source, from, &reading, copy.file(), report)?;
        copy.stand_in_for(source)?;
        *source = source.clone().in_export_format();
        copies.push(copy);
    }
    job.scan.write(args.table_options(format).page(page), &mut output, report)?;
    output.finish()
}

impl Args {
    /// The format to write, if the other arguments allow it.
    fn format(&self) -> Result<Format> {
        let format = match (self.to, self.output.file()) {
            (None, Some(path)) => Format::from_path(path)
                .with_context(|| format!("the name {} does not tell the format: pass --to", shown(path)))?,
            (to, _) => to.map_or(Format::Csv, Format::from),
        };
        match (format, self.output.file()) {
            (Format::Pgn, _) if !self.columns.is_empty() || self.per.is_some() => {
                bail!("PGN holds whole games: --columns and --per are for tables")
            }
            (Format::Epd, _) if !self.columns.is_empty() => bail!("EPD holds positions: --columns is for tables"),
            (Format::Parquet, None) if io::stdout().is_terminal() => bail!("Parquet is not text: pass -o FILE"),
            (Format::Parquet, Some(path)) if Compression::from_path(path).is_some() => bail!(
                "cannot write {}: Parquet is compressed inside, and no reader opens it packed again; end the name in .parquet",
                shown(path)
            ),
            _ => Ok(format),
        }
    }

    fn table_options(&self, format: Format) -> TableOptions {
        let options = TableOptions::new(format).raw_cells(self.raw_cells).no_header(self.no_header);
        if self.to.is_some() || self.output.file().is_some() || !io::stdout().is_terminal() {
            return options;
        }
        options.aligned(terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| width.0.into()))
    }

    /// The sources that are tables or JSON, by index.
    fn tables(&self, scan: &mut Scan) -> Result<Vec<(usize, Format)>> {
        let mut tables = Vec::new();
        for (index, source) in scan.sources_mut().iter_mut().enumerate() {
            match self.from.map_or_else(|| source.format(), |name| Ok(name.into()))? {
                Format::Pgn | Format::Epd => {}
                Format::Html => bail!("a web page can be written, but not read"),
                _ if self.input.shard.is_some() => bail!("--shard needs PGN, which {} is not", source.name()),
                _ if self.input.pieces.is_some_and(|pieces| pieces != PieceLetters::English) => {
                    bail!("--pieces needs PGN, which {} is not", source.name())
                }
                format => tables.push((index, format)),
            }
        }
        Ok(tables)
    }
}
