"""Reading games as objects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _objects
from ._game import Game, game_of
from ._problems import NotationError, Problem, QueryError

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._options import Options
    from ._sources import Source


class Games(Iterator[Game]):
    """The games of a source, in order. Dropping or closing it stops the reading."""

    def __init__(self, trees: _objects.Trees) -> None:
        self._trees = trees
        self._batch: list[_objects.Tree] = []

    @property
    def problems(self) -> list[Problem]:
        """What was wrong with the input so far, such as the games that were left out."""
        return self._trees.problems

    def __next__(self) -> Game:
        while not self._batch:
            batch = self._trees.next_batch()
            if batch is None:
                raise StopIteration
            self._batch = batch[::-1]
        return game_of(self._batch.pop())

    def close(self) -> None:
        """Stops the reading."""
        self._batch = []
        self._trees.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def games(source: Source, *, validate: bool = True, **options: Unpack[Options]) -> Games:
    """The games of a source, one at a time. The source and the options are those of `read`.

    The moves are played as the games are read, so that a broken game is left out with a warning. With
    `validate=False` no move is read until it is asked for, and a broken game raises only then.

    >>> for game in notation.games(b'[White "Ash"] 1. e4 e5 1-0', where="plies >= 2"):
    ...     print(game.headers["White"], game.mainline_moves())
    Ash 1. e4 e5
    """
    if options.get("mover_evals"):
        raise QueryError("mover_evals is for tables: a node gives [%eval] as it is written")
    return Games(_objects.Trees(source, validate, options))


def parse(text: str, *, pieces: str | None = None) -> Game:
    """The one game in a text of PGN, or the position of a line of FEN or EPD as a game with no moves.

    It raises `NotationError` if the game is broken, or the text has none or several.

    >>> notation.parse("1. Sf3 d5", pieces="de").end()
    <ChildNode 1... d5>
    """
    found = _objects.read_text(text, True, pieces)
    for game in found:
        if isinstance(game, Problem):
            raise NotationError(str(game), game)
        if len(found) == 1:
            return game_of(game)
    raise NotationError(f"the text holds {len(found)} games; `games` reads any number")
