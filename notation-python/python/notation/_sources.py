"""Tells the kinds of source apart. Rust gets each as a path, as bytes or as a `Stream`."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypeAlias

from . import _native
from ._problems import QueryError

CHUNK_BYTES = 256 << 10


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


class Frame(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class GameLike(Protocol):
    """A game of this package or of python-chess. `str` gives its PGN."""

    @property
    def headers(self) -> Any: ...
    def mainline_moves(self) -> Any: ...


OneSource: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Readable | Frame
Source: TypeAlias = OneSource | Iterable[OneSource] | GameLike | Iterable[GameLike]


class NoSources(QueryError):
    """An empty list. To `write` it is no games, and to the other calls more likely a pattern that matched no file."""


def path_behind(file: Any) -> str | None:
    """The path of an open file, for the guard."""
    with contextlib.suppress(AttributeError, OSError, ValueError):
        # Where the system has this link, it is right even if the name is missing or relative to another folder.
        return os.readlink(f"/proc/self/fd/{file.fileno()}")
    name = getattr(file, "name", None)
    return os.fsdecode(name) if isinstance(name, (str, bytes, os.PathLike)) else None


class Stream:
    """Input whose bytes Python makes."""

    name = "<stream>"
    format: str | None = None
    path: str | None = None
    """The file behind it, which no output may destroy."""

    def open(self, has_encoding: bool) -> Iterator[bytes]:
        raise NotImplementedError


class OnePassStream(Stream):
    _is_used = False

    def use(self) -> None:
        if self._is_used:
            raise QueryError(f"{self.name} has been read already; to read a source twice, give a path or bytes")
        self._is_used = True


class FileStream(OnePassStream):
    def __init__(self, file: Readable) -> None:
        self.file = file
        name = getattr(file, "name", None)
        if isinstance(name, (str, bytes, os.PathLike)) and name:
            self.name = os.fsdecode(name)
        self.path = path_behind(file)

    def open(self, has_encoding: bool) -> Iterator[bytes]:
        self.use()
        while (chunk := self.file.read(CHUNK_BYTES)) not in (b"", ""):
            if isinstance(chunk, str):
                if has_encoding:
                    raise QueryError(f"encoding= is for bytes, and {self.name} gives text: open it with 'rb'")
                yield chunk.encode("utf-8", "surrogateescape")
            elif isinstance(chunk, (bytes, bytearray, memoryview)):
                yield bytes(chunk)
            else:
                raise TypeError(f"read() of {self.name} gave {type(chunk).__name__}, not bytes or str")


class FrameStream(Stream):
    name = "<frame>"
    format = "parquet"

    def __init__(self, frame: Any) -> None:
        # pandas hands over an index of consecutive numbers only as a note, even if the user has named it.
        index = getattr(frame, "index", None)
        is_named_range = type(index).__name__ == "RangeIndex" and getattr(index, "name", None) is not None
        self.frame: Frame = frame.reset_index(allow_duplicates=True) if is_named_range else frame

    def open(self, has_encoding: bool) -> Iterator[bytes]:
        return iter(_native.ParquetEncoder(self.frame.__arrow_c_stream__()).next_chunk, None)


class GameStream(OnePassStream):
    name = "<games>"
    format = "pgn"

    def __init__(self, games: Iterable[object]) -> None:
        self._games = games

    def open(self, has_encoding: bool) -> Iterator[bytes]:
        if isinstance(self._games, Iterator):
            self.use()
        chunk = bytearray()
        for game in self._games:
            if not _is_game(game):
                raise TypeError(f"expected only games, and one item is {type(game).__name__}")
            chunk += f"{str(game).rstrip()}\n\n".encode()
            if len(chunk) >= CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)


Input: TypeAlias = str | bytes | Stream


def inputs(source: Any) -> list[Input]:
    """It gives its own result back unchanged."""
    if _is_game(source):
        return [GameStream([source])]
    if (one := _input(source)) is not None:
        return [one]
    if not isinstance(source, Iterable):
        raise _no_source(source)
    items = iter(source)
    head = list(itertools.islice(items, 1))
    if not head:
        raise NoSources("there is nothing to read: the list of sources is empty")
    if _is_game(head[0]):
        return [GameStream(source if isinstance(source, (list, tuple)) else itertools.chain(head, items))]
    found = []
    for item in itertools.chain(head, items):
        if (one := _input(item)) is None:
            raise _no_source(item)
        found.append(one)
    return found


def _input(source: Any) -> Input | None:
    if isinstance(source, (str, os.PathLike)):
        path = os.path.expanduser(os.fsdecode(source))
        if ("\n" in path or path.startswith(("[", "1."))) and " " in path and not os.path.exists(path):
            raise FileNotFoundError(
                f"there is no file {path[:40]!r}; for text, pass text.encode() or io.StringIO(text)"
            )
        return path
    if isinstance(source, (bytes, bytearray, memoryview)):
        return bytes(source)
    if isinstance(source, Stream):
        return source
    # A frame comes first, since pandas makes an attribute of any column, such as one called `read`.
    if hasattr(type(source), "__arrow_c_stream__"):
        return FrameStream(source)
    return FileStream(source) if hasattr(source, "read") else None


def _is_game(value: object) -> bool:
    return hasattr(value, "mainline_moves") and hasattr(value, "headers")


def _no_source(value: object) -> TypeError:
    kinds = "a path, bytes, a file object, a frame, a list of those, or games"
    return TypeError(f"a source is {kinds}, not {type(value).__name__}")
