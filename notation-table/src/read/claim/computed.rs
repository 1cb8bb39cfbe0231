//! Claims the cells that a game can give itself, by working them out again and comparing.

use std::fmt::Display;
use std::str::FromStr;

use notation_core::__private::assemble::parse_items;
use notation_core::__private::bridge::quoted;
use notation_core::__private::delimited::is_missing;
use notation_core::__private::fields::{GameField, GameReader, Work};
use notation_core::{Date, Diagnostic, EnPassant, Game, Movetext, Node, Position, ReadOptions, Square, is_unknown};

use super::{Claim, Draft};
use crate::read::cell::Cell;
use crate::read::row::{from_column, in_column};

impl<'a> Draft<'a> {
    pub(super) fn claim_computed(&mut self, claim: Claim<'a>) -> Result<(), Diagnostic> {
        let text = claim.cell.text();
        if is_missing(&text) || is_unknown(&text) {
            return Ok(());
        }
        if claim.meaning.field == Some(GameField::Year)
            && self.tags.get("UTCDate").is_none()
            && let Ok(date) = text.trim_end_matches(".0").parse::<Date>()
        {
            self.add_default_tag("Date", &date.to_string())?;
        }
        self.to_prove.push(claim);
        Ok(())
    }

    pub(super) fn claim_clocks(&mut self, claim: Claim<'_>) -> Result<(), Diagnostic> {
        self.claim_list(claim, Node::clock, Node::set_clock)
    }

    pub(super) fn claim_evals(&mut self, claim: Claim<'_>) -> Result<(), Diagnostic> {
        self.claim_list(claim, Node::eval, Node::set_eval)
    }

    /// Gives each ply its value from a list, unless the comments say otherwise.
    fn claim_list<T: FromStr<Err: Display> + PartialEq + Copy>(
        &mut self,
        claim: Claim<'_>,
        get: impl Fn(&Node) -> Option<T>,
        set: impl Fn(&mut Node, T),
    ) -> Result<(), Diagnostic> {
        let (count, plies) = (claim.cell.items().count(), self.line.nodes().len());
        if claim.cell.items().all(|item| item.is_none_or(is_unknown)) {
            return Ok(());
        } else if plies == 0 {
            return self.keep_claim(&claim);
        } else if count != plies {
            return Err(in_column(
                &claim.name,
                format_args!("each ply needs one value: found {count}, expected {plies}"),
            ));
        }
        let values: Result<Vec<Option<T>>, _> = parse_items(claim.cell.items()).collect();
        let values = values.map_err(|error| from_column(&claim.name, &error))?;
        let news =
            || self.line.nodes().iter().zip(&values).filter(|(node, value)| value.is_some() && get(node) != **value);
        // Some values need the whole game to be read rightly, as an engine's score from the mover's side does.
        if news().any(|(node, _)| !node.comments().is_empty()) {
            let game = Game::from_parts(self.tags.clone(), Movetext::from_line(self.line.clone(), self.ending))?;
            let Some(claim) = not_following(&game, vec![claim]).pop() else { return Ok(()) };
            if news().any(|(node, _)| get(node).is_some()) {
                let message =
                    format!("the comments in {} say otherwise; it is kept as a tag", quoted(&self.line_column));
                self.context.warn(in_column(&claim.name, message));
                return self.keep_claim(&claim);
            }
        }
        for (node, value) in self.line.nodes_mut().iter_mut().zip(values) {
            value.filter(|&value| get(node) != Some(value)).into_iter().for_each(|value| set(node, value));
        }
        Ok(())
    }
}

/// The cells that are not what the game gives for their columns.
pub(super) fn not_following<'a>(game: &Game, mut claims: Vec<Claim<'a>>) -> Vec<Claim<'a>> {
    // These are common, and need no second reading of the game.
    claims.retain(|Claim { meaning, cell, .. }| {
        let is_at = |position: Option<Position>| {
            position.is_some_and(|position| is_same_fen(&position.to_fen(EnPassant::Always), &cell.text()))
        };
        !match meaning.field {
            Some(GameField::Plies) => is_same_word(&game.movetext().line().nodes().len().to_string(), &cell.text()),
            Some(GameField::FinalFen) => is_at(game.final_position()),
            None if meaning.tag.eq_ignore_ascii_case("FEN") => {
                is_at(game.start_position().cloned()) || is_at(game.final_position())
            }
            _ => false,
        }
    });
    let fields: Vec<_> = claims.iter().filter_map(|claim| claim.meaning.field).collect();
    if fields.is_empty() {
        return claims;
    }
    let pgn = game.to_string();
    let mut reader = ReadOptions::new().max_game_bytes(usize::MAX).max_depth(usize::MAX).from_reader(pgn.as_bytes());
    let Some(Ok(record)) = reader.next_record() else { return claims };
    let mut values = GameReader::new(&fields.iter().flat_map(|field| field.tags()).collect::<Vec<_>>());
    let work = fields.iter().map(|field| field.work()).fold(Work::TAGS, Work::and);
    let mut line = work.main_line();
    let read = if work == Work::TAGS { Ok(()) } else { line.read(&record) };
    claims.retain(|Claim { meaning, cell, .. }| {
        let Some(field) = meaning.field else { return true };
        let value = values.value(field, &record, || read.clone().map(|()| &line));
        !value.is_ok_and(|value| !value.is_null() && is_same_value(field, &value.to_string(), cell))
    });
    claims
}

fn is_same_value(field: GameField, own: &str, cell: &Cell<'_>) -> bool {
    match (field, cell.as_str()) {
        (GameField::Fens, Some(text)) => {
            let fens = text.trim_matches(['[', ']']).split(['|', ',', '\'', '"']).filter(|fen| !fen.trim().is_empty());
            all_alike(own.split('|'), fens, is_same_fen)
        }
        (GameField::Fens, None) => all_alike(own.split('|'), cell.items().map(Option::unwrap_or_default), is_same_fen),
        _ => all_alike(own.split(' '), cell.items().map(|item| item.unwrap_or("?")), is_same_word),
    }
}

fn all_alike<'a, 'b>(
    mut own: impl Iterator<Item = &'a str>,
    mut others: impl Iterator<Item = &'b str>,
    is_same: fn(&str, &str) -> bool,
) -> bool {
    others.all(|other| own.next().is_some_and(|own| is_same(own, other))) && own.next().is_none()
}

/// Other programs write `True` for `true`, and `41.0` for `41`.
fn is_same_word(own: &str, other: &str) -> bool {
    own.eq_ignore_ascii_case(other)
        || (is_unknown(own) && is_unknown(other))
        || own.parse::<f64>().is_ok_and(|own| other.trim().parse() == Ok(own))
}

/// Programs differ over when to name the en passant square, and some leave out the counters.
pub(super) fn is_same_fen(one: &str, other: &str) -> bool {
    let mut fields = one.split_whitespace().zip(other.split_whitespace()).enumerate();
    let is_whole = |fen: &str| (4..=7).contains(&fen.split_whitespace().count());
    let is_unnamed = |one: &str, other: &str| one == "-" && other.parse::<Square>().is_ok();
    is_whole(one)
        && is_whole(other)
        && fields.all(|(index, (one, other))| {
            one == other || (index == 3 && (is_unnamed(one, other) || is_unnamed(other, one)))
        })
}
