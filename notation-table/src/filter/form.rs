//! What the values of a built-in column look like, where its type does not say it all.

use notation_core::search::Material;
use notation_core::{Date, Eval, Rank, Role, San, Square, Uci, is_unknown, player_name};

use super::operand::Operand;
use super::test::single_spaced;
use crate::columns::{BuiltIn, Column};

/// For a list, the form of its items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    San,
    Uci,
    Fen,
    Square,
    File,
    Material,
    Eval,
    Key,
    Comment,
    Movetext,
    TimeControl,
    Name,
    /// A rating or an id, for which files write 0 if there is none.
    Positive,
    Centipawns,
    Year,
    Month,
    Other,
}

impl Form {
    pub fn of(column: &Column) -> Form {
        match BuiltIn::find(column.name()).map_or("", BuiltIn::name) {
            "san" | "moves" | "best_moves" | "avoid_moves" => Form::San,
            "uci" | "uci_moves" => Form::Uci,
            "fens" | "final_fen" | "fen_before" | "fen_after" | "epd_before" => Form::Fen,
            "from_square" | "to_square" => Form::Square,
            name if name.ends_with("_pawns") => Form::Square,
            "open_files" => Form::File,
            "material" => Form::Material,
            "evals" => Form::Eval,
            "key_before" => Form::Key,
            "comment" => Form::Comment,
            "movetext" => Form::Movetext,
            "time_control" => Form::TimeControl,
            "white" | "black" | "mover" | "player" | "opponent" => Form::Name,
            "white_elo" | "black_elo" | "min_elo" | "max_elo" | "mover_elo" | "opponent_elo" | "white_fide_id"
            | "black_fide_id" | "player_elo" => Form::Positive,
            "eval_cp" | "eval_cp_before" | "cp_loss" => Form::Centipawns,
            "year" => Form::Year,
            "month" => Form::Month,
            _ => Form::Other,
        }
    }

    /// Whether `text` is how a file says that there is no value, which the column gives as null.
    pub fn means_null(self, text: &str) -> bool {
        match self {
            Form::Name => player_name(text).is_none(),
            Form::Positive if text == "0" => true,
            _ => is_unknown(text),
        }
    }

    /// What to write in place of `<` or `>`, if the values have no order.
    pub fn instead_of_order(self) -> Option<&'static str> {
        match self {
            Form::Material => Some("for a number, test material_balance or piece_count"),
            Form::San | Form::Uci | Form::Fen | Form::Square | Form::Comment | Form::Movetext => {
                Some("write ==, contains or matches")
            }
            _ => None,
        }
    }

    /// Reads text that a value is to equal; `None` if any text will do. The error says what to write instead.
    pub fn read(self, text: &str) -> Option<Result<Operand, String>> {
        let plain = |text: Option<String>, hint: &str| text.map(Operand::Text).ok_or_else(|| hint.to_owned());
        Some(match self {
            Form::San => read_san(text),
            Form::Uci => plain(
                text.parse::<Uci>().ok().map(|uci| uci.to_string()),
                "write one move in UCI, like \"e2e4\"; `san` and `moves` have SAN",
            ),
            Form::Fen => Operand::fen(text)
                .ok_or_else(|| "write a FEN, or its first fields; `matches` finds a part of a board".into()),
            Form::Square => plain(
                text.to_lowercase().parse::<Square>().ok().map(|square| square.to_string()),
                "write a square, like e4",
            ),
            Form::File => plain(
                Some(text.to_lowercase()).filter(|file| matches!(file.as_bytes(), [b'a'..=b'h'])),
                "write a file's letter, from a to h",
            ),
            Form::Month => {
                let date = text.parse::<Date>().ok().filter(|date| date.day().is_none());
                let month = date.and_then(|date| Some(format!("{:04}-{:02}", date.year()?, date.month()?)));
                plain(month, "write a month, like 2024-03; for a year or a day, test year or date")
            }
            Form::Material => {
                text.parse::<Material>().map(|material| Operand::Material(material, text.into())).map_err(|_| {
                    "write White's pieces, a dash and Black's, like \"KRP-KR\"; P* is any number of pawns".into()
                })
            }
            Form::Eval => match text.parse() {
                Ok(pawns) => Ok(Operand::Number(pawns)),
                Err(_) => plain(
                    text.parse::<Eval>().ok().map(|eval| eval.to_string()),
                    "write one evaluation, like 0.35 or \"#-4\"; for any mate, write any(eval_mate is not null)",
                ),
            },
            Form::Key => plain(
                u64::from_str_radix(text.trim_start_matches("0x"), 16).ok().map(|key| format!("{key:016x}")),
                "write 16 hexadecimal digits",
            ),
            Form::Comment => Ok(Operand::Text(single_spaced(text))),
            _ => return None,
        })
    }
}

/// A move with no `+` or `#` stands for that move with either too.
fn read_san(text: &str) -> Result<Operand, String> {
    if text.split_whitespace().count() > 1 {
        return Err("write one move; for a run of them, write moves matches \"e4 e5\"".into());
    }
    let Ok(san) = text.parse::<San>() else {
        return Err("write a whole move in SAN, like \"Nf3\"; for a part of one, write `matches`".into());
    };
    let is_pawn = san.role() == Some(Role::Pawn) && !san.is_drop();
    let is_long = san.to().is_some() && (san.role().is_none() || text.contains('-'));
    if is_long || is_pawn && (san.origin_rank().is_some() || san.origin_file().is_some() != san.is_capture()) {
        return Err("write canonical SAN, like \"e4\" or \"exd5\"; `uci` and `uci_moves` have both squares".into());
    }
    let is_last_rank = |square: Square| [0, 7].map(Rank::from_index).contains(&Some(square.rank()));
    if is_pawn && san.promotion().is_none() && san.to().is_some_and(is_last_rank) {
        return Err("name the new piece, as in \"e8=Q\"".into());
    }
    let marked =
        ["+", "#"].into_iter().filter(|_| !san.is_check()).filter_map(|mark| format!("{san}{mark}").parse().ok());
    Ok(Operand::Moves([san].into_iter().chain(marked).collect()))
}
