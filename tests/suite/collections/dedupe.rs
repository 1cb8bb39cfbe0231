use std::collections::BTreeSet;

use notation_core::collection::{DedupedGame, Deduper, Difference, Fingerprint};
use notation_core::{Game, Line, PieceLetters, ReadOptions};

use super::with_record;
use crate::support::{cases, pick};

const SHORT: &str = "1. d4 d5";
const MEDIUM: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d3 d6 6. O-O O-O 7. Re1 a6 8. Bb3 Ba7 9. h3 h6 \
                      10. Nbd2 Re8";
const PLAYERS: &str = "White=Ash, Mira|Black=Birch, Tom";
const DAY: &str = "White=Ash, Mira|Black=Birch, Tom|Date=2024.03.05";

fn dedupe<T>(games: impl IntoIterator<Item = impl AsRef<[u8]>>, read: impl Fn(DedupedGame<'_>) -> T) -> Vec<T> {
    dedupe_with(&ReadOptions::new(), games, read)
}

fn dedupe_with<T>(
    options: &ReadOptions,
    games: impl IntoIterator<Item = impl AsRef<[u8]>>,
    read: impl Fn(DedupedGame<'_>) -> T,
) -> Vec<T> {
    let mut deduper = Deduper::new().read_options(options.clone());
    for pgn in games {
        let mut reader = options.from_reader(pgn.as_ref());
        let record = reader.next_record().unwrap().unwrap();
        deduper.push(&Fingerprint::from_record(&record).unwrap(), record.bytes()).unwrap();
    }
    let mut deduped = deduper.finish().unwrap();
    std::iter::from_fn(|| deduped.next_game().map(|game| read(game.unwrap()))).collect()
}

/// The tags are given as `Name=value|Name=value`.
fn pgn(tags: &str, moves: &str) -> String {
    let pairs = tags.split('|').filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>() + moves
}

/// Gives the game that is kept for each.
fn kept<T: AsRef<str>, M: AsRef<str>>(games: impl IntoIterator<Item = (T, M)>) -> Vec<usize> {
    let games = games.into_iter().map(|(tags, moves)| pgn(tags.as_ref(), moves.as_ref()));
    dedupe(games, |game| game.copy_of.unwrap_or(game.index))
}

/// The one game that stays of these, and the conflicts as `name kept removed`.
fn joined(games: impl IntoIterator<Item = impl AsRef<[u8]>>) -> (Vec<u8>, Vec<String>) {
    let (stay, conflicts): (Vec<_>, Vec<Vec<_>>) = dedupe(games, |game| {
        let conflicts = game.conflicts.iter();
        let conflicts =
            conflicts.map(|it| format!("{} {} {}", it.name, it.kept.as_deref().unwrap_or("none"), it.removed));
        (game.copy_of.is_none().then(|| game.bytes().to_vec()), conflicts.collect())
    })
    .into_iter()
    .unzip();
    let [game] = <[_; 1]>::try_from(stay.into_iter().flatten().collect::<Vec<_>>()).expect("one game stays");
    (game, conflicts.concat())
}

fn parsed(game: &[u8]) -> Game {
    str::from_utf8(game).unwrap().parse().unwrap()
}

fn are_one(first: &str, second: &str, moves: &str) -> bool {
    let kept = kept([(first, moves), (&format!("Event=Elsewhere|{second}"), moves)]);
    kept[0] == kept[1]
}

#[test]
fn names_fit_across_spellings() {
    let fit = |a, b| are_one(&format!("White={a}|Black=Elm"), &format!("White={b}|Black=Elm"), MEDIUM);
    for name in ["Carlsen,M", "Carlsen, M.", "Magnus Carlsen", "M. Carlsen", "CARLSEN M", "Carlsen", "Carlsen Magnus"] {
        assert!(fit("Carlsen, Magnus", name), "{name}");
    }
    assert!(fit("Hübner, Robert", "Huebner,R"));
    assert!(fit("Vachier Lagrave,M", "Maxime Vachier-Lagrave"));
    assert!(fit("Janowski, Dawid", "Janovsky, David"));
    assert!(fit("Kasparov, Garry", "Gary Kasparov"));
    assert!(fit("Hess, Robert", "Heß,R"));
    assert!(fit("Yi, Wei", "Yi Wei"));
    assert!(fit("Ding Liren", "Ding Liren"));
    assert!(fit("Таль, Михаил", "ТАЛЬ,М"));
    for name in ["Petrosian,TL", "PETROSIAN, TL", "Petrosian TL", "TL Petrosian"] {
        assert!(fit("Petrosian, Tigran L", name) && !fit("Petrosian, Tigran V", name), "{name}");
    }
    assert!(fit("WEI, YI", "Wei, Yi") && fit("NG Kevin", "Ng, Kevin"));
    assert!(!fit("Polgar, Sofia", "Polgar, Susan"));
    assert!(!fit("Garcia Lopez, J", "Martinez Lopez, J"));
    assert!(fit("Garcia, Juan Carlos", "Garcia, J. C."));
    assert!(!fit("Garcia, Juan Carlos", "Garcia, Juan Pablo"));
    assert!(!fit("Juan Carlos Garcia", "Juan Pablo Garcia"));
    assert!(!fit("Иванов, Александр", "Иванов, Алексей"));
    assert!(!fit("Berg, Christopher", "Berg, Christophorus"));
    assert!(!fit("Player 1", "Player 12"));
    assert!(!fit("Carlsen, Magnus", "?"));
}

#[test]
fn any_conflict_keeps_both() {
    for (name, first, second) in [
        ("Date", "2024.03.05", "2024.03.06"),
        ("Round", "6.1", "6.2"),
        ("Round", "final", "semi"),
        ("UTCTime", "10:00:00", "10:05:00"),
        ("Site", "https://example.org/a", "https://example.org/b"),
        ("Result", "1-0", "0-1"),
        ("Result", "+/-", "-/+"),
        ("Result", "0-0", "1-0"),
        ("Board", "1", "2"),
        ("EndDate", "2024.03.05", "2024.03.06"),
        ("Date=2024.03.05|UTCDate", "2024.03.05", "2024.03.06"),
        ("GameStartTime", "2024-03-05T09:00:05 CET", "2024-03-05T17:40:00 CET"),
        ("UTCTime=10:00:00|EndTime", "10:01:00", "10:05:00"),
        ("GameDuration", "00:01:00", "00:05:00"),
        ("GameId", "1", "2"),
        ("WhiteFideId", "1", "2"),
        ("FICSGamesDBGameNo", "1", "2"),
        ("GameURL=https://example.org/a|Link", "https://example.org/b", "https://example.org/c"),
        ("TimeControl", "60", "60+1"),
        ("Termination", "time forfeit", "abandoned"),
        ("Site=Chess.com|WhiteElo", "1500", "1508"),
        ("Site=FICS|BlackElo", "1500", "1508"),
    ] {
        assert!(
            !are_one(&format!("{PLAYERS}|{name}={first}"), &format!("{PLAYERS}|{name}={second}"), MEDIUM),
            "{name}"
        );
    }
}

#[test]
fn a_vaguer_tag_is_no_conflict() {
    for (name, first, second) in [
        ("Date", "2024.03.05", "2024.??.??"),
        ("Round", "6.1", "06"),
        ("Site", "https://example.org/a", "http://www.example.org/a/"),
        ("Site", "https://example.org", "https://example.com"),
        ("Result", "1-0", "*"),
        ("TimeControl", "600", "600+0"),
        ("Termination", "Normal", "normal"),
        ("Termination", "normal", "Unterminated"),
        ("WhiteFideId", "1", "0"),
        ("Site=St. Louis USA|WhiteElo", "2500", "2508"),
    ] {
        assert!(are_one(&format!("{PLAYERS}|{name}={first}"), &format!("{PLAYERS}|{name}={second}"), MEDIUM), "{name}");
    }
}

#[test]
fn a_shorter_game_takes_more_evidence() {
    assert!(!are_one(PLAYERS, PLAYERS, SHORT));
    assert!(are_one(DAY, DAY, SHORT));
    assert!(!are_one("White=?", "White=?", MEDIUM));
    assert!(are_one("White=?", "White=?", &"Nf3 Nf6 Ng1 Ng8 ".repeat(15)));
}

#[test]
fn an_aborted_game_is_not_the_start_of_its_rematch() {
    assert_eq!(kept([(DAY, "1. e4"), (DAY, MEDIUM)]), [0, 1]);
    let round = format!("{DAY}|Round=1");
    assert_eq!(kept([(&round, "1. e4"), (&round, MEDIUM), (&round, "*"), (&round, "1. d4")]), [1, 1, 3, 3]);
}

#[test]
fn the_fullest_copy_is_kept_and_then_the_first() {
    let [longer, annotated] = ["11. Nf1", "11. d2f1 {the usual way}"].map(|end| format!("{MEDIUM} {end}"));
    assert_eq!(kept([(DAY, MEDIUM), (DAY, &longer), (DAY, &annotated), (DAY, &annotated)]), [2; 4]);
    assert_eq!(kept((10..30).map(|event| (format!("{DAY}|Event={event}"), MEDIUM))), [0; 20]);
}

#[test]
fn a_long_game_outweighs_the_spelling_of_one_person() {
    let long = "Nf3 Nf6 Ng1 Ng8 ".repeat(15);
    let are_one = |[one, other]: [&str; 2], moves: &str| {
        are_one(&format!("Black=Elm, Ana|White={one}"), &format!("Black=Elm,A|White={other}"), moves)
    };
    for names in [
        ["Tal, Mihail", "Tal, Mikhail"],
        ["Korchnoi,V", "Kortschnoj, Viktor"],
        ["Artur Yusupov", "Jussupow,Ar"],
        ["Alekhine, Alexander", "Aljechin, Aleksandr"],
        ["Fischer, Bobby", "Fischer, Robert"],
    ] {
        assert!(are_one(names, &long) && !are_one(names, MEDIUM), "{names:?}");
    }
    for names in [
        ["Ash, Mira", "Birch, Tom"],
        ["Heron 15", "Heron 16"],
        ["Heron Dev", "Heron Base"],
        ["mihail", "mikhail"],
        ["Deep Heron|WhiteType=program", "Deep Heran"],
        ["Tal, Mihail|Round=1", "Tal, Mikhail|Round=2"],
        ["Tal, Mihail|Black=Elm, Mihail", "Tal, Mikhail|Black=Elm, Mikhail"],
    ] {
        assert!(!are_one(names, &long), "{names:?}");
    }
}

#[test]
fn the_game_that_stays_gains_each_note_at_its_place() {
    for (first, second, expected) in [
        ("1. d4 $4 d5", "1. d4 d5 $4", "1. d4 $4 d5 $4"),
        (
            "1. d4 {[%clk 0:03:00]} d5",
            "1. d4 {good [%eval 0.3]} d5",
            "1. d4 {good [%eval 0.3]} {[%clk 0:03:00]} 1... d5",
        ),
        (
            "1. d4 {sound [%clk 0:03:00]} d5",
            "1. d4 {[%clk 0:03:00] ok} d5",
            "1. d4 {sound [%clk 0:03:00]} {ok} 1... d5",
        ),
        ("1. d4 {[%csl Gd4,Rd5]} d5", "1. d4 {[%csl Ge4]} d5", "1. d4 {[%csl Gd4,Rd5]} {[%csl Ge4]} 1... d5"),
        ("1. d4 (1. e4 {a long note}) d5", "1. d4 (1. e2e4 e5) d5", "1. d4 (1. e4 {a long note} 1... e5) 1... d5"),
        ("1. d4 (1. e4 e5) d5", "1. d4 (1. e4 c5) d5", "1. d4 (1. e4 e5) (1. e4 c5) 1... d5"),
        ("1. d4 (1. e4 e5) d5", "1. d4 ({or} 1. e4) d5", "1. d4 ({or} 1. e4 e5) 1... d5"),
        ("1. d4 {a long note} d5", "Mine\n[ECO \"D00\"] 1. d4 d5", "{Mine} 1. d4 {a long note} 1... d5"),
        ("1. d4 ({no move}) d5", "1. d4 d5 $1", "1. d4 {no move} 1... d5 $1"),
        ("1. d4 d5 2. c4", "1. d4 d5 * {adjourned}", "1. d4 d5 {adjourned} 2. c4"),
    ] {
        let (game, conflicts) = joined([first, second].map(|moves| pgn(&format!("{DAY}|Round=1"), moves)));
        assert_eq!((parsed(&game).movetext().to_string(), conflicts), (format!("{expected} *"), vec![]));
    }
}

#[test]
fn a_game_that_gains_nothing_stays_as_it_was() {
    let fullest = pgn(DAY, "1.d2d4! {[%eval 0.2] [%clk 0:03:00]} (1. e4 e5 (1... c5)) d5 {very solid [%clk 0:02:59]}");
    for copy in ["1. d4 { [%clk 0:03:00] } 1... d5", "1. d4 $1 (1. e4 c5) d5 ;very  solid\n", "1. d4 d5 {very} {solid}"]
    {
        assert_eq!(joined([pgn(&format!("{DAY}|Event=?"), copy), fullest.clone()]), (fullest.clone().into(), vec![]));
    }
}

#[test]
fn a_game_gains_tags_among_its_own_and_the_other_values_are_listed() {
    let ours = format!("{PLAYERS}|Date=2024.??.??|Event=?|Round=1|WhiteElo=0|BlackElo=2200");
    let theirs = format!("{DAY}|Event=Open|Round=1|WhiteElo=2100|BlackElo=2210|TimeControl=-|PlyCount=20");
    let moves = format!("{MEDIUM}  {{[%clk 0:01:00]}} 11.d2f1 *");
    let (game, conflicts) = joined([pgn(&ours, &moves), pgn(&theirs, &format!("{MEDIUM} {{[%clk 0:02:00]}}"))]);
    let expected = format!("{DAY}|Event=Open|Round=1|WhiteElo=2100|BlackElo=2200|TimeControl=-");
    assert_eq!(String::from_utf8(game).unwrap(), pgn(&expected, &moves));
    assert_eq!(conflicts, ["BlackElo 2200 2210", "PlyCount none 20", "%clk 0:01:00 0:02:00"]);
}

#[test]
fn a_game_that_gains_keeps_its_encoding_line_breaks_and_piece_letters() {
    let game =
        |moves: &[u8]| [b"[White \"H\xfcbner\"]\r\n[Black \"Elm\"]\r\n[Date \"2024.03.05\"]\r\n\r\n", moves].concat();
    let (options, games) =
        (ReadOptions::new().pieces(PieceLetters::German), [&b"1. Sf3 {sch\xf6n} *"[..], b"1. Sf3 {\xfcbel} *"]);
    let written = dedupe_with(&options, games.map(game), |game| (game.bytes().to_vec(), game.is_recoded)).remove(0);
    assert!(written.0.starts_with(b"[White \"H\xfcbner\"]\r\n") && !written.1);
    assert!(written.0.ends_with(b"\r\n\r\n1. Sf3 {sch\xf6n} {\xfcbel} *"), "{}", written.0.escape_ascii());
}

#[test]
fn copies_that_no_one_game_can_hold_both_stay() {
    let [first, second] = ["long ", "note "].map(|word| pgn(DAY, &format!("1. d4 {{{}}} *", word.repeat(40))));
    let options = ReadOptions::new().max_game_bytes(400);
    let verdicts = dedupe_with(&options, [&first, &second, &second], |game| (game.copy_of, game.near_miss_of));
    assert_eq!(verdicts, [(None, None), (None, Some((0, Difference::Unjoinable))), (Some(1), None)]);
}

/// Each move, NAG, word and command of a line, after the moves that lead to it.
fn items(line: &Line, mut path: String, found: &mut BTreeSet<String>) {
    let add_comments = |path: &str, comments: &[notation_core::Comment], found: &mut BTreeSet<String>| {
        for comment in comments {
            found.extend(comment.commands().map(|it| format!("{path} %{} {}", it.name(), it.value())));
            found.extend(
                comment.without_commands(|_| true).as_str().split_whitespace().map(|word| format!("{path} {word}")),
            );
        }
    };
    add_comments(&path, line.comments(), found);
    for node in line.nodes() {
        node.variations().iter().for_each(|variation| items(variation, path.clone(), found));
        add_comments(&path, node.comments_before(), found);
        path += &node.san().to_string();
        found.extend(node.nags().iter().map(|nag| format!("{path} {nag}")).chain([path.clone()]));
        add_comments(&path, node.comments(), found);
        node.variations().iter().for_each(|variation| add_comments(&path, variation.comments_after(), found));
    }
}

#[test]
fn every_tag_and_note_is_in_the_game_that_stays_or_is_listed_as_a_conflict() {
    const NOTES: &str = "$1|$4|{good}|{very good}|;bad\n|\n%mine\n|\n%yours\n|{[%clk 0:03:00]}|{slow [%clk 0:02:00]}|\
                         {[%eval 0.3]}|{[%tqu \"Why?\"]}|{[%cal Ge2e4]}|{[%cal Rd2d4]}";
    const TAGS: [&str; 6] = ["GameId", "Event", "WhiteElo", "BlackTitle", "Annotator", "ECO"];
    let notes: Vec<_> = NOTES.split('|').chain([""; 20]).collect();
    let (mut gains, mut conflicts) = (0, 0);
    for mut rng in cases(200) {
        let random_game = |_| {
            let tags = TAGS.map(|name| format!("{name}={}", pick(&mut rng, &["?", "?", "?", "1", "1", "2"])));
            let mut moves = format!("{}[Round \"1\"]\n", pick(&mut rng, &["", "", "Between\n", "; tags\n", "%top\n"]));
            for (ply, san) in ["d4", "d5", "c4", "e6"].iter().enumerate().take(rng.usize(2..=4)) {
                let [first, second, own] = [(); 3].map(|()| *pick(&mut rng, &notes));
                let (one, reply) =
                    (["a3", "a6"][ply % 2], pick(&mut rng, &[["", "h6", "h5"], ["", "h3", "h4"]][ply % 2]));
                let variation = format!(
                    "({} {one} {first} {reply} {second}) {}",
                    pick(&mut rng, &["", "{or}"]),
                    pick(&mut rng, &["", "{too}"])
                );
                moves += &format!("{san} {own} {} ", pick(&mut rng, &["", "", &variation]));
            }
            pgn(&format!("{DAY}|{}", tags.join("|")), &(moves + ["*", "*", "1-0"][rng.usize(..3)]))
        };
        let games: Vec<_> = (0..6).map(random_game).collect();
        let results = dedupe(&games, |game| {
            assert!(!matches!(game.near_miss_of, Some((_, Difference::Unjoinable))), "{games:#?}");
            (game.copy_of.unwrap_or(game.index), parsed(game.bytes()), game.conflicts.to_vec())
        });
        let all_of = |game: &Game| {
            let tags = game.tags().iter().filter(|tag| !matches!(tag.1, "?" | "*" | "????.??.??"));
            let mut found: BTreeSet<_> = tags.map(|(name, value)| format!("{name} {value}")).collect();
            found.extend(game.to_string().lines().filter(|line| line.starts_with('%')).map(str::to_owned));
            items(game.movetext().line(), String::new(), &mut found);
            found
        };
        let mut sources = vec![BTreeSet::new(); games.len()];
        for (game, (kept, _, listed)) in games.iter().zip(&results) {
            let (had, has) = (all_of(&parsed(game.as_bytes())), all_of(&results[*kept].1));
            for lost in had.difference(&has) {
                assert!(
                    listed.iter().any(|it| lost.ends_with(&format!("{} {}", it.name, it.removed))),
                    "{lost} {games:#?}"
                );
            }
            gains += usize::from(games[*kept] == *game && had != has);
            conflicts += listed.len();
            sources[*kept].extend(had);
        }
        for (kept, _, _) in &results {
            assert!(all_of(&results[*kept].1).is_subset(&sources[*kept]), "nothing is invented: {games:#?}");
        }
    }
    assert!(gains > 100 && conflicts > 100, "{gains} {conflicts}");
}

#[test]
fn a_near_miss_says_what_kept_it() {
    let near_misses = |games: [(&str, &str); 2]| -> Vec<_> {
        let found = dedupe(games.map(|(tags, moves)| pgn(tags, moves)), |game| game.near_miss_of);
        found.into_iter().flatten().map(|(_, difference)| difference).collect()
    };
    let [first, second] = [1, 2].map(|id| format!("{DAY}|GameId={id}"));
    assert_eq!(near_misses([(&first, MEDIUM), (&second, MEDIUM)]), [Difference::Id]);
    assert_eq!(near_misses([(DAY, MEDIUM), (&DAY.replace("Tom", "Tim"), MEDIUM)]), [Difference::Name]);
    assert_eq!(near_misses([(DAY, "1. e4"), (DAY, MEDIUM)]), [Difference::Unconfirmed]);
    assert_eq!(near_misses([(DAY, MEDIUM), (DAY, MEDIUM)]), []);
    assert_eq!(near_misses([(DAY, SHORT), (DAY, MEDIUM)]), []);
}

#[test]
fn a_vague_copy_does_not_join_two_games() {
    for players in [PLAYERS, "White=Mira Ash|Black=Tom Birch"] {
        let tags = ["Round=1", "Round=2", ""].map(|round| format!("{players}|Date=2024.03.05|{round}"));
        let kept = kept(tags.iter().zip([SHORT, SHORT, "1. d4 {solid} d5"]));
        assert_ne!(kept[0], kept[1], "{players}");
    }
}

#[test]
fn games_whose_tags_or_moves_conflict_are_never_joined() {
    let (mut copies, moves) = (0, MEDIUM.split(' ').collect::<Vec<_>>());
    for mut rng in cases(200) {
        let random_game = |_| {
            let white = *pick(&mut rng, &["Ash, Mira", "Mira Ash", "Ash Mira", "Ash,M", "Mira, Ash"]);
            let black = *pick(&mut rng, &["Birch, Tom", "Tom Birch"]);
            let facts = [["?", "1", "2"], ["?", "2024.03.05", "2024.03.06"], ["?", "10:00:00", "11:00:00"]];
            let facts @ [round, date, time] = facts.map(|values| *pick(&mut rng, &values));
            let (words, last) = (*pick(&mut rng, &[3, 6, moves.len()]), *pick(&mut rng, &["", " a3", " a4"]));
            let line = moves[..words].join(" ") + last;
            (format!("White={white}|Black={black}|Round={round}|Date={date}|Time={time}"), line, facts)
        };
        let games: Vec<_> = (0..12).map(random_game).collect();
        let kept = kept(games.iter().map(|(tags, line, _)| (tags, line)));
        for (index, (_, line, facts)) in games.iter().enumerate() {
            assert_eq!(kept[kept[index]], kept[index]);
            assert!(games[kept[index]].1.starts_with(line));
            for (_, (_, _, others)) in kept.iter().zip(&games).filter(|&(&other, _)| other == kept[index]) {
                assert!(facts.iter().zip(others).all(|(&a, &b)| a == b || a == "?" || b == "?"), "{games:#?} {kept:?}");
            }
            copies += usize::from(kept[index] != index);
        }
    }
    assert!(copies > 200, "{copies}");
}

#[test]
fn a_broken_game_has_no_fingerprint() {
    for (pgn, code) in [("1. e4 Ke7 2. Xx *", "illegal-move"), ("1. e4 (e5 *", "unclosed-variation")] {
        assert_eq!(with_record(pgn, Fingerprint::from_record).unwrap_err().code().to_string(), code);
    }
}

#[test]
fn exact_copies_are_found_among_any_number_of_lookalikes() {
    let games = 1000;
    let kept = kept((0..2 * games).map(|index| (format!("{PLAYERS}|Round={}", index % games + 1), SHORT)));
    assert!(kept.iter().enumerate().all(|(index, &kept)| kept == index % games));
}

#[test]
fn variants_and_starts_are_told_apart() {
    let tags = ["Variant=Atomic", "Variant=Crazyhouse", "FEN=4k3/3p4/8/8/8/8/3P4/4K3 w - - 0 1", "", "Variant=atomic"];
    assert_eq!(kept(tags.map(|tag| (format!("{DAY}|{tag}"), SHORT))), [0, 1, 2, 3, 0]);
}

#[test]
fn a_forfeit_is_no_cut_copy_of_a_played_game() {
    let tags = format!("{DAY}|Round=1|Result=1-0");
    assert_eq!(kept([(&tags, "1-0"), (&tags, "1. d4 d5 1-0")]), [0, 1]);
}

#[test]
fn a_game_with_an_illegal_variation_has_no_fingerprint() {
    let error = with_record("1. d4 (1. d5) d5 *", Fingerprint::from_record).unwrap_err();
    assert_eq!(error.code(), notation_core::Code::IllegalMove);
}

/// For each of `games`: the index of the game that is kept for it, and why it is kept beside a similar one.
fn against(master: &[String], games: &[String]) -> Vec<(Option<usize>, Option<Difference>)> {
    let (mut deduper, fingerprint) = (Deduper::new(), |pgn| with_record(pgn, Fingerprint::from_record).unwrap());
    master.iter().for_each(|pgn| deduper.push_master(&fingerprint(pgn), pgn.as_bytes()).unwrap());
    games.iter().for_each(|pgn| deduper.push(&fingerprint(pgn), pgn.as_bytes()).unwrap());
    let mut deduped = deduper.finish().unwrap();
    let verdict = |game: DedupedGame<'_>| (game.copy_of, game.near_miss_of.map(|(_, difference)| difference));
    std::iter::from_fn(|| deduped.next_game().map(|game| verdict(game.unwrap()))).collect()
}

#[test]
fn a_copy_of_a_master_game_stays_only_if_it_adds_something() {
    let (gone, fuller) = ((Some(0), None), (None, Some(Difference::Fuller)));
    for (master, tags, week, expected) in [
        ("", "", "", gone),
        ("", "|ECO=C50|Event=Longer", "", gone),
        ("{Good.} 11. Nf1 1-0", "", "", gone),
        ("", "", "11. Nf1", fuller),
        ("{Good.}", "", "{Good.} 1-0", fuller),
        ("{A long remark.} 11. Nf1", "", "{Mine.}", fuller),
        ("1-0", "", "0-1", (None, Some(Difference::Result))),
        ("0-1", "", "1-0", (None, Some(Difference::Result))),
    ] {
        let [master, week] =
            [pgn(DAY, &format!("{MEDIUM} {master}")), pgn(&format!("{DAY}{tags}"), &format!("{MEDIUM} {week}"))];
        assert_eq!(against(&[master], std::slice::from_ref(&week)), [expected], "{week}");
    }
}

#[test]
fn differently_annotated_copies_become_one_that_is_not_new_twice() {
    let copies =
        |who: &str| (0..1500).map(|number| pgn(DAY, &format!("{SHORT} {{{who} {number}}} *"))).collect::<Vec<_>>();
    let (mut master, week) = (copies("old"), copies("new"));
    assert_eq!(against(&master, &week).iter().filter(|(kept, _)| kept.is_none()).count(), 1);
    master.push(String::from_utf8(joined(&week).0).unwrap());
    assert!(against(&master, &week).iter().all(|(kept, _)| kept.is_some_and(|kept| kept < master.len())));
}
