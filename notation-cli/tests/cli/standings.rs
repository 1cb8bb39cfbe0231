use insta::assert_snapshot;

use crate::support::Folder;

fn game(event: &str, round: u32, [white, black]: [&str; 2], result: &str) -> String {
    let rating = |name: &str| if name == "Dale" { 0 } else { 1500 + 100 * name.len() };
    format!(
        "[Event \"{event}\"]\n[Date \"2024.03.0{round}\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\
         [Result \"{result}\"]\n[WhiteElo \"{}\"]\n[BlackElo \"{}\"]\n\n{result}\n\n",
        rating(white),
        rating(black)
    )
}

fn folder() -> Folder {
    let games = [
        game("Match", 1, ["Ash", "王"], "1-0"),
        game("Match", 2, ["王", "Ash"], "1/2-1/2"),
        game("Open", 1, ["Ash", "Birch"], "1-0"),
        game("Open", 1, ["Cedar", "Dale"], "1/2-1/2"),
        game("Open", 1, ["=Elm\x1b[2J", "bye"], "1-0"),
        game("Open", 2, ["=Elm\x1b[2J", "Ash"], "-/+"),
        game("Open", 2, ["Birch", "Cedar"], "*"),
    ];
    Folder::new().with("club.pgn", games.concat())
}

#[test]
fn as_text_csv_and_json() {
    let transcript = folder().transcript(&[
        "standings club.pgn",
        "standings club.pgn --crosstable",
        "standings club.pgn --crosstable --to csv",
        "standings club.pgn --limit 1 --json",
        "standings club.pgn --tie-breaks luck",
        "standings club.pgn -o table.xlsx",
    ]);
    assert_snapshot!(transcript.replace('\x1b', "^"));
}

#[test]
fn no_input_is_written_over() {
    let folder = folder().with("names.csv", "alias,name\n王,Wang\n");
    folder.run("standings club.pgn --to text -o club.pgn").exits(2);
    folder.run("standings club.pgn --aliases names.csv -o ./names.csv").exits(2);
    folder.run("standings club.pgn --aliases names.csv -o table.csv").exits(0);
    assert!(folder.read("table.csv").contains(",Wang,") && folder.read("names.csv").starts_with("alias,"));
}
