"""Chess games (PGN) and positions (FEN), as tables or as objects.

>>> import notation
>>> notation.read("games.pgn", ["white", "black", "result"]).to_pandas().shape
(3, 3)
"""

# `_native` must be first: it makes the module `_objects`.
from . import _native as _native
from . import pgn
from ._commands import (
    Findings,
    OpeningTree,
    aliases,
    check,
    columns,
    convert,
    count,
    dedupe,
    fen,
    filter,
    fmt,
    merge,
    show,
    sort,
    split,
    standings,
    stats,
    tree,
    unmerge,
    write,
)
from ._game import Game, Headers
from ._games import Games, games, parse
from ._native import __version__
from ._nodes import ChildNode, GameNode
from ._objects import Board, LegalMoveGenerator, Move, Piece, SquareSet
from ._options import Layout, Options
from ._problems import Mend, NotationError, NotationWarning, Problem, QueryError
from ._reading import Scan, read, scan
from ._running import Report
from ._squares import *
from ._table import Table
from ._training import POLICY_MOVES, planes
from ._values import (
    AmbiguousMoveError,
    Arrow,
    Cp,
    IllegalMoveError,
    InvalidMoveError,
    Mate,
    Outcome,
    PovScore,
    Score,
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
    "planes",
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
]  # fmt: skip
