//! A game of a Chess.com archive. Its `pgn` holds the game, and many other fields repeat that.

use notation_core::{Diagnostic, EnPassant, Game, Position, Role};

use super::cell::Cell;
use super::claim::Draft;
use super::row::Context;
use crate::error::invalid;

const PROFILES: &str = "https://api.chess.com/pub/player/";

/// The letters of `tcn`: the 64 squares, then three for each piece that a pawn can become.
const TCN: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!?{~}(^)[_]@#$";

pub fn has_shape_of(row: &Cell<'_>) -> bool {
    row.get("time_class").is_some() && (row.get("white.username").is_some() || is_link(row, "white"))
}

/// In a game that is still being played, a player is the address of a profile.
fn is_link(row: &Cell<'_>, side: &str) -> bool {
    row.str_at(side).is_some_and(|text| text.starts_with(PROFILES))
}

pub fn to_game(mut row: Cell<'_>, context: &mut Context) -> Result<Game, Diagnostic> {
    if row.get("pgn").is_none_or(Cell::is_blank) {
        return Err(invalid("the game has no `pgn`").with_hint("Chess.com gives none for bughouse"));
    }
    for (side, link) in [("white", "WhiteUrl"), ("black", "BlackUrl")] {
        let name = row.str_at(&format!("{side}.username")).unwrap_or_default().to_lowercase();
        row.drop_if(&format!("{side}.@id"), &format!("{PROFILES}{name}"));
        if is_link(&row, side) {
            row.rename(side, link);
        }
    }
    row.drop_if("rules", "chess");
    row.drop_if("initial_setup", &Position::new().to_fen(EnPassant::Always));
    let names = [
        ("url", "Link"),
        ("eco", "ECOUrl"),
        ("fen", "final_fen"),
        ("initial_setup", "FEN"),
        ("start_time", "StartTimestamp"),
        ("end_time", "EndTimestamp"),
        ("accuracies.white", "WhiteAccuracy"),
        ("accuracies.black", "BlackAccuracy"),
    ];
    names.into_iter().for_each(|(path, name)| row.rename(path, name));
    let tcn = row.take_as::<String>("tcn");
    let mut draft = Draft::new(row.into_fields(), context)?;
    if let Some(tcn) = tcn.filter(|tcn| encoded_moves(&draft).is_none_or(|own| own != tcn.as_bytes())) {
        draft.keep("tcn", "Tcn", &tcn)?;
    }
    draft.finish()
}

/// The main line as Chess.com encodes it in `tcn`, with two letters a move.
fn encoded_moves(draft: &Draft<'_>) -> Option<Vec<u8>> {
    let (mut position, mut letters) = (draft.start().ok()??, Vec::new());
    for node in draft.line.nodes() {
        let uci = position.uci(position.resolve_san(node.san()).ok()?);
        position.play_san(node.san()).ok()?;
        let (from, to) = (uci.from()?, uci.to()?);
        let pieces = [Role::Queen, Role::Knight, Role::Rook, Role::Bishop];
        let target = match pieces.iter().position(|&piece| uci.promotion() == Some(piece)) {
            Some(piece) => 65 + 3 * piece + to.file().index() - from.file().index(),
            None => to.index(),
        };
        letters.extend([TCN[from.index()], *TCN.get(target)?]);
    }
    Some(letters)
}
