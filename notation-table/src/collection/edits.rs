//! Changes to what a game says.

use std::sync::Arc;

use notation_core::collection::Aliases;
use notation_core::{Date, Diagnostic, Game, Outcome, Strip, is_unknown, same_name, tag_name};

/// Changes to make to every game: it is cut, players are renamed and annotations stripped, then tags are kept, dropped
/// and set.
///
/// ```
/// use notation_core::{Game, Strip};
///
/// let mut game: Game = "[Annotator \"Ash\"]\n\n1. e4 {best} *".parse()?;
/// notation_table::Edits::new().strip(Strip::Comments).drop_tag("annotator").set_tag("Event", "Club")?.apply(&mut game)?;
/// assert_eq!((game.tags().get("Event"), game.tags().get("Annotator")), (Some("Club"), None));
/// assert_eq!(game.movetext().to_string(), "1. e4 *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Edits {
    keep_plies: Option<usize>,
    aliases: Option<Arc<Aliases>>,
    strip: Vec<Strip>,
    set_tags: Vec<(String, String)>,
    drop_tags: Vec<String>,
    keep_tags: Option<Vec<String>>,
}

impl Edits {
    /// No change.
    pub fn new() -> Edits {
        Edits::default()
    }

    /// Renames the players by this table, which [`read_aliases`](crate::read_aliases) takes from a file.
    pub fn aliases(self, aliases: impl Into<Arc<Aliases>>) -> Edits {
        Edits { aliases: Some(aliases.into()), ..self }
    }

    /// Removes these annotations.
    pub fn strip(mut self, annotations: Strip) -> Edits {
        self.strip.push(annotations);
        self
    }

    /// Cuts the game and its variations after so many plies, as [`Game::keep_plies`] does.
    pub fn keep_plies(self, plies: impl Into<Option<usize>>) -> Edits {
        Edits { keep_plies: plies.into(), ..self }
    }

    /// Gives every game this tag. It is an error if no tag can have the name, or a Date or Result is not one.
    pub fn set_tag(mut self, name: &str, value: &str) -> Result<Edits, Diagnostic> {
        let name = tag_name(name);
        let error = match &*name {
            name if same_name(name, "Result") => value.parse::<Outcome>().err(),
            name if same_name(name, "Date") => value.parse::<Date>().err(),
            _ => None,
        };
        if let Some(error) = error.filter(|_| !is_unknown(value)) {
            return Err(error.into());
        }
        Game::new().set_tag(&name, value)?;
        self.set_tags.push((name.into_owned(), value.to_owned()));
        Ok(self)
    }

    /// Removes this tag. One of the Seven Tag Roster gets its placeholder.
    pub fn drop_tag(mut self, name: impl Into<String>) -> Edits {
        self.drop_tags.push(name.into());
        self
    }

    /// Removes all tags but these, the Seven Tag Roster, FEN, SetUp and Variant.
    pub fn keep_tags(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Edits {
        self.keep_tags.get_or_insert_default().extend(names.into_iter().map(Into::into));
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        let Edits { keep_plies, aliases, strip, set_tags, drop_tags, keep_tags } = self;
        let has_options = keep_plies.is_some() || aliases.is_some() || keep_tags.is_some();
        !has_options && strip.is_empty() && set_tags.is_empty() && drop_tags.is_empty()
    }

    /// Makes the changes. It fails if the game's moves depend on a tag that is changed, or if both players
    /// would get one name.
    pub fn apply(&self, game: &mut Game) -> Result<(), Diagnostic> {
        self.keep_plies.into_iter().for_each(|plies| game.keep_plies(plies));
        self.aliases.iter().try_for_each(|aliases| aliases.rename(game))?;
        for &annotations in &self.strip {
            game.strip(annotations);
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
        self.set_tags.iter().try_for_each(|(name, value)| game.set_tag(name, value))
    }
}
