"""The nodes of a game. The tree is in Rust; a node is a place in it, made when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from ._objects import Board, Move, Tree
from ._problems import NotationError
from ._values import Arrow, Cp, Mate, PovScore
from ._views import SavedList, SavedSet
from ._visitors import BaseVisitor, StringExporter, visit_game, visit_line

if TYPE_CHECKING:
    from ._game import Game
    from ._objects import _AnyMove, _Place

_T = TypeVar("_T")
_Result = TypeVar("_Result")

START: _Place = ((), 0)

# No tree has this place, so whatever is asked of a removed node raises.
_REMOVED: _Place = (((0, 0),), 2**31)


class _AnyScore(Protocol):
    """Ours, or one from an engine that python-chess runs."""

    def white(self) -> Any: ...


def _millis(seconds: float | None) -> int | None:
    if seconds is not None and not seconds < 1e15:
        raise ValueError(f"a time is a number of seconds, not {seconds}")
    return None if seconds is None else round(max(seconds, 0) * 1000)


def _as_list(comments: str | Iterable[str]) -> list[str]:
    return ([comments] if comments else []) if isinstance(comments, str) else list(comments)


def _as_nags(numbers: Iterable[int]) -> list[int]:
    nags = sorted(set(numbers))
    if not all(nag in range(256) for nag in nags):
        raise ValueError(f"a NAG is a number from 0 to 255, which does not hold for {nags}")
    return nags


class Mainline(list[_T]):
    """The nodes or moves of a line, as a list that prints as numbered SAN with the line's notes."""

    _start: GameNode

    def accept(self, visitor: BaseVisitor[_Result]) -> _Result:
        """Shows a visitor the line without its variations, and gives the visitor's result."""
        visit_line(visitor, self._start.board(), self._start._line()[:1], has_variations=False)
        return visitor.result()

    def __str__(self) -> str:
        return self.accept(StringExporter(columns=None))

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
    # The children that have been made so far. The variations are among them once `_has_all` is set.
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
            child = _child(last, move, (branches, ply))
            last._known, last = [child], child
        last._known = []
        return self._line()

    def _children(self) -> list[ChildNode]:
        children = self._line()
        if not self._has_all:
            for move in self._tree.other_moves(self._place):
                children.append(_child(self, move, self._place_of_child(len(children))))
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

    def mainline(self) -> Mainline[ChildNode]:
        """The nodes that follow in this line."""
        nodes, node = Mainline["ChildNode"](), self
        nodes._start = self
        while line := node._known or node._line():
            node = line[0]
            nodes.append(node)
        return nodes

    def mainline_moves(self) -> Mainline[Move]:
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
        """The child with this index or move. If there is none, it raises `IndexError` or `KeyError`."""
        if isinstance(move, int):
            return self._children()[move]
        for child in self._children():
            if move in (child, child.move):
                return child
        raise KeyError(move)

    def has_variation(self, move: int | _AnyMove | GameNode) -> bool:
        """Whether there is a child with this index or move."""
        try:
            self.variation(move)
        except LookupError:
            return False
        return True

    def __getitem__(self, move: int | _AnyMove | GameNode) -> ChildNode:
        return self.variation(move)

    def __contains__(self, move: int | _AnyMove | GameNode) -> bool:
        return self.has_variation(move)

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
        return self._tree.first_ply() + self._place[1]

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
        """The marked squares of `[%csl]`, and then the arrows of `[%cal]`."""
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
        """Adds a legal move after the others, and gives its node. It is added even if it is there already.

        >>> game = notation.Game()
        >>> node = game.add_variation(notation.Move.from_uci("e2e4"), comment="best", nags=[1])
        >>> game.to_pgn(headers=False)
        '1. e4 $1 {best} *'
        """
        return ChildNode(self, move, comment=comment, starting_comment=starting_comment, nags=nags)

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
        """Adds a new line after the others, or nothing if one of its moves is illegal, and gives its last node.

        The first move gets `starting_comment`, and the last `comment` and `nags`.
        """
        last, nags = self, _as_nags(nags)
        self._children()
        for move in self._tree.add_line(self._place, list(moves)):
            child = object.__new__(ChildNode)
            last._adopt(child, move)
            child._add_notes("", starting_comment if last is self else "", ())
            last = child
        last._add_notes(comment, "", nags)
        return last

    def _adopt(self, child: ChildNode, move: Move) -> None:
        """Gives a node to a move that has just been added to the tree. The other children must be known already."""
        children = self._children()
        child._tree, child._parent, child._move = self._tree, self, move
        child._place, child._known, child._has_all = self._place_of_child(len(children)), [], True
        children.append(child)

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

    def accept(self, visitor: BaseVisitor[_Result]) -> _Result:
        """Shows a visitor the game, or this move and all that follows from it, and gives the visitor's result."""
        if not isinstance(self, ChildNode):
            return visit_game(visitor, dict(self.game().headers), self)
        visit_line(visitor, self._parent.board(), [self])
        return visitor.result()

    def accept_subgame(self, visitor: BaseVisitor[_Result]) -> _Result:
        """Shows a visitor a game that starts from the position here, and gives the visitor's result."""
        start, tags = self.board().copy(stack=False), dict(self.game().headers)
        for name in "Variant", "FEN", "SetUp":
            tags.pop(name, None)
        tags |= {name: value for name, value in Tree.from_board(start).written_tags() if name != "Result"}
        return visit_game(visitor, tags, self, has_own_notes=False)

    def _repr_svg_(self) -> str | None:
        try:
            return self.board().to_svg(arrows=self.arrows())
        except NotationError:
            return None


class ChildNode(GameNode):
    """A move of a game, with its notes. Get one from `mainline`, `next`, `variations` or `add_variation`."""

    _parent: GameNode
    _move: Move

    def __init__(
        self,
        parent: GameNode,
        move: _AnyMove,
        *,
        comment: str | Iterable[str] = "",
        starting_comment: str | Iterable[str] = "",
        nags: Iterable[int] = (),
    ) -> None:
        """Adds the move to `parent`, as `add_variation` does."""
        nags = _as_nags(nags)
        parent._children()
        parent._adopt(self, *parent._tree.add_line(parent._place, [move]))
        self._add_notes(comment, starting_comment, nags)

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

    def uci(self, *, chess960: bool | None = None) -> str:
        """The move in UCI, with castling as the game writes it unless `chess960` says otherwise."""
        return self._move.uci() if chess960 is None else self._parent.board().uci(self._move, chess960=chess960)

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
        return self.accept(StringExporter(columns=None))

    def __repr__(self) -> str:
        if self._place is _REMOVED:
            return f"<ChildNode {self.uci()}, removed>"
        return f"<ChildNode {self._parent.board().variation_san([self._move])}>"


def _child(parent: GameNode, move: Move, place: _Place) -> ChildNode:
    """A node for a move that the tree has already."""
    child = object.__new__(ChildNode)
    child._tree, child._parent, child._move, child._place = parent._tree, parent, move, place
    return child


def _node_at(node: GameNode, place: _Place) -> GameNode:
    choices = dict(place[0])
    for ply in range(place[1]):
        node = node.variation(choices.get(ply, 0))
    return node
