//! What a file says of a game is written again, or the game is an error that says why.

use notation_core::{Code, Diagnostic, Entry, Game, Outcome, ReadOptions, Reader, Record, WriteOptions};

use crate::properties::reads_soundly;
use crate::support::{cases, check, pick};

fn with_record<T>(pgn: &str, read: impl FnOnce(&Record<'_>) -> T) -> T {
    read(&Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap())
}

/// The game as each way of writing gives it.
fn written(pgn: &str) -> [String; 4] {
    let (game, mut direct): (Game, _) = (pgn.parse().unwrap(), Vec::new());
    with_record(pgn, |record| record.append_to(&WriteOptions::new(), &mut direct)).unwrap();
    let stored: Game = serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
    let (tags, movetext) = game.clone().into_parts();
    let rebuilt = Game::from_parts(tags, movetext).unwrap();
    [game.to_string(), String::from_utf8(direct).unwrap(), stored.to_string(), rebuilt.to_string()]
}

#[test]
fn every_value_of_a_tag_and_both_results_are_written() {
    let results = ["1-0", "0-1", "1/2-1/2"];
    for mut rng in cases(200) {
        let tag = |rng: &mut _| match *pick(rng, &["White", "Event", "Annotator", "annotator", "Result"]) {
            "Result" => ("Result", *pick(rng, &results)),
            name => (name, *pick(rng, &["Ash", "Birch", "Elm"])),
        };
        let tags: Vec<_> = (0..rng.usize(1..8)).map(|_| tag(&mut rng)).collect();
        let moves = format!("1. e4 {}", pick(&mut rng, &results));
        let pgn =
            tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>() + "\n" + &moves;
        for text in written(&pgn) {
            let has = |(name, value): &(&str, &str)| text.contains(&format!("{} \"{value}\"]", &name[1..]));
            assert!(tags.iter().all(has) && text.contains(&moves), "{pgn}\nbecame\n{text}");
            let (before, after) = (pgn.parse::<Game>().unwrap(), text.parse::<Game>().unwrap());
            assert_eq!((&after, after.outcome(), after.to_string()), (&before, before.outcome(), text));
        }
    }
}

#[test]
fn setting_or_removing_a_tag_settles_its_values() {
    let mut game: Game =
        r#"[A "x1"] [A "x2"] [B "x3"] [B "x4"] [C "x5"] [C "x6"] [Result "1-0"] 1. e4 0-1"#.parse().unwrap();
    game.set_tag("a", "new").unwrap();
    game.remove_tag("B").unwrap();
    game.retain_tags(|name, _| name != "C");
    game.set_outcome(Outcome::WhiteWins);
    game.set_tag("C", "new").unwrap();
    assert!(game.to_string().ends_with("[Result \"1-0\"]\n[A \"new\"]\n[C \"new\"]\n\n1. e4 1-0\n\n"), "{game}");
}

#[test]
fn a_game_is_cut_off_if_the_input_ends_on_a_number_or_short_of_its_ply_count() {
    let tags = "[Result \"1-0\"]\n[PlyCount \"4\"]\n";
    let whole = "1. e4 e5 2. Nf3 Nc6";
    for moves in ["", "1.", "1. e4 e5", "1. e4 e5 2. {next}", "1. e4 (1. d4 d5 2. c4) 1...", "1. e4 e5 2. Nf3 Nc6 3\n"]
    {
        let error = format!("{tags}\n{moves}").parse::<Game>().unwrap_err();
        assert_eq!(error.code(), Code::CutGame, "{moves}");
    }
    with_record(&format!("{tags}\n1. e4 e5"), |record| {
        assert_eq!(record.append_to(&WriteOptions::new(), &mut Vec::new()).unwrap_err().code(), Code::CutGame);
        assert!(notation_core::MainLine::new().replay(true).read(record).is_ok());
    });
    check(
        &ReadOptions::new(),
        [
            (format!("{tags}\n{whole}"), format!("{whole} 1-0 <missing-result>")),
            (format!("{tags}\n1. e4 e5 2. *"), "1. e4 e5 1-0 <result-mismatch> <wrong-ply-count>".into()),
            (
                format!("{tags}\n1. e4 e5 2.\n\n{tags}\n{whole} 3."),
                "1. e4 e5 1-0 <wrong-ply-count> <missing-result> | <cut-game>".into(),
            ),
        ],
    );
}

#[test]
fn only_the_last_game_is_cut_off_on_any_number_of_threads() {
    let pgn = format!("[Event \"{}\"]\n[Site \"?\"]\n\n1. e4 e5 2.\n\n", "x".repeat(2000)).repeat(2000);
    let note_cut = |cut: &mut Vec<_>, entry: Entry<'_>| {
        if let Entry::Game(record) = entry {
            cut.extend(record.to_game().err().and_then(|error| error.game()));
        }
    };
    let chunks = Reader::new(std::io::Cursor::new(pgn)).par_fold(3, note_cut);
    assert_eq!(chunks.flat_map(Result::unwrap).collect::<Vec<_>>(), [2000]);
}

#[test]
fn no_tree_deals_out_the_moves_of_a_variant_without_turns() {
    for moves in ["1. e4 e5, d5 2. Nf3, Nc3 *", "1. e4 2. e5 Nf6 3. d4 c4 Nf3 *", "1A. e4 1a. e5 *"] {
        let pgn = format!("[Variant \"Progressive\"]\n\n{moves}");
        let errors = with_record(&pgn, |record| [record.to_game().unwrap_err(), record.to_movetext().unwrap_err()]);
        assert_eq!(errors.each_ref().map(Diagnostic::code), [Code::UnsupportedVariant; 2], "{moves}");
        reads_soundly(pgn.as_bytes(), &ReadOptions::new(), 7);
    }
}
