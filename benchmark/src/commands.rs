//! The `notation` binary: each command beside its nearest relative, and beside other programs that have the job.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

use crate::inputs::Input;
use crate::race::{Table, figure, ratio};
use crate::{Fallible, Settings};

/// Debian keeps pgn-extract here.
const GAMES_PATH: &str = "/usr/games";

/// python-chess gets only this much, and its time is scaled up.
const PYTHON_MEGABYTES: f64 = 0.25;

const NAJDORF: &str = "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6";

const PER_MOVE: &str = "convert games.pgn --per move --columns san,uci,fen_after,clock";
const REPLAY: &str = "convert games.pgn --columns final_fen";
const TWO_COLUMNS: &str = "convert games.pgn --columns white,result";

/// What a command is timed against.
#[derive(Clone, Copy)]
enum Beside {
    Notation(&'static str),
    /// Another program, with its arguments.
    Program(&'static str, &'static str),
}

use Beside::{Notation, Program};

/// The name of each row, its command, and its rival. They run in a folder that holds the files named here.
const ROWS: &[(&str, &str, Beside)] = &[
    ("fmt", "fmt games.pgn", Program("pgn-extract", "-s --quiet games.pgn")),
    ("fmt-strip", "fmt games.pgn --strip comments,variations,nags", Notation("fmt games.pgn")),
    ("fmt-style", "fmt games.pgn --move-style uci", Notation("fmt games.pgn")),
    ("check", "check games.pgn", Program("pgn-extract", "-s --quiet -r games.pgn")),
    ("check-strict", "check games.pgn --strict", Notation("check games.pgn")),
    ("check-tidy", "check tidy.pgn --strict", Notation("check tidy.pgn")),
    ("check-threads", "check games.pgn --threads 2", Notation("check games.pgn")),
    ("filter-tag", "filter games.pgn --where result==1-0", Program("pgn-extract", "-s --quiet -Tr1-0 games.pgn")),
    (
        "filter-position",
        "filter games.pgn --position NAJDORF",
        Program("pgn-extract", "-s --quiet -tfen.txt games.pgn"),
    ),
    ("count-zstd", "count games.pgn.zst --threads 2", Program("zstd", "-dc games.pgn.zst")),
    ("dedupe", "dedupe games.pgn", Program("pgn-extract", "-s --quiet -D games.pgn")),
    ("per-move-csv", PER_MOVE, Program("python3", "per_move.py start.pgn")),
    (
        "per-move-parquet",
        "convert games.pgn --per move -o moves.parquet",
        Notation("convert games.pgn --per move -o moves.csv"),
    ),
    ("from-parquet", "convert games.parquet --columns white,result", Notation(TWO_COLUMNS)),
    ("from-csv", "convert games.csv --to pgn", Notation("fmt games.pgn")),
    ("from-json", "convert trees.jsonl --to pgn", Notation("fmt games.pgn")),
    ("to-json", "convert games.pgn --to jsonl", Notation("fmt games.pgn")),
    ("to-epd", "convert games.pgn --to epd", Notation(REPLAY)),
    ("to-html", "convert games.pgn --to html", Notation("fmt games.pgn")),
    ("stats", "stats games.pgn", Notation(TWO_COLUMNS)),
    ("aliases", "aliases games.pgn", Notation(TWO_COLUMNS)),
    ("standings", "standings games.pgn", Notation(TWO_COLUMNS)),
    ("sort", "sort games.pgn --by date", Notation("filter games.pgn")),
    ("split", "split games.pgn --games 1000 -o parts", Notation("filter games.pgn -o copy.pgn")),
    ("tree-2", "tree games.pgn --plies 2 --to polyglot", Notation(REPLAY)),
    ("tree-20", "tree games.pgn --plies 20 --to polyglot", Notation(REPLAY)),
    ("merge", "merge games.pgn", Notation("fmt games.pgn")),
    ("unmerge", "unmerge games.pgn", Notation("fmt games.pgn")),
];

/// The files that rows read, other than `games.pgn`, and the commands that make them.
const MADE: [(&str, &str); 5] = [
    ("tidy.pgn", "fmt"),
    ("games.pgn.zst", "filter"),
    ("games.csv", "convert"),
    ("games.parquet", "convert"),
    ("trees.jsonl", "convert"),
];

struct Runner<'a> {
    notation: &'a Path,
    folder: &'a Path,
}

impl Runner<'_> {
    /// Runs a program with its output thrown away, and gives its peak memory in bytes.
    fn run(&self, program: &Path, arguments: &str) -> Fallible<u64> {
        let mut paths: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
        paths.push(GAMES_PATH.into());
        let mut command = Command::new(program);
        command.args(arguments.split(' ').map(|word| if word == "NAJDORF" { NAJDORF } else { word }));
        command.current_dir(self.folder).env("PATH", std::env::join_paths(paths)?);
        let usage = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        // Our status 1 says that some games were broken.
        match usage.status.code() {
            Some(0) => Ok(usage.rusage.maxrss),
            Some(1) if program == self.notation => Ok(usage.rusage.maxrss),
            _ => Err(format!("`{} {arguments}` failed", program.display()).into()),
        }
    }

    fn notation(&self, arguments: &str) -> Fallible<u64> {
        // `split` writes only into an empty folder.
        _ = fs::remove_dir_all(self.folder.join("parts"));
        let threads = if arguments.contains("--threads") { "" } else { " --threads 1" };
        self.run(self.notation, &format!("{arguments}{threads}"))
    }
}

pub fn run(settings: &Settings, input: &Input, folder: &Path) -> Fallible {
    let mut table = Table::new(settings, "commands", &["row", "command", "MB/s", "peak MB", "beside", "ratio"]);
    let rows: Vec<_> = ROWS.iter().filter(|(row, ..)| table.wants(row)).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let missing = |_| format!("{} is missing: build it, or pass --only calls,files", settings.notation.display());
    let runner = Runner { notation: &settings.notation.canonicalize().map_err(missing)?, folder };
    fs::copy(&input.path, folder.join("games.pgn"))?;
    fs::write(folder.join("fen.txt"), format!("FEN \"{NAJDORF}\"\n"))?;
    fs::write(folder.join("per_move.py"), include_str!("../per_move.py"))?;
    let start = Input::new(&input.path, PYTHON_MEGABYTES, folder)?;
    fs::rename(&start.path, folder.join("start.pgn"))?;
    for (file, command) in MADE.iter().filter(|(file, _)| rows.iter().any(|(_, ours, _)| ours.contains(file))) {
        runner.notation(&format!("{command} games.pgn -o {file}"))?;
    }

    let shown = |arguments: &str| {
        format!("`{}`", arguments.split(' ').filter(|&word| word != "games.pgn").collect::<Vec<_>>().join(" "))
    };
    for &(row, arguments, beside) in rows {
        let (name, scale) = match beside {
            Notation(arguments) => (shown(arguments), 1.0),
            Program("python3", _) => ("python-chess".into(), input.megabytes / start.megabytes),
            Program(program, _) => (program.into(), 1.0),
        };
        let peak = Cell::new(0);
        let ours = || runner.notation(arguments).map(|bytes| peak.set(bytes));
        let theirs = || match beside {
            Notation(arguments) => runner.notation(arguments).map(drop),
            Program(program, arguments) => runner.run(program.as_ref(), arguments).map(drop),
        };
        match table.race(row, &ours, &[(&name, &theirs)]) {
            Ok(Some(times)) => {
                let (speed, peak) = (figure(input.megabytes / times.ours), figure(peak.get() as f64 / 1e6));
                table.print(&[row, &shown(arguments), &speed, &peak, &name, &ratio(scale * times.peer / times.ours)]);
            }
            Ok(None) => {}
            Err(error) => eprintln!("note: {row} beside {name} is skipped: {error}"),
        }
    }
    Ok(())
}
