//! A query: which games are wanted, which columns, and how the input is read.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, thread};

use notation_core::collection::Aliases;
use notation_core::search::{OpeningBook, Repertoire, Search};
use notation_core::{Diagnostic, EnPassant, Encoding, PieceLetters, ReadOptions, Shard};

use crate::columns::{Column, ColumnSet, Per, RowReader, Schema};
use crate::error::{QueryError, invalid};
use crate::filter::{Conditions, Filter, Players, Sample};
use crate::reference::Reference;

/// More threads than any machine has cores would only exhaust memory.
const MAX_THREADS: usize = 1024;

/// With `variant` and `fen`, since the moves mean nothing without the position that they start from.
const GAME_COLUMNS: &str =
    "game,event,site,date,round,white,black,result,white_elo,black_elo,eco,time_control,variant,fen,moves";
const MOVE_COLUMNS: &str = "game,ply,side,san,uci,fen_before,clock,time_spent,eval_cp,eval_mate";
const PLAYER_COLUMNS: &str =
    "game,date,player,side,player_elo,player_score,opponent,opponent_elo,accuracy,acpl,inaccuracies,mistakes,blunders";

/// The options of a [`Query`]. With none set, it takes every game, on all cores.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct QueryBuilder {
    columns: Vec<String>,
    optional_columns: bool,
    per: Option<Per>,
    conditions: Vec<String>,
    players: Vec<String>,
    white: Vec<String>,
    black: Vec<String>,
    aliases: Option<Arc<Aliases>>,
    invert: bool,
    until_error: bool,
    search: Option<Search>,
    sample: Option<Sample>,
    pub(crate) skip: Option<u64>,
    pub(crate) limit: Option<u64>,
    pub(crate) shard: Option<Shard>,
    threads: usize,
    book: Option<Arc<OpeningBook>>,
    repertoire: Option<Arc<Repertoire>>,
    reference: Option<Arc<Reference>>,
    pub(crate) no_index: bool,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) pieces: Option<PieceLetters>,
    pub(crate) max_game_bytes: Option<usize>,
    max_depth: Option<usize>,
    mover_evals: bool,
    en_passant: EnPassant,
}

impl QueryBuilder {
    /// Adds columns to the table: [built-in](crate::BuiltIn) ones, or tags by name. Without any, it has the usual ones.
    pub fn columns(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> QueryBuilder {
        self.columns.extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives no warning for a column whose tag no game has. It suits columns that a program chose, and not its user.
    pub fn optional_columns(self, optional_columns: bool) -> QueryBuilder {
        QueryBuilder { optional_columns, ..self }
    }

    /// What a row stands for; by default a game.
    pub fn per(self, per: impl Into<Option<Per>>) -> QueryBuilder {
        QueryBuilder { per: per.into(), ..self }
    }

    /// When the columns that hold a FEN name an en passant square; by default after every double pawn push.
    pub fn en_passant(self, en_passant: EnPassant) -> QueryBuilder {
        QueryBuilder { en_passant, ..self }
    }

    /// With [`Per::Move`], gives a broken game's rows up to its error, which is still reported.
    ///
    /// For its columns and conditions, such a game ends there. `movetext` still needs all of it.
    pub fn until_error(self, until_error: bool) -> QueryBuilder {
        QueryBuilder { until_error, ..self }
    }

    /// Adds a condition that a game must meet, such as `min_elo >= 2200 and speed == "blitz"`.
    ///
    /// `any(TEST)`, `all(TEST)`, `count(TEST) >= N` and `streak(TEST) >= N` ask about the moves of its main line. In a
    /// table of moves or players, a test on their columns picks the rows, and a game is selected if it has one.
    pub fn condition(mut self, condition: impl Into<String>) -> QueryBuilder {
        self.conditions.push(condition.into());
        self
    }

    /// Selects the games of this player, with either colour. Call it again for any of several.
    pub fn player(mut self, name: impl Into<String>) -> QueryBuilder {
        self.players.push(name.into());
        self
    }

    /// Selects the games in which this player has White. Call it again for any of several.
    ///
    /// With [`black`](Self::black) or [`player`](Self::player) too, a game must have a name of each.
    pub fn white(mut self, name: impl Into<String>) -> QueryBuilder {
        self.white.push(name.into());
        self
    }

    /// Selects the games in which this player has Black, as [`white`](Self::white) does.
    pub fn black(mut self, name: impl Into<String>) -> QueryBuilder {
        self.black.push(name.into());
        self
    }

    /// Renames the players before anything else looks at a game: its tests, its columns and the step of a scan.
    ///
    /// A player is still selected by an old spelling. A game that is copied byte for byte keeps the names that it has.
    pub fn aliases(self, aliases: impl Into<Option<Arc<Aliases>>>) -> QueryBuilder {
        QueryBuilder { aliases: aliases.into(), ..self }
    }

    /// Selects the games that this search of the board finds.
    pub fn search(self, search: Search) -> QueryBuilder {
        QueryBuilder { search: (!search.is_empty()).then_some(search), ..self }
    }

    /// Selects a share of the games, from 0 to 1, by chance. The same seed picks the same games.
    pub fn sample(self, share: impl Into<Option<f64>>, seed: u64) -> QueryBuilder {
        QueryBuilder { sample: share.into().map(|share| Sample { share, seed }), ..self }
    }

    /// Takes the rest: all that the conditions, players, search and sample together do not select.
    ///
    /// The skip and the limit then count those games. A broken game is in neither part.
    pub fn invert(self, invert: bool) -> QueryBuilder {
        QueryBuilder { invert, ..self }
    }

    /// Passes over the first selected games.
    pub fn skip(self, games: impl Into<Option<u64>>) -> QueryBuilder {
        QueryBuilder { skip: games.into(), ..self }
    }

    /// Stops after this many selected games.
    pub fn limit(self, games: impl Into<Option<u64>>) -> QueryBuilder {
        QueryBuilder { limit: games.into(), ..self }
    }

    /// Reads only one share of each source, which must be a plain or pzstd file.
    pub fn shard(self, shard: impl Into<Option<Shard>>) -> QueryBuilder {
        QueryBuilder { shard: shard.into(), ..self }
    }

    /// How many threads work; 0 means one for each core. The results are the same for any number.
    pub fn threads(self, threads: usize) -> QueryBuilder {
        QueryBuilder { threads, ..self }
    }

    /// The opening book for `book_eco` and `book_name`, for statistics, and for the tags of rewritten games.
    ///
    /// Without it, those two columns use the book that [`find_openings`](crate::find_openings) finds.
    pub fn openings(self, book: impl Into<Arc<OpeningBook>>) -> QueryBuilder {
        QueryBuilder { book: Some(book.into()), ..self }
    }

    /// The repertoire for `repertoire_ply` and the other columns that say where a game left it.
    pub fn repertoire(self, repertoire: impl Into<Arc<Repertoire>>) -> QueryBuilder {
        QueryBuilder { repertoire: Some(repertoire.into()), ..self }
    }

    /// The known games for `novelty_ply` and the other columns that say where a game left them.
    pub fn reference(self, reference: impl Into<Arc<Reference>>) -> QueryBuilder {
        QueryBuilder { reference: Some(reference.into()), ..self }
    }

    /// Reads the text of a file even if it has an [index](notation_index). The results are the same.
    pub fn no_index(self, no_index: bool) -> QueryBuilder {
        QueryBuilder { no_index, ..self }
    }

    /// As [`ReadOptions::encoding`].
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> QueryBuilder {
        QueryBuilder { encoding: encoding.into(), ..self }
    }

    /// As [`ReadOptions::pieces`].
    pub fn pieces(self, pieces: impl Into<Option<PieceLetters>>) -> QueryBuilder {
        QueryBuilder { pieces: pieces.into(), ..self }
    }

    /// As [`ReadOptions::mover_evals`].
    pub fn mover_evals(self, mover_evals: bool) -> QueryBuilder {
        QueryBuilder { mover_evals, ..self }
    }

    /// As [`ReadOptions::max_game_bytes`].
    pub fn max_game_bytes(self, bytes: impl Into<Option<usize>>) -> QueryBuilder {
        QueryBuilder { max_game_bytes: bytes.into(), ..self }
    }

    /// As [`ReadOptions::max_depth`].
    pub fn max_depth(self, depth: impl Into<Option<usize>>) -> QueryBuilder {
        QueryBuilder { max_depth: depth.into(), ..self }
    }

    /// Checks the columns and compiles the conditions.
    pub fn build(self) -> Result<Query, QueryError> {
        if self.sample.is_some_and(|sample| !(0.0..=1.0).contains(&sample.share)) {
            return Err(invalid("a sample is a share of the games, from 0 to 1").into());
        }
        if self.invert && !self.has_tests() {
            let error = invalid("every game is selected, so there is no rest to take");
            return Err(error.with_option_hint("[[invert]] needs a condition, a player, a search or a sample").into());
        }
        let mut columns = ColumnSet::new(self.book.clone());
        columns.repertoire = self.repertoire.clone();
        (columns.reference, columns.search) = (self.reference.clone(), self.search.clone().map(Arc::new));
        columns.en_passant = self.en_passant;
        let per = self.per.unwrap_or_default();
        columns.per = per;
        if self.until_error {
            if per != Per::Move {
                let error = invalid("only a table of moves can hold a part of a game");
                return Err(error.with_option_hint("[[until_error]] needs [[per=move]]").into());
            }
            columns.read_until_error();
        }
        let players = Players::new(&self.players, &self.white, &self.black, self.aliases.as_deref())?;
        let conditions =
            Conditions::new(&self.conditions, players.as_ref(), self.sample, self.search.clone(), &mut columns)?
                .inverted(self.invert);
        if per == Per::Move {
            columns.replay_output();
        }
        let mut named: Vec<Column> = Vec::new();
        for name in &self.columns {
            let column = columns.output(name)?;
            if named.iter().any(|other| other.name() == column.name()) {
                return Err(invalid(format_args!("the column `{}` is named twice", column.name())).into());
            }
            if !self.optional_columns {
                columns.watch(&column);
            }
            named.push(column.within(per)?);
        }
        Ok(Query { options: self, columns, conditions, players, named })
    }

    pub(crate) fn has_tests(&self) -> bool {
        let texts = [&self.conditions, &self.players, &self.white, &self.black];
        texts.iter().any(|texts| !texts.is_empty()) || self.search.is_some() || self.sample.is_some()
    }
}

/// Which games are wanted, which columns, and how the input is read. It can be used for many scans.
///
/// ```
/// use notation_table::{ColumnType, Per, Query};
///
/// let query = Query::builder().per(Per::Move).columns(["game", "clock"]).condition("has_clocks").build()?;
/// assert_eq!(query.schema().columns()[1].column_type(), ColumnType::Seconds);
/// # Ok::<(), notation_table::QueryError>(())
/// ```
#[derive(Clone)]
pub struct Query {
    pub(crate) options: QueryBuilder,
    pub(crate) columns: ColumnSet,
    pub(crate) conditions: Conditions,
    pub(crate) players: Option<Players>,
    named: Vec<Column>,
}

impl Query {
    /// Starts a query.
    pub fn builder() -> QueryBuilder {
        QueryBuilder::default()
    }

    /// The columns of its table. If it names none, a scan of several sources puts `file` before these.
    pub fn schema(&self) -> Schema {
        self.clone().add_table_columns(1)
    }

    /// Its conditions, players, sample and board search, to be asked of one record at a time.
    pub fn filter(&self) -> Filter {
        Filter { conditions: self.conditions.clone(), rows: RowReader::new(&self.columns), aliases: self.aliases() }
    }

    /// The players whose games it selects; `None` if it names none, or is [inverted](QueryBuilder::invert).
    pub(crate) fn players(&self) -> Option<&Players> {
        self.players.as_ref().filter(|_| !self.options.invert)
    }

    /// Its table of aliases.
    pub fn aliases(&self) -> Option<Arc<Aliases>> {
        self.options.aliases.clone()
    }

    /// The opening book that it [found](crate::find_openings) and read, if a column needed one and none was given.
    pub fn found_openings(&self) -> Option<&Path> {
        self.columns.found_book()
    }

    /// Whether it takes every game that it reads.
    pub fn selects_all(&self) -> bool {
        !self.options.has_tests() && self.options.skip.or(self.options.limit).is_none()
    }

    /// The tags that its table is made of, if it names its columns, and neither they nor its tests need more of a game.
    pub fn tags_alone(&self) -> Option<&[String]> {
        let QueryBuilder { per, search, sample, aliases, skip, .. } = &self.options;
        let needs_more = search.is_some() || sample.is_some() || aliases.is_some() || skip.is_some();
        self.columns
            .tags_alone()
            .filter(|_| self.names_columns() && per.unwrap_or_default() == Per::Game && !needs_more)
    }

    /// Whether it reads only a share of each source.
    pub fn is_sharded(&self) -> bool {
        self.options.shard.is_some()
    }

    /// The encoding, if it names one.
    pub fn encoding(&self) -> Option<Encoding> {
        self.options.encoding
    }

    /// How many threads work.
    pub fn threads(&self) -> usize {
        let threads = NonZero::new(self.options.threads).or_else(|| thread::available_parallelism().ok());
        threads.map_or(1, NonZero::get).min(MAX_THREADS)
    }

    /// Whether it names columns, or says what a row is.
    pub(crate) fn asks_for_table(&self) -> bool {
        !self.named.is_empty() || self.options.per.is_some()
    }

    pub(crate) fn names_columns(&self) -> bool {
        !self.named.is_empty()
    }

    /// Only a table has the usual columns, so they are added when one is made.
    pub(crate) fn add_table_columns(&mut self, sources: usize) -> Schema {
        let per = self.options.per.unwrap_or_default();
        if !self.named.is_empty() {
            return Schema { columns: self.named.clone(), per };
        }
        // Games are numbered within their files.
        let file = (sources > 1).then_some("file");
        let usual = match per {
            Per::Game => GAME_COLUMNS,
            Per::Move => MOVE_COLUMNS,
            Per::Player => PLAYER_COLUMNS,
        };
        let names = file.into_iter().chain(usual.split(','));
        Schema { columns: names.map(|name| self.columns.output(name).expect("a usual column is valid")).collect(), per }
    }

    /// Adds a column of games to sort or group by.
    pub(crate) fn add_key_column(&mut self, name: &str) -> Result<Column, Diagnostic> {
        let column = self.columns.output(name)?.within(Per::Game)?;
        self.columns.watch(&column);
        Ok(column)
    }

    /// The read options that hold for PGN of our own making too.
    pub(crate) fn limits(&self) -> ReadOptions {
        let options = ReadOptions::new().max_game_bytes(self.options.max_game_bytes).max_depth(self.options.max_depth);
        options.mover_evals(self.options.mover_evals)
    }

    /// The options that it reads a file with, which are also those to index it with.
    pub fn read_options(&self) -> ReadOptions {
        self.limits().encoding(self.options.encoding).pieces(self.options.pieces).shard(self.options.shard)
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Query").field(&self.options).finish()
    }
}
