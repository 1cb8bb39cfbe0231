use super::*;
use crate::Reader;

const SHORT: &str = "1. d4 d5";
const MEDIUM: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. c3 Nf6 5. d3 d6 6. O-O O-O 7. Re1 a6 8. Bb3 Ba7 9. h3 h6 \
                      10. Nbd2 Re8";
const PLAYERS: &str = "White=Ash, Mira|Black=Birch, Tom";
const DAY: &str = "White=Ash, Mira|Black=Birch, Tom|Date=2024.03.05";

/// Each game is its tags, as `Name=value|Name=value`, and its moves. Gives the game kept for each.
fn kept<T: AsRef<str>, M: AsRef<str>>(games: impl IntoIterator<Item = (T, M)>) -> Vec<usize> {
    let mut deduper = Deduper::new();
    for (tags, moves) in games {
        let pairs = tags.as_ref().split('|').filter_map(|pair| pair.split_once('='));
        let pgn = pairs.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect::<String>() + moves.as_ref();
        let mut reader = Reader::new(pgn.as_bytes());
        deduper.push(&Fingerprint::of(&reader.next_record().unwrap().unwrap()).unwrap(), b"").unwrap();
    }
    let mut deduped = deduper.finish().unwrap();
    (0..).map_while(|index| Some(deduped.next_game().unwrap()?.1.unwrap_or(index))).collect()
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
    assert!(fit("Ding Liren", "Ding Liren"));
    assert!(fit("Таль, Михаил", "ТАЛЬ,М"));
    assert!(!fit("Polgar, Sofia", "Polgar, Susan"));
    assert!(!fit("Garcia Lopez, J", "Martinez Lopez, J"));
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
fn a_vague_copy_does_not_join_two_games() {
    let tags = [format!("{DAY}|Round=1"), format!("{DAY}|Round=2"), DAY.into()];
    let kept = kept(tags.iter().zip([SHORT, SHORT, "1. d4 {solid} d5"]));
    assert_ne!(kept[0], kept[1]);
}

#[test]
fn exact_copies_are_found_among_any_number_of_lookalikes() {
    let games = 4 * REMEMBERED;
    let kept = kept((0..2 * games).map(|index| (format!("{PLAYERS}|Round={}", index % games + 1), SHORT)));
    assert!(kept.iter().enumerate().all(|(index, &kept)| kept == index % games));
}

#[test]
fn variants_and_starts_are_told_apart() {
    let tags = ["Variant=Atomic", "Variant=Crazyhouse", "FEN=4k3/3p4/8/8/8/8/3P4/4K3 w - - 0 1", "", "Variant=atomic"];
    assert_eq!(kept(tags.map(|tag| (format!("{DAY}|{tag}"), SHORT))), [0, 1, 2, 3, 0]);
}
