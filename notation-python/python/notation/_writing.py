"""`write`."""

from __future__ import annotations

import codecs
import contextlib
import errno
import io
import itertools
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

from . import _native
from ._options import Texts, WriteOptions, as_dict
from ._problems import Problem, QueryError
from ._reading import Scan
from ._reporter import paths_being_read
from ._sources import FileStream, FrameStream, GameStream, Input, NoSources, Source, inputs

if TYPE_CHECKING:
    from typing_extensions import Unpack


def write(
    source: Source,
    destination: str | os.PathLike[str] | IO[bytes] | IO[str],
    columns: Texts | None = None,
    **options: Unpack[WriteOptions],
) -> list[Problem]:
    """Writes the games of a frame, of game objects or of any other source, as `notation convert` does.

    The name tells the format and the compression, as in `games.pgn.zst` or `moves.parquet`, unless `to` does.
    A file object gets PGN by default. A file appears whole or not at all. The other options are those of `read`.
    It gives the problems of the input, such as rows that are no legal game and were left out.

    >>> frame = notation.read("games.pgn", ["white", "black", "result", "moves"]).to_pandas()
    >>> notation.write(frame[frame.result == "1-0"], "wins.pgn")
    []
    >>> len(notation.read("wins.pgn"))
    1
    """
    try:
        sources = inputs(source)
    except NoSources:
        sources = [GameStream([])]
    path = os.path.expanduser(os.fsdecode(destination)) if isinstance(destination, (str, os.PathLike)) else None
    export = _native.Export(sources, as_dict(options, columns=columns), path)
    export.reporter.is_stream = False
    if export.is_table and columns is None and any(isinstance(source, FrameStream) for source in sources):
        raise QueryError(
            "a frame is read as games, so its other columns would be lost: name the columns to make of those games, "
            "or save the frame by its own library"
        )
    with contextlib.closing(export):
        chunks = iter(export.next_chunk, None)
        if path is None:
            _write_all(chunks, destination, export.is_text)
        else:
            _refuse_input(path, sources)
            with _whole_or_not_at_all(path) as file:
                file.writelines(chunks)
    return export.reporter.problems


def _write_all(chunks: Iterable[bytes], file: Any, is_text: bool) -> None:
    if not hasattr(file, "write"):
        raise TypeError(f"a destination is a path or a file object, not {type(file).__name__}")
    if isinstance(file, (io.TextIOBase, codecs.StreamWriter)) or getattr(file, "encoding", None):
        if not is_text:
            raise TypeError("this format is not text: open the file with 'wb'")
        # A chunk may end within a character.
        decoder = codecs.getincrementaldecoder("utf-8")()
        for chunk in chunks:
            file.write(decoder.decode(chunk))
        return
    for chunk in chunks:
        # A file with no buffer may take only a part.
        while chunk:
            taken = file.write(chunk)
            if taken is None and isinstance(file, io.RawIOBase):
                raise BlockingIOError(errno.EAGAIN, "the destination cannot take more without blocking")
            chunk = chunk[taken:] if isinstance(file, io.RawIOBase) else b""


def _refuse_input(path: str, sources: list[Input]) -> None:
    """Games that come from a loop over the file count too, since the loop may leave some out."""
    if not os.path.isfile(path):
        return
    files = [source.file for source in sources if isinstance(source, FileStream)]
    scans = [source.frame for source in sources if isinstance(source, FrameStream) and isinstance(source.frame, Scan)]
    for read in itertools.chain(paths_being_read(), *(scan._paths for scan in scans), map(_descriptor, files)):
        with contextlib.suppress(OSError):
            if read is not None and os.path.samestat(os.stat(read), os.stat(path)):
                raise QueryError(f"cannot write {path}: it is being read; write to another file")


def _descriptor(file: Any) -> int | None:
    try:
        return int(file.fileno())
    except (AttributeError, OSError, ValueError):
        return None


@contextlib.contextmanager
def _whole_or_not_at_all(name: str) -> Iterator[IO[bytes]]:
    exists = os.path.exists(name)
    if exists and not os.path.isfile(name) or name.startswith(("/dev/std", "/dev/fd/", "/proc/")):
        # A device, a pipe or an open descriptor must not be replaced by a file.
        with open(name, "ab") as file:
            yield file
        return
    # Through a link, it is the target that is replaced.
    path = os.path.realpath(name)
    if exists and not os.stat(path).st_mode & 0o222:
        raise PermissionError(errno.EACCES, "it is read-only", name)
    temporary = os.path.join(os.path.dirname(path), f".notation-{secrets.token_hex(6)}.tmp")
    try:
        with open(temporary, "xb") as file:
            if exists:
                shutil.copymode(path, temporary)
            yield file
            if exists:
                # A power cut must not leave an empty file in place of the old one.
                file.flush()
                os.fsync(file.fileno())
        os.replace(temporary, path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        if isinstance(error, OSError) and error.filename == temporary:
            error.filename = name
        raise
