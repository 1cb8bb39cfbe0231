//! `--where` and the other flags that select games, with `filter` and `count`.

use insta::assert_snapshot;

use crate::support::{Folder, GAMES, numbered_games, numbers};

#[track_caller]
fn selected(folder: &Folder, flags: &str) -> Vec<usize> {
    numbers(&folder.run(&format!("convert games.pgn --columns game {flags}")).ok())
}

#[test]
fn an_expression_and_its_negation_share_out_the_games() {
    let cases: &[(&str, &[usize])] = &[
        ("min_elo >= 2200 and speed == \"blitz\"", &[1]),
        ("white_elo < 2300 or round is null", &[2, 3]),
        ("white_elo != 2310", &[2, 3]),
        ("white_elo is not null", &[1, 2]),
        ("white_elo > black_elo", &[1, 2]),
        ("game == 3 or game == 1 and game == 2", &[3]),
        ("speed >= rapid", &[2, 3]),
        ("winner == white", &[1]),
        ("result in (1/2-1/2, 0-1, *)", &[2, 3]),
        ("result not in (\"1-0\")", &[2, 3]),
        ("eco in B20..C41", &[1, 2]),
        ("plies in (13, 20..30)", &[1]),
        ("date == 2024.03", &[1, 2]),
        ("date <= 2023", &[3]),
        ("date >= 2023.06", &[1, 2]),
        ("date > \"2024-03-05\"", &[2]),
        ("site contains \"riga\"", &[1, 2]),
        ("white matches \"^(A|C)\\w+,\"", &[1, 3]),
        ("moves contains \"fxg1=N+\"", &[3]),
        ("has_evals", &[1]),
        ("ending == checkmate", &[1]),
        ("tag:WhiteElo > 2300", &[1]),
    ];
    let folder = Folder::new();
    for (expression, games) in cases {
        assert_eq!(selected(&folder, &format!("--where '{expression}'")), *games, "{expression}");
        let others: Vec<_> = (1..=3).filter(|game| !games.contains(game)).collect();
        assert_eq!(selected(&folder, &format!("--where 'not ({expression})'")), others, "not {expression}");
    }
}

#[test]
fn a_mistake_gets_a_caret_and_a_suggestion() {
    let mistakes = [
        "min_elo >=",
        "min_eol > 2000",
        "speed == \"blits\"",
        "white == Carlsen",
        "white_elo > \"high\"",
        "date < 03/04/2024",
        "plies > 9 && plies < 20",
        "(plies > 9",
        "white == \"Ash",
        "white matches \"(\"",
        "white_elo",
        "date > white_elo",
        "san == \"e4\"",
    ];
    let commands = mistakes.map(|expression| format!("count games.pgn --where '{expression}'"));
    assert_snapshot!(Folder::new().transcript(&commands.each_ref().map(String::as_str)));
}

#[test]
fn deep_brackets_are_refused_and_do_not_overflow() {
    let run = Folder::new().run(&format!("count games.pgn --where '{}'", "(".repeat(20_000)));
    assert!(run.exits(2).stderr.contains("nested more than 100 deep"));
}

#[test]
fn tags_are_tested_before_moves_are_played() {
    let games = "[White \"A\"]\n[Black \"B\"]\n\n1. e5 *\n[White \"C\"]\n[Black \"D\"]\n\n1. e4 *\n";
    assert_eq!(Folder::new().pipe("count --where 'ending is null and white == \"C\"'", games).ok(), "1\n");
}

#[test]
fn a_player_is_found_by_whole_words_with_either_colour() {
    let folder = Folder::new();
    assert_eq!(selected(&folder, "--player ash"), [1, 3]);
    assert_eq!(selected(&folder, "--player 'Birch,Tom' --where 'round > 1'"), [2]);
    assert_eq!(selected(&folder, "--player Bir --player Ana"), [2, 3]);
}

#[test]
fn a_player_is_found_by_colour() {
    let folder = Folder::new();
    assert_eq!(selected(&folder, "--white ash"), [1]);
    assert_eq!(selected(&folder, "--black ash"), [3]);
    assert_eq!(selected(&folder, "--white ash --white birch"), [1, 2]);
    assert_eq!(selected(&folder, "--white ash --white birch --black cedar"), [2]);
    assert_eq!(selected(&folder, "--player cedar --black ash"), [3]);
}

#[test]
fn invert_takes_exactly_the_rest() {
    let folder = Folder::new();
    for flags in ["--player ash", "--line e4", "--sample 50%", "--line e4 --where 'game > 1'"] {
        let mut both = [selected(&folder, flags), selected(&folder, &format!("{flags} --invert"))].concat();
        both.sort();
        assert_eq!(both, [1, 2, 3], "{flags}");
    }
    assert_eq!(selected(&folder, "--white ash --invert --limit 1"), [2]);
    assert!(folder.run("count games.pgn --invert").exits(2).stderr.contains("--invert needs"));
    assert!(folder.run("show games.pgn --game 1 --invert").exits(2).stderr.contains("cannot be used with"));
}

#[test]
fn skip_and_limit_count_selected_games_across_files() {
    let folder = Folder::new();
    assert_eq!(selected(&folder, "games.pgn --where 'game != 2' --skip 1 --limit 2"), [3, 1]);
    assert_eq!(selected(&folder, "--per move --limit 1"), [1; 13]);
}

#[test]
fn a_limit_stops_the_reading_of_an_endless_pipe() {
    for threads in [1, 3] {
        let folder = Folder::new();
        let mut child = folder.command(&format!("count --limit 5 --threads {threads}")).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        while std::io::Write::write_all(&mut stdin, GAMES.as_bytes()).is_ok() {}
        assert_eq!(child.wait_with_output().unwrap().stdout, b"5\n");
    }
}

#[test]
fn a_seed_picks_the_same_sample() {
    let folder = Folder::new().with("games.pgn", numbered_games(2000));
    let sample = selected(&folder, "--sample 10% --seed 7 --threads 1");
    assert!((150..250).contains(&sample.len()), "{}", sample.len());
    assert_eq!(sample, selected(&folder, "--sample 0.1 --seed 7 --threads 4"));
    assert_ne!(sample, selected(&folder, "--sample 0.1 --seed 8"));
    // A seed is a promise to users, across releases too.
    assert_snapshot!(format!("{:?}", &sample[..8]));
}

#[test]
fn filter_copies_bytes_whatever_their_encoding_and_layout() {
    let kept = b"[White \"M\xfcller\"] [Black \"B\"]\r\n\r\n1.e2e4   {\xe9} 1-0\r\n\r\n";
    let input = [&kept[..], GAMES.as_bytes()].concat();
    assert_eq!(Folder::new().pipe("filter --player Müller", input).exits(0).bytes, kept);
}

#[test]
fn a_full_name_finds_its_other_spellings() {
    let names = ["Hübner,R", "Robert Huebner", "Hübner, Anna", "hubner"];
    let pgn = names.map(|name| format!("[White \"{name}\"]\n\n*\n\n")).concat();
    let folder = Folder::new().with("names.pgn", pgn);
    assert_eq!(folder.run("convert names.pgn --player 'Hubner, Robert' -c game").ok(), "game\n1\n2\n");
    assert!(folder.run("count names.pgn -w 'player == \"x\"'").exits(2).stderr.contains("--player"));
}
