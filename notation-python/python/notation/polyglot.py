"""Reads Polyglot opening books, under the names of `chess.polyglot`. `notation.tree` writes them."""

from __future__ import annotations

import bisect
import itertools
import mmap
import os
import random as _random
import struct
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ._native import note_read
from ._objects import Board, Move

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Entry", "MemoryMappedReader", "open_reader", "zobrist_hash"]

# A position's key, a move, its weight, and a number for programs that learn.
_ENTRY = struct.Struct(">QHHI")


class _Random(Protocol):
    def randint(self, a: int, b: int, /) -> int: ...


class Entry(NamedTuple):
    """A move of a book, in the position whose hash is `key`."""

    key: int
    raw_move: int
    weight: int
    learn: int
    move: Move


def zobrist_hash(board: Board) -> int:
    """The key by which a book finds a position."""
    return board.polyglot_key()


class MemoryMappedReader:
    """A book, as a sequence of entries that is searched by position. Use it in `with`, or close it."""

    def __init__(self, filename: str | bytes | os.PathLike[str]) -> None:
        with open(filename, "rb") as file:
            note_read(os.fsdecode(filename))
            size = os.fstat(file.fileno()).st_size
            if size % _ENTRY.size:
                raise OSError(f"{os.fsdecode(filename)} is no Polyglot book: its size is not a multiple of 16 bytes")
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""

    def __len__(self) -> int:
        return len(self._bytes) // _ENTRY.size

    def __getitem__(self, index: int) -> Entry:
        key, code, weight, learn = _ENTRY.unpack_from(self._bytes, range(len(self))[index] * _ENTRY.size)
        origin, target, piece = code >> 6 & 63, code & 63, code >> 12 & 7
        role = piece + 1 if 0 < piece < 6 else None
        # Books for Crazyhouse write a drop as a promotion that stays on its square.
        move = Move(origin, target, drop=role) if origin == target else Move(origin, target, role)
        return Entry(key, code, weight, learn, move)

    def __iter__(self) -> Iterator[Entry]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, entry: Entry) -> bool:
        return entry in self.find_all(entry.key, minimum_weight=entry.weight)

    def bisect_key_left(self, key: int) -> int:
        """The index of the first entry whose key is not less than this one."""
        return bisect.bisect_left(range(len(self)), key, key=lambda index: self[index].key)

    def find_all(
        self, board: Board | int, *, minimum_weight: int = 1, exclude_moves: Container[Move] = ()
    ) -> Iterator[Entry]:
        """The entries for a board with their moves legal there, or all those for a key."""
        key = board if isinstance(board, int) else zobrist_hash(board)
        for index in range(self.bisect_key_left(key), len(self)):
            entry = self[index]
            if entry.key != key:
                return
            if not isinstance(board, int):
                if not board.is_legal(entry.move):
                    continue
                # A book writes castling as "king takes rook".
                entry = entry._replace(move=board.parse_uci(entry.move.uci()))
            if entry.weight >= minimum_weight and entry.move not in exclude_moves:
                yield entry

    def _some(self, board: Board | int, minimum_weight: int, exclude_moves: Container[Move]) -> list[Entry]:
        if entries := list(self.find_all(board, minimum_weight=minimum_weight, exclude_moves=exclude_moves)):
            return entries
        raise IndexError("the book has no move for this position")

    def find(self, board: Board | int, *, minimum_weight: int = 1, exclude_moves: Container[Move] = ()) -> Entry:
        """The entry with the greatest weight. It raises `IndexError` if there is none."""
        return max(self._some(board, minimum_weight, exclude_moves), key=lambda entry: entry.weight)

    def get(
        self,
        board: Board | int,
        default: Entry | None = None,
        *,
        minimum_weight: int = 1,
        exclude_moves: Container[Move] = (),
    ) -> Entry | None:
        """The entry with the greatest weight, or `default`."""
        entries = self.find_all(board, minimum_weight=minimum_weight, exclude_moves=exclude_moves)
        return max(entries, key=lambda entry: entry.weight, default=default)

    def choice(
        self,
        board: Board | int,
        *,
        minimum_weight: int = 1,
        exclude_moves: Container[Move] = (),
        random: _Random | None = None,
    ) -> Entry:
        """An entry at random, each as likely as the others. It raises `IndexError` if there is none."""
        entries = self._some(board, minimum_weight, exclude_moves)
        return entries[(random or _random).randint(0, len(entries) - 1)]

    def weighted_choice(
        self, board: Board | int, *, exclude_moves: Container[Move] = (), random: _Random | None = None
    ) -> Entry:
        """An entry at random, each as likely as its weight says. It raises `IndexError` if there is none."""
        entries = self._some(board, 1, exclude_moves)
        totals = list(itertools.accumulate(entry.weight for entry in entries))
        return entries[bisect.bisect_right(totals, (random or _random).randint(0, totals[-1] - 1))]

    def close(self) -> None:
        """Lets go of the file."""
        if isinstance(self._bytes, mmap.mmap):
            self._bytes.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_reader(path: str | bytes | os.PathLike[str]) -> MemoryMappedReader:
    """Opens a book."""
    return MemoryMappedReader(path)
