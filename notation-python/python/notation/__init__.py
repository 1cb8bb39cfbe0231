"""Chess games (PGN) and positions (FEN), as tables or as objects.

>>> import notation
>>> notation.read("games.pgn", ["white", "black", "result"]).to_pandas().shape
(3, 3)
"""

# `_native` must be first: it makes the module `_objects`.
from . import _native as _native
from . import engine, pgn, polyglot, svg, variant
from ._base_board import BaseBoard
from ._bitboards import *
from ._commands import (
    Findings,
    OpeningTree,
    aliases,
    analyse,
    check,
    columns,
    convert,
    count,
    dedupe,
    fen,
    filter,
    fmt,
    index,
    merge,
    puzzles,
    show,
    sort,
    split,
    standings,
    stats,
    tree,
    unmerge,
    write,
)
from ._game import Game
from ._games import Games, games, parse
from ._headers import Headers
from ._native import __version__
from ._nodes import ChildNode, GameNode
from ._objects import Board, LegalMoveGenerator, Move, Piece, PseudoLegalMoveGenerator, SquareSet
from ._options import Layout, Options
from ._problems import Mend, NotationError, NotationWarning, Problem, QueryError
from ._reading import Scan, read, scan
from ._running import Report
from ._squares import *
from ._table import Table
from ._training import POLICY_MOVES, planes
from ._values import (
    STATUS_EMPTY_BOARD,
    STATUS_IMPOSSIBLE_CHECK,
    STATUS_INVALID_CASTLING_RIGHTS,
    STATUS_INVALID_EP_SQUARE,
    STATUS_MISSING_KING,
    STATUS_OPPOSITE_CHECK,
    STATUS_PAWNS_ON_BACKRANK,
    STATUS_TOO_MANY_KINGS,
    STATUS_TOO_MUCH_MATERIAL,
    STATUS_VALID,
    STATUS_VARIANT,
    AmbiguousMoveError,
    Arrow,
    Cp,
    IllegalMoveError,
    InvalidMoveError,
    Mate,
    Outcome,
    PovScore,
    Score,
    Status,
    Termination,
)

__all__ = [
    "POLICY_MOVES",
    "NotationError",
    "NotationWarning",
    "Options",
    "Problem",
    "QueryError",
    "Scan",
    "Table",
    "__version__",
    "analyse",
    "engine",
    "index",
    "planes",
    "puzzles",
    "read",
    "scan",
    "write",
]

# The commands.
__all__ += [
    "Findings", "Mend", "OpeningTree", "Report",
    "aliases", "columns", "convert", "count", "dedupe", "fen", "filter", "fmt", "merge", "show", "sort", "split",
    "standings", "stats", "tree", "unmerge",
]  # fmt: skip

# Games, boards and moves, under the names of python-chess.
__all__ += [  # noqa: RUF022
    "AmbiguousMoveError", "Arrow", "Board", "ChildNode", "Cp", "Game", "GameNode", "Games", "Headers",
    "IllegalMoveError", "InvalidMoveError", "Layout", "LegalMoveGenerator", "Mate", "Move", "Outcome", "Piece",
    "PovScore", "Score", "SquareSet", "Termination", "check", "games", "parse", "pgn",
    "WHITE", "BLACK", "COLORS", "COLOR_NAMES",
    "PAWN", "KNIGHT", "BISHOP", "ROOK", "QUEEN", "KING", "PIECE_TYPES", "PIECE_NAMES", "PIECE_SYMBOLS",
    "A1", "B1", "C1", "D1", "E1", "F1", "G1", "H1",
    "A2", "B2", "C2", "D2", "E2", "F2", "G2", "H2",
    "A3", "B3", "C3", "D3", "E3", "F3", "G3", "H3",
    "A4", "B4", "C4", "D4", "E4", "F4", "G4", "H4",
    "A5", "B5", "C5", "D5", "E5", "F5", "G5", "H5",
    "A6", "B6", "C6", "D6", "E6", "F6", "G6", "H6",
    "A7", "B7", "C7", "D7", "E7", "F7", "G7", "H7",
    "A8", "B8", "C8", "D8", "E8", "F8", "G8", "H8",
    "SQUARES", "SQUARE_NAMES", "FILE_NAMES", "RANK_NAMES", "STARTING_FEN",
    "parse_square", "piece_name", "piece_symbol",
    "square", "square_distance", "square_file", "square_mirror", "square_name", "square_rank",
    "BaseBoard", "PseudoLegalMoveGenerator", "Status", "polyglot", "svg", "variant", "Color", "PieceType",
    "Square", "File", "Rank", "UNICODE_PIECE_SYMBOLS", "SQUARES_MIRRORED", "FILES", "RANKS", "FILE_A",
    "FILE_B", "FILE_C", "FILE_D", "FILE_E", "FILE_F", "FILE_G", "FILE_H", "RANK_1", "RANK_2", "RANK_3", "RANK_4",
    "RANK_5", "RANK_6", "RANK_7", "RANK_8", "STARTING_BOARD_FEN", "file_name", "rank_name", "parse_file", "parse_rank",
    "square_manhattan_distance", "square_knight_distance", "square_flip_vertical", "square_flip_horizontal",
    "square_flip_diagonal", "square_flip_anti_diagonal", "square_rotate_90", "square_rotate_180", "square_rotate_270",
    "Bitboard", "BB_EMPTY", "BB_ALL", "BB_SQUARES", "BB_A1", "BB_B1", "BB_C1", "BB_D1", "BB_E1", "BB_F1", "BB_G1",
    "BB_H1", "BB_A2", "BB_B2", "BB_C2", "BB_D2", "BB_E2", "BB_F2", "BB_G2", "BB_H2", "BB_A3", "BB_B3", "BB_C3", "BB_D3",
    "BB_E3", "BB_F3", "BB_G3", "BB_H3", "BB_A4", "BB_B4", "BB_C4", "BB_D4", "BB_E4", "BB_F4", "BB_G4", "BB_H4", "BB_A5",
    "BB_B5", "BB_C5", "BB_D5", "BB_E5", "BB_F5", "BB_G5", "BB_H5", "BB_A6", "BB_B6", "BB_C6", "BB_D6", "BB_E6", "BB_F6",
    "BB_G6", "BB_H6", "BB_A7", "BB_B7", "BB_C7", "BB_D7", "BB_E7", "BB_F7", "BB_G7", "BB_H7", "BB_A8", "BB_B8", "BB_C8",
    "BB_D8", "BB_E8", "BB_F8", "BB_G8", "BB_H8", "BB_FILES", "BB_RANKS", "BB_FILE_A", "BB_FILE_B", "BB_FILE_C",
    "BB_FILE_D", "BB_FILE_E", "BB_FILE_F", "BB_FILE_G", "BB_FILE_H", "BB_RANK_1", "BB_RANK_2", "BB_RANK_3", "BB_RANK_4",
    "BB_RANK_5", "BB_RANK_6", "BB_RANK_7", "BB_RANK_8", "BB_BACKRANKS", "BB_CORNERS", "BB_CENTER", "BB_LIGHT_SQUARES",
    "BB_DARK_SQUARES", "popcount", "lsb", "msb", "scan_forward", "scan_reversed", "ray", "between", "flip_vertical",
    "flip_horizontal", "flip_diagonal", "flip_anti_diagonal", "rotate_90", "rotate_180", "rotate_270", "shift_up",
    "shift_2_up", "shift_down", "shift_2_down", "shift_right", "shift_2_right", "shift_left", "shift_2_left",
    "shift_up_left", "shift_up_right", "shift_down_left", "shift_down_right", "BB_KNIGHT_ATTACKS", "BB_KING_ATTACKS",
    "BB_PAWN_ATTACKS", "STATUS_VALID", "STATUS_EMPTY_BOARD", "STATUS_MISSING_KING", "STATUS_TOO_MANY_KINGS",
    "STATUS_PAWNS_ON_BACKRANK", "STATUS_INVALID_CASTLING_RIGHTS", "STATUS_INVALID_EP_SQUARE", "STATUS_OPPOSITE_CHECK",
    "STATUS_IMPOSSIBLE_CHECK", "STATUS_TOO_MUCH_MATERIAL", "STATUS_VARIANT",
]  # fmt: skip
