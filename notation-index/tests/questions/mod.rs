//! Every question that can be asked of a segment. The fuzz target uses it too.

use std::ops::ControlFlow;

use notation_core::search::Search;
use notation_core::{MainLine, Position, ReadOptions};
use notation_index::__private::{Bounds, FIELDS, Segment, TextReader};

/// Asks them of any bytes, and gives the number of games that had the usual start.
pub fn ask_all(bytes: Vec<u8>) -> Option<usize> {
    let segment = Segment::new(bytes)?;
    let (mut line, mut at_start) = (MainLine::new().canonical(true), 0);
    _ = segment.games_at(
        &Position::new(),
        |_| true,
        |_, _| {
            at_start += 1;
            ControlFlow::<()>::Continue(())
        },
    );
    let search = Search::new().variations(true).material("KP*-KP*".parse().unwrap());
    segment.search(&search.pattern("*/*/*/*/*/??N*/*/*".parse().unwrap()), Bounds::unknown(&segment));
    for place in 0..FIELDS.len() {
        segment.column(place).select(None, |_, cell| [cell.to_string().is_empty(); 2]);
    }
    for game in (0..segment.games()).take(20) {
        segment.read_line(game, &mut line);
        let end = line.end().expect("a stored line has been played");
        _ = (end.to_string(), end.ending(), line.draw_claim(), segment.scores()(game), segment.cell(game, 0));
        _ = segment.games_at(end, |_| true, |_, _| ControlFlow::<()>::Continue(()));
        _ = TextReader::new(None, ReadOptions::new()).record(&segment, game).check();
    }
    _ = (segment.listed(), segment.may_have_tag("Site"), segment.may_have_variations(0));
    segment
        .passages(0..segment.games() + 1, true, &ReadOptions::new())
        .iter()
        .for_each(|(_, found)| _ = found.to_string());
    Some(at_start)
}
