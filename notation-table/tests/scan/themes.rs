//! Pawn structures, `pattern()` and `streak()`.

use notation_table::{Filter, Query};

use crate::support::{batches, cells, game};

fn after_a_king_move(board: &str, columns: &str) -> String {
    cells(&game(&[&format!("FEN {board} w - - 0 1")], "Kd1"), columns)
}

fn holds(condition: &str, moves: &str) -> bool {
    !batches(Query::builder().condition(condition), &game(&[], moves)).is_empty()
}

#[test]
fn pawns_are_listed_from_a1_to_h8() {
    let board = "4k3/p5p1/p5p1/3P4/7P/1P1P4/8/4K3";
    assert_eq!(after_a_king_move(board, "white_isolated_pawns,black_isolated_pawns"), "b3 d3 h4 d5,a6 g6 a7 g7");
    assert_eq!(after_a_king_move(board, "white_doubled_pawns,black_doubled_pawns"), "d3 d5,a6 g6 a7 g7");
    assert_eq!(after_a_king_move(board, "white_passed_pawns,black_passed_pawns,open_files"), "d3 d5,,c e f");
}

#[test]
fn the_board_does_not_wrap_at_its_edges() {
    let board = "4k3/8/7p/8/P7/8/8/4K3";
    assert_eq!(after_a_king_move(board, "white_passed_pawns,black_passed_pawns"), "a4,h6");
    assert_eq!(after_a_king_move("4k3/8/8/8/P7/7P/8/4K3", "white_isolated_pawns"), "h3 a4");
}

#[test]
fn a_pawn_is_passed_once_it_is_level_with_its_neighbour() {
    assert_eq!(after_a_king_move("4k3/8/8/3Pp3/8/8/8/4K3", "white_passed_pawns,black_passed_pawns"), "d5,e5");
    assert_eq!(after_a_king_move("4k3/8/4p3/3P4/8/8/8/4K3", "white_passed_pawns,black_passed_pawns"), ",");
}

#[test]
fn opposite_bishops_are_one_each() {
    let boards =
        ["2b1k3/8/8/8/8/8/8/2B1K3", "4kb2/8/8/8/8/8/8/2B1K3", "4k3/8/8/8/8/8/8/2B1KB2", "2b1k3/8/8/8/8/8/8/2B1KB2"];
    assert_eq!(boards.map(|board| after_a_king_move(board, "opposite_bishops")), ["true", "false", "false", "false"]);
}

#[test]
fn a_streak_is_the_longest_run() {
    let moves = "Nf3 a6 Ng1 a5 Nf3 a4 h3 h6 Ng1";
    let knight = "pattern('*/*/*/*/*/*N??/*/*')";
    assert!(holds(&format!("count({knight}) == 6 and streak({knight}) == 4"), moves));
    assert!(holds(&format!("streak({knight}) in 3..4 and streak({knight}) != 2 and streak(check) == 0"), moves));
    assert!(!holds(&format!("streak({knight}) > 4"), moves));
    assert!(holds(
        "any(open_files contains e) and all(white_doubled_pawns is null or ply in 3..4)",
        "e4 d5 exd5 e6 dxe6 fxe6 d4 e5 Nf3 exd4"
    ));
}

#[test]
fn a_wrong_use_says_what_to_write() {
    for (condition, advice) in [
        ("pattern('*/*/*/*/*/*/*/*')", "any()"),
        ("any(pattern('*/*'))", "eight ranks"),
        ("streak(check)", "count"),
        ("any(open_files contains z)", "from a to h"),
        ("any(white_passed_pawns contains d9)", "like e4"),
    ] {
        let error = Filter::new(condition).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}
