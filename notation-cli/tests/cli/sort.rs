use insta::assert_snapshot;

use crate::support::{Folder, GAMES};

const ROUNDS: &str = "\
[White \"a\"]\n[Round \"10\"]\n[WhiteElo \"950\"]\n[Date \"2024.??.??\"]\n\n*\n\n\
[White \"b\"]\n[Round \"3.10\"]\n[Date \"2024.01.02\"]\n\n*\n\n\
[White \"c\"]\n[Round \"?\"]\n[WhiteElo \"2100\"]\n[Date \"????.??.??\"]\n\n*\n\n\
[White \"d\"]\n[Round \"3.2\"]\n[WhiteElo \"950\"]\n[Date \"2023.12.31\"]\n\n*\n\n";

#[test]
fn order_is_typed_and_stable_with_unknown_values_last() {
    let folder = Folder::new().with("rounds.pgn", ROUNDS);
    let orders = ["round", "round:desc", "white_elo", "white_elo:desc", "white_elo,round", "date", "tag:Round:desc"];
    let table = orders.map(|by| {
        let sorted = folder.run(&format!("sort rounds.pgn --by {by}")).ok();
        let names = sorted.lines().filter_map(|line| line.strip_prefix("[White \"")?.strip_suffix("\"]"));
        format!("{by}: {}", names.collect::<String>())
    });
    assert_snapshot!(table.join("\n"));
}

#[test]
fn spilling_to_disk_changes_nothing() {
    let games =
        (0..6000).map(|index| format!("[Event \"{index}\"]\n[WhiteElo \"{}\"]\n\n1. e4 *\n\n", 900 + index % 7));
    let mut games: Vec<_> = games.enumerate().collect();
    let folder = Folder::new().with("many.pgn", games.iter().map(|(_, game)| &**game).collect::<String>());
    games.sort_by_key(|(index, _)| index % 7);
    let expected: String = games.into_iter().map(|(_, game)| game).collect();
    for options in ["", "--memory 64K --temp-dir . -j 3"] {
        assert!(folder.run(&format!("sort many.pgn --by white_elo {options}")).ok() == expected, "{options}");
    }
    assert_eq!(folder.list("."), ["games.pgn", "many.pgn"]);
}

#[test]
fn broken_games_come_last_and_unfinished_ones_stay_apart() {
    let pgn = "[White \"a\"]\n\n1. Xx4 *\n\n1. e4 e5 2. d4 *\n\n[White \"c\"]\n\n1. d4\n";
    assert_snapshot!(Folder::new().pipe("sort --by plies", pgn));
}

#[test]
fn mistakes_leave_the_input_alone() {
    let folder = Folder::new();
    assert_snapshot!(folder.transcript(&[
        "sort games.pgn --by=-date",
        "sort games.pgn --by date:down",
        "sort games.pgn --by dat -o sorted.pgn",
        "sort games.pgn --by date --limit 2 -o sorted.pgn",
        "sort games.pgn --by date --limit 2 -o games.pgn",
    ]));
    assert_eq!(folder.read("games.pgn"), GAMES);
}

#[test]
fn with_no_columns_the_order_is_the_standards() {
    let sorted = [
        "????.??.??|Z|Z|9|Z|Z|*|",
        "19??.??.??|Z|Z|9|Z|Z|*|",
        "1993.??.??|Z|Z|9|Z|Z|*|",
        "1993.01.02|B|Z|9|Z|Z|*|",
        "1993-1-2|BB|A|9|Z|Z|*|",
        "1993.01.02|a|A|9|Z|Z|*|",
        "1993.01.02|a|B|?|Z|Z|*|",
        "1993.01.02|a|B|-|Y|Z|*|",
        "1993.01.02|a|B|2|X|Z|*|",
        "1993.01.02|a|B|2.1|W|Z|*|",
        "1993.01.02|a|B|10|A|Z|*|",
        "1993.01.02|a|B|10|B|A|1-0|",
        "1993.01.02|a|B|10|B|B|0-1|1. e4",
        "1993.01.02|a|B|10|B|B|1-0|1. d4",
        "1993.01.02|a|B|10|B|B|1-0|1. e4",
        "1993.01.02|a|B|Final|A|A|*|",
    ]
    .map(|game| {
        let values: Vec<_> = game.split('|').collect();
        let tags = ["Date", "Event", "Site", "Round", "White", "Black", "Result"].iter().zip(&values);
        let tags: String = tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
        format!("{tags}\n{} {}\n\n", values[7], values[6])
    });
    let reversed: String = sorted.iter().rev().map(String::as_str).collect();
    assert_eq!(Folder::new().pipe("sort", reversed).ok(), sorted.concat());
}

#[test]
fn a_tag_of_numbers_sorts_as_numbers() {
    let pgn: String =
        ["1760", "none", "-3", "998", "?", "0.5", "-20"].map(|n| format!("[Rating \"{n}\"]\n\n*\n\n")).concat();
    let sorted = Folder::new().with("rated.pgn", pgn).run("sort rated.pgn --by rating").ok();
    let values: Vec<_> = sorted.lines().filter_map(|line| line.split('"').nth(1)).collect();
    assert_eq!(values, ["-20", "-3", "0.5", "998", "1760", "none", "?"]);
}
