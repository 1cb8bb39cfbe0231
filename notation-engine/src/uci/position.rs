//! A position and its moves, as an engine is told them.

use notation_core::{Diagnostic, FenStyle, LoosePosition, Move, Position, Variant};

/// The `position` command, and the position that it leads to. It is an error if a move is illegal.
pub(crate) fn position_command(start: &Position, moves: &[Move]) -> Result<(String, Position), Diagnostic> {
    let (mut root, mut now, mut played) = (start.clone(), start.clone(), String::new());
    for &next in moves {
        played += &format!(" {}", now.uci(next));
        now.play_move(next)?;
        // An engine would take a null move for the end of the list, and search the wrong position.
        if next.is_null() {
            (root, played) = (now.clone(), String::new());
        }
    }
    let root = match !root.is_chess960() && root == Position::start_of(root.variant()) {
        true => "startpos".into(),
        false => {
            let style = FenStyle { has_rook_files: root.is_chess960(), ..FenStyle::default() };
            format!("fen {}", LoosePosition::from(root).to_fen(style))
        }
    };
    Ok((format!("position {root}{}{played}", if played.is_empty() { "" } else { " moves" }), now))
}

/// The values of `UCI_Variant` that engines have for these rules.
pub(crate) fn variant_names(variant: Variant) -> &'static [&'static str] {
    match variant {
        Variant::Standard | Variant::Chess960 => &["chess"],
        Variant::Crazyhouse => &["crazyhouse"],
        Variant::Atomic => &["atomic"],
        Variant::Antichess => &["antichess"],
        Variant::Horde => &["horde"],
        Variant::KingOfTheHill => &["kingofthehill"],
        Variant::RacingKings => &["racingkings"],
        Variant::ThreeCheck => &["3check", "threecheck"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use notation_core::Game;

    use super::*;

    fn command(pgn: &str) -> String {
        let game: Game = pgn.parse().unwrap();
        let moves: Vec<_> = game.main_line().unwrap().map(|step| step.played()).collect();
        position_command(game.start_position().unwrap(), &moves).unwrap().0
    }

    #[test]
    fn the_engine_gets_the_moves_since_the_last_null_move() {
        assert_eq!(command("[White \"Ash\"] *"), "position startpos");
        assert_eq!(command("1. e4 e5 *"), "position startpos moves e2e4 e7e5");
        assert_eq!(
            command("1. Nf3 -- 2. e4 *"),
            "position fen rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 2 2 moves e2e4"
        );
    }

    #[test]
    fn variants_are_written_as_engines_read_them() {
        assert_eq!(
            command("[Variant \"Chess960\"] [FEN \"4k3/8/8/8/8/8/8/1K4R1 w K - 0 1\"] 1. O-O *"),
            "position fen 4k3/8/8/8/8/8/8/1K4R1 w G - 0 1 moves b1g1"
        );
        assert_eq!(
            command("[Variant \"Three-check\"] [FEN \"4k3/8/8/8/8/8/8/1K4R1 w - - 0 1 +1+0\"] *"),
            "position fen 4k3/8/8/8/8/8/8/1K4R1 w - - 2+3 0 1"
        );
    }
}
