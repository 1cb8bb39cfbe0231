"""Each command as a function. Its flags are keywords, and `output` is a path or a file object."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from ._game import Game
from ._games import parse
from ._options import FilePath
from ._problems import NotationError, Problem, QueryError
from ._running import Output, Report, Run, data_frame, run
from ._sources import GameStream, NoSources, Source, inputs

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

    from . import _options as keywords


class OpeningTree(Report):
    """The result of `tree`."""

    __module__ = "notation"

    def to_game(self) -> Game:
        """The tree as one game with variations, and the counts in its comments."""
        return parse(self._figures.render("pgn").decode())


class Findings(list[Problem]):
    """The result of `check`."""

    __module__ = "notation"

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each problem."""
        names = [field.name for field in fields(Problem) if field.name not in ("_text", "mends")]
        return data_frame(names, [[getattr(problem, name) for name in names] for problem in self])


def _required(output: Output | None) -> Output:
    if output is None:
        raise QueryError("the games need an output")
    return output


def _only_cell(done: Run) -> str:
    """The result of a command that gives one text, or none if what it was given is wrong."""
    _, rows = json.loads(done.figures.table())
    if not rows:
        raise NotationError(str(done.problems[0]), done.problems[0])
    return str(rows[0][0])


def convert(source: Source, output: Output, **options: Unpack[keywords.ConvertOptions]) -> Report:
    """Turns games into a table, JSON, EPD or a web page, or a table into games.

    >>> _ = notation.convert("games.pgn", "moves.csv", per="move", columns="ply,san")
    """
    return Report(run("convert", source, _required(output), options))


def write(
    source: Source, destination: Output, columns: keywords.Texts | None = None, **options: Unpack[keywords.WriteOptions]
) -> list[Problem]:
    """Writes the games of a frame, of game objects or of any other source, as `convert` does.

    The name tells the format and the compression, as in `games.pgn.zst` or `moves.parquet`, unless `to` does.
    A file object gets PGN by default. A file appears whole or not at all. The other options are those of `read`.
    It gives the problems of the input, such as rows that are no legal game and were left out.

    >>> frame = notation.read("games.pgn", ["white", "black", "result", "moves"]).to_pandas()
    >>> notation.write(frame[frame.result == "1-0"], "wins.pgn")
    []
    >>> len(notation.read("wins.pgn"))
    1
    """
    try:
        sources = inputs(source)
    except NoSources:
        sources = [GameStream([])]
    if not isinstance(destination, (str, os.PathLike)):
        options["to"] = options.get("to") or "pgn"
    return run("convert", sources, _required(destination), {**options, "columns": columns}).problems


def check(source: Source, output: Output | None = None, **options: Unpack[keywords.CheckOptions]) -> Findings:
    """All that is wrong with a source, errors and warnings, in order. Every variation is played.

    With `strict`, the games are held to export format too, and every warning is an error.

    >>> [(problem.line, problem.code) for problem in notation.check(b'[White "Ash"]\\n\\n1. e4 e4 *')]
    [(3, 'illegal-move')]
    """
    return Findings(run("check", source, output, options).checked)


def fmt(source: Source, output: Output | None = None, **options: Unpack[keywords.FmtOptions]) -> Report:
    """Rewrites the selected games in export format or another layout, with any edits. The rest is copied.

    >>> _ = notation.fmt("games.pgn", "short.pgn", keep_plies=2, aliases={"Ash, Mira": "Ash, M."})
    >>> [(game.headers["White"], len(game.mainline_moves())) for game in notation.games("short.pgn", limit=1)]
    [('Ash, M.', 2)]
    """
    needs_output = not (options.get("in_place") or options.get("check"))
    report = Report(run("fmt", source, _required(output) if needs_output else output, options))
    if options.get("check"):
        report.data = [file for (file,) in json.loads(report._figures.table())[1]]
    return report


def filter(source: Source, output: Output, **options: Unpack[keywords.FilterOptions]) -> Report:
    """Copies the selected games byte for byte.

    >>> notation.filter("games.pgn", "ash.pgn", player="Ash")
    games: 2
    """
    return Report(run("filter", source, _required(output), options))


def count(source: Source, output: Output | None = None, **options: Unpack[keywords.CountOptions]) -> int:
    """The number of selected games.

    >>> notation.count("games.pgn", where="plies > 13")
    2
    """
    return int(_only_cell(run("count", source, output, options)))


def index(source: FilePath | Iterable[FilePath], **options: Unpack[keywords.IndexOptions]) -> Report:
    """Writes `FILE.index` beside each file, or brings it up to date. Every call then uses it, and answers sooner.

    >>> notation.index("games.pgn")["games"]
    3
    """
    paths = [source] if isinstance(source, (str, os.PathLike)) else source
    return Report(run("index", None, None, options, [os.path.expanduser(path) for path in paths]))


def stats(source: Source, output: Output | None = None, **options: Unpack[keywords.StatsOptions]) -> Report:
    """Sums up results, players, openings, ratings and lengths; with `by`, gives the score for each value of columns.

    >>> [(row["value"], row["score"]) for row in notation.stats("games.pgn", by="player", top=1)["groups"]]
    [('Ash, Mira', 1.0)]
    """
    return Report(run("stats", source, output, options))


def tree(source: Source, output: Output | None = None, **options: Unpack[keywords.TreeOptions]) -> OpeningTree:
    """The moves that were played from a position by any move order, with their counts and scores.

    Here `position`, one FEN, and `line` say where the tree starts, and select no games.

    >>> [(move["san"], move["games"]) for move in notation.tree("games.pgn", line="1. e4")["moves"]]
    [('c5', 1), ('e5', 1)]
    """
    return OpeningTree(run("tree", source, output, options))


def standings(source: Source, output: Output | None = None, **options: Unpack[keywords.StandingsOptions]) -> Report:
    """The points, ranks, tie-breaks and performances of each event. Read an event's `notes` before you publish it.

    >>> (event,) = notation.standings("games.pgn", combine=True)
    >>> event["players"][0]["player"], event["players"][0]["points"]
    ('Ash, Mira', 2.0)
    """
    return Report(run("standings", source, output, options))


def sort(source: Source, output: Output, **options: Unpack[keywords.SortOptions]) -> Report:
    """Copies the games in order of any columns, such as `"date:desc"`, or else in the standard's order.

    >>> _ = notation.sort("games.pgn", "sorted.pgn", by="plies:desc,date")
    >>> notation.read("sorted.pgn", "plies").to_list("plies")
    [18, 18, 13]
    """
    return Report(run("sort", source, _required(output), options))


def split(source: Source, output: keywords.FilePath, **options: Unpack[keywords.SplitOptions]) -> list[Path]:
    """Copies the games to files in a folder: `by` a column, so many `games` to a file, or up to `size` bytes.

    It gives the files. Broken games get one of their own. A file that is there already is replaced only with `force`.

    >>> [path.name for path in notation.split("games.pgn", "years", by="year")]
    ['2024.pgn', '2023.pgn']
    """
    _, rows = json.loads(run("split", source, os.fspath(output), options).figures.table())
    return [Path(output, name).expanduser() for (name,) in rows]


def dedupe(source: Source, output: Output, **options: Unpack[keywords.DedupeOptions]) -> Report:
    """Copies the games, with one copy of each; with `against`, only those that these files lack.

    `duplicates` gets the games that are removed, and `report` a line of JSON for each.

    >>> from pathlib import Path
    >>> done = notation.dedupe(["games.pgn", Path("games.pgn").read_bytes()], "unique.pgn")
    >>> done["compared"], done["removed"]
    (6, 3)
    """
    return Report(run("dedupe", source, _required(output), options))


def aliases(source: Source, output: Output | None = None, **options: Unpack[keywords.AliasesOptions]) -> Report:
    """Drafts a table of the spellings that seem to be one player. Write it as CSV, read it, and pass it as `aliases=`.

    >>> _ = notation.aliases("games.pgn", "aliases.csv")
    """
    return Report(run("aliases", source, output, options))


def merge(source: Source, output: Output, **options: Unpack[keywords.MergeOptions]) -> Report:
    """Writes the games as one game with variations, or one for each start. It warns where they conflict.

    >>> notation.merge("games.pgn", "repertoire.pgn", plies=4)
    games: 3
    trees: 1
    conflicts: 0
    """
    return Report(run("merge", source, _required(output), options))


def unmerge(source: Source, output: Output, **options: Unpack[keywords.UnmergeOptions]) -> Report:
    """Writes each line of each game as a game of its own.

    >>> notation.unmerge("games.pgn", "lines.pgn")["games"]
    5
    """
    return Report(run("unmerge", source, _required(output), options))


def analyse(source: Source, output: Output, **options: Unpack[keywords.AnalyseOptions]) -> Report:
    """Annotates games with an engine, or runs a test suite. Ctrl-C keeps the games that are done.

    >>> notation.analyse("games.pgn", "annotated.pgn", depth=1, engine_option={"Hash": 32})["undone"]
    0
    """
    return Report(run("analyse", source, _required(output), options))


def puzzles(source: Source, output: Output, **options: Unpack[keywords.PuzzlesOptions]) -> Report:
    """Makes puzzles of the chances that players missed, or picks some from Lichess's table.

    >>> notation.puzzles(b"1. f3 e5 2. g4 Nc6 *", "sheet.html", depth=1)["puzzles"]
    1
    """
    return Report(run("puzzles", source, _required(output), options))


def show(source: Source, output: Output | None = None, **options: Unpack[keywords.ShowOptions]) -> str:
    """Draws a position of a game, as text or SVG. The source may also be a FEN, or moves.

    An output named `.png` or `.gif` gets a picture, and the board is then given back as text.

    >>> notation.show("1. e4 c5", to="svg")[:4]
    '<svg'
    """
    if isinstance(source, str):
        return _only_cell(run("show", None, output, options, [os.path.expanduser(source)]))
    return _only_cell(run("show", source, output, options))


def fen(position: str, *moves: str, output: Output | None = None, **options: Unpack[keywords.FenOptions]) -> str:
    """The FEN after some moves in SAN or UCI. The position may be a line of EPD, or `"start"`.

    >>> notation.fen("start", "e4 c5", en_passant="legal")
    'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2'
    """
    return _only_cell(run("fen", None, output, {"errors": "raise", **options}, [position, *moves]))


def columns(output: Output | None = None, **options: Unpack[keywords.ColumnsOptions]) -> Report:
    """The built-in columns, with their types and meanings.

    >>> [column["type"] for column in notation.columns() if column["name"] == "plies"]
    ['integer']
    """
    return Report(run("columns", None, output, options))
