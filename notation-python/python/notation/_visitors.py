"""Visitors, which are shown a game piece by piece, the walk that shows it, and the visitors that write PGN."""

from __future__ import annotations

import abc
import enum
from collections.abc import Iterator, Sequence
from typing import IO, TYPE_CHECKING, Any, Final, Generic, TypeVar

from ._headers import Headers, variant_first
from ._objects import Board, Move

if TYPE_CHECKING:
    from ._nodes import ChildNode, GameNode

_Result = TypeVar("_Result")


class SkipType(enum.Enum):
    """The type of `SKIP`, which a visitor returns to pass over what would come next."""

    SKIP = None


SKIP: Final = SkipType.SKIP


class BaseVisitor(abc.ABC, Generic[_Result]):
    """For `game.accept` and `read_game`. Override `result`, and the methods for the pieces that you want."""

    def begin_game(self) -> SkipType | None:
        """`SKIP` passes over the game."""
        return None

    def begin_headers(self) -> Headers | None:
        """Comes before the tags."""
        return None

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        """A tag."""

    def end_headers(self) -> SkipType | None:
        """`SKIP` passes over the moves."""
        return None

    def begin_parse_san(self, board: Board, san: str) -> SkipType | None:
        """Comes before each move in `read_game`. `SKIP` passes over the move and the rest of its line."""
        return None

    def visit_move(self, board: Board, move: Move) -> None:
        """A move, with the board before it. The board must be left as it was."""

    def visit_board(self, board: Board) -> None:
        """The start, and the board after each move. It must be left as it was."""

    def visit_comment(self, comment: Any) -> None:
        """One comment in `read_game`, and the list of a node's comments in `accept`."""

    def visit_nag(self, nag: int) -> None:
        """A NAG of the last move."""

    def begin_variation(self) -> SkipType | None:
        """A line in place of the last move. `SKIP` passes over it, and `end_variation` still comes."""
        return None

    def end_variation(self) -> None:
        """Comes after a variation."""

    def visit_result(self, result: str) -> None:
        """The result."""

    def end_game(self) -> None:
        """Comes after the game, even one that was passed over."""

    def handle_error(self, error: Exception) -> None:
        """The error that breaks a game in `read_game`. By default it is raised."""
        raise error

    @abc.abstractmethod
    def result(self) -> _Result:
        """What `accept` and `read_game` give."""


def _skips(answer: object) -> bool:
    """A visitor of python-chess has a `SKIP` of its own."""
    return isinstance(answer, enum.Enum) and answer.name == "SKIP"


def visit_headers(visitor: BaseVisitor[Any], tags: dict[str, str]) -> bool:
    """Begins a game, and says whether the visitor wants its moves."""
    if _skips(visitor.begin_game()):
        return False
    visitor.begin_headers()
    for name, value in variant_first(tags).items():
        visitor.visit_header(name, value)
    return not _skips(visitor.end_headers())


def visit_game(
    visitor: BaseVisitor[_Result], tags: dict[str, str], start: GameNode, *, has_own_notes: bool = True
) -> _Result:
    if visit_headers(visitor, tags):
        visit_moves(visitor, start, has_own_notes=has_own_notes)
        visitor.visit_result(tags.get("Result", "*"))
    visitor.end_game()
    return visitor.result()


def visit_moves(
    visitor: BaseVisitor[Any], start: GameNode, *, has_own_notes: bool = True, is_reading: bool = False
) -> None:
    board = start.board()
    visitor.visit_board(board)
    if has_own_notes:
        _visit_comments(visitor, start._tree.comments(start._place), is_reading)
    visit_line(visitor, board, start._children(), is_reading=is_reading)


def _visit_comments(visitor: BaseVisitor[Any], comments: list[str], is_reading: bool) -> None:
    if is_reading:
        for comment in comments:
            visitor.visit_comment(comment)
    elif comments:
        visitor.visit_comment(comments)


def visit_line(
    visitor: BaseVisitor[Any],
    board: Board,
    choices: Sequence[ChildNode],
    *,
    has_variations: bool = True,
    is_reading: bool = False,
) -> None:
    """Shows the line of the first node, with the other nodes as its first variations."""

    def line(choices: Sequence[ChildNode]) -> Iterator[ChildNode]:
        """Gives the first node of each variation that is to be shown now."""
        plies = 0
        while choices:
            node, tree = choices[0], choices[0]._tree
            _visit_comments(visitor, tree.starting_comments(node._place), is_reading)
            if is_reading and _skips(visitor.begin_parse_san(board, node.san())):
                break
            visitor.visit_move(board, node._move)
            board.push(node._move)
            visitor.visit_board(board)
            for nag in sorted(set(tree.nags(node._place))):
                visitor.visit_nag(nag)
            _visit_comments(visitor, tree.comments(node._place), is_reading)
            for other in choices[1:]:
                if not _skips(visitor.begin_variation()):
                    board.pop()
                    yield other
                    board.push(node._move)
                visitor.end_variation()
            plies += 1
            choices = node._children() if has_variations else node._line()[:1]
        if len(open_lines) > 1:
            for _ in range(plies):
                board.pop()

    # Variations may be nested deeper than Python lets functions recurse.
    open_lines = [line(choices)]
    while open_lines:
        if first := next(open_lines[-1], None):
            open_lines.append(line([first]))
        else:
            open_lines.pop()


class _Exporter(BaseVisitor[_Result]):
    """Lays out PGN as python-chess does. Without `comments` there are no NAGs either."""

    def __init__(
        self, *, columns: int | None = 80, headers: bool = True, comments: bool = True, variations: bool = True
    ) -> None:
        self.columns, self.headers, self.comments, self.variations = columns, headers, comments, variations
        self._line, self._has_tags, self._needs_number = "", False, True

    @abc.abstractmethod
    def _put_line(self, line: str) -> None: ...

    def flush_current_line(self) -> None:
        """Ends the line of moves, if one is begun."""
        if self._line:
            self._put_line(self._line.rstrip())
        self._line = ""

    def write_token(self, token: str) -> None:
        """Adds a word with the space after it, on a new line if it does not fit."""
        if self.columns is not None and len(self._line) + len(token) > self.columns:
            self.flush_current_line()
        self._line += token

    def write_line(self, line: str = "") -> None:
        """Adds a line of its own."""
        self.flush_current_line()
        self._put_line(line.rstrip())

    def begin_headers(self) -> None:
        self._has_tags, self._needs_number = False, True

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        if self.headers:
            self._has_tags, escaped = True, tagvalue.replace("\\", "\\\\").replace('"', '\\"')
            self.write_line(f'[{tagname} "{escaped}"]')

    def end_headers(self) -> None:
        if self._has_tags:
            self.write_line()

    def begin_variation(self) -> SkipType | None:
        self._write_bracket("( ")
        return None if self.variations else SKIP

    def end_variation(self) -> None:
        self._write_bracket(") ")

    def _write_bracket(self, token: str) -> None:
        if self.variations:
            self.write_token(token)
            self._needs_number = True

    def visit_comment(self, comment: str | list[str]) -> None:
        if self.comments and (texts := [comment] if isinstance(comment, str) else comment):
            self.write_token("".join(f"{{ {text.replace('}', ')').strip()} }} " for text in texts))
            self._needs_number = True

    def visit_nag(self, nag: int) -> None:
        if self.comments:
            self.write_token(f"${nag} ")

    def visit_move(self, board: Board, move: Move) -> None:
        if board.turn or self._needs_number:
            self.write_token(f"{board.fullmove_number}{'.' if board.turn else '...'} ")
        self.write_token(f"{board.san(move)} ")
        self._needs_number = False

    def visit_result(self, result: str) -> None:
        self.write_token(f"{result} ")

    def end_game(self) -> None:
        self.write_line()


class StringExporter(_Exporter[str]):
    """Gathers the PGN of every game that it is shown. `game.to_pgn` is much quicker."""

    def __init__(
        self, *, columns: int | None = 80, headers: bool = True, comments: bool = True, variations: bool = True
    ) -> None:
        super().__init__(columns=columns, headers=headers, comments=comments, variations=variations)
        self.lines: list[str] = []

    def _put_line(self, line: str) -> None:
        self.lines.append(line)

    def result(self) -> str:
        """The text so far."""
        return "\n".join([*self.lines, self._line]).rstrip()

    def __str__(self) -> str:
        return self.result()


class FileExporter(_Exporter[int]):
    """Writes each game that it is shown to a file, with a blank line after it. `notation.write` is much quicker."""

    def __init__(
        self,
        handle: IO[str],
        *,
        columns: int | None = 80,
        headers: bool = True,
        comments: bool = True,
        variations: bool = True,
    ) -> None:
        super().__init__(columns=columns, headers=headers, comments=comments, variations=variations)
        self.handle, self.written = handle, 0

    def begin_game(self) -> None:
        self.written = 0

    def _put_line(self, line: str) -> None:
        self.handle.write(f"{line}\n")
        self.written += len(line) + 1

    def result(self) -> int:
        """The characters that were written for the last game."""
        return self.written
