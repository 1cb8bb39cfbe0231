//! The columns of moves that follow from the board and the evaluations.

use notation_core::EnPassant;
use notation_table::{BuiltIn, Format, Per, Query};

use crate::support::{cells, game, rows, scan, written};

#[test]
fn a_move_has_its_squares_and_what_it_took() {
    let pgn = game(&["FEN 4k2r/1P6/8/3pP3/8/8/8/4K3 w k d6 0 20"], "exd6 O-O b8=N --");
    assert_eq!(
        cells(&pgn, "move_number,from_square,to_square,captured,promotion"),
        "20,e5,d6,pawn,- 20,e8,g8,-,- 21,b7,b8,-,knight 21,-,-,-,-"
    );
    assert_eq!(cells(&pgn, "material,material_balance,piece_count"), "KPP-KR,-3,5 KPP-KR,-3,5 KNP-KR,-1,5 KNP-KR,-1,5");
}

#[test]
fn the_position_before_has_three_forms() {
    let pgn = game(&[], "e4 d5");
    assert_eq!(cells(&pgn, "key_before"), "463b96181691fc9c 823c9b50fd114196");
    assert!(cells(&pgn, "epd_before").ends_with("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"));
    let empty = "0 ".repeat(32);
    let start = format!("4 2 3 5 6 3 2 4 {}{empty}{}10 8 9 11 12 9 8 10", "1 ".repeat(8), "7 ".repeat(8));
    assert_eq!(cells(&game(&[], "e4"), "squares_before"), start);
}

#[test]
fn the_phase_goes_by_the_pieces_and_the_move_number() {
    let phase = |fen: &str| cells(&game(&[&format!("FEN {fen}")], "Kd2"), "game_phase");
    assert_eq!(phase("rnb1kbnr/8/8/8/8/8/4P3/RNB1KBNR w - - 0 12"), "opening");
    assert_eq!(phase("rnb1kbnr/8/8/8/8/8/4P3/RNB1KBNR w - - 0 13"), "middlegame");
    assert_eq!(phase("rnb1k2r/8/8/8/8/8/4P3/RNB1KBNR w - - 0 5"), "middlegame");
    assert_eq!(phase("rnb1k3/8/8/8/8/8/4P3/RNB1K3 w - - 0 5"), "endgame");
}

#[test]
fn a_loss_needs_both_evaluations_and_counts_a_mate_as_ten_pawns() {
    let pgn = game(&[], "{[%eval 0.2]} f3 {[%eval -0.8]} e5 {[%eval -12.5]} g4 {[%eval #-1]} Qh4#");
    assert_eq!(cells(&pgn, "cp_loss,win_percent,win_loss"), "100,42.689,9.151 0,97.545,0.0 0,2.455,0.0 0,97.545,0.0");
    assert_eq!(cells(&game(&[], "e4 {[%eval 0.3]} e5 Nf3 {[%eval 0.1]} f6 {[%eval 1.6]}"), "cp_loss"), "- - - 150");
}

/// Users' training and test sets rest on these numbers.
#[test]
fn buckets_never_change() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(5);
    let buckets = |tags: &[&str], moves: &str| cells(&game(tags, moves), "game_bucket,move_bucket");
    assert_eq!(buckets(&["White Ash"], "e4 e5"), "16,2 16,15");
    assert_eq!(buckets(&["White Ash", "Date ????.??.??"], "e2e4 {a note} e5!"), buckets(&["White Ash"], "e4 e5"));
    assert_eq!(buckets(&["White Ash, M."], &shuffle), buckets(&["White Mira Ash"], &shuffle));
}

#[test]
fn short_games_spread_over_the_buckets() {
    let pgn: String = (0..2000).map(|round| game(&[&format!("Round {round}")], "e4")).collect();
    let mut counts = [0; 100];
    cells(&pgn, "game_bucket").split(' ').for_each(|bucket| counts[bucket.parse::<usize>().unwrap()] += 1);
    assert!(counts.iter().all(|count| (5..40).contains(count)), "{counts:?}");
}

#[test]
fn no_column_of_moves_depends_on_another() {
    let moves = "e4 {[%clk 0:02:59] [%eval 0.2]} d5 $2 {+0.10/9 1.5s} exd5 {[%clk 0:02:50]} Nf6 Nf3 Ng8 Ng1 Nf6";
    let pgn = game(&["White Ash", "BlackElo 1900", "TimeControl 180+1"], moves);
    let of_moves = BuiltIn::all().iter().filter(|column| column.per() == Per::Move);
    let names: Vec<_> = of_moves.map(BuiltIn::name).collect();
    let together = rows(&pgn, &names.join(","));
    for (index, name) in names.iter().enumerate() {
        let alone = rows(&pgn, name);
        assert!(together.iter().map(|row| &row[index]).eq(alone.iter().map(|row| &row[0])), "{name}");
    }
}

#[test]
fn every_fen_follows_the_en_passant_rule() {
    let text = |rule, columns: &str| {
        let query = Query::builder().per(Per::Move).columns(columns.split(',')).en_passant(rule);
        String::from_utf8(written(scan(query, &game(&[], "e4 Nf6 e5 d5 d4")), Format::Csv)).unwrap()
    };
    for columns in ["fen_before", "fen_after", "fen_before,fen_after", "fens"] {
        let (always, legal) = (text(EnPassant::Always, columns), text(EnPassant::Legal, columns));
        assert!(always.contains(" e3 ") && legal.contains(" d6 "), "{columns}");
        assert_eq!(legal, always.replace(" e3 ", " - ").replace(" d3 ", " - "));
    }
    assert!(
        text(EnPassant::Always, "final_fen").contains(" d3 ") && !text(EnPassant::Legal, "final_fen").contains(" d3 ")
    );
}

#[test]
fn the_user_can_say_that_evaluations_are_from_the_mover_s_side() {
    let pgn = game(&[], "Nf3 {[%eval 0.1]} Nf6 {[%eval -0.1]}");
    let minus_signs = |mover_evals| {
        let query = Query::builder().per(Per::Move).columns(["eval_cp"]).mover_evals(mover_evals);
        String::from_utf8(written(scan(query, &pgn), Format::Csv)).unwrap().matches('-').count()
    };
    assert_eq!([minus_signs(false), minus_signs(true)], [1, 0]);
}
