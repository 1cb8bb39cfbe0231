//! The built-in columns. A tag that is not here is text.

use notation_core::__private::fields::{GameField, MoveField};
use notation_core::{Judgment, same_name};

use super::repertoire::RepertoireField;
use super::{ColumnType, Per, Work};

/// Which column it is, and so how its value is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnId {
    /// A tag, read as the column's type.
    Tag,
    Player,
    Rating,
    Id,
    OtherTags,
    Movetext,
    BookEco,
    BookName,
    Repertoire(RepertoireField),
    Novelty(NoveltyField),
    MatchPly,
    Game(GameField),
    OfPlayer(PlayerField),
    Move(MoveField),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerField {
    Name,
    Side,
    Rating,
    Score,
    Opponent,
    OpponentRating,
    Accuracy,
    Acpl,
    Count(Judgment),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoveltyField {
    Ply,
    Move,
    Game,
    File,
    White,
    Black,
    Date,
}

impl ColumnId {
    pub fn per(self) -> Per {
        match self {
            ColumnId::Move(_) => Per::Move,
            ColumnId::OfPlayer(_) => Per::Player,
            _ => Per::Game,
        }
    }

    pub fn move_field(self) -> Option<MoveField> {
        if let ColumnId::Move(field) = self { Some(field) } else { None }
    }

    /// Whether the column holds the value of the first tag that it reads, which `other_tags` then leaves out.
    pub fn is_tag(self) -> bool {
        use ColumnId::{Game, Id, Player, Rating, Tag};
        matches!(self, Tag | Player | Rating | Id | Game(GameField::Date | GameField::Result))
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

    /// As [`find`](Self::find), but of two with one name, as `side` is, the one for such rows.
    pub(crate) fn find_for(name: &str, per: Per) -> Option<&'static BuiltIn> {
        BUILT_IN.iter().filter(|column| same_name(column.name, name)).min_by_key(|column| column.per() != per)
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its type.
    pub fn column_type(&self) -> ColumnType {
        self.column_type
    }

    /// Whether it has a value for each game, each player or each move.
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
const STATUSES: &[&str] = &["deviated", "line_ended", "game_ended"];
const PIECES: &[&str] = &["pawn", "knight", "bishop", "rook", "queen", "king"];
const PHASES: &[&str] = &["opening", "middlegame", "endgame"];
const JUDGMENTS: &[&str] = &["inaccuracy", "mistake", "blunder"];
const TEXTS: ColumnType = ColumnType::List(&ColumnType::Text);
const INTEGERS: ColumnType = ColumnType::List(&ColumnType::Integer);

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

const fn replayed(name: &'static str, id: ColumnId, column_type: ColumnType, description: &'static str) -> BuiltIn {
    BuiltIn { name, id, column_type, needs: Work::REPLAY, tags: &[], description }
}

const fn of_repertoire(
    name: &'static str,
    field: RepertoireField,
    column_type: ColumnType,
    description: &'static str,
) -> BuiltIn {
    let tags: &[&str] = if matches!(field, RepertoireField::Player) { &["White", "Black"] } else { &[] };
    BuiltIn { tags, ..replayed(name, ColumnId::Repertoire(field), column_type, description) }
}

const fn of_player(
    name: &'static str,
    field: PlayerField,
    column_type: ColumnType,
    description: &'static str,
) -> BuiltIn {
    let (needs, tags): (_, &[&str]) = match field {
        PlayerField::Name | PlayerField::Opponent => (Work::TAGS, &["White", "Black"]),
        PlayerField::Rating | PlayerField::OpponentRating => (Work::TAGS, &["WhiteElo", "BlackElo"]),
        PlayerField::Score => (Work::TAGS, GameField::Result.tags()),
        PlayerField::Side => (Work::TAGS, &[]),
        PlayerField::Accuracy | PlayerField::Acpl | PlayerField::Count(_) => (Work::ANNOTATIONS, &[]),
    };
    BuiltIn { name, id: ColumnId::OfPlayer(field), column_type, needs, tags, description }
}

const fn of_novelty(
    name: &'static str,
    field: NoveltyField,
    column_type: ColumnType,
    description: &'static str,
) -> BuiltIn {
    BuiltIn { tags: GameField::Date.tags(), ..replayed(name, ColumnId::Novelty(field), column_type, description) }
}

const fn of_game(field: GameField, column_type: ColumnType, description: &'static str) -> BuiltIn {
    let (name, needs, tags) = (field.name(), field.work(), field.tags());
    BuiltIn { name, id: ColumnId::Game(field), column_type, needs, tags, description }
}

const fn of_move(field: MoveField, column_type: ColumnType, description: &'static str) -> BuiltIn {
    let (name, needs, tags) = (field.name(), field.work(), field.tags());
    BuiltIn { name, id: ColumnId::Move(field), column_type, needs, tags, description }
}

#[rustfmt::skip]
const BUILT_IN: &[BuiltIn] = {
    use ColumnType::{Boolean, Choice, Date, Eco, Integer, Number, Object, Round, Seconds, Text};
    &[
        of_game(GameField::Game, Integer, "The game's number in its file, from 1, broken games counted"),
        of_game(GameField::File, Text, "The name of the file"),
        of_game(GameField::Line, Integer, "The line on which the game starts"),
        tag("event", Text, &["Event"], "The tournament or match"),
        tag("site", Text, &["Site"], "The place, or the game's URL"),
        of_game(GameField::Date, Date, "The Date tag, else UTCDate; any part may be unknown"),
        tag("round", Round, &["Round"], "The round; 3.2 comes before 3.10"),
        of_tags("white", ColumnId::Player, Text, &["White"], "White's name"),
        of_tags("black", ColumnId::Player, Text, &["Black"], "Black's name"),
        of_game(GameField::Result, Choice(RESULTS), "The Result tag, else the end of the moves"),
        of_tags("white_elo", ColumnId::Rating, Integer, &["WhiteElo"], "White's rating, from 1 to 4999"),
        of_tags("black_elo", ColumnId::Rating, Integer, &["BlackElo"], "Black's rating, from 1 to 4999"),
        tag("white_rating_diff", Integer, &["WhiteRatingDiff"], "What the game did to White's rating"),
        tag("black_rating_diff", Integer, &["BlackRatingDiff"], "What the game did to Black's rating"),
        of_tags("white_fide_id", ColumnId::Id, Integer, &["WhiteFideId"], "White's number with FIDE"),
        of_tags("black_fide_id", ColumnId::Id, Integer, &["BlackFideId"], "Black's number with FIDE"),
        tag("ply_count", Integer, &["PlyCount"], "The length that the PlyCount tag claims"),
        tag("utc_date", Date, &["UTCDate"], "The day on which the game began, in UTC"),
        tag("event_date", Date, &["EventDate"], "The day on which the event began"),
        tag("end_date", Date, &["EndDate"], "The day on which the game ended"),
        tag("eco", Eco, &["ECO"], "The opening's code, as the ECO tag gives it"),
        tag("time_control", Text, &["TimeControl"], "The TimeControl tag, as written"),
        of_tags("other_tags", ColumnId::OtherTags, Object, &[], "The tags that no other column took, in order"),
        of_game(GameField::Year, Integer, "The year of date"),
        of_game(GameField::Month, Text, "The year and month of date, such as 2024-03"),
        of_game(GameField::Speed, Choice(SPEEDS), "The class of the time control"),
        of_game(GameField::BaseSeconds, Seconds, "The time of the first period"),
        of_game(GameField::IncrementSeconds, Seconds, "The time added for each move of the first period"),
        of_game(GameField::Winner, Choice(COLORS), "Who won; null for a draw or an unfinished game"),
        of_game(GameField::MinElo, Integer, "The lower rating; null unless both are known"),
        of_game(GameField::MaxElo, Integer, "The higher rating; null unless both are known"),
        of_game(GameField::EloDiff, Integer, "White's rating less Black's"),
        of_game(GameField::BestMoves, TEXTS, "The bm of an EPD line, in canonical SAN"),
        of_game(GameField::AvoidMoves, TEXTS, "The am of an EPD line, in canonical SAN"),
        of_game(GameField::Plies, Integer, "The length of the main line"),
        of_game(GameField::HasClocks, Boolean, "Whether a move of the main line has a clock"),
        of_game(GameField::HasEvals, Boolean, "Whether a move of the main line has an evaluation"),
        of_game(GameField::Clocks, ColumnType::List(&Seconds), "The mover's clock after each ply"),
        of_game(GameField::Evals, TEXTS, "The evaluation after each ply, such as 2.35 or #-4"),
        replayed("movetext", ColumnId::Movetext, Text, "The moves, comments and variations, as written"),
        of_game(GameField::Moves, TEXTS, "The main line in canonical SAN"),
        of_game(GameField::UciMoves, TEXTS, "The main line in UCI"),
        of_game(GameField::Fens, TEXTS, "The position after each ply"),
        of_game(GameField::FinalFen, Text, "The last position"),
        of_game(GameField::Ending, Choice(ENDINGS), "How the game ended on the board, if it did"),
        of_game(GameField::DrawClaim, Choice(DRAW_CLAIMS), "The draw that may be claimed in the last position"),
        of_game(GameField::GameBucket, Integer, "0 to 99, the same for this game in any file: for training and test sets"),
        replayed("book_eco", ColumnId::BookEco, Eco, "The code of the last position that is in the opening book"),
        replayed("book_name", ColumnId::BookName, Text, "The name of the last position that is in the opening book"),
        of_repertoire("repertoire_status", RepertoireField::Status, Choice(STATUSES), "How the game left the repertoire; null if it was never in it"),
        of_repertoire("repertoire_ply", RepertoireField::Ply, Integer, "The ply of the move that left the repertoire"),
        of_repertoire("repertoire_move", RepertoireField::Move, Text, "That move, in canonical SAN"),
        of_repertoire("repertoire_side", RepertoireField::Side, Choice(COLORS), "Who deviated; null if the line or the game ended"),
        of_repertoire("repertoire_player", RepertoireField::Player, Text, "That player's name"),
        of_repertoire("repertoire_expected", RepertoireField::Expected, TEXTS, "The moves that the repertoire has there"),
        of_repertoire("repertoire_fen", RepertoireField::Fen, Text, "The last position that is in the repertoire"),
        of_repertoire("repertoire_chapter", RepertoireField::Chapter, Text, "The first chapter that has a move there"),
        of_repertoire("repertoire_detour_ply", RepertoireField::DetourPly, Integer, "The first ply outside the repertoire, if the game transposed back"),
        of_novelty("novelty_ply", NoveltyField::Ply, Integer, "The ply of the first move that no earlier game of the reference knows"),
        of_novelty("novelty_move", NoveltyField::Move, Text, "That move, in canonical SAN"),
        of_novelty("reference_game", NoveltyField::Game, Integer, "The number of the highest-rated game that was followed up to there"),
        of_novelty("reference_file", NoveltyField::File, Text, "That game's file"),
        of_novelty("reference_white", NoveltyField::White, Text, "Its White"),
        of_novelty("reference_black", NoveltyField::Black, Text, "Its Black"),
        of_novelty("reference_date", NoveltyField::Date, Date, "Its date"),
        replayed("match_ply", ColumnId::MatchPly, Integer, "The ply after which the search of the board was met; null in a variation"),

        of_move(MoveField::Ply, Integer, "The move's number in the main line, from 1, counting both sides"),
        of_move(MoveField::MoveNumber, Integer, "The number that a score sheet gives the move"),
        of_move(MoveField::Side, Choice(COLORS), "Who moved"),
        of_move(MoveField::Mover, Text, "The name of the player who moved"),
        of_move(MoveField::MoverElo, Integer, "That player's rating"),
        of_move(MoveField::OpponentElo, Integer, "The other player's rating"),
        of_move(MoveField::San, Text, "The move in canonical SAN"),
        of_move(MoveField::Uci, Text, "The move in UCI"),
        of_move(MoveField::Piece, Choice(PIECES), "What moved; the king in castling"),
        of_move(MoveField::FromSquare, Text, "The square that it left; null for a drop"),
        of_move(MoveField::ToSquare, Text, "The square that it went to, as in UCI"),
        of_move(MoveField::Promotion, Choice(PIECES), "What a pawn became"),
        of_move(MoveField::Capture, Boolean, "Whether it took a piece"),
        of_move(MoveField::Captured, Choice(PIECES), "What it took"),
        of_move(MoveField::Check, Boolean, "Whether it gave check or mate"),
        of_move(MoveField::FenBefore, Text, "The position before the move"),
        of_move(MoveField::FenAfter, Text, "The position after the move"),
        of_move(MoveField::EpdBefore, Text, "The position before, with no counters and en passant only if legal"),
        of_move(MoveField::KeyBefore, Text, "The Polyglot key of the position before, as 16 hex digits"),
        of_move(MoveField::SquaresBefore, INTEGERS, "64 numbers from a1 to h8: 0 empty, 1 to 6 White's PNBRQK, 7 to 12 Black's"),
        of_move(MoveField::Material, Text, "The pieces after the move, White's first: KRP-KR"),
        of_move(MoveField::MaterialBalance, Integer, "White's material less Black's after the move, at 1, 3, 3, 5 and 9"),
        of_move(MoveField::PieceCount, Integer, "The pieces on the board after the move, kings and pawns counted"),
        of_move(MoveField::WhiteIsolatedPawns, TEXTS, "White's pawns after the move that have none of their own on a neighbouring file"),
        of_move(MoveField::BlackIsolatedPawns, TEXTS, "Black's pawns after the move that have none of their own on a neighbouring file"),
        of_move(MoveField::WhitePassedPawns, TEXTS, "White's pawns after the move that no enemy pawn can block or take"),
        of_move(MoveField::BlackPassedPawns, TEXTS, "Black's pawns after the move that no enemy pawn can block or take"),
        of_move(MoveField::WhiteDoubledPawns, TEXTS, "White's pawns after the move that share a file with another of their own"),
        of_move(MoveField::BlackDoubledPawns, TEXTS, "Black's pawns after the move that share a file with another of their own"),
        of_move(MoveField::OpenFiles, TEXTS, "The files with no pawn after the move"),
        of_move(MoveField::OppositeBishops, Boolean, "Whether each side has one bishop after the move, on different colours"),
        of_move(MoveField::GamePhase, Choice(PHASES), "The phase in which the move was made"),
        of_move(MoveField::Repetitions, Integer, "How often the position after the move has stood, this time counted"),
        of_move(MoveField::Clock, Seconds, "The mover's time left after the move"),
        of_move(MoveField::ClockBefore, Seconds, "The mover's last clock, or the starting time"),
        of_move(MoveField::TimeSpent, Seconds, "The time that the move took, increment counted"),
        of_move(MoveField::EvalCp, Integer, "The evaluation after the move in centipawns, for White; null if it is a mate"),
        of_move(MoveField::EvalMate, Integer, "The moves to mate; negative if Black mates"),
        of_move(MoveField::EvalDepth, Integer, "The depth of the search that gave the evaluation"),
        of_move(MoveField::EvalCpBefore, Integer, "The eval_cp of the position before the move"),
        of_move(MoveField::EvalMateBefore, Integer, "The eval_mate of the position before the move"),
        of_move(MoveField::WinPercent, Number, "The mover's chance to win after the move, from 0 to 100"),
        of_move(MoveField::CpLoss, Integer, "The centipawns that the move lost, at least 0"),
        of_move(MoveField::WinLoss, Number, "The points of win_percent that the move lost, at least 0"),
        of_move(MoveField::Judgment, Choice(JUDGMENTS), "How bad the move was, as Lichess judges; null if it was not"),
        of_move(MoveField::MoveAccuracy, Number, "The move's accuracy, from 0 to 100, as on Lichess"),
        of_move(MoveField::Nags, INTEGERS, "The annotation glyphs, by number: 1 is !, 2 is ?"),
        of_move(MoveField::Comment, Text, "The comments after the move"),
        of_move(MoveField::MoveBucket, Integer, "0 to 99, the same for this move in any file: for sampling positions"),
        of_move(MoveField::PolicyIndex, Integer, "0 to 1967, a fixed number for each UCI move; null for a drop"),

        of_player("player", PlayerField::Name, Text, "The player's name"),
        of_player("side", PlayerField::Side, Choice(COLORS), "The player's colour"),
        of_player("player_elo", PlayerField::Rating, Integer, "The player's rating"),
        of_player("player_score", PlayerField::Score, Number, "1, 0.5 or 0; null for an unfinished game"),
        of_player("opponent", PlayerField::Opponent, Text, "The other player's name"),
        of_player("opponent_elo", PlayerField::OpponentRating, Integer, "The other player's rating"),
        of_player("accuracy", PlayerField::Accuracy, Number, "How well the player played, from 0 to 100, as on Lichess"),
        of_player("acpl", PlayerField::Acpl, Number, "The centipawns that the player's moves lost, on average"),
        of_player("inaccuracies", PlayerField::Count(Judgment::Inaccuracy), Integer, "The player's moves with that judgment"),
        of_player("mistakes", PlayerField::Count(Judgment::Mistake), Integer, "The player's moves with that judgment"),
        of_player("blunders", PlayerField::Count(Judgment::Blunder), Integer, "The player's moves with that judgment"),
    ]
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_of_a_struct_is_a_column() {
        let names =
            GameField::ALL.iter().map(|field| field.name()).chain(MoveField::ALL.iter().map(|field| field.name()));
        assert_eq!(names.filter(|name| BuiltIn::find(name).is_none()).collect::<Vec<_>>(), [""; 0]);
    }
}
