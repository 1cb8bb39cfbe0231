"""A game and its tags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ._nodes import GameNode
from ._objects import Board, Tree
from ._problems import NotationError

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Layout

_Exported_co = TypeVar("_Exported_co", covariant=True)

# In the order in which they can be set: a FEN is read by its variant's rules.
_SETUP_TAGS = ("variant", "fen", "setup")


class _Exporter(Protocol[_Exported_co]):
    def export(self, game: Game) -> _Exported_co: ...


class Headers(MutableMapping[str, str]):
    """A game's tags, to read and change. Letter case in a name is ignored.

    The Seven Tag Roster comes first and is always there, with `?` for what is unknown.

    >>> headers = notation.parse('[WhiteElo "1850"] 1. e4 1-0').headers
    >>> headers["White"], headers["Result"], headers.get("whiteelo"), headers.get("BlackElo")
    ('?', '1-0', '1850', None)
    """

    def __init__(self, game: Game) -> None:
        self._game = game

    def __getitem__(self, name: str) -> str:
        value = self._game._tree.tag(name) if isinstance(name, str) else None
        if value is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: str) -> None:
        self._game._set_tag(name, str(value))

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._game._set_tag(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self._game._tree.tags())

    def copy(self) -> dict[str, str]:
        """The tags as a dict of their own. This is quicker than `dict(headers)`."""
        return dict(self._game._tree.tags())

    def clear(self) -> None:
        """Removes every tag but Variant, FEN and SetUp, on which the moves depend."""
        for name in self:
            if name.lower() not in _SETUP_TAGS:
                del self[name]

    def update(self, other: Any = (), /, **more: str) -> None:
        """Sets several tags, Variant first."""
        for name, value in sorted(dict(other, **more).items(), key=lambda tag: tag[0].lower() != _SETUP_TAGS[0]):
            self[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def __repr__(self) -> str:
        return f"Headers({self.copy()})"


class Game(GameNode):
    """A game: its tags, and the start of its tree of moves. It prints as PGN.

    Its tags, its nodes and their notes are each made when they are first asked for.

    >>> game = notation.Game({"White": "Ash, Mira"})
    >>> node = game.add_line(map(notation.Move.from_uci, ["e2e4", "c7c5"]), comment="the Sicilian")
    >>> game.to_pgn(headers=False)
    '1. e4 c5 {the Sicilian} *'
    """

    def __init__(self, headers: Mapping[str, str] | Iterable[tuple[str, str]] = ()) -> None:
        self._tree = Tree()
        self.headers.update(headers)

    @staticmethod
    def from_board(board: Board) -> Game:
        """A game with the moves that were played on a board, and its result if it is over."""
        return game_of(Tree.from_board(board))

    @property
    def headers(self) -> Headers:
        """The tags. Assigning a mapping replaces all but Variant, FEN and SetUp, which stay unless it has others."""
        return Headers(self)

    @headers.setter
    def headers(self, headers: Mapping[str, str]) -> None:
        new = dict(headers)
        self.headers.update(new)  # If a tag is refused, none has been removed.
        self.headers.clear()
        self.headers.update(new)

    @property
    def errors(self) -> list[Exception]:
        """Always empty: where python-chess gives a broken game with its errors, it is left out or raises here."""
        return []

    def setup(self, board: Board | str) -> None:
        """Starts the game from a board's position or a FEN, and sets the tags that say so."""
        self._tree.setup(Board(board) if isinstance(board, str) else board)
        self._update_moves()

    def _set_tag(self, name: str, value: str | None) -> None:
        self._tree.set_tag(name, value)
        if name.lower() in _SETUP_TAGS:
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
        """The game as PGN, with no line break at its end. By default it is in export format, as `str` gives it.

        >>> notation.parse("1. e4 {best} (1. d4) e5 *").to_pgn(headers=False, strip=["comments"], compact=True)
        '1.e4 (1.d4) e5 *'
        """
        text = self._tree.to_pgn(layout)
        return text if headers else text.partition("\n\n")[2]

    def accept(self, exporter: _Exporter[_Exported_co]) -> _Exported_co:
        """Writes the game with a `pgn.StringExporter` or a `pgn.FileExporter`."""
        return exporter.export(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return game_of, (self._tree,)

    def __copy__(self) -> Game:
        return game_of(Tree(*self._tree.__reduce__()[1]))

    def __str__(self) -> str:
        return self._tree.to_pgn({})

    def __repr__(self) -> str:
        return "<Game {White} - {Black}, {Date}, {Result}>".format_map(self.headers)

    def _repr_svg_(self) -> str | None:
        """The last position, which tells more of a game than the first."""
        try:
            return GameNode._repr_svg_(self.end())
        except NotationError:
            return None


def game_of(tree: Tree) -> Game:
    game = object.__new__(Game)
    game._tree = tree
    return game
