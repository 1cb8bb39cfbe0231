"""The nodes of a game. The tree is in Rust; a node is a place in it, made when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from ._objects import Board, Move, Tree
from ._problems import NotationError
from ._values import Arrow, Cp, Mate, PovScore
from ._views import SavedList, SavedSet

if TYPE_CHECKING:
    from ._game import Game
    from ._objects import _AnyMove, _Place

_T = TypeVar("_T")

START: _Place = ((), 0)

# No tree has this place, so whatever is asked of a removed node raises.
_REMOVED: _Place = (((0, 0),), 2**31)


class _AnyScore(Protocol):
    """Ours, or one from an engine that python-chess runs."""

    def white(self) -> Any: ...


def _millis(seconds: float | None) -> int | None:
    if seconds is not None and not 0 <= seconds < 1e15:
        raise ValueError(f"a time is a number of seconds from 0, not {seconds}")
    return None if seconds is None else round(seconds * 1000)


def _as_list(comments: str | Iterable[str]) -> list[str]:
    return ([comments] if comments else []) if isinstance(comments, str) else list(comments)


def _as_nags(numbers: Iterable[int]) -> list[int]:
    nags = sorted(set(numbers))
    if not all(nag in range(256) for nag in nags):
        raise ValueError(f"a NAG is a number from 0 to 255, which does not hold for {nags}")
    return nags


class Mainline(list[_T]):
    """The nodes or moves of a line, as a list that prints as numbered SAN."""

    _start: GameNode

    def __str__(self) -> str:
        return self._start.board().variation_san(cast("Move", getattr(item, "move", item)) for item in self)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class GameNode:
    """The start of a game, which is the `Game` itself, or a move in it.

    >>> game = notation.parse("1. e4 {[%clk 0:03:00]} e5 (1... c5! {sharper}) *")
    >>> node = game.next()
    >>> node.clock(), [child.san() for child in node.variations], node.variations[1].comments
    (180.0, ['e5', 'c5'], ['sharper'])
    """

    _tree: Tree
    _place: _Place = START
    # The children that have been made: none yet, that of this line, or with `_has_all` those of the variations too.
    _known: list[ChildNode] | None = None
    _has_all = False

    @property
    def parent(self) -> GameNode | None:
        """The node before this one; None for the game."""
        return None

    @property
    def move(self) -> Move | None:
        """The move that leads here; None for the game."""
        return None

    # Walking the tree.

    def _line(self) -> list[ChildNode]:
        if self._known is not None:
            return self._known
        last, (branches, ply) = self, self._place
        for move in self._tree.later_moves(self._place):
            ply += 1
            child = ChildNode(last, move, (branches, ply))
            last._known, last = [child], child
        last._known = []
        return self._line()

    def _children(self) -> list[ChildNode]:
        children = self._line()
        if not self._has_all:
            for move in self._tree.other_moves(self._place):
                children.append(ChildNode(self, move, self._place_of_child(len(children))))
            self._has_all = True
        return children

    def _place_of_child(self, index: int) -> _Place:
        branches, ply = self._place
        return _REMOVED if self._place is _REMOVED else ((*branches, (ply, index)) if index else branches, ply + 1)

    def _update_places(self) -> None:
        pending = [self]
        while pending:
            node = pending.pop()
            for index, child in enumerate(node._known or ()):
                child._place = node._place_of_child(index)
                pending.append(child)

    @property
    def variations(self) -> list[ChildNode]:
        """The nodes that may follow, that of the main line first. Removing or reordering them changes the game."""
        return SavedList(self._children, self._set_variations)

    @variations.setter
    def variations(self, nodes: Iterable[ChildNode]) -> None:
        self._set_variations(list(nodes))

    def next(self) -> ChildNode | None:
        """The node that follows in this line, or None."""
        line = self._line()
        return line[0] if line else None

    def mainline(self) -> list[ChildNode]:
        """The nodes that follow in this line."""
        nodes, node = Mainline["ChildNode"](), self
        nodes._start = self
        while line := node._known or node._line():
            node = line[0]
            nodes.append(node)
        return nodes

    def mainline_moves(self) -> list[Move]:
        """The moves that follow in this line. This makes no nodes, and is the quickest way through a game."""
        moves = Mainline(self._tree.later_moves(self._place))
        moves._start = self
        return moves

    def end(self) -> GameNode:
        """The last node of this line."""
        nodes = self.mainline()
        return nodes[-1] if nodes else self

    def game(self) -> Game:
        """The game that this node is in."""
        node = self
        while isinstance(node, ChildNode):
            node = node._parent
        return cast("Game", node)

    def root(self) -> Game:
        """The same as `game`."""
        return self.game()

    def variation(self, move: int | _AnyMove | GameNode) -> ChildNode:
        """The child with this index or move. It raises `KeyError` if there is none."""
        children = self._children()
        for index, child in enumerate(children):
            if move in (index, index - len(children)) if isinstance(move, int) else move in (child, child.move):
                return child
        raise KeyError(move)

    def has_variation(self, move: int | _AnyMove | GameNode) -> bool:
        """Whether there is a child with this index or move."""
        try:
            self.variation(move)
        except KeyError:
            return False
        return True

    def is_end(self) -> bool:
        """Whether no move follows."""
        return not self._line()

    def is_mainline(self) -> bool:
        """Whether it is in the game's main line."""
        return not self._place[0]

    def is_main_variation(self) -> bool:
        """Whether it is the first of its parent's children."""
        return self.parent is None or self.parent.next() is self

    def starts_variation(self) -> bool:
        """Whether it is the first move of a variation."""
        return not self.is_main_variation()

    # The position.

    def board(self) -> Board:
        """A new board with the position here, and the moves that led to it."""
        return self._tree.board(self._place)

    def ply(self) -> int:
        """The plies since White's first move, by the move number."""
        return self._tree.board(START).ply() + self._place[1]

    def turn(self) -> bool:
        """The side to move here."""
        return self.ply() % 2 == 0

    # Notes.

    @property
    def comments(self) -> list[str]:
        """The comments after the move, or before the first move, with their commands. It can be changed in place."""
        return SavedList(lambda: self._tree.comments(self._place), partial(setattr, self, "comments"))

    @comments.setter
    def comments(self, comments: Iterable[str]) -> None:
        self._tree.set_comments(self._place, _as_list(comments))

    @property
    def comment(self) -> str:
        """The comments as one text."""
        return " ".join(self._tree.comments(self._place))

    @comment.setter
    def comment(self, comment: str) -> None:
        self.comments = _as_list(comment)

    @property
    def nags(self) -> set[int]:
        """The numbers of the move's glyphs: 1 for `!`, 2 for `?`. It can be changed in place."""
        return SavedSet(lambda: self._tree.nags(self._place), partial(setattr, self, "nags"))

    @nags.setter
    def nags(self, nags: Iterable[int]) -> None:
        self._tree.set_nags(self._place, _as_nags(nags))

    def clock(self) -> float | None:
        """The seconds left to the mover after the move."""
        return self._tree.clock(self._place)

    def set_clock(self, seconds: float | None) -> None:
        """Sets `[%clk]`, or with None removes it."""
        self._tree.set_clock(self._place, _millis(seconds))

    def emt(self) -> float | None:
        """The seconds that the move took, if its comment says so."""
        return self._tree.emt(self._place)

    def set_emt(self, seconds: float | None) -> None:
        """Sets `[%emt]`, or with None removes it."""
        self._tree.set_emt(self._place, _millis(seconds))

    def eval(self) -> PovScore | None:
        """The evaluation after the move."""
        found = self._tree.eval(self._place)
        if found is None:
            return None
        (is_mate, white, _), turn = found
        relative = white if turn else -white
        return PovScore(Mate(relative) if is_mate else Cp(relative), turn)

    def eval_depth(self) -> int | None:
        """The depth of the search that gave the evaluation."""
        found = self._tree.eval(self._place)
        return None if found is None else found[0][2]

    def set_eval(self, score: _AnyScore | None, depth: int | None = None) -> None:
        """Sets `[%eval]` from a `PovScore`, ours or python-chess's, or with None removes it."""
        if score is None:
            return self._tree.set_eval(self._place, None)
        white = score.white()
        self._tree.set_eval(self._place, (white.is_mate(), white.mate() if white.is_mate() else white.score(), depth))

    def arrows(self) -> list[Arrow]:
        """The arrows of `[%cal]`, and then the marked squares of `[%csl]`."""
        return [Arrow(*arrow) for arrow in self._tree.arrows(self._place)]

    def set_arrows(self, arrows: Iterable[Arrow | tuple[int, int]]) -> None:
        """Replaces the arrows and marked squares."""
        self._tree.set_arrows(self._place, arrows)

    # Changing the moves.

    def add_variation(
        self,
        move: _AnyMove,
        *,
        comment: str | Iterable[str] = "",
        starting_comment: str | Iterable[str] = "",
        nags: Iterable[int] = (),
    ) -> ChildNode:
        """Adds a legal move after the others, and gives its node. If the move is there already, that node is used.

        >>> game = notation.Game()
        >>> node = game.add_variation(notation.Move.from_uci("e2e4"), comment="best", nags=[1])
        >>> game.to_pgn(headers=False)
        '1. e4 $1 {best} *'
        """
        children, nags = self._children(), _as_nags(nags)
        index, added = self._tree.add_move(self._place, move)
        if index == len(children):
            children.append(ChildNode(self, added, self._place_of_child(index)))
        children[index]._add_notes(comment, starting_comment, nags)
        return children[index]

    def add_main_variation(
        self, move: _AnyMove, *, comment: str | Iterable[str] = "", nags: Iterable[int] = ()
    ) -> ChildNode:
        """Adds a legal move before the others, and gives its node."""
        child = self.add_variation(move, comment=comment, nags=nags)
        self.promote_to_main(child)
        return child

    def add_line(
        self,
        moves: Iterable[_AnyMove],
        *,
        comment: str | Iterable[str] = "",
        starting_comment: str | Iterable[str] = "",
        nags: Iterable[int] = (),
    ) -> GameNode:
        """Adds moves that follow one another, or none if one is illegal, and gives the last node.

        The first move gets `starting_comment`, and the last `comment` and `nags`.
        """
        node, moves, nags = self, list(moves), _as_nags(nags)
        self.board().variation_san(moves)
        for move in moves:
            node = node.add_variation(move, starting_comment=starting_comment if node is self else "")
        node._add_notes(comment, "", nags)
        return node

    def _add_notes(self, after: str | Iterable[str], before: str | Iterable[str], nags: Iterable[int]) -> None:
        if after:
            self.comments += _as_list(after)
        if before:
            self._tree.set_starting_comments(self._place, self._tree.starting_comments(self._place) + _as_list(before))
        if added := set(nags):
            self.nags |= added

    def remove_variation(self, move: int | _AnyMove | GameNode) -> None:
        """Removes a child, with all that follows from it."""
        child = self.variation(move)
        self._tree.remove(child._place)
        self._children().remove(child)
        child._place = _REMOVED
        child._update_places()
        self._update_places()

    def promote(self, move: int | _AnyMove | GameNode) -> None:
        """Moves a child up one place."""
        child, children = self.variation(move), self._children()
        if index := children.index(child):
            self._tree.promote(child._place)
            children[index - 1 : index + 1] = child, children[index - 1]
            self._update_places()

    def demote(self, move: int | _AnyMove | GameNode) -> None:
        """Moves a child down one place."""
        below = self._children().index(self.variation(move)) + 1
        if below < len(self._children()):
            self.promote(below)

    def promote_to_main(self, move: int | _AnyMove | GameNode) -> None:
        """Makes a child the first."""
        self._move_up(self.variation(move), 0)

    def _move_up(self, child: ChildNode, index: int) -> None:
        for _ in range(self._children().index(child) - index):
            self.promote(child)

    def _set_variations(self, nodes: list[ChildNode]) -> None:
        children = self._children()
        if len(set(nodes)) < len(nodes) or not set(nodes) <= set(children):
            raise ValueError("variations can only be removed or reordered; add_variation adds one")
        for child in [child for child in reversed(children) if child not in nodes]:
            self.remove_variation(child)
        for index, child in enumerate(nodes):
            self._move_up(child, index)

    def _repr_svg_(self) -> str | None:
        try:
            return self.board().to_svg(arrows=self.arrows())
        except NotationError:
            return None


class ChildNode(GameNode):
    """A move of a game, with its notes. Get one from `mainline`, `next`, `variations` or `add_variation`."""

    def __init__(self, parent: GameNode, move: Move, place: _Place) -> None:
        self._tree, self._parent, self._move, self._place = parent._tree, parent, move, place

    @property
    def parent(self) -> GameNode:
        """The node before this one."""
        return self._parent

    @property
    def move(self) -> Move:
        """The move that leads here."""
        return self._move

    def san(self) -> str:
        """The move in SAN."""
        return self._tree.san(self._place)

    def uci(self) -> str:
        """The move in UCI."""
        return self._move.uci()

    @property
    def starting_comments(self) -> list[str]:
        """The comments before the move, as at the start of a variation. It can be changed in place."""
        return SavedList(lambda: self._tree.starting_comments(self._place), partial(setattr, self, "starting_comments"))

    @starting_comments.setter
    def starting_comments(self, comments: Iterable[str]) -> None:
        self._tree.set_starting_comments(self._place, _as_list(comments))

    @property
    def starting_comment(self) -> str:
        """The same as one text."""
        return " ".join(self._tree.starting_comments(self._place))

    @starting_comment.setter
    def starting_comment(self, comment: str) -> None:
        self.starting_comments = _as_list(comment)

    def __reduce__(self) -> tuple[Any, ...]:
        self._tree.san(self._place)  # A removed node raises now, and not when it is loaded.
        return _node_at, (self.game(), self._place)

    def __str__(self) -> str:
        return self._parent.board().variation_san([self._move])

    def __repr__(self) -> str:
        return f"<ChildNode {self.uci()}, removed>" if self._place is _REMOVED else f"<ChildNode {self}>"


def _node_at(node: GameNode, place: _Place) -> GameNode:
    choices = dict(place[0])
    for ply in range(place[1]):
        node = node.variation(choices.get(ply, 0))
    return node
