//! The mends that `check` suggests, and how often they are right.

use fastrand::Rng;
use notation_core::{Diagnostic, Game, Position, Reader, Severity};

use crate::support::{cases, pick, random};

fn findings(pgn: &str) -> Vec<Diagnostic> {
    Reader::new(pgn.as_bytes()).next_record().and_then(Result::ok).map(|record| record.check()).unwrap_or_default()
}

fn error(pgn: &str) -> Option<Diagnostic> {
    findings(pgn).into_iter().find(|finding| finding.severity() == Severity::Error)
}

fn fen_after(moves: &str) -> String {
    let mut position = Position::new();
    moves.split_whitespace().for_each(|text| _ = position.play(text).unwrap());
    position.to_string()
}

#[test]
fn the_likeliest_mend_comes_first() {
    const NAJDORF: &str = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6";
    for (moves, expected, is_complete) in [
        (&*format!("{NAJDORF} 6. Bc5 e6 7. Bb3 b5 8. O-O Be7"), "6. Bc4 for Bc5", true),
        (&format!("{NAJDORF} 6. Bc9!? e6 7. Bb3 b5"), "6. Bc4 for Bc9", true),
        (&format!("{NAJDORF} 6. Bc5 e6 7. Bb3 b5 8. Qh8 Be7"), "6. Bc4 for Bc5", false),
        (&format!("{NAJDORF} 6. Bc5 e6 (6... g6 7. f3) 7. Bb3 b5 8. what"), "6. Bc4 for Bc5", false),
        (&format!("{NAJDORF} 6. Be3 (6. Bg6 e6 (6... h6) 7. Bxf6) 6... Kd1"), "6. Bg5 for Bg6", true),
        (&format!("{NAJDORF} 6. Be3 Nfd7 7. f3 e6 8. Qd2 Be7 9. g4 Nxg4 10. fxg4"), "6... Nbd7 for Nfd7", true),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5", "3. Nbd2 for Nd2", true),
        ("1. e4 e5 2. Nf3 Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O", "removing 2... Nf3", true),
        ("1. e4 e5 2. Nf3 3. Nc3 Nxe4 4. Nxe4 d5 5. Ng3 e4 6. Nd4", "adding 2... Nf6", true),
        ("1. e2e4 e7e5 2. f1c5 b8c6 3. c4f7", "2. Bc4 for f1c5", true),
        ("1. e4 e5 2. Nf3 d 3. d4 exd4 4. Qxd4 Be6 5. Qxd6", "2... d6 for d", true),
        ("[Variant \"Crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@d2 Qa5 4. e3 Qb6 5. e4", "3. P@e2 for P@d2", true),
    ] {
        let error = error(&format!("{moves} *")).expect(moves);
        assert!(error.fen().is_some(), "{moves}");
        let first = error.mends().first().map(|mend| (mend.to_string(), mend.complete));
        assert_eq!(first, Some((expected.into(), is_complete)), "{moves}: {error}");
    }
}

#[test]
fn other_faults_keep_their_hints() {
    for (moves, hint) in [("1. e4 e5 2. Sf3 Sc6 3. Lb5 *", "German"), ("1. e4 oops e5 *", "{comment}")] {
        let error = error(moves).unwrap();
        assert!(error.mends().is_empty() && error.hint().unwrap().contains(hint), "{error}");
    }
}

#[test]
fn a_finding_about_a_move_has_the_board_before_it() {
    let found = findings("[Date \"x\"]\n\n1. e2e4 e5 (1... c7c5 2. Nxf3) 2. Nf3+ (2. d4 exd4 3. Ke3) *");
    let boards = ["", "e4", "e4 c5", "e4 e5", "e4 e5 d4 exd4"].map(|moves| Some(fen_after(moves)));
    assert_eq!(found[0].fen(), None);
    assert_eq!(found[1..].iter().map(|finding| finding.fen().map(str::to_owned)).collect::<Vec<_>>(), boards);
}

const SLIPS: [&str; 6] = ["wrong file", "wrong rank", "wrong piece", "a character lost", "move left out", "move twice"];

/// Spoils one move. Each wrong character is as likely as any other, whatever the ranking assumes.
fn spoil(moves: &[String], slip: &str, rng: &mut Rng) -> Option<Vec<String>> {
    let (mut moves, index) = (moves.to_vec(), rng.usize(..moves.len().max(1)));
    let word = moves.get(index)?.clone();
    let alphabet = match slip {
        "wrong file" => "abcdefgh",
        "wrong rank" => "12345678",
        "wrong piece" => "KQRBN",
        _ => "abcdefgh12345678KQRBN",
    };
    let (place, _) = rng.choice(word.char_indices().filter(|&(_, c)| alphabet.contains(c)).collect::<Vec<_>>())?;
    match slip {
        "move left out" => _ = moves.remove(index),
        "move twice" => moves.insert(index, word),
        "a character lost" => _ = moves[index].remove(place),
        _ => moves[index].replace_range(place..=place, &alphabet[rng.usize(..alphabet.len())..][..1]),
    }
    Some(moves)
}

/// With a move on each line and no numbers, which would give away a move that is left out.
fn text_of(game: &Game, moves: &[String]) -> String {
    format!("[FEN \"{}\"]\n{}\n*", game.start_position().unwrap(), moves.join("\n"))
}

fn main_line(game: &Game) -> Vec<String> {
    game.main_line().unwrap().map(|step| step.node().san().to_string()).collect()
}

/// The moves after each mend, and whether that claims to be complete.
fn mended(game: &Game, moves: &[String]) -> Option<Vec<(Vec<String>, bool)>> {
    let error = error(&text_of(game, moves))?;
    let apply = |mend: &notation_core::Mend| {
        let (mut moves, index) = (moves.to_vec(), mend.line as usize - 2);
        moves.splice(index..index + usize::from(mend.written.is_some()), mend.replacement.clone());
        (moves, mend.complete)
    };
    Some(error.mends().iter().map(apply).collect())
}

#[test]
fn a_mend_that_claims_to_be_complete_gives_a_legal_game() {
    let mut tried = 0;
    for mut rng in cases(150) {
        let (game, slip) = (random::<Game>(&mut rng), *pick(&mut rng, &SLIPS));
        let spoiled = spoil(&main_line(&game), slip, &mut rng).filter(|_| game.tag("Variant").is_none());
        for (moves, is_complete) in spoiled.and_then(|moves| mended(&game, &moves)).unwrap_or_default() {
            assert_eq!(error(&text_of(&game, &moves)).is_none(), is_complete, "{moves:?}");
            tried += 1;
        }
    }
    assert!(tried > 30, "{tried}");
}

/// Prints the table of docs/mending.md.
#[test]
#[ignore = "needs ../shared/samples; .ci/run runs it where that exists"]
fn the_true_move_is_usually_first() {
    for file in ["twic.pgn", "lichess.pgn"] {
        let mut reader =
            Reader::from_path(format!("{}/../../shared/samples/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let games: Vec<_> =
            std::iter::from_fn(|| Some(reader.next_record()?.unwrap().to_game().unwrap())).take(400).collect();
        for (slip, mut rng) in SLIPS.into_iter().zip(cases(6)) {
            let mut places = Vec::new();
            for game in &games {
                let truth = main_line(game);
                let mends = (0..20).find_map(|_| mended(game, &spoil(&truth, slip, &mut rng)?));
                places.extend(mends.map(|mends| mends.iter().position(|(moves, _)| *moves == truth)));
            }
            let percent = |within| {
                100.0 * places.iter().flatten().filter(|&&place| place < within).count() as f64 / places.len() as f64
            };
            println!("{file}, {slip}: {} games, {:.0}% first, {:.0}% in three", places.len(), percent(1), percent(3));
            assert!(percent(1) > 50.0);
        }
    }
}
