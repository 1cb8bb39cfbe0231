use notation_core::Game;
use notation_core::collection::{Aliases, DraftedAlias, Opponents, Spellings};

use super::with_record;
use crate::support::{cases, pick};

/// Each player is `name` or `name#id`.
fn pgn(players: [&str; 2]) -> String {
    let tags = ["White", "Black"].into_iter().zip(players).map(|(side, player)| match player.split_once('#') {
        Some((name, id)) => format!("[{side} \"{name}\"]\n[{side}FideId \"{id}\"]\n"),
        None => format!("[{side} \"{player}\"]\n"),
    });
    tags.collect::<String>() + "\n1. e4 *"
}

fn draft<'a>(games: impl IntoIterator<Item = [&'a str; 2]>) -> Vec<DraftedAlias> {
    draft_of(games.into_iter().map(pgn))
}

fn draft_of(games: impl IntoIterator<Item = String>) -> Vec<DraftedAlias> {
    let mut spellings = Spellings::new();
    games.into_iter().for_each(|game| spellings.add(with_record(&game, Opponents::from_record)).unwrap());
    spellings.draft().unwrap()
}

fn described(rows: &[DraftedAlias]) -> String {
    rows.iter()
        .map(|row| format!("{} > {}", row.alias, row.name.as_deref().unwrap_or("?")))
        .collect::<Vec<_>>()
        .join("|")
}

#[test]
fn a_draft_names_only_what_is_sure() {
    for (players, expected) in [
        ("Ash,M|Ash, Mira|Mira Ash|ASH, MIRA", "ASH, MIRA > Ash, Mira|Ash,M > Ash, Mira|Mira Ash > Ash, Mira"),
        ("Hübner, Robert|Huebner, Robert|Hübner, Robert", "Huebner, Robert > Hübner, Robert"),
        ("Polgar,S|Polgar, Sofia|Polgar, Susan", "Polgar,S > ?"),
        ("Polgar,S#1|Polgar, Sofia#1|Polgar, Susan#2", "Polgar,S > Polgar, Sofia"),
        ("Li,C#1|Li, Chao#2", ""),
        ("Li,C|Li, Chao#1|Li, Chao#2", "Li,C > ?"),
        ("Petrov, Daniel|Petrov, Daniela", "Petrov, Daniel > ?"),
        ("Mira|Mira Ash|Ash, Mira|Ash, Mira GM", "Ash, Mira GM > ?|Mira > ?|Mira Ash > Ash, Mira"),
        ("Ash|Ash, Mira", "Ash > ?"),
        ("Ash, Mira#1|Birch, Mira#1", "Ash, Mira > ?"),
        ("Ash,ML|Ash, Mira Lee|Ash,KP", "Ash,ML > Ash, Mira Lee"),
        ("Player 1|Player 12|NN|?", ""),
    ] {
        assert_eq!(described(&draft(players.split('|').map(|player| [player, "?"]))), expected);
    }
    assert_eq!(draft([["Ash,M", "Ash, Mira"]]), [], "they played each other");
}

#[test]
fn two_copies_of_a_long_game_show_two_spellings_of_one_name() {
    let long = |(round, white)| {
        let moves = "Nf3 Nf6 Ng1 Ng8 ".repeat(15);
        format!("[Round \"{round}\"]\n") + &pgn([white, "Elm, Ana"]).replace("1. e4", &moves)
    };
    for (games, expected) in [
        (&[(1, "Ash, Mihail"), (1, "Ash, Mikhail")][..], "Ash, Mihail > Ash, Mikhail"),
        (&[(1, "Ash, Mihail"), (2, "Ash, Mikhail")], ""),
        (&[(1, "Ash, Bobby"), (1, "Ash, Robert")], "Ash, Bobby > ?"),
        (&[(1, "Ash, Mira"), (1, "Birch, Tom")], ""),
        (
            &[(1, "Korchnoi,V"), (1, "Kortschnoj, Viktor"), (2, "Korchnoi, Viktor")],
            "Korchnoi, Viktor > Kortschnoj, Viktor|Korchnoi,V > Kortschnoj, Viktor",
        ),
    ] {
        assert_eq!(described(&draft_of(games.iter().copied().map(long))), expected);
    }
}

#[test]
fn copies_of_a_long_game_are_found_by_their_moves_however_those_are_spelled() {
    let filler = "Nb1 Nb8 Nc3 Nc6 ".repeat(12);
    let game = |white, moves: &str| pgn([white, "Elm, Ana"]).replace("1. e4", &moves.replace('_', &filler));
    let standard = "e4 d5 exd5 Nf6 Nf3 g6 Be2 Bg7 O-O O-O Nc3 Nc6 _";
    for (moves, is_copy) in [
        ("e2e4 d7d5 ed Ng8-f6 Nf3 g6 Be2 Bg7 e1g1 0-0 Nc3 Nc6 _", true),
        ("e4 d5 exd5 Nf6 Nf3 g5 Be2 Bg7 O-O O-O Nc3 Nc6 _", false),
        ("e4 d5 exd5 Nf6 Nf3 g6 Be2 Bg7 O-O O-O Nc3 Nc6 _ Ke5", false),
    ] {
        let draft = draft_of([game("Ash, Mihail", standard), game("Ash, Mikhail", moves)]);
        assert_eq!(described(&draft), if is_copy { "Ash, Mihail > Ash, Mikhail" } else { "" }, "{moves}");
    }
}

#[test]
fn thousands_of_namesakes_or_of_names_with_one_id_are_drafted_quickly() {
    let given = |number: usize| {
        number
            .to_string()
            .bytes()
            .map(|digit| format!("{}a", b"bcdfghklmn"[usize::from(digit - b'0')] as char))
            .collect::<String>()
    };
    let players = (1..=5000).flat_map(|number| [format!("Li, Chao#{number}"), format!("Elm, {}#9999", given(number))]);
    let rows = draft_of(players.chain(["Li,C".into()]).map(|player| pgn([&player, "?"])));
    assert_eq!((rows.len(), described(&rows[4999..]).as_str()), (5000, "Li,C > ?"));
}

#[test]
fn rules_that_contradict_are_refused() {
    let mut aliases = Aliases::new();
    aliases.insert(Some("Ash,M"), None, "Ash, Mira").unwrap();
    aliases.insert(Some(" Ash,M "), None, "Ash, Mira").unwrap();
    for (alias, name) in [("Ash,M", "Ash, Max"), ("Ash, Mira", "Elm"), ("Mimi", "Ash,M"), ("?", "Elm"), ("Elm", "?")] {
        assert!(aliases.insert(Some(alias), None, name).is_err(), "{alias} as {name}");
    }
    assert_eq!(
        ["Ash,M", "Ash, Mira", "ash,m"].map(|name| aliases.name_of(name, None)),
        [Some("Ash, Mira"), None, None]
    );
}

#[test]
fn a_drafted_table_changes_only_names_keeps_opponents_apart_and_is_done_in_one_pass() {
    let names = ["Li,C", "Li, Chao", "Chao Li", "Li, Chen", "Li", "Li, C. B.", "Li, Chao B", "Elm,A", "Elm, Ana"];
    for mut rng in cases(300) {
        let mut player = || format!("{}{}", pick(&mut rng, &names), pick(&mut rng, &["", "", "#1", "#2"]));
        let games: Vec<_> = (0..4).map(|_| [player(), player()]).collect();
        let games = || games.iter().map(|players| players.each_ref().map(String::as_str));
        let mut aliases = Aliases::new();
        for row in draft(games()) {
            aliases.insert(Some(&row.alias), row.fide_id, row.name.as_ref().unwrap_or(&row.alias)).unwrap();
        }
        for players in games() {
            let before: Game = pgn(players).parse().unwrap();
            let mut game = before.clone();
            if aliases.rename(&mut game).is_err() {
                assert_eq!(game, before);
                continue;
            }
            assert!(game.tag("White") != game.tag("Black") || before.tag("White") == before.tag("Black"));
            let once = game.clone();
            assert!(aliases.rename(&mut game).is_ok() && game == once, "{players:?} {aliases:?}");
            ["White", "Black"].into_iter().for_each(|tag| game.set_tag(tag, before.tag(tag).unwrap()).unwrap());
            assert_eq!(game, before);
        }
    }
}
