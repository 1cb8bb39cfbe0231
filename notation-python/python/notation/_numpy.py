"""Columns as NumPy arrays. Import this only once NumPy is known to be there."""

from typing import Any

import numpy
from numpy.typing import NDArray

from . import _native


def column_array(rows: _native.Rows, column: str, fill: Any, writable: bool) -> NDArray[Any]:
    numbers = rows.to_numpy(column)
    if numbers is None:
        values = rows.to_list(column)
        filled = values if fill is None else (fill if value is None else value for value in values)
        return numpy.fromiter(filled, dtype=object, count=len(values))

    kind, width, parts = numbers
    arrays = [_array(kind, width, values, gaps, fill) for values, gaps in parts]
    if len(arrays) > 1:
        return numpy.concatenate(arrays)
    return arrays[0].copy() if writable and not arrays[0].flags.writeable else arrays[0]


def _array(
    kind: str, width: int | None, values: _native.Memory, gaps: _native.Memory | None, fill: Any
) -> NDArray[Any]:
    memory = numpy.asarray(values)
    array = memory.view("int32").astype("datetime64[D]") if kind == "date32" else memory.view(kind)
    if width is not None:
        array = array.reshape(-1, width)
    if gaps is None:
        return array
    is_gap = numpy.asarray(gaps).view("bool")
    if kind == "date32":
        fill = numpy.datetime64("NaT" if fill is None else fill, "D")
    return numpy.where(is_gap if width is None else is_gap[:, None], numpy.nan if fill is None else fill, array)
