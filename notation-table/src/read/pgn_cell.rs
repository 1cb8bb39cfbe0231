//! A cell or a field that holds a game as PGN.

use notation_core::__assemble::GameFields;
use notation_core::{Code, Diagnostic, Outcome, Reader, Tags, is_unknown, same_name};

use super::row::{Remarks, from_column};

/// What a cell of PGN has set.
#[derive(Default)]
pub struct PgnCell {
    tags: Tags,
    pub has_moves: bool,
}

impl PgnCell {
    pub fn has_other_result(&self, text: &str) -> bool {
        let result = |text: &str| text.parse().ok().filter(|&result: &Outcome| result != Outcome::Unknown);
        self.tags.get("Result").and_then(result).zip(result(text)).is_some_and(|(own, other)| own != other)
    }

    /// A game with tags says for itself where it starts. A `fen` column beside it is often its last position.
    pub fn overrules(&self, tag: &str) -> bool {
        let is_about_start = || ["FEN", "SetUp", "Variant"].iter().any(|name| same_name(name, tag));
        !self.tags.is_empty() && (self.tags.get(tag).is_some() || is_about_start())
    }
}

/// Sets the known tags and the moves of one game of PGN.
pub fn read_pgn(name: &str, text: &str, game: &mut GameFields, remarks: &mut Remarks) -> Result<PgnCell, Diagnostic> {
    let in_cell = |error| from_column(name, &error);
    let (mut reader, mut cell) = (Reader::new(text.as_bytes()), PgnCell::default());
    let not_one_game = |what| in_cell(Diagnostic::new(Code::GameCount, format_args!("the text holds {what}")));
    let record = reader.next_record().ok_or_else(|| not_one_game("no game"))?.map_err(in_cell)?;
    let is_movetext = record.tags().len() == 0;
    let (tags, movetext) = match is_movetext {
        true => (Tags::new(), record.to_movetext().map_err(in_cell)?),
        false => record.to_game().map_err(in_cell)?.into_parts(),
    };
    // Movetext alone is expected to have no tags, and often has no result.
    let is_expected =
        |warning: &Diagnostic| is_movetext && matches!(warning.code(), Code::Layout | Code::MissingResult);
    reader.warnings().into_iter().filter(|found| !is_expected(found)).for_each(|found| remarks.warn(in_cell(found)));
    if reader.next_record().is_some() {
        return Err(not_one_game("more than one game"));
    }
    for (name, value) in tags.iter() {
        if is_unknown(value) || (name == "Result" && value == "*") {
            game.set_default_tag(name, value)?;
        } else {
            game.set_tag(name, value)?;
            cell.tags.set(name, value)?;
        }
    }
    cell.has_moves = !movetext.line().nodes().is_empty();
    if cell.has_moves || !movetext.line().comments().is_empty() || movetext.outcome() != Outcome::Unknown {
        game.set_tree(movetext);
    }
    Ok(cell)
}
