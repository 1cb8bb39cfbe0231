"""Positions and moves in the shapes that neural networks take."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._optional import require

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

POLICY_MOVES: tuple[str, ...] = tuple(_native.policy_moves())
"""The UCI text of each of the 1,968 values of the column `policy_index`."""


def planes(squares: ArrayLike) -> NDArray[numpy.uint8]:
    """Turns `squares_before`, of shape (n, 64), into zeros and ones of shape (n, 12, 8, 8): piece, rank, file.

    The pieces are White's PNBRQK and then Black's. Rank 0 is the first, and file 0 is a.

    >>> squares = notation.read("games.pgn", ["squares_before"], per="move").to_numpy("squares_before")
    >>> notation.planes(squares)[0, 5, 0]
    array([0, 0, 0, 0, 1, 0, 0, 0], dtype=uint8)
    """
    require("planes", "numpy")
    import numpy

    codes = numpy.asarray(squares)
    if codes.shape[-1:] != (64,) or codes.dtype.kind not in "iu":
        raise ValueError(f"squares are integers of shape (n, 64), not {codes.dtype} of shape {codes.shape}")
    if codes.size and not 0 <= codes.min() <= codes.max() <= 12:
        raise ValueError("a square holds a number from 0 to 12")
    is_piece = codes[..., None, :] == numpy.arange(1, 13, dtype=codes.dtype)[:, None]
    ones: NDArray[numpy.uint8] = is_piece.view(numpy.uint8).reshape(*codes.shape[:-1], 12, 8, 8)
    return ones
