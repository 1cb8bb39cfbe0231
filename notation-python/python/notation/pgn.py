"""What scripts use of `chess.pgn`, so that they run after `import notation as chess`.

New code is shorter and quicker with `notation.games`, which also opens and decompresses the file.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import IO, Any, Final, TypeVar, overload

from ._builders import BoardBuilder, GameBuilder, HeadersBuilder, SkipVisitor
from ._game import Game, game_of
from ._handles import next_game_text
from ._headers import ROSTER, Headers, headers_of
from ._nodes import ChildNode, GameNode, Mainline
from ._objects import Tree, read_one
from ._problems import NotationError, NotationWarning, Problem
from ._time_control import TimeControl, TimeControlPart
from ._values import AmbiguousMoveError, Arrow, IllegalMoveError
from ._visitors import SKIP, BaseVisitor, FileExporter, SkipType, StringExporter, visit_headers, visit_moves

__all__ = [  # noqa: RUF022
    "Arrow", "BaseVisitor", "BoardBuilder", "ChildNode", "FileExporter", "Game", "GameBuilder", "GameNode", "Headers",
    "HeadersBuilder", "Mainline", "SKIP", "SkipType", "SkipVisitor", "StringExporter", "TAG_ROSTER", "TimeControl",
    "TimeControlPart", "read_game", "read_headers", "skip_game",
    "NAG_NULL", "NAG_GOOD_MOVE", "NAG_MISTAKE", "NAG_BRILLIANT_MOVE", "NAG_BLUNDER", "NAG_SPECULATIVE_MOVE",
    "NAG_DUBIOUS_MOVE", "NAG_FORCED_MOVE", "NAG_SINGULAR_MOVE", "NAG_WORST_MOVE", "NAG_DRAWISH_POSITION",
    "NAG_QUIET_POSITION", "NAG_ACTIVE_POSITION", "NAG_UNCLEAR_POSITION", "NAG_WHITE_SLIGHT_ADVANTAGE",
    "NAG_BLACK_SLIGHT_ADVANTAGE", "NAG_WHITE_MODERATE_ADVANTAGE", "NAG_BLACK_MODERATE_ADVANTAGE",
    "NAG_WHITE_DECISIVE_ADVANTAGE", "NAG_BLACK_DECISIVE_ADVANTAGE", "NAG_WHITE_ZUGZWANG", "NAG_BLACK_ZUGZWANG",
    "NAG_WHITE_MODERATE_COUNTERPLAY", "NAG_BLACK_MODERATE_COUNTERPLAY", "NAG_WHITE_DECISIVE_COUNTERPLAY",
    "NAG_BLACK_DECISIVE_COUNTERPLAY", "NAG_WHITE_MODERATE_TIME_PRESSURE", "NAG_BLACK_MODERATE_TIME_PRESSURE",
    "NAG_WHITE_SEVERE_TIME_PRESSURE", "NAG_BLACK_SEVERE_TIME_PRESSURE", "NAG_NOVELTY",
]  # fmt: skip

_Result = TypeVar("_Result")

TAG_ROSTER: Final = list(ROSTER)

NAG_NULL = 0
NAG_GOOD_MOVE, NAG_MISTAKE, NAG_BRILLIANT_MOVE, NAG_BLUNDER, NAG_SPECULATIVE_MOVE, NAG_DUBIOUS_MOVE = range(1, 7)
NAG_FORCED_MOVE, NAG_SINGULAR_MOVE, NAG_WORST_MOVE = range(7, 10)
NAG_DRAWISH_POSITION, NAG_QUIET_POSITION, NAG_ACTIVE_POSITION, NAG_UNCLEAR_POSITION = range(10, 14)
NAG_WHITE_SLIGHT_ADVANTAGE, NAG_BLACK_SLIGHT_ADVANTAGE = 14, 15
NAG_WHITE_MODERATE_ADVANTAGE, NAG_BLACK_MODERATE_ADVANTAGE = 16, 17
NAG_WHITE_DECISIVE_ADVANTAGE, NAG_BLACK_DECISIVE_ADVANTAGE = 18, 19
NAG_WHITE_ZUGZWANG, NAG_BLACK_ZUGZWANG = 22, 23
NAG_WHITE_MODERATE_COUNTERPLAY, NAG_BLACK_MODERATE_COUNTERPLAY = 132, 133
NAG_WHITE_DECISIVE_COUNTERPLAY, NAG_BLACK_DECISIVE_COUNTERPLAY = 134, 135
NAG_WHITE_MODERATE_TIME_PRESSURE, NAG_BLACK_MODERATE_TIME_PRESSURE = 136, 137
NAG_WHITE_SEVERE_TIME_PRESSURE, NAG_BLACK_SEVERE_TIME_PRESSURE = 138, 139
NAG_NOVELTY = 146

_ERRORS = {"illegal-move": IllegalMoveError, "ambiguous-move": AmbiguousMoveError}


def _warn(opening: str, problem: Problem) -> None:
    players = f" ({problem.players})" if problem.players else ""
    warnings.warn(f"{opening}{players}: {problem.message}", NotationWarning, stacklevel=4)


def _next_tree(handle: IO[str], *, validate: bool) -> tuple[str, Tree, Problem | None] | None:
    while text := next_game_text(handle):
        tree, error, around = read_one(text, validate)
        for problem in around:
            _warn("part of the file is left out", problem)
        if tree is not None:
            return text, tree, error
    return None


def _game(tree: Tree, error: Problem | None) -> Game:
    game = game_of(tree)
    if error is not None:
        _warn("a game is broken, and has its main line up to the error", error)
        game.errors.append(_ERRORS.get(error.code, NotationError)(error.message, error))
    return game


@overload
def read_game(handle: IO[str], *, Visitor: None = None) -> Game | None: ...
@overload
def read_game(handle: IO[str], *, Visitor: Callable[[], BaseVisitor[_Result]]) -> _Result | None: ...
def read_game(handle: IO[str], *, Visitor: Callable[[], BaseVisitor[Any]] | None = None) -> Any:
    """The next game of a file that is open as text, or None at its end. With `Visitor`, that visitor's result.

    A broken game comes with a warning and `errors`. It has its main line up to the error, and then a comment with all
    its moves as they were written.

    >>> import io
    >>> notation.pgn.read_game(io.StringIO("1. e4 e5 *")).end().san()
    'e5'
    """
    if (found := _next_tree(handle, validate=Visitor is None)) is None:
        return None
    text, tree, error = found
    if Visitor is None:
        return _game(tree, error)
    visitor = Visitor()
    if visit_headers(visitor, dict(tree.written_tags())):
        played, error, _ = read_one(text, True)
        game = _game(played or tree, error)
        try:
            game.board()
        except NotationError as no_board:
            game.errors[:] = [no_board]
        else:
            visit_moves(visitor, game, is_reading=True)
        for exception in game.errors:
            visitor.handle_error(exception)
        visitor.visit_result(game.headers["Result"])
    visitor.end_game()
    return visitor.result()


def read_headers(handle: IO[str]) -> Headers | None:
    """The tags that the next game has, or None at the end of the file. No move is read."""
    found = _next_tree(handle, validate=False)
    return None if found is None else headers_of(found[1].written_tags())


def skip_game(handle: IO[str]) -> bool:
    """Passes over a game, and says whether there was one."""
    return _next_tree(handle, validate=False) is not None
