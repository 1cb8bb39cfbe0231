//! Export format, and round trips through it.

use notation_core::{Code, Entry, Game, MoveStyle, PieceLetters, ReadOptions, Reader, WriteOptions};

use crate::properties::{survives_writing, written};
use crate::support::{cases, pick, random};

#[test]
fn any_game_survives_writing_with_any_options() {
    for mut rng in cases(250) {
        let width = *pick(&mut rng, &[Some(79), Some(79), Some(0), Some(20), None]);
        let options = WriteOptions::new().width(width).compact(rng.bool()).keep_tag_order(rng.bool());
        survives_writing(&random(&mut rng), &options);
    }
}

#[test]
fn any_game_reads_back_in_any_style() {
    for mut rng in cases(400) {
        let moves = *pick(&mut rng, &[MoveStyle::San, MoveStyle::Long, MoveStyle::Uci]);
        let pieces: PieceLetters =
            pick(&mut rng, &["en", "de", "fr", "es", "it", "nl", "ru", "figurines"]).parse().unwrap();
        let game: Game = random(&mut rng);
        let text = written(&game, &WriteOptions::new().move_style(moves).piece_style(pieces).compact(rng.bool()));
        let mut reader = ReadOptions::new().pieces(pieces).from_reader(text.as_bytes());
        let read = reader.next_record().unwrap().and_then(|record| record.to_game());
        assert_eq!(read.as_ref().ok(), Some(&game), "{:?} in\n{text}", read.as_ref().err());
    }
}

#[test]
fn each_style_spells_every_kind_of_move() {
    let pgn = "[Variant \"Crazyhouse\"] [FEN \"r3k3/1P6/8/8/8/5N2/8/1N2K2R/Pn w K - 0 1\"] \
               1. bxa8=Q+ (1. Nbd2 --) N@d8 2. O-O Ke7 3. P@d6+ *";
    let game: Game = pgn.parse().unwrap();
    for (moves, pieces, expected) in [
        ("long", "en", "1.b7xa8=Q+ (1.Nb1-d2 --) N@d8 2.O-O Ke8-e7 3.P@d6+ *"),
        ("uci", "de", "1.b7a8q (1.b1d2 0000) N@d8 2.e1g1 e8e7 3.P@d6 *"),
        ("san", "ru", "1.bxa8=Ф+ (1.Кbd2 --) N@d8 2.O-O Крe7 3.P@d6+ *"),
        ("san", "figurines", "1.bxa8=♕+ (1.♘bd2 --) ♘@d8 2.O-O ♔e7 3.♙@d6+ *"),
    ] {
        let options = WriteOptions::new().compact(true).move_style(moves.parse().unwrap());
        let text = written(&game, &options.piece_style(pieces.parse().unwrap()));
        assert_eq!(text.trim_end().lines().last(), Some(expected));
    }
}

#[test]
fn a_cut_game_keeps_exactly_its_first_plies() {
    for mut rng in cases(100) {
        let (whole, plies): (Game, _) = (random(&mut rng), rng.usize(..12));
        let mut cut = whole.clone();
        cut.keep_plies(plies);
        let moves = |game: &Game, plies| -> Vec<_> {
            let steps = game.walk().unwrap().filter(|step| step.ply() <= plies);
            steps.map(|step| (step.depth(), step.played(), step.node().comments().to_vec())).collect()
        };
        assert_eq!((moves(&cut, usize::MAX), cut.outcome()), (moves(&whole, plies), whole.outcome()));
        survives_writing(&cut, &WriteOptions::new());
    }
}

#[test]
fn lines_fit_and_never_open_like_a_tag_or_an_escape() {
    for mut rng in cases(250) {
        let text = random::<Game>(&mut rng).to_string();
        for line in text.split_once("\n\n").unwrap().1.lines() {
            // A line is longer only for one word, or for words that a bracket holds together.
            let is_unbreakable = !line.trim().contains(' ') || line.contains("[%") || line.contains("] ");
            assert!(line.chars().count() <= 79 || is_unbreakable, "{line}");
            assert!(!line.starts_with(['[', '%']) && !line.ends_with(' '), "{line}");
        }
    }
}

#[test]
fn what_we_write_passes_our_own_check_of_export_format() {
    for mut rng in cases(150) {
        let text = random::<Game>(&mut rng).to_string();
        let findings = Reader::new(text.as_bytes()).next_record().unwrap().unwrap().check_strict();
        // These are about what the game says, which the writer must not change.
        let content = [Code::Roster, Code::BadValue, Code::ResultMismatch];
        findings.iter().for_each(|finding| assert!(content.contains(&finding.code()), "{finding:?} in\n{text}"));
    }
}

/// The complaints about the layout of a game that has the whole roster and then `rest`.
fn layout_complaints(rest: &str) -> Vec<String> {
    let text = Game::new().to_string().replace("\n*\n\n", rest);
    let findings = Reader::new(text.as_bytes()).next_record().unwrap().unwrap().check_strict();
    findings.iter().map(|finding| finding.message().replace("in export format, ", "")).collect()
}

#[test]
fn a_strict_check_holds_white_space_to_the_standard() {
    for (rest, complaint) in [
        ("\n1. e4  e5 *\n\n", "tokens are separated by one space"),
        ("\n1. e4\te5 *\n\n", "tokens are separated by one space or one line feed"),
        ("\n1. e4$1 *\n\n", "a space stands before a NAG"),
        ("\n1. e4 e5\n2. d4 *\n\n", "lines are filled, and `2.` fits on the line before"),
        ("\n1. e4 {é}\n*\n\n", "lines are filled, and `*` fits on the line before"),
        ("\n1. e4\n {a} *\n\n", "a line does not start with a space"),
        ("\n1. e4\n\ne5 *\n\n", "the movetext has no empty line, but one stands before this"),
        ("\n\n1. e4 *\n\n", "one empty line follows the tags"),
        ("\n1. e4 *\n", "one empty line follows a game"),
        ("\n1. e4 * \n\n", "one empty line follows a game"),
        ("\n1. e4 *\n\n\n", "one empty line follows a game"),
        ("[X \"a\tb\"]\n\n*\n\n", "tag `X` breaks the standard: a value has no tab or other control character"),
        ("[X-Y \"a\"]\n\n*\n\n", "tag `X-Y` breaks the standard: a name has only letters, digits and `_`"),
    ] {
        assert_eq!(layout_complaints(rest), [complaint], "{rest:?}");
    }
}

#[test]
fn the_space_between_games_is_judged_alike_on_any_number_of_threads() {
    let game = Game::new().to_string();
    let gaps = ["\n\n", "\n", "\r\n\r\n", "\n\n\n", "\n\n%note\n"];
    let text: String = gaps.iter().cycle().take(30_000).flat_map(|gap| [game.trim_end(), gap]).collect();
    for threads in [1, 3] {
        let reader = Reader::new(std::io::Cursor::new(text.clone()));
        let misjudged = reader.par_fold(threads, |count: &mut u64, entry| {
            if let Entry::Game(record) = entry {
                *count += u64::from(record.check_strict().is_empty() == matches!(record.number() % 5, 2 | 4));
            }
        });
        assert_eq!(misjudged.map(Result::unwrap).sum::<u64>(), 0, "{threads} threads");
    }
}

#[test]
fn a_strict_check_allows_what_the_standard_leaves_open() {
    for rest in [
        "\n1. e4\n{a  b\n\n c$1} 1... e5 ( 1... c5 ) *\n\n",
        "\n1. e4 ;a  b\n1... e5 {} *\n\n",
        "\n1. e4 $1 1... e5 $2 2. d4 $3 d5 *\n\n",
        "%one\t \n%two\n\n1. e4\n%three  \ne5 *\n\n",
        "\n1. e4 *\r\n\r\n",
    ] {
        assert_eq!(layout_complaints(rest), [""; 0], "{rest:?}");
    }
}

#[test]
fn commands_are_never_split() {
    for padding in 0..80 {
        let pgn = format!("1. e4 {{{} and [%clk 0:01:02] [%cal Ge2e4, Rd7d5] more}} *", "x".repeat(padding.min(70)));
        let text = pgn.parse::<Game>().unwrap().to_string();
        assert!(text.contains("[%clk 0:01:02]") && text.contains("[%cal Ge2e4, Rd7d5]"), "{text}");
        assert!(text.lines().all(|line| line.len() <= 79), "{text}");
    }
}

const UNTIDY: &str = r#"[eco "C20"] [WHITE "Ash, \"Mo\" \\"] [Annotator "Elm"] [Date "2024-3-5"]
{An opening remark that is long enough to need wrapping, at any usual width.} 1.e2e4! e5 {solid}
(1...c5 {sharp} 2.Nf3 (2.c3) d6) {back} 2.Qh5?! Nc6 3. {aiming at f7} Bc4 Nf6 4.Qf7 1-0 {mate}"#;

#[test]
fn each_option_changes_one_thing() {
    let game = UNTIDY.parse().unwrap();
    let options = WriteOptions::new();
    let pages =
        [options.clone(), options.clone().width(None).keep_tag_order(true), options.width(Some(40)).compact(true)];
    insta::assert_snapshot!(pages.map(|options| written(&game, &options)).concat());
}

#[test]
fn text_that_pgn_cannot_hold_is_repaired_or_refused() {
    let mut game = Game::new();
    game.set_tag("Event", "two\r\nlines\n").unwrap();
    game.edit().unwrap().comment(" a}b\tc\nd \n \ne [%x]\n\nf ");
    assert_eq!(game.tag("Event"), Some("two lines "));
    assert_eq!(game.movetext().to_string(), "{a)b c d\n\ne [%x] f} *");
    for name in ["", "two words", "Ünï", "a\"b", "-a"] {
        assert_eq!(game.set_tag(name, "x").unwrap_err().code(), Code::BadTag);
    }
}

#[test]
fn rewriting_keeps_escape_lines_after_the_tags() {
    let mut reader = Reader::new("[White \"A\"]\n%one\n[Black \"B\"]\n\n1. e4\n%two\ne5 *".as_bytes());
    let mut out = Vec::new();
    reader.next_record().unwrap().unwrap().rewrite(&WriteOptions::new(), |_| (), &mut out).unwrap();
    assert!(out.ends_with(b"[Result \"*\"]\n%one\n%two\n\n1. e4 e5 *\n\n"), "{}", out.escape_ascii());
}
