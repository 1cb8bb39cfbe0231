"""The commands for whole collections of games, as functions. Each flag is a keyword."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ._game import Game, Layout
from ._games import parse
from ._options import Options, Texts, as_dict
from ._problems import QueryError
from ._running import Destination, FilePath, Report, Run
from ._sources import Source

if TYPE_CHECKING:
    from typing_extensions import Unpack


class FormatOptions(Options, Layout, total=False):
    """The keywords of `fmt`."""


class OpeningTree(Report):
    """The result of `tree`. `write` also takes a name that ends in `.pgn`, or in `.bin` for a Polyglot book."""

    __module__ = "notation"

    def to_game(self) -> Game:
        """The tree as one game with variations, and the counts in its comments."""
        return parse(self._run.rendering.render("pgn").decode())


def _names(names: Texts | None) -> list[str] | None:
    """One text may hold several names with commas between them, as a flag does."""
    if names is None:
        return None
    return [name.strip() for text in ([names] if isinstance(names, str) else names) for name in text.split(",")]


def stats(source: Source, *, by: Texts | None = None, top: int | None = None, **options: Unpack[Options]) -> Report:
    """Sums up results, players, openings, ratings and lengths; with `by`, gives the score for each value of columns.

    >>> [(row["value"], row["score"]) for row in notation.stats("games.pgn", by="player", top=1)["groups"]]
    [('Ash, Mira', 1.0)]
    """
    return Report(Run("stats", source, as_dict(options, by=_names(by) or None, top=top)).finish())


def tree(
    source: Source,
    *,
    plies: int = 2,
    min_games: int = 1,
    variant: str | None = None,
    memory: int | None = None,
    temp_dir: FilePath | None = None,
    **options: Unpack[Options],
) -> OpeningTree:
    """The moves that were played from a position by any move order, with their counts and scores.

    Here `position`, one FEN, and `line` say where the tree starts, and select no games.

    >>> [(move["san"], move["games"]) for move in notation.tree("games.pgn", line="1. e4")["moves"]]
    [('c5', 1), ('e5', 1)]
    """
    given = as_dict(options, plies=plies, min_games=min_games, variant=variant, memory=memory, temp_dir=temp_dir)
    return OpeningTree(Run("tree", source, given).finish())


def standings(
    source: Source,
    *,
    crosstable: bool = False,
    tie_breaks: Iterable[Literal["sonneborn_berger", "buchholz", "buchholz_cut_1", "direct_encounter", "wins"]]
    | None = None,
    combine: bool = False,
    aliases: FilePath | dict[str, str] | None = None,
    **options: Unpack[Options],
) -> Report:
    """The points, ranks, tie-breaks and performances of each event. Read an event's `notes` before you publish it.

    >>> (event,) = notation.standings("games.pgn", combine=True)
    >>> event["players"][0]["player"], event["players"][0]["points"]
    ('Ash, Mira', 2.0)
    """
    given = as_dict(options, crosstable=crosstable, tie_breaks=_names(tie_breaks), combine=combine, aliases=aliases)
    return Report(Run("standings", source, given).finish())


def aliases(source: Source, **options: Unpack[Options]) -> Report:
    """Drafts a table of the spellings that seem to be one player. Write it as CSV, read it, and pass it as `aliases=`.

    >>> notation.aliases("games.pgn").write("aliases.csv")
    """
    return Report(Run("aliases", source, as_dict(options)).finish())


def fmt(source: Source, output: Destination, **options: Unpack[FormatOptions]) -> Report:
    """Rewrites the selected games in export format or another layout, with any edits. The rest is copied.

    >>> _ = notation.fmt("games.pgn", "short.pgn", keep_plies=2, aliases={"Ash, Mira": "Ash, M."})
    >>> [(game.headers["White"], str(game.mainline_moves())) for game in notation.games("short.pgn", limit=1)]
    [('Ash, M.', '1. e4 e5')]
    """
    return Report(Run("fmt", source, as_dict(options), output).finish())


def sort(
    source: Source,
    output: Destination,
    *,
    by: Texts | None = None,
    memory: int | None = None,
    temp_dir: FilePath | None = None,
    **options: Unpack[Options],
) -> Report:
    """Copies the games in order of any columns, such as `"date:desc"`, or else in the standard's order.

    >>> _ = notation.sort("games.pgn", "sorted.pgn", by="plies:desc,date")
    >>> notation.read("sorted.pgn", "plies").to_list("plies")
    [18, 18, 13]
    """
    given = as_dict(options, by=_names(by) or None, memory=memory, temp_dir=temp_dir)
    return Report(Run("sort", source, given, output).finish())


def split(
    source: Source,
    output: FilePath,
    *,
    by: str | None = None,
    games: int | None = None,
    size: int | None = None,
    force: bool = False,
    memory: int | None = None,
    temp_dir: FilePath | None = None,
    **options: Unpack[Options],
) -> list[Path]:
    """Copies the games to files in a folder: `by` a column, so many `games` to a file, or up to `size` bytes.

    It gives the files. Broken games get one of their own. A file that is there already is replaced only with `force`.

    >>> [path.name for path in notation.split("games.pgn", "years", by="year")]
    ['2024.pgn', '2023.pgn']
    """
    given = as_dict(options, by=by, games=games, size=size, memory=memory, temp_dir=temp_dir)
    return list(map(Path, Run("split", source, given).finish_in_folder(output, force).file_names))


def dedupe(
    source: Source,
    output: Destination,
    *,
    against: FilePath | Iterable[FilePath] | None = None,
    duplicates: FilePath | None = None,
    report: FilePath | None = None,
    near_misses: bool = False,
    temp_dir: FilePath | None = None,
    **options: Unpack[Options],
) -> Report:
    """Copies the games, with only the fullest copy of each; with `against`, only those that these files lack.

    `duplicates` gets the games that are removed, and `report` a line of JSON for each.

    >>> from pathlib import Path
    >>> done = notation.dedupe(["games.pgn", Path("games.pgn").read_bytes()], "unique.pgn")
    >>> done["compared"], done["removed"]
    (6, 3)
    """
    master = [against] if isinstance(against, (str, os.PathLike)) else list(against or ())
    if against is not None and not master:
        raise QueryError("against is empty; to leave it out, pass None")
    given = as_dict(options, against=list(map(os.path.expanduser, master)), near_misses=near_misses, temp_dir=temp_dir)
    others = [None if path is None else os.fspath(path) for path in (duplicates, report)]
    return Report(Run("dedupe", source, given, output, *others).finish())


def merge(
    source: Source,
    output: Destination,
    *,
    plies: int | None = None,
    no_chapters: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Writes the games as one game with variations, or one for each start. It warns where they conflict.

    >>> notation.merge("games.pgn", "repertoire.pgn", plies=4)
    games: 3
    trees: 1
    conflicts: 0
    """
    return Report(Run("merge", source, as_dict(options, plies=plies, no_chapters=no_chapters), output).finish())


def unmerge(source: Source, output: Destination, **options: Unpack[Options]) -> Report:
    """Writes each line of each game as a game of its own.

    >>> notation.unmerge("games.pgn", "lines.pgn")["games"]
    5
    """
    return Report(Run("unmerge", source, as_dict(options), output).finish())
