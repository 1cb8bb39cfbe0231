"""Pieces with nobody to move."""

from __future__ import annotations

from ._objects import Board
from ._squares import STARTING_BOARD_FEN


class _AnyBoard(type):
    """In python-chess every `Board` is a `BaseBoard`. Here the classes derive the other way, which is quicker."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Board) if cls is BaseBoard else super().__instancecheck__(instance)


class BaseBoard(Board, metaclass=_AnyBoard):
    """A board that is made from the first field of a FEN, and compared by its pieces alone."""

    def __init__(self, board_fen: str | None = STARTING_BOARD_FEN) -> None:
        super().__init__(None)
        if board_fen is not None:
            self.set_board_fen(board_fen)

    def chess960_pos(self, **_: bool) -> int | None:
        """The number of the start of Chess960 that has these pieces, or None."""
        return super().chess960_pos(ignore_turn=True, ignore_castling=True)

    def __eq__(self, other: object) -> bool:
        return self.board_fen() == other.board_fen() if isinstance(other, Board) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.board_fen()!r})"
