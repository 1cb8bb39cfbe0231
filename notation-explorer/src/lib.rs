//! `notation explore`: a web server on this computer, with a board to look through one file of games.
//!
//! It also answers `/masters` as Lichess's opening explorer does. The rules of chess, the conditions and the matching
//! of names all stay in Rust: the page only draws what it is told.
//!
//! ```no_run
//! use notation_explorer::Explore;
//!
//! let explorer = Explore { file: "games.pgn".into(), ..Explore::default() }.start(&|finding| eprintln!("{finding}"))?;
//! println!("{}", explorer.address());
//! explorer.serve()?;
//! # Ok::<(), notation_commands::Error>(())
//! ```

mod access;
mod api;
mod explore;
mod games;
mod id;
mod line;
mod masters;
mod names;
mod reply;
mod request;
mod routes;
mod server;
mod snapshot;

pub use explore::{Explore, Explorer};
