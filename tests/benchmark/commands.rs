//! The `notation` binary against other programs, and its peak memory.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use wait4::Wait4;

use crate::report::{Runner, megabytes, race, skipped};
use crate::{Outcome, Settings};

/// The slow peers get only the start of a file.
const PGN_EXTRACT_BYTES: u64 = 20_000_000;
const PYTHON_BYTES: u64 = 1_000_000;

/// The start of a file makes a folder of about 5,000 small ones.
const FOLDER_BYTES: u64 = 25_000_000;
const SMALL_FILE_BYTES: usize = 4_000;

const PER_MOVE: &str = "convert --per move --columns san,uci,fen_after,clock";
const NAJDORF: &str = "rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R w KQkq - 0 6";

/// A program with its arguments.
#[derive(Clone)]
struct Call(Vec<std::ffi::OsString>);

impl Call {
    fn new(program: impl AsRef<Path>) -> Call {
        Call(Vec::new()).with(program)
    }

    fn with(mut self, argument: impl AsRef<Path>) -> Call {
        self.0.push(argument.as_ref().into());
        self
    }

    fn words(self, words: &str) -> Call {
        words.split(' ').fold(self, Call::with)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).stdin(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Runs it with its output thrown away, and gives its peak memory in bytes.
    fn peak_memory(&self) -> Outcome<u64> {
        let usage = self.command().stdout(Stdio::null()).spawn()?.wait4()?;
        if usage.status.success() { Ok(usage.rusage.maxrss) } else { Err(format!("{:?} failed", self.0).into()) }
    }

    fn run(&self) -> Outcome {
        self.peak_memory().map(drop)
    }

    fn count_lines(&self, opening: &str) -> Outcome<usize> {
        let output = self.command().output()?.stdout;
        Ok(output.split(|&byte| byte == b'\n').filter(|line| line.starts_with(opening.as_bytes())).count())
    }
}

fn notation() -> Outcome<Call> {
    let name = format!("notation{}", std::env::consts::EXE_SUFFIX);
    let path =
        std::env::current_exe()?.ancestors().nth(2).map(|profile| profile.join(name)).filter(|path| path.exists());
    Ok(Call::new(path.ok_or("run `cargo build --release -p notation-cli` first, or pass `--only library`")?))
}

/// Copies the whole games among the first bytes of a file.
fn start_of(file: &Path, bytes: u64, folder: &Path) -> Outcome<PathBuf> {
    let mut text = Vec::new();
    if File::open(file)?.take(bytes).read_to_end(&mut text)? as u64 == bytes {
        text.truncate(text.windows(8).rposition(|window| window == b"\n[Event ").map_or(0, |end| end + 1));
    }
    let path = folder.join(format!("{bytes}.pgn"));
    fs::write(&path, text)?;
    Ok(path)
}

/// Gives each game its own White, since `dedupe` has most to write when it keeps every game.
fn make_distinct(file: &Path) -> Outcome {
    let text = fs::read(file)?;
    let mut distinct = Vec::new();
    for (number, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
        match line.strip_prefix(b"[White \"") {
            Some(rest) => distinct.extend([format!("[White \"{number}_").as_bytes(), rest].concat()),
            None => distinct.extend(line),
        }
    }
    Ok(fs::write(file, distinct)?)
}

pub fn on_plain(settings: &Settings, file: &Path) -> Outcome {
    let folder = tempfile::tempdir()?;
    if settings.wants("commands", "threads") {
        against_one_thread(settings, "check, two threads", file, megabytes(file)?)?;
        let part = start_of(file, FOLDER_BYTES, folder.path())?;
        against_one_thread(settings, "folder, two threads", &small_files(&part)?, megabytes(&part)?)?;
    }
    against_pgn_extract(settings, file, folder.path())?;
    if settings.wants("commands", "tree") {
        against_replay(settings, file)?;
    }
    if settings.wants("commands", "per-move") {
        against_python(settings, file, folder.path())?;
    }
    Ok(())
}

/// Makes a folder that holds the games of a file, a few to each of its files.
fn small_files(file: &Path) -> Outcome<PathBuf> {
    let (text, folder) = (fs::read(file)?, file.with_extension(""));
    fs::create_dir(&folder)?;
    let mut start = 0;
    while start < text.len() {
        let cut = text[start..].windows(8).skip(SMALL_FILE_BYTES).position(|window| window == b"\n[Event ");
        let end = cut.map_or(text.len(), |cut| start + SMALL_FILE_BYTES + cut + 1);
        fs::write(folder.join(format!("{start:09}.pgn")), &text[start..end])?;
        start = end;
    }
    Ok(folder)
}

fn against_one_thread(settings: &Settings, job: &str, input: &Path, size: f64) -> Outcome {
    let check = notation()?.with("check").with(input);
    let (two, one) = (check.clone().words("--threads 2"), check.words("--threads 1"));
    race(settings.rounds, job, Runner(size, &|| two.run()), "one thread", Runner(size, &|| one.run()))
}

fn against_replay(settings: &Settings, file: &Path) -> Outcome {
    let (replay, size) =
        (notation()?.words("convert --to csv --columns final_fen --threads 1").with(file), megabytes(file)?);
    for plies in [2, 12, 20] {
        let (job, tree) = (format!("tree --plies {plies}"), notation()?.with("tree").with(file));
        let tree = tree.words(&format!("--plies {plies} --to polyglot --threads 1"));
        race(settings.rounds, &job, Runner(size, &|| tree.run()), "a plain replay", Runner(size, &|| replay.run()))?;
    }
    Ok(())
}

fn against_pgn_extract(settings: &Settings, file: &Path, folder: &Path) -> Outcome {
    let installed = ["pgn-extract", "/usr/games/pgn-extract"].map(Call::new);
    let installed = installed.into_iter().find(|peer| peer.clone().with("--version").command().output().is_ok());
    let criteria = folder.join("position.txt");
    fs::write(&criteria, format!("FEN \"{NAJDORF}\"\n"))?;
    for job in ["fmt", "position", "dedupe"].into_iter().filter(|job| settings.wants("commands", job)) {
        let Some(peer) = installed.clone().map(|peer| peer.words("-s --quiet")) else {
            skipped(job, "pgn-extract is not installed");
            continue;
        };
        let part = start_of(file, PGN_EXTRACT_BYTES, folder)?;
        if job == "dedupe" {
            make_distinct(&part)?;
        }
        let (ours, peer) = match job {
            "fmt" => (notation()?.with("fmt"), peer),
            "position" => (notation()?.words("filter --position").with(NAJDORF), peer.with("-t").with(&criteria)),
            _ => (notation()?.with("dedupe"), peer.with("-D")),
        };
        let (ours, peer, size) = (ours.words("--threads 1").with(&part), peer.with(&part), megabytes(&part)?);
        // The two have different rules for what a duplicate is.
        if job != "dedupe" && ours.count_lines("[Event ")? != peer.count_lines("[Event ")? {
            return Err(format!("{job}: the two programs write different numbers of games").into());
        }
        let peer_name = format!("pgn-extract, both on {size:.0} MB");
        race(settings.rounds, job, Runner(size, &|| ours.run()), &peer_name, Runner(size, &|| peer.run()))?;
    }
    Ok(())
}

fn against_python(settings: &Settings, file: &Path, folder: &Path) -> Outcome {
    if Call::new("python3").with("-c").with("import chess").run().is_err() {
        skipped("per-move", "python-chess is not installed");
        return Ok(());
    }
    let part = start_of(file, PYTHON_BYTES, folder)?;
    let peer = Call::new("python3").with("-c").with(include_str!("per_move.py")).with(&part);
    let ours = notation()?.words(PER_MOVE).words("--to csv --threads 1");
    if ours.clone().with(&part).count_lines("")? != peer.count_lines("")? {
        return Err("per-move: the two programs write different numbers of rows".into());
    }
    let ours = ours.with(file);
    let (whole, start) = (megabytes(file)?, megabytes(&part)?);
    let peer_name = format!("python-chess, on {start:.0} MB");
    race(settings.rounds, "per-move", Runner(whole, &|| ours.run()), &peer_name, Runner(start, &|| peer.run()))
}

pub fn on_compressed(settings: &Settings, file: &Path) -> Outcome {
    if !settings.wants("commands", "zstd") {
        return Ok(());
    }
    let (peer, size) = (Call::new("zstd").with("-dc").with(file), megabytes(file)?);
    if peer.run().is_err() {
        skipped("filter, two threads", "zstd is not installed");
        return Ok(());
    }
    let ours =
        notation()?.words("filter --threads 2 --where").with("min_elo >= 2200 and speed == \"blitz\"").with(file);
    race(settings.rounds, "filter, two threads", Runner(size, &|| ours.run()), "zstd -dc", Runner(size, &|| peer.run()))
}

pub fn memory(file: &Path) -> Outcome {
    let (ours, folder) = (notation()?, tempfile::tempdir()?);
    let jobs = [
        ("library", Call::new(std::env::current_exe()?).words("--once ours --only tags --only moves --only final-fen")),
        ("check", ours.clone().with("check")),
        ("filter", ours.clone().words("filter --where min_elo>=2200")),
        ("per-move CSV", ours.clone().words(PER_MOVE).words("--to csv")),
        ("per-move Parquet", ours.clone().words(PER_MOVE).with("-o").with(folder.path().join("moves.parquet"))),
        ("tree", ours.clone().words("tree --plies 20 --to polyglot")),
        ("dedupe", ours.clone().with("dedupe")),
        ("sort", ours.words("sort --by white_elo")),
    ];
    for (job, call) in jobs {
        println!("{job:<22} {:>10.0}", call.with(file).peak_memory()? as f64 / 1e6);
    }
    Ok(())
}
