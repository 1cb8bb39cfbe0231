//! A diagnostic as `check` shows it: the line, a mark under the error, and a hint.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use notation_core::{Diagnostic, Severity};

/// The text has colour codes, for a stream that strips them where they are not wanted.
pub fn render_snippet(diagnostic: &Diagnostic) -> String {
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
    let text = Renderer::styled().render(&[group]);
    // The fourth line then opens the excerpt as if it came from another file.
    let lines = text.lines().enumerate().filter(|&(index, line)| index != 3 || !line.contains(":::"));
    lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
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
