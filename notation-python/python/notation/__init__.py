"""Chess games (PGN) and positions (FEN), as tables or as objects."""

from ._native import __version__

__all__ = ["__version__"]
