//! `notation convert`

use notation_core::html::PageOptions;
use notation_core::{MoveStyle, PieceLetters};
use notation_table::__private::shown;
use notation_table::{Compression, Format, TableOptions};

use crate::context::Context;
use crate::error::{Result, refusal, refusal_with};
use crate::guard::Content;
use crate::job::Job;
use crate::options::{Destination, Input, TableColumns, format_parser};
use crate::report::{Counts, Report};

const EXAMPLES: &str = "\
Examples:
  notation convert games.pgn --columns white,black,result,final_fen
  notation convert games.pgn --per move -o moves.parquet
  notation convert games.pgn -o games.html
  notation convert games.pgn --per move --where 'capture and ply < 20' --columns game,ply,san
  notation convert games.pgn --to jsonl | notation convert --to pgn";

const WRITABLE: &[&str] = &["csv", "tsv", "jsonl", "json", "parquet", "pgn", "epd", "html"];
const PAGE: &str = "Web page (--to html)";

/// Turn games into a table, JSON, EPD or a page, or back into PGN
#[derive(clap::Args, Clone, Debug, Default)]
#[command(before_help = EXAMPLES)]
pub struct Convert {
    /// The format to write [default: by the extension of --output, else csv, lined up on a terminal]
    #[arg(short, long, value_name = "FORMAT", value_parser = format_parser(WRITABLE))]
    pub to: Option<Format>,

    /// The rows and columns.
    #[command(flatten)]
    pub table: TableColumns,

    /// In CSV and TSV, write no line with the names of the columns
    #[arg(long)]
    pub no_header: bool,

    /// Where the result goes.
    #[command(flatten)]
    pub destination: Destination,

    /// The page's heading [default: the study or event that all games share]
    #[arg(long, value_name = "TEXT", help_heading = PAGE)]
    pub title: Option<String>,

    /// Show each game that starts from a FEN as a puzzle, with its moves as the solution
    #[arg(long, help_heading = PAGE)]
    pub puzzles: bool,

    /// How moves are written: san (Nf3), long (Ng1-f3) or uci (g1f3) [default: san]
    #[arg(long, value_name = "STYLE", help_heading = PAGE)]
    pub move_style: Option<MoveStyle>,

    /// How pieces are written: figurines, or the letters of en, de, fr, es, it, nl or ru [default: figurines]
    #[arg(long, value_name = "STYLE", help_heading = PAGE)]
    pub piece_style: Option<PieceLetters>,

    /// The games to read.
    #[command(flatten)]
    pub input: Input,
}

impl Convert {
    pub(super) fn run(self, context: &Context<'_>) -> Result<Report> {
        let format = self.format(context)?;
        let options = self.table_options(format, context)?;
        let mut job = Job::new(&self.input, self.table.add_to(self.input.query()?))?;
        if job.tables.has_frame()
            && self.table.columns.is_empty()
            && matches!(format, Format::Csv | Format::Tsv | Format::Parquet)
        {
            return Err(refusal_with(
                "a frame is read as games, so its other columns would be lost",
                "name the [[columns]] to make of those games, or save the frame by its own library",
            ));
        }
        let content = if matches!(format, Format::Pgn | Format::Epd) { Content::Games } else { Content::Other };
        let mut output = context.create(Some(&job), &self.destination, content)?;
        job.report_findings(&mut &*context);
        let needs_no_scan = format == Format::Pgn && job.scan.query().selects_all();
        if !(needs_no_scan && job.tables.write_pgn(&mut job.scan, &mut output, context)?) {
            job.start(context)?.write(options, &mut output, context)?;
        }
        context.finish(Some(&job), output)?;
        Ok(Report::new(Counts(Vec::new())))
    }

    /// The format to write, if the other options allow it.
    fn format(&self, context: &Context<'_>) -> Result<Format> {
        let (file, has_columns) = (self.destination.file(), !self.table.columns.is_empty());
        let format = match (self.to, file) {
            (None, Some(path)) => Format::from_path(path).ok_or_else(|| {
                refusal_with(format_args!("the name {} does not tell the format", shown(path)), "pass [[to]]")
            })?,
            (to, _) => to.unwrap_or(Format::Csv),
        };
        Err(match (format, file) {
            (Format::Pgn, _) if has_columns || self.table.per.is_some() => {
                refusal_with("PGN holds whole games", "[[columns]] and [[per]] are for tables")
            }
            (Format::Epd, _) if has_columns => refusal_with("EPD holds positions", "[[columns]] is for tables"),
            (Format::Parquet, None) if context.host.screen_width().is_some() => {
                refusal_with("Parquet is not text", "pass [[output]]")
            }
            (Format::Parquet, Some(path)) if Compression::from_path(path).is_some() => refusal(format_args!(
                "cannot write {}: Parquet is compressed inside, and no reader opens it packed again; end the name in .parquet",
                shown(path)
            )),
            _ => return Ok(format),
        })
    }

    fn table_options(&self, format: Format, context: &Context<'_>) -> Result<TableOptions> {
        let has_style = self.move_style.is_some() || self.piece_style.is_some();
        if format != Format::Html && (has_style || self.puzzles || self.title.is_some()) {
            let advice = "[[title]], [[puzzles]], [[move_style]] and [[piece_style]] are for [[to=html]]; `fmt` has the styles for PGN";
            return Err(refusal_with("this is no web page", advice));
        }
        let mut page = PageOptions::new()
            .title(self.title.as_deref())
            .puzzles(self.puzzles)
            .move_style(self.move_style.unwrap_or_default());
        if let Some(style) = self.piece_style {
            page = page.piece_style(style);
        }
        let width = context.host.screen_width().filter(|_| self.to.is_none() && self.destination.file().is_none());
        Ok(TableOptions::new(format)
            .raw_cells(self.input.raw_cells)
            .no_header(self.no_header)
            .page(page)
            .aligned(width))
    }
}
