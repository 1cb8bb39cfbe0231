"""The small values that boards and games give, and the errors of moves."""

from __future__ import annotations

import enum
import functools
from dataclasses import dataclass
from typing import Final, NamedTuple, overload

from ._problems import NotationError
from ._squares import parse_square, square_name

# Greater than any number of centipawns.
_MATE = 2**62
_ARROW_COLORS = {"G": "green", "R": "red", "Y": "yellow", "B": "blue"}


class InvalidMoveError(NotationError):
    """The text is no move."""

    __module__ = "notation"


class IllegalMoveError(NotationError):
    """The move is not legal in the position."""

    __module__ = "notation"


class AmbiguousMoveError(NotationError):
    """More than one legal move fits the text."""

    __module__ = "notation"


class Status(enum.IntFlag):
    """What `Board.status` finds wrong with a position."""

    # In the order of the core's `Flaw`.
    VALID = 0
    EMPTY_BOARD = 1
    MISSING_KING = 2
    TOO_MANY_KINGS = 4
    PAWNS_ON_BACKRANK = 8
    INVALID_CASTLING_RIGHTS = 16
    INVALID_EP_SQUARE = 32
    OPPOSITE_CHECK = 64
    IMPOSSIBLE_CHECK = 128
    TOO_MUCH_MATERIAL = 256
    VARIANT = 512


STATUS_VALID: Final = Status.VALID
STATUS_EMPTY_BOARD: Final = Status.EMPTY_BOARD
STATUS_MISSING_KING: Final = Status.MISSING_KING
STATUS_TOO_MANY_KINGS: Final = Status.TOO_MANY_KINGS
STATUS_PAWNS_ON_BACKRANK: Final = Status.PAWNS_ON_BACKRANK
STATUS_INVALID_CASTLING_RIGHTS: Final = Status.INVALID_CASTLING_RIGHTS
STATUS_INVALID_EP_SQUARE: Final = Status.INVALID_EP_SQUARE
STATUS_OPPOSITE_CHECK: Final = Status.OPPOSITE_CHECK
STATUS_IMPOSSIBLE_CHECK: Final = Status.IMPOSSIBLE_CHECK
STATUS_TOO_MUCH_MATERIAL: Final = Status.TOO_MUCH_MATERIAL
STATUS_VARIANT: Final = Status.VARIANT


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

    def pgn(self) -> str:
        """As `[%cal]` or `[%csl]` has it, such as `Ge2e4`."""
        letter = self.color[0].upper() if self.color in _ARROW_COLORS.values() else "G"
        return letter + square_name(self.tail) + (square_name(self.head) if self.head != self.tail else "")

    @classmethod
    def from_pgn(cls, pgn: str) -> Arrow:
        """The arrow of a text such as `Ge2e4`."""
        color, squares = (_ARROW_COLORS[pgn[0]], pgn[1:]) if pgn[:1] in _ARROW_COLORS else ("green", pgn)
        return cls(parse_square(squares[:2]), parse_square(squares[2:] or squares), color)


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

    def __neg__(self) -> Score:
        opposite = object.__new__(type(self))
        Score.__init__(opposite, -self._mate_sign, -self._value)
        return opposite

    def __eq__(self, other: object) -> bool:
        # A score from an engine that python-chess runs is compared too.
        score = getattr(other, "score", None)
        return self.score(mate_score=_MATE) == score(mate_score=_MATE) if callable(score) else NotImplemented

    def __lt__(self, other: Score) -> bool:
        score = getattr(other, "score", None)
        return self.score(mate_score=_MATE) < score(mate_score=_MATE) if callable(score) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.score(mate_score=_MATE))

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

    @property
    def cp(self) -> int:
        """The centipawns."""
        return self._value


class Mate(Score):
    """A mate in so many moves: negative if this side is mated, and 0 if it is mated already."""

    def __init__(self, moves: int) -> None:
        super().__init__(1 if moves > 0 else -1, moves)

    @property
    def moves(self) -> int:
        """The moves to mate."""
        return self._value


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
        white = getattr(other, "white", None)
        return self.white() == white() if callable(white) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.white())

    def __repr__(self) -> str:
        return f"PovScore({self.relative!r}, {'WHITE' if self.turn else 'BLACK'})"
