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

/// The study or event that a game belongs to, and its chapter there.
fn collection_and_chapter(game: &Game) -> [Option<&str>; 2] {
    let [study, chapter, event] = ["StudyName", "ChapterName", "Event"].map(|tag| known(game, tag));
    // Lichess's older exports have only an Event, which reads `study: chapter`.
    let is_of_study = study.is_some() || known(game, "Site").is_some_and(|site| site.contains("lichess.org/study"));
    let parts = event.filter(|_| is_of_study && chapter.is_none()).and_then(|event| event.split_once(": "));
    [study.or(parts.map(|(study, _)| study)).or(event), chapter.or(parts.map(|(_, chapter)| chapter))]
}

/// Any of these may be empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Heading {
    /// The study or event, as plain text. The other texts are markup.
    pub collection: Option<String>,
    pub name: String,
    /// Whether the name is only the event's, for want of players and a chapter.
    pub is_named_by_event: bool,
    pub details: String,
    /// The details that the list of games shows.
    pub brief: String,
}

impl Heading {
    /// A puzzle leaves out the opening, and its id is its name.
    pub fn new(game: &Game, is_puzzle: bool) -> Heading {
        let [collection, chapter] = collection_and_chapter(game);
        // A broadcast's chapters only repeat the players.
        let names_players = |chapter: &&str| {
            ["White", "Black"].iter().all(|tag| known(game, tag).is_some_and(|name| chapter.contains(name)))
        };
        let markup = |text: &str| Escaped(text).to_string();
        let chapter = chapter.filter(|chapter| !names_players(chapter)).map(markup);
        let id = known(game, "id").or_else(|| known(game, "PuzzleId"));
        let rating = known(game, "PuzzleId").and(known(game, "Rating")).map(|rating| format!("rated {rating}"));
        let mut names = [chapter, players(game), id.map(markup), rating.as_deref().map(markup)].into_iter().flatten();
        let name = names.next();

        let round = known(game, "Round").map(|round| format!("round {round}"));
        let date = known(game, "Date").or_else(|| known(game, "UTCDate")).map(date_in_words);
        let opening = ["ECO", "Opening", "Variation"].into_iter().filter_map(|tag| known(game, tag));
        let opening = Some(opening.collect::<Vec<_>>().join(" ")).filter(|text| !is_puzzle && !text.is_empty());
        let variant = known(game, "Variant").filter(|_| game.variant() != Some(Variant::Standard));
        let annotator = known(game, "Annotator").map(|name| format!("notes by {name}"));
        let [round, date, opening, annotator] = [&round, &date, &opening, &annotator].map(Option::as_deref);
        let details = [known(game, "Site"), round, date, variant, opening, annotator].into_iter().flatten().map(markup);
        let details = names.chain(details).collect::<Vec<_>>().join(" · ");
        let brief = [round, date, opening.filter(|_| name.is_none())].into_iter().flatten().map(markup);
        let brief = brief.collect::<Vec<_>>().join(" · ");

        // The style sheet hides the event if it is the page's heading.
        let event = collection.filter(|_| name.is_some()).map(Escaped);
        let joint = |text: &str| if text.is_empty() { "" } else { " · " };
        let (details, brief) = match event {
            Some(event) => (
                format!(r#"<span class="collection">{event}{}</span>{details}"#, joint(&details)),
                format!(r#"{brief}<span class="collection">{}{event}</span>"#, joint(&brief)),
            ),
            None => (details, brief),
        };
        Heading {
            collection: collection.map(str::to_owned),
            is_named_by_event: name.is_none(),
            name: name.or_else(|| known(game, "Event").map(markup)).unwrap_or_default(),
            details,
            brief,
        }
    }
}

fn players(game: &Game) -> Option<String> {
    let player = |[name, rating]: [&str; 2]| {
        let rating = known(game, rating).and_then(|text| parse_rating(text).ok()?);
        let rating = rating.map(|rating| format!("\u{a0}<small>{rating}</small>")).unwrap_or_default();
        Some(format!("<bdi>{}</bdi>{rating}", Escaped(known(game, name)?)))
    };
    match [["White", "WhiteElo"], ["Black", "BlackElo"]].map(player) {
        [Some(white), Some(black)] => Some(format!(
            r#"<span class="player white">{white}</span><span class="versus"> – </span><span class="player black">{black}</span>"#
        )),
        // Books of studies and lessons put a name in one of the two tags.
        [white, black] => white.or(black).map(|name| format!(r#"<span class="player">{name}</span>"#)),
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

/// The result as markup; empty if there is none. An arbiter's, such as `+/-` for a forfeit, is shown as it is.
pub(super) fn result(game: &Game) -> String {
    let score = match (game.outcome(), known(game, "Result")) {
        (Outcome::Unknown, None | Some("*")) => return String::new(),
        (Outcome::Unknown, Some(written)) => Escaped(written).to_string(),
        (outcome, _) => outcome.as_str().replace("1/2", "½").replace('-', "–"),
    };
    format!(r#"<span class="result">{score}</span>"#)
}
