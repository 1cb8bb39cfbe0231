//! Taking back, repetitions and the drawing rules.

use notation_core::{DrawClaim, Ending, Game, History, MainLine, Move, Outcome, Position, Reader, Variant};

use crate::support::{cases, pick};

pub fn replayed(game: &Game) -> MainLine {
    let (text, mut line) = (game.to_string(), MainLine::new().replay(true));
    line.read(&Reader::new(text.as_bytes()).next_record().unwrap().unwrap()).unwrap();
    line
}

fn played(fen: &str, moves: &str) -> History {
    let mut history = History::new(fen.parse().unwrap());
    for text in moves.split_whitespace() {
        history.play(text).unwrap();
    }
    history
}

#[test]
fn repetitions_agree_with_counting_every_earlier_position() {
    let mut claims = 0;
    for mut rng in cases(60) {
        let start = Position::start_of(*pick(&mut rng, Variant::ALL));
        let (mut history, mut game) = (History::new(start.clone()), Game::from_position(&start));
        let (mut positions, mut counts) = (vec![start], Vec::new());
        for _ in 0..rng.usize(..60) {
            let legal = history.position().legal_moves();
            let own_last = history.moves().iter().rev().nth(1).filter(|_| rng.u8(..8) > 0);
            let undoes =
                |legal: &&Move| own_last.is_some_and(|last| (last.to(), last.from()) == (legal.from(), legal.to()));
            let Some(&chosen) = legal.iter().find(undoes).or_else(|| rng.choice(&legal)) else { break };
            game.play(&history.position().uci(chosen).to_string()).unwrap();
            history.play_move(chosen).unwrap();
            positions.push(history.position().clone());
            counts.push(positions.iter().filter(|earlier| earlier.key() == history.position().key()).count() as u32);
            assert_eq!(Some(&history.repetitions()), counts.last(), "{game}");
        }
        let line = replayed(&game);
        assert_eq!(line.repetitions().collect::<Vec<_>>(), counts, "{game}");
        assert_eq!(line.draw_claim(), history.draw_claim(), "{game}");
        assert_eq!(game.history().unwrap(), history);
        claims += usize::from(line.draw_claim().is_some());
        while let Some(position) = positions.pop() {
            assert_eq!(history.position(), &position);
            assert_eq!(history.take_back().is_some(), !positions.is_empty());
        }
    }
    assert!(claims > 5);
}

#[test]
fn a_lost_right_makes_another_position() {
    let shuffle = "Rh2 Kd8 Rh1 Ke8 ".repeat(2);
    assert_eq!(played("4k3/8/8/8/8/8/8/4K2R w K - 0 1", &shuffle).repetitions(), 2);
    assert_eq!(played("4k3/8/8/8/8/8/8/4K2R w - - 0 1", &shuffle).repetitions(), 3);
    let shuffle = format!("e4 {}", "Kd8 Kd1 Ke8 Ke1 ".repeat(2));
    assert_eq!(played("4k3/8/8/8/3p4/8/4P3/4K3 w - - 0 1", &shuffle).repetitions(), 2);
    assert_eq!(played("4k3/8/8/8/p7/8/4P3/4K3 w - - 0 1", &shuffle).repetitions(), 3);
}

#[test]
fn fifty_moves_may_be_claimed_and_seventy_five_end_the_game() {
    for (board, clock, text, claim, ending, outcome) in [
        ("R7", 98, "Ra2", None, None, Outcome::Unknown),
        ("R7", 99, "Ra2", Some(DrawClaim::FiftyMoves), None, Outcome::Unknown),
        ("R7", 148, "Ra2", Some(DrawClaim::FiftyMoves), None, Outcome::Unknown),
        ("R7", 149, "Ra2", Some(DrawClaim::FiftyMoves), Some(Ending::SeventyFiveMoves), Outcome::Draw),
        ("R7", 149, "Ra8", None, Some(Ending::Checkmate), Outcome::WhiteWins),
        ("R7/", 149, "Ra2", None, None, Outcome::Unknown),
    ] {
        let history = played(&format!("4k3/8/4K3/8/8/8/8/{board} w - - {clock} 90"), text);
        assert_eq!((history.draw_claim(), history.ending(), history.outcome()), (claim, ending, outcome), "{clock}");
    }
}

#[test]
fn captures_and_drops_can_repeat_a_position_of_crazyhouse() {
    let start: Position = "4k3/8/8/8/8/8/8/4K3/Nn w - - 0 1".parse().unwrap();
    let mut game = Game::from_position(&start);
    for text in "N@d8 Kxd8 Kd1 N@e1 Kxe1 Ke8 ".repeat(2).split_whitespace() {
        game.play(text).unwrap();
    }
    assert_eq!(game.history().unwrap().repetitions(), 3);
    assert_eq!(replayed(&game).draw_claim(), Some(DrawClaim::Repetition));
}

#[test]
fn no_draw_is_claimed_after_mate_or_stalemate() {
    for (text, claim) in [("Qb8", None), ("Qf7", None), ("Qb6", Some(DrawClaim::FiftyMoves))] {
        let mut history = History::new("7k/8/6K1/8/8/1Q6/8/8 w - - 99 80".parse().unwrap());
        history.play(text).unwrap();
        assert_eq!(history.draw_claim(), claim, "{text}");
    }
}
