"""Chess games (PGN) and positions (FEN), as tables or as objects.

>>> import notation
>>> notation.read("games.pgn", ["white", "black", "result"]).to_pandas().shape
(3, 3)
"""

from ._native import __version__
from ._options import Options
from ._problems import NotationError, NotationWarning, Problem, QueryError
from ._reading import Scan, read, scan
from ._table import Table
from ._training import POLICY_MOVES, planes
from ._writing import write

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
