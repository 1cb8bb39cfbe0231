//! How each column of a table is stored.

use notation_core::Diagnostic;

use crate::columns::{Column, ColumnType, Per, Schema};
use crate::error::invalid;

/// The stored form of a table.
#[derive(Debug)]
pub struct StoredSchema {
    pub schema: Schema,
    pub fields: Vec<StoredField>,
}

/// One array of a batch, and one column of Arrow and Parquet.
#[derive(Debug)]
pub struct StoredField {
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    pub name: String,
    pub column: Column,
    pub scalar: Scalar,
    pub is_list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Boolean,
    Integer,
    /// Held as milliseconds.
    Seconds,
    /// Days since 1970.
    Day,
    Text,
    Json,
    /// A number with a fraction, held as thousandths.
    Number,
    /// The 64 numbers of a board, which are never null.
    Squares,
}

impl StoredSchema {
    /// A date is two fields, since a count of days cannot hold `1993.??.??`: the day, and its text.
    pub fn new(schema: Schema) -> Result<StoredSchema, Diagnostic> {
        let mut fields = Vec::new();
        for column in &schema.columns {
            let (item_type, is_list) = match column.column_type() {
                ColumnType::List(item) => (*item, !column.is_squares()),
                other => (other, false),
            };
            let field = |name, scalar| StoredField { name, column: column.clone(), scalar, is_list };
            let scalar = match item_type {
                _ if column.is_squares() => Scalar::Squares,
                ColumnType::Number => Scalar::Number,
                ColumnType::Boolean => Scalar::Boolean,
                ColumnType::Integer => Scalar::Integer,
                ColumnType::Seconds => Scalar::Seconds,
                ColumnType::Date => Scalar::Day,
                ColumnType::Object => Scalar::Json,
                ColumnType::Text
                | ColumnType::Round
                | ColumnType::Eco
                | ColumnType::Choice(_)
                | ColumnType::List(_) => Scalar::Text,
            };
            fields.push(field(column.name().into(), scalar));
            if scalar == Scalar::Day {
                let name = format!("{}_text", column.name());
                if schema.columns.iter().any(|other| other.name() == name) {
                    let message = format!("in Arrow and Parquet, `{name}` holds the text of `{}`", column.name());
                    return Err(invalid(message).with_hint(format_args!("for the tag, write tag:{name}")));
                }
                fields.push(field(name, Scalar::Text));
            }
        }
        Ok(StoredSchema { schema, fields })
    }

    /// Whether the field has one value for a game, which all rows of the game's moves or players repeat.
    pub fn is_repeated(&self, field: &StoredField) -> bool {
        self.schema.per != Per::Game && field.column.is_per_game()
    }
}
