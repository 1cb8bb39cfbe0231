use notation_core::search::Repertoire;
use notation_core::{Code, Game, collection::Merger};

use super::with_record;

fn chapters() -> [Game; 3] {
    [
        "[ChapterName \"Nimzo\"] [Event \"Mine\"] 1. d4 Nf6 2. c4 e6 3. Nc3 (3. Nf3 b6) Bb4 *",
        "[White \"Catalan\"] [Black \"Closed\"] 1. d4 Nf6 2. c4 e6 3. g3 d5 4. Bg2 *",
        "[Event \"Ending\"] [FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"] 1. Kd2 *",
    ]
    .map(|chapter| chapter.parse().unwrap())
}

/// The status, ply, move, side, expected moves, chapter and detour.
fn exit(repertoire: &Repertoire, game: &str) -> String {
    with_record(game, |record| {
        let Some(exit) = repertoire.exit(record).unwrap() else { return "none".into() };
        let (status, expected, chapter) = (exit.status().name(), exit.expected, exit.chapter.unwrap_or("?"));
        let text = format!(
            "{status} {:?} {:?} {:?} {expected:?} {chapter} {:?}",
            exit.ply(),
            exit.played,
            exit.side(),
            exit.detour_ply
        );
        text.replace("Some", "").replace("San", "").replace("None", "-").replace(['(', ')'], "")
    })
}

#[test]
fn a_game_leaves_at_the_last_position_that_the_repertoire_has() {
    let repertoire = Repertoire::from_games(&chapters());
    for (game, expected) in [
        ("1. e4 e5 *", "deviated 1 e4 White [d4] Nimzo -"),
        ("1. d4 Nf6 2. c4 e6 3. Bg5 *", "deviated 5 Bg5 White [Nc3, Nf3, g3] Nimzo -"),
        ("1. d4 Nf6 2. c4 e6 3. g3 Bb4 (3... d5) *", "deviated 6 Bb4+ Black [d5] Catalan - Closed -"),
        ("1. d4 Nf6 2. Nf3 Ng8 3. Ng1 Nf6 4. Nf3 *", "deviated 3 Nf3 White [c4] Nimzo -"),
        ("1. d4 Nf6 2. Nf3 Ng8 3. Ng1 Nf6 4. c4 g6 *", "deviated 8 g6 Black [e6] Nimzo 3"),
        ("1. c4 e6 2. Nf3 b6 3. d4 Nf6 4. g3 *", "line_ended 7 g3 - [] Nimzo 1"),
        ("1. d4 e6 2. c4 Nf6 3. Nc3 1/2-1/2", "game_ended - - - [Bb4] Nimzo 2"),
        (
            "[FEN \"4k3/8/8/8/8/8/4P3/3Kn3 w - - 0 1\"] 1. Kxe1 Kd8 2. Kf1 Kd7 3. Ke1 Ke8 4. e4 *",
            "deviated 7 e4 White [Kd2] Ending -",
        ),
        ("[FEN \"4k3/8/8/8/8/8/3P4/4K3 w - - 0 1\"] 1. d4 *", "none"),
        ("[Variant \"Atomic\"] 1. d4 *", "none"),
        ("[Variant \"Shogi\"] 1. d4 *", "none"),
    ] {
        assert_eq!(exit(&repertoire, game), expected, "{game}");
    }
    assert_eq!(
        with_record("1. d4 Nf6 2. c5 *", |record| repertoire.exit(record).unwrap_err().code()),
        Code::IllegalMove
    );
}

#[test]
fn a_merged_repertoire_still_names_its_chapters() {
    let mut merger = Merger::new();
    chapters().iter().for_each(|chapter| merger.add(chapter).unwrap());
    let repertoire = Repertoire::from_games(&merger.finish(drop).unwrap());
    assert_eq!(exit(&repertoire, "1. d4 Nf6 2. c4 e6 3. g3 c5 *"), "deviated 6 c5 Black [d5] Catalan - Closed -");
    assert_eq!(exit(&repertoire, "1. d4 Nf6 2. c4 e6 3. Nf3 c5 *"), "deviated 6 c5 Black [b6] Nimzo -");
}
