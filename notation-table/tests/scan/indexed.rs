//! An index never changes an answer.
//!
//! `NOTATION_GAMES` names further files to mutate, and `NOTATION_ROUNDS` how many files are tried.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use notation_core::collection::{Aliases, TreeOptions};
use notation_core::search::Search;
use notation_core::{Diagnostic, MainLine, Position, ReadOptions, Reader};
use notation_index::__private::Index;
use notation_index::{build, index_path};
use notation_table::{Finding, Format, Per, Query, QueryBuilder, Report, Source};
use tempfile::TempDir;

const NAMES: [&str; 8] = ["Ash, Mira", "Ash,M", "Asch, Mira", "Birch, Ola", "Cédar, Jo", "?", "dune_7", " Elm "];
const ODD_TAGS: [&str; 9] = [
    "[Variant \"Atomic\"]",
    "[Variant \"Chess960\"]",
    "[Variant \"Standard\"]",
    "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]",
    "[white \"Fir\"]",
    "[White_Elo \"2000\"]",
    "[bm \"Qh8\"]",
    "[Opening \"Odd \\\"one\\\"\"]",
    "[TimeControl \"180+2\"]",
];
const NOTES: [&str; 6] = ["{a note} ", "{[%clk 0:02:59] [%eval 0.3]} ", "$2 ", "(1. h4) ", "(Ke5) ", "; rest\n"];
const DAMAGE: [&[u8]; 10] =
    [b"{", b"}", b"(", b"[", b"\"", b"\n\nSome text\n\n", b"\xe9", b" 1-0 ", b"\n[Event \"x\"]\n", b" -- "];
const CONDITIONS: [&str; 28] = [
    "any(pattern('*/*/*/*/*/N*/*/*') and capture)",
    "not any(pattern('*/*/*/*/P*/*/*/*'))",
    "count(pattern('*/*/n*/*/*/*/*/*')) < 3",
    "streak(material == 'KQ*R*B*N*P*-KR*B*N*P*' and not check) >= 2",
    "min_elo >= 2100",
    "white_elo > black_elo",
    "not (elo_diff < 0)",
    "white contains 'sh' or winner == black",
    "black == null",
    "date >= 2020.06",
    "month == '2020-03' or year < 2020",
    "result == '1-0' and plies > 20",
    "game in (3, 17, 90)",
    "game > 40.5",
    "line < 900",
    "site > 5",
    "round >= 3",
    "speed == blitz or has_evals",
    "opening != null or variant == 'Standard'",
    "annotator == null",
    "best_moves != null",
    "ending != null or draw_claim != null",
    "any(promotion == queen)",
    "count(capture) >= 4 and eco < 'C00'",
    "any(check and mover_elo > 2000)",
    "streak(piece == pawn) >= 4",
    "any(comment contains 'note')",
    "moves contains Nf3",
];
const TABLES: [(Per, &str); 7] = [
    (Per::Game, "game,file,line,event,site,round,white,black,result,white_elo,eco,date,speed,plies,variant,fen"),
    (Per::Game, "game,moves,uci_moves,final_fen,ending,has_clocks,base_seconds"),
    (Per::Game, "game,movetext,other_tags,game_bucket,clocks"),
    (Per::Move, "game,ply,san,uci,mover,mover_elo,fen_after,repetitions,material,open_files"),
    (Per::Move, "game,move_number,piece,captured,key_before"),
    (Per::Move, "game,clock,comment,nags,move_bucket"),
    (Per::Player, "game,player,side,player_elo,player_score,accuracy"),
];

/// Games that often share their first moves, so that some positions are common and most are rare.
fn random_games(random: &mut Rng, count: usize) -> Vec<u8> {
    let mut text = String::new();
    for _ in 0..count {
        let result = random.choice(["1-0", "0-1", "1/2-1/2", "*"]).unwrap();
        let tags = [
            ("Event", format!("Open {}", random.u8(..3))),
            ("Site", random.choice(["7", "Oslo", "?"]).unwrap().into()),
            ("Date", format!("{}.{}.??", random.u16(2018..2023), random.choice(["03", "11", "??", "13"]).unwrap())),
            ("Round", random.u8(..6).to_string()),
            ("White", random.choice(NAMES).unwrap().into()),
            ("Black", random.choice(NAMES).unwrap().into()),
            ("Result", result.into()),
            ("WhiteElo", random.choice(["2000", "2150", "2300?", "0", "high"]).unwrap().into()),
            ("BlackElo", random.u16(2000..2200).to_string()),
            ("ECO", random.choice(["A00", "B20", "C45"]).unwrap().into()),
        ];
        text.extend(tags.iter().filter(|_| random.u8(..16) > 0).map(|(name, value)| format!("[{name} \"{value}\"]\n")));
        text.extend(ODD_TAGS.get(random.usize(..80)).map(|tag| format!("{tag}\n")));
        text += "\n";
        let mut position = Position::new();
        for ply in 0..random.choice([0, 3, 12, 30, 60, 200]).unwrap() {
            let legal = position.legal_moves();
            let mut captures = legal.iter().filter(|played| played.captured().is_some() && ply > 20);
            let usual = legal.get(random.usize(..2)).filter(|_| ply < 4 && random.u8(..8) > 0);
            let Some(&played) = usual.or(captures.next_back()).or_else(|| random.choice(&legal)) else { break };
            let san = position.san(played).unwrap().to_string();
            position.play(&san).unwrap();
            text += &format!("{}{san} ", if ply % 2 == 0 { format!("{}. ", ply / 2 + 1) } else { String::new() });
            text += NOTES.get(random.usize(..600)).unwrap_or(&"");
        }
        text += &format!("{result}\n\n");
    }
    text.into()
}

fn mutate(random: &mut Rng, text: &mut Vec<u8>) {
    for _ in 0..random.usize(..24) {
        let place = random.usize(text.len() / 50..text.len() - 4);
        text.splice(place..place + random.usize(..4), random.choice(DAMAGE).unwrap().iter().copied());
    }
}

/// The first moves of one of the games as text, and the position after them.
fn random_line(random: &mut Rng, text: &[u8]) -> (String, Position) {
    let (mut reader, mut line) = (Reader::new(text), MainLine::new().canonical(true));
    for _ in 0..random.usize(1..100) {
        reader.next_record().map(|record| record.map(|record| line.read(&record)));
    }
    let plies = random.choice([0, 1, 2, 3, 5, 9, 25, 150]).unwrap().min(line.len());
    let position = line.start().cloned().into_iter().chain(line.positions()).nth(plies).unwrap_or_default();
    (line.sans()[..plies].iter().map(|san| format!("{san} ")).collect(), position)
}

fn random_query(random: &mut Rng, text: &[u8]) -> QueryBuilder {
    let (mut query, mut search, mut has_tests) = (Query::builder().threads(random.usize(1..4)), Search::new(), false);
    for _ in 0..random.usize(..3) {
        let (moves, position) = random_line(random, text);
        has_tests = true;
        match random.u8(..12) {
            0..4 => query = query.condition(random.choice(CONDITIONS).unwrap()),
            4 => query = query.player(random.choice(["ash", "Mira Ash", "cédar", "dune_7", "Carlsen"]).unwrap()),
            5 => query = query.black("Birch").sample(random.bool().then_some(0.5), 1),
            6 | 7 => search = search.position(&position),
            8 => search = search.clone().line(&moves).unwrap_or_else(|_| search.position(&position)),
            9 => {
                search =
                    search.material(random.choice(["KRP*-KRP*", "KP*-KQ*R*B*N*P*", "K-K"]).unwrap().parse().unwrap())
            }
            _ => {
                let patterns =
                    ["*/*/*/*/*/??N*/*/*", "*/*/*/*/*/*/*/?????RK?", "*/*/p*/*/P*/*/*/* b", "*Q*/*/*/*/*/*/*/*"];
                search = search.pattern(random.choice(patterns).unwrap().parse().unwrap());
            }
        }
    }
    let mut aliases = Aliases::new();
    aliases.insert(Some("Ash,M"), None, "Birch, O").unwrap();
    let mut sometimes = |number: u64| (random.u8(..6) == 0).then_some(number);
    query = query.skip(sometimes(3)).limit(sometimes(20)).aliases(sometimes(0).map(|_| aliases.into()));
    let search = search.variations(random.u8(..4) == 0).either_color(random.u8(..4) == 0);
    query.search(search).invert(has_tests && random.u8(..4) == 0)
}

/// The output and the errors of a random job, and whether the index was refused.
fn answer(seed: u64, path: &Path, text: &[u8], no_index: bool) -> (String, bool) {
    let random = &mut Rng::with_seed(seed);
    let (mut query, job) = (random_query(random, text).no_index(no_index), random.u8(..10));
    if job < 3 {
        let (per, columns) = random.choice(TABLES).unwrap();
        query = query.per(per).columns(columns.split(',')).limit(40);
    }
    let mut scan = query.build().unwrap().scan([Source::file(path).unwrap()]).unwrap();
    let (mut out, mut errors, mut is_refused) = (Vec::new(), String::new(), false);
    let observer = |finding: Finding| match &finding {
        Finding::Error(error) => errors += &format!("{error:?}\n"),
        other => is_refused |= other.to_string().contains("read without it"),
    };
    let report: Result<String, Diagnostic> = match job {
        0..3 => scan.write(Format::Csv, &mut out, observer).map(|_| String::new()),
        3 => scan.copy(&mut out, observer).map(|games| games.to_string()),
        4 | 5 => scan.count(observer).map(|games| games.to_string()),
        6 if random.bool() => scan.overview(observer).map(|report| report.to_json()),
        6 => scan.scores_by([random.choice(["player", "year"]).unwrap()], observer).map(|report| report.to_json()),
        _ => {
            let tree = TreeOptions::new().position(&random_line(random, text).1).plies(random.choice([1, 2, 3, 7]));
            scan.tree(&tree.min_games(random.u64(1..3)).top_games(random.usize(..5)), observer)
                .map(|tree| tree.to_json())
        }
    };
    (format!("{report:?}\n{}\n{errors}", String::from_utf8_lossy(&out)), is_refused)
}

/// Asks random questions with the index and without. `is_used` says whether the index should be trusted.
#[track_caller]
fn agree(random: &mut Rng, path: &Path, text: &[u8], questions: usize, is_used: bool) {
    assert_eq!(Index::open(path, &ReadOptions::new(), &mut || Ok(())).is_ok(), is_used);
    for _ in 0..questions {
        let seed = random.u64(..);
        let ((quick, is_refused), (plain, _)) = (answer(seed, path, text, false), answer(seed, path, text, true));
        let difference = quick.lines().zip(plain.lines()).find(|(quick, plain)| quick != plain);
        assert!(quick == plain, "{difference:#?} for {:?}", random_query(&mut Rng::with_seed(seed), text));
        assert!(!(is_refused && is_used));
    }
}

fn index(path: &Path) -> notation_index::Built {
    build(path, &ReadOptions::new(), 2, |_| Ok(())).unwrap()
}

fn indexed(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    index(&path);
    (folder, path)
}

fn files_of(path: &Path) -> Vec<PathBuf> {
    fs::read_dir(index_path(path)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn random_questions_about_mutated_files_have_one_answer() {
    let rounds = std::env::var("NOTATION_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    let files = Vec::from_iter(std::env::var_os("NOTATION_GAMES").iter().flat_map(std::env::split_paths));
    for round in 0..rounds {
        let random = &mut Rng::with_seed(round);
        let mut text = random.choice(&files).map_or_else(|| random_games(random, 300), |file| fs::read(file).unwrap());
        mutate(random, &mut text);
        let (_folder, path) = indexed("games.pgn", &text);
        agree(random, &path, &text, 60, true);
    }
}

#[test]
fn text_that_is_appended_anywhere_is_read_and_then_indexed_alone() {
    let random = &mut Rng::with_seed(1);
    let mut text = random_games(random, 400);
    mutate(random, &mut text);
    let mut end = text.len() * 2 / 3;
    let (_folder, path) = indexed("games.pgn", &text[..end]);
    while end < text.len() {
        let more = &text[end..text.len().min(end + random.usize(1..text.len() / 6))];
        File::options().append(true).open(&path).unwrap().write_all(more).unwrap();
        end += more.len();
        agree(random, &path, &text, 4, true);
        let built = index(&path);
        assert!(built.games_read < built.games / 2, "{built:?}");
        agree(random, &path, &text, 8, true);
    }
    let again = index(&path);
    assert!(again.games_read == 0 && again.games > 390, "{again:?}");
}

#[test]
fn a_file_that_is_not_plain_is_answered_from_the_copy_of_its_text() {
    let random = &mut Rng::with_seed(2);
    let text = random_games(random, 300);
    let wide = "\u{feff}".encode_utf16().chain(str::from_utf8(&text).unwrap().encode_utf16());
    let mut files = vec![("wide.pgn", wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>())];
    #[cfg(feature = "zstd")]
    files.push(("games.pgn.zst", zstd::encode_all(&text[..], 1).unwrap()));
    for (name, bytes) in files {
        let (_folder, path) = indexed(name, &bytes);
        agree(random, &path, &text, 25, true);
        File::options().append(true).open(&path).unwrap().write_all(&bytes).unwrap();
        agree(random, &path, &text, 1, false);
    }
}

#[test]
fn a_copy_still_matches_and_an_edit_that_keeps_size_and_time_does_not() {
    let random = &mut Rng::with_seed(3);
    // Only a large file is known by its times.
    let text = [random_games(random, 100), format!("1. e4 {{{}}} *\n", "long ".repeat(220_000)).into()].concat();
    let (folder, path) = indexed("games.pgn", &text);
    let copy = folder.path().join("copy.pgn");
    fs::create_dir(index_path(&copy)).unwrap();
    fs::copy(&path, &copy).unwrap();
    files_of(&path)
        .iter()
        .for_each(|file| _ = fs::copy(file, index_path(&copy).join(file.file_name().unwrap())).unwrap());
    agree(random, &copy, &text, 3, true);

    agree(random, &path, &text, 1, true);
    let (modified, edited) = (fs::metadata(&path).unwrap().modified().unwrap(), [b"[Evant", &text[6..]].concat());
    fs::write(&path, &edited).unwrap();
    if cfg!(unix) {
        File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    }
    agree(random, &path, &edited, 3, false);
}

#[test]
fn a_cut_or_damaged_index_gets_one_note_and_is_built_anew() {
    let random = &mut Rng::with_seed(4);
    let text = random_games(random, 60);
    let (_folder, path) = indexed("games.pgn", &text);
    for round in 0..12 {
        let files: Vec<_> = files_of(&path).into_iter().filter(|file| !file.ends_with("lock")).collect();
        let (file, mut bytes) = random.choice(&files).map(|file| (file, fs::read(file).unwrap())).unwrap();
        let place = random.usize(..bytes.len());
        if round % 2 == 0 {
            bytes.truncate(place)
        } else {
            bytes[place] ^= 1 << random.u8(..8)
        }
        fs::remove_file(file).and_then(|()| fs::write(file, bytes)).unwrap();
        let mut notes = 0;
        let count = |finding: Finding| notes += usize::from(finding.to_string().contains("read without it"));
        let games = Query::builder().build().unwrap().scan([Source::file(&path).unwrap()]).unwrap().count(count);
        assert_eq!((games.unwrap(), notes), (60, 1));
        assert_eq!(index(&path).games_read, 60);
    }
}

#[test]
fn a_build_that_is_stopped_leaves_the_older_index_and_no_other_file() {
    let random = &mut Rng::with_seed(5);
    let text = random_games(random, 120);
    let (_folder, path) = indexed("games.pgn", &text[..text.len() / 3]);
    let before = files_of(&path);
    fs::write(&path, &text).unwrap();
    for mut calls in [0, 1, 300] {
        // This is what a build leaves that is killed.
        fs::write(index_path(&path).join("half.unfinished"), "half").unwrap();
        let stop = |_| {
            calls -= 1;
            if calls < 0 { Err(io::Error::other("stop")) } else { Ok(()) }
        };
        assert!(build(&path, &ReadOptions::new(), 1, stop).is_err());
        assert_eq!(files_of(&path).len(), before.len());
        agree(random, &path, &text, 3, true);
    }
}

#[cfg(unix)]
#[test]
fn a_reader_is_not_disturbed_by_a_builder() {
    let text = random_games(&mut Rng::with_seed(6), 100);
    let (_folder, path) = indexed("games.pgn", &text);
    let query = Query::builder().threads(1).build().unwrap();
    let mut numbers = Vec::new();
    let consume = |_: &[u8], number| {
        if numbers.is_empty() {
            File::options().append(true).open(&path)?.write_all(&text.repeat(2))?;
            assert_eq!(index(&path).games_read, 300);
        }
        numbers.push(number);
        Ok::<(), Diagnostic>(())
    };
    query
        .scan([Source::file(&path).unwrap()])
        .unwrap()
        .for_each(|row, _| Ok(row.record().number()), consume, |_| {})
        .unwrap();
    assert_eq!(numbers, Vec::from_iter(1..=100));
}
