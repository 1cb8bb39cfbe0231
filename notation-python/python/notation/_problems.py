"""What can be wrong with games and with queries."""

from __future__ import annotations

import difflib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Mend(NamedTuple):
    """A change of one move that gets a broken game past its error. It is a guess, for a person to judge.

    >>> mend = notation.check(b'[White "Ash"]\\n\\n1. e4 e5 2. Bc5 Nc6 3. Bxf7+ *')[0].mends[0]
    >>> mend.move_number, mend.side, mend.written, mend.replacement, mend.complete
    (2, 'white', 'Bc5', 'Bc4', True)
    """

    line: int
    column: int
    move_number: int
    side: Literal["white", "black"]
    written: str | None
    """None if a move is to be added."""
    replacement: str | None
    """None if the move is to be removed."""
    legal_plies: int
    """How many plies after the error can then be played."""
    complete: bool
    """Whether that is all the rest of the line."""


@dataclass(frozen=True, slots=True)
class Problem:
    """An error or a warning about the input: where it is, what is wrong, and how to mend it.

    >>> problem = notation.read(b"1. e4 e4 *", ["moves"], errors="ignore").problems[0]
    >>> problem.game, problem.line, problem.column, problem.severity, problem.code
    (1, 1, 7, 'error', 'illegal-move')
    """

    __module__ = "notation"

    file: str | None
    game: int | None
    """The game's number in its file, from 1."""
    line: int | None
    column: int | None
    severity: Literal["error", "warning"]
    """An error cost a game or more. With a warning, the game was read."""
    code: str
    """The kind of problem. Codes are stable, and the wording of messages is not."""
    message: str
    hint: str | None
    players: str | None
    _text: str = field(repr=False, compare=False)
    fen: str | None = None
    """The position before the move that it is about. Only `check` works this out."""
    mends: tuple[Mend, ...] = ()
    """Up to three changes that would let the move be played, the likeliest first. Only `check` looks for them."""

    def __str__(self) -> str:
        return self._text


class NotationError(ValueError):
    """Input that cannot be read. `problem` says where, if that is known."""

    __module__ = "notation"

    def __init__(self, message: str, problem: Problem | None = None) -> None:
        super().__init__(message)
        self.problem = problem


class QueryError(NotationError):
    """A mistake in a column, a condition or another option."""

    __module__ = "notation"


class NotationWarning(UserWarning):
    """Some of the input had problems, and all the rest was read."""

    __module__ = "notation"


def unknown_keyword(name: str, known: list[str]) -> TypeError:
    near = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {near[0]!r}?" if near else f"the keywords are {', '.join(sorted(set(known)))}"
    return TypeError(f"unexpected keyword argument {name!r}; {advice}")
