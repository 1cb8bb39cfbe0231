//! Clocks, evaluations and time controls, as each program writes them.

use notation_core::Game;
use notation_table::{Finding, Format, Query};

use crate::support::{cells, game, scan};

const LICHESS: &str = "Site https://lichess.org/aB3dE5fG";

/// The Italian game with this clock after each move.
fn with_clocks(clocks: &str) -> String {
    let moves = "e4 e5 Nf3 Nc6 Bc4 Bc5".split(' ').zip(clocks.split(' '));
    moves.map(|(san, clock)| format!("{san} {{[%clk {clock}]}} ")).collect()
}

#[track_caller]
fn check_spent(tags: &[&str], clocks: &str, expected: &str) {
    assert_eq!(cells(&game(tags, &with_clocks(clocks)), "time_spent"), expected);
}

#[test]
fn a_move_that_ends_a_lichess_game_earns_no_increment() {
    let mate = "f3 {[%clk 0:03:00]} e5 {[%clk 0:03:00]} g4 {[%clk 0:03:01]} Qh4# {[%clk 0:02:57]}";
    assert_eq!(cells(&game(&[LICHESS, "TimeControl 180+2"], mate), "time_spent"), "0.0 0.0 1.0 3.0");
    assert_eq!(cells(&game(&["TimeControl 180+2"], mate), "time_spent"), "0.0 0.0 1.0 5.0");
}

#[test]
fn berserk_is_told_by_the_tag_or_by_half_the_time() {
    check_spent(&[LICHESS, "TimeControl 180+2"], "0:01:30 0:03:00 0:01:28 0:02:58", "0.0 0.0 2.0 4.0");
    let (tags, clocks) = ([LICHESS, "TimeControl 60+2", "WhiteBerserk true"], "0:01:00 0:01:00 0:00:58 0:00:58");
    check_spent(&tags, clocks, "0.0 0.0 2.0 4.0");
    assert_eq!(
        cells(&game(&[LICHESS, "TimeControl 180+2"], &with_clocks("0:01:30 0:03:00")), "clock_before"),
        "90.0 180.0"
    );
}

#[test]
fn an_arena_clock_that_never_rises_may_be_berserk() {
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().take(20).enumerate();
    let moves: String =
        moves.map(|(ply, san)| format!("{san} {{[%clk {}]}} ", [60 - ply / 2, 60 + ply / 2][ply % 2])).collect();
    let spent = |event| cells(&game(&[event, LICHESS, "TimeControl 60+2"], &moves), "time_spent");
    assert!(spent("Event Rated Bullet tournament https://lichess.org/tournament/a").starts_with("0.0 0.0 - 1.0 - 1.0"));
    assert!(spent("Event Rated Bullet game").starts_with("0.0 0.0 3.0 1.0"));
}

#[test]
fn studies_and_broadcasts_time_their_first_moves() {
    for site in ["Site https://lichess.org/study/a/b", "Site https://lichess.org/broadcast/open/round-1/a/b"] {
        check_spent(&[site, "TimeControl 5400+30"], "1:25:00 0:45:00", "330.0 2730.0");
    }
}

#[test]
fn a_time_control_is_in_minutes_where_the_game_shows_it() {
    let base = |tags: &[&str], clocks| cells(&game(tags, &with_clocks(clocks)), "base_seconds,speed");
    let broadcast = "GameURL https://lichess.org/broadcast/open/round-1/a/b";
    assert_eq!(base(&["TimeControl 90+30"], "1:30:20"), "5400.0,classical");
    assert_eq!(base(&["TimeControl 3+2"], "0:03:01"), "180.0,blitz");
    assert_eq!(base(&["TimeControl 90+30"], "0:01:55"), "90.0,rapid");
    assert_eq!(base(&["TimeControl 60+0", LICHESS], "0:40:00"), "60.0,bullet");
    assert_eq!(base(&["TimeControl 120+1", broadcast], "0:02:00"), "120.0,bullet");
    let without_clocks = |control| cells(&game(&[control, broadcast], "e4"), "base_seconds,increment_seconds");
    assert_eq!(without_clocks("TimeControl 90+30"), "5400.0,30.0");
    assert_eq!(without_clocks("TimeControl 180+2"), "180.0,2.0");
    assert_eq!([without_clocks("TimeControl 1:30+30"), without_clocks("TimeControl 40/2, SD/1")], ["-,-"; 2]);
    assert_eq!(without_clocks("TimeControl 30 seconds"), "30.0,0.0");
}

#[test]
fn without_clocks_the_tags_show_the_unit_or_it_is_null() {
    for (tags, expected) in [
        (&["TimeControl 90+30"][..], "5400.0"),
        (&["TimeControl 15+10", "Site Oslo NOR"], "900.0"),
        (&["TimeControl 40/120:60", "WhiteFideId 1"], "7200.0"),
        (&["TimeControl 180+2", "Site Oslo NOR"], "180.0"),
        (&["TimeControl 60+1", "Site chess.com INT", "WhiteFideId 1"], "60.0"),
        (&["TimeControl 60+1", "Board 2"], "60.0"),
        (&["TimeControl 10", "Site Chess.com"], "10.0"),
        (&["TimeControl 3+2", "Site www.chess.com/variants/game/1"], "180.0"),
        (&["TimeControl 0.5+2D", "RuleVariants Play4Mate"], "30.0"),
        (&["TimeControl 3+2", "WhiteType program"], "3.0"),
        (&["TimeControl 0:03:00+30", "Site Oslo NOR"], "180.0"),
        (&["TimeControl 15+10"], "-"),
        (&["TimeControl 10/50", "Site ICCF"], "-"),
    ] {
        assert_eq!(cells(&game(tags, "e4"), "base_seconds"), expected, "{tags:?}");
    }
    let with_reports = game(&["TimeControl 5+1"], "e4 {book} e5 {book} d4 {book} d5 {book} c4 {+0.30/9 0.2s}");
    assert_eq!(cells(&with_reports, "base_seconds"), "5.0");
}

#[test]
fn engines_without_a_clock_play_no_correspondence() {
    assert_eq!(cells(&game(&["TimeControl -", LICHESS], "e4"), "speed"), "correspondence");
    assert_eq!(cells(&game(&["TimeControl -", "GameDuration 00:00:01"], "e4"), "speed"), "-");
    assert_eq!(cells(&game(&["TimeControl inf"], "e4 {+0.30/9 0.2s}"), "speed"), "-");
}

/// The centipawns of a game with these scores, each put in place of the `_` in `form`. Its nodes must agree.
#[track_caller]
fn centipawns(tags: &[&str], form: &str, scores: &str) -> String {
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().zip(scores.split(' '));
    let pgn =
        game(tags, &moves.map(|(san, score)| format!("{san} {{{}}} ", form.replace('_', score))).collect::<String>());
    let tree: Game = pgn.parse().unwrap();
    let nodes = tree.movetext().line().nodes().iter().map(|node| node.eval().and_then(|eval| eval.centipawns()));
    let of_nodes: Vec<_> = nodes.map(|score| score.map_or("-".into(), |score| score.to_string())).collect();
    assert_eq!(cells(&pgn, "eval_cp"), of_nodes.join(" "));
    of_nodes.join(" ")
}

#[test]
fn evaluations_are_turned_to_white_s_side_by_their_program_or_their_signs() {
    assert_eq!(centipawns(&["Site ChessGUI2"], "[%eval _,20]", "12 -9"), "12 9");
    assert_eq!(centipawns(&[], "[%eval _,20]", "12 -9"), "12 -9");
    assert_eq!(centipawns(&[], "[%eval _]", "2.0 -2.1 2.2 -2.3"), "200 210 220 230");
    assert_eq!(centipawns(&[], "[%eval _,20]", "-40 41 -42 43 -44 45 -46"), "-40 -41 -42 -43 -44 -45 -46");
    assert_eq!(centipawns(&["ScaleFactor 1.0"], "_", "+0.31 -0.30"), "31 30");
    assert_eq!(centipawns(&[], "_", "+0.31 -0.30"), "- -");
}

#[test]
fn evaluations_from_white_s_side_are_not_turned() {
    assert_eq!(centipawns(&[], "[%eval _]", "-2.0 2.1 -2.2 2.3"), "-200 210 -220 230");
    assert_eq!(centipawns(&[LICHESS], "[%eval _]", "-2 2 -2 2 -2 2 -2"), "-200 200 -200 200 -200 200 -200");
    assert_eq!(centipawns(&[], "_/30 7.7s", &["+1.90"; 7].join(" ")), ["190"; 7].join(" "));
    // Two engines may both like their own position.
    assert_eq!(centipawns(&[], "_/30 7.7s", &["+0.30"; 7].join(" ")), "30 -30 30 -30 30 -30 30");
}

#[test]
fn a_node_follows_its_game_into_variations_and_through_edits() {
    let moves = "e4 {[%eval 20,9] [%clk 1:59]} e5 {[%eval -30,9]} (1... c5 {[%eval -40,9] [%clk 1:58]})";
    let tree: Game = game(&["Site ChessGUI", "TimeControl 7200"], moves).parse().unwrap();
    let mut reply = tree.movetext().line().nodes()[1].clone();
    let other = &reply.variations()[0].nodes()[0];
    assert_eq!((other.eval(), other.clock()), ("0.40,9".parse().ok(), "1:58:00".parse().ok()));
    reply.set_eval("-0.30,9".parse().unwrap());
    assert_eq!(reply.eval(), "-0.30,9".parse().ok());
}

#[test]
fn a_clock_of_two_parts_has_the_unit_that_fits_the_time_control() {
    let clocks = |tags: &[&str], clocks| {
        let pgn = game(tags, &with_clocks(clocks));
        let tree: Game = pgn.parse().unwrap();
        let nodes = tree.movetext().line().nodes().iter().map(|node| node.clock());
        let of_nodes: Vec<_> =
            nodes.map(|clock| clock.map_or("-".into(), |clock| format!("{:?}", clock.seconds()))).collect();
        assert_eq!(cells(&pgn, "clock"), of_nodes.join(" "));
        of_nodes.join(" ")
    };
    assert_eq!(clocks(&["TimeControl 90+30"], "1:30 1:29"), "5400.0 5340.0");
    assert_eq!(clocks(&["TimeControl 7200"], "1:59 1:58 0:19:30"), "7140.0 7080.0 1170.0");
    assert_eq!(clocks(&["TimeControl 900+10"], "0:15.10 0:14.51"), "910.0 891.0");
    assert_eq!(clocks(&["TimeControl 120"], "1:59 1:58"), "119.0 118.0");
    assert_eq!(clocks(&["TimeControl 3700"], "1:01:00 1:00:30 59:30"), "3660.0 3630.0 3570.0");
    assert_eq!(clocks(&["TimeControl 5400"], "1:30 1:29 45:10"), "5400.0 5340.0 2710.0");
    assert_eq!(clocks(&["TimeControl 5400"], "1:29:00 1:29:00 1:25 1:28:00 1:20"), "5340.0 5340.0 - 5280.0 -");
    assert_eq!(clocks(&[], "1:59"), "119.0");
}

#[test]
fn each_side_may_have_its_own_time() {
    check_spent(&["TimeControl 300", "WhiteClock 0:05:00", "BlackClock 0:04:00"], "0:04:58 0:03:57", "2.0 3.0");
    let odds = ["WhiteTimeControl 300+2", "BlackTimeControl 240"];
    check_spent(&odds, "0:04:58 0:03:57", "4.0 3.0");
    assert_eq!(cells(&game(&odds, "e4"), "speed,base_seconds"), "blitz,-");
}

#[test]
fn last_clocks_in_tags_are_no_starting_times() {
    check_spent(
        &["TimeControl 300", "WhiteClock 0:03:00", "BlackClock 0:04:56"],
        "0:04:58 0:04:55 0:03:00",
        "2.0 5.0 118.0",
    );
    // In a quick draw the increments leave more on the clocks than they began with.
    let tags = ["TimeControl 300+30", "WhiteClock 0:05:50", "BlackClock 0:05:40"];
    check_spent(&tags, "0:05:25 0:05:20 0:05:50 0:05:40", "5.0 10.0 5.0 10.0");
}

#[test]
fn a_game_that_starts_in_the_middle_has_no_starting_time() {
    let tags = ["FEN 4k3/8/8/8/8/8/4P3/4K3 b - - 0 39", "TimeControl 40/7200:1800"];
    let moves = "Kd7 {[%clk 0:05:00]} e4 {[%clk 0:34:00]} Ke6 {[%clk 0:34:30]} Ke2 {[%clk 0:33:00]}";
    assert_eq!(
        cells(&game(&tags, moves), "move_number,clock_before,time_spent"),
        "39,-,- 40,-,- 40,300.0,30.0 41,2040.0,60.0"
    );
}

#[test]
fn time_that_the_clock_does_not_show_is_null() {
    check_spent(&["TimeControl G/5;d5"], "0:05:00 0:04:57", "- 8.0");
    // The second period's time comes at move 3 here, and not after move 2.
    check_spent(
        &["TimeControl 2/600:300"],
        "0:09:00 0:09:00 0:08:00 0:13:00 0:12:00 0:12:00",
        "60.0 60.0 - 60.0 - 60.0",
    );
    check_spent(&["TimeControl 1/86400"], "23:00:00 22:00:00", "- -");
}

#[test]
fn every_program_s_report_is_read() {
    let columns = "eval_cp,eval_mate,eval_depth,time_spent,clock";
    for (comment, expected) in [
        ("[%eval -M3] [%clkc 17850] [%emt 0:00:02]", "-,-3,-,2.0,178.5"),
        ("0:04:57", "-,-,-,-,297.0"),
        ("-0.28/16 0.61s", "28,-,16,0.61,-"),
        ("+0.35/15\n12s, Draw by adjudication", "-35,-,15,12.0,-"),
        ("-M2/40, 0.02s, tl=9.5s, n=120", "-,1,40,0.02,9.5"),
        ("+M9/28 0.063s", "-,-4,28,0.063,-"),
        ("0.48s", "-,-,-,0.48,-"),
        ("+0.30/10 0.010s, tl=0.000s, n=5000", "-30,-,10,0.01,-"),
        ("(e7e5 g1f3) -0.12/13 2", "12,-,13,2.0,-"),
        ("(Qh4+) +M3/9 0 Arena Adjudication", "-,-2,9,0.0,-"),
        ("-0.25/17 1:05", "25,-,17,65.0,-"),
        ("-0,25/17 0,4", "25,-,17,0.4,-"),
        ("+0.20/1", "-20,-,1,-,-"),
        ("-1000.02/12 3", "-,2,12,3.0,-"),
        ("-0.31 14/22 1250 903311", "31,-,14,1.25,-"),
        ("[%eval -32765,4]", "-,-2,4,-,-"),
        ("[%eval -\n35,20] [%emt 0:00:\n47] [%clk 1:\r\n12:30]", "-35,-,20,47.0,4350.0"),
        ("d=19, sd=57, mt=113357, tl=1689643, pv=e5 Nf3, wv=-0.44, mb=+0+0+0+0+0,", "-44,-,19,113.357,1689.643"),
        ("ev=-3.10, d=9, mt=00:01:36, tl=01:28:24, wv=M8,", "-,4,9,96.0,5304.0"),
        ("[%clk 0:00:09] -0.28/16 0.61s", "28,-,16,0.61,9.0"),
    ] {
        assert_eq!(
            cells(&game(&[], &format!("e4 {{book}} e5 {{{comment}}}")), columns),
            format!("-,-,-,-,- {expected}")
        );
        let has = expected.split(',').map(|cell| cell != "-").collect::<Vec<_>>();
        let flags = cells(&game(&[], &format!("e4 {{{comment}}}")), "has_evals,has_clocks");
        assert_eq!(flags, format!("{},{}", has[0] || has[1], has[4]), "{comment}");
    }
}

#[test]
fn prose_is_no_report() {
    for prose in [
        "scored 6.5/9 in 1990s play",
        "1/2 of the games",
        "1990s",
        "6.5/9 10s",
        "2:10",
        "60s, of course",
        "e8=Q",
        "6.50/9",
        "+0.35",
        "(see 12) 1/2",
    ] {
        let values = cells(&game(&[], &format!("e4 {{{prose}}}")), "eval_cp,time_spent,clock");
        assert_eq!(values, "-,-,-", "{prose}");
    }
}

#[test]
fn a_report_is_from_black_s_side_when_black_moves_first() {
    let pgn = game(&["FEN 4k3/8/8/8/8/8/4P3/4K3 b - - 0 1"], "Kd7 {-2.00/9 1.0s} e4 {+2.10/9 1.0s}");
    assert_eq!(cells(&pgn, "eval_cp"), "200 210");
}

#[test]
fn chessbase_s_profile_counts_only_if_it_fits_the_moves() {
    let evals =
        |profile| cells(&game(&[], &format!("{{[%evp {profile}]}} f3 e5 g4 Qh4#")), "eval_cp_before,eval_mate,cp_loss");
    assert_eq!(evals("0,4,18,-60,32767,\n-29999,-30000"), "18,-,78 -60,-,- -,-1,- -,0,0");
    assert_eq!(evals("1,2,-60,-70"), "-,-,- -60,-,0 -70,-,- -,-,-");
    assert_eq!(evals("0,5,1,2,3,4,5,6"), "-,-,- -,-,- -,-,- -,-,-");
}

#[test]
fn no_rating_and_no_id_are_null() {
    let pgn = game(&["WhiteElo 0", "BlackElo 1640", "WhiteFideId -1"], "e4 e5");
    assert_eq!(cells(&pgn, "white_elo,min_elo,white_fide_id,mover_elo,opponent_elo"), "-,-,-,-,1640 -,-,-,1640,-");
}

#[test]
fn a_game_s_warnings_are_reported_by_code() {
    let pgn = game(&["Date 2024-03-05"], "g1f3 g8f6") + &game(&["White Ash"], "e4");
    let mut found = Vec::new();
    let note = |finding: Finding| found.push(finding.to_string());
    scan(Query::builder().columns(["date", "moves"]), &pgn).write(Format::Csv, &mut Vec::new(), note).unwrap();
    assert_eq!(found, ["warning: a game has non-standard syntax (nonstandard-value, nonstandard-move)"]);
}
