"""The keywords of every call that reads. Each is an option of the command, and `src/options.rs` passes it on."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias, TypedDict

Texts: TypeAlias = str | Iterable[str]
Format: TypeAlias = Literal["pgn", "epd", "csv", "tsv", "json", "jsonl", "parquet"]


class Options(TypedDict, total=False):
    """The keywords that `read`, `scan`, `write` and `games` share. `None` stands for the default."""

    where: Texts | None
    player: Texts | None
    white: Texts | None
    black: Texts | None
    invert: bool | None
    sample: float | None
    seed: int | None
    skip: int | None
    limit: int | None

    position: Texts | None
    pattern: Texts | None
    material: Texts | None
    line: str | None
    variations: bool | None
    either_color: bool | None

    from_: Format | None
    raw_cells: bool | None
    encoding: str | None
    pieces: str | None
    mover_evals: bool | None
    openings: str | os.PathLike[str] | None
    repertoire: str | os.PathLike[str] | None
    threads: int | None
    shard: str | tuple[int, int] | None
    max_game_size: int | None
    max_depth: int | None

    errors: Literal["warn", "raise", "ignore"] | None
    progress: bool | None


class TableOptions(Options, total=False):
    """The keywords of the calls that make a table."""

    per: Literal["game", "move"] | None
    until_error: bool | None
    en_passant: Literal["always", "legal"] | None


class WriteOptions(TableOptions, total=False):
    """The keywords of `write`."""

    to: Format | Literal["html"] | None
    no_header: bool | None
    title: str | None
    puzzles: bool | None
    move_style: str | None
    piece_style: str | None


def unknown_keyword(name: str, known: list[str]) -> TypeError:
    near = difflib.get_close_matches(name, known, n=1)
    advice = f"did you mean {near[0]!r}?" if near else f"the keywords are {', '.join(sorted(set(known)))}"
    return TypeError(f"unexpected keyword argument {name!r}; {advice}")


def as_dict(options: Options, **more: object) -> dict[str, object]:
    """Iterators become lists, since a scan reads its options again for each pass."""
    given: dict[str, object] = {**options, **more}
    return {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()}
