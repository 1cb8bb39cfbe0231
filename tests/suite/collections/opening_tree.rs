use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use notation_core::collection::{OpeningTree, Score, TreeBuilder, TreeMove, TreeOptions};
use notation_core::{Color, Diagnostic, Game, Position, PositionKey, Reader, Variant};

use crate::support::{cases, pick};

fn try_tree(options: &TreeOptions, pgn: &str) -> Result<OpeningTree, Diagnostic> {
    let mut builder = TreeBuilder::new(options)?;
    let (mut games, mut reader) = (builder.reader(), Reader::new(pgn.as_bytes()));
    while let Some(record) = reader.next_record() {
        let record = record?;
        let player = Color::ALL.into_iter().find(|color| record.tag(color.name()) == Some("Ash"));
        builder.add(&games.read(&record, player)?)?;
    }
    builder.finish(|| Ok(()))
}

fn tree(options: &TreeOptions, pgn: &str) -> OpeningTree {
    try_tree(options, pgn).unwrap()
}

/// A game of moves between few squares, so that games transpose, lose time, repeat and capture.
fn wandering_game(rng: &mut Rng, start: &Position) -> Game {
    const SQUARES: [&str; 16] =
        ["e3", "e4", "e5", "e6", "d4", "d5", "f3", "f6", "g1", "g8", "f1", "f8", "e2", "e7", "d3", "d6"];
    let (mut game, mut position) = (Game::from_position(start), start.clone());
    for _ in 0..rng.usize(..16) {
        let mut moves = position.legal_moves();
        moves.retain(|played| SQUARES.contains(&&*played.to().unwrap().to_string()));
        let Some(&played) = moves.get(rng.usize(..moves.len().max(1)).min(rng.usize(..8))) else { break };
        game.play(&position.uci(played).to_string()).unwrap();
        position.play_move(played).unwrap();
    }
    game.set_outcome(pick(rng, &["1-0", "0-1", "1/2-1/2", "*"]).parse().unwrap());
    game
}

/// By position and by move, with no limit on either. The games that end in a position have an empty move.
type Played = HashMap<PositionKey, BTreeMap<String, Score>>;

fn count_everything(games: &[Game]) -> Played {
    let mut played = Played::new();
    for game in games {
        let steps = game.main_line().unwrap().map(|step| (step.before().key(), step.node().san().to_string()));
        let mut seen = HashSet::new();
        for (key, san) in steps.chain([(game.final_position().unwrap().key(), String::new())]) {
            if seen.insert(key) {
                played.entry(key).or_default().entry(san).or_default().add(game.outcome(), Color::White);
            }
        }
    }
    played
}

fn assert_agrees(moves: Vec<TreeMove<'_>>, position: &Position, played: &Played, plies: usize, min_games: u64) {
    let mut expected = Vec::from_iter(played.get(&position.key()).cloned().unwrap_or_default());
    expected.retain(|(san, score)| !san.is_empty() && score.games() >= min_games && plies > 0);
    expected.sort_by_key(|(_, score)| std::cmp::Reverse(score.games()));
    let found: Vec<_> = moves.iter().map(|next| (next.san().to_string(), next.tally().results())).collect();
    assert_eq!(found, expected, "{position}");
    for next in moves {
        assert_agrees(next.moves().collect(), next.position(), played, plies - 1, min_games);
    }
}

#[test]
fn every_count_is_that_of_a_plain_search_of_whole_games() {
    for (case, mut rng) in cases(8).enumerate() {
        let variant = [Variant::Standard, Variant::Standard, Variant::Standard, Variant::Crazyhouse][case % 4];
        let games: Vec<_> = (0..300).map(|_| wandering_game(&mut rng, &Position::start_of(variant))).collect();
        let (pgn, played) = (games.iter().map(Game::to_string).collect::<String>(), count_everything(&games));
        for _ in 0..3 {
            let root =
                pick(&mut rng, &games).main_line().unwrap().nth(rng.usize(..4)).map(|step| step.before().clone());
            let root = root.unwrap_or(Position::start_of(variant));
            let (plies, min_games) = (rng.usize(1..8), rng.u64(1..4));
            let tree = tree(&TreeOptions::new().position(&root).plies(plies).min_games(min_games), &pgn);
            assert_eq!(tree.tally().games(), played[&root.key()].values().map(|score| score.games()).sum::<u64>());
            assert_agrees(tree.moves().collect(), &root, &played, plies, min_games);
        }
    }
}

#[test]
fn counts_that_go_to_disk_give_the_same_tree_and_a_tree_that_is_too_large_is_an_error() {
    let mut rng = Rng::with_seed(1);
    let game = |number| {
        format!("[Black \"Ash\"] [WhiteElo \"{number}\"]\n{}\n", wandering_game(&mut rng, &Position::new()).movetext())
    };
    let pgn: String = (1000..2000).map(game).collect();
    let options = TreeOptions::new().plies(16).min_games(4);
    let json = |options: &TreeOptions| serde_json::to_string(&tree(options, &pgn)).unwrap();
    let small = options.clone().memory(0);
    assert_eq!(json(&small), json(&options));
    let error = |options: TreeOptions| try_tree(&options, &pgn).unwrap_err().to_string();
    assert!(error(small.clone().temp_dir(Some("no/such/folder".into()))).contains("cannot make a temporary file"));
    assert!(error(small.min_games(1)).contains("does not fit in memory"));
}

#[test]
fn a_game_that_loses_time_counts_however_late_it_arrives() {
    let pgn = "1. e4 e5 2. Nf3 1-0\n1. Nc3 Nc6 2. e3 e6 3. Nb1 Nb8 4. e4 e5 5. f4 0-1";
    let text = tree(&TreeOptions::new().plies(3), pgn).to_game().movetext().to_string();
    assert!(text.contains("1... e5 {1 game, +1 =0 -0, 100.0% for White} 2. Nf3"), "{text}");
    assert!(text.contains("(2. f4 {1 game, +0 =0 -1, 0.0% for White})"), "{text}");
}

#[test]
fn a_player_has_results_and_opponents_of_their_own() {
    let pgn = "[White \"Ash\"] [WhiteElo \"2000\"] [BlackElo \"1800\"] 1. e4 1-0\n\
        [Black \"Ash\"] [WhiteElo \"1901\"] [BlackElo \"0\"] 1. e4 0-1\n1. e4 1/2-1/2";
    let tally = tree(&TreeOptions::new(), pgn).tally();
    assert_eq!((tally.results().share(), tally.player_results().unwrap().share()), (Some(0.5), Some(1.0)));
    let ratings = [tally.average_elo(Color::White), tally.average_elo(Color::Black), tally.average_opponent_elo()];
    assert_eq!(ratings, [1951, 1800, 1851].map(Some));
}

#[test]
fn as_pgn_each_move_stands_once_and_lines_that_multiply_are_refused_as_json() {
    let pgn = "1. Nf3 Nf6 2. Ng1 Ng8 *\n1. Nc3 Nc6 2. Nb1 Nb8 *";
    let tree = tree(&TreeOptions::new().plies(256), pgn);
    let game: Game = tree.to_game().to_string().parse().unwrap();
    assert_eq!((game.walk().unwrap().count(), game.to_string().matches("returns").count()), (8, 2));
    assert!(serde_json::to_string(&tree).unwrap_err().to_string().contains("over 10000000 moves"));
}

#[test]
fn the_deepest_tree_can_be_written_in_every_form() {
    let tree = tree(&TreeOptions::new().plies(256), "1. Nf3 Nf6 2. Ng1 Ng8 *");
    assert_eq!(serde_json::to_string(&tree).unwrap().matches("\"san\"").count(), 256);
    assert!([0, 257].iter().all(|&plies| TreeBuilder::new(&TreeOptions::new().plies(plies)).is_err()));
}

/// Each entry's key, move and weight.
fn book(options: &TreeOptions, pgn: &str) -> Vec<(u64, u16, u16)> {
    let mut bytes = Vec::new();
    tree(options, pgn).write_polyglot(&mut bytes).unwrap();
    let entries = bytes.as_chunks().0.iter().map(|&entry| u128::from_be_bytes(entry));
    entries.map(|entry| ((entry >> 64) as u64, (entry >> 48) as u16, (entry >> 32) as u16)).collect()
}

#[test]
fn a_book_has_the_formats_moves_and_the_movers_points() {
    let fen = "4k2r/8/8/8/8/8/p7/4K3 b k - 0 1";
    let pgn =
        ["O-O 0-1", "O-O 1/2-1/2", "a1=N *", "a1=Q+ 1-0", "-- 0-1"].map(|end| format!("[FEN \"{fen}\"]\n1... {end}\n"));
    let root: Position = fen.parse().unwrap();
    // In octal: the new piece, then the rank and file of the first square and of the target.
    let expected = [(0o07477, 3), (0o11000, 1), (0o41000, 0)].map(|(code, weight)| (root.polyglot_key(), code, weight));
    assert_eq!(book(&TreeOptions::new().position(&root), &pgn.concat()), expected);
}

#[test]
fn a_books_weights_are_scaled_and_its_keys_in_order() {
    let entries = book(&TreeOptions::new(), &("1. e4 1-0\n".repeat(33_000) + "1. d4 d5 1/2-1/2"));
    let weights: Vec<_> = entries.iter().map(|&(_, _, weight)| weight).collect();
    assert_eq!(weights, [u16::MAX, 1, 1]);
    assert!(entries.is_sorted_by_key(|entry| entry.0));
}

#[test]
fn a_repertoire_counts_once_for_each_move_of_its_variations() {
    let counts = |tags: &str, result: &str| {
        let pgn = format!("{tags} 1. d4 (1. Nf3 d5 2. d4 c5 (2... Nf6)) d5 2. Nf3 Nf6 {result}");
        let tree = tree(&TreeOptions::new().plies(4), &pgn);
        let moves: Vec<_> = tree.walk().map(|next| format!("{}:{}", next.san(), next.tally().games())).collect();
        format!("{} {}", tree.tally().games(), moves.join(" "))
    };
    assert_eq!(counts("[White \"Queen's pawn\"]", "*"), "1 Nf3:1 d5:1 d4:1 Nf6:1 c5:1 d4:1 d5:1 Nf3:1");
    assert_eq!(counts("", "1-0"), "1 d4:1 d5:1 Nf3:1 Nf6:1");
    assert_eq!(counts("[White \"Ash\"] [Black \"Elm\"]", "*"), "1 d4:1 d5:1 Nf3:1 Nf6:1");
}

#[test]
fn a_tree_is_refused_early_only_if_it_would_not_fit_and_can_be_stopped_at_the_end() {
    let mut rng = Rng::with_seed(2);
    let games: Vec<_> = (0..1500).map(|_| wandering_game(&mut rng, &Position::new()).to_string()).collect();
    let options = TreeOptions::new().plies(12);
    let mut builder = TreeBuilder::new(&options.clone().memory(0)).unwrap();
    let mut reader = builder.reader();
    let mut add = |pgn: &String| super::with_record(pgn, |record| builder.add(&reader.read(record, None)?));
    let added = games.iter().take_while(|game| add(game).is_ok()).count();
    assert!(added < games.len() / 2, "{added}");
    // A move takes at least 94 bytes of the 64 KiB.
    assert!(tree(&options, &games[..=added].concat()).walk().count() > (64 << 10) / 94);

    let stopped = TreeBuilder::new(&options).unwrap().finish(|| Err(std::io::Error::other("stopped")));
    assert!(stopped.unwrap_err().to_string().contains("stopped"));
}
