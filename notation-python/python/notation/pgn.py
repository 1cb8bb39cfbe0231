"""What scripts use of `chess.pgn`, so that they run after `import notation as chess`.

New code is shorter and quicker with `notation.games`, which also opens and decompresses the file.
"""

from __future__ import annotations

import warnings
import weakref
from collections import deque
from dataclasses import dataclass, field
from typing import IO, Literal

from ._game import Game, Headers, game_of
from ._nodes import ChildNode, GameNode
from ._objects import Tree, read_text
from ._problems import NotationWarning, Problem

__all__ = [
    "NAG_BLUNDER",
    "NAG_BRILLIANT_MOVE",
    "NAG_DUBIOUS_MOVE",
    "NAG_GOOD_MOVE",
    "NAG_MISTAKE",
    "NAG_SPECULATIVE_MOVE",
    "ChildNode",
    "FileExporter",
    "Game",
    "GameNode",
    "Headers",
    "StringExporter",
    "read_game",
    "read_headers",
    "skip_game",
]

NAG_GOOD_MOVE, NAG_MISTAKE, NAG_BRILLIANT_MOVE, NAG_BLUNDER, NAG_SPECULATIVE_MOVE, NAG_DUBIOUS_MOVE = range(1, 7)

_RESULTS = ("1-0", "0-1", "1/2-1/2", "*")


@dataclass
class _Surplus:
    """What was read past a game that no blank line ends, and where that left the file."""

    found: deque[Tree | Problem] = field(default_factory=deque)
    line: str = ""
    offset: int | None = None


_surpluses: weakref.WeakKeyDictionary[IO[str], _Surplus] = weakref.WeakKeyDictionary()


def _offset(handle: IO[str]) -> int | None:
    try:
        return handle.tell()
    except OSError:
        return None


def _read_more(handle: IO[str], surplus: _Surplus, validate: bool) -> None:
    """Reads up to a result that ends its line, and the blank line after it. Rust finds the games in that."""
    lines: list[str] = []
    may_end = False
    line, surplus.line = surplus.line or handle.readline(), ""
    if not isinstance(line, str):
        raise TypeError("the file must be open as text; notation.games also reads bytes")
    while True:
        if not line or (may_end and (line.isspace() or line.startswith("["))):
            text = "".join(lines)
            # The result may have been a word of a comment.
            if not line or text.rfind("{") <= text.rfind("}") or not _ends_in_comment(text):
                surplus.line = line if line.startswith("[") else ""
                return surplus.found.extend(read_text(text, validate, None))
        lines.append(line)
        may_end = line.rstrip().endswith(_RESULTS)
        line = handle.readline()


def _ends_in_comment(text: str) -> bool:
    last = read_text(text, True, None)[-1:]
    return any(isinstance(found, Problem) and found.code == "unclosed-comment" for found in last)


def _next_game(handle: IO[str], validate: bool) -> Game | None:
    surplus = _surpluses.pop(handle, None)
    if surplus is None or surplus.offset != _offset(handle):
        surplus = _Surplus()
    try:
        while True:
            if not surplus.found:
                _read_more(handle, surplus, validate)
            if not surplus.found:
                if surplus.line or (line := handle.readline()):
                    surplus.line = surplus.line or line
                    continue
                return None
            found = surplus.found.popleft()
            if isinstance(found, Tree):
                return game_of(found)
            game = f" ({found.players})" if found.players else ""
            warnings.warn(f"a game is left out{game}: {found.message}", NotationWarning, stacklevel=3)
    finally:
        if surplus.found or surplus.line:
            surplus.offset = _offset(handle)
            _surpluses[handle] = surplus


def read_game(handle: IO[str]) -> Game | None:
    """The next game of a file that is open as text, or None at its end. A broken game is left out with a warning.

    >>> import io
    >>> notation.pgn.read_game(io.StringIO("1. e4 e5 *")).end().san()
    'e5'
    """
    return _next_game(handle, validate=True)


def read_headers(handle: IO[str]) -> Headers | None:
    """The tags of the next game, or None at the end of the file. No move is read."""
    game = _next_game(handle, validate=False)
    return None if game is None else game.headers


def skip_game(handle: IO[str]) -> bool:
    """Passes over a game, and says whether there was one."""
    return _next_game(handle, validate=False) is not None


@dataclass(kw_only=True)
class StringExporter:
    """For `game.accept`, which then gives the text. Without `comments` there are no glyphs either."""

    columns: int | None = 80
    headers: bool = True
    comments: bool = True
    variations: bool = True

    def export(self, game: Game) -> str:
        """What `game.accept` gives."""
        strip: list[Literal["comments", "variations", "nags", "clocks", "evals"]]
        strip = [] if self.comments else ["comments", "nags"]
        strip += [] if self.variations else ["variations"]
        return game.to_pgn(headers=self.headers, width=(self.columns or 1) - 1, strip=strip)


@dataclass
class FileExporter(StringExporter):
    """For `game.accept`, which then writes the game and a blank line to a file."""

    handle: IO[str]

    def export(self, game: Game) -> str:
        """What `game.accept` does. It gives the text that was written."""
        text = super().export(game) + "\n\n"
        self.handle.write(text)
        return text
