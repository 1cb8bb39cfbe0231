//! A column as plain Python values.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, UInt8Type};
use notation_table::arrow_schema::DataType;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// `datetime.date(1970, 1, 1).toordinal()`
const ORDINAL_OF_1970: i32 = 719_163;

pub fn to_values<'py>(py: Python<'py>, array: &ArrayRef) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let list = |items: Option<ArrayRef>| items.map(|items| to_values(py, &items)).transpose()?.into_bound_py_any(py);
    match array.data_type() {
        DataType::Boolean => convert(py, array.as_boolean()),
        DataType::UInt8 => convert(py, array.as_primitive::<UInt8Type>()),
        DataType::Int64 => convert(py, array.as_primitive::<Int64Type>()),
        DataType::Float64 => convert(py, array.as_primitive::<Float64Type>()),
        DataType::Utf8 => convert(py, array.as_string::<i32>()),
        DataType::List(_) => array.as_list::<i32>().iter().map(list).collect(),
        DataType::FixedSizeList(..) => array.as_fixed_size_list().iter().map(list).collect(),
        DataType::Date32 => {
            let from_ordinal = py.import("datetime")?.getattr("date")?.getattr("fromordinal")?;
            // Python has no year 0.
            let ordinal = |days: Option<i32>| days.map(|days| days + ORDINAL_OF_1970).filter(|&ordinal| ordinal > 0);
            let date = |days| ordinal(days).map(|day| from_ordinal.call1((day,))).transpose()?.into_bound_py_any(py);
            array.as_primitive::<Date32Type>().iter().map(date).collect()
        }
        other => Err(PyTypeError::new_err(format!("a column of {other} has no Python values"))),
    }
}

fn convert<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    values: impl IntoIterator<Item = Option<T>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    values.into_iter().map(|value| value.into_bound_py_any(py)).collect()
}
