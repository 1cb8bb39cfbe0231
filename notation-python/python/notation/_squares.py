"""Squares, colours and piece types, numbered as python-chess numbers them."""

from typing import Final

WHITE: Final = True
BLACK: Final = False
COLORS: Final = [WHITE, BLACK]
COLOR_NAMES: Final = ["black", "white"]

PIECE_TYPES: Final = range(1, 7)
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = PIECE_TYPES
PIECE_NAMES: Final = [None, "pawn", "knight", "bishop", "rook", "queen", "king"]
PIECE_SYMBOLS: Final = [None, "p", "n", "b", "r", "q", "k"]

SQUARES: Final = range(64)
A1, B1, C1, D1, E1, F1, G1, H1 = range(8)
A2, B2, C2, D2, E2, F2, G2, H2 = range(8, 16)
A3, B3, C3, D3, E3, F3, G3, H3 = range(16, 24)
A4, B4, C4, D4, E4, F4, G4, H4 = range(24, 32)
A5, B5, C5, D5, E5, F5, G5, H5 = range(32, 40)
A6, B6, C6, D6, E6, F6, G6, H6 = range(40, 48)
A7, B7, C7, D7, E7, F7, G7, H7 = range(48, 56)
A8, B8, C8, D8, E8, F8, G8, H8 = range(56, 64)

FILE_NAMES: Final = list("abcdefgh")
RANK_NAMES: Final = list("12345678")
SQUARE_NAMES: Final = [file + rank for rank in RANK_NAMES for file in FILE_NAMES]

STARTING_FEN: Final = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


def square(file_index: int, rank_index: int) -> int:
    """The square where a file and a rank cross, each counted from 0."""
    return 8 * rank_index + file_index


def square_file(square: int) -> int:
    """From 0 for the a-file to 7."""
    return square % 8


def square_rank(square: int) -> int:
    """From 0 for rank 1 to 7."""
    return square // 8


def square_name(square: int) -> str:
    """The name of a square.

    >>> notation.square_name(notation.square(4, 3)), notation.parse_square("e4")
    ('e4', 28)
    """
    return SQUARE_NAMES[square]


def parse_square(name: str) -> int:
    """The square with this name."""
    if name not in SQUARE_NAMES:
        raise ValueError(f"a square is named like 'e4', not {name!r}")
    return SQUARE_NAMES.index(name)


def square_distance(a: int, b: int) -> int:
    """How many moves a king needs between two squares."""
    return max(abs(square_file(a) - square_file(b)), abs(square_rank(a) - square_rank(b)))


def square_mirror(square: int) -> int:
    """The square on the same file, with rank 1 swapped for rank 8."""
    return square ^ A8


def piece_name(piece_type: int) -> str:
    """The English name of a piece type, such as `knight`."""
    return str(PIECE_NAMES[PIECE_TYPES.index(piece_type) + 1])


def piece_symbol(piece_type: int) -> str:
    """The small letter of a piece type, such as `n`."""
    return str(PIECE_SYMBOLS[PIECE_TYPES.index(piece_type) + 1])
