import gzip
import pickle

import notation
import pytest


def test_a_broken_game_is_left_out_listed_and_warned_of_once(broken):
    with pytest.warns(notation.NotationWarning, match="2 errors.*e5") as caught:
        table = notation.read(broken * 2, "white,moves")
    assert [warning.filename for warning in caught] == [__file__]
    assert table.to_list("white") == ["A", "C"] * 2
    found = [(p.file, p.game, p.line, p.column, p.severity, p.code) for p in table.problems]
    assert found == [("<bytes>", 2, 7, 4, "error", "illegal-move"), ("<bytes>", 5, 19, 4, "error", "illegal-move")]


def test_errors_can_be_raised_or_ignored(broken):
    quiet = notation.read(broken, "moves", errors="ignore")
    with pytest.raises(notation.NotationError, match="e5") as raised:
        notation.read(broken, "moves", errors="raise")
    assert quiet.problems == [raised.value.problem] == [pickle.loads(pickle.dumps(raised.value)).problem]


def test_a_scan_warns_even_if_its_loop_is_left(broken):
    scan = notation.scan(broken * 2, "moves")
    with pytest.warns(notation.NotationWarning, match="e5") as caught:
        batch = next(iter(scan))
    assert [warning.filename for warning in caught] == [__file__]
    assert len(batch.problems) == len(scan.problems) == 2


def test_only_a_scan_keeps_a_limited_number_of_problems(broken):
    scan = notation.scan(broken * 10_500, "moves", errors="ignore")
    assert sum(map(len, scan)) == 21_000
    assert len(scan.problems) == 10_000
    assert len(notation.read(broken * 10_500, "moves", errors="ignore").problems) == 10_500


def test_a_tag_that_no_game_has_is_a_warning():
    with pytest.warns(notation.NotationWarning, match="whitte"):
        notation.read("games.pgn", "whitte")


def test_a_hint_names_the_keyword():
    assert 'pieces="de"' in notation.read(b"1. Sf3 *", "moves", errors="ignore").problems[0].hint


def test_a_cut_download_gives_its_whole_games(sample):
    packed = gzip.compress(sample * 500)
    with pytest.warns(notation.NotationWarning):
        table = notation.read(packed[: len(packed) // 2])
    assert 0 < len(table) < 1500
    assert table.problems[-1].code == "cut-archive"


def test_the_closing_warning_counts_non_standard_games_by_code():
    assert notation.read(b"1. g1f3 *", "moves").problems == []
    with pytest.warns(notation.NotationWarning, match=r"1 game had .*\(1 bad-value, 1 nonstandard-move\)"):
        assert notation.read(b"1. g1f3 {[%clk soon]} *", "moves,clocks").to_list("clocks") == [[None]]


def test_a_node_and_a_column_read_the_same_clock_and_evaluation():
    pgn = '[Site "ChessGUI"] [TimeControl "7200"] 1. e4 {[%clk 1:59]} e5 {[%eval -30,9]} *'
    first, second = notation.parse(pgn).mainline()
    table = notation.read(pgn.encode(), "clock,eval_cp", per="move")
    assert first.clock() == table.to_list("clock")[0] == 7140
    assert second.eval().white().score() == table.to_list("eval_cp")[1] == 30
