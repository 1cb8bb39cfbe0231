//! Columns of numbers as memory that NumPy can look at.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::Buffer;
use notation_table::arrow_schema::DataType;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// NumPy's name for the type, how many values a row has if it is a list, and for each batch its values and its nulls.
pub type NumpyColumn = (&'static str, Option<i32>, Vec<(Memory, Option<Memory>)>);

/// Read-only bytes. An array that NumPy makes of them keeps this alive.
#[pyclass(module = "notation._native", frozen)]
pub struct Memory(Buffer);

#[pymethods]
impl Memory {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("shape", (self.0.len(),))?;
        interface.set_item("data", (self.0.as_ptr().expose_provenance(), true))?;
        Ok(interface)
    }
}

pub fn to_numpy(arrays: &[ArrayRef]) -> Option<NumpyColumn> {
    let (scalar, width) = match arrays.first()?.data_type() {
        DataType::FixedSizeList(item, width) => (item.data_type(), Some(*width)),
        other => (other, None),
    };
    let name = match scalar {
        DataType::Boolean => "bool",
        DataType::UInt8 => "uint8",
        DataType::Int64 => "int64",
        DataType::Float64 => "float64",
        DataType::Date32 => "date32",
        _ => return None,
    };
    let nulls = |array: &ArrayRef| array.nulls().map(|nulls| byte_each(nulls.iter().map(|is_valid| !is_valid)));
    Some((name, width, arrays.iter().map(|array| Some((values(array)?, nulls(array)))).collect::<Option<_>>()?))
}

fn values(array: &ArrayRef) -> Option<Memory> {
    if let Some(list) = array.as_fixed_size_list_opt() {
        return values(list.values());
    }
    if let Some(truths) = array.as_boolean_opt() {
        return Some(byte_each(truths.values().iter()));
    }
    let (data, width) = (array.to_data(), array.data_type().primitive_width()?);
    Some(Memory(data.buffers().first()?.slice_with_length(data.offset() * width, data.len() * width)))
}

fn byte_each(bits: impl Iterator<Item = bool>) -> Memory {
    Memory(Buffer::from_vec(bits.map(u8::from).collect::<Vec<_>>()))
}
