use insta::assert_snapshot;

use crate::support::{Folder, GAMES};

#[test]
fn a_draft_renames_players_in_place_and_changes_nothing_else() {
    let broken = "[White \"Ash,M\"]\n\n1. e5 *\n\n";
    let others = GAMES.replace("Ash, Mira", "Ash,M").replace("Birch, Tom", "Tom Birch").replace("Cedar, Ana", "Cedar");
    let folder = Folder::new().with("all.pgn", format!("{GAMES}{others}{broken}"));
    assert_snapshot!(folder.run("aliases all.pgn"));
    folder.run("aliases all.pgn -o names.csv").exits(0);
    folder.run("fmt all.pgn --aliases names.csv --in-place").exits(1);
    assert_eq!(folder.read("all.pgn"), format!("{GAMES}{}{broken}", GAMES.replace("Cedar, Ana", "Cedar")));
}

#[test]
fn a_game_whose_players_would_become_one_is_left_alone() {
    let folder = Folder::new().with("names.csv", "\u{feff}Alias;Name\r\nAsh, Mira;Birch, Tom\r\n;\r\n");
    assert!(folder.run("fmt games.pgn --aliases names.csv -i").exits(1).stderr.contains("both players would be named"));
    let (first, rest) = GAMES.split_at(GAMES.find("Sample match").unwrap());
    assert_eq!(folder.read("games.pgn"), first.to_owned() + &rest.replace("Ash, Mira", "Birch, Tom"));
}

#[test]
fn a_table_is_read_as_a_spreadsheet_saves_it() {
    let game = "[White \"Ash\"]\n[Black \"Elm\"]\n[BlackFideId \"1503014\"]\n\n*\n";
    for table in [
        "alias, fide_id, name\nAsh, , \"Ash, Mira\"\n, 1503014, \"Elm, Ana\"\n",
        "sep=;\r\nOur club;;\r\n;;\r\nName;FIDE ID;Alias\r\nAsh, Mira;#N/A;Ash\r\nElm, Ana;1.503.014;\r\n;;\r\n",
        "alias\tfide_id\tname\nAsh\tNA\tAsh, Mira\nNA\t1503014.0\tElm, Ana\nOak\tNA\t#N/A\n",
    ] {
        let folder = Folder::new().with("one.pgn", game).with("names.csv", table);
        let renamed = folder.run("fmt one.pgn --aliases names.csv").ok();
        assert!(renamed.contains("[White \"Ash, Mira\"]\n[Black \"Elm, Ana\"]"), "{table}");
    }
}

fn spelled_in_three_ways() -> Folder {
    let game = |white| format!("[White \"{white}\"]\n[Black \"Elm, Ana\"]\n[Round \"1\"]\n\n1. e4 1-0\n\n");
    let games = ["Korchnoi, Viktor L", "Korchnoi,VL", "Kortschnoj, Viktor", "Karpov,A"].map(game).concat();
    let table = "alias;name\nKorchnoi, Viktor L;Kortschnoj, Viktor\nKorchnoi,VL;Kortschnoj, Viktor\n";
    Folder::new().with("club.pgn", games).with("names.csv", table)
}

#[test]
fn a_selection_by_name_says_what_it_took_and_left() {
    assert_snapshot!(spelled_in_three_ways().transcript(&[
        "count club.pgn --white 'Korchnoi, Viktor L'",
        "count club.pgn --player 'Anatoly Karpov'",
        "count club.pgn --player Karpov",
        "count club.pgn --black Korchnoi",
        "count club.pgn --white Korchnoi --aliases names.csv",
    ]));
}

#[test]
fn every_command_sees_the_new_names_and_a_copy_keeps_the_old() {
    let folder = spelled_in_three_ways();
    let run = |command: &str| folder.run(&format!("{command} club.pgn --aliases names.csv")).exits(0).stdout;
    for command in ["convert --to csv", "convert --to json", "stats --by player", "standings", "fmt"] {
        assert!(run(command).contains("Kortschnoj") && !run(command).contains("Korchnoi"), "{command}");
    }
    assert_eq!(run("count --where 'white contains \"Kortschnoj\"'").trim(), "3");
    assert_eq!(run("filter"), folder.read("club.pgn"));
    assert_eq!(run("dedupe").matches("[White ").count(), 2);
    run("fmt --in-place --skip 1");
    assert_eq!(folder.read("club.pgn").matches("Korchnoi").count(), 1);
}

#[test]
fn a_renamed_game_in_a_guessed_encoding_does_not_replace_its_file() {
    let game = b"[White \"H\xfcbner\"]\n[Black \"Elm\"]\n\n1. e4 {sch\xf6n} *\n";
    let folder = Folder::new().with("old.pgn", game).with("names.csv", "alias;name\nHübner;Hübner, Robert\n");
    let text = folder.run("fmt old.pgn --aliases names.csv").exits(0).stdout;
    assert!(text.contains("Hübner, Robert") && text.contains("schön"), "{text}");
    folder.run("fmt old.pgn --aliases names.csv --in-place").exits(2);
}

#[test]
fn a_faulty_table_changes_nothing() {
    for (table, message) in [
        (&b"Ash,Elm\n"[..], "names.csv is not a table of aliases"),
        (b"alias,name,Name\nA,B,C\n", "names.csv is not a table of aliases"),
        (b"", "names.csv is not a table of aliases"),
        (b"alias,name\r\n\r\nAsh,M,Ash, Mira\r\n", "names.csv:3: the row has 4 cells, and the header has 2"),
        (b"alias,name\nA,B\nA,C\n", "names.csv:3: `A` is named both `B` and `C`"),
        (b"alias,name\nA,B\nB,C\n", "names.csv:3: `B` is both a new name and an alias"),
        (b"fide_id,name\n1.5e6,B\n", "names.csv:2: `1.5e6` is not a FIDE id"),
        (b"alias,name\n,B\n", "names.csv:2: `B` has neither an alias nor a FIDE id"),
        (b"alias,name\nA,\"B\nC,D\n", "names.csv:2: "),
        (b"alias,name\nA,H\xfcbner\n", "names.csv:2: the row is not UTF-8"),
    ] {
        let folder = Folder::new().with("names.csv", table);
        let stderr = folder.run("fmt games.pgn --aliases names.csv --strip comments -i").exits(2).stderr;
        assert!(stderr.contains(message), "{stderr}");
        assert_eq!(folder.read("games.pgn"), GAMES);
    }
}

#[test]
fn a_draft_replaces_no_table_and_leaves_a_further_word_to_the_reader() {
    let games = "[White \"Smith, John\"]\n[Black \"Muller, Jan\"]\n*\n\n[White \"Smith, John Jr\"]\n[Black \"Müller, Jan\"]\n*\n";
    let folder = Folder::new().with("club.pgn", games).with("mine.csv", "alias,name\n");
    folder.run("aliases club.pgn -o mine.csv").exits(2);
    let draft = folder.run("aliases club.pgn").exits(0).stdout;
    assert!(draft.contains("\"Muller, Jan\",,\"Müller, Jan\"") && draft.contains("\"Smith, John\",,,1"), "{draft}");
}
