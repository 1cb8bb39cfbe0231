//! The Parquet types of columns.

use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::Result as Built;
use parquet::schema::types::{Type, TypePtr};

use crate::batch::{Scalar, StoredField};

pub fn message(fields: &[StoredField]) -> Built<TypePtr> {
    let fields = fields.iter().map(StoredField::to_parquet).collect::<Built<_>>()?;
    Type::group_type_builder("schema").with_fields(fields).build().map(Arc::new)
}

impl StoredField {
    fn to_parquet(&self) -> Built<TypePtr> {
        let (physical, logical) = match self.scalar {
            Scalar::Boolean => (Physical::BOOLEAN, None),
            Scalar::Integer => (Physical::INT64, None),
            Scalar::Seconds => (Physical::DOUBLE, None),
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
