use insta::assert_snapshot;

use crate::support::{Folder, MESSY, numbered_games};

fn folder() -> Folder {
    Folder::new().with("messy.pgn", MESSY)
}

#[test]
fn as_text() {
    assert_snapshot!(folder().transcript(&["check messy.pgn", "check games.pgn --strict"]));
}

#[test]
fn as_json() {
    assert_snapshot!(folder().run("check messy.pgn --json"));
}

#[test]
fn input_that_is_not_pgn() {
    let folder = Folder::new().with("page.pgn", "<!DOCTYPE html><html></html>").with("empty.pgn", "");
    assert_snapshot!(folder.transcript(&["check page.pgn", "check page.pgn games.pgn", "check empty.pgn"]));
}

#[test]
fn non_standard_syntax_fails_only_a_strict_check() {
    let sloppy = "[White \"A\"]\n\n1. e2e4 *\n";
    assert!(folder().pipe("check", sloppy).ok().starts_with("warning[nonstandard-move]"));
    assert!(folder().pipe("check --strict", sloppy).exits(1).stdout.contains("error[nonstandard-move]"));
}

#[test]
fn rejects_are_the_broken_games_byte_for_byte() {
    let folder = folder();
    folder.run("check messy.pgn --rejects rejects.pgn").exits(1);
    assert_eq!(folder.read("rejects.pgn"), folder.run("filter messy.pgn --where 'game in (2, 4)'").ok());
    assert_eq!(folder.run("count rejects.pgn").ok(), "2\n");
}

#[test]
fn findings_go_to_a_file_but_never_over_the_input() {
    let folder = folder();
    for format in ["", "--json"] {
        assert_eq!(folder.run(&format!("check messy.pgn {format} -o found")).exits(1).stdout, "");
        assert_eq!(folder.read("found"), folder.run(&format!("check messy.pgn {format}")).stdout);
    }
    for flag in ["--rejects messy.pgn", "-o messy.pgn", "--rejects -"] {
        folder.run(&format!("check messy.pgn {flag}")).exits(2);
    }
    assert_eq!(folder.read("messy.pgn"), MESSY);
    assert_eq!(folder.list("."), ["found", "games.pgn", "messy.pgn"]);
}

#[test]
fn many_findings_are_counted_and_not_shown() {
    let folder = Folder::new().with("many.pgn", "[White \"A\"]\n[Black \"B\"]\n\n1. e2e4 e4 *\n\n".repeat(500));
    let capped = folder.run("check many.pgn").exits(1);
    assert_eq!((capped.stdout.matches("warning[").count(), capped.stdout.matches("error[").count()), (5, 20));
    assert!(capped.stderr.contains("500 errors, 500 warnings\n975 findings not shown"), "{}", capped.stderr);
    assert_eq!(folder.run("check many.pgn --all").stdout.matches(" --> ").count(), 1000);
    assert_eq!(folder.run("check many.pgn --json").stdout.lines().count(), 1000);
    assert!(folder.run("fmt many.pgn").exits(1).stderr.contains("450 more errors not shown"));
}

#[test]
fn errors_come_before_warnings_however_many_those_are() {
    let folder =
        Folder::new().with("many.pgn", "[White \"A\"]\n\n1. e2e4 e7e5 2. g1f3 b8c6 *\n\n".repeat(1500) + "1. e5 *");
    let listed = folder.run("check many.pgn --all").exits(1).stdout;
    assert!(listed.starts_with("error[illegal-move]") && listed.len() > 600_000);
    assert_eq!(listed.matches("warning[nonstandard-move]").count(), 6000);
}

#[test]
fn findings_that_are_not_shown_are_still_counted() {
    let folder = Folder::new().with("many.pgn", numbered_games(3000).replace(". ", "."));
    for threads in [1, 3] {
        let run = |flags: &str| folder.run(&format!("check many.pgn --strict --threads {threads} {flags}")).exits(1);
        let (few, all) = (run("--rejects rejects.pgn"), run("--json"));
        assert!(few.stderr.starts_with(&all.stderr), "{}{}", few.stderr, all.stderr);
        let hidden = all.stdout.lines().count() - few.stdout.matches("error[").count();
        assert!(hidden > 3000 && few.stderr.contains(&format!("\n{hidden} findings not shown")), "{}", few.stderr);
        assert_eq!(folder.run("count rejects.pgn").ok(), "3000\n");
        std::fs::remove_file(folder.path("rejects.pgn")).unwrap();
    }
}
