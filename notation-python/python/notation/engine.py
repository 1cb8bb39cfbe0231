"""A UCI engine under python-chess's names. To annotate whole files on all cores, call `notation.analyse`."""

from __future__ import annotations

import contextlib
import enum
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeAlias, TypedDict, cast, overload

from . import _native
from ._objects import Board, Move
from ._options import FilePath
from ._values import Cp, Mate, PovScore, Score

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = [
    "INFO_ALL",
    "INFO_BASIC",
    "INFO_NONE",
    "INFO_PV",
    "INFO_SCORE",
    "Cp",
    "EngineError",
    "EngineTerminatedError",
    "Info",
    "InfoDict",
    "Limit",
    "Mate",
    "MateGiven",
    "Option",
    "PlayResult",
    "PovScore",
    "Score",
    "SimpleEngine",
]

ConfigValue: TypeAlias = str | int | bool | None

MateGiven: Final = -Mate(0)
"""The score of the side that has mated."""


class EngineError(RuntimeError):
    """The engine gave an answer that cannot be, or lacks an option or a variant."""


class EngineTerminatedError(EngineError):
    """The engine died, or has been closed. One that died is started again by the next call."""


class Info(enum.IntFlag):
    """Which parts of an engine's reports are wanted."""

    NONE = 0
    BASIC = 1
    SCORE = 2
    PV = 4
    ALL = 7


INFO_NONE: Final = Info.NONE
INFO_BASIC: Final = Info.BASIC
INFO_SCORE: Final = Info.SCORE
INFO_PV: Final = Info.PV
INFO_ALL: Final = Info.ALL


class InfoDict(TypedDict, total=False):
    """What the engine last reported of one line. `time` is in seconds."""

    score: PovScore
    lowerbound: bool
    upperbound: bool
    pv: list[Move]
    multipv: int
    depth: int
    seldepth: int
    nodes: int
    nps: int
    time: float
    hashfull: int
    tbhits: int
    string: str


@dataclass
class Limit:
    """When a search ends: at the first of these that is reached. Times are in seconds."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    white_clock: float | None = None
    black_clock: float | None = None
    white_inc: float | None = None
    black_inc: float | None = None
    remaining_moves: int | None = None


@dataclass
class PlayResult:
    """The engine's move, which is None if there is no legal one, and the reply that it expects."""

    move: Move | None
    ponder: Move | None
    info: InfoDict = field(default_factory=InfoDict)
    draw_offered: bool = False
    resigned: bool = False


@dataclass(frozen=True)
class Option:
    """One of the engine's options. Its type is check, spin, combo, button or string."""

    name: str
    type: str
    default: ConfigValue
    min: int | None
    max: int | None
    var: list[str]


class _Options(Mapping[str, Option]):
    """Letter case in a name does not count."""

    def __init__(self, options: Iterable[Option]) -> None:
        self._options = {option.name.lower(): option for option in options}

    def __getitem__(self, name: str) -> Option:
        return self._options[name.lower()]

    def __iter__(self) -> Iterator[str]:
        return (option.name for option in self._options.values())

    def __len__(self) -> int:
        return len(self._options)


class _Question(NamedTuple):
    fen: str
    variant: str
    is_chess960: bool
    moves: list[str]
    limit: Limit
    lines: int
    candidates: list[str]
    is_playing: bool
    is_new_game: bool


class SimpleEngine:
    """A running engine. Start one with `popen_uci`, and end it with `quit` or a `with` block.

    >>> with notation.engine.SimpleEngine.popen_uci("stockfish") as engine:
    ...     engine.play(notation.parse("1. f3 e5 2. g4").end().board(), notation.engine.Limit(depth=1)).move
    Move.from_uci('d8h4')
    """

    id: dict[str, str]
    """Its `name` and `author`."""
    options: Mapping[str, Option]

    def __init__(self, engine: _native.Engine) -> None:
        self._engine, self._lock = engine, threading.RLock()
        self._game: object = None
        self._configured: dict[str, ConfigValue] = {}
        self.id = dict(engine.id())
        self.options = _Options(
            Option(name, kind, _typed(kind, default), least, most, words)
            for name, kind, default, least, most, words in engine.options()
        )

    @classmethod
    def popen_uci(cls, command: FilePath | Sequence[FilePath], *, timeout: float | None = 10.0) -> Self:
        """Starts a program, or a list of one and its arguments. An answer `timeout` seconds late is a TimeoutError."""
        words = [command] if isinstance(command, (str, os.PathLike)) else command
        return cls(_native.Engine([os.fspath(word) for word in words], timeout))

    def configure(self, options: Mapping[str, ConfigValue]) -> None:
        """Sets options, such as `{"Hash": 256}`, for all later searches."""
        with self._lock:
            for name, value in options.items():
                self._engine.set_option(name, "" if value is None else str(value))
                self._configured[name.lower()] = value

    @overload
    def analyse(
        self,
        board: Board,
        limit: Limit,
        *,
        multipv: None = None,
        game: object = None,
        info: Info = ...,
        root_moves: Iterable[Move] | None = None,
        options: Mapping[str, ConfigValue] | None = None,
    ) -> InfoDict: ...
    @overload
    def analyse(
        self,
        board: Board,
        limit: Limit,
        *,
        multipv: int,
        game: object = None,
        info: Info = ...,
        root_moves: Iterable[Move] | None = None,
        options: Mapping[str, ConfigValue] | None = None,
    ) -> list[InfoDict]: ...
    def analyse(
        self,
        board: Board,
        limit: Limit,
        *,
        multipv: int | None = None,
        game: object = None,
        info: Info = INFO_ALL,
        root_moves: Iterable[Move] | None = None,
        options: Mapping[str, ConfigValue] | None = None,
    ) -> InfoDict | list[InfoDict]:
        """The engine's best line or, with `multipv`, a list of so many.

        The engine forgets its earlier searches when `game` changes. `options` hold for this search only.
        """
        _, _, lines = self._search(board, limit, multipv or 1, game, root_moves, options or {}, is_playing=False)
        found = [_info(line, board.turn, info) for line in lines]
        return found[0] if multipv is None else found

    def play(
        self,
        board: Board,
        limit: Limit,
        *,
        game: object = None,
        info: Info = INFO_NONE,
        root_moves: Iterable[Move] | None = None,
        options: Mapping[str, ConfigValue] | None = None,
    ) -> PlayResult:
        """The engine's move. The keywords are those of `analyse`."""
        best, reply, lines = self._search(board, limit, 1, game, root_moves, options or {}, is_playing=True)
        move, ponder = (Move.from_uci(uci) if uci else None for uci in (best, reply))
        return PlayResult(move, ponder, _info(lines[0], board.turn, info))

    def ping(self) -> None:
        """Waits until the engine is ready."""
        self._engine.ping()

    def quit(self) -> None:
        """Ends the engine."""
        self._engine.close()

    close = quit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.quit()

    def _search(
        self,
        board: Board,
        limit: Limit,
        lines: int,
        game: object,
        root_moves: Iterable[Move] | None,
        options: Mapping[str, ConfigValue],
        *,
        is_playing: bool,
    ) -> tuple[str | None, str | None, list[dict[str, Any]]]:
        start = (board.root().fen(), type(board).aliases[0], board.chess960)
        moves, candidates = ([move.uci() for move in listed] for listed in (board.move_stack, root_moves or ()))
        with self._lock, self._configured_as(options):
            answer = self._engine.search(
                _Question(*start, moves, limit, lines, candidates, is_playing, game != self._game)
            )
            self._game = game
            return answer

    @contextlib.contextmanager
    def _configured_as(self, options: Mapping[str, ConfigValue]) -> Iterator[None]:
        earlier: dict[str, ConfigValue] = {}
        try:
            for name, value in options.items():
                configured = dict(self._configured)
                self.configure({name: value})
                earlier[name] = configured.get(name.lower(), self.options[name].default)
            yield
        finally:
            self.configure({name: value for name, value in earlier.items() if self.options[name].type != "button"})


def _typed(kind: str, text: str | None) -> ConfigValue:
    if text is not None and kind == "check":
        return text.lower() == "true"
    return int(text) if text and kind == "spin" and text.lstrip("-").isdecimal() else text


def _info(reported: dict[str, Any], turn: bool, wanted: Info) -> InfoDict:
    parts = {"score": Info.SCORE, "lowerbound": Info.SCORE, "upperbound": Info.SCORE, "pv": Info.PV}
    # Any wish brings the basic figures, as in python-chess.
    info = {key: value for key, value in reported.items() if value is not None and wanted & parts.get(key, Info.ALL)}
    if "score" in info:
        centipawns, mate = info["score"]
        info["score"] = PovScore(Cp(centipawns) if mate is None else Mate(mate), turn)
    if "pv" in info:
        info["pv"] = [Move.from_uci(uci) for uci in info["pv"]]
    return cast(InfoDict, info)
