//! Reads CSV, TSV, JSON, JSON lines and Parquet back into games.
//!
//! A row, a flat JSON object, a JSON game tree or a game in the JSON of Lichess or Chess.com is one game.
//! Each of its cells is in the game, or follows from it, or is named in an error that costs no other row.
//!
//! ```
//! use notation_table::{Format, read::ReaderBuilder};
//!
//! let table = "white,black,result,moves\nAsh,Birch,0-1,f3 e5 g4 Qh4\nElm,Fir,*,e5\n";
//! let mut games = ReaderBuilder::new().from_reader(table.as_bytes(), Format::Csv)?.games();
//!
//! assert!(games.next().unwrap()?.to_string().contains("1. f3 e5 2. g4 Qh4# 0-1"));
//! assert!(games.next().unwrap().is_err());
//! # Ok::<(), notation_core::Diagnostic>(())
//! ```

mod cell;
mod chess_com;
mod claim;
mod columns;
mod convert;
mod delimited;
mod format;
mod json;
mod lichess;
mod objects;
#[cfg(feature = "parquet")]
mod parquet;
mod reader;
mod row;
mod shape;
mod sources;

pub use convert::{Games, PgnChunk, PgnChunks};
pub use reader::{Reader, ReaderBuilder};
