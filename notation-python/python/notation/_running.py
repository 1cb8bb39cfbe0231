"""Runs a command on a collection of games: Rust makes the bytes and the figures, and Python owns the files."""

from __future__ import annotations

import contextlib
import errno
import itertools
import json
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import IO, Any, TypeAlias

from ._objects import Command, Rendering
from ._problems import Problem, QueryError
from ._reporter import paths_being_read
from ._sources import Source, inputs
from ._writing import _refuse_input, _whole_or_not_at_all, _write_all

FilePath: TypeAlias = str | os.PathLike[str]
Destination: TypeAlias = FilePath | IO[bytes] | IO[str]


def _path_of(destination: Destination | None) -> str | None:
    return os.path.expanduser(os.fsdecode(destination)) if isinstance(destination, (str, os.PathLike)) else None


class Run:
    """The first output is the main one. The others are paths or None."""

    rendering: Rendering

    def __init__(self, name: str, source: Source, options: Mapping[str, object], *outputs: Destination | None) -> None:
        self._sources, self._outputs, self._paths = inputs(source), outputs, list(map(_path_of, outputs))
        wanted = [(output is not None, path) for output, path in zip(outputs, self._paths, strict=True)]
        self.command = Command(name, self._sources, options, wanted)
        # A loop that feeds the command may have ended by the time that an output is checked.
        self._read: list[FilePath] = [*self.command.paths, *paths_being_read()]
        self.command.reporter.is_stream = False
        self.command.reporter.keeps_broken = name in ("dedupe", "fmt", "sort", "split")
        self.file_names: list[str] = []

    def refuse_input(self, path: str) -> None:
        _refuse_input(path, self._sources)
        others = filter(os.path.exists, self._read)
        if os.path.isfile(path) and any(os.path.samefile(other, path) for other in others):
            raise QueryError(f"cannot write {path}: it is being read; write to another file")

    def _chunks(self) -> Iterator[tuple[int, bytes]]:
        while (item := self.command.next_item()) is not None:
            if isinstance(item, Rendering):
                self.rendering = item
            elif isinstance(item, list):
                self.file_names = item
            else:
                yield item

    def finish(self) -> Run:
        """Writes the outputs. If anything fails, no file is left."""
        paths = {number: path for number, path in enumerate(self._paths) if path is not None}
        with contextlib.closing(self.command), contextlib.ExitStack() as stack:
            if len(set(map(os.path.realpath, paths.values()))) < len(paths):
                raise QueryError("two of the outputs are one file")
            for path in paths.values():
                self.refuse_input(path)
            files = {number: stack.enter_context(_whole_or_not_at_all(path)) for number, path in paths.items()}

            def for_file_object() -> Iterator[bytes]:
                for number, chunk in self._chunks():
                    if number in files:
                        files[number].write(chunk)
                    else:
                        yield chunk

            if self._outputs and 0 not in files:
                _write_all(for_file_object(), self._outputs[0], is_text=True)
            else:
                list(for_file_object())
        return self

    def finish_in_folder(self, folder: FilePath, force: bool) -> Run:
        """Writes each output to the file that Rust names for it. Every name is checked before the first is written."""
        with contextlib.closing(self.command):
            chunks = self._chunks()
            first = list(itertools.islice(chunks, 1))
            paths = [os.path.join(os.path.expanduser(folder), name) for name in self.file_names]
            for path in paths:
                self._refuse_existing(path, force)
            os.makedirs(os.path.expanduser(folder), exist_ok=True)
            for number, part in itertools.groupby(itertools.chain(first, chunks), key=lambda chunk: chunk[0]):
                # Again, for a file system that takes two of the names for one.
                self._refuse_existing(paths[number], force)
                with _whole_or_not_at_all(paths[number]) as file:
                    file.writelines(chunk for _, chunk in part)
        self.file_names = paths
        return self

    def _refuse_existing(self, path: str, force: bool) -> None:
        if not os.path.lexists(path):
            return
        if os.path.islink(path) or not os.path.isfile(path):
            raise FileExistsError(errno.EEXIST, "it exists, and is not a plain file", path)
        if not force:
            raise FileExistsError(errno.EEXIST, "it exists; pass force=True to replace it", path)
        self.refuse_input(path)


class Report:
    """What a command found or did. It prints as the command's text, and is indexed as the command's JSON.

    >>> report = notation.stats("games.pgn")
    >>> report["games"], report.problems
    (3, [])
    """

    __module__ = "notation"

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def problems(self) -> list[Problem]:
        """What was wrong with the input."""
        return self._run.command.reporter.problems

    @cached_property
    def data(self) -> Any:
        """The figures as dicts and lists, which can be pickled or given to pandas."""
        return json.loads(self._run.rendering.render("json"))

    def write(self, destination: Destination, *, to: str | None = None) -> None:
        """Writes it in any format that the command has. The name tells which, unless `to` does; else it is text."""
        path = _path_of(destination)
        content = self._run.rendering.render(to, path)
        if path is None:
            return _write_all([content], destination, is_text=to not in ("polyglot", "bin"))
        self._run.refuse_input(path)
        with _whole_or_not_at_all(path) as file:
            file.write(content)

    def __getitem__(self, key: str | int) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self.data

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return self._run.rendering.render("text").decode().rstrip("\n") or "<Report with no figures>"
