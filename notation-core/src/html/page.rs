use std::io::{self, BufWriter, Seek, Write};

use tempfile::SpooledTempFile;

use super::__private::{Head, STAGE_SCRIPT, STAGE_STYLE, Stage, THEME};
use super::escape::Escaped;
use super::glyphs::Legend;
use super::heading::Heading;
use super::options::PageOptions;
use super::section::Section;
use crate::diagnostic::Diagnostic;

const STYLE: &str =
    concat!(include_str!("assets/document.css"), include_str!("assets/viewer.css"), include_str!("assets/print.css"));
const SCRIPT: &str =
    concat!(include_str!("assets/puzzle.js"), include_str!("assets/search.js"), include_str!("assets/viewer.js"));
const VIEWER: &str = include_str!("assets/viewer.html");

/// How many of the errors that cost a game the page lists.
const LISTED_ERRORS: usize = 20;

/// How much of each part of a page is held in memory; the rest goes to a temporary file.
const MEMORY: usize = 8 << 20;

/// How many games are plain markup. Later ones go in `noscript`, of which a browser that runs scripts builds no
/// elements until the script unpacks it. That is most of the time that a long page would take to open.
const UNPACKED_GAMES: u64 = 100;

/// One web page of games and puzzles, with its style and script inside it.
///
/// ```
/// use notation_core::Game;
/// use notation_core::html::{Page, PageOptions, Section};
///
/// let game: Game = "1. e4 e5 2. Qh5?! {too early} *".parse()?;
/// let options = PageOptions::new().title("Lesson 1");
/// let (mut page, mut html) = (Page::new(&options), Vec::new());
/// page.push(Section::new(&game, &options))?;
/// page.write(&mut html)?;
/// assert!(String::from_utf8_lossy(&html).contains("2.♕h5"));
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Page {
    title: Option<String>,
    /// The study or event that all games so far share.
    collection: Option<String>,
    sections: u64,
    puzzles: u64,
    has_solutions: bool,
    legend: Legend,
    /// How many parts of the input are missing, and the first reasons, as markup.
    missing: (u64, Vec<String>),
    // The list stands before the games and the solutions after them, so each part is gathered by itself.
    list: Part,
    articles: Part,
    solutions: Part,
}

type Part = BufWriter<SpooledTempFile>;

impl Page {
    /// A page with no games.
    pub fn new(options: &PageOptions) -> Page {
        let part = || BufWriter::new(SpooledTempFile::new(MEMORY));
        Page {
            title: options.title.clone(),
            collection: None,
            sections: 0,
            puzzles: 0,
            has_solutions: false,
            legend: Legend::default(),
            missing: (0, Vec::new()),
            list: part(),
            articles: part(),
            solutions: part(),
        }
    }

    /// Adds a game after the others. A large page is kept in temporary files, which is how this can fail.
    pub fn push(&mut self, section: Section) -> io::Result<()> {
        let Section { heading, summary, attributes, body, solution, legend, pgn } = section;
        let Heading { collection, name, is_named_by_event, details, brief } = heading;
        self.sections += 1;
        self.puzzles += u64::from(solution.is_some());
        self.legend |= legend;
        self.collection = collection.filter(|name| self.sections == 1 || self.collection.as_ref() == Some(name));

        let (number, (class, kind)) =
            (self.sections, if solution.is_some() { ("puzzle", "Puzzle") } else { ("game", "Game") });
        let (label, name) = match name.is_empty() {
            true => (String::new(), format!("{kind} {number}")),
            // An event that all games share is the page's heading, and tells no game from another.
            false if is_named_by_event => (
                String::new(),
                format!(r#"<span class="collection">{name}</span><span class="stand-in">{kind} {number}</span>"#),
            ),
            false => (format!(r#"<span class="number">{number}</span> "#), name),
        };
        write!(self.list, r##"<li><a href="#game-{number}"><span class="number">{number}</span>"##)?;
        writeln!(self.list, r#"<span>{name} <small class="when">{brief}</small></span> {summary}</a></li>"#)?;
        write!(self.articles, r#"<article id="game-{number}" class="{class}"{attributes}>"#)?;
        writeln!(self.articles, r#"<header><h2>{label}{name}</h2><p class="details">{details}</p></header>"#)?;
        let (open, close) = if number > UNPACKED_GAMES { ("<noscript>", "</noscript>") } else { ("", "") };
        write!(self.articles, "{open}{body}{close}")?;
        if let Some(solution) = solution.filter(|solution| !solution.is_empty()) {
            self.has_solutions = true;
            write!(self.articles, r##"<a class="to-solution" href="#solution-{number}">Solution</a>"##)?;
            write!(self.solutions, r##"<article id="solution-{number}"><a class="number" href="#game-{number}">"##)?;
            writeln!(self.solutions, r#"{number}</a><div class="moves">{solution}</div></article>"#)?;
        }
        writeln!(self.articles, r#"<script type="application/json" class="pgn">{pgn}</script></article>"#)
    }

    /// Tells the reader that a game is not on the page, because of this error. The name of its file is left out.
    pub fn push_missing(&mut self, error: &Diagnostic) {
        self.missing.0 += 1;
        if self.missing.1.len() < LISTED_ERRORS {
            // An error about a whole input may have that input's path in its message.
            self.missing.1.push(match error.game() {
                Some(number) => format!("Game {number} of the file: {}", Escaped(error.message())),
                None => format!("A part of the input ({})", error.code()),
            });
        }
    }

    /// Writes the whole page as UTF-8. `out` should be buffered, and is not flushed.
    pub fn write(self, mut out: impl Write) -> io::Result<()> {
        let (class, usual_title) = match self.sections {
            0 => ("empty", "No games"),
            all if all == self.puzzles => ("sheet", "Chess puzzles"),
            1 => ("single", "Chess game"),
            _ => ("games", "Chess games"),
        };
        let title = self.title.as_deref().or(self.collection.as_deref()).unwrap_or(usual_title);
        let scope = if self.title.is_none() && self.collection.is_some() { " one-collection" } else { "" };
        write!(out, "{}", Head { title, style: &[THEME, STAGE_STYLE, STYLE] })?;
        if self.sections > 0 {
            writeln!(out, "<script type=\"module\">\n{STAGE_SCRIPT}{SCRIPT}</script>")?;
            // The module runs last, and a long document should not be laid out only to be hidden then.
            writeln!(out, r#"<script>document.documentElement.className = "scripted"</script>"#)?;
        }
        writeln!(out, "</head>\n<body class=\"{class}{scope}\">\n<h1 dir=\"auto\">{}</h1>", Escaped(title))?;
        if let (count @ 1.., reasons) = &self.missing {
            let games = if *count == 1 { "A game is".into() } else { format!("At least {count} games are") };
            let summary = format_args!("<summary>{games} missing from this page</summary>");
            writeln!(out, r#"<details id="missing" class="notice">{summary}{}</details>"#, reasons.join("<br>"))?;
        }
        writeln!(out, "{Stage}{VIEWER}")?;
        write_part("<nav id=\"list\"><ol>", self.list, "</ol></nav>", &mut out)?;
        write_part("<main>", self.articles, "</main>", &mut out)?;
        if self.has_solutions {
            write_part(
                "<section id=\"solutions\"><h2>Solutions</h2><div>",
                self.solutions,
                "</div></section>",
                &mut out,
            )?;
        }
        writeln!(out, "{}</body>\n</html>", self.legend)
    }
}

fn write_part(before: &str, part: Part, after: &str, out: &mut impl Write) -> io::Result<()> {
    let mut part = part.into_inner().map_err(io::IntoInnerError::into_error)?;
    part.rewind()?;
    writeln!(out, "{before}")?;
    io::copy(&mut part, out)?;
    writeln!(out, "{after}")
}
