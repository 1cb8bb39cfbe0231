//! Where a tree starts, and how far it goes.

use std::path::PathBuf;

use crate::chess::{Move, Position};
use crate::diagnostic::Diagnostic;
use crate::game::Movetext;

const USUAL_PLIES: usize = 2;
const USUAL_MEMORY: usize = 256 << 20;

/// Where an [`OpeningTree`](super::OpeningTree) starts, and how far it goes.
///
/// ```
/// use notation_core::collection::TreeOptions;
///
/// let sicilian = TreeOptions::new().line("1. e4 c5")?.plies(6).min_games(10);
/// assert!(sicilian.line("2. Ke3").is_err());
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeOptions {
    pub(super) start: Position,
    /// The moves from `start` to `root`.
    pub(super) lead: Vec<Move>,
    pub(super) root: Position,
    pub(super) plies: usize,
    pub(super) min_games: u64,
    pub(super) top_games: usize,
    pub(super) memory: usize,
    pub(super) temp_dir: Option<PathBuf>,
}

impl TreeOptions {
    /// Every move of the first two plies of standard chess.
    pub fn new() -> TreeOptions {
        TreeOptions {
            start: Position::new(),
            lead: Vec::new(),
            root: Position::new(),
            plies: USUAL_PLIES,
            min_games: 1,
            top_games: 0,
            memory: USUAL_MEMORY,
            temp_dir: None,
        }
    }

    /// Starts at this position, in place of any that was set. Only the games of its variant can have it.
    pub fn position(self, position: &Position) -> TreeOptions {
        TreeOptions { start: position.clone(), lead: Vec::new(), root: position.clone(), ..self }
    }

    /// Starts where these moves lead from the position so far. Games that got there by other moves count too.
    ///
    /// It is an error if a move is not legal.
    pub fn line(mut self, moves: &str) -> Result<TreeOptions, Diagnostic> {
        for node in moves.parse::<Movetext>()?.line().nodes() {
            let played = self.root.play_san(node.san()).map_err(|error| {
                Diagnostic::new(error.code(), self.root.describe_error(&error, &node.san().to_string()))
            })?;
            self.lead.push(played);
        }
        Ok(self)
    }

    /// How many plies the tree goes on from there: from 1 to 256, and by default 2.
    pub fn plies(self, plies: impl Into<Option<usize>>) -> TreeOptions {
        TreeOptions { plies: plies.into().unwrap_or(USUAL_PLIES), ..self }
    }

    /// Leaves out a move that was played in fewer games, with all that only it leads to.
    pub fn min_games(self, games: impl Into<Option<u64>>) -> TreeOptions {
        TreeOptions { min_games: games.into().unwrap_or(1), ..self }
    }

    /// Has a scan also list this many of the games that had the tree's position, the highest rated first.
    pub fn top_games(self, games: impl Into<Option<usize>>) -> TreeOptions {
        TreeOptions { top_games: games.into().unwrap_or(0), ..self }
    }

    /// The tree's position, its plies, and the number of top games.
    #[doc(hidden)]
    pub fn extent(&self) -> (&Position, usize, usize) {
        (&self.root, self.plies, self.top_games)
    }

    /// About how many bytes the counts may take before they go to a temporary file: by default 256 MiB, and 64 KiB at
    /// the least. It is an error if the finished tree takes more.
    pub fn memory(self, bytes: impl Into<Option<usize>>) -> TreeOptions {
        TreeOptions { memory: bytes.into().unwrap_or(USUAL_MEMORY).max(64 << 10), ..self }
    }

    /// Where to put temporary files, instead of the system's folder for them.
    pub fn temp_dir(self, folder: impl Into<Option<PathBuf>>) -> TreeOptions {
        TreeOptions { temp_dir: folder.into(), ..self }
    }
}

impl Default for TreeOptions {
    fn default() -> TreeOptions {
        TreeOptions::new()
    }
}
