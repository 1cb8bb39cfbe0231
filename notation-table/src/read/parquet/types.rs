//! The Arrow types in which a Parquet file is read, and those from which it was written.

use std::error::Error;
use std::sync::Arc;

use arrow_schema::{DataType, FieldRef, Schema};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::file::metadata::ParquetMetaData;

/// Has text read as views into its page, so that a long value which many rows share is not copied for each.
pub fn with_views(field: &FieldRef) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Utf8 => DataType::Utf8View,
        DataType::Binary => DataType::BinaryView,
        DataType::List(item) => DataType::List(with_views(item)),
        DataType::Map(entries, is_sorted) => DataType::Map(with_views(entries), *is_sorted),
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(with_views).collect()),
        _ => return field.clone(),
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

/// The schema that pandas, Polars and Arrow store in the footer. Only it has time zones, and the units of durations.
///
/// The `parquet` crate would apply it, but drops the time zone of a timestamp whose unit Parquet lacks.
pub fn written_schema(metadata: &ParquetMetaData) -> Result<Option<Schema>, Box<dyn Error>> {
    let mut pairs = metadata.file_metadata().key_value_metadata().into_iter().flatten();
    let Some(text) = pairs.find(|pair| pair.key == ARROW_SCHEMA_META_KEY).and_then(|pair| pair.value.as_ref()) else {
        return Ok(None);
    };
    Ok(Some(arrow_ipc::convert::try_schema_from_ipc_buffer(&BASE64_STANDARD.decode(text)?)?))
}

/// The type of a list's items, of a map's entries, or of a struct's field.
pub fn inner(data_type: Option<&DataType>, index: usize) -> Option<&DataType> {
    match data_type? {
        DataType::Struct(fields) => fields.get(index).map(|field| field.data_type()),
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => Some(item.data_type()),
        _ => None,
    }
}
