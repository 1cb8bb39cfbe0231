//! A game of Lichess's JSON export. It gets the tags that the site's PGN has.

use chrono::{DateTime, Datelike};
use notation_core::__assemble::GameFields;
use notation_core::{Clock, Color, Diagnostic, Eval, Game, Line, Movetext, Nag, Node, Outcome, Tags, Variant};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::pgn_cell::read_pgn;
use super::row::{Remarks, from_column};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LichessGame {
    id: Option<String>,
    rated: Option<bool>,
    variant: Option<String>,
    speed: Option<String>,
    /// In milliseconds since 1970.
    created_at: Option<i64>,
    status: Option<String>,
    players: Players,
    winner: Option<Color>,
    initial_fen: Option<String>,
    opening: Option<Opening>,
    clock: Option<ClockSetting>,
    days_per_turn: Option<u32>,
    #[serde(alias = "arenaTour")]
    tournament: Option<Tournament>,
    #[serde(alias = "swissTour")]
    swiss: Option<Tournament>,
    moves: Option<String>,
    /// In hundredths of a second.
    clocks: Option<Vec<u32>>,
    analysis: Option<Vec<MoveAnalysis>>,
    pgn: Option<String>,
}

#[derive(Deserialize)]
struct Players {
    white: Player,
    black: Player,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Player {
    user: Option<User>,
    /// Of a player with no account, as in an imported game.
    name: Option<String>,
    user_id: Option<String>,
    ai_level: Option<u8>,
    rating: Option<i32>,
    rating_diff: Option<i32>,
    team: Option<String>,
    berserk: Option<bool>,
}

#[derive(Deserialize)]
struct User {
    name: Option<String>,
    id: Option<String>,
    title: Option<String>,
}

#[derive(Deserialize)]
struct Opening {
    eco: Option<String>,
    name: Option<String>,
}

/// In seconds.
#[derive(Deserialize)]
struct ClockSetting {
    initial: u32,
    increment: u32,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a tournament must be an id, or an object with an `id`")]
enum Tournament {
    Id(String),
    Object { id: String },
}

#[derive(Deserialize)]
struct MoveAnalysis {
    /// In centipawns, from White's side.
    eval: Option<i32>,
    mate: Option<i32>,
    /// What should have been played, in SAN.
    variation: Option<String>,
    judgment: Option<Judgment>,
}

#[derive(Deserialize)]
struct Judgment {
    name: Option<String>,
    comment: Option<String>,
}

impl LichessGame {
    pub fn has_shape_of(object: &Map<String, Value>) -> bool {
        object.get("players").is_some_and(|players| players["white"].is_object()) && !object.contains_key("white")
    }

    pub fn to_game(&self, remarks: &mut Remarks) -> Result<Game, Diagnostic> {
        let mut game = GameFields::default();
        self.tags()?.iter().try_for_each(|(name, value)| game.set_other_tag(name, value))?;
        if let Some(pgn) = self.pgn.as_deref() {
            read_pgn("pgn", pgn, &mut game, remarks)?;
        }
        // The clocks here are finer than those in `pgn`.
        if let Some(moves) = self.moves.as_deref() {
            game.set_tree(Movetext::from_line(self.annotated(parse_line("moves", moves)?)?, Outcome::Unknown));
        }
        game.into_game().map_err(|error| error.cause)
    }

    fn tags(&self) -> Result<Tags, Diagnostic> {
        let mut tags = Tags::new();
        let mut set = |name: &str, value: Option<String>| value.map_or(Ok(()), |value| tags.set(name, &value));
        let start = self.created_at.and_then(|millis| DateTime::from_timestamp(millis / 1000, 0));
        let date = start.map(|start| format!("{:04}.{:02}.{:02}", start.year(), start.month(), start.day()));
        set("Event", self.event())?;
        set("Site", self.id.as_ref().map(|id| format!("https://lichess.org/{id}")))?;
        set("Date", date.clone())?;
        set("Round", Some("-".into()))?;
        set("Result", Some(self.outcome().to_string()))?;
        set("UTCDate", date)?;
        set("UTCTime", start.map(|start| start.time().to_string()))?;
        for (side, player) in [("White", &self.players.white), ("Black", &self.players.black)] {
            player.tags().into_iter().try_for_each(|(suffix, value)| set(&format!("{side}{suffix}"), value))?;
        }
        set("Variant", self.variant_name())?;
        set("FEN", self.initial_fen.clone())?;
        set("TimeControl", Some(self.time_control()))?;
        set("ECO", self.opening.as_ref().and_then(|opening| opening.eco.clone()))?;
        set("Opening", self.opening.as_ref().and_then(|opening| opening.name.clone()))?;
        set("Termination", self.status.as_deref().map(|status| termination(status).into()))?;
        Ok(tags)
    }

    fn event(&self) -> Option<String> {
        let mode = if self.rated? { "Rated" } else { "Casual" };
        let kind = self.variant_name().filter(|name| name != FROM_POSITION).or_else(|| {
            let mut letters = self.speed.as_deref()?.chars();
            Some(letters.next()?.to_uppercase().chain(letters).collect())
        })?;
        let link = |path, tournament: &Option<Tournament>| {
            let (Tournament::Id(id) | Tournament::Object { id }) = tournament.as_ref()?;
            Some(format!("{path} https://lichess.org/{path}/{id}"))
        };
        let occasion = link("tournament", &self.tournament).or_else(|| link("swiss", &self.swiss));
        Some(format!("{mode} {kind} {}", occasion.as_deref().unwrap_or("game")))
    }

    /// `None` for standard chess.
    fn variant_name(&self) -> Option<String> {
        Some(match self.variant.as_deref().filter(|&key| key != "standard")? {
            "fromPosition" => FROM_POSITION.into(),
            key => key.parse().map_or(key, |variant: Variant| variant.name()).into(),
        })
    }

    fn time_control(&self) -> String {
        match (&self.clock, self.days_per_turn) {
            (Some(clock), _) => format!("{}+{}", clock.initial, clock.increment),
            (None, Some(days)) => format!("1/{}", u64::from(days) * 86_400),
            (None, None) => "-".into(),
        }
    }

    /// A game with no winner may be a draw, or may not be over.
    fn outcome(&self) -> Outcome {
        match (self.winner, self.status.as_deref().unwrap_or_default()) {
            (Some(Color::White), _) => Outcome::WhiteWins,
            (Some(Color::Black), _) => Outcome::BlackWins,
            (None, "draw" | "stalemate" | "timeout" | "outoftime" | "variantEnd" | "insufficientMaterialClaim") => {
                Outcome::Draw
            }
            (None, _) => Outcome::Unknown,
        }
    }

    /// The lists differ in length: a clock is also noted when a player resigns or runs out of time, and a mate has no
    /// evaluation.
    fn annotated(&self, mut line: Line) -> Result<Line, Diagnostic> {
        for (node, analysis) in line.nodes_mut().iter_mut().zip(self.analysis.iter().flatten()) {
            analysis.add_to(node)?;
        }
        for (node, &hundredths) in line.nodes_mut().iter_mut().zip(self.clocks.iter().flatten()) {
            node.set_clock(Clock::from_millis(u64::from(hundredths) * 10));
        }
        Ok(line)
    }
}

const FROM_POSITION: &str = "From Position";

fn termination(status: &str) -> &'static str {
    match status {
        "created" | "started" => "Unterminated",
        "aborted" | "noStart" => "Abandoned",
        "timeout" | "outoftime" => "Time forfeit",
        "mate" | "resign" | "draw" | "stalemate" | "variantEnd" => "Normal",
        "insufficientMaterialClaim" => "Insufficient material",
        "cheat" => "Rules infraction",
        _ => "Unknown",
    }
}

fn parse_line(field: &str, moves: &str) -> Result<Line, Diagnostic> {
    if moves.trim().is_empty() {
        return Ok(Line::new());
    }
    moves.parse().map(Movetext::into_line).map_err(|error| from_column(field, &error))
}

impl Player {
    /// Each value with what follows `White` or `Black` in its tag's name.
    fn tags(&self) -> [(&'static str, Option<String>); 6] {
        let user = self.user.as_ref();
        let account = user.and_then(|user| user.name.as_ref().or(user.id.as_ref()));
        let name = account.or(self.name.as_ref()).or(self.user_id.as_ref()).cloned();
        let name = self.ai_level.map(|level| format!("lichess AI level {level}")).or(name);
        [
            ("", name.or_else(|| Some("Anonymous".into()))),
            ("Elo", self.rating.map(|rating| rating.to_string())),
            ("RatingDiff", self.rating_diff.map(|change| format!("{change:+}"))),
            ("Title", user.and_then(|user| user.title.clone())),
            ("Team", self.team.clone()),
            ("Berserk", (self.berserk == Some(true)).then(|| "true".into())),
        ]
    }
}

impl MoveAnalysis {
    fn add_to(&self, node: &mut Node) -> Result<(), Diagnostic> {
        if let Some(judgment) = &self.judgment {
            match judgment.name.as_deref() {
                Some("Inaccuracy") => node.add_nag(Nag::DUBIOUS),
                Some("Mistake") => node.add_nag(Nag::MISTAKE),
                Some("Blunder") => node.add_nag(Nag::BLUNDER),
                _ => {}
            }
            judgment.comment.iter().for_each(|comment| node.add_comment(comment.as_str()));
        }
        if let Some(eval) = self.mate.map(Eval::from_mate).or(self.eval.map(Eval::from_centipawns)) {
            node.set_eval(eval);
        }
        node.add_variation(parse_line("analysis", self.variation.as_deref().unwrap_or_default())?)
    }
}
