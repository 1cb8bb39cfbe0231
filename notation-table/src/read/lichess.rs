//! A game of Lichess's JSON export. It gets the tags that the site's PGN has, and one for each field beyond those.

use chrono::{DateTime, Datelike};
use notation_core::{Clock, Color, Diagnostic, Eval, Game, Line, Nag, Node, Position, TimeControl, Variant};

use super::cell::Cell;
use super::claim::Draft;
use super::columns::capitalized;
use super::row::{Context, from_column, in_column};

const FROM_POSITION: &str = "From Position";

/// The length of a game's id.
const ID_LETTERS: usize = 8;

/// Other programs have `players` too, and their clocks are not in hundredths of a second.
pub fn has_shape_of(row: &Cell<'_>) -> bool {
    let has_any = |paths: &[&str]| paths.iter().any(|path| row.get(path).is_some());
    has_any(&["players.white.user", "players.white.userId", "players.white.aiLevel"])
        || (has_any(&["players"]) && has_any(&["speed", "perf"]) && row.parse_at::<i64>("createdAt").is_some())
}

pub fn to_game(mut row: Cell<'_>, context: &mut Context) -> Result<Game, Diagnostic> {
    let defaults = default_tags(&row);
    let (clocks, analysis) = (row.take("clocks"), row.take("analysis"));
    rename_fields(&mut row);
    let fields = row.into_fields().into_iter().map(|(name, cell)| {
        let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
        (if is_camel_case { capitalized(&name).into() } else { name }, cell)
    });
    let mut draft = Draft::new(fields.collect(), context)?;
    for (tag, value) in defaults {
        value.map_or(Ok(()), |value| draft.add_default_tag(tag, &value))?;
    }
    analysis.map_or(Ok(()), |analysis| add_analysis(&mut draft, analysis))?;
    clocks.map_or(Ok(()), |clocks| add_clocks(&mut draft, &clocks))?;
    draft.finish()
}

/// The tags that Lichess works out from the fields. Those of `pgn` come first.
fn default_tags(row: &Cell<'_>) -> [(&'static str, Option<String>); 11] {
    // An imported game was created when it was uploaded, and has the date of its PGN if it has any.
    let is_import = row.get("import").is_some() || row.str_at("source").is_some_and(|from| from.starts_with("import"));
    let start = row
        .parse_at("createdAt")
        .filter(|_| !is_import)
        .and_then(|millis: i64| DateTime::from_timestamp(millis / 1000, 0));
    let date = start.map(|start| format!("{:04}.{:02}.{:02}", start.year(), start.month(), start.day()));
    let status = row.str_at("status");
    let is_drawn = row.get("winner").is_none()
        && matches!(
            status,
            Some("draw" | "stalemate" | "timeout" | "outoftime" | "variantEnd" | "insufficientMaterialClaim")
        );
    [
        ("Event", if is_import { None } else { event(row) }),
        ("Site", row.str_at("id").filter(|id| id.len() == ID_LETTERS).map(|id| format!("https://lichess.org/{id}"))),
        ("Date", date.clone()),
        ("Round", Some("-".into())),
        ("White", Some("Anonymous".into()).filter(|_| !is_import)),
        ("Black", Some("Anonymous".into()).filter(|_| !is_import)),
        ("Result", is_drawn.then(|| "1/2-1/2".into())),
        ("UTCDate", date),
        ("UTCTime", start.map(|start| start.time().to_string())),
        ("TimeControl", Some("-".into()).filter(|_| !is_import)),
        ("Termination", status.map(|status| termination(status).into())),
    ]
}

fn event(row: &Cell<'_>) -> Option<String> {
    let mode = if row.parse_at("rated")? { "Rated" } else { "Casual" };
    let kind =
        variant_name(row).filter(|name| name != FROM_POSITION).or_else(|| row.str_at("speed").map(capitalized))?;
    let link = |kind, paths: [&str; 2]| {
        let id = paths.into_iter().find_map(|path| row.str_at(path))?;
        Some(format!("{kind} https://lichess.org/{kind}/{id}"))
    };
    let occasion =
        link("tournament", ["tournament", "arenaTour.id"]).or_else(|| link("swiss", ["swiss", "swissTour.id"]));
    Some(format!("{mode} {kind} {}", occasion.as_deref().unwrap_or("game")))
}

/// `None` for standard chess.
fn variant_name(row: &Cell<'_>) -> Option<String> {
    Some(match row.str_at("variant").filter(|&key| key != "standard")? {
        "fromPosition" => FROM_POSITION.into(),
        key => key.parse().map_or(key, |variant: Variant| variant.name()).into(),
    })
}

fn termination(status: &str) -> &'static str {
    match status {
        "created" | "started" => "Unterminated",
        "aborted" | "noStart" => "Abandoned",
        "timeout" | "outoftime" => "Time forfeit",
        "mate" | "resign" | "draw" | "stalemate" | "variantEnd" => "Normal",
        "insufficientMaterialClaim" => "Insufficient material",
        "cheat" => "Rules infraction",
        _ => "Unknown",
    }
}

/// Gives the fields the names and spellings of tags, and drops those that repeat others.
fn rename_fields(row: &mut Cell<'_>) {
    for path in ["speed", "variant"] {
        let value = row.str_at(path).unwrap_or_default().to_owned();
        row.drop_if("perf", &value);
    }
    row.drop_if("variant", "standard");
    if let Some(name) = variant_name(row) {
        row.take("variant");
        row.push("Variant", Cell::of(name));
    }
    if let Some(winner) = row.take_as::<Color>("winner") {
        row.push("Result", Cell::of(if winner == Color::White { "1-0" } else { "0-1" }));
    }
    if let Some(control) = take_time_control(row) {
        let speed = control.parse().ok().and_then(|control: TimeControl| control.speed());
        row.drop_if("speed", speed.map_or("", |speed| speed.name()));
        row.push("TimeControl", Cell::of(control));
    }
    let names = [
        ("id", "GameId"),
        ("arenaTour.name", "Event"),
        ("import.date", "Date"),
        ("initialFen", "FEN"),
        ("lastFen", "final_fen"),
        ("opening.eco", "ECO"),
        ("opening.name", "Opening"),
    ];
    names.into_iter().for_each(|(path, name)| row.rename(path, name));
    for side in ["white", "black"] {
        row.get_mut(side).into_iter().for_each(rename_player_fields);
    }
}

fn take_time_control(row: &mut Cell<'_>) -> Option<String> {
    let clock = row.parse_at::<u32>("clock.initial").zip(row.parse_at::<u32>("clock.increment"));
    let Some((initial, increment)) = clock else {
        return row.take_as::<u32>("daysPerTurn").map(|days| format!("1/{}", u64::from(days) * 86_400));
    };
    row.take("clock.initial");
    row.take("clock.increment");
    row.drop_if("clock.totalTime", &(u64::from(initial) + 40 * u64::from(increment)).to_string());
    Some(format!("{initial}+{increment}"))
}

fn rename_player_fields(player: &mut Cell<'_>) {
    for group in ["user", "analysis"] {
        if matches!(player.get(group), Some(Cell::Object(_))) {
            let fields = player.take(group).unwrap_or_default().into_fields();
            fields.into_iter().for_each(|(name, cell)| player.push(name, cell));
        }
    }
    if let Some(level) = player.take_as::<u8>("aiLevel") {
        player.push("name", Cell::of(format_args!("lichess AI level {level}")));
    }
    for id in ["id", "userId"] {
        match player.str_at("name").map(str::to_lowercase) {
            Some(name) => player.drop_if(id, &name),
            None => player.rename(id, "name"),
        }
    }
    if let Some(change) = player.take_as::<i32>("ratingDiff") {
        player.push("ratingDiff", Cell::of(format_args!("{change:+}")));
    }
}

/// The clocks are in hundredths of a second, so they replace those of `pgn`, which are rounded to seconds.
fn add_clocks(draft: &mut Draft<'_>, cell: &Cell<'_>) -> Result<(), Diagnostic> {
    let clocks = cell.items().map(|item| Some(Clock::from_millis(10 * u64::from(item?.parse::<u32>().ok()?))));
    let clocks = clocks.collect::<Option<Vec<_>>>().filter(|_| matches!(cell, Cell::List(_)));
    let clocks = clocks.ok_or_else(|| in_column("clocks", "it must be a list of hundredths of a second"))?;
    let nodes = draft.line.nodes_mut();
    let fits =
        |(node, clock): (&Node, &Clock)| node.clock().is_none_or(|own| own.millis().abs_diff(clock.millis()) < 1000);
    let placed = if nodes.iter().zip(&clocks).all(fits) { nodes.len().min(clocks.len()) } else { 0 };
    nodes.iter_mut().zip(&clocks[..placed]).for_each(|(node, &clock)| node.set_clock(clock));
    // A clock is also noted when a player resigns or runs out of time.
    match &clocks[placed..] {
        [] => Ok(()),
        [last] if placed > 0 => draft.add_tag("clocks", "FinalClock", &last.to_string()),
        rest => draft.keep("clocks", "Clocks", &Cell::List(rest.iter().map(Cell::of).collect()).text()),
    }
}

/// A mate has no evaluation, so the list may be shorter than the game.
fn add_analysis(draft: &mut Draft<'_>, analysis: Cell<'_>) -> Result<(), Diagnostic> {
    let entries = match analysis {
        Cell::List(entries) if entries.len() <= draft.line.nodes().len() => entries,
        other => return draft.keep("analysis", "Analysis", &other.text()),
    };
    let mut position = draft.start()?;
    for (index, mut entry) in entries.into_iter().enumerate() {
        let variation = entry.take_as::<String>("variation").map(|moves| draft.parse(&moves)).transpose();
        let variation = variation.map_err(|error| from_column("analysis", &error))?.unwrap_or_default().into_line();
        if position.as_ref().is_some_and(|position| starts_with_best(position, &entry, &variation)) {
            entry.take("best");
        }
        let node = &mut draft.line.nodes_mut()[index];
        position.take_if(|position| position.play_san(node.san()).is_err());
        annotate(node, entry, variation)?;
    }
    Ok(())
}

fn starts_with_best(position: &Position, entry: &Cell<'_>, variation: &Line) -> bool {
    let best = entry.str_at("best").and_then(|uci| position.clone().play(uci).ok());
    best.is_some() && best == variation.nodes().first().and_then(|node| position.resolve_san(node.san()).ok())
}

/// Adds what `pgn` has not given the move already. A field with no place of its own becomes a comment.
fn annotate(node: &mut Node, mut entry: Cell<'_>, variation: Line) -> Result<(), Diagnostic> {
    for (name, nag) in [("Inaccuracy", Nag::DUBIOUS), ("Mistake", Nag::MISTAKE), ("Blunder", Nag::BLUNDER)] {
        if entry.str_at("judgment.name") == Some(name) {
            entry.take("judgment.name");
            (!node.nags().contains(&nag)).then(|| node.add_nag(nag));
        }
    }
    if let Some(text) = entry.take_as::<String>("judgment.comment")
        && !node.comments().iter().any(|own| own.as_str().contains(&text))
    {
        node.add_comment(text);
    }
    for (path, to_eval) in [("mate", Eval::from_mate as fn(i32) -> Eval), ("eval", Eval::from_centipawns)] {
        if let Some(eval) = entry.parse_at(path).map(to_eval).filter(|&eval| node.eval().is_none_or(|own| own == eval))
        {
            entry.take(path);
            node.set_eval(eval);
        }
    }
    for (name, cell) in entry.fields().iter().filter(|(_, cell)| !cell.is_blank()) {
        node.add_comment(format!("{name}: {}", cell.text()));
    }
    if !entry.is_blank() && entry.fields().is_empty() {
        node.add_comment(&*entry.text());
    }
    let is_new = !node.variations().iter().any(|own| own.nodes().starts_with(variation.nodes()));
    if is_new { node.add_variation(variation) } else { Ok(()) }
}
