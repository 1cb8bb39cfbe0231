//! What one game says for the standings: who met, when, and what each scored.

use crate::chess::Color;
use crate::chess::spelling::DASHES;
use crate::collection::dedupe::Fingerprint;
use crate::collection::hash::hash;
use crate::collection::player::{is_named, positive_number};
use crate::record::Record;
use crate::text::{is_unknown, whole_number};
use crate::values::{Date, Outcome};

/// What pairing programs call the missing opponent.
const BYES: [&str; 4] = ["bye", "spielfrei", "exempt", "descansa"];

/// What a [`StandingsBuilder`](super::StandingsBuilder) needs to know of a game. It can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// The event, and its section.
    pub(super) event: [Option<String>; 2],
    pub(super) game: Entry,
    /// For a broken game, a hash of its text.
    pub(super) fingerprint: Result<Fingerprint, u64>,
}

/// A game as the standings count it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub sides: [Side; 2],
    /// Date, or else EventDate.
    pub date: Option<Date>,
    pub event_date: Option<Date>,
    pub round: Option<u32>,
    /// The whole Round tag, which may also number the board or the game of a match.
    pub round_text: Option<String>,
    /// In half points; `None` for a game that is not finished.
    pub score: Option<[u8; 2]>,
    pub is_forfeit: bool,
    pub has_moves: bool,
    pub is_broken: bool,
    pub has_doubtful_result: bool,
    /// How many other copies of it the input has.
    pub copies: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Side {
    /// `None` for a bye and for an unknown player.
    pub name: Option<String>,
    pub is_bye: bool,
    pub fide_id: Option<u32>,
    pub rating: Option<u32>,
    pub team: Option<String>,
}

impl Pairing {
    /// Reads the tags. The moves are played only to tell copies, so a game with an illegal one still has its result.
    pub fn from_record(record: &Record<'_>) -> Pairing {
        let known = |name: &str| record.tag(name).map(str::trim).filter(|value| !is_unknown(value));
        let date = |name| known(name)?.parse::<Date>().ok().filter(|date| date.year().is_some());
        let side = |color: Color, [id, team]: [&str; 2]| {
            let is_bye = record.player(color).is_some_and(is_bye);
            Side {
                name: record.player(color).filter(|name| !is_bye && is_named(name)).map(str::to_owned),
                is_bye,
                fide_id: positive_number(record.tag(id)),
                rating: record.rating(color),
                team: known(team).map(str::to_owned),
            }
        };
        // Warnings about the moves are dropped, since they change no result.
        let fingerprint = Fingerprint::from_record(&Record { warnings: &Default::default(), ..*record });
        let plies = fingerprint.as_ref().map_or(usize::MAX, Fingerprint::plies);
        let tagged = known("Result").filter(|&result| result != "*").map(read_result);
        let ending = record.terminator().and_then(score_of);
        let (score, is_forfeit) = match tagged {
            Some(Some((score, is_forfeit))) => (Some(score), is_forfeit),
            _ => (ending, false),
        };
        let game = Entry {
            sides: [side(Color::White, ["WhiteFideId", "WhiteTeam"]), side(Color::Black, ["BlackFideId", "BlackTeam"])],
            date: date("Date").or_else(|| date("UTCDate")).or_else(|| date("EventDate")),
            event_date: date("EventDate"),
            round: known("Round").and_then(|round| whole_number(round.split('.').next()?)).filter(|&round| round > 0),
            round_text: known("Round").map(str::to_owned),
            score,
            // A forfeit may have one move, by the player who came.
            is_forfeit: plies < 2 && (is_forfeit || known("Termination").is_some_and(is_default)),
            has_moves: plies > 0,
            is_broken: fingerprint.is_err(),
            has_doubtful_result: matches!(tagged, Some(None)) || ending.is_some() && ending != score,
            copies: 0,
        };
        let event = [known("Event"), known("Section")].map(|name| name.map(str::to_owned));
        Pairing { event, game, fingerprint: fingerprint.map_err(|_| hash(record.text())) }
    }
}

impl Entry {
    /// `Ash - Birch (round 2)`
    pub fn describe(&self) -> String {
        let [white, black] = self.sides.each_ref().map(|side| match &side.name {
            Some(name) => name.as_str(),
            None if side.is_bye => "bye",
            None => "?",
        });
        let round = self.round_text.as_ref().map(|round| format!(" (round {round})"));
        format!("{white} - {black}{}", round.unwrap_or_default())
    }

    pub fn is_bye(&self) -> bool {
        self.sides.iter().any(|side| side.is_bye)
    }
}

fn is_bye(name: &str) -> bool {
    let word = name.trim_matches(|c: char| !c.is_alphanumeric());
    BYES.iter().any(|bye| word.eq_ignore_ascii_case(bye))
}

/// Whether a Termination tag says that a player did not come. `Time forfeit` is a game that was played.
fn is_default(termination: &str) -> bool {
    let text = termination.to_lowercase();
    !text.contains("time") && ["forfeit", "default", "unplayed", "abandon"].iter().any(|word| text.contains(word))
}

fn score_of(outcome: Outcome) -> Option<[u8; 2]> {
    match outcome {
        Outcome::WhiteWins => Some([2, 0]),
        Outcome::BlackWins => Some([0, 2]),
        Outcome::Draw => Some([1, 1]),
        Outcome::Unknown => None,
    }
}

/// A Result tag as arbiters write it, such as `+/-`, `1F-0F`, `0-0` or `1/2-0`, and whether that marks a forfeit.
fn read_result(text: &str) -> Option<([u8; 2], bool)> {
    if let Ok(outcome) = text.parse() {
        return Some((score_of(outcome)?, false));
    }
    let text = text.to_lowercase().replace("1/2", "½").replace(DASHES, "-");
    let marks: Vec<_> = text.chars().filter(|c| !" f()".contains(*c)).collect();
    let [white, '-' | ':' | '/', black] = marks[..] else { return None };
    let half_points = |mark| match mark {
        '1' | '+' => Some(2),
        '½' | '=' => Some(1),
        '0' | '-' => Some(0),
        _ => None,
    };
    let score = [half_points(white)?, half_points(black)?];
    let is_forfeit = text.contains('f') || "+-".contains(white) || score == [0, 0];
    (score[0] + score[1] <= 2).then_some((score, is_forfeit))
}
