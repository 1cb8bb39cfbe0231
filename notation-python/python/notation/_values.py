"""The small values that boards and games give, and the errors of moves."""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass
from typing import NamedTuple, overload

from ._problems import NotationError


class InvalidMoveError(NotationError):
    """The text is no move."""

    __module__ = "notation"


class IllegalMoveError(NotationError):
    """The move is not legal in the position."""

    __module__ = "notation"


class AmbiguousMoveError(NotationError):
    """More than one legal move fits the text."""

    __module__ = "notation"


class Termination(enum.Enum):
    """The rule that ended a game. A variant's win or loss is that of the side to move."""

    CHECKMATE = 1
    STALEMATE = 2
    INSUFFICIENT_MATERIAL = 3
    SEVENTYFIVE_MOVES = 4
    FIVEFOLD_REPETITION = 5
    FIFTY_MOVES = 6
    THREEFOLD_REPETITION = 7
    VARIANT_WIN = 8
    VARIANT_LOSS = 9
    VARIANT_DRAW = 10


@dataclass(frozen=True)
class Outcome:
    """How a game ended on the board. The winner is `WHITE`, `BLACK`, or None in a draw."""

    termination: Termination
    winner: bool | None

    def result(self) -> str:
        """As the Result tag has it."""
        return {True: "1-0", False: "0-1", None: "1/2-1/2"}[self.winner]


class Arrow(NamedTuple):
    """An arrow in green, red, yellow or blue. One from a square to itself marks that square."""

    tail: int
    head: int
    color: str = "green"


@functools.total_ordering
class Score:
    """An evaluation from one side: a `Cp` or a `Mate`. The better score is the greater.

    >>> notation.Mate(-1) < notation.Cp(-300) < notation.Cp(20) < notation.Mate(5) < notation.Mate(2)
    True
    """

    def __init__(self, mate_sign: int, value: int) -> None:
        self._mate_sign, self._value = mate_sign, value

    def is_mate(self) -> bool:
        """Whether it is a mate, for either side."""
        return self._mate_sign != 0

    def mate(self) -> int | None:
        """The moves to mate, negative if this side is mated; or None."""
        return self._value if self._mate_sign else None

    @overload
    def score(self, *, mate_score: int) -> int: ...
    @overload
    def score(self, *, mate_score: None = None) -> int | None: ...
    def score(self, *, mate_score: int | None = None) -> int | None:
        """The centipawns. A mate is None, or else `mate_score` less its moves."""
        if not self._mate_sign:
            return self._value
        return None if mate_score is None else self._mate_sign * mate_score - self._value

    def _order(self) -> tuple[int, int]:
        return self._mate_sign, -self._value if self._mate_sign else self._value

    def __neg__(self) -> Score:
        opposite = object.__new__(type(self))
        Score.__init__(opposite, -self._mate_sign, -self._value)
        return opposite

    def __eq__(self, other: object) -> bool:
        return self._order() == other._order() if isinstance(other, Score) else NotImplemented

    def __lt__(self, other: Score) -> bool:
        return self._order() < other._order() if isinstance(other, Score) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._order())

    def __str__(self) -> str:
        if self._mate_sign:
            return f"#{'+' if self._mate_sign > 0 else '-'}{abs(self._value)}"
        return f"{self._value:+}" if self._value else "0"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self).lstrip('#')})"


class Cp(Score):
    """An advantage in hundredths of a pawn."""

    def __init__(self, cp: int) -> None:
        super().__init__(0, cp)


class Mate(Score):
    """A mate in so many moves: negative if this side is mated, and 0 if it is mated already."""

    def __init__(self, moves: int) -> None:
        super().__init__(1 if moves > 0 else -1, moves)


@dataclass(frozen=True, eq=False)
class PovScore:
    """An evaluation, `relative` to the side `turn`, that can be asked for from either side.

    >>> notation.parse("1. e4 {[%eval 0.31]}").end().eval().white().score(mate_score=10_000)
    31
    """

    relative: Score
    turn: bool

    def pov(self, color: bool) -> Score:
        """From this side."""
        return self.relative if color == self.turn else -self.relative

    def white(self) -> Score:
        """From White's side."""
        return self.pov(True)

    def black(self) -> Score:
        """From Black's side."""
        return self.pov(False)

    def is_mate(self) -> bool:
        """Whether it is a mate, for either side."""
        return self.relative.is_mate()

    def __eq__(self, other: object) -> bool:
        return self.white() == other.white() if isinstance(other, PovScore) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.white())

    def __repr__(self) -> str:
        return f"PovScore({self.relative!r}, {'WHITE' if self.turn else 'BLACK'})"
