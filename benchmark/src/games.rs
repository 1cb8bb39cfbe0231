//! Calls on the text of one game, against `pgn-reader` and loops on shakmaty.

use notation_core::{Game, San, Uci};
use pgn_reader::Visitor;
use serde::Serialize;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess};

use crate::Fallible;
use crate::files::{Players, WithMoves};
use crate::peer_tree::{Page, TreeVisitor};
use crate::race::{Table, each};
use crate::sample::Sample;
use crate::visitors::{MovesVisitor, TagsVisitor};

const WHITE: &str = "Ash, Mira";
const BLACK: &str = "Birch, Tom";
const RESULT: &str = "1-0";

#[derive(Serialize)]
struct Played<'a, S, U> {
    white: &'a str,
    black: &'a str,
    result: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<S>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uci_moves: Option<U>,
}

fn played<S, U>(moves: Option<S>, uci_moves: Option<U>) -> Played<'static, S, U> {
    Played { white: WHITE, black: BLACK, result: RESULT, moves, uci_moves }
}

pub fn run(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    read(table, sample)?;
    write(table, sample)
}

fn visit<V: Visitor>(pgn: &str, mut visitor: V) -> Fallible<V::Output> {
    Ok(pgn_reader::Reader::new(pgn.as_bytes()).read_game(&mut visitor)?.ok_or("the text has no game")?)
}

fn read(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let texts: Vec<_> = sample.games.iter().map(|game| game.pgn.as_str()).collect();
    table.call(
        "from-str-tags",
        "`from_str` of a game, to five tags",
        texts.len(),
        &|| each(&texts, |pgn| Ok(notation_serde::from_str::<Players>(pgn)?)),
        &[("pgn-reader", &|| each(&texts, |pgn| visit(pgn, TagsVisitor)))],
    )?;
    table.call(
        "from-str-moves",
        "`from_str` of a game, to those and `Vec<San>`",
        texts.len(),
        &|| each(&texts, |pgn| Ok(notation_serde::from_str::<WithMoves>(pgn)?)),
        &[("pgn-reader", &|| each(&texts, |pgn| visit(pgn, MovesVisitor)))],
    )?;
    let peer_tree = |pgn: &&str| -> Fallible<_> { Ok(visit(pgn, TreeVisitor)?.ok_or("an illegal move")?) };
    table.call(
        "game-read",
        "`str::parse::<Game>`",
        texts.len(),
        &|| each(&texts, |pgn| Ok(pgn.parse::<Game>()?)),
        &[("pgn-reader", &|| each(&texts, peer_tree))],
    )?;

    let ours = texts.iter().map(|pgn| pgn.parse()).collect::<Result<Vec<Game>, _>>()?;
    let theirs = texts.iter().map(peer_tree).collect::<Fallible<Vec<_>>>()?;
    table.call(
        "game-write",
        "`Game::to_string`",
        texts.len(),
        &|| each(&ours, |game| Ok(game.to_string())),
        &[("shakmaty", &|| each(&theirs, |tree| tree.to_pgn()))],
    )
}

/// Plays moves and writes them in export format, as the serializer does.
fn peer_pgn<M>(
    moves: impl IntoIterator<Item = M>,
    resolve: impl Fn(M, &Chess) -> Fallible<shakmaty::Move>,
) -> Fallible<String> {
    let unknown = [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")];
    let mut page = Page::with_tags(unknown.into_iter().chain([("White", WHITE), ("Black", BLACK), ("Result", RESULT)]));
    let mut chess = Chess::default();
    for (ply, written) in moves.into_iter().enumerate() {
        let legal = resolve(written, &chess)?;
        page.san(SanPlus::from_move_and_play_unchecked(&mut chess, legal), ply, false)?;
    }
    page.finish(RESULT)
}

/// Races two writers of each game, after checking that they write the same text.
fn race_writers(
    table: &mut Table<'_>,
    (row, call): (&str, &str),
    games: usize,
    ours: impl Fn(usize) -> notation_serde::Result<String>,
    peer: impl Fn(usize) -> Fallible<String>,
) -> Fallible {
    for game in (0..games).filter(|_| table.wants(row)) {
        if ours(game)? != peer(game)? {
            return Err(format!("{row}: the two sides write game {game} differently").into());
        }
    }
    table.call(row, call, games, &|| each(0..games, |game| Ok(ours(game)?)), &[("shakmaty", &|| each(0..games, &peer))])
}

fn write(table: &mut Table<'_>, sample: &Sample) -> Fallible {
    let games = sample.games.len();
    let texts: Vec<_> = sample.lines(|ply| ply.uci.clone()).iter().map(|line| line.join(" ")).collect();
    race_writers(
        table,
        ("to-string-text", "`to_string` of a struct with `uci_moves` in a string"),
        games,
        |game| notation_serde::to_string(&played(None::<()>, Some(&texts[game]))),
        |game| {
            peer_pgn(texts[game].split_ascii_whitespace(), |uci, chess| Ok(uci.parse::<UciMove>()?.to_move(chess)?))
        },
    )?;

    let ours: Vec<Vec<Uci>> = sample.lines(|ply| ply.notation.0.uci(ply.notation.1));
    let theirs = sample.lines(|ply| ply.shakmaty.1.to_uci(CastlingMode::Standard));
    race_writers(
        table,
        ("to-string-uci", "the same from `Vec<Uci>`"),
        games,
        |game| notation_serde::to_string(&played(None::<()>, Some(&ours[game]))),
        |game| peer_pgn(&theirs[game], |uci, chess| Ok(uci.to_move(chess)?)),
    )?;

    let ours: Vec<Vec<San>> = sample.lines(|ply| ply.notation.0.san(ply.notation.1).unwrap_or(San::NULL));
    let theirs = sample.lines(|ply| SanPlus::from_move(ply.shakmaty.0.clone(), ply.shakmaty.1));
    race_writers(
        table,
        ("to-string-san", "the same from `Vec<San>`"),
        games,
        |game| notation_serde::to_string(&played(Some(&ours[game]), None::<()>)),
        |game| peer_pgn(&theirs[game], |san, chess| Ok(san.san.to_move(chess)?)),
    )
}
