//! The name of each derived value, with the work and the tags that it needs.

use super::Work;
use crate::game::same_name;

macro_rules! fields {
    ($(#[$doc:meta])* $kind:ident { $($field:ident $name:literal $work:expr, $tags:expr;)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($field,)+ }

        impl $kind {
            pub const ALL: &[$kind] = &[$($kind::$field,)+];

            pub const fn name(self) -> &'static str {
                match self { $($kind::$field => $name,)+ }
            }

            /// The field of this name, whatever its letter case and underscores.
            pub fn from_name(name: &str) -> Option<$kind> {
                $kind::ALL.iter().copied().find(|field| same_name(field.name(), name))
            }

            /// What the main line must have been read with.
            pub const fn work(self) -> Work {
                match self { $($kind::$field => $work,)+ }
            }

            /// The names that the [`TagReader`](super::TagReader) must have been made with: two at most.
            pub const fn tags(self) -> &'static [&'static str] {
                match self { $($kind::$field => $tags,)+ }
            }
        }
    };
}

const NONE: &[&str] = &[];
const DATES: &[&str] = &["Date", "UTCDate"];
const NAMES: &[&str] = &["White", "Black"];
const RATINGS: &[&str] = &["WhiteElo", "BlackElo"];
const TIME_CONTROL: &[&str] = &["TimeControl"];

const ANNOTATED: Work = Work::REPLAY.and(Work::ANNOTATIONS);
const COMMENTED: Work = Work::REPLAY.and(Work::COMMENTS);

fields! {
    /// A value of a whole game.
    GameField {
        Game "game" Work::TAGS, NONE;
        File "file" Work::TAGS, NONE;
        Line "line" Work::TAGS, NONE;
        Date "date" Work::TAGS, DATES;
        Result "result" Work::TAGS, &["Result"];
        Year "year" Work::TAGS, DATES;
        Month "month" Work::TAGS, DATES;
        Speed "speed" Work::TAGS, TIME_CONTROL;
        BaseSeconds "base_seconds" Work::TAGS, TIME_CONTROL;
        IncrementSeconds "increment_seconds" Work::TAGS, TIME_CONTROL;
        Winner "winner" Work::TAGS, NONE;
        MinElo "min_elo" Work::TAGS, RATINGS;
        MaxElo "max_elo" Work::TAGS, RATINGS;
        EloDiff "elo_diff" Work::TAGS, RATINGS;
        BestMoves "best_moves" Work::TAGS, &["bm"];
        AvoidMoves "avoid_moves" Work::TAGS, &["am"];
        Plies "plies" Work::PARSE, NONE;
        HasClocks "has_clocks" Work::ANNOTATIONS, NONE;
        HasEvals "has_evals" Work::ANNOTATIONS, NONE;
        Clocks "clocks" Work::ANNOTATIONS, NONE;
        Evals "evals" Work::ANNOTATIONS, NONE;
        Moves "moves" Work::CANONICAL, NONE;
        UciMoves "uci_moves" Work::REPLAY, NONE;
        Fens "fens" Work::REPLAY, NONE;
        FinalFen "final_fen" Work::REPLAY, NONE;
        Ending "ending" Work::REPLAY, NONE;
        DrawClaim "draw_claim" Work::REPLAY, NONE;
        GameBucket "game_bucket" Work::REPLAY, NONE;
    }
}

fields! {
    /// A value of one move.
    MoveField {
        Ply "ply" Work::REPLAY, NONE;
        MoveNumber "move_number" Work::REPLAY, NONE;
        Side "side" Work::REPLAY, NONE;
        Mover "mover" Work::REPLAY, NAMES;
        MoverElo "mover_elo" Work::REPLAY, RATINGS;
        OpponentElo "opponent_elo" Work::REPLAY, RATINGS;
        San "san" Work::CANONICAL, NONE;
        Uci "uci" Work::REPLAY, NONE;
        Piece "piece" Work::REPLAY, NONE;
        FromSquare "from_square" Work::REPLAY, NONE;
        ToSquare "to_square" Work::REPLAY, NONE;
        Promotion "promotion" Work::REPLAY, NONE;
        Capture "capture" Work::REPLAY, NONE;
        Captured "captured" Work::REPLAY, NONE;
        Check "check" Work::CANONICAL, NONE;
        FenBefore "fen_before" Work::REPLAY, NONE;
        FenAfter "fen_after" Work::REPLAY, NONE;
        EpdBefore "epd_before" Work::REPLAY, NONE;
        KeyBefore "key_before" Work::REPLAY, NONE;
        SquaresBefore "squares_before" Work::REPLAY, NONE;
        Material "material" Work::REPLAY, NONE;
        MaterialBalance "material_balance" Work::REPLAY, NONE;
        PieceCount "piece_count" Work::REPLAY, NONE;
        WhiteIsolatedPawns "white_isolated_pawns" Work::REPLAY, NONE;
        BlackIsolatedPawns "black_isolated_pawns" Work::REPLAY, NONE;
        WhitePassedPawns "white_passed_pawns" Work::REPLAY, NONE;
        BlackPassedPawns "black_passed_pawns" Work::REPLAY, NONE;
        WhiteDoubledPawns "white_doubled_pawns" Work::REPLAY, NONE;
        BlackDoubledPawns "black_doubled_pawns" Work::REPLAY, NONE;
        OpenFiles "open_files" Work::REPLAY, NONE;
        OppositeBishops "opposite_bishops" Work::REPLAY, NONE;
        GamePhase "game_phase" Work::REPLAY, NONE;
        Repetitions "repetitions" Work::REPLAY, NONE;
        Clock "clock" ANNOTATED, NONE;
        ClockBefore "clock_before" ANNOTATED, TIME_CONTROL;
        TimeSpent "time_spent" ANNOTATED, TIME_CONTROL;
        EvalCp "eval_cp" ANNOTATED, NONE;
        EvalMate "eval_mate" ANNOTATED, NONE;
        EvalDepth "eval_depth" ANNOTATED, NONE;
        EvalCpBefore "eval_cp_before" ANNOTATED, NONE;
        EvalMateBefore "eval_mate_before" ANNOTATED, NONE;
        WinPercent "win_percent" ANNOTATED, NONE;
        CpLoss "cp_loss" ANNOTATED, NONE;
        WinLoss "win_loss" ANNOTATED, NONE;
        Judgment "judgment" ANNOTATED, NONE;
        MoveAccuracy "move_accuracy" ANNOTATED, NONE;
        Nags "nags" COMMENTED, NONE;
        Comment "comment" COMMENTED, NONE;
        MoveBucket "move_bucket" Work::REPLAY, NONE;
        PolicyIndex "policy_index" Work::REPLAY, NONE;
    }
}

/// The fields that will be asked of each move. No work is done for any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveFields(u64);

impl MoveFields {
    /// Stands for the variations of each move, as if they were a field.
    pub const VARIATIONS: MoveFields = MoveFields(1 << 63);

    pub const fn of(fields: &[MoveField]) -> MoveFields {
        match fields {
            [] => MoveFields(0),
            [first, rest @ ..] => MoveFields(1 << *first as u8).and(MoveFields::of(rest)),
        }
    }

    #[must_use]
    pub const fn and(self, other: MoveFields) -> MoveFields {
        MoveFields(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn has_any(self, other: MoveFields) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn has(self, field: MoveField) -> bool {
        self.0 >> field as u8 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = MoveField> {
        MoveField::ALL.iter().copied().filter(move |&field| self.has(field))
    }

    pub fn work(self) -> Work {
        self.iter().map(MoveField::work).fold(Work::REPLAY, Work::and)
    }
}

impl FromIterator<MoveField> for MoveFields {
    fn from_iter<I: IntoIterator<Item = MoveField>>(fields: I) -> MoveFields {
        fields.into_iter().fold(MoveFields(0), |all, field| all.and(MoveFields::of(&[field])))
    }
}
