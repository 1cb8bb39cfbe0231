//! A folder to run the binary in, and what came of a run.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fmt, thread};

use tempfile::TempDir;

/// Three games, with clocks, evaluations, comments, variations and a partial date.
pub const GAMES: &str = include_str!("../../../examples/games.pgn");

/// Whether this build has what an example needs. The explorer never ends, so its examples have a test of their own.
pub fn runs_here(example: &str) -> bool {
    let needs = |words: &[&str]| words.iter().any(|word| example.contains(word));
    (cfg!(feature = "parquet") || !needs(&["parquet"]))
        && (cfg!(feature = "pictures") || !needs(&[".png", ".gif"]))
        && !needs(&["notation explore"])
}

/// A temporary working folder, which starts with [`GAMES`] as `games.pgn`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap()).with("games.pgn", GAMES)
    }

    /// Adds a file, and the folders above it.
    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Folder {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The sorted names in a subfolder, or in the folder itself for `.`.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `notation` with these arguments, split and quoted as in a shell. All three streams are pipes.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_notation"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        // The only program that it may need is the engine of `with_engine`.
        command.env("PATH", self.path("bin"));
        command.env_remove("CLICOLOR_FORCE").env_remove("COLUMNS").env_remove("NO_COLOR");
        command
            .env_remove("NOTATION_OPENINGS")
            .env("XDG_DATA_HOME", self.path("data"))
            .env("APPDATA", self.path("data"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A shell script, in which `$0` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_notation")]).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    /// Runs with `input` on standard input.
    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = thread::scope(|scope| {
            // The command may stop reading early.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Run {
            arguments: arguments.to_owned(),
            status: output.status.code().unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            bytes: output.stdout,
        }
    }

    /// Runs each command in turn, and gives them all as a terminal would show them, for a snapshot.
    pub fn transcript(&self, commands: &[&str]) -> String {
        commands.iter().map(|arguments| self.run(arguments).to_string()).collect::<Vec<_>>().join("\n")
    }
}

pub struct Run {
    arguments: String,
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// Standard output, exactly.
    pub bytes: Vec<u8>,
}

impl Run {
    /// Standard output, if the exit status was 0.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).stdout
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "notation {}\n{}", self.arguments, self.stderr);
        self
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "$ notation {}\n{}", self.arguments, self.stdout)?;
        self.stderr.lines().try_for_each(|line| writeln!(f, "{}", format!("2> {line}").trim_end()))?;
        if self.status != 0 { writeln!(f, "exit {}", self.status) } else { Ok(()) }
    }
}

/// Five games, of which the second and the fourth are broken, with a title and a few liberties.
pub const MESSY: &str = r#"Club night

[White "Ash"]
[Black "Birch"]
[Date "2024-03-05"]
[WhiteElo "strong"]

1. e2e4 e5 2. Nf3 1-0

[White "Birch"]
[Black "Cedar"]

1. d4 d5 2. Nf3 Nf6 3. Nd2 *

[White "Cedar"]
[Black "Dogwood"]

1. c4 e5 1/2

[White "Dogwood"]
[Black "Elm"]

1. e4 {never closed

[White "Elm"]
[Black "Ash"]

1. f3 e5 2. g4 Qh4# 0-1
"#;

/// Games of about 500 bytes whose Round tags count from 1. A thousand fill more than one thread's block.
pub fn numbered_games(count: usize) -> String {
    let (_, first) = GAMES.split_once("[White ").unwrap();
    let (first, _) = first.split_once("[Event ").unwrap();
    (1..=count).map(|round| format!("[Event \"Many\"]\n[Round \"{round}\"]\n[White {first}")).collect()
}

/// The numbers in a table of one column.
pub fn numbers(csv: &str) -> Vec<usize> {
    csv.lines().skip(1).map(|cell| cell.parse().unwrap()).collect()
}
