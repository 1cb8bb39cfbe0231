"""Squares, colours and piece types, numbered as python-chess numbers them."""

from typing import Final, TypeAlias

Color: TypeAlias = bool
PieceType: TypeAlias = int
Square: TypeAlias = int
File: TypeAlias = int
Rank: TypeAlias = int

WHITE: Final = True
BLACK: Final = False
COLORS: Final = [WHITE, BLACK]
COLOR_NAMES: Final = ["black", "white"]

PIECE_TYPES: Final = list(range(1, 7))
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = PIECE_TYPES
PIECE_NAMES: Final = [None, "pawn", "knight", "bishop", "rook", "queen", "king"]
PIECE_SYMBOLS: Final = [None, "p", "n", "b", "r", "q", "k"]
UNICODE_PIECE_SYMBOLS: Final = dict(zip("PNBRQKpnbrqk", "♙♘♗♖♕♔♟♞♝♜♛♚", strict=True))

SQUARES: Final = list(range(64))
A1, B1, C1, D1, E1, F1, G1, H1 = range(8)
A2, B2, C2, D2, E2, F2, G2, H2 = range(8, 16)
A3, B3, C3, D3, E3, F3, G3, H3 = range(16, 24)
A4, B4, C4, D4, E4, F4, G4, H4 = range(24, 32)
A5, B5, C5, D5, E5, F5, G5, H5 = range(32, 40)
A6, B6, C6, D6, E6, F6, G6, H6 = range(40, 48)
A7, B7, C7, D7, E7, F7, G7, H7 = range(48, 56)
A8, B8, C8, D8, E8, F8, G8, H8 = range(56, 64)
SQUARES_MIRRORED: Final = [square ^ A8 for square in SQUARES]

FILES: Final = list(range(8))
RANKS: Final = list(range(8))
FILE_A, FILE_B, FILE_C, FILE_D, FILE_E, FILE_F, FILE_G, FILE_H = FILES
RANK_1, RANK_2, RANK_3, RANK_4, RANK_5, RANK_6, RANK_7, RANK_8 = RANKS
FILE_NAMES: Final = list("abcdefgh")
RANK_NAMES: Final = list("12345678")
SQUARE_NAMES: Final = [file + rank for rank in RANK_NAMES for file in FILE_NAMES]

STARTING_BOARD_FEN: Final = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
STARTING_FEN: Final = f"{STARTING_BOARD_FEN} w KQkq - 0 1"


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


def file_name(file: int) -> str:
    """The letter of a file."""
    return FILE_NAMES[file]


def rank_name(rank: int) -> str:
    """The digit of a rank."""
    return RANK_NAMES[rank]


def _index(names: list[str], kind: str, name: str) -> int:
    if name not in names:
        raise ValueError(f"a {kind} is named like {names[4]!r}, not {name!r}")
    return names.index(name)


def parse_square(name: str) -> int:
    """The square with this name."""
    return _index(SQUARE_NAMES, "square", name)


def parse_file(name: str) -> int:
    """The file with this letter."""
    return _index(FILE_NAMES, "file", name)


def parse_rank(name: str) -> int:
    """The rank with this digit."""
    return _index(RANK_NAMES, "rank", name)


def _gaps(a: int, b: int) -> tuple[int, int]:
    return abs(a % 8 - b % 8), abs(a // 8 - b // 8)


def square_distance(a: int, b: int) -> int:
    """How many moves a king needs between two squares."""
    return max(_gaps(a, b))


def square_manhattan_distance(a: int, b: int) -> int:
    """The files and ranks between two squares, added up."""
    return sum(_gaps(a, b))


_KNIGHT_DISTANCES: dict[int, dict[int, int]] = {}


def square_knight_distance(a: int, b: int) -> int:
    """How many moves a knight needs between two squares."""
    if a not in _KNIGHT_DISTANCES:
        distances, reached = {a: 0}, [a]
        for here in reached:
            new = [there for there in SQUARES if there not in distances and _gaps(here, there) in ((1, 2), (2, 1))]
            distances |= dict.fromkeys(new, distances[here] + 1)
            reached += new
        _KNIGHT_DISTANCES[a] = distances
    return _KNIGHT_DISTANCES[a][b]


def square_mirror(square: int) -> int:
    """The square on the same file, with rank 1 swapped for rank 8."""
    return square ^ A8


square_flip_vertical = square_mirror


def square_flip_horizontal(square: int) -> int:
    """The square on the same rank, with the a-file swapped for the h-file."""
    return square ^ H1


def square_flip_diagonal(square: int) -> int:
    """The square across the diagonal from a1 to h8."""
    return 8 * square_file(square) + square_rank(square)


def square_flip_anti_diagonal(square: int) -> int:
    """The square across the diagonal from a8 to h1."""
    return square_flip_diagonal(square) ^ H8


def square_rotate_90(square: int) -> int:
    """The square after a quarter turn of the board, clockwise."""
    return square_flip_diagonal(square) ^ A8


def square_rotate_180(square: int) -> int:
    """The square after a half turn of the board."""
    return square ^ H8


def square_rotate_270(square: int) -> int:
    """The square after a quarter turn of the board, anticlockwise."""
    return square_flip_diagonal(square) ^ H1


def piece_name(piece_type: int) -> str:
    """The English name of a piece type, such as `knight`."""
    return str(PIECE_NAMES[PIECE_TYPES.index(piece_type) + 1])


def piece_symbol(piece_type: int) -> str:
    """The small letter of a piece type, such as `n`."""
    return str(PIECE_SYMBOLS[PIECE_TYPES.index(piece_type) + 1])
