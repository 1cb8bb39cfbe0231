//! The options that say how games are edited and written.

use notation_core::{MoveStyle, PieceLetters, Strip, WriteOptions};
use notation_table::Edits;

use super::values::{one_of, trimmed};
use crate::error::Result;

const EDITING: &str = "Editing";
const LAYOUT: &str = "Layout";

const ANNOTATIONS: &[(&str, Strip)] = &[
    ("comments", Strip::Comments),
    ("variations", Strip::Variations),
    ("nags", Strip::Nags),
    ("clocks", Strip::Clocks),
    ("evals", Strip::Evals),
];

/// The edits that `fmt` makes, and the form of its text.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Layout {
    /// Remove these annotations
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of(ANNOTATIONS), help_heading = EDITING)]
    pub strip: Vec<Strip>,

    /// Cut each game and its variations after N plies (half-moves); the result stays
    #[arg(long, value_name = "N", help_heading = EDITING)]
    pub keep_plies: Option<usize>,

    /// Give every game this tag; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_tag, help_heading = EDITING)]
    pub set_tag: Vec<(String, String)>,

    /// Remove these tags; one of the Seven Tag Roster gets its placeholder
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = trimmed, help_heading = EDITING)]
    pub drop_tags: Vec<String>,

    /// Remove all tags but these, the Seven Tag Roster, FEN, SetUp and Variant
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = trimmed, num_args = 0..=1, help_heading = EDITING)]
    pub keep_tags: Option<Vec<String>>,

    /// The longest line of movetext; 0 keeps it on one line [default: 79]
    #[arg(long, value_name = "N", help_heading = LAYOUT)]
    pub width: Option<usize>,

    /// Write 1.e4, and leave out Black's move number after a comment or variation
    #[arg(long, help_heading = LAYOUT)]
    pub compact: bool,

    /// Leave the tags in their order [default: the Seven Tag Roster, then the rest by name]
    #[arg(long, help_heading = LAYOUT)]
    pub keep_tag_order: bool,

    /// How moves are written: san (Nf3), long (Ng1-f3) or uci (g1f3) [default: san]
    #[arg(long, value_name = "STYLE", help_heading = LAYOUT)]
    pub move_style: Option<MoveStyle>,

    /// How pieces are written: figurines, or the letters of en, de, fr, es, it, nl or ru [default: en]
    #[arg(long, value_name = "STYLE", help_heading = LAYOUT)]
    pub piece_style: Option<PieceLetters>,
}

impl Layout {
    /// The changes to make to each game.
    pub fn edits(&self) -> Result<Edits> {
        let mut edits = Edits::new().keep_plies(self.keep_plies);
        if let Some(names) = &self.keep_tags {
            edits = edits.keep_tags(names);
        }
        for &annotations in &self.strip {
            edits = edits.strip(annotations);
        }
        for name in &self.drop_tags {
            edits = edits.drop_tag(name);
        }
        for (name, value) in &self.set_tag {
            edits = edits.set_tag(name, value)?;
        }
        Ok(edits)
    }

    /// The form of the text.
    pub fn write_options(&self) -> WriteOptions {
        let options = WriteOptions::new()
            .compact(self.compact)
            .keep_tag_order(self.keep_tag_order)
            .move_style(self.move_style.unwrap_or_default())
            .piece_style(self.piece_style.unwrap_or_default());
        match self.width {
            Some(width) => options.width((width > 0).then_some(width)),
            None => options,
        }
    }
}

fn parse_tag(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write a name and a value, like Event=Club")?;
    Edits::new().set_tag(name, value).map(|_| (name.into(), value.into())).map_err(|error| error.to_string())
}
