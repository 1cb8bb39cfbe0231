//! A diagnostic as `check` shows it: the line, a mark under the error, a hint, and for a move the board and its mends.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use notation_core::diagram::Diagram;
use notation_core::{Code, Diagnostic, Mend, Position, Severity, Variant};
use notation_table::__private::plural;

pub fn render_snippet(diagnostic: &Diagnostic, has_color: bool) -> String {
    let level = if diagnostic.severity() == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(diagnostic.message()).id(diagnostic.code().as_str()));
    // The renderer would count the column within the excerpt, which may be clipped.
    group = group.element(Origin::path(place(diagnostic)));
    let excerpt = diagnostic.excerpt().filter(|(line, span)| line.get(span.clone()).is_some());
    if let (Some((line, span)), Some(number)) = (excerpt, diagnostic.line()) {
        let mark = AnnotationKind::Primary.span(span).label(diagnostic.hint());
        group = group.element(Snippet::source(line).line_start(number as usize).annotation(mark));
    } else if let Some(hint) = diagnostic.hint() {
        group = group.element(Level::HELP.message(hint));
    }
    let text = if has_color { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
    // The fourth line then opens the excerpt as if it came from another file.
    let lines = text.lines().enumerate().filter(|&(index, line)| index != 3 || !line.contains(":::"));
    let board = board_with_mends(diagnostic).unwrap_or_default();
    lines.map(|(_, line)| line).chain(board.iter().map(String::as_str)).collect::<Vec<_>>().join("\n")
}

/// The board before a move that cannot be played, with the mends beside it.
fn board_with_mends(error: &Diagnostic) -> Option<Vec<String>> {
    let is_refused = matches!(error.code(), Code::IllegalMove | Code::AmbiguousMove | Code::UnexpectedText);
    let fen = error.fen().filter(|_| is_refused)?;
    let (position, _) = Variant::ALL.iter().find_map(|&variant| Position::from_variant_fen(fen, variant).ok())?;
    let width = error.mends().iter().map(|mend| mend.to_string().chars().count()).max().unwrap_or(0);
    let mends = error.mends().iter().map(|mend| format!("{mend:width$}  {}", effect(mend)));
    let heading = if error.mends().is_empty() { "No likely change of one move mends it." } else { "Likely mends:" };
    let mut beside = [heading.to_owned()].into_iter().chain(mends);
    let board = Diagram::from_board(position.board()).to_string();
    let rows = board.lines().take_while(|row| !row.is_empty());
    let rows = rows.map(|row| format!("    {row}    {}", beside.next().unwrap_or_default()).trim_end().to_owned());
    Some([String::new()].into_iter().chain(rows).collect())
}

fn effect(mend: &Mend) -> String {
    match (mend.complete, mend.legal_plies as u64) {
        (true, 0) => "no move follows".into(),
        (true, _) => "all that follows is legal".into(),
        (false, 0) => "the next move fails".into(),
        (false, plies) => format!("legal for {} more", plural(plies, "half-move")),
    }
}

/// `club.pgn:212:18 (game 14, Ivanova - Berg)`
fn place(diagnostic: &Diagnostic) -> String {
    let mut place = diagnostic.file().unwrap_or_default().to_owned();
    for number in [diagnostic.line(), diagnostic.column()].into_iter().flatten() {
        place += &format!(":{number}");
    }
    match (diagnostic.game(), diagnostic.players()) {
        (Some(game), Some(players)) => format!("{place} (game {game}, {players})"),
        (Some(game), None) => format!("{place} (game {game})"),
        (None, _) => place,
    }
}
