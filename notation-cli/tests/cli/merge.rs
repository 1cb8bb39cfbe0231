use insta::assert_snapshot;

use crate::support::Folder;

const REPERTOIRE: &str = "\
[Event \"Mine\"]\n\n1. e4 {main} e5 2. Nf3! *\n\n\
[Event \"Mine\"]\n\n1. e4 {best} c5 (1... e5 2. f4?! {wild}) *\n\n\
[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. Kd2 1-0\n";

#[test]
fn games_become_a_tree_for_each_start_and_come_apart_again() {
    assert_snapshot!(Folder::new().with("lines.pgn", REPERTOIRE).transcript(&[
        "merge lines.pgn",
        "merge games.pgn --plies 3 --where 'not has_clocks'",
        "merge lines.pgn -o tree.pgn",
        "unmerge tree.pgn --limit 1",
    ]));
}

#[test]
fn an_input_is_not_replaced_if_games_would_be_lost() {
    let broken = format!("{REPERTOIRE}\n[Event \"Mine\"]\n\n1. e5 *\n");
    let folder = Folder::new().with("lines.pgn", &broken);
    assert_snapshot!(folder.transcript(&[
        "merge lines.pgn -o lines.pgn",
        "unmerge lines.pgn -o lines.pgn --limit 1",
        "merge lines.pgn -o tree.pgn",
    ]));
    assert_eq!(folder.read("lines.pgn"), broken);
}

#[test]
fn escape_lines_are_kept_in_games_and_between_them() {
    let folder = Folder::new().with("noted.pgn", "% mine\n[Event \"?\"]\n\n1. e4\n% yours\ne5 (1... c5) *\n\n% ours\n");
    for command in ["merge noted.pgn", "unmerge noted.pgn"] {
        let output = folder.run(command).ok();
        assert_eq!(["% mine\n", "% yours\n", "% ours\n"].map(|line| output.matches(line).count()), [1; 3], "{output}");
    }
}

#[test]
fn a_tree_that_could_not_be_read_back_is_not_written() {
    let lines = "1. e4 *\n1. d4 d5 *\n1. d4 e6 2. c4 *\n1. d4 e6 2. e4 *\n";
    let folder = Folder::new().with("lines.pgn", lines);
    let refusal = folder.run("merge lines.pgn --max-depth 2 -o tree.pgn").exits(2);
    assert!(refusal.stderr.contains("nested more than 2 deep") && !folder.path("tree.pgn").exists(), "{refusal}");
    folder.run("merge lines.pgn --max-depth 3 -o tree.pgn").ok();
    folder.run("check tree.pgn --max-depth 3").ok();
}

#[test]
fn chapters_are_joined_named_and_checked() {
    let study = "[Event \"Nimzo\"]\n\n1. d4 Nf6 2. c4 e6 3. Nc3 Bb4! *\n\n\
        [Event \"Doubts\"]\n\n1. d4 Nf6 2. c4 e6 3. Nc3 Bb4? *\n\n\
        [Event \"English\"]\n\n1. c4 e6 2. d4 Nf6 3. Nf3 *\n\n\
        [Event \"Saemisch\"]\n[SetUp \"1\"]\n\
        [FEN \"rnbqk2r/pppp1ppp/4pn2/8/1bPP4/2N5/PP2PPPP/R1BQKBNR w KQkq - 0 1\"]\n\n{Sharp.} 1. a3 *\n";
    assert_snapshot!(Folder::new().with("study.pgn", study).transcript(&[
        "merge study.pgn",
        "merge study.pgn --no-chapters -o plain.pgn",
        "merge study.pgn -q -o tree.pgn",
        "unmerge tree.pgn -o lines.pgn",
        "convert lines.pgn --columns event,movetext",
    ]));
}

#[test]
fn broken_games_and_all_text_between_games_are_copied() {
    let broken = "[Event \"Broken\"]\n[Site \"?\"]\n\n1. e5 {mine} *";
    let text = format!("My best games\n\n{REPERTOIRE}\nRound two\n\n{broken}\n\n; the end\n");
    let folder = Folder::new().with("lines.pgn", text);
    for command in ["merge", "unmerge"] {
        folder.run(&format!("{command} lines.pgn -o {command}.pgn")).exits(1);
        let output = folder.read(&format!("{command}.pgn"));
        let parts = ["My best games\n", "Round two\n", broken, "; the end\n", "{wild}"];
        assert_eq!(parts.map(|part| output.matches(part).count()), [1; 5], "{output}");
    }
}

#[test]
fn a_variant_without_turns_is_copied_and_not_merged() {
    let game = "[Event \"Club\"]\n[Variant \"Marseillais\"]\n\n1. e4 e5, d5 2. Nf3, Nc3 1-0";
    let folder = Folder::new().with("double.pgn", game);
    for command in ["merge double.pgn", "unmerge double.pgn"] {
        assert_eq!(folder.run(command).exits(1).stdout.trim_end(), game);
    }
}
