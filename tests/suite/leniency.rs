//! The non-standard syntax of real files: each is read as it was meant, with its warning.

use notation_core::{Game, ReadOptions};

use crate::support::check;

/// Puts a tag, and a FEN unless it is empty, before each movetext.
#[track_caller]
fn check_moves(options: &ReadOptions, fen: &str, table: &[(&str, &str)]) {
    let setup = if fen.is_empty() { "[Event \"?\"]".into() } else { format!("[SetUp \"1\"]\n[FEN \"{fen}\"]") };
    check(options, table.iter().map(|(moves, expected)| (format!("{setup}\n\n{moves}\n"), expected)));
}

const BUSY: &str = "r3k3/4P3/8/3pP3/8/8/8/1N2K2R w Kq d6 0 1";
const PROMOTING: &str = "8/4P3/8/8/8/8/k7/7K w - - 0 1";

#[test]
fn the_import_format_needs_no_warning() {
    let table = [
        ("1.e4 e5 2.Nf3 2...Nc6 *", "1. e4 e5 2. Nf3 Nc6 *"),
        ("1 e4 1 ... e5 2 . Nf3 *", "1. e4 e5 2. Nf3 *"),
        ("1 e4 e5 2 Nf3 (2 d4 d5 3 c4) Nc6 3 *", "1. e4 e5 2. Nf3 (2. d4 d5 3. c4) 2... Nc6 *"),
        ("e4 e5 Nf3 0-1", "1. e4 e5 2. Nf3 0-1"),
        ("1.e4!e5?!2.Nf3$14$32 1/2-1/2", "1. e4 $1 e5 $6 2. Nf3 $14 $32 1/2-1/2"),
        ("1. e4{a}e5(1...c5(1...e6))2.d4*", "1. e4 {a} 1... e5 (1... c5 (1... e6)) 2. d4 *"),
        ("{a} 1. {b} e4 ; c {d\n%e\ne5 * {f}", "{a} 1. {b} e4 {c {d} 1... e5 * {f}"),
        ("1. e4 {1-0 ; ( [Event \"x\"] 王\n%y} *", "1. e4 {1-0 ; ( [Event \"x\"] 王 %y} *"),
        ("1. e4 -- 2. d4 *", "1. e4 -- 2. d4 *"),
        ("*", "*"),
    ];
    check_moves(&ReadOptions::new(), "", &table);
}

#[test]
fn moves_in_other_spellings_are_read() {
    let table = [
        ("1. 0-0 *", "1. O-O * <nonstandard-move>"),
        ("1. o-o *", "1. O-O * <nonstandard-move>"),
        ("1. O–O *", "1. O-O * <nonstandard-move>"),
        ("1.0-0 1-0", "1. O-O 1-0 <nonstandard-move>"),
        ("1. 00 *", "1. O-O * <nonstandard-move>"),
        ("1. O-O1-0", "1. O-O 1-0 <nonstandard-symbol>"),
        ("1. 0-00-1", "1. O-O 0-1 <nonstandard-move> <nonstandard-symbol>"),
        ("1. exd6(e.p.) *", "1. exd6 * <nonstandard-move>"),
        ("1. exd6 (e.p.) *", "1. exd6 * <nonstandard-move>"),
        ("1. Rh8 + *", "1. Rh8+ * <wrong-mark> <nonstandard-move>"),
        ("1. e6. *", "1. e6 * <nonstandard-move>"),
        ("1. --- *", "1. -- * <nonstandard-move>"),
        ("1. OO *", "1. O-O * <nonstandard-move>"),
        ("1. e1g1 *", "1. O-O * <nonstandard-move>"),
        ("1. e1h1 *", "1. O-O * <nonstandard-move>"),
        ("1. exd6 e.p. *", "1. exd6 * <nonstandard-move>"),
        ("1. exd6e.p. *", "1. exd6 * <nonstandard-move>"),
        ("1. exd6ep *", "1. exd6 * <nonstandard-move>"),
        ("1. e:d6 *", "1. exd6 * <nonstandard-move>"),
        ("1. ed6 *", "1. exd6 * <wrong-mark>"),
        ("1. Rh8++ *", "1. Rh8+ * <nonstandard-move>"),
        ("1. Rh8 *", "1. Rh8+ * <wrong-mark>"),
        ("1. Rh8# *", "1. Rh8+ * <wrong-mark>"),
        ("1. Rh7+ *", "1. Rh7 * <wrong-mark>"),
        ("1. Nxc3 *", "1. Nc3 * <wrong-mark>"),
        ("1. Nbc3 *", "1. Nc3 * <nonstandard-move>"),
        ("1. Nb1-c3 *", "1. Nc3 * <nonstandard-move>"),
        ("1. b1c3 *", "1. Nc3 * <nonstandard-move>"),
        ("1. e5-e6 *", "1. e6 * <nonstandard-move>"),
        ("1. ♘c3 ♜a2 *", "1. Nc3 Ra2 * <nonstandard-move>"),
        ("1. Z0 *", "1. -- * <nonstandard-move>"),
    ];
    check_moves(&ReadOptions::new(), BUSY, &table);
    let promotions = ["1. e8Q *", "1. e8(Q) *", "1. e8/Q *", "1. e8=q *", "1. e7e8q *", "1. e7-e8=♕ *"];
    check_moves(&ReadOptions::new(), PROMOTING, &promotions.map(|moves| (moves, "1. e8=Q * <nonstandard-move>")));
}

#[test]
fn symbols_and_the_work_of_word_processors_are_read() {
    let table = [
        ("1. e4 1-0. {a}", "1. e4 1-0 {a} <nonstandard-symbol>"),
        ("1. e4 0.5-0.5", "1. e4 1/2-1/2 <nonstandard-symbol>"),
        ("1. e4 d61-0", "1. e4 d6 1-0 <nonstandard-symbol>"),
        ("1. Nf31/2-1/2", "1. Nf3 1/2-1/2 <nonstandard-symbol>"),
        (
            "1. e4 (1. d4 1-0 +-) e5\n2. d4 *",
            "1. e4 (1. d4 $18 {1-0}) 1... e5 2. d4 * <misplaced-annotation> <nonstandard-symbol>",
        ),
        ("1. e4 1/2", "1. e4 1/2-1/2 <nonstandard-symbol>"),
        ("1. e4 ½-½", "1. e4 1/2-1/2 <nonstandard-symbol>"),
        ("1. e4 1–0", "1. e4 1-0 <nonstandard-symbol>"),
        ("1. e4 +- e5 -+ *", "1. e4 $18 e5 $19 * <nonstandard-symbol>"),
        ("1. e4+- e5+/- 2. d4+= *", "1. e4 $18 e5 $16 2. d4 $14 * <nonstandard-symbol>"),
        ("1. e4± e5 = 2. d4⁉ *", "1. e4 $16 e5 $10 2. d4 $5 * <nonstandard-symbol>"),
        ("1. e4 N e5 D *", "1. e4 $146 e5 $201 * <nonstandard-symbol>"),
        ("1. e4 1… e5 *", "1. e4 e5 * <nonstandard-symbol>"),
        ("1.\u{a0}e4\u{a0}e5\u{a0}1-0", "1. e4 e5 1-0 <nonstandard-symbol>"),
        ("1. e4\u{2009}e5\u{202f}1-0", "1. e4 e5 1-0 <nonstandard-symbol>"),
        ("1. e4 e5 3. d4 *", "1. e4 e5 2. d4 * <wrong-move-number>"),
        ("1. e4 e5 7. d4 d5 8 c4 *", "1. e4 e5 2. d4 d5 3. c4 * <wrong-move-number>"),
        ("1. e4 e5 15. 1-0", "1. e4 e5 1-0 <wrong-move-number>"),
        ("9. e4 e5\n10 d4 *", "1. e4 e5 2. d4 * <wrong-move-number>"),
        ("$1 1. e4 *", "1. e4 $1 * <misplaced-annotation>"),
        ("1. e4 () e5 *", "1. e4 e5 * <misplaced-annotation>"),
        ("1. e4 (1. d4 1-0) e5 *", "1. e4 (1. d4 {1-0}) 1... e5 * <misplaced-annotation>"),
        ("1. e4 ; a}b\n*", "1. e4 {a)b} * <repaired-comment>"),
        ("1. e4 {[%clk soon]} *", "1. e4 {[%clk soon]} * <bad-value>"),
    ];
    check_moves(&ReadOptions::new(), "", &table);
}

#[test]
fn other_languages_are_read_when_named_and_never_misread() {
    for (language, moves) in [
        ("de", "1. Sf3 e5 2. Tg1 Lc5 3. d3 De7 4. Kd2 *"),
        ("fr", "1. Cf3 e5 2. Tg1 Fc5 3. d3 De7 4. Rd2 *"),
        ("es", "1. Cf3 e5 2. Tg1 Ac5 3. d3 De7 4. Rd2 *"),
        ("it", "1. Cf3 e5 2. Tg1 Ac5 3. d3 De7 4. Rd2 *"),
        ("nl", "1. Pf3 e5 2. Tg1 Lc5 3. d3 De7 4. Kd2 *"),
        ("ru", "1. Кf3 e5 2. Лg1 Сc5 3. d3 Фe7 4. Крd2 *"),
    ] {
        let options = ReadOptions::new().pieces(language.parse::<notation_core::PieceLetters>().unwrap());
        check_moves(&options, "", &[(moves, "1. Nf3 e5 2. Rg1 Bc5 3. d3 Qe7 4. Kd2 *")]);
        let error = moves.parse::<Game>().unwrap_err();
        assert!(error.hint().unwrap().contains(&format!("`pieces` as `{language}`")), "{error}");
    }
    check_moves(
        &ReadOptions::new().pieces(notation_core::PieceLetters::German),
        PROMOTING,
        &[("1. e8=D *", "1. e8=Q *")],
    );
}

#[test]
fn any_layout_gives_the_same_games() {
    let two =
        |gap: &str| format!("[White \"A\"]\n[Black \"a\"]\n1. e4 1/2-1/2{gap}[White \"B\"]\n[Black \"b\"]\n1. d4 *");
    let clean = "A: 1. e4 1/2-1/2 | B: 1. d4 *";
    let table = [
        (two("\n"), clean),
        (two("\n").replace('\n', "\n\n\n"), clean),
        (two("\n").replace('\n', "\r\n"), clean),
        (two("\n").replace('\n', "\r"), clean),
        (two("\n").replace('\n', " \t\n"), clean),
        (two("\n") + "\n\x1a", clean),
        (format!("\u{feff}{}", two("\n\u{feff}")), clean),
        (two("\n%note\n").replace("]\n[", "]\n%x\n["), clean),
        (two(""), "A: 1. e4 1/2-1/2 | B: 1. d4 * <layout>"),
        (two("\n").replace("]\n[", "] ["), "A: 1. e4 1/2-1/2 <layout> | B: 1. d4 * <layout>"),
        (two("\n\n1 Ash  x 1 ½ {\n2 Elm  0 x 1-0\n\n"), "A: 1. e4 1/2-1/2 | <free-text> | B: 1. d4 *"),
        (format!("From: Ash\nSubject: [club] games\n\n{}", two("\n")), "<free-text> | A: 1. e4 1/2-1/2 | B: 1. d4 *"),
        (two("\n").replace(" 1/2-1/2", ""), "A: 1. e4 * <missing-result> | B: 1. d4 *"),
        (two("\n").replace("1. e4 1/2-1/2", ""), "A: * <missing-result> | B: 1. d4 *"),
        ("1. e4 1-0\n1. d4 0-1 1. c4 *".into(), "1. e4 1-0 <layout> | 1. d4 0-1 <layout> | 1. c4 * <layout>"),
        ("{intro} 1. e4 e5".into(), "{intro} 1. e4 e5 * <layout> <missing-result>"),
        ("e4 e5 Nf3".into(), "1. e4 e5 2. Nf3 * <layout> <missing-result>"),
        (" \n\n".into(), ""),
    ];
    check(&ReadOptions::new(), table);
}

#[test]
fn badly_written_tags_are_read() {
    let table = [
        (r#"[White "A \"B\" \\ C"]"#, r#"A "B" \ C: *"#),
        (r#"[White "A [B] C"]"#, "A [B] C: *"),
        (r#"[ White  "A" ]"#, "A: *"),
        (r#"[White"A"]"#, "A: *"),
        (r#"[White "A "B" C"]"#, r#"A "B" C: * <repaired-tag>"#),
        (r#"[White "A "B""]"#, r#"A "B": * <repaired-tag>"#),
        (r#"[White "C:\games"]"#, r"C:\games: * <repaired-tag>"),
        (r#"[White "C:\"]"#, r"C:\: * <repaired-tag>"),
        (r#"[White "A]"#, "A: * <repaired-tag>"),
        ("[White “A”]", "A: * <repaired-tag>"),
        ("[White \"A\"]\n[White \"B\"]", "B: * <repeated-tag>"),
        ("[WHITE \"A\"]", "A: * <tag-case>"),
        ("[Date \"2023.02.30\"]", "* <bad-value>"),
        ("[Date \"03/04/2024\"]", "* <bad-value>"),
        ("[Date \"2024-03-05\"]", "* <nonstandard-value>"),
        ("[WhiteElo \" 0950\"]", "* <nonstandard-value>"),
        ("[PlyCount \"2\"]", "* <wrong-ply-count>"),
    ];
    let pgn = |tag| format!("[Event \"?\"]\n{tag}\n[Black \"?\"]\n\n*\n");
    check(&ReadOptions::new(), table.map(|(tag, expected)| (pgn(tag), expected)));
}

#[test]
fn the_result_tag_counts_unless_it_is_unknown() {
    let table = [
        ("[Result \"1-0\"]\n0-1", "1-0 <result-mismatch>"),
        ("[Result \"*\"]\n0-1", "0-1 <result-mismatch>"),
        ("[Result \"½-½\"]\n1. e4", "1. e4 1/2-1/2 <nonstandard-value> <missing-result>"),
        ("[Result \"1-0\"]\n1. f3 e5 2. g4 Qh4# 1-0", "1. f3 e5 2. g4 Qh4# 1-0 <result-mismatch>"),
    ];
    check(&ReadOptions::new(), table);
}

#[test]
fn a_fen_tag_is_repaired_where_its_meaning_is_clear() {
    for fen in ["4k3/8/8/8/8/8/8/4K3 w - -", "4k3/8/8/8/8/8/8/4K3 w - - 0 0", "4k3/8/8/8/8/8/8/4K3 w KQkq - 0 1"] {
        check_moves(&ReadOptions::new(), fen, &[("1. Kd1 *", "1. Kd1 * <repaired-fen>")]);
    }
    let table = [
        ("[FEN \"4k3/8/8/8/8/8/8/4K3 b - - 0 9\"]\n9... Kd8 *", "9... Kd8 * <repaired-fen>"),
        ("[FEN \"4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1\"]\n[SetUp \"1\"]\n1. a4 *", "1. a4 * <repaired-fen>"),
        ("[FEN \"4k3/8/8/8/8/8/8/3K3R w K - 0 1\"]\n[SetUp \"1\"]\n1. O-O *", "<repaired-fen> <illegal-move>"),
        ("[FEN \"4k3/8/8/8/8/8/8/3K3R w H - 0 1\"]\n[SetUp \"1\"]\n1. O-O *", "1. O-O *"),
        ("[Variant \"Bughouse\"]\n1. N@f3 *", "1. N@f3 * <unsupported-variant>"),
    ];
    check(&ReadOptions::new(), table);
}

#[test]
fn a_double_forfeit_is_no_castling() {
    let game = |end: &str| format!("[Result \"0-0\"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 {end}");
    let moves = |end: &str| format!("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 {end}");
    let table = [
        (game("0-0"), moves("* <bad-value> <nonstandard-symbol>")),
        (game("0-0 {both absent}"), moves("* {both absent} <bad-value> <nonstandard-symbol>")),
        (game("4. O-O 0-0 0-0"), moves("4. O-O O-O * <bad-value> <nonstandard-move> <nonstandard-symbol>")),
        (game("4. 0-0 0-0"), "<bad-value> <nonstandard-move> <ambiguous-move>".into()),
        (game("4. 0-0"), moves("4. O-O * <bad-value> <nonstandard-move> <missing-result>")),
        (game("0-0 *"), moves("4. O-O * <bad-value> <nonstandard-move>")),
        (game("+/-").replace("0-0", "+/-"), moves("* <bad-value> <nonstandard-symbol>")),
    ];
    check(&ReadOptions::new(), table);
}

#[test]
fn stray_text_among_the_tags_does_not_cut_a_game() {
    let game =
        |first: &str, last: &str| format!("[Site \"?\"]{first}\n[White \"A\"]\n[Black \"B\"]{last}\n\n1. e4 1-0\n");
    let table = [
        (game("]", "]"), "A: 1. e4 1-0 <repaired-tag>"),
        (game(" *", "*"), "A: 1. e4 1-0 <repaired-tag>"),
        (game("<br>", "<br>"), "A: {<br>} {<br>} 1. e4 1-0 <repaired-tag>"),
        (game("\n{my game}", ""), "A: {my game} 1. e4 1-0 <repaired-tag>"),
        (game(" (rapid)", ""), "A: {(rapid)} 1. e4 1-0 <repaired-tag>"),
        ("[White \"A\"] *\n[White \"B\"] *".into(), "A: * | B: *"),
    ];
    check(&ReadOptions::new(), table);
}

#[test]
fn a_capture_may_be_two_files() {
    let table = [
        ("1. e4 d5 2. ed c6 3. dxc bc *", "1. e4 d5 2. exd5 c6 3. dxc6 bxc6 * <nonstandard-move>"),
        ("1. e4 a6 2. e5 d5 3. ed e.p. *", "1. e4 a6 2. e5 d5 3. exd6 * <nonstandard-move>"),
        ("1. e4 e5 2. de *", "<nonstandard-move> <illegal-move>"),
        ("1. e4 e5 2. be *", "<unexpected-text>"),
    ];
    check_moves(&ReadOptions::new(), "", &table);
    let table = [("1. de *", "<nonstandard-move> <ambiguous-move>"), ("1. abQ+ *", "1. axb8=Q+ * <nonstandard-move>")];
    check_moves(&ReadOptions::new(), "1n2k3/P7/4p3/3P4/4p3/3P4/8/4K3 w - - 0 1", &table);
}

#[test]
fn a_forums_tags_stand_between_games() {
    let table = [
        ("[pgn] 1. d4 d5 [/pgn]\n", "1. d4 d5 * <layout> <missing-result>"),
        ("[pgn]d4 d5 1-0[/pgn][PGN flip=true]1. e4 *[/PGN]", "1. d4 d5 1-0 <layout> | <free-text> | 1. e4 * <layout>"),
        ("[pgn]\n[White \"Ash\"]\n\n1. d4 {[/pgn]} *\n[/pgn]\n", "Ash: 1. d4 {[/pgn]} *"),
        ("[pgn]\n[White \"Ash\"]\n[/pgn]\n", "Ash: * <missing-result>"),
        ("Look: [pgn]1. e4 *[/pgn]", "<free-text> | 1. e4 * <layout>"),
    ];
    for (input, _) in table {
        crate::properties::reads_soundly(input.as_bytes(), &ReadOptions::new(), 1);
    }
    check(&ReadOptions::new(), table);
}
