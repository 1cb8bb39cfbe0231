"""A class of board for each of Lichess's variants, under the names of `chess.variant`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import ClassVar

from ._objects import Board, Move, Piece, SquareSet
from ._squares import BLACK, KNIGHT, PIECE_TYPES, STARTING_BOARD_FEN, WHITE, piece_symbol
from ._views import SavedList

__all__ = [
    "VARIANTS",
    "AntichessBoard",
    "AtomicBoard",
    "CrazyhouseBoard",
    "CrazyhousePocket",
    "HordeBoard",
    "KingOfTheHillBoard",
    "RacingKingsBoard",
    "ThreeCheckBoard",
    "find_variant",
]

# Each class has empty `__slots__`, without which `Board(variant=...)` could not take it as its class.


class AntichessBoard(Board):
    """Captures are forced, and the side with no move wins."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = ["Antichess", "Anti chess", "Anti"]
    uci_variant, xboard_variant = "antichess", "giveaway"
    starting_fen = f"{STARTING_BOARD_FEN} w - - 0 1"


class AtomicBoard(Board):
    """A capture blows up the pieces around it."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = ["Atomic", "Atom", "Atomic chess"]
    uci_variant = xboard_variant = "atomic"


class KingOfTheHillBoard(Board):
    """A king that reaches the centre wins."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = ["King of the Hill", "KOTH", "kingOfTheHill"]
    uci_variant = xboard_variant = "kingofthehill"


class RacingKingsBoard(Board):
    """The first king on rank 8 wins."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = ["Racing Kings", "Racing", "Race", "racingkings"]
    uci_variant = xboard_variant = "racingkings"
    starting_fen = "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1"


class HordeBoard(Board):
    """White has 36 pawns and no king."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = ["Horde", "Horde chess"]
    uci_variant = xboard_variant = "horde"
    starting_fen = "rnbqkbnr/pppppppp/8/1PP2PP1/PPPPPPPP/PPPPPPPP/PPPPPPPP/PPPPPPPP w kq - 0 1"


class ThreeCheckBoard(Board):
    """The third check wins."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = [
        "Three-check", "Three check", "Threecheck", "Three check chess", "3-check", "3 check", "3check",
    ]  # fmt: skip
    uci_variant = xboard_variant = "3check"
    starting_fen = f"{STARTING_BOARD_FEN} w KQkq - 3+3 0 1"

    @property
    def remaining_checks(self) -> list[int]:
        """The checks that each side must still give: `remaining_checks[WHITE]`. It can be changed in place."""
        return SavedList(lambda: [3 - self.checks_given(color) for color in (BLACK, WHITE)], self._set_remaining)

    @remaining_checks.setter
    def remaining_checks(self, counts: list[int]) -> None:
        self._set_remaining(counts)

    def _set_remaining(self, counts: list[int]) -> None:
        self._set_checks_given(3 - counts[WHITE], 3 - counts[BLACK])


class CrazyhousePocket:
    """The pieces that a side has in hand. Changing a board's pocket changes the board."""

    def __init__(self, symbols: Iterable[str] = "") -> None:
        self._board: Board = CrazyhouseBoard(None)
        self._color: bool = WHITE
        for symbol in symbols:
            self.add(Piece.from_symbol(symbol).piece_type)

    def count(self, piece_type: int) -> int:
        """How many of this type it holds."""
        return self._board.in_pocket(piece_type, self._color)

    def add(self, piece_type: int) -> None:
        """Puts a piece in."""
        self._board._set_in_pocket(piece_type, self._color, self.count(piece_type) + 1)

    def remove(self, piece_type: int) -> None:
        """Takes a piece out."""
        if not self.count(piece_type):
            raise ValueError(f"the pocket holds no {piece_symbol(piece_type)}")
        self._board._set_in_pocket(piece_type, self._color, self.count(piece_type) - 1)

    def reset(self) -> None:
        """Takes every piece out."""
        for piece_type in PIECE_TYPES:
            self._board._set_in_pocket(piece_type, self._color, 0)

    def copy(self) -> CrazyhousePocket:
        """A pocket that belongs to no board."""
        return CrazyhousePocket(str(self))

    def __len__(self) -> int:
        return sum(map(self.count, PIECE_TYPES))

    def __str__(self) -> str:
        return "".join(piece_symbol(piece_type) * self.count(piece_type) for piece_type in reversed(PIECE_TYPES))

    def __repr__(self) -> str:
        return f"CrazyhousePocket('{self}')"


class CrazyhouseBoard(Board):
    """A captured piece changes sides, and may be dropped on the board."""

    __slots__ = ()
    aliases: ClassVar[list[str]] = ["Crazyhouse", "Crazy House", "House", "ZH"]
    uci_variant = xboard_variant = "crazyhouse"
    starting_fen = f"{STARTING_BOARD_FEN}[] w KQkq - 0 1"

    @property
    def pockets(self) -> tuple[CrazyhousePocket, CrazyhousePocket]:
        """Each side's pieces in hand: `pockets[WHITE]`."""
        black, white = CrazyhousePocket(), CrazyhousePocket()
        black._board, white._board, black._color = self, self, BLACK
        return black, white

    def legal_drop_squares_mask(self) -> int:
        """The squares on which a piece could be dropped, as the bits of a number."""
        trial = self.copy(stack=False)
        trial._set_in_pocket(KNIGHT, self.turn, 1)
        return SquareSet(move.to_square for move in trial.legal_moves if move.drop == KNIGHT).mask

    def legal_drop_squares(self) -> SquareSet:
        """The squares on which a piece could be dropped."""
        return SquareSet(self.legal_drop_squares_mask())

    def generate_legal_drops(self, to_mask: int = -1) -> Iterator[Move]:
        """The legal drops on a set of squares."""
        return (move for move in self.generate_legal_moves(to_mask=to_mask) if move.drop)

    def generate_pseudo_legal_drops(self, to_mask: int = -1) -> Iterator[Move]:
        """The drops that would be legal if the king could be left in check."""
        return (move for move in self.generate_pseudo_legal_moves(to_mask=to_mask) if move.drop)


VARIANTS: list[type[Board]] = [
    Board, AntichessBoard, AtomicBoard, KingOfTheHillBoard, RacingKingsBoard, HordeBoard, ThreeCheckBoard,
    CrazyhouseBoard,
]  # fmt: skip


def find_variant(name: str) -> type[Board]:
    """The class of board for a variant, by any of its `aliases` in any letter case."""
    for kind in VARIANTS:
        if name.lower() in map(str.lower, kind.aliases):
            return kind
    raise ValueError(f"the variant {name!r} is not played")
