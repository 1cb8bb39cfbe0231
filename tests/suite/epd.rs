//! One line of EPD.

use std::collections::BTreeSet;

use notation_core::{Code, Epd, Game, Position, Reader, Variant};

use crate::properties::epd_is_sound;
use crate::support::{cases, pick, random};

const ROOK: &str = "6k1/5ppp/8/8/8/8/2P5/R3K3 w Q -";

#[test]
fn lines_as_people_save_them_are_written_as_the_standard_has_them() {
    for (written, standard) in [
        ("", ""),
        (" 0 1", ""),
        (" 3", " hmvc 3;"),
        (" 3 20 bm Ra8 dm 1\r\n", " bm Ra8#; dm 1; hmvc 3; fmvn 20;"),
        ("; bm Ra8 + ; id BK.01\0", " bm Ra8#; id \"BK.01\";"),
        (" 0 1;;am e1c1, c2c4;id\t\"a\"", " am O-O-O c4; id \"a\";"),
        (" bm c3 c4 c0 \"two; moves\" ce -12", " bm c3 c4; c0 \"two; moves\"; ce -12;"),
        (" c0 I am sure; noop", " c0 \"I am sure\"; noop;"),
        (r#" c0 "a \"b\" c:\d"; Ae"Engine 15""#, r#" c0 "a \"b\" c:\\d"; Ae "Engine 15";"#),
        (" tcri a@example.org \"Ash; M\";", " tcri a@example.org \"Ash; M\";"),
        (" pv a1a2 h6 c2c4; bm Ra8!; am Qh5", " pv Ra2 h6 c4; bm Ra8!; am Qh5;"),
        (r#" c0 "C:\suites\"; id "\\host\";"#, r#" c0 "C:\suites\"; id "\\host\";"#),
        ("\u{a0}3\u{a0}20\u{a0}bm\u{a0}Ra8;\u{a0}dm 1", " bm Ra8#; dm 1; hmvc 3; fmvn 20;"),
        (" [0.5]", " c0 \"[0.5]\";"),
        (" 3 20,0.5", " c0 \",0.5\"; hmvc 3; fmvn 20;"),
        (" bm #1; 00:00; c0 \"a\"; PV: a1a8 id b", " bm #1; c0 \"a\"; id \"b\"; c1 \"00:00\"; c2 \"PV: a1a8\";"),
        (" 5 6 fmvn 9", " fmvn 9; hmvc 5;"),
    ] {
        let line = format!("{ROOK}{written}");
        assert_eq!(line.parse::<Epd>().unwrap().to_string(), format!("{ROOK}{standard}"));
        epd_is_sound(&line);
    }
}

#[test]
fn a_castling_file_keeps_its_right() {
    let mut epd: Epd = "4k3/8/8/8/8/8/8/RK6 b A -".parse().unwrap();
    assert_eq!(epd.to_string(), "4k3/8/8/8/8/8/8/RK6 b Q - variant \"Chess960\";");
    assert!(epd.set("variant", "Standard").is_err());
}

#[test]
fn a_broken_line_says_why() {
    for (written, code, message) in [
        (" bm Ra8; 6k1/8/8/8/8/8/8/R3K3 w - -", Code::BadOperation, "is a second position"),
        (" id \"open; bm c4", Code::BadOperation, "`\"open; bm c4` has no closing quote"),
        (" FEN x", Code::BadOperation, "`FEN` cannot be an opcode"),
        (" hmvc many", Code::BadFen, "halfmove clock"),
        (" variant Shogi", Code::UnsupportedVariant, "`Shogi`"),
        ("\nmore", Code::GameCount, "more than one line"),
    ] {
        let error = format!("{ROOK}{written}").parse::<Epd>().unwrap_err();
        assert!(error.code() == code && error.message().contains(message), "{error:?}");
    }
}

#[test]
fn any_position_and_value_read_back() {
    let pieces = ["\"", "\\", ";", " ", "bm", "c0", "1", "-2.5", "é", "\t", "x", "\0"];
    for mut rng in cases(300) {
        let position: Position = random::<Game>(&mut rng).final_position().unwrap();
        let mut epd = Epd::new(&position);
        let value: String = (0..rng.usize(..6)).map(|_| *pick(&mut rng, &pieces)).collect();
        let opcode = *pick(&mut rng, &["id", "c3", "ce", "mine"]);
        epd.set(opcode, &value).unwrap();
        let read: Epd = epd.to_string().parse().unwrap();
        assert_eq!((read.position(), read.get(opcode), &read), (&position, Some(value.as_str()), &epd));
        assert_eq!(read.position().legal_moves(), position.legal_moves());
    }
}

#[test]
fn any_operations_that_are_read_are_written_back() {
    let words = [
        "\"", "\\", ";", " ", " ", " ", "bm", "id", "c4", "c0", "hmvc", "variant", "7", "+", "Ra8", "é", ",", "\0",
        "\u{a0}",
    ];
    for mut rng in cases(3000) {
        let operations: String = (0..rng.usize(..14)).map(|_| *pick(&mut rng, &words)).collect();
        epd_is_sound(&format!("{ROOK} {operations}"));
    }
}

#[test]
fn a_pocket_or_a_count_of_checks_shows_the_variant() {
    for (line, variant) in [
        ("4k3/8/8/8/8/8/8/4K3[Pp] w - - 0 3", Variant::Crazyhouse),
        ("4k3/8/8/8/8/8/8/4K3/Pp w - - bm P@e4;", Variant::Crazyhouse),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1", Variant::ThreeCheck),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +1+0; id \"a\";", Variant::ThreeCheck),
    ] {
        let read = Reader::new(line.as_bytes()).next_record().unwrap().unwrap().to_epd().unwrap();
        assert_eq!((read.position().variant(), &read), (variant, &line.parse().unwrap()));
        epd_is_sound(line);
    }
}

#[test]
fn every_operation_comes_back_from_pgn() {
    let line = format!("{ROOK} D1 16; d1 2; Source \"book\"; bm #1; c0 \"a\"; c0 \"b\"; 00:01; fmvn 9;");
    let pgn = Reader::new(line.as_bytes()).next_record().unwrap().unwrap().to_game().unwrap().to_string();
    let back = Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap().to_epd().unwrap();
    let epd: Epd = line.parse().unwrap();
    let [back, epd] = [&back, &epd].map(|epd| epd.operations().collect::<BTreeSet<_>>());
    assert_eq!((back.len(), back), (8, epd));
}
