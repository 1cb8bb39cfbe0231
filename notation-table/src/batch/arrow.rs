//! Batches as Arrow. The bytes of text and the integers are moved there, not copied.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Date32Array, FixedSizeListArray, Float64Array, Int64Array, ListArray};
use arrow_array::{RecordBatch, StringArray, UInt8Array};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, SchemaRef};
use notation_core::{Code, Diagnostic};

use super::array::{Array, Data, to_clock};
use super::fields::{Scalar, StoredField, StoredSchema};
use super::rows::Batch;
use crate::columns::Schema;

impl Schema {
    /// The schema in Arrow, where a date is two fields: the day, if it is known, and `NAME_text`.
    ///
    /// It is an error if another column has that name.
    pub fn to_arrow(&self) -> Result<SchemaRef, Diagnostic> {
        Ok(StoredSchema::new(self.clone())?.to_arrow())
    }
}

impl StoredSchema {
    pub fn to_arrow(&self) -> SchemaRef {
        Arc::new(arrow_schema::Schema::new(self.fields.iter().map(StoredField::to_arrow).collect::<Vec<_>>()))
    }
}

impl StoredField {
    pub fn to_arrow(&self) -> Field {
        let data_type = if self.is_list { DataType::List(item_field(self.scalar)) } else { data_type(self.scalar) };
        Field::new(&self.name, data_type, true)
    }
}

impl Batch {
    /// The rows as Arrow, with the fields of [`Schema::to_arrow`]. It fails only if a column has over 2 GiB of text.
    pub fn to_arrow(&self) -> Result<RecordBatch, Diagnostic> {
        let fields = self.stored.fields.iter().enumerate();
        let arrays = fields.map(|(index, field)| to_arrow(self.array(index), field.scalar)).collect::<Result<_, _>>();
        arrays.and_then(|arrays| RecordBatch::try_new(self.stored.to_arrow(), arrays)).map_err(too_large)
    }

    /// The values of a field, in arrays of about `max_bytes`.
    #[cfg(feature = "parquet")]
    pub(crate) fn arrow_arrays(
        &self,
        field: usize,
        max_bytes: usize,
    ) -> impl Iterator<Item = Result<ArrayRef, ArrowError>> {
        self.arrays(field, max_bytes).map(move |array| to_arrow(array, self.stored.fields[field].scalar))
    }
}

fn too_large(error: ArrowError) -> Diagnostic {
    Diagnostic::new(Code::GameTooLarge, format_args!("the rows do not fit in Arrow: {error}"))
}

fn data_type(scalar: Scalar) -> DataType {
    match scalar {
        Scalar::Boolean => DataType::Boolean,
        Scalar::Integer => DataType::Int64,
        Scalar::Seconds | Scalar::Number => DataType::Float64,
        Scalar::Squares => DataType::FixedSizeList(square_field(), 64),
        Scalar::Day => DataType::Date32,
        Scalar::Text | Scalar::Json => DataType::Utf8,
    }
}

/// It has the name that Parquet gives the items of a list.
fn item_field(scalar: Scalar) -> Arc<Field> {
    Arc::new(Field::new("element", data_type(scalar), true))
}

fn square_field() -> Arc<Field> {
    Arc::new(Field::new("element", DataType::UInt8, true))
}

fn to_arrow(Array { valid, data }: Array, scalar: Scalar) -> Result<ArrayRef, ArrowError> {
    let has_nulls = valid.iter().fold(false, |found, is_valid| found | !is_valid);
    let nulls = has_nulls.then(|| NullBuffer::new(BooleanBuffer::collect_bool(valid.len(), |index| valid[index])));
    Ok(match data {
        Data::Numbers(numbers) => match scalar {
            Scalar::Boolean => Arc::new(BooleanArray::new(
                BooleanBuffer::collect_bool(numbers.len(), |index| numbers[index] != 0),
                nulls,
            )),
            Scalar::Seconds => {
                let seconds: Vec<_> = numbers.into_iter().map(|millis| to_clock(millis).seconds()).collect();
                Arc::new(Float64Array::try_new(seconds.into(), nulls)?)
            }
            Scalar::Number => {
                let numbers: Vec<_> = numbers.into_iter().map(|thousandths| thousandths as f64 / 1000.0).collect();
                Arc::new(Float64Array::try_new(numbers.into(), nulls)?)
            }
            Scalar::Day => Arc::new(Date32Array::try_new(numbers.iter().map(|&days| days as i32).collect(), nulls)?),
            _ => Arc::new(Int64Array::try_new(numbers.into(), nulls)?),
        },
        Data::Squares(boards) => {
            let squares = Arc::new(UInt8Array::from(boards.into_flattened()));
            Arc::new(FixedSizeListArray::try_new(square_field(), 64, squares, nulls)?)
        }
        Data::Text { offsets, bytes } => Arc::new(StringArray::try_new(narrow(&offsets)?, bytes.into(), nulls)?),
        Data::List { offsets, items } => {
            Arc::new(ListArray::try_new(item_field(scalar), narrow(&offsets)?, to_arrow(*items, scalar)?, nulls)?)
        }
    })
}

fn narrow(offsets: &[usize]) -> Result<OffsetBuffer<i32>, ArrowError> {
    match offsets.last() {
        Some(&end) if i32::try_from(end).is_err() => Err(ArrowError::OffsetOverflowError(end)),
        _ => Ok(OffsetBuffer::new(offsets.iter().map(|&offset| offset as i32).collect::<Vec<_>>().into())),
    }
}
