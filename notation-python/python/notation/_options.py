"""The types of each call's keywords. `declare_keywords.py` writes this file from the options in Rust."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

FilePath: TypeAlias = str | os.PathLike[str]
Texts: TypeAlias = str | Iterable[str]


class Options(TypedDict, total=False):
    """The keywords of every call that reads games. `None` stands for the default."""

    where: Texts | None
    player: Texts | None
    white: Texts | None
    black: Texts | None
    sample: float | None
    seed: int | None
    invert: bool | None
    skip: int | None
    limit: int | None
    position: Texts | None
    pattern: Texts | None
    material: Texts | None
    line: str | None
    variations: bool | None
    either_color: bool | None
    from_: Literal["pgn", "epd", "csv", "tsv", "jsonl", "json", "parquet"] | None
    raw_cells: bool | None
    aliases: FilePath | dict[str, str] | None
    encoding: str | None
    pieces: str | None
    mover_evals: bool | None
    openings: FilePath | None
    repertoire: FilePath | None
    reference: FilePath | None
    no_index: bool | None
    threads: int | None
    shard: str | tuple[int, int] | None
    max_game_size: int | None
    max_depth: int | None
    errors: Literal["warn", "raise", "ignore"] | None
    progress: bool | None


class TableOptions(Options, total=False):
    per: Literal["game", "move", "player"] | None
    until_error: bool | None
    en_passant: Literal["always", "legal"] | None


class Layout(TypedDict, total=False):
    """How games are written: the flags of `notation fmt`, as keywords."""

    strip: Iterable[Literal["comments", "variations", "nags", "clocks", "evals"]] | None
    keep_plies: int | None
    set_tag: dict[str, str] | None
    drop_tags: Texts | None
    keep_tags: Texts | None
    width: int | None
    compact: bool | None
    keep_tag_order: bool | None
    move_style: str | None
    piece_style: str | None
    aliases: FilePath | dict[str, str] | None


class WriteOptions(Options, total=False):
    to: Literal["csv", "tsv", "jsonl", "json", "parquet", "pgn", "epd", "html"] | None
    per: Literal["game", "move", "player"] | None
    until_error: bool | None
    en_passant: Literal["always", "legal"] | None
    no_header: bool | None
    overwrite: bool | None
    title: str | None
    puzzles: bool | None
    move_style: str | None
    piece_style: str | None


class ConvertOptions(Options, total=False):
    to: Literal["csv", "tsv", "jsonl", "json", "parquet", "pgn", "epd", "html"] | None
    columns: Texts | None
    per: Literal["game", "move", "player"] | None
    until_error: bool | None
    en_passant: Literal["always", "legal"] | None
    no_header: bool | None
    overwrite: bool | None
    title: str | None
    puzzles: bool | None
    move_style: str | None
    piece_style: str | None


class CheckOptions(Options, total=False):
    strict: bool | None
    all: bool | None
    rejects: FilePath | None
    to: Literal["text", "csv", "tsv", "json"] | None
    overwrite: bool | None
    json: bool | None


class FmtOptions(Options, total=False):
    overwrite: bool | None
    in_place: bool | None
    check: bool | None
    strip: Iterable[Literal["comments", "variations", "nags", "clocks", "evals"]] | None
    keep_plies: int | None
    set_tag: dict[str, str] | None
    drop_tags: Texts | None
    keep_tags: Texts | None
    width: int | None
    compact: bool | None
    keep_tag_order: bool | None
    move_style: str | None
    piece_style: str | None


class FilterOptions(Options, total=False):
    overwrite: bool | None


class CountOptions(Options, total=False):
    to: Literal["text", "csv", "tsv", "json"] | None
    json: bool | None
    overwrite: bool | None


class StatsOptions(Options, total=False):
    by: Texts | None
    top: int | None
    to: Literal["text", "csv", "tsv", "json"] | None
    json: bool | None
    overwrite: bool | None


class TreeOptions(Options, total=False):
    plies: int | None
    min_games: int | None
    top_games: int | None
    variant: str | None
    json: bool | None
    overwrite: bool | None
    memory: int | None
    temp_dir: FilePath | None
    to: Literal["text", "csv", "tsv", "json", "pgn", "polyglot"] | None


class IndexOptions(TypedDict, total=False):
    encoding: str | None
    pieces: str | None
    threads: int | None
    errors: Literal["warn", "raise", "ignore"] | None
    progress: bool | None


class StandingsOptions(Options, total=False):
    crosstable: bool | None
    tie_breaks: Texts | None
    combine: bool | None
    json: bool | None
    overwrite: bool | None
    to: Literal["text", "csv", "tsv", "json", "html"] | None


class SortOptions(Options, total=False):
    by: Texts | None
    overwrite: bool | None
    memory: int | None
    temp_dir: FilePath | None


class SplitOptions(Options, total=False):
    by: str | None
    games: int | None
    size: int | None
    force: bool | None
    memory: int | None
    temp_dir: FilePath | None


class DedupeOptions(Options, total=False):
    overwrite: bool | None
    against: FilePath | Iterable[FilePath] | None
    duplicates: FilePath | None
    report: FilePath | None
    near_misses: bool | None
    temp_dir: FilePath | None


class AliasesOptions(Options, total=False):
    to: Literal["text", "csv", "tsv", "json"] | None
    json: bool | None
    overwrite: bool | None


class MergeOptions(Options, total=False):
    plies: int | None
    no_chapters: bool | None
    overwrite: bool | None


class UnmergeOptions(Options, total=False):
    overwrite: bool | None


class AnalyseOptions(Options, total=False):
    overwrite: bool | None
    engine: FilePath | None
    nodes: int | None
    depth: int | None
    time: float | None
    engine_option: Mapping[str, str | int | bool] | None
    engine_timeout: float | None


class PuzzlesOptions(Options, total=False):
    to: Literal["pgn", "epd", "html"] | None
    overwrite: bool | None
    all_mistakes: bool | None
    title: str | None
    piece_style: str | None
    rating: str | tuple[int, int] | None
    theme: Texts | None
    engine: FilePath | None
    nodes: int | None
    depth: int | None
    time: float | None
    engine_option: Mapping[str, str | int | bool] | None
    engine_timeout: float | None


class ShowOptions(Options, total=False):
    game: int | None
    ply: int | None
    move: int | str | None
    flip: bool | None
    to: Literal["text", "color", "svg", "png", "gif"] | None
    overwrite: bool | None


class FenOptions(TypedDict, total=False):
    chess960: bool | None
    variant: str | None
    en_passant: Literal["always", "legal"] | None
    to: Literal["text", "csv", "tsv", "json"] | None
    json: bool | None
    overwrite: bool | None


class ColumnsOptions(TypedDict, total=False):
    to: Literal["text", "csv", "tsv", "json"] | None
    json: bool | None
    overwrite: bool | None
