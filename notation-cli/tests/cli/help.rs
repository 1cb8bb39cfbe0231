//! `--help`, completions and man pages.

use crate::support::{Folder, runs_here};

/// The commands that the main help lists.
fn commands() -> Vec<String> {
    let help = Folder::new().run("--help").ok();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !matches!(*name, "" | "help")).map(String::from).collect();
    assert!(names.len() >= 16, "{help}");
    names
}

/// Runs a line of `notation` commands, with the shell's `|` and `>`.
fn run_example(folder: &Folder, example: &str) {
    let (pipeline, _) = example.split_once(" > ").filter(|(_, file)| !file.contains(' ')).unwrap_or((example, ""));
    pipeline.split(" | ").fold(Vec::new(), |input, command| {
        folder.pipe(command.strip_prefix("notation ").expect(example), input).exits(0).bytes
    });
}

#[test]
fn every_help_opens_with_what_it_does_and_examples_that_run() {
    for command in commands().iter().map(String::as_str).chain([""]) {
        let folder = match command {
            #[cfg(unix)]
            "analyse" | "puzzles" => {
                let folder = Folder::new().with("suite.epd", "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7;");
                folder.with("lichess.csv", crate::puzzles::TABLE).with_engine()
            }
            #[cfg(not(unix))]
            "analyse" | "puzzles" => continue,
            _ => Folder::new(),
        };
        let help = folder.run(&format!("{command} --help")).ok();
        let (about, rest) = help.split_once("\n\nExample").expect(&help);
        let examples: Vec<_> = rest.lines().skip(1).map_while(|line| line.strip_prefix("  ")).collect();
        assert!(about.len() > 10 && !about.contains("Usage:") && !examples.is_empty(), "{help}");
        for example in examples.iter().filter(|example| runs_here(example)) {
            run_example(&folder, example);
        }
    }
}

#[test]
fn the_short_help_leaves_the_shared_flags_out() {
    let folder = Folder::new();
    for command in commands() {
        let [short, long] = ["-h", "--help"].map(|form| folder.run(&format!("{command} {form}")).ok());
        assert!(!short.contains("--max-depth"), "{short}");
        assert_eq!(short.contains("--help adds"), long.contains("--max-depth"), "{command}");
    }
    assert!(folder.run("convert -h").ok().contains("--columns <NAMES>"));
    assert!(folder.run("tree -h").ok().contains("--line <MOVES>"));
}

#[test]
fn completions_and_man_pages_cover_every_command() {
    let (folder, commands) = (Folder::new(), commands());
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = folder.run(&format!("completions {shell}")).ok();
        assert!(commands.iter().all(|command| script.contains(command)) && script.contains("in-place"), "{shell}");
    }
    assert!(folder.run("man").ok().contains(".TH notation 1"));
    folder.run("man -o man1").ok();
    for command in commands {
        assert!(folder.read(&format!("man1/notation-{command}.1")).contains("Example"), "{command}");
    }
}

#[test]
fn a_slip_of_the_hand_gets_a_suggestion() {
    assert!(Folder::new().run("covert games.pgn").exits(2).stderr.contains("'convert'"));
    assert!(Folder::new().run("count games.pgn --wher x").exits(2).stderr.contains("'--where'"));
}
