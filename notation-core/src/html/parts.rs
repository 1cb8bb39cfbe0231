//! What the viewer shares with Notation's other pages: the explorer, and standings. It may change in any release.

use std::fmt;

pub use super::escape::Escaped;
use super::section::Section;
pub use super::solving::LegalMoves;
use crate::diagram::Definitions;

/// The colours and fonts.
pub const THEME: &str = include_str!("assets/theme.css");

/// The style of the [`Stage`] and of a game's text.
pub const STAGE_STYLE: &str = concat!(include_str!("assets/moves.css"), include_str!("assets/stage.css"));

/// The script of the [`Stage`]. It expects an element `#text` for the game.
pub const STAGE_SCRIPT: &str =
    concat!(include_str!("assets/board.js"), include_str!("assets/tree.js"), include_str!("assets/stage.js"));

/// A content security policy, under which the browser loads nothing from outside the page.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The start of a page that needs no other file. Its `head` element is left open.
#[derive(Debug)]
pub struct Head<'a> {
    /// Plain text.
    pub title: &'a str,
    /// Style sheets.
    pub style: &'a [&'a str],
}

impl fmt::Display for Head<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(f, r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">"#)?;
        writeln!(f, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(f, "<title>{}</title>\n<style>\n{}</style>", Escaped(self.title), self.style.concat())
    }
}

/// The markup of the board with its players and buttons, and the drawings of the pieces.
#[derive(Debug)]
pub struct Stage;

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{Definitions}{}", include_str!("assets/stage.html"))
    }
}

/// A game as the element that the script of the [`Stage`] opens.
pub fn article(section: &Section) -> String {
    let Section { heading, attributes, body, .. } = section;
    let header =
        format_args!(r#"<header><h2>{}</h2><p class="details">{}</p></header>"#, heading.name, heading.details);
    format!(r#"<article class="game"{attributes}>{header}{body}</article>"#)
}
