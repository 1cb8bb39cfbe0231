//! Standings as a web page, for a club's site.

use std::fmt::{self, Formatter};

use notation_core::html::__private::{Escaped, Head, THEME};

use super::Standings;
use super::sheet::{Content, Sheet, Table};

pub struct StandingsPage<'a>(pub &'a Standings);

impl fmt::Display for StandingsPage<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Standings { events, crosstable } = self.0;
        let title = if let [event] = &events[..] { event.event() } else { None };
        let head = Head { title: title.unwrap_or("Standings"), style: &[THEME, include_str!("page.css")] };
        writeln!(f, "{head}</head>\n<body>")?;
        if events.is_empty() {
            writeln!(f, "<h1>No games</h1>")?;
        }
        for sheet in events.iter().map(|event| Sheet::new(event, *crosstable)) {
            writeln!(f, r#"<section><h1 dir="auto">{}</h1><p>{}</p>"#, Escaped(&sheet.title), Escaped(&sheet.summary))?;
            sheet.tables.iter().try_for_each(|table| write_table(f, table))?;
            sheet.notes.iter().try_for_each(|note| writeln!(f, "<p>* {}</p>", Escaped(note)))?;
            writeln!(f, "</section>")?;
        }
        writeln!(f, "</body>\n</html>")
    }
}

fn write_table(f: &mut Formatter<'_>, table: &Table) -> fmt::Result {
    write!(f, r#"<div class="table"><table><thead><tr>"#)?;
    for (text, content) in &table.headings {
        write!(f, r#"<th scope="col"{}>{}</th>"#, class(*content, ""), Escaped(text))?;
    }
    writeln!(f, "</tr></thead><tbody>")?;
    for row in &table.rows {
        write!(f, "<tr>")?;
        for (cell, (_, content)) in row.iter().zip(&table.headings) {
            write!(f, "<td{}>{}</td>", class(*content, cell), Escaped(cell))?;
        }
        writeln!(f, "</tr>")?;
    }
    writeln!(f, "</tbody></table></div>")
}

/// A cell of one game ends in its score.
fn class(content: Content, cell: &str) -> &'static str {
    match (content, cell.chars().last().filter(|_| !cell.contains(' '))) {
        (Content::Name, _) => r#" class="name""#,
        (Content::Points, _) => r#" class="points""#,
        (Content::Games, Some('x')) => r#" class="game own""#,
        (Content::Games, Some('1' | '+')) => r#" class="game won""#,
        (Content::Games, Some('0' | '-')) => r#" class="game lost""#,
        (Content::Games, _) => r#" class="game""#,
        (Content::Figure, _) => "",
    }
}
