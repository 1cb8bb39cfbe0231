//! The Parquet types of columns.

use std::sync::Arc;

use anyhow::{Result, bail};
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::Result as Built;
use parquet::schema::types::{Type, TypePtr};

use crate::columns::{Column, Kind};

/// A column as Parquet stores it.
#[derive(Clone)]
pub struct Leaf {
    name: String,
    pub column: Column,
    pub scalar: Scalar,
    is_list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Boolean,
    Integer,
    Double,
    /// Days since 1970.
    Day,
    Text,
    Json,
}

/// A date is two leaves, since Parquet's type cannot hold `1993.??.??`: the day, and its text.
pub fn leaves(columns: &[Column]) -> Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    for column in columns {
        let (kind, is_list) = if let Kind::List(item) = column.kind() { (*item, true) } else { (column.kind(), false) };
        let leaf = |name, scalar| Leaf { name, column: column.clone(), scalar, is_list };
        let scalar = match kind {
            Kind::Boolean => Scalar::Boolean,
            Kind::Integer => Scalar::Integer,
            Kind::Seconds => Scalar::Double,
            Kind::Date => Scalar::Day,
            Kind::Object => Scalar::Json,
            Kind::Text | Kind::Round | Kind::Eco | Kind::Choice(_) | Kind::List(_) => Scalar::Text,
        };
        leaves.push(leaf(column.name().into(), scalar));
        if scalar == Scalar::Day {
            let name = format!("{}_text", column.name());
            if columns.iter().any(|other| other.name() == name) {
                bail!("in Parquet, `{name}` holds the text of `{}`; for the tag, write tag:{name}", column.name());
            }
            leaves.push(leaf(name, Scalar::Text));
        }
    }
    Ok(leaves)
}

pub fn message(leaves: &[Leaf]) -> Built<TypePtr> {
    let fields = leaves.iter().map(Leaf::field).collect::<Built<_>>()?;
    Type::group_type_builder("schema").with_fields(fields).build().map(Arc::new)
}

impl Leaf {
    fn field(&self) -> Built<TypePtr> {
        let (physical, logical) = match self.scalar {
            Scalar::Boolean => (Physical::BOOLEAN, None),
            Scalar::Integer => (Physical::INT64, None),
            Scalar::Double => (Physical::DOUBLE, None),
            Scalar::Day => (Physical::INT32, Some(LogicalType::Date)),
            Scalar::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Scalar::Json => (Physical::BYTE_ARRAY, Some(LogicalType::Json)),
        };
        let value = Type::primitive_type_builder(if self.is_list { "element" } else { &self.name }, physical);
        let value = Arc::new(value.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build()?);
        if !self.is_list {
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
