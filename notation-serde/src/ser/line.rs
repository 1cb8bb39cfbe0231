//! Gathers the serialized fields of one line of EPD.

use notation_core::__private::bridge::watch_variant;
use notation_core::{Code, Epd, Position, same_name};
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use super::value::Value;
use crate::error::{SerdeError, SerdeResult, unplaced};
use crate::fields::{OTHER_OPERATIONS, POSITION};

/// The standard's operations that have no operand, and so stand for a `bool`.
const FLAGS: [&str; 6] = ["draw_accept", "draw_claim", "draw_offer", "draw_reject", "noop", "resign"];

/// The fields of one line, which wait for its position.
#[derive(Debug, Default)]
pub(super) struct LineFields {
    /// The FEN, and its variant unless that is standard chess.
    position: Option<(String, Option<notation_core::Variant>)>,
    operations: Vec<(String, String)>,
    others: Vec<(String, String)>,
}

impl LineFields {
    /// A `Position` comes as its FEN, which is all that tells its variant here.
    pub fn of_fen(fen: &str) -> SerdeResult<LineFields> {
        let (position, mut line) =
            (Position::deserialize(StrDeserializer::<SerdeError>::new(fen))?, LineFields::default());
        line.add(POSITION, &position).map(|()| line)
    }

    pub fn add<T: Serialize + ?Sized>(&mut self, field: &str, value: &T) -> SerdeResult<()> {
        if same_name(field, POSITION) {
            let (fen, variant) = watch_variant(|| Value::of(value)?.into_text())?;
            self.position = fen.map(|fen| (fen, variant));
        } else if same_name(field, OTHER_OPERATIONS) {
            self.others = pairs(Value::of(value)?)?;
        } else if self.operations.iter().any(|(opcode, _)| opcode == field) {
            return Err(SerdeError::new(Code::RepeatedTag, "another field has written this operation"));
        } else {
            match operands(Value::of(value)?)? {
                Some(truth) if FLAGS.contains(&field) && truth == "0" => {}
                Some(truth) if FLAGS.contains(&field) && truth == "1" => {
                    self.operations.push((field.into(), String::new()))
                }
                text => self.operations.extend(text.map(|text| (field.into(), text))),
            }
        }
        Ok(())
    }

    pub fn into_epd(self) -> SerdeResult<Epd> {
        let (fen, variant) =
            self.position.ok_or_else(|| SerdeError::new(Code::MissingTag, "a line needs a field `position`"))?;
        let mut operations = self.operations;
        let others: Vec<_> =
            self.others.into_iter().filter(|other| operations.iter().all(|own| own.0 != other.0)).collect();
        operations.extend(others);
        // The variant says how the position is read, so it cannot wait.
        let named =
            operations.iter().find(|(opcode, _)| opcode == "variant").map(|(_, name)| name.replace(['"', '\\'], ""));
        let read = match named.or(variant.map(|variant| variant.name().into())) {
            Some(name) => format!("{fen} variant \"{name}\"").parse(),
            None => fen.parse::<Epd>().or_else(|error| Ok(Epd::new(&fen.parse().map_err(|_| error)?))),
        };
        let mut epd: Epd = read.map_err(|error| unplaced(error).in_field(POSITION))?;
        for (opcode, value) in &operations {
            epd.set(opcode, value).map_err(|error| unplaced(error).in_field(opcode))?;
        }
        Ok(epd)
    }
}

/// `None` for nothing and for an empty list.
fn operands(value: Value) -> SerdeResult<Option<String>> {
    let Value::List(items) = value else { return value.into_text() };
    let word = |item: Value| {
        let word = item.into_text()?.filter(|text| !text.is_empty() && !text.contains(char::is_whitespace));
        word.ok_or_else(|| SerdeError::new(Code::BadValue, "each item of a list must be one word"))
    };
    let words = items.into_iter().map(word).collect::<SerdeResult<Vec<_>>>()?;
    Ok((!words.is_empty()).then(|| words.join(" ")))
}

fn pairs(map: Value) -> SerdeResult<Vec<(String, String)>> {
    let (not_a_map, mut pairs) = (|| SerdeError::new(Code::UnsupportedType, "it must be a map"), Vec::new());
    let Value::List(entries) = map else { return map.into_text()?.map_or(Ok(pairs), |_| Err(not_a_map())) };
    for entry in entries {
        let Value::List(entry) = entry else { return Err(not_a_map()) };
        let [opcode, value] = entry.try_into().map_err(|_| not_a_map())?;
        pairs.extend(opcode.into_text()?.zip(operands(value)?));
    }
    Ok(pairs)
}
