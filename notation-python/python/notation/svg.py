"""Draws a board with the arguments of `chess.svg.board`. The pieces and colours are Notation's own."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._objects import Board, SquareSet
from ._values import Arrow

if TYPE_CHECKING:
    from ._objects import _AnyMove, _Squares

__all__ = ["Arrow", "SvgWrapper", "board"]

_COLORS = {
    "square light lastmove": "#e3dd78",
    "square dark lastmove": "#b3a63f",
    "arrow green": "#1d8031",
    "arrow red": "#c4281c",
    "arrow yellow": "#e89a00",
    "arrow blue": "#1c5cc4",
}


class SvgWrapper(str):
    """SVG as text, which a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return self


def board(
    board: Board | None = None,
    *,
    orientation: bool = True,
    lastmove: _AnyMove | None = None,
    check: int | None = None,
    arrows: Iterable[Any] = (),
    fill: Mapping[int, str] | None = None,
    squares: _Squares | None = None,
    size: int | None = None,
    coordinates: bool | str = True,
    colors: Mapping[str, str] | None = None,
    borders: bool = False,
    style: str | None = None,
) -> SvgWrapper:
    """A board as SVG. `check` and `fill` paint squares, `squares` rings them, and a colour is any of CSS.

    Of `colors`, the keys for squares and arrows count. `borders` has no effect, since the board always has a frame.
    """
    palette = _COLORS | dict(colors or {})

    def shade(square: int) -> str:
        return "square light" if (square + square // 8) % 2 else "square dark"

    fills = [(square, palette[shade(square)]) for square in range(64) if shade(square) in palette]
    moved = {getattr(lastmove, "from_square", lastmove.to_square), lastmove.to_square} if lastmove else set()
    fills += [(square, palette[f"{shade(square)} lastmove"]) for square in sorted(moved)]
    fills += [*(fill or {}).items(), *([] if check is None else [(check, "#e03424c0")])]
    marks = [Arrow(square, square, "#1d1a17") for square in SquareSet(squares or 0)]
    marks += [Arrow(one.tail, one.head, one.color) if hasattr(one, "tail") else Arrow(*one) for one in arrows]
    painted = [(tail, head, palette.get(f"arrow {color}", color)) for tail, head, color in marks]
    pieces = Board(board.board_fen(promoted=False) if board else None)
    opening, rest = pieces._painted_svg(orientation, fills, painted).split("\n", 1)
    if not coordinates:
        opening = re.sub(r'viewBox="[^"]*"', 'viewBox="0 0 800 800"', opening)
    opening = re.sub(r' width="\d+" height="\d+"', f' width="{size:g}" height="{size:g}"' if size else "", opening)
    sheet = f"<style>{html.escape(style, quote=False)}</style>\n" if style else ""
    return SvgWrapper(f"{opening}\n{sheet}{rest}")
