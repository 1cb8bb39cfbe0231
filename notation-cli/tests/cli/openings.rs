use insta::assert_snapshot;

use crate::support::Folder;

const BOOK: &str = "\
eco\tname\tpgn\n\
B20\tSicilian Defense\t1. e4 c5\n\
B50\tSicilian Defense: Modern\t1. Nf3 c5 2. e4 d6\n\
C20\tKing's Pawn Game\t1. e4 e5\n";

#[test]
fn a_book_names_games_in_columns_tags_and_statistics() {
    let tagged = "[ECO \"A00\"]\n[Opening \"Old\"]\n[Variation \"Older\"]\n\n1. e4 c5 *\n";
    assert_snapshot!(Folder::new().with("book/b.tsv", BOOK).with("tagged.pgn", tagged).transcript(&[
        "convert games.pgn --openings book --to csv --columns eco,book_eco,book_name",
        "count games.pgn --openings book/b.tsv --where 'book_eco == \"B50\"'",
        "stats games.pgn --openings book --by book_name",
        "fmt tagged.pgn --openings book",
    ]));
}

#[test]
fn a_missing_or_broken_book_stops_the_command() {
    let folder = Folder::new().with("bad.tsv", format!("{BOOK}A00\tWrong\t1. e5\n"));
    let transcript = folder.transcript(&["sort games.pgn --by book_eco", "fmt games.pgn --openings bad.tsv"]);
    assert_snapshot!(transcript.replace(folder.path("data").to_str().unwrap(), "DATA").replace('\\', "/"));
    assert!(folder.run("fmt games.pgn --openings missing").exits(2).stderr.contains("cannot read missing"));
}

#[test]
fn an_installed_book_serves_only_the_columns_that_ask_for_it() {
    let (folder, bare) = (Folder::new().with("data/notation/openings/b.tsv", BOOK), Folder::new());
    assert_eq!(folder.run("convert games.pgn -c book_eco --limit 1").ok(), "book_eco\nC20\n");
    for command in ["fmt games.pgn", "stats games.pgn"] {
        let expected = bare.run(command).ok();
        assert_eq!(folder.run(command).ok(), expected);
        assert_eq!(folder.run(&format!("{command} --where 'book_eco != E99'")).ok(), expected);
    }
    let onto_book = folder.run("convert games.pgn -c book_eco -o data/notation/openings/b.tsv");
    assert!(onto_book.exits(2).stderr.contains("it is the opening book"));
}

#[test]
fn a_flag_counts_before_the_variable_and_that_before_the_data_folder() {
    let book = |name: &str| format!("C20\t{name}\t1. e4\n");
    let folder = Folder::new().with("data/notation/openings/a.tsv", book("Data"));
    let folder = folder.with("variable.tsv", book("Variable")).with("flag.tsv", book("Flag"));
    let run = |flags: &str, variable: &str| {
        let mut command = folder.command(&format!("convert games.pgn --limit 1 --no-header {flags}"));
        let output = command.env("NOTATION_OPENINGS", variable).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_eq!(run("-c book_name", ""), "Data\n");
    assert_eq!(run("-c book_name", "variable.tsv"), "Variable\n");
    assert_eq!(run("-c book_name --openings flag.tsv", "variable.tsv"), "Flag\n");
    assert!(run("-c book_name", "missing.tsv").contains("NOTATION_OPENINGS names"));
    assert_eq!(run("-c game", "missing.tsv"), "1\n");
}
