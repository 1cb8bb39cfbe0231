//! The built-in columns. A tag that is not here is text.

use notation_core::same_name;

use super::{Kind, Needs};

/// How a column's value is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// A tag, read as the column's kind.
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
    Move(MoveField),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveField {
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

impl Field {
    /// Whether the column stands for its first tag.
    pub fn is_tag(self) -> bool {
        matches!(self, Field::Tag | Field::Player | Field::Date | Field::Result)
    }
}

pub struct BuiltIn {
    pub name: &'static str,
    pub field: Field,
    pub kind: Kind,
    pub needs: Needs,
    /// The tags that it reads: two at most.
    pub tags: &'static [&'static str],
    pub about: &'static str,
}

impl BuiltIn {
    pub fn find(name: &str) -> Option<&'static BuiltIn> {
        BUILT_IN.iter().find(|column| same_name(column.name, name))
    }
}

const RESULTS: &[&str] = &["1-0", "1/2-1/2", "0-1", "*"];
const SPEEDS: &[&str] = &["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];
const COLORS: &[&str] = &["white", "black"];
const ENDINGS: &[&str] = &["checkmate", "stalemate", "insufficient_material"];
const PIECES: &[&str] = &["pawn", "knight", "bishop", "rook", "queen", "king"];

const ANNOTATED: Needs = Needs::REPLAY.and(Needs::ANNOTATIONS);
const COMMENTED: Needs = Needs::REPLAY.and(Needs::COMMENTS);

const fn tag(name: &'static str, kind: Kind, tags: &'static [&'static str], about: &'static str) -> BuiltIn {
    of_tags(name, Field::Tag, kind, tags, about)
}

const fn of_tags(
    name: &'static str,
    field: Field,
    kind: Kind,
    tags: &'static [&'static str],
    about: &'static str,
) -> BuiltIn {
    BuiltIn { name, field, kind, needs: Needs::TAGS, tags, about }
}

const fn of_moves(name: &'static str, field: Field, kind: Kind, needs: Needs, about: &'static str) -> BuiltIn {
    BuiltIn { name, field, kind, needs, tags: &[], about }
}

const fn per_move(name: &'static str, field: MoveField, kind: Kind, needs: Needs, about: &'static str) -> BuiltIn {
    of_moves(name, Field::Move(field), kind, needs, about)
}

#[rustfmt::skip]
pub const BUILT_IN: &[BuiltIn] = &[
    of_tags("game", Field::Game, Kind::Integer, &[], "The game's number in its file, from 1, broken games counted"),
    of_tags("file", Field::File, Kind::Text, &[], "The name of the file"),
    of_tags("line", Field::Line, Kind::Integer, &[], "The line on which the game starts"),
    tag("event", Kind::Text, &["Event"], "The tournament or match"),
    tag("site", Kind::Text, &["Site"], "The place, or the game's URL"),
    of_tags("date", Field::Date, Kind::Date, &["Date", "UTCDate"],
        "The Date tag, else UTCDate; any part may be unknown"),
    tag("round", Kind::Round, &["Round"], "The round; 3.2 comes before 3.10"),
    of_tags("white", Field::Player, Kind::Text, &["White"], "White's name"),
    of_tags("black", Field::Player, Kind::Text, &["Black"], "Black's name"),
    of_tags("result", Field::Result, Kind::Choice(RESULTS), &["Result"], "The Result tag, else the end of the moves"),
    tag("white_elo", Kind::Integer, &["WhiteElo"], "White's rating"),
    tag("black_elo", Kind::Integer, &["BlackElo"], "Black's rating"),
    tag("white_rating_diff", Kind::Integer, &["WhiteRatingDiff"], "What the game did to White's rating"),
    tag("black_rating_diff", Kind::Integer, &["BlackRatingDiff"], "What the game did to Black's rating"),
    tag("white_fide_id", Kind::Integer, &["WhiteFideId"], "White's number with FIDE"),
    tag("black_fide_id", Kind::Integer, &["BlackFideId"], "Black's number with FIDE"),
    tag("ply_count", Kind::Integer, &["PlyCount"], "The length that the PlyCount tag claims"),
    tag("utc_date", Kind::Date, &["UTCDate"], "The day on which the game began, in UTC"),
    tag("event_date", Kind::Date, &["EventDate"], "The day on which the event began"),
    tag("end_date", Kind::Date, &["EndDate"], "The day on which the game ended"),
    tag("eco", Kind::Eco, &["ECO"], "The opening's code, as the ECO tag gives it"),
    tag("time_control", Kind::Text, &["TimeControl"], "The TimeControl tag, as written"),
    of_tags("other_tags", Field::OtherTags, Kind::Object, &[], "The tags that no other column took, in order"),
    of_tags("year", Field::Year, Kind::Integer, &["Date", "UTCDate"], "The year of date"),
    of_tags("speed", Field::Speed, Kind::Choice(SPEEDS), &["TimeControl"], "The class of the time control"),
    of_tags("winner", Field::Winner, Kind::Choice(COLORS), &[], "Who won; null for a draw or an unfinished game"),
    of_tags("min_elo", Field::MinElo, Kind::Integer, &["WhiteElo", "BlackElo"],
        "The lower rating; null unless both are known"),
    of_tags("max_elo", Field::MaxElo, Kind::Integer, &["WhiteElo", "BlackElo"],
        "The higher rating; null unless both are known"),
    of_tags("elo_diff", Field::EloDiff, Kind::Integer, &["WhiteElo", "BlackElo"], "White's rating less Black's"),
    of_moves("plies", Field::Plies, Kind::Integer, Needs::PARSE, "The length of the main line"),
    of_moves("has_clocks", Field::HasClocks, Kind::Boolean, Needs::ANNOTATIONS,
        "Whether a move of the main line has a [%clk]"),
    of_moves("has_evals", Field::HasEvals, Kind::Boolean, Needs::ANNOTATIONS,
        "Whether a move of the main line has an [%eval]"),
    of_moves("clocks", Field::Clocks, Kind::List(&Kind::Seconds), Needs::ANNOTATIONS, "The [%clk] of each ply"),
    of_moves("evals", Field::Evals, Kind::List(&Kind::Text), Needs::ANNOTATIONS,
        "The [%eval] of each ply, such as 2.35 or #-4"),
    of_moves("movetext", Field::Movetext, Kind::Text, Needs::REPLAY, "The moves, comments and variations, as written"),
    of_moves("moves", Field::Moves, Kind::List(&Kind::Text), Needs::CANONICAL, "The main line in canonical SAN"),
    of_moves("uci_moves", Field::UciMoves, Kind::List(&Kind::Text), Needs::REPLAY, "The main line in UCI"),
    of_moves("fens", Field::Fens, Kind::List(&Kind::Text), Needs::REPLAY, "The position after each ply"),
    of_moves("final_fen", Field::FinalFen, Kind::Text, Needs::REPLAY, "The last position"),
    of_moves("ending", Field::Ending, Kind::Choice(ENDINGS), Needs::REPLAY,
        "How the game ended on the board, if it did"),
    of_moves("book_eco", Field::BookEco, Kind::Eco, Needs::REPLAY,
        "The code of the last position that is in --openings"),
    of_moves("book_name", Field::BookName, Kind::Text, Needs::REPLAY,
        "The name of the last position that is in --openings"),
    per_move("ply", MoveField::Ply, Kind::Integer, Needs::REPLAY,
        "The move's number in the main line, from 1, counting both sides"),
    per_move("side", MoveField::Side, Kind::Choice(COLORS), Needs::REPLAY, "Who moved"),
    per_move("san", MoveField::San, Kind::Text, Needs::CANONICAL, "The move in canonical SAN"),
    per_move("uci", MoveField::Uci, Kind::Text, Needs::REPLAY, "The move in UCI"),
    per_move("fen_before", MoveField::FenBefore, Kind::Text, Needs::REPLAY, "The position before the move"),
    per_move("fen_after", MoveField::FenAfter, Kind::Text, Needs::REPLAY, "The position after the move"),
    per_move("piece", MoveField::Piece, Kind::Choice(PIECES), Needs::REPLAY, "What moved; the king in castling"),
    per_move("capture", MoveField::Capture, Kind::Boolean, Needs::REPLAY, "Whether it took a piece"),
    per_move("check", MoveField::Check, Kind::Boolean, Needs::CANONICAL, "Whether it gave check or mate"),
    per_move("clock", MoveField::Clock, Kind::Seconds, ANNOTATED, "The mover's time left, from [%clk]"),
    per_move("time_spent", MoveField::TimeSpent, Kind::Seconds, ANNOTATED,
        "The time that the move took, increment counted"),
    per_move("eval_cp", MoveField::EvalCp, Kind::Integer, ANNOTATED,
        "The [%eval] in centipawns, for White; null if it is a mate"),
    per_move("eval_mate", MoveField::EvalMate, Kind::Integer, ANNOTATED, "The moves to mate; negative if Black mates"),
    per_move("nags", MoveField::Nags, Kind::List(&Kind::Integer), COMMENTED,
        "The annotation glyphs, by number: 1 is !, 2 is ?"),
    per_move("comment", MoveField::Comment, Kind::Text, COMMENTED, "The comments after the move"),
];
