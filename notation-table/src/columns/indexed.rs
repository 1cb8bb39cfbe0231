//! Where a row gets its values: from a game's text, or from an index that holds the game.

use notation_core::__private::fields::GameField;
use notation_core::collection::Summary;
use notation_core::search::{Match, Search};
use notation_core::{Color, Diagnostic, Outcome, Record};
use notation_index::__private::{Field, IndexedGame, LazyRecord};

use super::{Cell, Column, ColumnId, Row};

/// The game of a row.
#[derive(Clone, Copy)]
pub enum GameSource<'a> {
    Text(&'a Record<'a>),
    /// Its text is read only for what the index lacks.
    Index(&'a LazyRecord<'a>),
}

impl<'a> GameSource<'a> {
    #[inline(always)]
    pub fn record(self) -> &'a Record<'a> {
        match self {
            GameSource::Text(record) => record,
            GameSource::Index(lazy) => lazy.get(),
        }
    }

    #[inline(always)]
    pub fn indexed(self) -> Option<IndexedGame<'a>> {
        if let GameSource::Index(lazy) = self { Some(lazy.game) } else { None }
    }
}

/// Finds the columns of a query among those that an index stores.
pub struct StoredColumns {
    /// By slot: the place of the tag as text, as a name and as a rating.
    tags: Vec<[Option<usize>; 3]>,
    fields: Vec<Option<usize>>,
}

impl StoredColumns {
    /// A tag's slot is its place in `tags`.
    pub fn new(tags: &[String]) -> StoredColumns {
        let places = |tag: &String| {
            let side = |names: [&str; 2]| Color::ALL.into_iter().find(|&color| names[color as usize] == tag);
            let (player, rating) = (side(["White", "Black"]), side(["WhiteElo", "BlackElo"]));
            [Some(Field::Tag(tag)), player.map(Field::Player), rating.map(Field::Rating)].map(|field| field?.place())
        };
        let fields = GameField::ALL.iter().map(|&field| Field::Game(field).place()).collect();
        StoredColumns { tags: tags.iter().map(places).collect(), fields }
    }

    #[inline]
    pub fn place(&self, column: &Column) -> Option<usize> {
        match column.id {
            ColumnId::Tag => self.tags[column.slots[0]][0],
            ColumnId::Player => self.tags[column.slots[0]][1],
            ColumnId::Rating => self.tags[column.slots[0]][2],
            ColumnId::Game(field) => self.fields[field as usize],
            _ => None,
        }
    }

    /// The value of a column, if the index has it.
    #[inline]
    pub fn cell<'a>(&self, column: &Column, IndexedGame { segment, game }: IndexedGame<'a>) -> Option<Cell<'a>> {
        match column.id {
            ColumnId::Game(GameField::Game) => Some(Cell::Int(segment.number(game) as i64)),
            ColumnId::Game(GameField::Line) => Some(Cell::Int(segment.line_number(game) as i64)),
            _ => self.place(column).map(|place| segment.cell(game, place)),
        }
    }
}

impl Column {
    pub(crate) fn is_player(&self) -> bool {
        self.id == ColumnId::Player
    }

    pub(crate) fn is_game_number(&self) -> bool {
        self.id == ColumnId::Game(GameField::Game)
    }
}

/// The value of a column that every index stores.
pub fn stored<'a>(IndexedGame { segment, game }: IndexedGame<'a>, field: Field<'_>) -> Cell<'a> {
    field.place().map_or(Cell::Null, |place| segment.cell(game, place))
}

/// What the [`Record`] of the same name gives, without reading the text of a game that an index holds.
impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn indexed(&self) -> Option<IndexedGame<'a>> {
        self.game.indexed()
    }

    #[inline]
    pub(crate) fn number(&self) -> u64 {
        self.indexed().map_or_else(|| self.record().number(), |held| held.segment.number(held.game))
    }

    pub(crate) fn player(&self, side: Color) -> Option<&'a str> {
        self.indexed().map_or_else(|| self.record().player(side), |held| stored(held, Field::Player(side)).as_text())
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.indexed().map_or_else(|| self.record().outcome(), |held| held.segment.scores()(held.game).0)
    }

    pub(crate) fn rating(&self, side: Color) -> Option<u32> {
        let Some(held) = self.indexed() else { return self.record().rating(side) };
        Some(held.segment.scores()(held.game).1[side as usize]).filter(|&rating| rating > 0)
    }

    pub(crate) fn summary(&self) -> Result<Summary, Diagnostic> {
        let Some(held) = self.indexed() else { return Summary::from_record(self.record()) };
        let date = stored(held, Field::Game(GameField::Date)).date();
        let plies = if let Cell::Int(plies) = stored(held, Field::Game(GameField::Plies)) { plies } else { 0 };
        let opening =
            stored(held, Field::Tag("Opening")).as_text().or_else(|| stored(held, Field::Tag("ECO")).as_text());
        let players = Color::ALL.map(|side| (self.player(side), self.rating(side)));
        Ok(Summary::new(self.outcome(), date, players, opening, plies as usize))
    }

    pub(crate) fn find(&mut self, search: &Search) -> Result<Option<Match>, Diagnostic> {
        let has_all = |held: &IndexedGame<'_>| !search.has_variations() || !held.segment.may_have_variations(held.game);
        let Some(held) = self.indexed().filter(has_all) else { return search.find(self.record()) };
        held.segment.read_line(held.game, self.spare_line);
        Ok(search.find_in(self.spare_line))
    }
}
