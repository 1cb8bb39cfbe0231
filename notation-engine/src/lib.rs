//! Asks a chess engine about positions and games, by the Universal Chess Interface (UCI). You bring the engine.
//!
//! | to get | call |
//! |---|---|
//! | the best move and the evaluation of a position | [`Engine::search`] |
//! | a game with evaluations, glyphs and better lines | [`Engine::annotate`] |
//! | puzzles from the chances that a player missed | [`Engine::find_puzzles`] |
//! | a line of a test suite, solved | [`Engine::run_test`] |
//! | any of these on all cores | [`Pool`] |
//!
//! ```no_run
//! use notation_core::{Game, Position};
//! use notation_engine::{EngineOptions, Limit, Search};
//!
//! let mut engine = EngineOptions::new("stockfish").option("Hash", "64").start()?;
//! let reply = engine.search(&Search::new(&Position::new(), Limit::depth(12)))?;
//! println!("{:?} {:?}", reply.best_move, reply.lines[0].score);
//!
//! let mut game: Game = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 *".parse()?;
//! engine.annotate(&mut game, Limit::nodes(100_000), |_| {})?;
//! println!("{game}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An engine that dies, hangs or plays an illegal move fails that call, and is started again for the next. It is
//! sent only positions and moves that Notation has written itself, never a game's text.

mod annotate;
mod engine;
mod error;
mod limit;
mod pool;
mod process;
mod puzzles;
mod search;
mod session;
mod suite;
mod uci;

pub use annotate::{copy_analysis, plies_to_analyse};
pub use engine::{Engine, EngineOptions};
pub use error::{EngineError, ErrorKind};
pub use limit::Limit;
pub use pool::Pool;
pub use process::kill_engines;
pub use puzzles::MissedChances;
pub use search::{Reply, Search};
pub use suite::{copy_answer, is_analysed, is_solved};
pub use uci::{Bound, Declared, Info, OptionKind};
