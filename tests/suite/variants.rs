//! Lichess's seven variants.

use std::fs;

use notation_core::collection::Merger;
use notation_core::search::Search;
use notation_core::{
    Board, Code, Color, EnPassant, Ending, Game, Piece, Position, ReadOptions, Reader, Role, Square, Variant,
};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::variant::{Variant as PeerVariant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position as _};

use crate::properties;
use crate::support::{cases, check, pick};

const VARIANTS: [(Variant, PeerVariant); 7] = [
    (Variant::Crazyhouse, PeerVariant::Crazyhouse),
    (Variant::Atomic, PeerVariant::Atomic),
    (Variant::Antichess, PeerVariant::Antichess),
    (Variant::Horde, PeerVariant::Horde),
    (Variant::KingOfTheHill, PeerVariant::KingOfTheHill),
    (Variant::RacingKings, PeerVariant::RacingKings),
    (Variant::ThreeCheck, PeerVariant::ThreeCheck),
];

fn position(variant: Variant, fen: &str) -> Position {
    Position::from_variant_fen(fen, variant).unwrap_or_else(|error| panic!("{fen}: {error}")).0
}

fn game(variant: Variant, movetext: &str) -> String {
    format!("[Variant \"{variant}\"]\n\n{movetext}")
}

fn assert_same(ours: &Position, theirs: &VariantPosition) {
    let fen = Fen::from_position(theirs, EnPassantMode::Legal).to_string();
    assert_eq!(position(ours.variant(), &fen).to_string(), ours.to_fen(EnPassant::Legal));
    let mut our_moves: Vec<_> = ours.legal_moves().iter().map(|&legal| ours.uci(legal).to_string()).collect();
    let mut their_moves: Vec<_> =
        theirs.legal_moves().iter().map(|legal| legal.to_uci(CastlingMode::Standard).to_string()).collect();
    our_moves.sort();
    their_moves.sort();
    assert_eq!(our_moves, their_moves, "{ours}");
    assert_eq!(ours.checkers().bits(), theirs.checkers().0, "{ours}");
    assert_eq!(ours.ending() == Some(Ending::VariantEnd), theirs.is_variant_end(), "{ours}");
    let winner = theirs.outcome().winner().map(|winner| winner.fold_wb(Color::White, Color::Black));
    assert_eq!(ours.winner(), winner, "{ours}");
    for (color, their_color) in Color::ALL.into_iter().zip([shakmaty::Color::White, shakmaty::Color::Black]) {
        assert_eq!(
            ours.has_insufficient_material(color),
            theirs.has_insufficient_material(their_color),
            "{color} in {ours}"
        );
    }
}

#[test]
fn random_games_agree_with_the_peer_and_survive_writing() {
    for (variant, peer) in VARIANTS {
        for mut rng in cases(10) {
            let (mut ours, mut theirs) = (Position::start_of(variant), VariantPosition::new(peer));
            let mut game = Game::from_position(&ours);
            for _ in 0..250 {
                assert_same(&ours, &theirs);
                let legal = theirs.legal_moves();
                let rare =
                    legal.iter().find(|legal| legal.is_castle() || legal.is_en_passant() || legal.is_promotion());
                let Some(&chosen) = rare.filter(|_| rng.bool()).or_else(|| rng.choice(&legal)) else { break };
                let san = SanPlus::from_move_and_play_unchecked(&mut theirs, chosen).to_string();
                let before = ours.clone();
                let played = ours.play(&san).unwrap();
                assert_eq!(before.san(played).unwrap().to_string().trim_start_matches('P'), san, "{before}");
                assert_eq!(game.play(&chosen.to_uci(CastlingMode::Standard).to_string()).unwrap(), played);
            }
            assert_eq!(game.variant(), Some(variant));
            assert_eq!(game.to_string().parse::<Game>().unwrap().final_position(), Some(ours.clone()));
            assert_eq!(Game::from_position(&ours).to_string().parse::<Game>().unwrap().start_position(), Some(&ours));
            properties::reads_soundly(game.to_string().as_bytes(), &ReadOptions::new(), 64);
        }
    }
}

#[test]
fn counts_agree_with_the_peer_where_each_rule_applies() {
    for (index, fen, count) in [
        (0, "r3k3/1P6/8/8/8/8/6q~1/4K2R/Pn w Kq - 0 1", 145305),
        (1, "r3k2r/5p2/2n5/3pP3/8/5Q2/6b1/R3K2R w KQkq d6 0 1", 68331),
        (1, "8/8/8/3k4/3K3r/8/8/7Q w - - 0 1", 6250),
        (2, "1n6/P7/8/8/3p4/8/4P2p/k5K1 w - - 0 1", 357),
        (3, "4k3/8/8/8/1p6/8/7P/P1P5 w - - 0 1", 212),
        (4, "8/8/2k5/8/8/4K3/8/7r w - - 0 1", 809),
        (5, "8/1k4K1/8/8/8/8/n7/7R w - - 0 1", 2617),
        (6, "4k3/8/8/8/8/8/r7/4K2R w K - 0 1 +2+1", 2695),
    ] {
        let (variant, peer) = VARIANTS[index];
        let setup = fen.parse::<Fen>().unwrap().into_setup();
        let theirs = VariantPosition::from_setup(peer, setup, CastlingMode::Standard).unwrap();
        let ours = position(variant, fen);
        assert_eq!((ours.perft(3), shakmaty::perft(&theirs, 3)), (count, count), "{fen}");
    }
}

/// Checks the lists in `../shared/perft-variants`: `epd FEN`, then `perft DEPTH COUNT`.
#[test]
#[ignore = "needs ../shared/perft-variants; .ci/run runs it where that exists"]
fn listed_counts_agree() {
    let most = if cfg!(debug_assertions) { 100_000 } else { u64::MAX };
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/perft-variants");
    let (files, mut checked) = (fs::read_dir(folder).expect("../shared/perft-variants"), 0);
    for path in files.map(|file| file.unwrap().path()) {
        let variant = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
        let mut start = Position::start_of(variant);
        for line in fs::read_to_string(path).unwrap().lines() {
            match line.split_once(' ') {
                Some(("epd", fen)) => start = position(variant, fen),
                Some(("perft", numbers)) => {
                    let (depth, count) = numbers.split_once(' ').unwrap();
                    let (depth, count): (u8, u64) = (depth.parse().unwrap(), count.parse().unwrap());
                    assert!(count > most || start.perft(depth) == count, "{variant} {start} to depth {depth}");
                    checked += 1;
                }
                _ => {}
            }
        }
    }
    assert!(checked > 0);
}

#[test]
fn a_damaged_fen_is_refused_or_playable() {
    for mut rng in cases(300) {
        let variant = *pick(&mut rng, Variant::ALL);
        let mut position = Position::start_of(variant);
        for _ in 0..rng.usize(..80) {
            let Some(legal) = rng.choice(position.legal_moves()) else { break };
            position.play_move(legal).unwrap();
        }
        let mut fen = position.to_string().into_bytes();
        let (index, byte) = (rng.usize(..fen.len()), *pick(&mut rng, b"KQRBNPkqrbnp1234wahAH-/ ~+[]"));
        if rng.bool() {
            fen[index] = byte
        } else {
            fen.insert(index, byte)
        }
        properties::variant_fen_is_sound(str::from_utf8(&fen).unwrap(), variant);
    }
}

#[test]
fn each_way_to_write_pockets_and_checks_is_read() {
    for (variant, read, written) in [
        (Variant::Crazyhouse, "4K3[nQP] w - - 0 1", "4K3/PQn w - - 0 1"),
        (Variant::Crazyhouse, "4K3[-] w - - 0 1", "4K3/ w - - 0 1"),
        (Variant::Crazyhouse, "Q~3K3[] w - - 0 1", "Q~3K3/ w - - 0 1"),
        (Variant::ThreeCheck, "4K3 w - - 2+3 5 9", "4K3 w - - 5 9 +1+0"),
        (Variant::ThreeCheck, "4K3 w - - 5 9 +0+2", "4K3 w - - 5 9 +0+2"),
    ] {
        let [read, written] = [read, written].map(|end| format!("4k3/8/8/8/8/8/8/{end}"));
        assert_eq!(position(variant, &read).to_string(), written);
        assert_eq!(read.parse(), Ok(position(variant, &read)));
        assert!(Position::from_fen(&read).is_err(), "{read} is no standard FEN");
    }
    for wrong in ["4K3/K w - - 0 1", "4K3/X w - - 0 1", "4K~3/ w - - 0 1", "4K3 w - - 0 1 +4+0", "4K3 w - - 4+3 0 1"] {
        assert!(format!("4k3/8/8/8/8/8/8/{wrong}").parse::<Position>().is_err(), "{wrong}");
    }
}

#[test]
fn the_names_of_lichess_fics_and_cutechess_are_known() {
    for &variant in Variant::ALL {
        assert_eq!(variant.name().parse(), Ok(variant));
    }
    let names = ["crazyhouse", "atomic", "suicide", "horde", "kingofthehill", "racingkings", "3check"];
    assert_eq!(names.map(|name| name.parse::<Variant>().unwrap()), VARIANTS.map(|(variant, _)| variant));
    assert!(["bughouse", "losers", "5check"].iter().all(|name| name.parse::<Variant>().is_err()));
}

#[test]
fn an_illegal_move_is_an_error_that_is_explained() {
    for (variant, moves, reason) in [
        (Variant::Crazyhouse, "1. N@f3", "no such piece is in the pocket"),
        (Variant::Atomic, "1. e3 Nf6 2. a3 Ne4 3. a4 Nc3 4. a5 Ne2 5. Qxe2", "blows up its own king"),
        (Variant::Antichess, "1. e4 d5 2. e5", "a capture is possible"),
        (Variant::RacingKings, "1. Nc3", "no check may be given"),
        (Variant::KingOfTheHill, "1. e3 a6 2. Ke2 a5 3. Kd3 a4 4. Kd4 a3", "already over"),
    ] {
        let text = game(variant, &format!("{moves} *"));
        let mut reader = Reader::new(text.as_bytes());
        let record = reader.next_record().unwrap().unwrap();
        let error = record.to_game().unwrap_err();
        assert!(error.code() == Code::IllegalMove && error.message().contains(reason), "{error:?}");
        assert_eq!(record.check().iter().filter(|finding| finding.code() == Code::IllegalMove).count(), 1);
        properties::reads_soundly(text.as_bytes(), &ReadOptions::new(), 64);
    }
}

#[test]
fn the_result_is_held_to_the_variants_rules() {
    let blocked = "[FEN \"8/8/8/p7/P7/8/7p/7n w - - 0 1\"]\n[SetUp \"1\"]\n";
    check(
        &ReadOptions::new(),
        [
            (game(Variant::Atomic, "1. Nf3 a6 2. Ne5 a5 3. Nxf7# 1-0"), "1. Nf3 a6 2. Ne5 a5 3. Nxf7# 1-0"),
            (
                game(Variant::Atomic, "1. Nf3 a6 2. Ne5 a5 3. Nxf7# 0-1"),
                "1. Nf3 a6 2. Ne5 a5 3. Nxf7# 0-1 <result-mismatch>",
            ),
            (format!("{blocked}[Variant \"Antichess\"]\n\n1-0"), "1-0"),
            (format!("{blocked}[Variant \"Antichess\"]\n\n1/2-1/2"), "1/2-1/2 <result-mismatch>"),
            (format!("{blocked}[Variant \"suicide\"]\n\n1/2-1/2"), "1/2-1/2"),
        ],
    );
}

#[test]
fn a_variant_is_refused_for_a_game_whose_moves_it_forbids() {
    let mut game: Game = "1. e4 d5 2. e5 *".parse().unwrap();
    assert!(game.set_tag("Variant", "Antichess").is_err());
    game.set_tag("Variant", "Atomic").unwrap();
    assert_eq!(game.final_position().map(|end| end.variant()), Some(Variant::Atomic));
}

#[test]
fn a_search_follows_pieces_that_return() {
    let text = game(Variant::Crazyhouse, "1. e4 d5 2. exd5 Qxd5 3. P@e2 Qd8 4. Nf3 P@d7 *");
    let end = text.parse::<Game>().unwrap().final_position().unwrap();
    let as_standard = format!("{} w KQkq - 0 5", end.board()).parse().unwrap();
    let finds =
        |search: Search, text: &str| search.matches(&Reader::new(text.as_bytes()).next_record().unwrap().unwrap());
    assert!(finds(Search::new().position(&end), &text).unwrap());
    assert!(finds(Search::new().position(&as_standard), &text).unwrap());
    assert!(!finds(Search::new().position(&Position::start_of(Variant::Atomic)), &text).unwrap());
    assert!(finds(Search::new().line("1. e3").unwrap(), &game(Variant::Antichess, "1. e3 *")).unwrap());
}

#[test]
fn each_variant_has_its_own_tree_and_no_game_is_lost() {
    let mut merger = Merger::new();
    for (variant, movetext) in
        [(Variant::Atomic, "1. e4 *"), (Variant::Standard, "1. c4 *"), (Variant::Atomic, "1. d4 *")]
    {
        merger.add(&game(variant, movetext).parse().unwrap()).unwrap();
    }
    let trees: Vec<_> = merger.finish(drop).unwrap().iter().map(|tree| tree.movetext().to_string()).collect();
    assert_eq!(trees, ["1. e4 (1. d4) *", "1. c4 *"]);
}

#[test]
fn a_structs_positions_keep_the_variant_of_their_game() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Positions {
        fen: Position,
        uci_moves: Vec<notation_core::Uci>,
        fens: Vec<Position>,
        final_fen: Position,
    }
    for ((variant, _), mut rng) in VARIANTS.into_iter().zip(cases(7)) {
        let fen = Position::start_of(variant).to_string().replace(" 0 1", " 0 2");
        let (start, _) = Position::from_variant_fen(&fen, variant).unwrap();
        let (mut game, mut end) = (Game::from_position(&start), start.clone());
        while let Some(legal) = rng.choice(end.legal_moves()).filter(|_| end.fullmove_number() < 60) {
            game.play(&end.uci(legal).to_string()).unwrap();
            end.play_move(legal).unwrap();
        }
        let read: Positions = notation_serde::from_str(&game.to_string()).unwrap();
        assert_eq!((&read.fen, read.fens.last(), &read.final_fen), (&start, Some(&end), &end));
        assert_eq!(notation_serde::to_string(&read).unwrap(), game.to_string());
    }
}

#[test]
fn castling_leaves_no_mark_of_promotion_behind() {
    let mut position = position(Variant::Crazyhouse, "4k3/8/8/8/8/8/8/R~3K3/ w Q - 0 1");
    position.play("O-O-O").unwrap();
    assert!(position.promoted().is_empty());
}

#[test]
fn a_repaired_fen_stays_chess960() {
    let game: notation_core::Game = "[FEN \"4k3/8/8/8/8/8/8/RK6 w A - 0 0\"]\n\n1. O-O-O *".parse().unwrap();
    assert_eq!(game.tag("Variant"), Some("Chess960"));
    assert_eq!(game.to_string().parse::<notation_core::Game>().unwrap(), game);
}

#[test]
fn sparse_material_is_judged_as_the_peer_does() {
    let mut compared = 0;
    for mut rng in cases(12_000) {
        let (variant, peer) = VARIANTS[[1, 2, 3, 3, 3, 3][rng.usize(..6)]];
        let kings = match variant {
            Variant::Atomic => "Kk",
            Variant::Horde => "k",
            _ => "",
        };
        let letters = *pick(&mut rng, &[&b"PNBRQ"[..], b"NBB", b"B", b"N"]);
        let mut pieces = kings.as_bytes().to_vec();
        pieces.extend((0..rng.usize(1..4)).map(|_| *pick(&mut rng, letters)));
        pieces.extend((0..rng.usize(..5)).map(|_| pick(&mut rng, letters).to_ascii_lowercase()));
        let mut board = Board::empty();
        for letter in pieces {
            let role = Role::ALL.into_iter().find(|role| role.letter().eq_ignore_ascii_case(&letter.into())).unwrap();
            let color = Color::ALL[usize::from(letter.is_ascii_lowercase())];
            board.set(Square::from_index(rng.usize(8..56)).unwrap(), Piece::new(color, role));
        }
        let fen = format!("{board} {} - - 0 1", pick(&mut rng, &["w", "b"]));
        let theirs =
            VariantPosition::from_setup(peer, fen.parse::<Fen>().unwrap().into_setup(), CastlingMode::Standard);
        if let (Ok((ours, _)), Ok(theirs)) = (Position::from_variant_fen(&fen, variant), theirs)
            && !theirs.is_variant_end()
        {
            let lacks = shakmaty::Color::ALL.map(|color| theirs.has_insufficient_material(color));
            assert_eq!(Color::ALL.map(|color| ours.has_insufficient_material(color)), lacks, "{variant} {fen}");
            compared += 1;
        }
    }
    assert!(compared > 5000, "{compared}");
}

#[test]
fn automatic_draws_are_those_of_lichess() {
    for (variant, board, is_drawn) in [
        (Variant::Atomic, "4k3/8/8/8/8/8/2b5/B3K3", true),
        (Variant::Atomic, "4k3/8/8/8/8/8/7b/B3K3", false),
        (Variant::Atomic, "4k3/8/8/8/8/8/2b5/B1B1K3", false),
        (Variant::Atomic, "4k3/8/8/8/8/8/8/NN2K3", true),
        (Variant::Atomic, "4k3/8/8/p7/P7/8/8/4K3", true),
        (Variant::Atomic, "4k3/8/8/p7/P7/8/8/1B2K3", true),
        (Variant::Atomic, "4k3/8/8/p7/P7/8/8/B3K3", false),
        (Variant::Atomic, "4k3/8/8/pp6/PP6/8/8/4K3", false),
        (Variant::Antichess, "8/8/8/8/8/8/2b5/B7", true),
        (Variant::Antichess, "3b4/8/8/p7/P7/8/8/1B6", true),
        (Variant::Antichess, "2b5/8/8/p7/P7/8/8/B7", false),
        (Variant::Antichess, "n7/8/8/8/8/8/8/N7", false),
        (Variant::Crazyhouse, "4k3/8/8/8/8/8/8/4K3", false),
        (Variant::ThreeCheck, "4k3/8/8/8/8/8/8/4K3", true),
        (Variant::ThreeCheck, "4k3/8/8/8/8/8/8/N3K3", false),
        (Variant::Horde, "8/p7/P7/8/8/8/8/7k", true),
        (Variant::Horde, "8/p7/Pk6/8/8/8/8/8", false),
    ] {
        let ending = position(variant, &format!("{board} b - - 0 1")).ending();
        assert_eq!(ending, is_drawn.then_some(Ending::InsufficientMaterial), "{variant} {board}");
    }
}

#[test]
fn a_pocket_may_have_counts() {
    let fen = |pocket: &str| format!("6k1/8/8/8/8/8/8/6K1[{pocket}] w - - 0 30");
    assert_eq!(position(Variant::Crazyhouse, &fen("N3Pb10p")), position(Variant::Crazyhouse, &fen("NPPPbpppppppppp")));
    let error = Position::from_variant_fen(&fen("N3"), Variant::Crazyhouse).unwrap_err();
    assert!(error.to_string().contains("`3` in the pocket"), "{error}");
}

#[test]
fn chess960_with_an_unknown_start_is_not_played_but_a_stored_tree_opens() {
    let error = "[Variant \"Chess960\"] [FEN \"?\"] 1. e4 *".parse::<Game>().unwrap_err();
    assert!(error.code() == Code::BadFen && error.message().contains("no usual start"), "{error:?}");
    let stored = r#"{"version":1,"tags":{"Variant":"Chess960","FEN":"?"},"moves":[{"san":"e4"}],"result":"*"}"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Game>(stored).unwrap()).unwrap(), stored);
}
