//! The flags of `fmt` that change what a game says.

use notation_core::search::OpeningBook;
use notation_core::{Date, Diagnostic, Game, Outcome, Strip, is_unknown, same_name, tag_name};

const EDITING: &str = "Editing";

#[derive(clap::Args, Clone)]
pub struct Edits {
    /// Remove these annotations
    #[arg(long, value_name = "KINDS", value_delimiter = ',', help_heading = EDITING)]
    strip: Vec<Annotation>,

    /// Give every game this tag; repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_tag, help_heading = EDITING)]
    set_tag: Vec<(String, String)>,

    /// Remove these tags; one of the Seven Tag Roster gets its placeholder
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = EDITING)]
    drop_tags: Vec<String>,

    /// Remove all tags but these, the Seven Tag Roster, FEN, SetUp and Variant
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = EDITING)]
    keep_tags: Option<Vec<String>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Annotation {
    Comments,
    Variations,
    Nags,
    Clocks,
    Evals,
}

impl Edits {
    /// Fails if the game's moves depend on a tag that is changed.
    pub fn apply(&self, game: &mut Game, book: Option<&OpeningBook>) -> Result<(), Diagnostic> {
        if let Some(book) = book {
            book.label(game);
        }
        for annotation in &self.strip {
            game.strip(match annotation {
                Annotation::Comments => Strip::Comments,
                Annotation::Variations => Strip::Variations,
                Annotation::Nags => Strip::Nags,
                Annotation::Clocks => Strip::Clocks,
                Annotation::Evals => Strip::Evals,
            });
        }
        if let Some(kept) = &self.keep_tags {
            let roster = ["Event", "Site", "Date", "Round", "White", "Black"];
            game.retain_tags(|name, _| roster.contains(&name) || kept.iter().any(|kept| same_name(kept, name)));
        }
        for dropped in &self.drop_tags {
            let names = game.tags().iter().map(|(name, _)| name).filter(|name| same_name(name, dropped));
            for name in names.map(str::to_owned).collect::<Vec<_>>() {
                game.remove_tag(&name)?;
            }
        }
        self.set_tag.iter().try_for_each(|(name, value)| game.set_tag(name, value))
    }
}

fn parse_tag(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write a name and a value, like Event=Club")?;
    let name = tag_name(name);
    let fault = match &*name {
        name if same_name(name, "Result") => value.parse::<Outcome>().err(),
        name if same_name(name, "Date") => value.parse::<Date>().err(),
        _ => None,
    };
    if let Some(fault) = fault.filter(|_| !is_unknown(value)) {
        return Err(fault.to_string());
    }
    Game::new().set_tag(&name, value).map_err(|fault| fault.to_string())?;
    Ok((name.into_owned(), value.to_owned()))
}
