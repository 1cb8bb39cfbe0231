use notation_core::collection::{DedupedGame, Deduper, Difference, Fingerprint};

use super::with_record;
use crate::support::{cases, pick};

const SHORT: &str = "1. d4 d5";
const MEDIUM: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d3 d6 6. O-O O-O 7. Re1 a6 8. Bb3 Ba7 9. h3 h6 \
                      10. Nbd2 Re8";
const PLAYERS: &str = "White=Ash, Mira|Black=Birch, Tom";
const DAY: &str = "White=Ash, Mira|Black=Birch, Tom|Date=2024.03.05";

fn dedupe<T>(games: impl IntoIterator<Item = String>, read: impl Fn(DedupedGame<'_>) -> T) -> Vec<T> {
    let mut deduper = Deduper::new();
    for pgn in games {
        deduper.push(&with_record(&pgn, Fingerprint::from_record).unwrap(), b"").unwrap();
    }
    let mut deduped = deduper.finish().unwrap();
    std::iter::from_fn(|| deduped.next_game().map(|game| read(game.unwrap()))).collect()
}

/// The tags are given as `Name=value|Name=value`.
fn pgn(tags: &str, moves: &str) -> String {
    let pairs = tags.split('|').filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>() + moves
}

/// Gives the game that is kept for each, and whether notes of its own go with it.
fn verdicts<T: AsRef<str>, M: AsRef<str>>(games: impl IntoIterator<Item = (T, M)>) -> Vec<(usize, bool)> {
    let games = games.into_iter().map(|(tags, moves)| pgn(tags.as_ref(), moves.as_ref()));
    dedupe(games, |game| (game.copy_of().unwrap_or(game.index()), game.has_own_notes()))
}

fn kept<T: AsRef<str>, M: AsRef<str>>(games: impl IntoIterator<Item = (T, M)>) -> Vec<usize> {
    verdicts(games).into_iter().map(|(kept, _)| kept).collect()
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
fn an_annotator_outweighs_a_clock_but_its_loss_is_told() {
    let clocked = "1. d4 { [%clk 0:03:00] } 1... d5 { [%eval 0.2] [%clk 0:03:00] }";
    for annotated in ["1. d4! d5", "1. d4 {ok} d5", "1. d4 ;ok\nd5", "1. d4 (1. e4) d5", "1. d4 {[%csl Gd4]} d5"] {
        assert_eq!(verdicts([(DAY, clocked), (DAY, annotated)]), [(1, true), (1, false)], "{annotated}");
    }
    for clocked in [clocked, "1. d4 {[%clk 0:03:00]} d5", "1. d4 {[%clk 0:02:59.8]} d5"] {
        assert_eq!(verdicts([(DAY, SHORT), (DAY, clocked), (DAY, clocked)]), [(1, false); 3], "{clocked}");
    }
}

#[test]
fn a_copy_says_whether_it_has_notes_of_its_own() {
    let [fullest, rewrapped, other] = ["{[%clk 0:01:00] a long note}", "{a long\nnote}", "{mine}"];
    let games = [fullest, rewrapped, other, ""].map(|note| (DAY, format!("{MEDIUM} {note}")));
    assert_eq!(verdicts(games), [(0, false), (0, false), (0, true), (0, false)]);
    let (cut, whole) = (format!("{MEDIUM} {other}"), format!("{MEDIUM} 11. Nf1"));
    assert_eq!(verdicts([(DAY, cut), (DAY, whole)]), [(1, true), (1, false)]);
}

#[test]
fn a_note_counts_only_at_its_place() {
    for pair in [
        ["1. d4 $4 d5", "1. d4 d5 $4"],
        ["1. d4 {[%clk 0:03:00]} d5 {[%clk 0:02:59]}", "1. d4 {[%eval 0.3]} d5 {[%eval 0.2]}"],
        ["1. d4 {[%clk 0:03:00]} d5 {[%clk 0:02:59]}", "1. d4 {[%clk 0:03:00]} {[%clk 0:02:59]} d5"],
        ["1. d4 {[%clk 0:03:00]} d5", "1. d4 d5 {[%clk 0:03:00]}"],
        ["1. d4\n%one\nd5", "1. d4\n%two\nd5"],
        ["%one\n[Event \"E\"] 1. d4 d5", "%two\n[Event \"E\"] 1. d4 d5"],
        ["[Event \"E\"] ;one\n[Site \"S\"] 1. d4 d5", "[Event \"E\"] ;two\n[Site \"S\"] 1. d4 d5"],
        ["1. d4 (1. e4 e5) d5", "1. d4 (1. e4) d5 (1... e5)"],
        ["1. d4 ({a} 1. e4) ({b} 1. c4) d5", "1. d4 ({b} 1. e4) ({a} 1. c4) d5"],
    ] {
        let verdicts = verdicts(pair.map(|moves| (DAY, moves)));
        assert!(verdicts[0].0 == verdicts[1].0 && verdicts[0].1 != verdicts[1].1, "{pair:?} {verdicts:?}");
    }
}

#[test]
fn a_copy_whose_notes_the_kept_game_has_loses_nothing() {
    let fullest = "1. d4! {[%eval 0.2] [%clk 0:03:00]} (1. e4 e5) d5 {solid [%clk 0:02:59]}";
    for copy in ["1. d4 { [%clk 0:03:00] } 1... d5 { [%clk 0:02:59] }", "1. d4 $1 (1. e4) d5 ;solid\n"] {
        assert_eq!(verdicts([(&*format!("{DAY}|Event=a; 5%"), copy), (DAY, fullest)]), [(1, false); 2], "{copy}");
    }
}

#[test]
fn every_game_and_note_is_kept_or_its_loss_is_told() {
    const NOTES: [&str; 8] =
        ["$1", "$4", "{good}", ";bad\n", "\n%mine\n", "{[%clk 0:03:00]}", "{[%eval 0.3]}", "{[%tqu \"Why?\"]}"];
    const TAGS: [&str; 6] = ["GameId", "EndTime", "TimeControl", "Termination", "WhiteElo", "Link"];
    let moves = ["d4", "d5", "c4", "e6"];
    let (mut told, mut untold) = (0, 0);
    for mut rng in cases(200) {
        let random_game = |_| {
            let values = TAGS.map(|_| *pick(&mut rng, &["?", "?", "?", "?", "1", "1", "2"]));
            let given = *pick(&mut rng, &["A", "Alexandra", "Alexandru"]);
            let plies = *pick(&mut rng, &[2, 3, 4]);
            let notes: Vec<_> = (0..plies).map(|_| *pick(&mut rng, &[&NOTES[..], &[""; 24]].concat())).collect();
            (values, given, notes)
        };
        let games: Vec<_> = (0..10).map(random_game).collect();
        let verdicts = verdicts(games.iter().map(|(values, given, notes)| {
            let tags: Vec<_> = TAGS.iter().zip(values).map(|(name, value)| format!("{name}={value}")).collect();
            let line: Vec<_> = moves.iter().zip(notes).map(|(san, note)| format!("{san} {note}")).collect();
            let tags =
                format!("White=Ash, {given}|Black=Elm|Site=Chess.com|Date=2024.03.05|Round=1|{}", tags.join("|"));
            (tags, line.join(" ") + " *")
        }));
        for (index, ((values, given, notes), &(kept, has_own_notes))) in games.iter().zip(&verdicts).enumerate() {
            let kept_notes = &games[kept].2;
            assert!(verdicts[kept].0 == kept && kept_notes.len() >= notes.len(), "{games:?}");
            let is_lost = notes.iter().zip(kept_notes).any(|(note, kept)| !note.is_empty() && note != kept);
            assert_eq!(has_own_notes, is_lost, "{index} {games:?}");
            for ((others, other, _), _) in games.iter().zip(&verdicts).filter(|(_, verdict)| verdict.0 == kept) {
                assert!(given.starts_with(other) || other.starts_with(given), "{games:?}");
                assert!(values.iter().zip(others).all(|(&a, &b)| a == b || a == "?" || b == "?"), "{games:?}");
            }
            told += usize::from(is_lost);
            untold += usize::from(kept != index && !is_lost);
        }
    }
    assert!(told > 100 && untold > 100, "{told} {untold}");
}

#[test]
fn a_near_miss_says_what_kept_it() {
    let near_misses = |games: [(&str, &str); 2]| -> Vec<_> {
        let found = dedupe(games.map(|(tags, moves)| pgn(tags, moves)), |game| game.near_miss_of());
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
    master.iter().for_each(|pgn| deduper.push_master(&fingerprint(pgn)).unwrap());
    games.iter().for_each(|pgn| deduper.push(&fingerprint(pgn), b"").unwrap());
    let mut deduped = deduper.finish().unwrap();
    let verdict = |game: DedupedGame<'_>| (game.copy_of(), game.near_miss_of().map(|(_, difference)| difference));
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
fn nothing_is_lost_to_a_master_and_nothing_is_new_twice() {
    for mut rng in cases(150) {
        let mut game = || {
            let parts =
                [["1", "2"], ["", "{a}"], ["", "$1"], ["", "11. Nf1"], ["", "1-0"]].map(|part| *pick(&mut rng, &part));
            (parts, pgn(&format!("{DAY}|Round={}", parts[0]), &format!("{MEDIUM} {}", parts[1..].join(" "))))
        };
        let (parts, games): (Vec<_>, Vec<_>) = (0..8).map(|_| game()).unzip();
        let (master, week) = games.split_at(3);
        let (verdicts, mut grown) = (against(master, week), master.to_vec());
        for (index, &(kept, _)) in (3..).zip(&verdicts) {
            let Some(kept) = kept else {
                grown.push(games[index].clone());
                continue;
            };
            assert!(kept < 3 || verdicts[kept - 3].0.is_none());
            // Among games that the master lacks, the fullest stands for the others, as it does with no master.
            if parts[..3].iter().any(|master| master[0] == parts[index][0]) {
                assert!(parts[index].iter().zip(parts[kept]).all(|(gone, kept)| gone.is_empty() || *gone == kept));
            }
        }
        let written = &grown[3..];
        assert!(against(&grown, written).iter().all(|(kept, _)| kept.is_some()), "{games:?}");
    }
}
