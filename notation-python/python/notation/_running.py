"""Runs a command, and holds its report."""

from __future__ import annotations

import atexit
import codecs
import contextlib
import errno
import io
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._optional import require
from ._options import FilePath
from ._problems import Problem
from ._sources import path_behind

if TYPE_CHECKING:
    import pandas

Output: TypeAlias = FilePath | IO[bytes] | IO[str]

atexit.register(_native.clean_up)


class Run:
    """A command that has run to its end."""

    figures: _native.Figures

    def __init__(
        self, start: Callable[[dict[str, object], str | None], _native.Command], output: Output | None
    ) -> None:
        is_path = output is None or isinstance(output, (str, os.PathLike))
        write = _discard if is_path else _writer(output)
        file = None if is_path else path_behind(output) or ""
        # The shell's name for standard output is a file like any other here.
        path = os.path.join(".", "-") if output == "-" else output
        command = start({"output": path} if is_path and path is not None else {}, file)
        command.reporter.is_stream = command.reporter.leaves_out = False
        self.problems, self.checked = command.reporter.problems, list[Problem]()
        with contextlib.closing(command):
            for item in iter(command.next_item, None):
                if isinstance(item, bytes):
                    write(item)
                elif isinstance(item, list):
                    self.checked += item
                else:
                    self.figures = item


def run(
    name: str, source: object, output: Output | None, options: Mapping[str, object], arguments: Sequence[str] = ()
) -> Run:
    """`arguments` are those that the shell takes with no flag, in place of a source."""
    return Run(lambda to, file: _native.Command(name, source, arguments, {**options, **to}, file), output)


def _discard(_: bytes) -> None:
    """A command that writes to a path sends no bytes."""


def _writer(file: Any) -> Callable[[bytes], None]:
    if not hasattr(file, "write"):
        raise TypeError(f"an output is a path or a file object, not {type(file).__name__}")
    # A chunk may end within a character.
    decoder = codecs.getincrementaldecoder("utf-8")()

    def write_text(chunk: bytes) -> None:
        try:
            text = decoder.decode(chunk)
        except UnicodeDecodeError:
            raise TypeError("this output is not text in UTF-8: open the file with 'wb'") from None
        file.write(text)

    def write_bytes(chunk: bytes) -> None:
        # A file with no buffer may take only a part.
        while chunk:
            taken = file.write(chunk)
            if taken is None and isinstance(file, io.RawIOBase):
                raise BlockingIOError(errno.EAGAIN, "the output cannot take more without blocking")
            chunk = chunk[taken:] if isinstance(file, io.RawIOBase) else b""

    is_text = isinstance(file, (io.TextIOBase, codecs.StreamWriter)) or getattr(file, "encoding", None)
    return write_text if is_text else write_bytes


def data_frame(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> pandas.DataFrame:
    """Whole numbers are `Int64`, so that a gap does not make them floats."""
    require("to_pandas", "pandas")
    import pandas

    def series(values: list[Any]) -> pandas.Series[Any]:
        is_whole = {type(value) for value in values} - {type(None)} == {int}
        return pandas.Series(values, dtype="Int64") if is_whole else pandas.Series(values)

    return pandas.DataFrame({name: series([row[index] for row in rows]) for index, name in enumerate(columns)})


class Report:
    """What a command found or did. It prints as the command's text, and is indexed as the command's JSON.

    >>> report = notation.stats("games.pgn")
    >>> report["games"], report.problems
    (3, [])
    """

    __module__ = "notation"

    problems: list[Problem]
    """What was wrong with the input."""

    def __init__(self, done: Run) -> None:
        self._figures, self.problems = done.figures, done.problems

    @cached_property
    def data(self) -> Any:
        """The figures as dicts and lists. If the command prints a line of JSON for each row, this is their list."""
        values = [json.loads(line) for line in self._figures.render("json").splitlines()]
        return values[0] if len(values) == 1 else values

    def to_pandas(self) -> pandas.DataFrame:
        """The table that the command writes as CSV.

        >>> notation.stats("games.pgn", by="year").to_pandas()["games"].tolist()
        [1, 2]
        """
        return data_frame(*json.loads(self._figures.table()))

    def write(self, destination: Output, *, to: str | None = None, overwrite: bool = False) -> None:
        """Writes it in any format that the command has. The name tells which, unless `to` does; else it is text."""
        Run(
            lambda output, file: self._figures.save({"to": to, "overwrite": overwrite, **output}, file),
            destination,
        )

    def __getitem__(self, key: str | int) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self.data

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return self._figures.render("text").decode().rstrip("\n") or "<Report with no figures>"
