//! Works out the columns of one game, doing each piece of work at most once and only when asked.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use notation_core::__private::fields::{GameReader, MoveField, MoveFields, Moves, bounded};
use notation_core::search::{Opening, OpeningBook, Repertoire, RepertoireExit, Search};
use notation_core::{Code, Color, Diagnostic, EnPassant, MainLine, Record, TagSelector, same_name};

use super::main_lines::MainLines;
use super::repertoire::RepertoireField;
use super::sides::Sides;
use super::{Cell, Column, ColumnId, ColumnSet, ColumnType, GameSource, StoredColumns, Value, Work};
use crate::reference::{Novelty, Reference};
use crate::text::{append_json_string, clip};

/// Each warning about a repeated tag costs a pass over all tags.
const MAX_REPEATS_NOTED: usize = 8;

/// A thread's scratch space, which its rows reuse.
#[derive(Clone)]
pub struct RowReader {
    fields: GameReader,
    lines: MainLines,
    /// For `movetext` and searches, which play a game in their own ways.
    spare_line: MainLine,
    stored: Arc<StoredColumns>,
    search: Option<Arc<Search>>,
    reference: Option<Arc<Reference>>,
    taken: Arc<[String]>,
    outputs: Arc<[Column]>,
    book: Option<Arc<OpeningBook>>,
    /// With the rule for the FEN of its last position.
    repertoire: Option<(Arc<Repertoire>, EnPassant)>,
    scratch: Vec<u8>,
}

impl RowReader {
    pub fn new(columns: &ColumnSet) -> RowReader {
        RowReader {
            fields: GameReader::new(&columns.tags),
            lines: MainLines::new(
                columns.parsed_condition_needs,
                columns.condition_needs,
                columns.output_needs,
                columns.en_passant,
            )
            .until_error(columns.until_error),
            spare_line: Work::REPLAY.main_line(),
            stored: Arc::new(StoredColumns::new(&columns.tags)),
            search: columns.search.clone(),
            reference: columns.reference.clone(),
            taken: columns.taken.clone().into(),
            outputs: columns.outputs.clone().into(),
            book: columns.book.clone(),
            repertoire: columns.repertoire.clone().map(|repertoire| (repertoire, columns.en_passant)),
            scratch: Vec::new(),
        }
    }

    pub fn stored_columns(&self) -> &StoredColumns {
        &self.stored
    }

    #[inline]
    pub fn row<'a>(&'a mut self, game: GameSource<'a>, source: usize) -> Row<'a> {
        self.fields.tags.next_game();
        self.lines.next_game();
        let RowReader {
            fields,
            lines,
            spare_line,
            taken,
            outputs,
            book,
            repertoire,
            stored,
            search,
            reference,
            scratch,
        } = self;
        let (book, repertoire) = (book.as_deref(), repertoire.as_ref());
        Row {
            game,
            stored,
            search,
            reference,
            novelty: None,
            source,
            fields,
            lines,
            spare_line,
            taken,
            outputs,
            book,
            opening: None,
            repertoire,
            exit: None,
            sides: Sides::BOTH,
            scratch,
        }
    }
}

/// A selected game, as the step of [`Scan::run`](crate::Scan::run) gets it.
pub struct Row<'a> {
    pub(super) game: GameSource<'a>,
    stored: &'a StoredColumns,
    search: &'a Option<Arc<Search>>,
    pub(super) reference: &'a Option<Arc<Reference>>,
    pub(super) novelty: Option<Option<Novelty<'a>>>,
    source: usize,
    fields: &'a mut GameReader,
    pub(super) lines: &'a mut MainLines,
    pub(super) spare_line: &'a mut MainLine,
    taken: &'a [String],
    outputs: &'a [Column],
    book: Option<&'a OpeningBook>,
    opening: Option<Option<&'a Opening>>,
    repertoire: Option<&'a (Arc<Repertoire>, EnPassant)>,
    exit: Option<Option<RepertoireExit<'a>>>,
    pub(crate) sides: Sides,
    scratch: &'a mut Vec<u8>,
}

impl<'a> Row<'a> {
    /// The game itself.
    pub fn record(&self) -> &'a Record<'a> {
        self.game.record()
    }

    /// The index of the source that the game came from.
    pub fn source(&self) -> usize {
        self.source
    }

    /// The value of one of the query's columns of games.
    ///
    /// It is an error if the work that the column needs finds the game broken, or if the query has no such column.
    pub fn get(&mut self, name: &str) -> Result<Value, Diagnostic> {
        let outputs = self.outputs;
        match outputs.iter().find(|column| column.name() == name && column.is_per_game()) {
            Some(column) => self.cell(column).map(Value::from_cell),
            None => Err(self
                .game
                .record()
                .error(Code::BadValue, format!("the query has no column of games `{}`", clip(name)))),
        }
    }

    /// Marks the game as selected: from here on, it is asked for output columns.
    pub(crate) fn begin_output(&mut self) {
        self.lines.begin_output();
    }

    pub(crate) fn has_tag(&mut self, slot: usize) -> bool {
        self.fields.tags.index(self.game.record(), slot).is_some()
    }

    /// The error at which the main line ends, if it was read only so far.
    pub(crate) fn take_error(&mut self) -> Option<Diagnostic> {
        self.lines.error.take()
    }

    /// The values that did not fit their columns.
    pub(crate) fn take_bad_values(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.fields.tags.bad_values.drain(..).map(|(_, warning)| warning)
    }

    /// The value of a column of games. It is an error if the work that it needs finds the game broken.
    pub(crate) fn cell(&mut self, column: &Column) -> Result<Cell<'_>, Diagnostic> {
        let game = self.game;
        if let Some(held) = game.indexed() {
            match (self.stored.cell(column, held), column.id) {
                (Some(cell), _) => return Ok(cell),
                (_, ColumnId::Game(field)) if field.needs_only_moves() => {
                    return Ok(field.of_moves(self.lines.read(game, column.needs)?));
                }
                _ => {}
            }
        }
        match column.id {
            ColumnId::OfPlayer(field) => return self.of_player(field, column),
            ColumnId::Novelty(field) => return self.of_novelty(field, column),
            ColumnId::MatchPly => return self.match_ply(),
            _ => {}
        }
        let (record, slot) = (game.record(), column.slots[0]);
        Ok(match column.id {
            ColumnId::Tag => match column.column_type {
                ColumnType::Integer => Cell::integer(self.fields.tags.integer(record, slot)),
                ColumnType::Date => self.fields.tags.date(record, slot).map_or(Cell::Null, Cell::Date),
                _ => self.fields.tags.text(record, slot).map_or(Cell::Null, Cell::Text),
            },
            ColumnId::Player => self.fields.tags.name(record, slot).map_or(Cell::Null, Cell::Text),
            ColumnId::Rating => Cell::integer(self.fields.tags.rating(record, slot)),
            ColumnId::Id => Cell::integer(self.fields.tags.id(record, slot)),
            ColumnId::Game(field) => {
                let lines = &mut *self.lines;
                self.fields.value(field, record, move || lines.read(game, column.needs))?
            }
            ColumnId::OtherTags => self.other_tags(),
            ColumnId::Movetext => self.movetext()?,
            ColumnId::BookEco => self.opening()?.map_or(Cell::Null, |opening| self.plain_copy(opening.eco().as_str())),
            ColumnId::BookName => self.opening()?.map_or(Cell::Null, |opening| Cell::Text(opening.name())),
            ColumnId::Repertoire(field) => self.of_repertoire(field, column)?,
            ColumnId::Move(_) | ColumnId::OfPlayer(_) | ColumnId::Novelty(_) | ColumnId::MatchPly => Cell::Null,
        })
    }

    fn match_ply(&mut self) -> Result<Cell<'_>, Diagnostic> {
        let found = self.search.as_deref().map(|search| self.find(search)).transpose()?.flatten();
        Ok(Cell::integer(found.and_then(|found| found.ply()).map(|ply| ply as i64)))
    }

    /// The replayed line, for a result that is many times its size.
    pub(crate) fn bounded_line(&mut self) -> Result<&MainLine, Diagnostic> {
        let line = self.lines.read(self.game, Work::REPLAY)?;
        // An index holds no long game.
        if self.game.indexed().is_some() { Ok(line) } else { bounded(self.game.record(), line) }
    }

    /// `work` is that of `fields`.
    pub(super) fn moves(&mut self, fields: MoveFields, work: Work) -> Result<Moves<'_>, Diagnostic> {
        if self.indexed().is_some() && Moves::needs_only_moves(fields) {
            let names = Color::ALL.map(|side| fields.has(MoveField::Mover).then(|| self.player(side)).flatten());
            let ratings = Color::ALL.map(|side| self.rating(side).map(i64::from));
            return Ok(Moves::of_bare_line(fields, self.lines.read(self.game, work)?, names, ratings));
        }
        let line = bounded(self.game.record(), self.lines.read(self.game, work)?)?;
        Ok(Moves::new(fields, self.game.record(), &mut self.fields.tags, line))
    }

    /// The text of a variant that cannot be played is still worth having.
    fn movetext(&mut self) -> Result<Cell<'_>, Diagnostic> {
        match self.spare_line.read(self.game.record()) {
            Err(error) if error.code() != Code::UnsupportedVariant => Err(error),
            _ => Ok(Cell::Text(match self.game.record().whole_movetext() {
                Cow::Borrowed(text) => text.trim(),
                Cow::Owned(text) => {
                    *self.scratch = text.into_bytes();
                    str::from_utf8(self.scratch).unwrap_or_default().trim()
                }
            })),
        }
    }

    fn opening(&mut self) -> Result<Option<&'a Opening>, Diagnostic> {
        if let (None, Some(book)) = (self.opening, self.book) {
            self.opening = Some(book.classify(self.game.record())?);
        }
        Ok(self.opening.flatten())
    }

    fn of_repertoire(&mut self, field: RepertoireField, column: &Column) -> Result<Cell<'_>, Diagnostic> {
        let Some((repertoire, en_passant)) = self.repertoire else { return Ok(Cell::Null) };
        if self.exit.is_none() {
            self.exit = Some(repertoire.exit(self.game.record())?);
        }
        let Some(Some(exit)) = &self.exit else { return Ok(Cell::Null) };
        Ok(field
            .value(exit, *en_passant, |color| self.fields.tags.name(self.game.record(), column.slots[color as usize])))
    }

    fn plain_copy(&mut self, text: &str) -> Cell<'_> {
        self.scratch.clear();
        self.scratch.extend_from_slice(text.as_bytes());
        Cell::Plain(self.scratch)
    }

    fn other_tags(&mut self) -> Cell<'_> {
        let is_left = |name| !self.taken.iter().any(|taken| same_name(taken, name));
        let mut tags: Vec<_> = self.game.record().tags().enumerate().filter(|(_, (name, _))| is_left(name)).collect();
        // An object has no key twice. As in a column, the last of a repeated tag counts.
        tags.sort_unstable_by_key(|&(index, (name, _))| (name.len(), name, Reverse(index)));
        let repeats = tags.chunk_by(|(_, one), (_, other)| one.0 == other.0).filter(|same| same.len() > 1);
        for same in repeats.take(MAX_REPEATS_NOTED) {
            // Selecting a repeated tag gives the game its warning.
            TagSelector::new([same[0].1.0]).select(self.game.record());
        }
        tags.dedup_by_key(|(_, (name, _))| *name);
        tags.sort_unstable_by_key(|(index, _)| *index);

        let json = &mut *self.scratch;
        json.clear();
        json.push(b'{');
        for (_, (name, value)) in tags {
            if json.len() > 1 {
                json.push(b',');
            }
            append_json_string(json, name);
            json.push(b':');
            append_json_string(json, value);
        }
        json.push(b'}');
        Cell::Json(str::from_utf8(json).unwrap_or_default())
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Row").field("source", &self.source).field("game", &self.number()).finish_non_exhaustive()
    }
}
