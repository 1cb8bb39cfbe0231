//! Passes the serialized fields of one game on to [`GameFields`].

use notation_core::__private::assemble::{AssemblyError, GameFields, ListField};
use notation_core::__private::bridge::{quoted, watch_variant};
use notation_core::__private::fields::GameField;
use notation_core::{Code, Color, Date, Outcome, WriteOptions, same_name, tag_name};

use super::moves::to_line;
use super::value::{Holds, Value};
use crate::error::{SerdeError, SerdeResult, unplaced};
use crate::fields::{Computed, nested_name, unknown_derived};

/// Adds a field. `value` is not called for one that follows from the others.
pub(super) fn add_field(
    game: &mut GameFields,
    field: &str,
    computed: Option<Computed>,
    value: impl FnOnce(Holds) -> SerdeResult<Value>,
) -> SerdeResult<()> {
    use Computed::Derived;
    let holds = match computed {
        Some(Computed::Moves | Derived(GameField::Moves | GameField::UciMoves)) => Holds::Moves,
        _ => Holds::Tags,
    };
    let value = || value(holds);
    let add = || match computed {
        None => add_tag(game, field, value),
        Some(Computed::OtherTags) => add_other_tags(game, value()?),
        Some(Computed::Movetext) => add_movetext(game, value()?),
        Some(Computed::Moves | Derived(GameField::Moves)) => add_moves(game, value()?),
        Some(Derived(GameField::UciMoves)) => add_list(game, ListField::UciMoves, value()?),
        Some(Derived(GameField::Clocks)) => add_clocks(game, value()?),
        Some(Derived(GameField::Evals)) => add_list(game, ListField::Evals, value()?),
        Some(Derived(derived)) => add_derived(game, derived, value),
        Some(Computed::Unknown) => {
            let (message, hint) = unknown_derived(field);
            Err(SerdeError::new(Code::UnsupportedType, format_args!("{message}; {hint}")))
        }
    };
    add().map_err(|error| error.in_field(field))
}

/// Gives the tag that a derived value tells for certain, in case nothing else does.
fn add_derived(game: &mut GameFields, field: GameField, value: impl FnOnce() -> SerdeResult<Value>) -> SerdeResult<()> {
    let tag = match field {
        GameField::Date | GameField::Year | GameField::Month => "Date",
        GameField::Result | GameField::Winner => "Result",
        GameField::BestMoves | GameField::AvoidMoves => field.tags()[0],
        _ => return Ok(()),
    };
    let text = match value()? {
        Value::List(items) => {
            let items = items.into_iter().filter_map(|item| item.into_text().transpose());
            Some(items.collect::<SerdeResult<Vec<_>>>()?.join(" "))
        }
        single => single.into_text()?,
    };
    let Some(text) = text else { return Ok(()) };
    let bad_value = |error| SerdeError::new(Code::BadValue, error);
    let text = match field {
        GameField::Year | GameField::Winner if game.derived_tag(tag).is_some() => return Ok(()),
        // A month says more than a year, and less than a date.
        GameField::Month if game.derived_tag(tag).is_some_and(|date| !date.ends_with(".??.??")) => return Ok(()),
        GameField::Month => text.parse::<Date>().map_err(bad_value)?.to_string(),
        GameField::Year => format!("{text:0>4}.??.??").parse::<Date>().map_err(bad_value)?.to_string(),
        GameField::Winner => match text.to_ascii_lowercase().parse().map_err(bad_value)? {
            Color::White => Outcome::WhiteWins.to_string(),
            Color::Black => Outcome::BlackWins.to_string(),
        },
        _ => text,
    };
    game.set_derived_tag(tag, &text).map_err(unplaced)
}

fn add_moves(game: &mut GameFields, value: Value) -> SerdeResult<()> {
    match value {
        Value::List(items) if items.iter().any(|item| matches!(item, Value::Move(_))) => {
            game.set_moves(to_line(items)?)
        }
        other => add_list(game, ListField::Moves, other)?,
    }
    Ok(())
}

pub(super) fn append_game(game: GameFields, options: &WriteOptions, out: &mut Vec<u8>) -> SerdeResult<()> {
    game.append_to(options, out).map_err(|AssemblyError { field, cause }| match field {
        Some(field) => unplaced(cause).in_field(field),
        None => cause.into(),
    })
}

fn add_tag(game: &mut GameFields, field: &str, value: impl FnOnce() -> SerdeResult<Value>) -> SerdeResult<()> {
    let mut nested = Vec::new();
    let (text, variant) = watch_variant(|| match value()? {
        Value::Struct(fields) => {
            nested = fields;
            Ok(None)
        }
        single => single.into_text(),
    })?;
    for (inner, value) in nested {
        add_nested_tag(game, &nested_name(&[field], inner), value).map_err(|error| error.in_field(inner))?;
    }
    let (name, Some(text)) = (tag_name(field), text) else { return Ok(()) };
    if game.has_tag(&name) {
        return Err(SerdeError::new(Code::RepeatedTag, format_args!("another field has written tag {name}")));
    }
    if let Some(variant) = variant.filter(|_| same_name(field, "FEN")) {
        game.set_default_tag("Variant", variant.name())?;
    }
    game.set_tag(&name, &text).map_err(unplaced)
}

/// Gives the recursion of the generic `add_tag` one type of closure, so that it can be compiled.
fn add_nested_tag(game: &mut GameFields, name: &str, value: Value) -> SerdeResult<()> {
    add_tag(game, name, || Ok(value))
}

fn add_other_tags(game: &mut GameFields, value: Value) -> SerdeResult<()> {
    let not_pairs = || SerdeError::new(Code::UnsupportedType, "it must be a map, or a list of names and values");
    let pairs = match value {
        Value::Nothing => return Ok(()),
        Value::List(pairs) => pairs,
        _ => return Err(not_pairs()),
    };
    for pair in pairs {
        let Value::List(pair) = pair else { return Err(not_pairs()) };
        let [name, value] = pair.try_into().map_err(|_| not_pairs())?;
        let name = name.into_text()?.ok_or_else(not_pairs)?;
        if let Some(text) = value.into_text().map_err(|error| error.within(quoted(&name)))? {
            game.set_other_tag(&name, &text).map_err(unplaced)?;
        }
    }
    Ok(())
}

fn add_movetext(game: &mut GameFields, value: Value) -> SerdeResult<()> {
    match value {
        Value::Tree(tree) => game.set_tree(*tree),
        text => game.set_movetext(&text.into_text()?.unwrap_or_default()).map_err(unplaced)?,
    }
    Ok(())
}

/// Spares a list of `Clock`s being printed and parsed.
fn add_clocks(game: &mut GameFields, value: Value) -> SerdeResult<()> {
    let as_clock = |item: &Value| match *item {
        Value::Clock(clock) => Some(Some(clock)),
        Value::Nothing => Some(None),
        _ => None,
    };
    let clocks = if let Value::List(items) = &value { items.iter().map(as_clock).collect() } else { None };
    match clocks {
        Some(clocks) => game.set_clocks(clocks),
        None => add_list(game, ListField::Clocks, value)?,
    }
    Ok(())
}

fn add_list(game: &mut GameFields, field: ListField, value: Value) -> SerdeResult<()> {
    if let Value::Moves(sans) = value {
        game.set_bare_moves(field, sans);
        return Ok(());
    }
    let Value::List(items) = value else {
        return game.set_joined_list(field, &value.into_text()?.unwrap_or_default()).map_err(unplaced);
    };
    let text = |(item, ply): (Value, u64)| item.into_text().map_err(|error| error.within(format_args!("ply {ply}")));
    let items: Vec<_> = items.into_iter().zip(1..).map(text).collect::<SerdeResult<_>>()?;
    game.set_list(field, &items).map_err(unplaced)
}
