//! `Arbitrary` for positions, tag values and whole legal games.

use std::cmp::Reverse;

use arbitrary::{Arbitrary, Error, Result, Unstructured};

use crate::chess::{Move, Position, San, Square, Uci};
use crate::game::{Comment, Game, Line, Movetext, Node, Tags};
use crate::values::{Clock, Date, Eco, Eval, Nag, Outcome, Player, Round, Site, TimeControl};

const LONGEST_LINE: usize = 80;
const DEEPEST_VARIATION: usize = 4;

/// Text that has broken other writers.
const HOSTILE: [&str; 28] = [
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "\"",
    "\\",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ";",
    "%",
    "$1",
    "1-0",
    "*",
    "1. e4",
    "[Event \"x\"]",
    "[Site \"",
    "\"]",
    "[%clk 0:01:02]",
    "[%cal Ge2e4, Rd7d5]",
    "Король",
    "a-rather-long-word-of-thirty-two",
];

fn text(u: &mut Unstructured<'_>) -> Result<String> {
    let mut text = String::new();
    for _ in 0..u.int_in_range(0..=16)? {
        if u.ratio(1, 6)? { text.push(u.arbitrary()?) } else { text.push_str(u.choose(&HOSTILE)?) }
    }
    Ok(text)
}

/// True one time in `odds`, and false once the bytes have run out, so that growth stops.
fn rarely(u: &mut Unstructured<'_>, odds: u8) -> Result<bool> {
    Ok(u.int_in_range(1..=odds)? == odds)
}

fn parsed<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().map_err(|_| Error::IncorrectFormat)
}

/// Plays a legal move, if there is one, and gives its SAN.
fn play(u: &mut Unstructured<'_>, position: &mut Position) -> Result<Option<(Move, San)>> {
    // In a fixed order, so that the same bytes give the same game whatever order the generator has.
    let mut legal = position.legal_moves();
    legal.sort_by_key(|m| {
        (m.castling_side().map(|side| side as u8), Reverse(m.role()), m.from(), m.to(), m.promotion())
    });
    let Ok(&chosen) = u.choose(&legal) else { return Ok(None) };
    let san = position.san(chosen).map_err(|_| Error::IncorrectFormat)?;
    position.apply(chosen);
    Ok(Some((chosen, san)))
}

fn comments(u: &mut Unstructured<'_>, odds: u8) -> Result<Vec<Comment>> {
    let count = if rarely(u, odds)? { u.int_in_range(1..=2)? } else { 0 };
    (0..count).map(|_| u.arbitrary()).collect()
}

fn line(u: &mut Unstructured<'_>, mut position: Position, depth: usize) -> Result<Line> {
    let mut line = Line::new();
    *line.comments_mut() = comments(u, 5)?;
    for _ in 0..u.int_in_range(0..=LONGEST_LINE >> (2 * depth).min(5))? {
        let before = position.clone();
        let passes = rarely(u, 60)? && position.play_move(Move::NULL).is_ok();
        let Some(san) = (if passes { Some(San::NULL) } else { play(u, &mut position)?.map(|(_, san)| san) }) else {
            break;
        };
        let mut node = Node::new(san);
        comments(u, 30)?.into_iter().for_each(|comment| node.add_comment_before(comment));
        comments(u, 8)?.into_iter().for_each(|comment| node.add_comment(comment));
        while rarely(u, 10)? {
            node.add_nag(u.arbitrary()?);
        }
        if rarely(u, 10)? {
            node.set_clock(u.arbitrary()?);
            node.set_eval(u.arbitrary()?);
        }
        while depth < DEEPEST_VARIATION && rarely(u, 12)? {
            node.attach_variation(self::line(u, before.clone(), depth + 1)?);
        }
        line.nodes_mut().push(node);
    }
    *line.comments_after_mut() = comments(u, 8)?;
    Ok(line)
}

macro_rules! arbitrary {
    ($($(#[$doc:meta])* $name:ident: |$u:ident| $body:expr,)+) => {$(
        $(#[$doc])*
        impl<'a> Arbitrary<'a> for $name {
            fn arbitrary($u: &mut Unstructured<'a>) -> Result<$name> {
                Ok($body)
            }
        }
    )+};
}

arbitrary! {
    /// A position reached by legal moves from a standard or Chess960 start.
    Position: |u| {
        let mut position = if rarely(u, 3)? { Position::chess960(u.int_in_range(0..=959)?) } else { None }.unwrap_or_default();
        for _ in 0..u.int_in_range(0..=2 * LONGEST_LINE)? {
            play(u, &mut position)?;
        }
        position
    },
    /// A legal game with comments and variations, and hostile text in its tags and comments.
    Game: |u| {
        let start = if rarely(u, 3)? { u.arbitrary()? } else { Position::new() };
        let (mut tags, _) = Game::from_position(&start).into_parts();
        for (name, value) in u.arbitrary::<Tags>()?.iter() {
            tags.insert(name, value);
        }
        let movetext = Movetext::from_line(line(u, start, 0)?, u.arbitrary()?);
        Game::from_parts(tags, movetext).map_err(|_| Error::IncorrectFormat)?
    },
    /// Tags that say nothing of the rules or the result.
    Tags: |u| {
        let mut tags = Tags::new();
        for _ in 0..u.int_in_range(0..=8)? {
            let name = *u.choose(&["Event", "Site", "Date", "Round", "White", "Black", "Annotator", "ECO", "my_tag", "X9"])?;
            let value = if name == "Date" { u.arbitrary::<Date>()?.to_string() } else { text(u)? };
            tags.set(name, &value).map_err(|_| Error::IncorrectFormat)?;
        }
        tags
    },
    /// A move that is legal in some position.
    San: |u| { let mut position = u.arbitrary()?; play(u, &mut position)?.map_or(San::NULL, |(_, san)| san) },
    /// A move that is legal in some position.
    Uci: |u| { let mut position = u.arbitrary()?; play(u, &mut position)?.map_or(Uci::NULL, |(played, _)| position.uci(played)) },
    Comment: |u| Comment::new(&text(u)?),
    Nag: |u| Nag::new(u.arbitrary()?),
    Square: |u| Square::wrapping(u.int_in_range(0..=63)?),
    Outcome: |u| *u.choose(&[Outcome::Unknown, Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw])?,
    Clock: |u| Clock::from_millis(u.int_in_range(0..=360_000)? * u.choose(&[1000, 100, 1])?),
    Eval: |u| if rarely(u, 5)? { Eval::from_mate(u.int_in_range(-99..=99)?) } else { Eval::from_centipawns(u.int_in_range(-9999..=9999)?) },
    Date: |u| {
        let (year, month, day, known) = (u.int_in_range(1000..=2999)?, u.int_in_range(1..=12)?, u.int_in_range(1..=28)?, u.int_in_range(0..=5)?);
        Date::new((known > 0).then_some(year), (known > 1).then_some(month), (known > 2).then_some(day)).map_err(|_| Error::IncorrectFormat)?
    },
    Eco: |u| parsed(&format!("{}{:02}", u.choose(&['A', 'B', 'C', 'D', 'E'])?, u.int_in_range(0..=99)?))?,
    Round: |u| {
        let parts = (0..u.int_in_range(0..=3)?).map(|_| Ok(u.int_in_range(1..=120u32)?.to_string())).collect::<Result<Vec<_>>>()?;
        parsed(&if parts.is_empty() { (*u.choose(&["?", "-"])?).to_owned() } else { parts.join(".") })?
    },
    Site: |u| parsed(&format!("{}{}", u.choose(&["Lowmere", "St. Anne, NY", "Århus", "https://example.org/g/1"])?, u.choose(&["", " USA", " DEN"])?))?,
    Player: |u| parsed(&format!("{}{}", u.choose(&["Ash", "van der Berk", "Ольхова", "Engine v.3.2"])?, u.choose(&["", ", Mira N.", ",R", ", Jo:Birch"])?))?,
    TimeControl: |u| {
        let (moves, base, extra) = (u.int_in_range(1..=60)?, u.int_in_range(1..=9000)?, u.int_in_range(0..=60)?);
        let forms = ["?".into(), "-".into(), format!("{base}"), format!("{base}+{extra}"), format!("*{base}"), format!("{moves}/{base}:{base}+{extra}")];
        parsed(u.choose(&forms)?)?
    },
}
