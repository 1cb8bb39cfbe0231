"""The tags of a game, as a mapping."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any

from ._objects import Board
from .variant import find_variant

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._builders import HeadersBuilder

# The Seven Tag Roster with its placeholders.
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?", "Result": "*"}

# In the order in which they can be set: a FEN is read by its variant's rules.
SETUP_TAGS = ("variant", "fen", "setup")


class Headers(MutableMapping[str, str]):
    """Tags, to read and change. Letter case in a name is ignored, and the Seven Tag Roster comes first.

    With no `data`, it starts with the roster's placeholders.
    """

    def __init__(self, data: Mapping[str, str] | Iterable[tuple[str, str]] | None = None, **kwargs: str) -> None:
        self._tags: dict[str, tuple[str, str]] = {}
        self.update(ROSTER if data is None else data, **kwargs)

    def _get(self, name: str) -> str | None:
        return self._tags.get(name.lower(), (name, None))[1]

    def _set(self, name: str, value: str | None) -> None:
        if value is None:
            del self._tags[name.lower()]
        else:
            self._tags[name.lower()] = (name, value)

    def _pairs(self) -> list[tuple[str, str]]:
        roster = {name: self._tags[name] for name in map(str.lower, ROSTER) if name in self._tags}
        return list((roster | self._tags).values())

    def __getitem__(self, name: str) -> str:
        value = self._get(name) if isinstance(name, str) else None
        if value is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: str) -> None:
        text = str(value)
        if "\n" in text or "\r" in text:
            raise ValueError(f"the tag {name} cannot hold a line break")
        self._set(name, text)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._set(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(dict(self._pairs()))

    def __len__(self) -> int:
        return len(self._pairs())

    def update(self, other: Any = (), /, **more: str) -> None:
        """Sets several tags."""
        for name, value in variant_first(dict(other, **more)).items():
            self[name] = value

    def copy(self) -> Headers:
        """Tags that change apart from these."""
        return headers_of(self._pairs())

    __copy__ = copy

    def is_chess960(self) -> bool:
        """Whether the Variant tag names Chess960."""
        try:
            return Board(None, variant=self.get("Variant")).chess960
        except ValueError:
            return False

    def is_wild(self) -> bool:
        """Whether the Variant tag names one of FICS's shuffled starts."""
        return self.get("Variant", "").lower() in [f"wild/{number}" for number in [*range(9), "8a"]]

    def variant(self) -> type[Board]:
        """The class of board that the Variant tag names."""
        return Board if self.is_chess960() or self.is_wild() else find_variant(self.get("Variant", "Standard"))

    def board(self) -> Board:
        """A new board with the position before the first move."""
        kind = self.variant()
        board = kind(self.get("FEN", kind.starting_fen), chess960=self.is_chess960())
        board.chess960 |= board.has_chess960_castling_rights()
        return board

    @classmethod
    def builder(cls) -> HeadersBuilder[Self]:
        """A visitor that gathers tags in this class, for `pgn.read_game`."""
        from ._builders import HeadersBuilder

        return HeadersBuilder(Headers=cls)

    def __reduce__(self) -> tuple[Any, ...]:
        return headers_of, (self._pairs(),)

    def __repr__(self) -> str:
        return f"Headers({dict(self._pairs())})"


def headers_of(pairs: list[tuple[str, str]]) -> Headers:
    """Headers of tags that are known to be sound."""
    headers = object.__new__(Headers)
    headers._tags = {pair[0].lower(): pair for pair in pairs}
    return headers


def variant_first(tags: dict[str, str]) -> dict[str, str]:
    """The same tags, with Variant moved in front of FEN if it follows it."""
    names = [name.lower() for name in tags]
    if "fen" not in names or "variant" not in names[names.index("fen") :]:
        return tags
    pairs = list(tags.items())
    pairs.insert(names.index("fen"), pairs.pop(names.index("variant")))
    return dict(pairs)
