//! The game tree: building it, walking it, editing it, writing it.

mod appender;
mod builder;
mod comment;
mod direct_writer;
mod editor;
mod history;
mod line;
mod line_wrapper;
mod meaning;
mod names;
pub(crate) mod puzzle;
mod settle;
pub(crate) mod stored;
mod strip;
mod tags;
mod teaching;
mod walk;
mod words;
mod write;

use std::borrow::Cow;

pub(crate) use builder::Builder;
pub use comment::Comment;
pub(crate) use direct_writer::{DirectWriter, append_bare_game};
pub use editor::{EditedGame, Editor};
pub use history::History;
pub use line::{Line, Movetext, Node};
#[cfg(feature = "collection")]
pub(crate) use line_wrapper::LineWrapper;
pub(crate) use names::{ROSTER, goes_on_after, has_standard_spelling, is_placeholder, standard_spelling};
pub use names::{known_tags, same_name, tag_name};
pub use puzzle::Puzzle;
pub use strip::Strip;
pub use tags::Tags;
pub(crate) use teaching::teaching_board;
pub use walk::{Step, Walk};
pub use write::WriteOptions;
pub(crate) use write::{EXPORT_WIDTH, write_tag, write_tags};

use self::tags::export_order;
use crate::chess::{EnPassant, FenRepair, Move, Playout, Position, San, Variant};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::stack::descend;
use crate::syntax::DEPTH_CEILING;
use crate::text::is_unknown;
use crate::values::{Nag, Outcome};

/// A whole game: its tags and its tree of moves, comments and variations.
///
/// Every move in it is legal and in canonical SAN, unless it is not played: it is of an unknown variant,
/// or is a diagram with no king. [`Game::main_line`] then says which.
/// It parses from and prints as PGN. With serde it is a versioned tree in any format.
///
/// Two games are equal when they write the same PGN: the order of tags does not count, and a
/// missing tag of the Seven Tag Roster is the same as its placeholder. `%` lines are printed after
/// the tags, but are no part of equality.
///
/// ```
/// use notation_core::Game;
///
/// let mut game = Game::new();
/// game.set_tag("White", "Ash, Mira")?;
/// game.play("e4")?;
/// game.edit()?.play("c7c5")?.comment("the Sicilian").add_variation(["e5", "Nf3"])?;
/// assert_eq!(game.movetext().to_string(), "1. e4 c5 {the Sicilian} (1... e5 2. Nf3) *");
/// assert_eq!(game.to_string().parse::<Game>()?, game);
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    tags: Tags,
    movetext: Movetext,
    start: Option<Position>,
    /// The `%` lines, each with its `%`.
    pub(crate) escape_lines: Vec<String>,
    /// The end of the main line, once `play` has needed it.
    end: Option<Box<Position>>,
}

impl Game {
    /// A game with no tags and no moves.
    pub fn new() -> Game {
        Game::assemble(Tags::new(), Movetext::default(), Some(Position::new()))
    }

    /// A game that starts from this position, with the tags that say so.
    pub fn from_position(start: &Position) -> Game {
        let mut tags = Tags::new();
        if start.variant() != Variant::Standard {
            tags.insert("Variant", start.variant().name());
        }
        if *start != Position::start_of(start.variant()) {
            tags.insert("FEN", &start.to_fen(EnPassant::Always));
        }
        Game::assemble(tags, Movetext::default(), Some(start.clone()))
    }

    /// Plays every move from the position that the tags give, and makes a game if all are legal.
    ///
    /// A game of an unknown variant is kept as written, and not played. So is a teaching diagram: a game with no moves
    /// whose board lacks a king.
    pub fn from_parts(tags: Tags, movetext: Movetext) -> Result<Game, Diagnostic> {
        if movetext.line.nodes.is_empty() && teaching_board(tags.get("Variant"), tags.get("FEN")).is_some() {
            return Game::validated(tags, movetext, None);
        }
        Game::from_legal_parts(tags, movetext)
    }

    fn from_legal_parts(tags: Tags, movetext: Movetext) -> Result<Game, Diagnostic> {
        let start = Position::from_tags(tags.get("Variant"), tags.get("FEN"))?;
        Game::validated(tags, movetext, start)
    }

    fn validated(
        tags: Tags,
        mut movetext: Movetext,
        start: Option<(Position, Vec<FenRepair>)>,
    ) -> Result<Game, Diagnostic> {
        let mut standard = tags.respelled();
        let start = start.map(|(start, repairs)| {
            if !repairs.is_empty() {
                standard.replace_fen(&start);
            }
            start
        });
        validate(&mut movetext.line, start.clone().map(Playout::new))?;
        Ok(Game::assemble(standard, movetext, start))
    }

    /// Makes the tags and the movetext agree. The moves must be valid already.
    pub(crate) fn assemble(tags: Tags, mut movetext: Movetext, start: Option<Position>) -> Game {
        movetext.first_ply = match (&start, tags.get("FEN")) {
            (Some(start), _) => line::first_ply_of(start),
            (None, fen) => {
                let fields: Vec<_> = fen.unwrap_or_default().split_whitespace().take(8).collect();
                line::ply_number(
                    fields.iter().rev().find_map(|field| crate::text::whole_number(field)).unwrap_or(1),
                    fields.get(1) == Some(&"b"),
                )
            }
        };
        movetext.settle(|name| tags.get(name), false);
        let mut game = Game { tags, movetext, start, escape_lines: Vec::new(), end: None };
        if game.start.is_some() && game.tag("FEN").is_some_and(|fen| !is_unknown(fen)) {
            game.tags.insert("SetUp", "1");
        }
        match game.tag("Result").map(str::parse) {
            None if game.outcome() == Outcome::Unknown => {}
            None | Some(Ok(Outcome::Unknown)) => _ = game.tags.insert("Result", game.outcome().as_str()),
            Some(Ok(tagged)) => game.movetext.outcome = tagged,
            Some(Err(_)) => {}
        }
        game
    }

    /// Keeps the result that a file has after the moves, if the Result tag overrules it.
    pub(crate) fn with_closing_result(mut self, closing: Outcome) -> Game {
        self.tags.overruled_result =
            Some(closing).filter(|&closing| closing != Outcome::Unknown && closing != self.outcome());
        self
    }

    /// The result that is written after the moves. It is not the [outcome](Game::outcome) if the file had two.
    pub(crate) fn closing_result(&self) -> Outcome {
        self.tags.overruled_result.unwrap_or(self.outcome())
    }

    /// The `%` lines, each with its `%`. They are written after the tags.
    pub fn escape_lines(&self) -> &[String] {
        &self.escape_lines
    }

    /// Adds each line of `text` that is not blank as a `%` line, with a `%` first if it has none.
    pub fn add_escape_lines(&mut self, text: &str) {
        let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        self.escape_lines
            .extend(lines.map(|line| if line.starts_with('%') { line.into() } else { format!("% {line}") }));
    }

    /// Takes `[%eval]` to be from the side of the player who moved.
    pub(crate) fn assume_mover_evals(&mut self) {
        self.movetext.settle(|name| self.tags.get(name), true);
    }

    /// The tags and the movetext.
    pub fn into_parts(self) -> (Tags, Movetext) {
        (self.tags, self.movetext)
    }

    /// The tags, in the order in which they were read or set.
    pub fn tags(&self) -> &Tags {
        &self.tags
    }

    /// A tag's value. Letter case in the name is ignored.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// Sets a tag, as [`Tags::set`] does. Result also sets the outcome. FEN and Variant are refused
    /// if the moves would no longer be legal.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let (name, value): (_, Cow<'_, str>) = standard_spelling(name, value);
        match (name, value.parse()) {
            ("Result", Ok(outcome)) => self.set_outcome(outcome),
            ("FEN" | "SetUp" | "Variant", _) => self.change_setup(|tags| tags.set(name, &value))?,
            _ => self.tags.set(name, &value)?,
        }
        Ok(())
    }

    /// Removes a tag and gives its value. Result also clears the outcome, and FEN removes SetUp. FEN and Variant are
    /// refused if the moves would no longer be legal.
    pub fn remove_tag(&mut self, name: &str) -> Result<Option<String>, Diagnostic> {
        match standard_spelling(name, "").0 {
            "FEN" => return self.change_setup(|tags| Ok(tags.remove(name).inspect(|_| drop(tags.remove("SetUp"))))),
            "SetUp" | "Variant" => return self.change_setup(|tags| Ok(tags.remove(name))),
            "Result" => self.movetext.outcome = Outcome::Unknown,
            _ => {}
        }
        Ok(self.tags.remove(name))
    }

    /// Keeps the tags that pass the test, and FEN, SetUp, Variant and Result, on which the moves depend.
    pub fn retain_tags(&mut self, mut keep: impl FnMut(&str, &str) -> bool) {
        self.tags.retain(|name, value| matches!(name, "FEN" | "SetUp" | "Variant" | "Result") || keep(name, value));
    }

    fn change_setup<T>(&mut self, change: impl FnOnce(&mut Tags) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        let mut tags = self.tags.clone();
        let changed = change(&mut tags)?;
        let game = match self.start {
            Some(_) => Game::from_legal_parts(tags, self.movetext.clone())?,
            None => Game::from_parts(tags, self.movetext.clone())?,
        };
        *self = Game { escape_lines: std::mem::take(&mut self.escape_lines), ..game };
        Ok(changed)
    }

    /// The tree of moves.
    pub fn movetext(&self) -> &Movetext {
        &self.movetext
    }

    /// The result. Where a file's Result tag and movetext disagree, the tag counts unless it is `*`.
    /// Both are written until the result is set.
    pub fn outcome(&self) -> Outcome {
        self.movetext.outcome
    }

    /// Sets the result, in the Result tag and at the end of the movetext.
    pub fn set_outcome(&mut self, outcome: Outcome) {
        self.movetext.outcome = outcome;
        self.tags.insert("Result", outcome.as_str());
        self.tags.forget_overruled("Result");
    }

    /// The rules that the tags give; `None` for a variant that is not played.
    ///
    /// ```
    /// use notation_core::{Game, Variant};
    ///
    /// let game: Game = "[Variant \"Crazyhouse\"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 *".parse()?;
    /// assert_eq!(game.variant(), Some(Variant::Crazyhouse));
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn variant(&self) -> Option<Variant> {
        self.start.as_ref().map(Position::variant).or_else(|| Variant::from_tag(self.tag("Variant")))
    }

    /// Why a game has no start position.
    fn why_unplayed(&self) -> Diagnostic {
        Game::from_legal_parts(self.tags.clone(), self.movetext.clone()).err().unwrap_or_else(unplayed_variant)
    }

    /// The position before the first move; `None` for a game that is not played.
    pub fn start_position(&self) -> Option<&Position> {
        self.start.as_ref()
    }

    /// Adds a move in SAN or UCI to the end of the main line, if it is legal. A glyph such as `!?` becomes its NAG.
    pub fn play(&mut self, text: &str) -> Result<Move, Diagnostic> {
        let end = self.end.take().or_else(|| self.final_position().map(Box::new)).ok_or_else(|| self.why_unplayed())?;
        let (played, san) = self.end.insert(end).play_canonical(San::from_text(text)?)?;
        let mut node = Node::new(san);
        glyph_after(text).into_iter().for_each(|nag| node.add_nag(nag));
        self.movetext.line.nodes.push(node);
        Ok(played)
    }
}

/// The NAG of the glyph that ends a move's text, as in `e4!?`.
fn glyph_after(text: &str) -> Option<Nag> {
    Some(match San::split_glyph(text).1 {
        "!" => Nag::GOOD,
        "?" => Nag::MISTAKE,
        "!!" => Nag::BRILLIANT,
        "??" => Nag::BLUNDER,
        "!?" => Nag::INTERESTING,
        "?!" => Nag::DUBIOUS,
        _ => return None,
    })
}

fn unplayed_variant() -> Diagnostic {
    Diagnostic::new(Code::UnsupportedVariant, "the moves of this game's variant are not played")
}

pub(crate) fn too_deep() -> Diagnostic {
    Diagnostic::new(Code::TooDeep, format!("variations are nested more than {DEPTH_CEILING} deep"))
}

/// Makes a line's moves canonical, and folds away variations without moves, which PGN cannot hold.
fn validate(line: &mut Line, mut playout: Option<Playout>) -> Result<(), Diagnostic> {
    for node in &mut line.nodes {
        if !node.variations().is_empty() {
            for mut variation in node.take_variations() {
                descend(|| validate(&mut variation, playout.clone()))?;
                node.attach_variation(variation);
            }
        }
        if let Some(playout) = &mut playout {
            node.san = play_or_describe(playout, node.san)?;
        }
    }
    Ok(())
}

/// A function of its own, to keep the frames of `validate`'s recursion small.
fn play_or_describe(playout: &mut Playout, san: San) -> Result<San, Diagnostic> {
    let played = playout.play_canonical(san).map(|(_, canonical)| canonical);
    played.map_err(|error| Diagnostic::new(error.code(), playout.position().describe_error(&error, &san.to_string())))
}

impl Default for Game {
    fn default() -> Game {
        Game::new()
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        self.movetext == other.movetext
            && self.closing_result() == other.closing_result()
            && self.tags.overruled().eq(other.tags.overruled())
            && export_order(self.tags.iter()) == export_order(other.tags.iter())
    }
}

impl Eq for Game {}
