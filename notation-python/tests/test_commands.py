"""The functions for collections of games, held against the commands of their names."""

import gzip
import inspect
import io
import json
import re
import runpy
from pathlib import Path

import notation
import pytest
from notation import _options
from support import ROOT, command

RESULTS = [("Ash, Mira", "Birch", "1-0"), ("Birch", "Cedar", "1/2-1/2"), ("Cedar", "Ash,M", "0-1")]
NIGHT = "".join(f'[Event "Night"]\n[White "{w}"]\n[Black "{b}"]\n[Result "{r}"]\n\n{r}\n\n' for w, b, r in RESULTS)


def flags(options):
    words = []
    for name, value in options.items():
        words += [f"--{name.replace('_', '-')}"]
        words += [] if value is True else [",".join(value) if isinstance(value, list) else value]
    return words


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def more_files(in_a_folder_with_games, sample):
    Path("night.pgn").write_text(NIGHT)
    Path("names.csv").write_text('alias,name\n"Ash,M","Ash, Mira"\n')
    Path("twice.pgn").write_bytes(sample * 2 + NIGHT.encode())


def test_the_shell_and_python_have_the_same_commands_and_options():
    listed = command("--help").stdout.decode().partition("Commands:")[2].partition("Options:")[0]
    names = set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - {"completions", "man", "help", "explore"}
    assert len(names) >= 17 and names <= set(notation.__all__)
    for name in names:
        found = re.findall(r"^ {2,6}(?:-\w, )?--([\w-]+)", command(name, "--help").stdout.decode(), re.MULTILINE)
        shell = {"from_" if flag == "from" else flag.replace("-", "_") for flag in found}
        python = {*getattr(_options, f"{name.title()}Options").__annotations__}
        python |= {"output"} & {*inspect.signature(getattr(notation, name)).parameters}
        assert shell - {"help", "quiet", "no_color"} == python - {"errors", "progress"}, name


def test_the_declared_keywords_are_up_to_date():
    written = runpy.run_path(ROOT / "notation-python/declare_keywords.py")["declarations"]()
    assert Path(_options.__file__).read_text() == written, "run notation-python/declare_keywords.py"


def test_the_commands_that_give_one_value():
    assert notation.count("twice.pgn", player="Birch") == int(command("count", "twice.pgn", "--player", "Birch").stdout)
    assert (
        notation.show("games.pgn", game=2, move=3)
        == command("show", "games.pgn", "--game=2", "--move=3").stdout.decode()
    )
    assert notation.fen("start", "e4", "c5") == command("fen", "start", "e4", "c5").stdout.decode().strip()
    assert list(notation.fmt(["games.pgn", "night.pgn"], check=True, width=20)) == ["games.pgn", "night.pgn"]
    with pytest.raises(notation.NotationError, match="ply 1"):
        notation.fen("start", "e5")


def test_a_book_is_as_deep_as_the_shell_s():
    command("tree", "games.pgn", "-o", "theirs.bin")
    notation.tree("games.pgn", "ours.bin")
    assert Path("ours.bin").read_bytes() == Path("theirs.bin").read_bytes()
    with pytest.raises(notation.QueryError, match="2 plies deep"):
        notation.tree("games.pgn").write("ours.bin")


@pytest.mark.parametrize("name", ["stats", "tree", "standings", "aliases", "check"])
def test_a_report_s_frame_is_its_csv(name):
    frame = getattr(notation, name)("twice.pgn").to_pandas()
    lines = command(name, "twice.pgn", "--to", "csv").stdout.decode().splitlines()
    assert (set(frame.columns), len(frame)) == (set(lines[0].split(",")), len(lines) - 1)


@pytest.mark.parametrize("call", [notation.sort, notation.dedupe, notation.fmt])
def test_an_input_is_replaced_after_the_proof(call):
    call("twice.pgn", "other.pgn")
    call("twice.pgn", "twice.pgn")
    assert Path("twice.pgn").read_bytes() == Path("other.pgn").read_bytes()


@pytest.mark.parametrize(
    ("name", "source", "options", "extensions"),
    [
        ("stats", "games.pgn", {"top": 2}, "txt json"),
        ("stats", "games.pgn", {"by": ["year", "speed"], "player": "Ash"}, "txt json csv tsv"),
        ("tree", "games.pgn", {"line": "1. e4", "plies": 3}, "txt json pgn bin"),
        ("tree", "twice.pgn", {"position": "start", "plies": 2, "min_games": 3, "black": "Birch"}, "json"),
        (
            "standings",
            "night.pgn",
            {"crosstable": True, "aliases": "names.csv", "tie_breaks": ["wins"]},
            "txt json csv",
        ),
        ("aliases", "night.pgn", {}, "csv"),
    ],
)
def test_a_report_is_the_command_s(name, source, options, extensions):
    report = getattr(notation, name)(source, **options)
    for extension in extensions.split():
        command(name, source, *flags(options), "-o", theirs := Path(f"theirs.{extension}"))
        report.write(ours := Path(f"ours.{extension}"))
        assert ours.read_bytes() == theirs.read_bytes() != b""
        if extension == "txt":
            assert str(report) == theirs.read_text("utf-8").rstrip("\n")
        if extension == "json":
            assert report.data == json.loads(theirs.read_bytes())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sort", {}),
        ("sort", {"by": ["plies:desc", "white"], "where": "plies > 0"}),
        ("dedupe", {}),
        ("dedupe", {"against": "games.pgn"}),
        ("merge", {"plies": 6}),
        ("merge", {"no_chapters": True}),
        ("unmerge", {"limit": 3}),
        ("fmt", {"aliases": "names.csv", "move_style": "long", "piece_style": "de", "width": 0, "strip": ["clocks"]}),
    ],
)
def test_the_games_are_the_command_s(name, options):
    command(name, "twice.pgn", *flags(options), "-o", "theirs.pgn")
    text = io.StringIO()
    for output in "ours.pgn.gz", text:
        getattr(notation, name)("twice.pgn", output, **options)
    theirs = Path("theirs.pgn").read_bytes()
    assert gzip.decompress(Path("ours.pgn.gz").read_bytes()) == text.getvalue().encode() == theirs != b""


@pytest.mark.parametrize("options", [{"by": "player"}, {"games": 4}, {"size": 1200}])
def test_the_parts_are_the_command_s(options):
    command("split", "twice.pgn", *flags(options), "-o", "theirs")
    ours = {path.name: path.read_bytes() for path in notation.split("twice.pgn", "ours", **options)}
    assert ours == {path.name: path.read_bytes() for path in Path("theirs").iterdir()}
    assert len(ours) > 1


def test_split_replaces_a_file_only_by_force():
    Path("parts").mkdir()
    Path("parts/002.pgn").write_text("mine")
    before = files()
    with pytest.raises(FileExistsError, match="force="):
        notation.split("games.pgn", "parts", games=1)
    assert files() == before
    assert len(notation.read(notation.split("games.pgn", "parts", games=1, force=True))) == 3
    with pytest.raises(notation.QueryError, match="one of the inputs"):
        notation.split("parts", "parts", games=2, force=True)


def test_dedupe_loses_no_game():
    done = notation.dedupe("twice.pgn", "new.pgn", against=[Path("night.pgn")], duplicates="old.pgn", report="r.jsonl")
    assert sorted(map(str, notation.games(["new.pgn", "old.pgn"]))) == sorted(map(str, notation.games("twice.pgn")))
    assert done["removed"] == len(notation.read("old.pgn")) == len(Path("r.jsonl").read_text().splitlines()) >= 3


def test_a_kept_game_gains_the_notes_of_its_copy(sample):
    done = notation.dedupe([sample, sample.replace(b"The Najdorf.", b"Sharp.")], "out.pgn")
    assert done["enriched"] == 1
    assert all(note in Path("out.pgn").read_text() for note in ("Najdorf.", "Sharp."))


def test_a_broken_game_is_copied_and_warned_of(broken):
    with pytest.warns(notation.NotationWarning, match="1 error"):
        done = notation.sort(broken, "out.pgn", by="final_fen")
    assert [problem.game for problem in done.problems] == [2]
    assert Path("out.pgn").read_text().rstrip().endswith("1. e5 *")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: notation.sort("games.pgn", "games.pgn", limit=1), "not selected"),
        (lambda: notation.dedupe("twice.pgn", "games.pgn", against="games.pgn"), "the master"),
        (lambda: notation.dedupe("twice.pgn", "a.pgn", duplicates="twice.pgn"), "one of the inputs"),
        (lambda: notation.dedupe("twice.pgn", "a.pgn", duplicates="./a.pgn"), "one file"),
        (lambda: notation.dedupe("twice.pgn", "a.pgn", against=[]), "empty"),
        (lambda: notation.dedupe("twice.pgn", "a.pgn", near_misses=True), "needs report"),
        (lambda: notation.tree("games.pgn", plies=4).write("games.pgn"), "has been read"),
        (lambda: notation.standings("night.pgn", aliases="names.csv").write("names.csv"), "has been read"),
        (lambda: notation.tree(notation.games("games.pgn"), plies=4).write("games.pgn"), "has been read"),
        (lambda: notation.merge("games.pgn", "a.csv"), "this output is PGN"),
        (lambda: notation.merge("games.pgn", "a.zip"), ".zst, .gz or .bz2"),
        (lambda: notation.stats("games.pgn").write("a.parquet"), "text, csv"),
        (lambda: notation.split("games.pgn", "a", by="event", games=2), "by cannot be used with games"),
        (lambda: notation.sort("games.pgn", "a.pgn", by="date:up"), ":asc or :desc"),
        (lambda: notation.sort(b"1. e5 *", "night.pgn", by="final_fen", errors="raise"), "illegal"),
        (lambda: notation.standings("night.pgn", tie_breaks=["luck"]), "luck"),
        (lambda: notation.tree("games.pgn", line="1. e5"), "line"),
    ],
)
def test_a_call_that_fails_changes_no_file(call, cause):
    before = files()
    with pytest.raises(notation.NotationError, match=cause):
        call()
    assert files() == before


def test_a_tree_becomes_a_game_and_counts_other_move_orders():
    tree = notation.tree(b"1. d4 Nf6 2. c4 e6 1-0\n1. c4 Nf6 2. d4 g6 0-1", line="1. d4 Nf6 2. c4")
    assert [node.san() for node in tree.to_game().end().parent.variations] == ["e6", "g6"]
    assert (tree["games"], tree["white_wins"], "moves" in tree) == (2, 1, True)


def test_aliases_may_be_a_mapping():
    names = {"Ash,M": "Ash, Mira"}
    assert (
        notation.standings("night.pgn", aliases=names).data == notation.standings("night.pgn", aliases="names.csv").data
    )
    assert len(notation.standings("night.pgn", aliases=names)[0]["players"]) == 3
    assert '[White "Ash, Mira"]' in notation.Game({"White": "Ash,M"}).to_pgn(aliases=names)


def test_a_problem_has_the_board_and_the_mends_that_the_command_gives():
    Path("sheet.pgn").write_text('[White "Ash"]\n\n1. e4 e5 2. Bc5 Nc6 3. Bxf7+ *\n')
    (problem,), theirs = (
        notation.check("sheet.pgn"),
        json.loads(command("check", "sheet.pgn", "--json", check=False).stdout),
    )
    assert (problem.fen, [mend._asdict() for mend in problem.mends]) == (theirs["fen"], theirs["mends"])
    assert (problem.mends[0].written, problem.mends[0].replacement) == ("Bc5", "Bc4")
