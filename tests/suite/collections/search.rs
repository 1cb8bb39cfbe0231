use fastrand::Rng;
use notation_core::search::{Material, Pattern, Search};
use notation_core::{Color, Game, Line, Movetext, Node, Outcome, Position, Tags};

use super::with_record;
use crate::support::{cases, pick, random};

fn finds(search: &Search, pgn: &str) -> bool {
    with_record(pgn, |record| search.matches(record).unwrap())
}

fn after(moves: &str) -> Position {
    moves.parse::<Game>().unwrap().final_position().unwrap()
}

#[test]
fn a_position_is_found_by_any_move_order_and_a_line_by_one() {
    let (moves, transposed) = ("1. d4 Nf6 2. c4 *", "1. c4 Nf6 2. d4 e6 *");
    assert!(finds(&Search::new().position(&after(moves)), transposed));
    assert!(!finds(&Search::new().line(moves).unwrap(), transposed));
}

#[test]
fn variations_count_only_when_asked_for() {
    let game = "1. e4 e5 (1... c5 2. a3 (2. Nf3 d6)) 2. Nf3 *";
    for search in [Search::new().position(&after("1. e4 c5 2. Nf3 *")), Search::new().line("e4 c5 Nf3").unwrap()] {
        assert!(!finds(&search, game));
        assert!(finds(&search.variations(true), game));
    }
}

#[test]
fn replay_stops_once_the_target_is_out_of_reach() {
    let search = Search::new().position(&after("1. d4 d5 *"));
    assert!(!finds(&search, "1. e4 e5 2. Ke8 *"));
    assert!(with_record("1. d4 Ke1 *", |record| search.matches(record)).is_err());
}

#[test]
fn a_pawn_may_still_become_the_missing_piece() {
    let game = "[FEN \"7k/P7/8/8/8/8/8/K7 w - - 0 1\"] 1. Kb1 Kg7 2. a8=N *";
    assert!(finds(&Search::new().material("KN-K".parse().unwrap()), game));
    let for_black = Search::new().material("K-KN".parse().unwrap());
    assert!(!finds(&for_black, game));
    assert!(finds(&for_black.either_color(true), game));
}

#[test]
fn either_color_turns_the_board_over() {
    let game = "1. e3 e5 2. e4 *";
    let search = Search::new().position(&after("1. e4 e5 *"));
    assert!(!finds(&search, game));
    assert!(finds(&search.either_color(true), game));
}

#[test]
fn patterns_have_wildcards() {
    let position = after("1. e4 e5 2. Nf3 *");
    for (pattern, fits) in [
        ("*/*/*/4p3/4P3/*/*/* b", true),
        ("*/*/*/4p3/4P3/*/*/* w", false),
        ("*/*/8/*a*/*A*/*[NB]??/*/*", true),
        ("*/*/*/*/*/*[^N]??/*/*", false),
        ("*/*/*!*/*/*/*/*/*", false),
        ("*/*/*/*/*/*/*P1P*/*K*Q*", false),
    ] {
        assert_eq!(pattern.parse::<Pattern>().unwrap().matches(&position), fits, "{pattern}");
    }
    for bad in ["", "*/*", "9/*/*/*/*/*/*/*", "[N/*/*/*/*/*/*/*", "é/*/*/*/*/*/*/*", "7/*/*/*/*/*/*/*"] {
        assert!(bad.parse::<Pattern>().is_err(), "{bad}");
    }
}

#[test]
fn a_line_must_be_one_path_of_the_tree() {
    let search = Search::new().line("1. d4 Nf6 2. c4 e6").unwrap().variations(true);
    assert!(!finds(&search, "1. d4 (1. d4 Nf6 2. c4) (1. c4 Nf6 2. d4 e6) *"));
    assert!(finds(&search, "1. d4 (1. d4 Nf6 2. c4) Nf6 2. c4 e6 *"));
}

#[test]
fn material_counts_are_exact_unless_marked() {
    let lucena: Position = "1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1".parse().unwrap();
    for (material, fits) in [
        ("KRP-KR", true),
        ("rp-r", true),
        ("KRP*vKRP*", true),
        ("KRP+-KRP+", false),
        ("KR-KR", false),
        ("KR-KRP", false),
    ] {
        assert_eq!(material.parse::<Material>().unwrap().matches(&lucena), fits, "{material}");
    }
    for bad in ["", "KRP", "KK-K", "KX-K", "*-K", "K-K-K"] {
        assert!(bad.parse::<Material>().is_err(), "{bad}");
    }
}

/// The position with the colours swapped, made without the library's help.
fn mirror(position: &Position) -> Position {
    let swap = |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let fen = position.to_string();
    let fields: Vec<_> = fen.split(' ').collect();
    let board: String = fields[0].rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap).collect();
    let mut castling: Vec<_> = fields[2].chars().map(swap).collect();
    castling.sort_by_key(|right| right.is_lowercase());
    let (turn, skipped) = match position.turn() {
        Color::White => ("b", fields[3].replace('6', "3")),
        Color::Black => ("w", fields[3].replace('3', "6")),
    };
    let fen = format!("{board} {turn} {} {skipped} 0 1", String::from_iter(castling));
    crate::properties::read_fen(&fen, position.is_chess960()).unwrap().0
}

/// A pattern that the position fits, with some of its squares and ranks left open.
fn blur(rng: &mut Rng, position: &Position) -> Pattern {
    let fen = position.to_string();
    let mut ranks = Vec::new();
    for rank in fen.split(' ').next().unwrap().split('/') {
        let symbol = |c: char| match rng.u8(..12) {
            0 => "*".to_owned(),
            1 if c.is_alphabetic() => pick(rng, &["?", "!", "[^1]"]).to_string(),
            2 if c.is_alphabetic() => format!("[{c}Qq]"),
            _ => c.to_string(),
        };
        let blurred: String = rank.chars().map(symbol).collect();
        ranks.push(if rng.u8(..3) == 0 { "*".to_owned() } else { blurred });
    }
    let pattern: Pattern = ranks.join("/").parse().unwrap();
    assert!(pattern.matches(position));
    pattern
}

fn material_of(rng: &mut Rng, position: &Position) -> Material {
    let [white, black] = Color::ALL.map(|color| {
        let pieces = position.pieces().filter(|(_, piece)| piece.color() == color);
        pieces.map(|(_, piece)| format!("{piece}{}", pick(rng, &["", "", "", "", "", "+", "*"]))).collect::<String>()
    });
    format!("{white}-{black}").parse().unwrap()
}

#[test]
fn stopping_early_finds_what_looking_at_every_position_finds() {
    let mut answers = [0, 0];
    for mut rng in cases(250) {
        let [game, other]: [Game; 2] = [random(&mut rng), random(&mut rng)];
        let positions = |game: &Game, variations: bool| {
            let steps = game.walk().unwrap().filter(|step| variations || step.depth() == 0);
            game.start_position().cloned().into_iter().chain(steps.map(|step| step.after().clone())).collect::<Vec<_>>()
        };
        let (pgn, own, foreign) = (game.to_string(), positions(&game, true), positions(&other, true));
        for _ in 0..8 {
            let (variations, either_color) = (rng.bool(), rng.bool());
            let mut seen = positions(&game, variations);
            seen.extend(seen.iter().filter(|_| either_color).map(mirror).collect::<Vec<_>>());
            let (mut search, mut expected) = (Search::new().variations(variations).either_color(either_color), true);
            for _ in 0..rng.usize(1..=2) {
                let source = if rng.u8(..5) == 0 { &foreign } else { &own };
                let target = pick(&mut rng, source);
                let target = if rng.u8(..3) == 0 { mirror(target) } else { target.clone() };
                let (pattern, material) = (blur(&mut rng, &target), material_of(&mut rng, &target));
                let is_seen;
                (is_seen, search) = match rng.u8(..3) {
                    0 => (seen.iter().any(|seen| seen.key() == target.key()), search.position(&target)),
                    1 => (seen.iter().any(|seen| pattern.matches(seen)), search.pattern(pattern)),
                    _ => (seen.iter().any(|seen| material.matches(seen)), search.material(material)),
                };
                expected &= is_seen;
            }
            assert_eq!(finds(&search, &pgn), expected, "{search:?}\n{pgn}");
            answers[usize::from(expected)] += 1;
        }
    }
    assert!(answers.iter().all(|&count| count > 400), "{answers:?}");
}

/// A line of knight moves. With so few to choose from, lines repeat and transpose.
fn bushy_line(rng: &mut Rng, mut position: Position, plies: usize, odds_of_variation: u8) -> Line {
    let mut line = Line::new();
    for left in (1..=plies).rev() {
        let before = position.clone();
        let sans = ["Nf3", "Nc3", "Ng1", "Nb1", "Nf6", "Nc6", "Ng8", "Nb8"].map(|san| san.parse().unwrap());
        let legal: Vec<_> = sans.into_iter().filter(|&san| position.resolve_san(san).is_ok()).collect();
        let mut node = Node::new(*pick(rng, &legal));
        position.play_san(node.san()).unwrap();
        while rng.u8(..100) < odds_of_variation {
            let plies = rng.usize(1..=left);
            node.add_variation(bushy_line(rng, before.clone(), plies, odds_of_variation * 2 / 3)).unwrap();
        }
        line.nodes_mut().push(node);
    }
    line
}

fn opens_with(line: &[Node], wanted: &[Node], variations: bool) -> bool {
    let ([node, rest @ ..], [first, others @ ..]) = (line, wanted) else { return wanted.is_empty() };
    (node.san() == first.san() && opens_with(rest, others, variations))
        || (variations && node.variations().iter().any(|variation| opens_with(variation.nodes(), wanted, true)))
}

#[test]
fn a_line_is_found_where_a_walk_of_the_tree_finds_it() {
    let mut answers = [0, 0];
    for mut rng in cases(1500) {
        let (plies, variations) = (rng.usize(1..=5), rng.u8(..4) > 0);
        let [tree, wanted] =
            [(6, 50), (plies, 0)].map(|(plies, odds)| bushy_line(&mut rng, Position::new(), plies, odds));
        let expected = opens_with(tree.nodes(), wanted.nodes(), variations);
        let [tree, wanted] = [tree, wanted].map(|line| Movetext::from_line(line, Outcome::Unknown));
        let pgn = Game::from_parts(Tags::new(), tree).unwrap().to_string();
        let search = Search::new().line(&wanted.to_string()).unwrap().variations(variations);
        assert_eq!(finds(&search, &pgn), expected, "{wanted}\n{pgn}");
        answers[usize::from(expected)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 300), "{answers:?}");
}
