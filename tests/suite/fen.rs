//! Positions as FEN.

use notation_core::{EnPassant, FenField, FenRepair, Position};

use crate::properties;
use crate::support::{cases, pick, random};

#[test]
fn an_error_names_its_field() {
    let fen = "4k3/8/8/8/4P3/8/8/R3K3 b Q e3 0 1";
    for (right, wrong, field) in [
        (fen, "", FenField::Placement),
        ("/8/R", "/R", FenField::Placement),
        ("4P3", "4P4", FenField::Placement),
        ("4P3", "4X3", FenField::Placement),
        ("4P3/8", "4P2/18", FenField::Placement),
        ("4P3/8", "4P38", FenField::Placement),
        ("4P3/8", "4P3//", FenField::Placement),
        ("4P3", "/", FenField::Placement),
        ("4P3", "4P~3", FenField::Placement),
        ("4k3", "8/8/8/8/8/8/8/8/4k3", FenField::Placement),
        ("K3 b", "K3b", FenField::Placement),
        ("4k3", "8", FenField::Placement),
        ("4k3", "3kk3", FenField::Placement),
        ("4k3", "P3k3", FenField::Placement),
        ("4k3/8/8", "4k3/8/PPPPPPPP", FenField::Placement),
        ("4k3/8", "4k3/3P1P2", FenField::Placement),
        (" b ", " x ", FenField::SideToMove),
        ("R3K3", "r3K3", FenField::SideToMove),
        (" Q ", " X ", FenField::Castling),
        (" Q ", " QQ ", FenField::Castling),
        ("e3", "e9", FenField::EnPassant),
        ("e3", "d3", FenField::EnPassant),
        (" b ", " w ", FenField::EnPassant),
        (" 0 ", " -3 ", FenField::HalfmoveClock),
        ("0 1", "0 4294967296", FenField::FullmoveNumber),
        ("0 1", "0 x", FenField::FullmoveNumber),
        ("0 1", "0 1 2", FenField::FullmoveNumber),
    ] {
        let error = fen.replace(right, wrong).parse::<Position>().unwrap_err();
        assert_eq!(error.field(), field, "{error}");
        assert!(error.to_string().contains(&field.to_string()));
    }
}

#[test]
fn repairs_are_reported() {
    for (fen, repaired, repair) in [
        ("4k3/8/8/8/8/8/8/4K3 w - -", "w - - 0 1", FenRepair::MissingCounters),
        ("4k3/8/8/8/8/8/8/4K3 w - - 5 0", "w - - 5 1", FenRepair::FullmoveZero),
        ("4k3/8/8/8/8/8/8/4K2R w KQ - 0 1", "w K - 0 1", FenRepair::DroppedCastlingRight('Q')),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1", "w - - 0 1", FenRepair::Unreachable),
    ] {
        let (position, repairs) = Position::from_fen(fen).unwrap();
        assert_eq!((position.to_string().split_once(' ').unwrap().1, repairs), (repaired, vec![repair]));
    }
}

#[test]
fn the_en_passant_square_follows_every_double_push_but_is_no_part_of_the_key() {
    let mut position = Position::new();
    position.play("e4").unwrap();
    let without: Position = position.to_fen(EnPassant::Legal).parse().unwrap();
    assert!(position.to_string().ends_with(" e3 0 1") && without.to_string().ends_with(" - 0 1"));
    assert_ne!(position, without);
    assert_eq!(position.key(), without.key());
}

#[test]
fn chess960_castling_is_read_either_way_and_written_as_x_fen() {
    for (rights, written) in [("HA", "KQ"), ("KQ", "KQ"), ("FA", "FQ")] {
        let position: Position = format!("4k3/8/8/8/8/8/8/RK3R1R w {rights} - 0 1").parse().unwrap();
        assert!(position.is_chess960());
        assert_eq!(position.to_string().split(' ').nth(2), Some(written));
    }
    assert_eq!((Position::chess960(518), Position::chess960(960)), (Some(Position::new()), None));
}

#[test]
fn a_damaged_fen_is_refused_or_playable() {
    for mut rng in cases(150) {
        let mut fen = random::<Position>(&mut rng).to_string().into_bytes();
        let index = rng.usize(..fen.len());
        fen[index] = *pick(&mut rng, b"KQRBNPkqrbnp12wahAH-/ ");
        properties::fen_is_sound(str::from_utf8(&fen).unwrap(), rng.bool());
    }
}

#[test]
fn a_damaged_move_is_refused_or_legal() {
    for mut rng in cases(100) {
        let position: Position = random(&mut rng);
        for legal in position.legal_moves() {
            let mut text = position.san(legal).unwrap().to_string();
            text.insert(rng.usize(..=text.len()), *pick(&mut rng, &['x', 'N', 'a', 'e', '1', '4', '-', ':', '@', '♕']));
            properties::san_is_sound(&text, &position);
        }
    }
}
