//! The Parquet types of columns.

use std::collections::HashMap;
use std::sync::Arc;

use notation_core::Diagnostic;
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::Result as Built;
use parquet::schema::types::{Type, TypePtr};

use crate::batch::{Scalar, StoredField};
use crate::error::invalid;

/// Spark and Hive ignore the case of names, and open no file in which two are then the same.
pub fn check_names(fields: &[StoredField]) -> Result<(), Diagnostic> {
    let mut seen = HashMap::new();
    for StoredField { name, .. } in fields {
        if let Some(first) = seen.insert(name.to_lowercase(), name) {
            let message = format!("`{first}` and `{name}` are one name to readers of Parquet such as Spark");
            return Err(invalid(message).with_hint("leave one out, or write tag: before one that stands for a tag"));
        }
    }
    Ok(())
}

pub fn message(fields: &[StoredField]) -> Built<TypePtr> {
    let fields = fields.iter().map(StoredField::to_parquet).collect::<Built<_>>()?;
    Type::group_type_builder("schema").with_fields(fields).build().map(Arc::new)
}

impl StoredField {
    fn to_parquet(&self) -> Built<TypePtr> {
        let (physical, logical) = match self.scalar {
            Scalar::Boolean => (Physical::BOOLEAN, None),
            Scalar::Integer => (Physical::INT64, None),
            Scalar::Seconds | Scalar::Number => (Physical::DOUBLE, None),
            // Spark and Java have no unsigned bytes, and read this type as a short.
            Scalar::Squares => (Physical::INT32, Some(LogicalType::integer(8, false))),
            Scalar::Day => (Physical::INT32, Some(LogicalType::Date)),
            // Polars reads Parquet's own type for JSON as binary.
            Scalar::Text | Scalar::Json => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let is_list = self.is_list || self.scalar == Scalar::Squares;
        let value = Type::primitive_type_builder(if is_list { "element" } else { &self.name }, physical);
        let value = Arc::new(value.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build()?);
        if !is_list {
            return Ok(value);
        }
        let items = Type::group_type_builder("list").with_repetition(Repetition::REPEATED).with_fields(vec![value]);
        let list = Type::group_type_builder(&self.name).with_repetition(Repetition::OPTIONAL);
        list.with_logical_type(Some(LogicalType::List))
            .with_fields(vec![Arc::new(items.build()?)])
            .build()
            .map(Arc::new)
    }
}
