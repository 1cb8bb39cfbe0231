//! One line of EPD.

use notation_core::{Code, Epd, Game, Position};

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
    assert!(epd.remove("variant").is_err());
}

#[test]
fn a_broken_line_says_why() {
    for (written, code, message) in [
        (" [0.5]", Code::BadOperation, "`[0.5]` is no operation"),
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
    let words =
        ["\"", "\\", ";", " ", " ", " ", "bm", "id", "c4", "c0", "hmvc", "variant", "7", "+", "Ra8", "é", ",", "\0"];
    for mut rng in cases(3000) {
        let operations: String = (0..rng.usize(..14)).map(|_| *pick(&mut rng, &words)).collect();
        epd_is_sound(&format!("{ROOK} {operations}"));
    }
}
