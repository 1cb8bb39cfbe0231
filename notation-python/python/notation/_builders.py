"""Visitors that make a game, its tags or its last board."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from ._game import Game
from ._headers import Headers
from ._nodes import GameNode
from ._objects import Board, Move
from ._visitors import SKIP, BaseVisitor, SkipType

_Game = TypeVar("_Game", bound=Game)
_Headers = TypeVar("_Headers", bound=Headers)


class GameBuilder(BaseVisitor[_Game]):
    """Makes a game of the class `Game`. A subclass can leave parts out, or change them."""

    def __init__(self, *, Game: Callable[[], Any] = Game) -> None:
        self.Game = Game

    def begin_game(self) -> SkipType | None:
        self.game: _Game = self.Game()
        # The last node of each open line.
        self.variation_stack: list[GameNode] = [self.game]
        # The comments so far of a variation that has no move yet.
        self._opening: list[str] | None = None
        return None

    def begin_headers(self) -> Headers:
        return self.game.headers

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self.game.headers[tagname] = tagvalue

    def visit_move(self, board: Board, move: Move) -> None:
        self.variation_stack[-1] = self.variation_stack[-1].add_variation(move)
        self.variation_stack[-1]._add_notes("", self._opening or "", ())
        self._opening = None

    def visit_comment(self, comment: str | list[str]) -> None:
        comments = [comment] if isinstance(comment, str) else comment
        (self.variation_stack[-1].comments if self._opening is None else self._opening).extend(comments)

    def visit_nag(self, nag: int) -> None:
        self.variation_stack[-1].nags.add(nag)

    def begin_variation(self) -> SkipType | None:
        self.variation_stack.append(self.variation_stack[-1].parent or self.game)
        self._opening = []
        return None

    def end_variation(self) -> None:
        self.variation_stack.pop()
        self._opening = None

    def visit_result(self, result: str) -> None:
        if self.game.headers.get("Result", "*") == "*":
            self.game.headers["Result"] = result

    def handle_error(self, error: Exception) -> None:
        self.game.errors.append(error)

    def result(self) -> _Game:
        return self.game


class HeadersBuilder(BaseVisitor[_Headers]):
    """Gathers the tags in the class `Headers`, and passes over the moves."""

    def __init__(self, *, Headers: Callable[[dict[str, str]], Any] = Headers) -> None:
        self.Headers = Headers

    def begin_headers(self) -> _Headers:
        self.headers: _Headers = self.Headers({})
        return self.headers

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        self.headers[tagname] = tagvalue

    def end_headers(self) -> SkipType:
        return SKIP

    def result(self) -> _Headers:
        return self.headers


class BoardBuilder(BaseVisitor[Board]):
    """Gives the board at the end of the main line."""

    def begin_variation(self) -> SkipType:
        return SKIP

    def visit_board(self, board: Board) -> None:
        self.board = board

    def result(self) -> Board:
        return self.board


class SkipVisitor(BaseVisitor[bool]):
    """Passes over a game, and gives True."""

    def begin_game(self) -> SkipType:
        return SKIP

    def result(self) -> bool:
        return True
