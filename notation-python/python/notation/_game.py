"""A game and its tags."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._headers import ROSTER, SETUP_TAGS, Headers
from ._nodes import GameNode
from ._objects import Board, Tree
from ._problems import NotationError
from ._time_control import TimeControl

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._builders import GameBuilder
    from ._options import Layout


class _GameHeaders(Headers):
    """The tags of a game, which its tree holds."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def _get(self, name: str) -> str | None:
        game = self._game
        return None if game._deleted and name.lower() in game._deleted else game._tree.tag(name)

    def _set(self, name: str, value: str | None) -> None:
        self._game._set_tag(name, value)

    def _pairs(self) -> list[tuple[str, str]]:
        pairs, deleted = self._game._tree.tags(), self._game._deleted
        return [pair for pair in pairs if pair[0].lower() not in deleted] if deleted else pairs

    def clear(self) -> None:
        """Removes every tag but Variant, FEN and SetUp, on which the moves depend."""
        for name in self:
            if name.lower() not in SETUP_TAGS:
                del self[name]


class Game(GameNode):
    """A game: its tags, and the start of its tree of moves. It prints as PGN.

    Its tags, its nodes and their notes are each made when they are first asked for.

    >>> game = notation.Game({"White": "Ash, Mira"})
    >>> node = game.add_line(map(notation.Move.from_uci, ["e2e4", "c7c5"]), comment="the Sicilian")
    >>> game.to_pgn(headers=False)
    '1. e4 c5 {the Sicilian} *'
    """

    # The tags of the Seven Tag Roster that were deleted, in lower case. The tree gives a placeholder for each.
    _deleted: frozenset[str] = frozenset()

    def __init__(self, headers: Mapping[str, str] | Iterable[tuple[str, str]] | None = None) -> None:
        self._tree = Tree()
        if headers is not None:
            self._deleted = frozenset(map(str.lower, ROSTER))
            self.headers.update(headers)

    @classmethod
    def without_tag_roster(cls) -> Self:
        """A game with no tags at all."""
        return cls(headers={})

    @classmethod
    def from_board(cls, board: Board) -> Self:
        """A game with the moves that were played on a board, and its result if it is over."""
        game = cls()
        game._tree = Tree.from_board(board)
        return game

    @classmethod
    def builder(cls) -> GameBuilder[Self]:
        """A visitor that builds a game of this class, for `pgn.read_game`."""
        from ._builders import GameBuilder

        return GameBuilder(Game=cls)

    @property
    def headers(self) -> Headers:
        """The tags. Assigning a mapping replaces all but Variant, FEN and SetUp, which stay unless it has others.

        A game that was read has the Seven Tag Roster, with `?` for what is unknown.

        >>> headers = notation.parse('[WhiteElo "1850"] 1. e4 1-0').headers
        >>> headers["White"], headers["Result"], headers.get("whiteelo"), headers.get("BlackElo")
        ('?', '1-0', '1850', None)
        """
        return _GameHeaders(self)

    @headers.setter
    def headers(self, headers: Mapping[str, str]) -> None:
        new = dict(headers)
        self.headers.update(new)  # If a tag is refused, none has been removed.
        self.headers.clear()
        self.headers.update(new)

    @functools.cached_property
    def errors(self) -> list[Exception]:
        """What broke a game that `pgn.read_game` gave. `games` and `parse` give no broken game."""
        return []

    def time_control(self) -> TimeControl | None:
        """The TimeControl tag, or None if it is unknown."""
        text = self.headers.get("TimeControl", "")
        return None if text in ("", "?") else TimeControl.from_pgn(text)

    def set_time_control(self, time_control: TimeControl | None) -> None:
        """Sets the TimeControl tag, which for None is `?`."""
        self.headers["TimeControl"] = "?" if time_control is None else time_control.pgn()

    def setup(self, board: Board | str) -> None:
        """Starts the game from a board's position or a FEN, and sets the tags that say so."""
        if isinstance(board, str):
            board = Board(board)
            board.chess960 = board.has_chess960_castling_rights()
        self._tree.setup(board)
        self._update_moves()

    def _set_tag(self, name: str, value: str | None) -> None:
        self._tree.set_tag(name, value)
        if name.title() in ROSTER:
            self._deleted = self._deleted | {name.lower()} if value is None else self._deleted - {name.lower()}
        if name.lower() in SETUP_TAGS:
            self._update_moves()

    def _update_moves(self) -> None:
        """From another start, the same SAN may be a move from another square."""
        pending: list[GameNode] = [self]
        while pending:
            node = pending.pop()
            if node._known:
                moves = self._tree.later_moves(node._place)[:1] + self._tree.other_moves(node._place)
                for child, move in zip(node._known, moves, strict=False):
                    child._move = move
                pending += node._known

    def to_pgn(self, *, headers: bool = True, **layout: Unpack[Layout]) -> str:
        """The game as PGN, with no line break at its end. By default it is in export format.

        >>> notation.parse("1. e4 {best} (1. d4) e5 *").to_pgn(headers=False, strip=["comments"], compact=True)
        '1.e4 (1.d4) e5 *'
        """
        text = self._tree.to_pgn(layout)
        return text if headers else text.partition("\n\n")[2]

    def __reduce__(self) -> tuple[Any, ...]:
        state = {name: value for name, value in vars(self).items() if name not in ("_tree", "_known", "_has_all")}
        return game_of, (self._tree, type(self)), state

    def __copy__(self) -> Game:
        game = game_of(Tree(*self._tree.__reduce__()[1]), type(self))
        vars(game).update(self.__reduce__()[2])
        return game

    def __str__(self) -> str:
        """Export format, without the tags that were deleted from the roster."""
        text = self._tree.to_pgn({})
        if not self._deleted:
            return text
        tags, _, moves = text.partition("\n\n")
        kept = [line for line in tags.split("\n") if line[1:].partition(" ")[0].lower() not in self._deleted]
        return "\n".join([*kept, "", moves]).lstrip("\n")

    def __repr__(self) -> str:
        return "<Game {White} - {Black}, {Date}, {Result}>".format_map(dict(self._tree.tags()))

    def _repr_svg_(self) -> str | None:
        """The last position, which tells more of a game than the first."""
        try:
            return GameNode._repr_svg_(self.end())
        except NotationError:
            return None


def game_of(tree: Tree, kind: type[Game] = Game) -> Game:
    game = object.__new__(kind)
    game._tree = tree
    return game
