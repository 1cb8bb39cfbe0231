"""Sets of squares as numbers, whose bit 0 is a1 and bit 63 is h8."""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

from . import _squares
from ._objects import SquareSet

Bitboard: TypeAlias = int

BB_EMPTY: Final = 0
BB_ALL: Final = 2**64 - 1
BB_SQUARES: Final = [1 << square for square in range(64)]
BB_A1, BB_B1, BB_C1, BB_D1, BB_E1, BB_F1, BB_G1, BB_H1 = BB_SQUARES[:8]
BB_A2, BB_B2, BB_C2, BB_D2, BB_E2, BB_F2, BB_G2, BB_H2 = BB_SQUARES[8:16]
BB_A3, BB_B3, BB_C3, BB_D3, BB_E3, BB_F3, BB_G3, BB_H3 = BB_SQUARES[16:24]
BB_A4, BB_B4, BB_C4, BB_D4, BB_E4, BB_F4, BB_G4, BB_H4 = BB_SQUARES[24:32]
BB_A5, BB_B5, BB_C5, BB_D5, BB_E5, BB_F5, BB_G5, BB_H5 = BB_SQUARES[32:40]
BB_A6, BB_B6, BB_C6, BB_D6, BB_E6, BB_F6, BB_G6, BB_H6 = BB_SQUARES[40:48]
BB_A7, BB_B7, BB_C7, BB_D7, BB_E7, BB_F7, BB_G7, BB_H7 = BB_SQUARES[48:56]
BB_A8, BB_B8, BB_C8, BB_D8, BB_E8, BB_F8, BB_G8, BB_H8 = BB_SQUARES[56:64]

BB_FILES: Final = [sum(BB_SQUARES[file::8]) for file in range(8)]
BB_RANKS: Final = [255 << 8 * rank for rank in range(8)]
BB_FILE_A, BB_FILE_B, BB_FILE_C, BB_FILE_D, BB_FILE_E, BB_FILE_F, BB_FILE_G, BB_FILE_H = BB_FILES
BB_RANK_1, BB_RANK_2, BB_RANK_3, BB_RANK_4, BB_RANK_5, BB_RANK_6, BB_RANK_7, BB_RANK_8 = BB_RANKS

BB_BACKRANKS: Final = BB_RANK_1 | BB_RANK_8
BB_CORNERS: Final = BB_BACKRANKS & (BB_FILE_A | BB_FILE_H)
BB_CENTER: Final = (BB_RANK_4 | BB_RANK_5) & (BB_FILE_D | BB_FILE_E)
BB_LIGHT_SQUARES: Final = sum(BB_FILES[::2]) ^ sum(BB_RANKS[::2])
BB_DARK_SQUARES: Final = BB_ALL ^ BB_LIGHT_SQUARES


def popcount(bb: int) -> int:
    """The number of squares."""
    return bb.bit_count()


def lsb(bb: int) -> int:
    """The lowest square, or -1."""
    return msb(bb & -bb)


def msb(bb: int) -> int:
    """The highest square, or -1."""
    return bb.bit_length() - 1


def scan_forward(bb: int) -> Iterator[int]:
    """The squares from a1 to h8."""
    return iter(SquareSet(bb))


def scan_reversed(bb: int) -> Iterator[int]:
    """The squares from h8 to a1."""
    return reversed(SquareSet(bb))


def ray(a: int, b: int) -> int:
    """The whole rank, file or diagonal through two squares; empty if they share none."""
    return SquareSet.ray(a, b).mask


def between(a: int, b: int) -> int:
    """The squares strictly between two on one line."""
    return SquareSet.between(a, b).mask


def _subsets(bb: int) -> Iterator[int]:
    squares = [1 << square for square in SquareSet(bb)]
    for choice in range(1 << len(squares)):
        yield sum(squares[index] for index in SquareSet(choice))


def _on_each_square(move: Callable[[int], int]) -> Callable[[int], int]:
    def moved(bb: int) -> int:
        """The set with each square flipped or turned, as the `square_` function of this name does."""
        return SquareSet(map(move, SquareSet(bb))).mask

    return moved


flip_vertical = _on_each_square(_squares.square_flip_vertical)
flip_horizontal = _on_each_square(_squares.square_flip_horizontal)
flip_diagonal = _on_each_square(_squares.square_flip_diagonal)
flip_anti_diagonal = _on_each_square(_squares.square_flip_anti_diagonal)
rotate_90 = _on_each_square(_squares.square_rotate_90)
rotate_180 = _on_each_square(_squares.square_rotate_180)
rotate_270 = _on_each_square(_squares.square_rotate_270)


def _shift(files: int, ranks: int) -> Callable[[int], int]:
    staying = sum(BB_FILES[file] for file in range(8) if 0 <= file + files < 8)
    distance = files + 8 * ranks

    def shifted(b: int) -> int:
        """The set moved across the board, as White sees it. Squares that leave the board are dropped."""
        return (b & staying) << distance & BB_ALL if distance > 0 else (b & staying) >> -distance

    return shifted


shift_up = _shift(0, 1)
shift_2_up = _shift(0, 2)
shift_down = _shift(0, -1)
shift_2_down = _shift(0, -2)
shift_right = _shift(1, 0)
shift_2_right = _shift(2, 0)
shift_left = _shift(-1, 0)
shift_2_left = _shift(-2, 0)
shift_up_left = _shift(-1, 1)
shift_up_right = _shift(1, 1)
shift_down_left = _shift(-1, -1)
shift_down_right = _shift(1, -1)


def _attacks(steps: list[tuple[int, int]]) -> list[int]:
    shifts = [_shift(*step) for step in steps]
    return [sum(shift(square) for shift in shifts) for square in BB_SQUARES]


_STEPS = [(files, ranks) for files in range(-2, 3) for ranks in range(-2, 3)]
BB_KNIGHT_ATTACKS: Final = _attacks([(files, ranks) for files, ranks in _STEPS if abs(files * ranks) == 2])
BB_KING_ATTACKS: Final = _attacks([(files, ranks) for files, ranks in _STEPS if max(abs(files), abs(ranks)) == 1])
BB_PAWN_ATTACKS: Final = [_attacks([(-1, ahead), (1, ahead)]) for ahead in (-1, 1)]
