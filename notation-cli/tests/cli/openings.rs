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
    assert_snapshot!(folder.transcript(&["sort games.pgn --by book_eco", "fmt games.pgn --openings bad.tsv"]));
    assert!(folder.run("fmt games.pgn --openings missing").exits(2).stderr.contains("cannot read missing"));
}
