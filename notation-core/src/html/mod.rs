//! Games as one web page that needs no other file: a [`Section`] for each game, gathered in a [`Page`].
//!
//! The page is a plain document with diagrams, which is what is printed and what is seen with no script. The script
//! adds a board to step through. It knows no rule of chess: each move lists the squares that it changes, and a
//! puzzle its legal moves.

#[doc(hidden)]
#[path = "parts.rs"]
pub mod __private;
mod comments;
mod escape;
mod glyphs;
mod heading;
mod line_breaks;
mod moves;
mod options;
mod page;
mod puzzle;
mod section;
mod solving;
mod state;

pub use self::options::PageOptions;
pub use self::page::Page;
pub use self::section::Section;
