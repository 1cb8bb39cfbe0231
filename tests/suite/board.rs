//! Bitboards, attacks, setting up and Polyglot keys.

use notation_core::{Bitboard, Board, Color, FenField, Game, Piece, Position, Role, Setup, Square};
use shakmaty::fen::Fen;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use crate::support::{cases, random};

fn peer(position: &Position) -> Chess {
    position.to_string().parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

#[test]
fn set_operations_agree_with_lists_of_squares() {
    for mut rng in cases(200) {
        let (a, b) = (Bitboard::from_bits(rng.u64(..)), Bitboard::from_bits(rng.u64(..) & rng.u64(..) & rng.u64(..)));
        let those = |test: &dyn Fn(Square) -> bool| Square::all().filter(|&square| test(square)).collect::<Bitboard>();
        assert_eq!(a - b, those(&|square| a.contains(square) && !b.contains(square)));
        assert_eq!(!(a ^ b), those(&|square| a.contains(square) == b.contains(square)));
        assert_eq!((b.first(), b.last(), b.len()), (b.iter().min(), b.iter().max(), b.iter().count()));
        assert!(a.iter().rev().eq(a.iter().collect::<Vec<_>>().into_iter().rev()));
    }
    assert_eq!((Bitboard::EMPTY.first(), Bitboard::EMPTY.last()), (None, None));
    assert!(Bitboard::from(Square::A8).to_string().starts_with("1 . . . . . . .\n. ."));
}

#[test]
fn the_squares_between_any_two_agree_with_the_peer() {
    let theirs = |square: Square| shakmaty::Square::new(square.index() as u32);
    for (a, b) in Square::all().flat_map(|a| Square::all().map(move |b| (a, b))) {
        assert_eq!(Bitboard::between(a, b).bits(), shakmaty::attacks::between(theirs(a), theirs(b)).0, "{a} {b}");
    }
}

#[test]
fn attacks_checks_pins_and_material_agree_with_the_peer() {
    for mut rng in cases(150) {
        let ours: Position = random(&mut rng);
        let (theirs, board) = (peer(&ours), ours.board());
        assert_eq!(ours.checkers().bits(), theirs.checkers().0);
        for (color, their_color) in Color::ALL.into_iter().zip([shakmaty::Color::White, shakmaty::Color::Black]) {
            for (square, their_square) in Square::all().zip(shakmaty::Square::ALL) {
                let attackers = theirs.board().attacks_to(their_square, their_color, theirs.board().occupied());
                assert_eq!(board.attackers(square, color).bits(), attackers.0);
                assert_eq!(board.attacks_from(square).bits(), theirs.board().attacks_from(their_square).0);
            }
            let king = board.king(color).unwrap();
            let shields = (board.by_color(color) - king).iter().filter(|&square| {
                let mut without = board.clone();
                without.remove(square);
                without.attackers(king, !color) != board.attackers(king, !color)
            });
            assert_eq!(board.pinned(color), shields.collect(), "{ours}");
            assert_eq!(ours.has_insufficient_material(color), theirs.has_insufficient_material(their_color), "{ours}");
        }
    }
}

#[test]
fn a_mirrored_position_has_the_mirrored_moves() {
    for mut rng in cases(100) {
        let position: Position = random(&mut rng);
        let mirrored = position.mirrored();
        assert_eq!(mirrored.mirrored(), position);
        assert_eq!(mirrored.perft(2), position.perft(2), "{position}");
        assert_eq!(mirrored.to_string().parse(), Ok(mirrored));
    }
}

#[test]
fn a_move_of_another_position_is_legal_only_if_it_is_listed() {
    for mut rng in cases(100) {
        let game: Game = random(&mut rng);
        let steps: Vec<_> = game.main_line().unwrap().collect();
        for (earlier, later) in steps.iter().zip(steps.iter().skip(2)).step_by(5) {
            let legal = later.before().legal_moves();
            for candidate in earlier.before().legal_moves().into_iter().chain(earlier.after().legal_moves()) {
                assert_eq!(later.before().is_legal(candidate), legal.contains(&candidate), "{candidate:?}");
            }
        }
    }
}

#[test]
fn a_board_needs_no_kings_but_a_position_does() {
    let board: Board = "P7/8/8/8/8/8/8/kk6".parse().unwrap();
    assert_eq!((board.king(Color::White), board.king(Color::Black)), (None, None));
    assert_eq!(board.to_string(), "P7/8/8/8/8/8/8/kk6");
    assert_eq!(Setup::new(board).build().unwrap_err().field(), FenField::Placement);
    for wrong in ["", "8/8/8/8/8/8/8", "8/8/8/8/8/8/8/8/", "8/8/8/8/8/8/8/Q~7", "8/8/8/8/8/8/8/8 w", "9/8/8/8/8/8/8/8"]
    {
        assert!(wrong.parse::<Board>().is_err(), "{wrong}");
    }
}

#[test]
fn a_setup_names_the_part_that_is_wrong() {
    let (start, pawn) = (|| Setup::new(Board::new()), Piece::new(Color::White, Role::Pawn));
    for (setup, field) in [
        (start().piece(Square::E1, None), FenField::Placement),
        (start().piece(Square::A1, pawn), FenField::Placement),
        (start().piece(Square::D7, pawn), FenField::SideToMove),
    ] {
        assert_eq!(setup.clone().build().map_err(|error| error.field()), Err(field), "{setup:?}");
    }
}

/// The keys are the test data in the description of the Polyglot book format.
#[test]
fn the_polyglot_formats_own_keys_agree() {
    for (moves, expected) in [
        ("", 0x463b_9618_1691_fc9c),
        ("e2e4", 0x823c_9b50_fd11_4196),
        ("e2e4 d7d5", 0x0756_b944_61c5_0fb0),
        ("e2e4 d7d5 e4e5", 0x662f_afb9_65db_29d4),
        ("e2e4 d7d5 e4e5 f7f5", 0x22a4_8b5a_8e47_ff78),
        ("e2e4 d7d5 e4e5 f7f5 e1e2", 0x652a_607c_a3f2_42c1),
        ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fd_d303_c946_bdd9),
        ("a2a4 b7b5 h2h4 b5b4 c2c4", 0x3c81_23ea_7b06_7637),
        ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f_9b82_9b27_9560_u64),
    ] {
        let mut position = Position::new();
        let key = moves.split_whitespace().fold(position.polyglot_key(), |key, uci| {
            position.play_move_with_key(position.resolve_uci(uci.parse().unwrap()).unwrap(), key).unwrap()
        });
        assert_eq!((position.polyglot_key(), key), (expected, expected), "{moves}");
    }
}

#[test]
fn polyglot_keys_agree_with_the_peer_move_by_move() {
    for mut rng in cases(60) {
        let game: Game = random(&mut rng);
        let line = crate::history::replayed(&game);
        let positions = line.start().cloned().into_iter().chain(line.positions());
        let theirs = positions.map(|position| peer(&position).zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0);
        assert!(line.polyglot_keys().eq(theirs), "{game}");
    }
}

#[test]
fn a_glyph_after_a_move_is_accepted_and_a_game_keeps_it() {
    assert_eq!(Position::new().play("e4!"), Position::new().play("e4"));
    assert!(Position::new().play("e4!!!").is_err() && Position::new().play("!").is_err());
    let mut game = Game::new();
    for text in ["f3?", "e7e5", "g4??", "Qh4#!"] {
        game.play(text).unwrap();
    }
    assert_eq!(game.movetext().to_string(), "1. f3 $2 e5 2. g4 $4 Qh4# $1 *");
}
