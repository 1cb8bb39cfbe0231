//! Agreement with `shakmaty` and `pgn-reader`, which share no code with us.

use std::collections::HashMap;
use std::ops::ControlFlow;

use fastrand::Rng;
use notation_core::{EnPassant, Ending, Game, Position, San, Square};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use crate::support::{cases, pick};

/// Plays a random game on both boards, and visits each position. Every other game is Chess960.
fn play_out(rng: &mut Rng, mut visit: impl FnMut(&Position, &Chess, &mut Rng)) -> Game {
    let mut ours = if rng.bool() { Position::chess960(rng.u32(..960)).unwrap() } else { Position::new() };
    let mode = CastlingMode::from_chess960(ours.is_chess960());
    let mut theirs: Chess = ours.to_string().parse::<Fen>().unwrap().into_position(mode).unwrap();
    let mut game = Game::from_position(&ours);
    for _ in 0..rng.usize(..300) {
        visit(&ours, &theirs, rng);
        let legal = theirs.legal_moves();
        // Left to chance, kings and rooks would move before they could castle.
        let rare = legal.iter().find(|legal| legal.is_castle() || legal.is_en_passant()).filter(|_| rng.bool());
        let Some(&chosen) = rare.or_else(|| rng.choice(&legal)) else { break };
        let (uci, before) = (chosen.to_uci(mode).to_string(), ours.clone());
        let san = SanPlus::from_move_and_play_unchecked(&mut theirs, chosen).to_string();
        let played = ours.play(&san).unwrap();
        assert_eq!(before.san(played).unwrap().to_string(), san, "{before}");
        assert_eq!(before.uci(played).to_string(), uci, "{before}");
        assert_eq!(game.play(&uci).unwrap(), played, "{before}");
    }
    game
}

#[test]
fn random_games_agree_on_san_uci_and_fen() {
    for mut rng in cases(60) {
        play_out(&mut rng, |ours, theirs, _| {
            for (option, mode) in [(EnPassant::Always, EnPassantMode::Always), (EnPassant::Legal, EnPassantMode::Legal)]
            {
                assert_eq!(ours.to_fen(option), Fen::from_position(theirs, mode).to_string());
            }
            assert_eq!(&ours.to_string().parse::<Position>().unwrap(), ours);
            assert_eq!(ours.legal_moves().len(), theirs.legal_moves().len(), "{ours}");
            let endings = [
                (Ending::Checkmate, theirs.is_checkmate()),
                (Ending::Stalemate, theirs.is_stalemate()),
                (Ending::InsufficientMaterial, theirs.is_insufficient_material()),
            ];
            assert_eq!(ours.ending(), endings.iter().find(|(_, is)| *is).map(|&(ending, _)| ending), "{ours}");
        });
    }
}

/// The legal moves, in UCI, that each spelling fits. The capture mark is forgiven, so both forms fit.
fn spellings(theirs: &Chess) -> HashMap<String, Vec<String>> {
    let mut fitting = HashMap::<_, Vec<_>>::new();
    for legal in theirs.legal_moves().iter().filter(|legal| !legal.is_castle()) {
        let (from, to) = (legal.from().unwrap(), legal.to());
        let letter = legal.role().upper_char().to_string().replace('P', "");
        let promotion = legal.promotion().map_or(String::new(), |role| format!("={}", role.upper_char()));
        let mut origins = vec![from.file().to_string()];
        if !letter.is_empty() {
            origins.extend([String::new(), from.rank().to_string(), from.to_string()]);
        } else if !legal.is_capture() {
            origins.push(String::new());
        }
        for (origin, mark) in origins.iter().flat_map(|origin| [(origin, ""), (origin, "x")]) {
            let uci = legal.to_uci(CastlingMode::Chess960).to_string();
            fitting.entry(format!("{letter}{origin}{mark}{to}{promotion}")).or_default().push(uci);
        }
    }
    fitting
}

#[test]
fn a_move_is_accepted_when_exactly_one_legal_move_fits() {
    for mut rng in cases(20) {
        play_out(&mut rng, |ours, theirs, rng| {
            let fitting = spellings(theirs);
            let guesses = (0..100).map(|_| {
                let letter = pick(rng, &["", "", "N", "B", "R", "Q", "K"]);
                let origin = pick(rng, &["", "", "", "", "a", "c", "e", "h", "1", "4", "8"]);
                let (mark, to) = (pick(rng, &["", "x"]), Square::from_index(rng.usize(..64)).unwrap());
                format!("{letter}{origin}{mark}{to}{}", pick(rng, &["", "", "", "=Q", "=K"]))
            });
            for text in guesses.chain(fitting.keys().cloned()) {
                let Ok(san) = text.parse::<San>() else { continue };
                let found = ours.resolve_san(san).ok().map(|legal| ours.uci(legal).to_string());
                let expected = fitting.get(&text).filter(|moves| moves.len() == 1).map(|moves| &moves[0]);
                assert_eq!(found.as_ref(), expected, "{text} in {ours}");
            }
            for (text, side) in
                [("O-O", shakmaty::CastlingSide::KingSide), ("O-O-O", shakmaty::CastlingSide::QueenSide)]
            {
                assert_eq!(ours.clone().play(text).is_ok(), !theirs.castling_moves(side).is_empty(), "{ours}");
            }
        });
    }
}

struct MainLineOfPeer;

impl pgn_reader::Visitor for MainLineOfPeer {
    type Tags = ();
    type Movetext = Vec<String>;
    type Output = Vec<String>;

    fn begin_tags(&mut self) -> ControlFlow<Vec<String>> {
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Vec<String>, Vec<String>> {
        ControlFlow::Continue(Vec::new())
    }

    fn san(&mut self, moves: &mut Vec<String>, san: SanPlus) -> ControlFlow<Vec<String>> {
        moves.push(san.to_string());
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, moves: Vec<String>) -> Vec<String> {
        moves
    }
}

#[test]
fn the_peer_reads_the_main_line_that_we_write() {
    for mut rng in cases(100) {
        let game: Game = crate::support::random(&mut rng);
        let text = game.to_string();
        let mut peer = pgn_reader::Reader::build(text.as_bytes()).set_supported_tag_line_length(4096).finish();
        let ours: Vec<_> = game.main_line().unwrap().map(|step| step.node().san().to_string()).collect();
        assert_eq!(peer.read_game(&mut MainLineOfPeer).unwrap(), Some(ours), "{text}");
    }
}
