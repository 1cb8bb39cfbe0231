//! What a game's tags say of it, in a reader's words.

use super::escape::Escaped;
use crate::chess::Variant;
use crate::game::Game;
use crate::text::is_unknown;
use crate::values::{Date, Outcome, parse_rating};

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A tag's value, if it says anything.
pub(super) fn known<'g>(game: &'g Game, tag: &str) -> Option<&'g str> {
    game.tag(tag).map(str::trim).filter(|value| !is_unknown(value))
}

/// The name of what the game belongs to.
pub(super) fn collection_name(game: &Game) -> Option<&str> {
    known(game, "StudyName").or_else(|| known(game, "Event"))
}

/// A game's name and details, as markup. Either may be empty.
pub(super) struct Heading {
    pub name: String,
    pub details: String,
}

impl Heading {
    /// A puzzle leaves out the opening, and its `id` is its name.
    pub fn new(game: &Game, is_puzzle: bool) -> Heading {
        let (chapter, event) = (known(game, "ChapterName").or_else(|| known(game, "id")), collection_name(game));
        let (name, event, chapter) = match (players(game), chapter) {
            (Some(players), _) => (players, event, chapter),
            (None, Some(chapter)) => (Escaped(chapter).to_string(), event, None),
            (None, None) => (Escaped(known(game, "Event").unwrap_or_default()).to_string(), None, None),
        };
        let round = known(game, "Round").map(|round| format!("round {round}"));
        let date = known(game, "Date").or_else(|| known(game, "UTCDate")).map(date_in_words);
        let opening = ["ECO", "Opening", "Variation"].into_iter().filter_map(|tag| known(game, tag));
        let opening = Some(opening.collect::<Vec<_>>().join(" ")).filter(|_| !is_puzzle);
        let variant = known(game, "Variant").filter(|_| game.variant() != Some(Variant::Standard));
        let annotator = known(game, "Annotator").map(|name| format!("notes by {name}"));
        let (place, notes) = ([chapter, known(game, "Site"), round.as_deref(), date.as_deref()], annotator.as_deref());
        let details = place.into_iter().chain([variant, opening.as_deref(), notes]).flatten();
        let details: Vec<_> = details.filter(|text| !text.is_empty()).map(|text| Escaped(text).to_string()).collect();
        // The style sheet hides the event if it is the page's heading.
        let joint = if details.is_empty() { "" } else { " · " };
        let event = event.map(|event| format!(r#"<span class="collection">{}{joint}</span>"#, Escaped(event)));
        Heading { name, details: event.unwrap_or_default() + &details.join(" · ") }
    }
}

fn players(game: &Game) -> Option<String> {
    let player = |[name, rating]: [&str; 2]| {
        let rating = known(game, rating).and_then(|text| parse_rating(text).ok()?);
        let rating = rating.map(|rating| format!("\u{a0}<small>{rating}</small>")).unwrap_or_default();
        Some(format!(r#"<span class="player"><bdi>{}</bdi>{rating}</span>"#, Escaped(known(game, name)?)))
    };
    match [["White", "WhiteElo"], ["Black", "BlackElo"]].map(player) {
        [Some(white), Some(black)] => Some(format!(r#"{white}<span class="versus"> – </span>{black}"#)),
        // Books of studies and lessons put a name in one of the two tags.
        [white, black] => white.or(black),
    }
}

fn date_in_words(text: &str) -> String {
    let date: Date = text.parse().unwrap_or_default();
    match (date.day(), date.month().map(|month| MONTHS[usize::from(month) - 1]), date.year()) {
        (Some(day), Some(month), Some(year)) => format!("{day} {month} {year}"),
        (None, Some(month), Some(year)) => format!("{month} {year}"),
        (_, None, Some(year)) => year.to_string(),
        _ => text.into(),
    }
}

/// The result as markup; empty if there is none.
pub(super) fn result(game: &Game) -> String {
    let score = match game.outcome() {
        Outcome::Unknown => return String::new(),
        outcome => outcome.as_str().replace("1/2", "½").replace('-', "–"),
    };
    format!(r#"<span class="result">{score}</span>"#)
}
