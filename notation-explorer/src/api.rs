//! What the explorer's own page asks for. It may change in any release.

use notation_core::collection::{Tally, TopGame};
use notation_core::html::__private::{LegalMoves, article};
use notation_core::html::{PageOptions, Section};
use notation_core::{Date, Diagnostic, Game, Position};
use notation_table::__private::plural;
use serde_json::{Value, json};

use crate::games::Selection;
use crate::line::Line;
use crate::masters::opening;
use crate::reply::{Refusal, Reply, flag_for};
use crate::request::Request;
use crate::routes::Site;

const GAMES_ON_PAGE: usize = 12;
/// A page costs as much as all those before it.
const MOST_PAGES: usize = 1000;
const LISTED_SPELLINGS: usize = 12;

/// A line for the stage, with the legal moves at its end. It needs no game, and so waits for no query.
pub fn line(site: &Site, request: &Request) -> Result<Reply, Refusal> {
    let mut line = Line::of(request, site.variant)?;
    if let Some(text) = request.text("text") {
        line = line.with_text(text, site.variant)?;
    }
    let game = line.to_game()?;
    let mut answer = staged(&game, &Section::new(&game, &PageOptions::new()), site);
    answer["legal"] = LegalMoves(line.end()).to_string().into();
    Ok(answer.into())
}

/// A game for the stage, with the number of the move after which it has the position.
pub fn game(site: &Site, request: &Request, id: &str) -> Result<Reply, Refusal> {
    let key = Line::of(request, site.variant)?.end().key();
    let (game, (section, _)) = site.file.ask(|snapshot| {
        Selection::new(snapshot, request)?.game(id, |record| {
            (record.to_game().or_else(|_| record.legal_part()), Section::from_record(record, &PageOptions::new()))
        })
    })?;
    let game = game?;
    let steps = game.walk()?.zip(1..).filter(|(step, _)| step.after().key() == key);
    let at = steps
        .min_by_key(|(step, _)| step.depth())
        .filter(|_| game.start_position().is_some_and(|start| start.key() != key));
    let mut answer = staged(&game, &section, site);
    answer["at"] = at.map_or(0, |(_, number)| number).into();
    Ok(answer.into())
}

/// The markup, the FEN of the start unless that is the usual one, and each move in written order.
fn staged(game: &Game, section: &Section, site: &Site) -> Value {
    let fen =
        game.start_position().filter(|&start| *start != Position::start_of(site.variant)).map(Position::to_string);
    let moves: Vec<_> =
        game.walk().into_iter().flatten().map(|step| step.before().uci(step.played()).to_string()).collect();
    json!({ "html": article(section), "fen": fen, "moves": moves })
}

/// The moves of a position, and a page of its games.
pub fn played(site: &Site, request: &Request) -> Result<Reply, Refusal> {
    let line = Line::of(request, site.variant)?;
    let (position, page) = (line.end(), request.number("page")?.unwrap_or(1));
    if !(1..=MOST_PAGES).contains(&page) {
        return Err(Refusal::bad_request(format_args!(
            "pages go from 1 to {MOST_PAGES}; narrow the filters, or save the games"
        )));
    }
    let first = (page - 1) * GAMES_ON_PAGE;
    site.file.ask(|snapshot| {
        let selection = Selection::new(snapshot, request)?;
        let played = selection.played(position, first + GAMES_ON_PAGE)?;
        let moves = played.tree.moves().map(|next| {
            let mut row = figures(&next.tally(), position);
            (row["uci"], row["san"]) = (next.uci().to_string().into(), next.san().to_string().into());
            row["opening"] = opening(snapshot.names.of(next.position()));
            row
        });
        let games = played.tree.top_games().unwrap_or_default().iter().skip(first);
        let ids = selection.ids(games.clone())?;
        // It is the same at every move, so it is said only before the first.
        let broken = Some(played.findings.broken_games).filter(|&count| count > 0 && line.last_move().is_none());
        let left_out =
            broken.map(|count| format!("Left out: {}. `notation check` says why.", plural(count, "broken game")));
        Ok(Reply::from(json!({
            "opening": opening(snapshot.names.of_line(line.positions())),
            "lastMove": line.last_move(),
            "total": figures(&played.tree.tally(), position),
            "moves": moves.collect::<Vec<_>>(),
            "games": games.map(|game| listed(game, ids.get(&game.game), position)).collect::<Vec<_>>(),
            "first": first,
            "spellings": request.text("player").map(|_| spellings(&played.spellings)),
            "notes": played.findings.warnings.iter().filter_map(note).chain(left_out).collect::<Vec<_>>(),
        })))
    })
}

/// As in `notation tree`, a selected player gets their own results and their opponents' rating.
fn figures(tally: &Tally, position: &Position) -> Value {
    let (score, rating) = match tally.player_results() {
        Some(score) => (score, tally.average_opponent_elo()),
        None => (tally.results(), tally.average_elo(position.turn())),
    };
    let results = [score.wins, score.draws, score.losses];
    json!({ "games": tally.games(), "results": results, "rating": rating, "isPlayers": tally.player_results().is_some() })
}

fn listed(game: &TopGame, id: Option<&String>, position: &Position) -> Value {
    let san = game.uci.and_then(|uci| position.san(position.resolve_uci(uci).ok()?).ok());
    json!({
        "id": id,
        "players": [(&game.white, game.white_elo), (&game.black, game.black_elo)],
        "result": game.result.as_str(),
        "year": game.date.and_then(Date::year),
        "event": game.event,
        "uci": game.uci.map(|uci| uci.to_string()),
        "san": san.map(|san| san.to_string()),
    })
}

fn spellings(names: &[Vec<String>; 2]) -> Value {
    let [matched, similar] = names.each_ref().map(|names| &names[..names.len().min(LISTED_SPELLINGS)]);
    json!({ "matched": matched, "more": names[0].len() - matched.len(), "similar": similar })
}

/// A warning, unless the page shows the same in its own way.
fn note(warning: &Diagnostic) -> Option<String> {
    let text = warning.clone().name_options(flag_for).to_string();
    (!["no game matches", "no game has the position", "the name matches"].iter().any(|own| text.starts_with(own)))
        .then_some(text)
}

/// The selected games that had the position.
pub fn download(site: &Site, request: &Request) -> Result<Reply, Refusal> {
    let line = Line::of(request, site.variant)?;
    let (write, snapshot) =
        site.file.ask(|snapshot| Ok((Selection::new(snapshot, request)?.to_pgn(line.end())?, snapshot.clone())))?;
    Ok(Reply::Download(Box::new(move |out| {
        write(out)?;
        if snapshot.is_current() { Ok(()) } else { Err(Refusal::unavailable("the file has changed")) }
    })))
}
