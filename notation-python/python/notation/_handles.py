"""Takes the text of one game at a time from an open file. The core's splitter says where each game ends."""

from __future__ import annotations

import contextlib
import io
import re
import weakref
from typing import IO

from ._native import note_read
from ._objects import ends_with_result, first_game_len
from ._sources import path_behind

# A whole file may be one line.
_LINE_CHARS = 4096

_COMMENTS = re.compile(r"\s*(?:\{[^}]*\}\s*)+(?=\[|\Z)")

# For each file that cannot go back: what was read past the last game, and where that left the file.
_read_ahead: weakref.WeakKeyDictionary[IO[str], tuple[str, int | None]] = weakref.WeakKeyDictionary()


def _offset(handle: IO[str]) -> int | None:
    try:
        return handle.tell()
    except (AttributeError, OSError):
        return None


def _seeks_quickly(handle: IO[str]) -> bool:
    """A compressed file can seek too, but goes back by decompressing again from its start."""
    buffer = getattr(handle, "buffer", None)
    return isinstance(handle, io.StringIO) or isinstance(getattr(buffer, "raw", buffer), (io.FileIO, io.BytesIO))


def next_game_text(handle: IO[str]) -> str:
    """The next game with any text around it, or "" at the end of the file. The file is left at the game after it."""
    if path := path_behind(handle):
        note_read(path)
    start, text = _offset(handle), ""
    with contextlib.suppress(KeyError, TypeError):
        ahead, offset = _read_ahead.pop(handle)
        text = ahead if offset == start else ""
    goes_back = start is not None and not text and _seeks_quickly(handle)
    may_stop_early = start is not None and not goes_back
    text, end = _read_past_game(handle, text, may_stop_early=may_stop_early)
    if may_stop_early and start and (comments := _COMMENTS.match(text)):
        # They belong to a game that has been given out, so they become a game of their own, as in python-chess.
        _read_ahead[handle] = text[comments.end() :], _offset(handle)
        return f'[Event "?"]\n[Site "?"]\n\n{comments[0]}*'
    if end < len(text):
        if goes_back and start is not None:
            handle.seek(start)
            handle.read(end)
        else:
            _read_ahead[handle] = text[end:], _offset(handle)
    return text[:end]


def _read_past_game(handle: IO[str], text: str, *, may_stop_early: bool) -> tuple[str, int]:
    """Reads on until the splitter knows where the second game starts, and gives the text and that place.

    `may_stop_early` takes a blank line after a result for that place. That keeps `tell` right in a compressed file.
    """
    if text and (end := first_game_len(text, False)) is not None:
        return text, end
    lines, size, asked, was_tag = [text], len(text), 0, True
    while line := handle.readline(_LINE_CHARS):
        if not isinstance(line, str):
            raise TypeError("the file must be open as text; notation.games also reads bytes")
        lines.append(line)
        size += len(line)
        is_tag = line[0] == "["
        may_end = (is_tag and not was_tag) or (may_stop_early and line.isspace())
        was_tag = is_tag
        # Asking after every line of a long game would take quadratic time.
        if (may_end and size < 16 * _LINE_CHARS) or size > 2 * max(asked, _LINE_CHARS):
            text, asked = "".join(lines), size
            if (end := first_game_len(text, False)) is not None:
                return text, end
            if may_stop_early and line.isspace() and text.rfind("{") <= text.rfind("}") and ends_with_result(text):
                break
    text = "".join(lines)
    return text, first_game_len(text, True) or len(text)
