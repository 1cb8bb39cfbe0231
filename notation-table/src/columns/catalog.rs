//! The built-in columns. A tag that is not here is text.

use notation_core::same_name;

use super::{ColumnType, Per, Work};

/// Which column it is, and so how its value is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnId {
    /// A tag, read as the column's column_type.
    Tag,
    Player,
    Game,
    File,
    Line,
    Date,
    Result,
    OtherTags,
    Year,
    Speed,
    Winner,
    MinElo,
    MaxElo,
    EloDiff,
    Plies,
    HasClocks,
    HasEvals,
    Clocks,
    Evals,
    Movetext,
    Moves,
    UciMoves,
    Fens,
    FinalFen,
    Ending,
    BookEco,
    BookName,
    DrawClaim,
    BestMoves,
    AvoidMoves,
    Move(MoveColumnId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveColumnId {
    Ply,
    Side,
    San,
    Uci,
    FenBefore,
    FenAfter,
    Piece,
    Capture,
    Check,
    Clock,
    TimeSpent,
    EvalCp,
    EvalMate,
    Nags,
    Comment,
}

impl ColumnId {
    pub fn per(self) -> Per {
        if matches!(self, ColumnId::Move(_)) { Per::Move } else { Per::Game }
    }

    /// Whether the column stands for its first tag.
    pub fn is_tag(self) -> bool {
        matches!(self, ColumnId::Tag | ColumnId::Player | ColumnId::Date | ColumnId::Result)
    }
}

/// A column that has a meaning of its own. Any other name stands for a tag, read as text.
///
/// ```
/// use notation_table::{BuiltIn, ColumnType, Per};
///
/// let clock = BuiltIn::find("clock").unwrap();
/// assert_eq!((clock.column_type(), clock.per()), (ColumnType::Seconds, Per::Move));
/// ```
#[derive(Debug)]
pub struct BuiltIn {
    pub(crate) name: &'static str,
    pub(crate) id: ColumnId,
    pub(crate) column_type: ColumnType,
    pub(crate) needs: Work,
    /// The tags that it reads: two at most.
    pub(crate) tags: &'static [&'static str],
    description: &'static str,
}

impl BuiltIn {
    /// Every built-in column, those of games first.
    pub fn all() -> &'static [BuiltIn] {
        BUILT_IN
    }

    /// The column of this name, whatever its letter case and underscores.
    pub fn find(name: &str) -> Option<&'static BuiltIn> {
        BUILT_IN.iter().find(|column| same_name(column.name, name))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its type.
    pub fn column_type(&self) -> ColumnType {
        self.column_type
    }

    /// Whether it has a value for each game or for each move.
    pub fn per(&self) -> Per {
        self.id.per()
    }

    /// How deep a game is read for it: `tags`, `parse` or `replay`.
    pub fn work(&self) -> &'static str {
        self.needs.depth()
    }

    /// What it means, in a line.
    pub fn description(&self) -> &'static str {
        self.description
    }
}

const RESULTS: &[&str] = &["1-0", "1/2-1/2", "0-1", "*"];
const SPEEDS: &[&str] = &["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];
const COLORS: &[&str] = &["white", "black"];
const ENDINGS: &[&str] = &["checkmate", "stalemate", "insufficient_material", "variant_end"];
const DRAW_CLAIMS: &[&str] = &["repetition", "fifty_moves"];
const PIECES: &[&str] = &["pawn", "knight", "bishop", "rook", "queen", "king"];

const ANNOTATED: Work = Work::REPLAY.and(Work::ANNOTATIONS);
const COMMENTED: Work = Work::REPLAY.and(Work::COMMENTS);

const fn tag(
    name: &'static str,
    column_type: ColumnType,
    tags: &'static [&'static str],
    description: &'static str,
) -> BuiltIn {
    of_tags(name, ColumnId::Tag, column_type, tags, description)
}

const fn of_tags(
    name: &'static str,
    id: ColumnId,
    column_type: ColumnType,
    tags: &'static [&'static str],
    description: &'static str,
) -> BuiltIn {
    BuiltIn { name, id, column_type, needs: Work::TAGS, tags, description }
}

const fn of_moves(
    name: &'static str,
    id: ColumnId,
    column_type: ColumnType,
    needs: Work,
    description: &'static str,
) -> BuiltIn {
    BuiltIn { name, id, column_type, needs, tags: &[], description }
}

const fn per_move(
    name: &'static str,
    id: MoveColumnId,
    column_type: ColumnType,
    needs: Work,
    description: &'static str,
) -> BuiltIn {
    of_moves(name, ColumnId::Move(id), column_type, needs, description)
}

#[rustfmt::skip]
const BUILT_IN: &[BuiltIn] = &[
    of_tags("game", ColumnId::Game, ColumnType::Integer, &[], "The game's number in its file, from 1, broken games counted"),
    of_tags("file", ColumnId::File, ColumnType::Text, &[], "The name of the file"),
    of_tags("line", ColumnId::Line, ColumnType::Integer, &[], "The line on which the game starts"),
    tag("event", ColumnType::Text, &["Event"], "The tournament or match"),
    tag("site", ColumnType::Text, &["Site"], "The place, or the game's URL"),
    of_tags("date", ColumnId::Date, ColumnType::Date, &["Date", "UTCDate"],
        "The Date tag, else UTCDate; any part may be unknown"),
    tag("round", ColumnType::Round, &["Round"], "The round; 3.2 comes before 3.10"),
    of_tags("white", ColumnId::Player, ColumnType::Text, &["White"], "White's name"),
    of_tags("black", ColumnId::Player, ColumnType::Text, &["Black"], "Black's name"),
    of_tags("result", ColumnId::Result, ColumnType::Choice(RESULTS), &["Result"], "The Result tag, else the end of the moves"),
    tag("white_elo", ColumnType::Integer, &["WhiteElo"], "White's rating"),
    tag("black_elo", ColumnType::Integer, &["BlackElo"], "Black's rating"),
    tag("white_rating_diff", ColumnType::Integer, &["WhiteRatingDiff"], "What the game did to White's rating"),
    tag("black_rating_diff", ColumnType::Integer, &["BlackRatingDiff"], "What the game did to Black's rating"),
    tag("white_fide_id", ColumnType::Integer, &["WhiteFideId"], "White's number with FIDE"),
    tag("black_fide_id", ColumnType::Integer, &["BlackFideId"], "Black's number with FIDE"),
    tag("ply_count", ColumnType::Integer, &["PlyCount"], "The length that the PlyCount tag claims"),
    tag("utc_date", ColumnType::Date, &["UTCDate"], "The day on which the game began, in UTC"),
    tag("event_date", ColumnType::Date, &["EventDate"], "The day on which the event began"),
    tag("end_date", ColumnType::Date, &["EndDate"], "The day on which the game ended"),
    tag("eco", ColumnType::Eco, &["ECO"], "The opening's code, as the ECO tag gives it"),
    tag("time_control", ColumnType::Text, &["TimeControl"], "The TimeControl tag, as written"),
    of_tags("other_tags", ColumnId::OtherTags, ColumnType::Object, &[], "The tags that no other column took, in order"),
    of_tags("year", ColumnId::Year, ColumnType::Integer, &["Date", "UTCDate"], "The year of date"),
    of_tags("speed", ColumnId::Speed, ColumnType::Choice(SPEEDS), &["TimeControl"], "The class of the time control"),
    of_tags("winner", ColumnId::Winner, ColumnType::Choice(COLORS), &[], "Who won; null for a draw or an unfinished game"),
    of_tags("min_elo", ColumnId::MinElo, ColumnType::Integer, &["WhiteElo", "BlackElo"],
        "The lower rating; null unless both are known"),
    of_tags("max_elo", ColumnId::MaxElo, ColumnType::Integer, &["WhiteElo", "BlackElo"],
        "The higher rating; null unless both are known"),
    of_tags("elo_diff", ColumnId::EloDiff, ColumnType::Integer, &["WhiteElo", "BlackElo"], "White's rating less Black's"),
    of_tags("best_moves", ColumnId::BestMoves, ColumnType::List(&ColumnType::Text), &["bm"],
        "The bm of an EPD line, in canonical SAN"),
    of_tags("avoid_moves", ColumnId::AvoidMoves, ColumnType::List(&ColumnType::Text), &["am"],
        "The am of an EPD line, in canonical SAN"),
    of_moves("plies", ColumnId::Plies, ColumnType::Integer, Work::PARSE, "The length of the main line"),
    of_moves("has_clocks", ColumnId::HasClocks, ColumnType::Boolean, Work::ANNOTATIONS,
        "Whether a move of the main line has a [%clk]"),
    of_moves("has_evals", ColumnId::HasEvals, ColumnType::Boolean, Work::ANNOTATIONS,
        "Whether a move of the main line has an [%eval]"),
    of_moves("clocks", ColumnId::Clocks, ColumnType::List(&ColumnType::Seconds), Work::ANNOTATIONS, "The [%clk] of each ply"),
    of_moves("evals", ColumnId::Evals, ColumnType::List(&ColumnType::Text), Work::ANNOTATIONS,
        "The [%eval] of each ply, such as 2.35 or #-4"),
    of_moves("movetext", ColumnId::Movetext, ColumnType::Text, Work::REPLAY, "The moves, comments and variations, as written"),
    of_moves("moves", ColumnId::Moves, ColumnType::List(&ColumnType::Text), Work::CANONICAL, "The main line in canonical SAN"),
    of_moves("uci_moves", ColumnId::UciMoves, ColumnType::List(&ColumnType::Text), Work::REPLAY, "The main line in UCI"),
    of_moves("fens", ColumnId::Fens, ColumnType::List(&ColumnType::Text), Work::REPLAY, "The position after each ply"),
    of_moves("final_fen", ColumnId::FinalFen, ColumnType::Text, Work::REPLAY, "The last position"),
    of_moves("ending", ColumnId::Ending, ColumnType::Choice(ENDINGS), Work::REPLAY,
        "How the game ended on the board, if it did"),
    of_moves("draw_claim", ColumnId::DrawClaim, ColumnType::Choice(DRAW_CLAIMS), Work::REPLAY,
        "The draw that may be claimed in the last position"),
    of_moves("book_eco", ColumnId::BookEco, ColumnType::Eco, Work::REPLAY,
        "The code of the last position that is in the opening book"),
    of_moves("book_name", ColumnId::BookName, ColumnType::Text, Work::REPLAY,
        "The name of the last position that is in the opening book"),
    per_move("ply", MoveColumnId::Ply, ColumnType::Integer, Work::REPLAY,
        "The move's number in the main line, from 1, counting both sides"),
    per_move("side", MoveColumnId::Side, ColumnType::Choice(COLORS), Work::REPLAY, "Who moved"),
    per_move("san", MoveColumnId::San, ColumnType::Text, Work::CANONICAL, "The move in canonical SAN"),
    per_move("uci", MoveColumnId::Uci, ColumnType::Text, Work::REPLAY, "The move in UCI"),
    per_move("fen_before", MoveColumnId::FenBefore, ColumnType::Text, Work::REPLAY, "The position before the move"),
    per_move("fen_after", MoveColumnId::FenAfter, ColumnType::Text, Work::REPLAY, "The position after the move"),
    per_move("piece", MoveColumnId::Piece, ColumnType::Choice(PIECES), Work::REPLAY, "What moved; the king in castling"),
    per_move("capture", MoveColumnId::Capture, ColumnType::Boolean, Work::REPLAY, "Whether it took a piece"),
    per_move("check", MoveColumnId::Check, ColumnType::Boolean, Work::CANONICAL, "Whether it gave check or mate"),
    per_move("clock", MoveColumnId::Clock, ColumnType::Seconds, ANNOTATED, "The mover's time left, from [%clk]"),
    per_move("time_spent", MoveColumnId::TimeSpent, ColumnType::Seconds, ANNOTATED,
        "The time that the move took, increment counted"),
    per_move("eval_cp", MoveColumnId::EvalCp, ColumnType::Integer, ANNOTATED,
        "The [%eval] in centipawns, for White; null if it is a mate"),
    per_move("eval_mate", MoveColumnId::EvalMate, ColumnType::Integer, ANNOTATED, "The moves to mate; negative if Black mates"),
    per_move("nags", MoveColumnId::Nags, ColumnType::List(&ColumnType::Integer), COMMENTED,
        "The annotation glyphs, by number: 1 is !, 2 is ?"),
    per_move("comment", MoveColumnId::Comment, ColumnType::Text, COMMENTED, "The comments after the move"),
];
