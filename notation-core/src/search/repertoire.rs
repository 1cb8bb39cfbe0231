//! A player's prepared lines, and where a game leaves them.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::chapter::{Chapter, Extent, take_markers};
use super::files::{files_at, shown};
use super::position_id::PositionId;
use super::prerequisites::is_irreversible;
use super::reach::Reach;
use crate::chess::{Color, Position, San};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::game::{Comment, Game, Line};
use crate::input::{Reader, is_pgn_file};
use crate::record::Record;
use crate::record::parse::visit_positions;

/// So many positions take about 300 MB. A larger file is a database, and not what somebody has prepared.
const MAX_POSITIONS: usize = 5_000_000;

/// The positions of some games and all of their variations, each with the moves that are prepared there.
///
/// ```
/// use notation_core::search::{Repertoire, RepertoireStatus};
/// use notation_core::{Color, Reader};
///
/// let repertoire = Repertoire::from_games([&"1. d4 Nf6 2. c4 e6 3. Nc3 *".parse()?]);
/// let mut reader = Reader::new("1. c4 e6 2. d4 Nf6 3. g3 *".as_bytes());
/// let exit = repertoire.exit(&reader.next_record().unwrap()?)?.unwrap();
/// assert_eq!((exit.status(), exit.ply(), exit.side()), (RepertoireStatus::Deviated, Some(5), Some(Color::White)));
/// assert_eq!(exit.expected[0].to_string(), "Nc3");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Repertoire {
    positions: HashMap<PositionId, Prepared, FixedState>,
    /// The moves of the few positions that have several.
    choices: Vec<Vec<San>>,
    reach: Reach,
}

#[derive(Clone, Debug)]
struct Prepared {
    moves: Moves,
    /// The chapter of the first move, or else of the first line that ends here.
    chapter: Title,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Moves {
    None,
    One(San),
    /// An index into the repertoire's choices.
    Several(u32),
}

/// Each position has one, and a pointer to a `String` is half as large as a pointer to a `str`.
type Title = Option<Arc<String>>;

crate::text::named_enum! {
    name:
    /// How a game's time in a [`Repertoire`] ended.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum RepertoireStatus {
        /// The repertoire has a move, and a player chose another.
        Deviated = "deviated",
        /// The game went on where the repertoire has no more moves.
        LineEnded = "line_ended",
        /// The game ended in a position of the repertoire.
        GameEnded = "game_ended",
    }
}

/// Where a game left a [`Repertoire`].
#[derive(Clone, Debug)]
pub struct RepertoireExit<'a> {
    /// The moves that the repertoire has there.
    pub expected: &'a [San],
    /// The name of the first chapter that has a move there, or else of the first that ends there: its ChapterName tag,
    /// or else those of Event, White and Black that it has.
    pub chapter: Option<&'a str>,
    /// The last position that the game and the repertoire share.
    pub position: Position,
    /// The plies before `position`.
    plies: usize,
    /// The move that the game played there; `None` if it ended.
    pub played: Option<San>,
    /// The ply of the first move that led out of the repertoire, if the game transposed back after it.
    pub detour_ply: Option<usize>,
}

impl Repertoire {
    /// Loads a PGN file, or the PGN files of a folder.
    ///
    /// It is an error if a game is broken, if no game has moves, or if there are over five million positions.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Repertoire, Diagnostic> {
        let (path, mut repertoire) = (path.as_ref(), Repertoire::empty());
        for file in files_at(path, |file| is_pgn_file(file))? {
            let mut reader = Reader::from_path(file)?;
            while let Some(record) = reader.next_record() {
                let record = record?;
                let game = record.to_game()?;
                if !game.movetext().line().nodes().is_empty() {
                    game.main_line().map_err(|error| record.error(error.code(), error.message()))?;
                }
                repertoire.add(&game, MAX_POSITIONS);
                if repertoire.positions.len() > MAX_POSITIONS {
                    let message =
                        format!("{} has over {MAX_POSITIONS} positions, too many for a repertoire", shown(path));
                    return Err(
                        Diagnostic::new(Code::BadValue, message).with_hint("keep only the openings, as `merge` can")
                    );
                }
            }
        }
        if repertoire.positions.is_empty() {
            return Err(Diagnostic::new(Code::BadValue, format!("{} holds no moves for a repertoire", shown(path))));
        }
        repertoire.reach.finish();
        Ok(repertoire)
    }

    /// The repertoire of these games. One that has no moves or is [not played](Game::main_line) adds nothing.
    pub fn from_games<'a>(games: impl IntoIterator<Item = &'a Game>) -> Repertoire {
        let mut repertoire = Repertoire::empty();
        games.into_iter().for_each(|game| repertoire.add(game, usize::MAX));
        repertoire.reach.finish();
        repertoire
    }

    /// The moves that are prepared in a position, in the order of the file; `None` if no line has the position.
    pub fn moves(&self, position: &Position) -> Option<&[San]> {
        self.positions.get(&PositionId::of(position)).map(|prepared| self.moves_of(prepared))
    }

    /// Where a game's main line left the repertoire; `None` if it had none of its positions.
    ///
    /// A game that transposes back has not left, so this is at the last position that the two share. Coming back to
    /// a position that the game has had before does not count.
    ///
    /// It is an error if a move is broken while the repertoire is still within reach.
    pub fn exit(&self, record: &Record<'_>) -> Result<Option<RepertoireExit<'_>>, Diagnostic> {
        let (mut exit, mut plies) = (None::<RepertoireExit<'_>>, 0);
        let mut seen = HashSet::with_hasher(FixedState::default());
        let replayed = visit_positions(record, false, |position, played, _| {
            plies += usize::from(played.is_some());
            let is_next = exit.as_ref().is_some_and(|exit| exit.plies + 1 == plies);
            let prepared = self.positions.get(&PositionId::of(position));
            if let Some(prepared) = prepared.filter(|&prepared| seen.insert(std::ptr::from_ref(prepared)) || is_next) {
                let detour_ply = exit.as_ref().and_then(|earlier| earlier.detour_ply.or(earlier.ply()));
                let (expected, chapter) = (self.moves_of(prepared), prepared.chapter.as_deref().map(String::as_str));
                exit = Some(RepertoireExit {
                    expected,
                    chapter,
                    position: position.clone(),
                    plies,
                    played: None,
                    detour_ply,
                });
                return ControlFlow::Continue(());
            }
            if let Some((exit, played)) = exit.as_mut().filter(|_| is_next).zip(played) {
                exit.played = exit.position.san(played).ok();
            }
            let is_over =
                is_irreversible(played) && position.has_standard_rules() && !self.reach.is_open_from(position);
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match replayed {
            Err(error) if error.code() != Code::UnsupportedVariant => Err(error),
            _ => Ok(exit),
        }
    }

    fn empty() -> Repertoire {
        Repertoire { positions: HashMap::default(), choices: Vec::new(), reach: Reach::new() }
    }

    fn moves_of<'a>(&'a self, prepared: &'a Prepared) -> &'a [San] {
        match &prepared.moves {
            Moves::None => &[],
            Moves::One(san) => std::slice::from_ref(san),
            Moves::Several(index) => &self.choices[*index as usize],
        }
    }

    /// Adds a game's lines, and stops once there are more than `max_positions`.
    fn add(&mut self, game: &Game, max_positions: usize) {
        let (name, main_line) = (Chapter::of(game.tags()), game.movetext().line());
        let title = marked_title(&name, main_line.comments()).or_else(|| name.title().map(Into::into));
        let mut pending: Vec<(&Line, usize, Position, Title)> =
            Vec::from_iter(game.start_position().map(|start| (main_line, 0, start.clone(), title)));
        // In written order: a move, its variations, and then the rest of its line.
        while let Some((line, index, before, title)) = pending.pop().filter(|_| self.positions.len() <= max_positions) {
            let (Some(node), mut after) = (line.nodes().get(index), before.clone()) else { continue };
            if after.play_san(node.san()).is_err() {
                continue;
            }
            let own_title = marked_title(&name, node.comments()).or_else(|| title.clone());
            self.insert(&before, Some(node.san()), &title);
            if index + 1 == line.nodes().len() {
                self.insert(&after, None, &own_title);
            }
            pending.push((line, index + 1, after, own_title));
            pending
                .extend(node.variations().iter().rev().map(|variation| (variation, 0, before.clone(), title.clone())));
        }
    }

    /// Adds a position with a move that is prepared there, or with none if a line ends there.
    fn insert(&mut self, position: &Position, san: Option<San>, chapter: &Title) {
        self.reach.insert(position);
        let new = || Prepared { moves: Moves::None, chapter: chapter.clone() };
        let prepared = self.positions.entry(PositionId::of(position)).or_insert_with(new);
        let Some(san) = san else { return };
        match prepared.moves {
            Moves::None => *prepared = Prepared { moves: Moves::One(san), chapter: chapter.clone() },
            Moves::One(first) if first != san => {
                prepared.moves = Moves::Several(self.choices.len() as u32);
                self.choices.push(vec![first, san]);
            }
            Moves::Several(index) if !self.choices[index as usize].contains(&san) => {
                self.choices[index as usize].push(san);
            }
            _ => {}
        }
    }
}

/// The title of the chapter that starts at these comments of a merged tree.
fn marked_title(tree: &Chapter, comments: &[Comment]) -> Title {
    let mut markers = Vec::new();
    comments.iter().for_each(|comment| drop(take_markers(comment, &mut markers)));
    tree.with(&markers.iter().find(|marker| marker.extent == Extent::AllLines)?.tags).title().map(Into::into)
}

impl RepertoireExit<'_> {
    /// Whether a player deviated, or the line or the game ended.
    pub fn status(&self) -> RepertoireStatus {
        match (self.played, self.expected) {
            (None, _) => RepertoireStatus::GameEnded,
            (Some(_), []) => RepertoireStatus::LineEnded,
            (Some(_), _) => RepertoireStatus::Deviated,
        }
    }

    /// That move's ply, from 1.
    pub fn ply(&self) -> Option<usize> {
        self.played.map(|_| self.plies + 1)
    }

    /// Who deviated, if a player did.
    pub fn side(&self) -> Option<Color> {
        (self.status() == RepertoireStatus::Deviated).then(|| self.position.turn())
    }
}

crate::text::debug_fields!(Repertoire {});
