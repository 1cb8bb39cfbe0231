"""A table in memory, and its ways into other libraries."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._optional import require
from ._problems import Problem
from ._progress import plural

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from numpy.typing import NDArray


class Table:
    """Rows of games or of moves, held as Arrow. `read` gives one, and `scan` one for each batch.

    Whatever takes Arrow's PyCapsule interface takes a table as it is, as DuckDB does.

    >>> table = notation.read("games.pgn", ["white", "white_elo"])
    >>> table
    <notation.Table of 3 rows: white, white_elo>
    >>> table.to_list("white_elo")
    [2310, 2240, None]
    """

    __module__ = "notation"

    problems: list[Problem]
    """What was wrong with the input. A batch has the problems that came after the batch before it."""

    def __init__(self, rows: _native.Rows, problems: list[Problem]) -> None:
        self._rows = rows
        self.problems = problems

    @property
    def columns(self) -> list[str]:
        """The names of the columns. A date has two: `date`, and `date_text` for one that is partly unknown."""
        return self._rows.names()

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        problems = f"; {plural(len(self.problems), 'problem')}" if self.problems else ""
        return f"<notation.Table of {plural(len(self), 'row')}: {', '.join(self.columns)}{problems}>"

    def __arrow_c_schema__(self) -> object:
        return self._rows.schema_capsule()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.stream_capsule()

    def to_list(self, column: str) -> list[Any]:
        """One column as plain values, with `None` for a gap. It needs no other library."""
        return self._rows.to_list(column)

    def to_arrow(self) -> pyarrow.Table:
        """A `pyarrow.Table` of the same memory."""
        require("to_arrow", "pyarrow")
        import pyarrow

        return pyarrow.table(self)

    def to_polars(self) -> polars.DataFrame:
        """A `polars.DataFrame`. It does not need pyarrow."""
        require("to_polars", "polars")
        import polars

        return polars.DataFrame(self)

    def to_pandas(self) -> pandas.DataFrame:
        """A `pandas.DataFrame`, in which integers and booleans keep their type even with gaps.

        >>> notation.read("games.pgn", ["white_elo"]).to_pandas()["white_elo"].dtype
        Int64Dtype()
        """
        require("to_pandas", "pandas", "pyarrow")
        import pandas
        import pyarrow

        with_gaps = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
        frame: pandas.DataFrame = self.to_arrow().to_pandas(types_mapper=with_gaps.get, date_as_object=False)
        return frame

    def to_numpy(self, column: str, *, fill: object = None, writable: bool = False) -> NDArray[Any]:
        """One column as a NumPy array. `squares_before` has the shape (n, 64), and text and lists are objects.

        A gap becomes `fill`. Without that it is NaN (so integers become floats), NaT or `None`.
        The array may be a read-only view of the table, unless `writable` is set.

        >>> notation.read("games.pgn", ["white_elo"]).to_numpy("white_elo", fill=0)
        array([2310, 2240,    0])
        """
        require("to_numpy", "numpy")
        from ._numpy import column_array

        return column_array(self._rows, column, fill, writable)
