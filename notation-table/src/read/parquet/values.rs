//! The values of Arrow arrays as cells.

use std::ops::Range;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_schema::{DataType, TimeUnit};
use chrono::{DateTime, FixedOffset, NaiveTime};

use super::types::inner;
use crate::read::cell::Cell;

const NANOS: i128 = 1_000_000_000;

/// The size of a row: the bytes of its text, and the number of its values.
#[derive(Default)]
pub struct Size {
    pub bytes: usize,
    pub values: usize,
}

impl Size {
    pub fn add(&mut self, array: &dyn Array, rows: Range<usize>) {
        let within = |offsets: &[i32]| offsets[rows.start] as usize..offsets[rows.end] as usize;
        // The low half of a view is the length of its text.
        let length = |views: &[u128]| views[rows.clone()].iter().map(|&view| view as u32 as usize).sum::<usize>();
        self.values += rows.len();
        match array.data_type() {
            DataType::Utf8View => self.bytes += length(array.as_string_view().views()),
            DataType::BinaryView => self.bytes += length(array.as_binary_view().views()),
            DataType::List(_) => self.add(array.as_list::<i32>().values(), within(array.as_list().value_offsets())),
            DataType::Map(..) => self.add(array.as_map().entries(), within(array.as_map().value_offsets())),
            DataType::Struct(_) => array.as_struct().columns().iter().for_each(|array| self.add(array, rows.clone())),
            _ => {}
        }
    }
}

/// The value as CSV would have it. `written` is the type that the array had before it was stored.
pub fn cell<'a>(array: &'a dyn Array, written: Option<&DataType>, row: usize) -> Result<Cell<'a>, String> {
    macro_rules! value {
        ($type:ty) => {
            array.as_primitive::<$type>().value(row)
        };
    }
    if array.is_null(row) {
        return Ok(Cell::Null);
    }
    let items = |offsets: &[i32]| offsets[row] as usize..offsets[row + 1] as usize;
    let number = match array.data_type() {
        DataType::Null => return Ok(Cell::Null),
        DataType::Utf8View => return Ok(Cell::Text(array.as_string_view().value(row).into())),
        DataType::BinaryView => {
            let text = str::from_utf8(array.as_binary_view().value(row)).map_err(|_| "the value is not UTF-8")?;
            return Ok(Cell::Text(text.into()));
        }
        DataType::FixedSizeBinary(_) => {
            let digits = array.as_fixed_size_binary().value(row).iter().map(|byte| format!("{byte:02x}"));
            return Ok(Cell::Text(digits.collect()));
        }
        DataType::Boolean => return Ok(Cell::of(array.as_boolean().value(row))),
        DataType::Float32 if value!(Float32Type).is_nan() => return Ok(Cell::Null),
        DataType::Float64 if value!(Float64Type).is_nan() => return Ok(Cell::Null),
        DataType::Float32 => return Ok(Cell::of(value!(Float32Type))),
        DataType::Float64 => return Ok(Cell::of(value!(Float64Type))),
        DataType::UInt64 => return Ok(Cell::of(value!(UInt64Type))),
        DataType::Decimal128(..) => return Ok(Cell::of(array.as_primitive::<Decimal128Type>().value_as_string(row))),
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            let cells = items(list.value_offsets()).map(|item| cell(list.values(), inner(written, 0), item));
            return cells.collect::<Result<_, _>>().map(Cell::List);
        }
        DataType::Struct(fields) => {
            let fields = fields.iter().zip(array.as_struct().columns()).enumerate().map(|(index, (field, values))| {
                Ok((field.name().as_str().into(), cell(values, inner(written, index), row)?))
            });
            return fields.collect::<Result<_, _>>().map(Cell::Object);
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let fields = items(map.value_offsets()).map(|item| {
                let name = cell(map.keys(), None, item)?.text().into_owned();
                Ok((name.into(), cell(map.values(), inner(inner(written, 0), 1), item)?))
            });
            return fields.collect::<Result<_, _>>().map(Cell::Object);
        }
        DataType::Int8 => value!(Int8Type).into(),
        DataType::Int16 => value!(Int16Type).into(),
        DataType::Int32 => value!(Int32Type).into(),
        DataType::Int64 => value!(Int64Type),
        DataType::UInt8 => value!(UInt8Type).into(),
        DataType::UInt16 => value!(UInt16Type).into(),
        DataType::UInt32 => value!(UInt32Type).into(),
        DataType::Date32 => value!(Date32Type).into(),
        DataType::Timestamp(TimeUnit::Millisecond, _) => value!(TimestampMillisecondType),
        DataType::Timestamp(TimeUnit::Microsecond, _) => value!(TimestampMicrosecondType),
        DataType::Timestamp(TimeUnit::Nanosecond, _) => value!(TimestampNanosecondType),
        DataType::Time32(TimeUnit::Millisecond) => value!(Time32MillisecondType).into(),
        DataType::Time64(TimeUnit::Microsecond) => value!(Time64MicrosecondType),
        DataType::Time64(TimeUnit::Nanosecond) => value!(Time64NanosecondType),
        other => return Err(format!("a value of the type {other} cannot be read")),
    };
    counted(number, array.data_type(), written).map(Cell::of)
}

/// A whole number, or the date, time or duration that it counts. Parquet stores a type that it lacks as a bare number.
fn counted(number: i64, stored: &DataType, written: Option<&DataType>) -> Result<String, String> {
    let written = match written {
        Some(DataType::Dictionary(_, values)) => values,
        other => other.unwrap_or(stored),
    };
    let nanos = |unit: &TimeUnit| match unit {
        TimeUnit::Second => i128::from(number) * NANOS,
        TimeUnit::Millisecond => i128::from(number) * 1_000_000,
        TimeUnit::Microsecond => i128::from(number) * 1000,
        TimeUnit::Nanosecond => i128::from(number),
    };
    let zone = if let DataType::Timestamp(_, zone) = written { zone.as_deref() } else { None };
    match if stored.is_integer() { written } else { stored } {
        DataType::Date32 => moment(nanos(&TimeUnit::Second) * 86_400, None),
        DataType::Date64 => moment(nanos(&TimeUnit::Millisecond), None),
        DataType::Timestamp(unit, _) => moment(nanos(unit), zone),
        DataType::Time32(unit) | DataType::Time64(unit) => Ok(in_utc(nanos(unit))?.time().to_string()),
        DataType::Duration(unit) => Ok((nanos(unit) as f64 / NANOS as f64).to_string()),
        _ => Ok(number.to_string()),
    }
}

fn in_utc(nanos: i128) -> Result<DateTime<chrono::Utc>, &'static str> {
    let seconds = nanos.div_euclid(NANOS).try_into().ok();
    seconds
        .and_then(|seconds| DateTime::from_timestamp(seconds, nanos.rem_euclid(NANOS) as u32))
        .ok_or("the date is out of range")
}

/// The day in its own time zone, as PGN spells it, and after it the time unless that is midnight.
fn moment(nanos: i128, zone: Option<&str>) -> Result<String, String> {
    let offset = zone.map(|zone| offset_at(nanos, zone).ok_or_else(|| format!("the time zone {zone} is not known")));
    let offset = offset.transpose()?.filter(|offset| offset.local_minus_utc() != 0);
    let local = in_utc(nanos + NANOS * i128::from(offset.map_or(0, |offset| offset.local_minus_utc())))?;
    let (date, time) = (local.date_naive().to_string().replace('-', "."), local.time());
    let offset = offset.map(|offset| offset.to_string()).unwrap_or_default();
    Ok(if time == NaiveTime::MIN { date } else { format!("{date} {time}{offset}") })
}

/// A zone is an offset such as `+01:00`, or a name such as `Europe/Oslo`.
fn offset_at(nanos: i128, zone: &str) -> Option<FixedOffset> {
    zone.parse().ok().or_else(|| {
        let instant = jiff::Timestamp::from_nanosecond(nanos).ok()?;
        FixedOffset::east_opt(jiff::tz::TimeZone::get(zone).ok()?.to_offset(instant).seconds())
    })
}
