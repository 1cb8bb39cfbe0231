//! The flags of `convert --to html`.

use anyhow::{Result, bail};
use notation_core::html::PageOptions;
use notation_core::{MoveStyle, PieceLetters};
use notation_table::Format;

#[derive(clap::Args)]
#[group(id = "page")]
pub struct PageFlags {
    /// The page's heading [default: the study or event that all games share]
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    title: Option<String>,

    /// Show each game that starts from a FEN as a puzzle, with its moves as the solution
    #[arg(long, help_heading = HEADING)]
    puzzles: bool,

    /// How moves are written: san (Nf3), long (Ng1-f3) or uci (g1f3) [default: san]
    #[arg(long, value_name = "STYLE", help_heading = HEADING)]
    move_style: Option<MoveStyle>,

    /// How pieces are written: figurines, or the letters of en, de, fr, es, it, nl or ru [default: figurines]
    #[arg(long, value_name = "STYLE", help_heading = HEADING)]
    piece_style: Option<PieceLetters>,
}

const HEADING: &str = "Web page (--to html)";

impl PageFlags {
    pub fn to_options(&self, format: Format) -> Result<PageOptions> {
        let has_style = self.move_style.is_some() || self.piece_style.is_some();
        if format != Format::Html && (has_style || self.puzzles || self.title.is_some()) {
            bail!("--title, --puzzles, --move-style and --piece-style are for --to html; `fmt` has the styles for PGN");
        }
        let options = self.title.iter().fold(PageOptions::new().puzzles(self.puzzles), PageOptions::title);
        let options = self.move_style.into_iter().fold(options, PageOptions::move_style);
        Ok(self.piece_style.into_iter().fold(options, PageOptions::piece_style))
    }
}
