//! The moves that were played from a position, with their results.

mod indexed;
mod report;
mod top_games;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use notation_core::collection::{OpeningTree, TopGame, TreeBuilder, TreeGame, TreeOptions, names_fit};
use notation_core::search::OpeningBook;
use notation_core::{Color, Diagnostic};
use notation_index::__private::Segment;

use self::indexed::IndexedGames;
use self::top_games::TopGames;
use crate::error::invalid;
use crate::format::format_extension;
use crate::observer::{Finding, Observer, ScanProgress};
use crate::openings::{find_openings, with_origin};
use crate::report::csv_line;
use crate::scan::{Event, Keep, Scan};
use crate::text::clip;
use crate::write::delimited_row;

/// How many of the players that a name selects are listed in the warning.
const LISTED_NAMES: usize = 4;

/// A way to write a [`Report`](crate::Report). Only an [`OpeningTree`] is PGN or a book, and only standings are a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReportFormat {
    /// Text for people to read, with a row for each move.
    Text,
    /// The [table](crate::Report::table) with a row for each move, as CSV.
    Csv,
    /// The same table as TSV.
    Tsv,
    /// One JSON object.
    Json,
    /// One game with variations.
    Pgn,
    /// A Polyglot book.
    Polyglot,
    /// A web page.
    Html,
}

/// What the step gives for a selected game.
enum Counted {
    /// With its entry for the top games, if they are wanted and it had the tree's position.
    Read(TreeGame, Option<Box<TopGame>>),
    /// Its source, its place in an index, and the colour of the selected player.
    Held(usize, Arc<Segment>, usize, Option<Color>),
}

impl Scan {
    /// Counts the moves that the selected games played from a position, and from those after it.
    ///
    /// If the query selects a player, the tree also has that player's own results. Positions are named by the query's
    /// book, or else by the [user's](find_openings).
    ///
    /// Set the position in `options` only: a [search](crate::QueryBuilder::search) for it would leave out the games that
    /// join the tree further on.
    ///
    /// ```
    /// use notation_core::collection::TreeOptions;
    /// use notation_table::{Query, Source};
    ///
    /// let pgn = "[Black \"Ash\"] 1. e4 c5 0-1\n[Black \"Birch\"] 1. e4 e5 1-0";
    /// let mut scan = Query::builder().black("Ash").build()?.scan([Source::bytes("games", pgn)])?;
    /// let tree = scan.tree(&TreeOptions::new().line("1. e4")?, |finding| eprintln!("{finding}"))?;
    /// let reply = tree.moves().next().unwrap();
    /// assert_eq!(reply.san().to_string(), "c5");
    /// assert_eq!(reply.tally().player_results().unwrap().share(), Some(1.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tree(&mut self, options: &TreeOptions, mut observer: impl Observer) -> Result<OpeningTree, Diagnostic> {
        let mut builder = TreeBuilder::new(options)?;
        if let Some(book) = self.query.columns.book() {
            builder = builder.openings(book);
        } else if let Some(path) = find_openings() {
            builder = builder.openings(OpeningBook::from_path(path).map_err(with_origin)?);
        }
        let (mut reader, players, mut has_games) = (builder.reader(), self.query.players().cloned(), false);
        let (mut names, mut progress) = (Vec::<String>::new(), ScanProgress::default());
        let ((root, plies, wanted), mut indexed) = (options.extent(), IndexedGames::default());
        let mut top = TopGames::new(wanted);
        // Each game of a selected player needs its row, which says what colour the player has.
        self.sets = players.is_none().then(Vec::new);
        let read = self.run(
            Keep::Nothing,
            move |row, _| {
                let color = players.as_ref().and_then(|players| players.color_in(row));
                let name = color.and_then(|color| row.player(color)).map(Box::<str>::from);
                if let Some(held) = row.indexed() {
                    return Ok((Counted::Held(row.source(), held.segment.clone(), held.game, color), name));
                }
                let game = reader.read(row.record(), color)?;
                let listed = (wanted > 0 && game.move_at_root().is_some()).then(|| Box::new(top_games::of_row(row)));
                Ok((Counted::Read(game, listed), name))
            },
            |event| match event {
                Event::Game(_, (counted, name)) => {
                    let is_new = |name: &str| !names.iter().any(|known| known == name || names_fit(known, name));
                    let new = name.filter(|name| names.len() <= LISTED_NAMES && is_new(name));
                    names.extend(new.map(String::from));
                    has_games = true;
                    match counted {
                        Counted::Held(source, segment, game, color) => indexed.add(source, segment, game, color),
                        Counted::Read(game, listed) => {
                            if let Some(listed) = listed {
                                let ratings = listed.white_elo.unwrap_or(0) + listed.black_elo.unwrap_or(0);
                                let played = game.move_at_root().flatten();
                                top.offer((ratings, listed.source), played, || listed.game, || (*listed).clone());
                            }
                            builder.add(&game)?;
                        }
                    }
                    Ok(())
                }
                Event::Progress(latest) => Ok(observer.progress(latest).map(|()| progress = latest)?),
                other => other.report_to(&mut observer),
            },
        );
        self.sets.take().into_iter().flatten().for_each(|set| indexed.add_set(set));
        read?;
        has_games |= !indexed.is_empty();
        let tick = &mut || observer.progress(progress);
        let mut tree = if indexed.is_empty() || indexed.is_better_played(root, plies) {
            indexed.play_into(&mut builder, tick)?;
            builder.finish(tick)?
        } else {
            builder.finish_with(Some(&mut |position| indexed.tallies(position)), tick)?
        };
        if wanted > 0 {
            indexed.offer_to(&mut top, root);
            top.add_to(&mut tree, self.sources());
        }
        if names.len() > 1 {
            let more = if names.len() > LISTED_NAMES { " and others" } else { "" };
            let listed: Vec<_> = names.iter().take(LISTED_NAMES).map(|name| clip(name)).collect();
            let message = format!("the games of several players are added up: {}{more}", listed.join("; "));
            observer.finding(Finding::summary(invalid(message)));
        }
        if has_games && tree.tally().games() == 0 {
            observer.finding(Finding::summary(invalid(format_args!("no game has the position {}", tree.position()))));
        }
        Ok(tree)
    }
}

impl ReportFormat {
    /// The format of this name or extension, in any letter case: `text` or `txt`, `csv`, `tsv`, `json`, `pgn`, `polyglot` or `bin`, `html` or `htm`.
    pub fn from_name(name: &str) -> Option<ReportFormat> {
        Some(match &*name.to_ascii_lowercase() {
            "text" | "txt" => ReportFormat::Text,
            "csv" => ReportFormat::Csv,
            "tsv" => ReportFormat::Tsv,
            "json" => ReportFormat::Json,
            "pgn" => ReportFormat::Pgn,
            "polyglot" | "bin" => ReportFormat::Polyglot,
            "html" | "htm" => ReportFormat::Html,
            _ => return None,
        })
    }

    /// The format that a file's name promises.
    pub fn from_path(path: impl AsRef<Path>) -> Option<ReportFormat> {
        ReportFormat::from_name(&format_extension(path)?)
    }

    /// How deep a tree in this format goes unless the user says: 2 plies to be read as a table or JSON, and 20 to be
    /// played through.
    pub fn usual_plies(self) -> usize {
        match self {
            ReportFormat::Text | ReportFormat::Csv | ReportFormat::Tsv | ReportFormat::Json | ReportFormat::Html => 2,
            ReportFormat::Pgn | ReportFormat::Polyglot => 20,
        }
    }

    /// Writes a tree, in many small writes.
    pub fn write_tree(self, tree: &OpeningTree, mut out: impl Write) -> Result<(), Diagnostic> {
        match self {
            ReportFormat::Text => report::text_lines(tree).try_for_each(|line| out.write_all(line.as_bytes()))?,
            ReportFormat::Csv | ReportFormat::Tsv => {
                let delimiter = if self == ReportFormat::Csv { b',' } else { b'\t' };
                out.write_all(delimited_row(report::columns(tree), delimiter).as_bytes())?;
                report::rows(tree).try_for_each(|row| out.write_all(csv_line(&row, delimiter).as_bytes()))?;
            }
            ReportFormat::Json => {
                serde_json::to_writer(&mut out, tree)
                    .map_err(|error| if error.is_io() { io::Error::from(error).into() } else { invalid(error) })?;
                out.write_all(b"\n")?;
            }
            ReportFormat::Pgn => write!(out, "{}", tree.to_game())?,
            ReportFormat::Polyglot => tree.write_polyglot(out)?,
            ReportFormat::Html => return Err(invalid("a tree is not written as a web page")),
        }
        Ok(())
    }
}
