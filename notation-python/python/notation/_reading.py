"""`read` and `scan`."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._objects import reads_moves
from ._optional import require
from ._options import TableOptions, Texts
from ._problems import Problem
from ._sources import Source, Stream, inputs
from ._table import Table

if TYPE_CHECKING:
    import polars
    from typing_extensions import Self, Unpack

# Each thread holds input and rows of its own, and a scan is to stay under 256 MB on any machine.
SCAN_THREADS = 4


def read(source: Source, columns: Texts | None = None, **options: Unpack[TableOptions]) -> Table:
    """Reads games into a table, with a row for each game or, with `per`, for each "move" or "player".

    `source` is a path, a folder, bytes, a file object, a frame, a list of those, or games. It may be compressed.
    `columns` are those that `notation columns` lists, or any tags. Only the work that they need is done.

    Each option of the command is a keyword, such as `where`, `player`, `limit`, `sample`, `shard` and `threads`:
    `Options` lists them. `progress=True` shows a bar. A broken game is left out, is listed in the table's `problems`,
    and gives one warning a call; `errors="raise"` raises a `NotationError` instead, and `errors="ignore"` is quiet.

    >>> notation.read("games.pgn", ["white", "plies"], where="min_elo >= 2200").to_arrow().to_pylist()
    [{'white': 'Ash, Mira', 'plies': 13}]
    """
    batches = _native.Batches(source, {**options, "columns": columns})
    batches.reporter.is_stream = False
    return Table(batches.read_all(), batches.reporter.problems)


def scan(source: Source, columns: Texts | None = None, **options: Unpack[TableOptions]) -> Scan:
    """Like `read`, but gives the table in batches of a few megabytes, so memory does not grow with the file.

    It uses at most four threads, unless `threads` says otherwise.

    >>> sum(len(batch) for batch in notation.scan("games.pgn", ["uci"], per="move"))
    49
    """
    if options.get("threads") is None:
        options["threads"] = min(os.cpu_count() or 1, SCAN_THREADS)
    given = {**options, "columns": columns}
    # A scan reads its options again for each pass, which an iterator would not allow.
    return Scan(source, {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()})


class Scan:
    """A table that is read when it is used: by a loop over its batches, by DuckDB, or as a Polars `LazyFrame`.

    Each use reads from the start, so a file object serves for one only. Leaving a loop stops its threads.
    """

    __module__ = "notation"

    problems: list[Problem]
    """The first 10,000 problems of the latest reading."""

    def __init__(self, source: Source, options: dict[str, Any]) -> None:
        self._inputs = inputs(source)
        self._options = options
        self._begun: Generator[Table] | None = None
        self.problems = []
        # This finds any mistake now, and reads no game.
        batches = _native.Batches(self._inputs, options)
        self._no_rows, self._names = batches.no_rows(), batches.columns

    @property
    def columns(self) -> list[str]:
        """The names of the columns, as `Table.columns` has them."""
        return self._no_rows.names()

    def __repr__(self) -> str:
        return f"<notation.Scan: {', '.join(self.columns)}>"

    def __iter__(self) -> Iterator[Table]:
        """Goes on where `next` left off, if that was called."""
        begun, self._begun = self._begun, None
        return begun or self._batches()

    def __next__(self) -> Table:
        self._begun = self._begun or self._batches()
        return next(self._begun)

    def close(self) -> None:
        """Stops a reading that `next` began."""
        if self._begun:
            self._begun.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __arrow_c_schema__(self) -> object:
        return self._no_rows.schema_capsule()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._no_rows.stream_capsule_of(batch._rows for batch in self._batches())

    def to_polars(self) -> polars.LazyFrame:
        """A `polars.LazyFrame`. It has the same rows whichever columns a query selects, and `head` stops the reading.

        >>> notation.scan("games.pgn").to_polars().select("white").head(1).collect().item()
        'Ash, Mira'
        """
        require("to_polars", "polars")
        from polars.io.plugins import register_io_source

        return register_io_source(self._polars_frames, schema=Table(self._no_rows, []).to_polars().schema)

    def _polars_frames(
        self, fields: list[str] | None, predicate: polars.Expr | None, most_rows: int | None, _batch_size: int | None
    ) -> Iterator[polars.DataFrame]:
        used = {
            *(self.columns if fields is None else fields),
            *(() if predicate is None else predicate.meta.root_names()),
        }
        # A column of a game's moves decides which games are broken, and every column decides what `other_tags` holds.
        is_per_game = self._options.get("per") != "move"
        has_other_tags = any(name.lower().replace("_", "") == "othertags" for name in used)
        columns = [
            name
            for name in self._names
            if {name, f"{name}_text"} & used or has_other_tags or (is_per_game and reads_moves(name))
        ] or ["game"]  # Rows can be counted by any column, and this one needs no work.
        for batch in self._at_least(most_rows, columns):
            frame = batch.to_polars()
            if most_rows is not None:
                frame = frame.head(most_rows)
                most_rows -= len(frame)
            frame = frame if predicate is None else frame.filter(predicate)
            yield frame.select(fields) if fields else frame
            if most_rows == 0:
                return

    def _at_least(self, rows: int | None, columns: list[str]) -> Iterator[Table]:
        """The batches, with the reading set to end at a number of rows where that is a number of games."""
        limit, skip, per = (self._options.get(name) for name in ("limit", "skip", "per"))
        has_stream = any(isinstance(one, Stream) for one in self._inputs)
        if rows is None or limit is not None or per not in (None, "game") or has_stream:
            yield from self._batches(columns=columns)
            return
        batches = self._batches(columns=columns, limit=rows)
        problems = self.problems
        yield from batches
        # A broken game counts toward the limit, and gives no row.
        if problems:
            batches = self._batches(columns=columns, skip=rows + (skip or 0))
            self.problems[:0] = problems
            yield from batches

    def _batches(self, **changes: object) -> Generator[Table]:
        batches = _native.Batches(
            self._inputs, {**self._options, **changes}, are_usual=self._options["columns"] is None
        )
        self.problems = batches.reporter.problems
        return _tables(batches)


def _tables(batches: _native.Batches) -> Generator[Table]:
    """It does not refer to its scan, so that dropping the scan stops it at once."""
    try:
        while (rows := batches.next_batch()) is not None:
            yield Table(rows, batches.reporter.take_recent())
    finally:
        batches.close()
