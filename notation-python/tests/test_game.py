"""Games and their nodes, with python-chess as the oracle."""

import copy
import dataclasses
import io
import pickle
import random
import time
import warnings
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import notation
import pytest
from notation import Game, Move
from support import script

EXAMPLES = Path(__file__).parents[2] / "examples" / "games.pgn"

ANNOTATED = """[Event "Club"]
[White "Ash, Mira"]
[ECO "B20"]

{Notes} 1. e4 $1 {[%clk 0:02:59.5] [%eval 0.31,20]} {usual} ({Or} 1. d4 d5 (1... f5 $6 2. g3) 2. c4) (1. c4 (1. e4 e6))
1... c5 {[%eval #-3] [%emt 0:00:04] [%cal Ge2e4]} 2. Nf3 {still open} (2. b4 $5) 2... d6 *
"""
BROKEN = (
    b'[White "A"]\n\n1. e4 *\n\n[White "B"]\n\n1. e4 (1. e5) *\n\n[White "C"]\n\n1. e5 *\n\n[White "D"]\n\n1. d4 *\n'
)


def describe(node):
    score, is_child = node.eval(), node.parent is not None
    return [
        [node.san(), node.uci(), node.starting_comments] if is_child else dict(node.headers),
        [node.comments, node.nags, node.clock(), node.emt(), score and repr(score), node.eval_depth()],
        [(arrow.tail, arrow.head, arrow.color) for arrow in node.arrows()],
        [node.ply(), node.turn(), node.board().epd(), [move.uci() for move in node.board().move_stack]],
        [node.is_end(), node.is_mainline(), node.is_main_variation(), node.starts_variation()],
        [[move.uci() for move in node.mainline_moves()], [later.san() for later in node.mainline()], node.end().ply()],
        [describe(child) for child in node.variations],
    ]


def nodes(node):
    return [node, *(later for child in node.variations for later in nodes(child))]


def movetext(game):
    return game.to_pgn(headers=False, width=0)


def test_a_tree_is_that_of_python_chess():
    assert describe(notation.parse(ANNOTATED)) == describe(chess.pgn.read_game(io.StringIO(ANNOTATED)))


def test_games_are_those_of_python_chess():
    def summary(game):
        return [dict(game.headers), [node.board().epd() for node in nodes(game)]]

    with EXAMPLES.open(encoding="utf-8") as file:
        expected = [summary(game) for game in iter(lambda: chess.pgn.read_game(file), None)]
    assert len(expected) > 1
    for validate in True, False:
        assert [summary(game) for game in notation.games(EXAMPLES, validate=validate)] == expected


@pytest.mark.parametrize("seed", range(8))
def test_any_edits_give_the_tree_of_python_chess_and_keep_every_node(seed):
    chance = random.Random(seed)
    ours, theirs = notation.parse(ANNOTATED), chess.pgn.read_game(io.StringIO(ANNOTATED))
    pairs = list(zip(nodes(ours), nodes(theirs), strict=True))
    for step in range(60):
        our_node, their_node = chance.choice(pairs)
        edit = chance.choice(["add", "add", "add", "note", "promote", "demote", "promote_to_main", "remove_variation"])
        if edit == "add":
            move = chance.choice([move for move in their_node.board().legal_moves if not our_node.has_variation(move)])
            name = chance.choice(["add_variation", "add_main_variation"])
            pairs.append(tuple(getattr(node, name)(move, comment=f"new {step}") for node in (our_node, their_node)))
        elif edit == "note":
            for node in our_node, their_node:
                node.comments.append(f"note {step}")
        elif their_node.variations:
            index = chance.randrange(len(their_node.variations))
            for node in our_node, their_node:
                getattr(node, edit)(index)
            pairs = [pair for pair in pairs if pair[1] in nodes(theirs)]
    assert [describe(node) for node, _ in pairs] == [describe(node) for _, node in pairs]
    assert {node for node, _ in pairs} == set(nodes(ours))
    assert [node.move for node in nodes(notation.parse(str(ours)))] == [node.move for node in nodes(ours)]


def test_notes_change_in_place_and_no_change_is_lost():
    game = notation.parse("1. e4 $14 $1 {good} *")
    node = game.next()
    comments = node.comments
    node.set_clock(61.5)
    comments.append("very")
    node.nags.add(2)
    node.nags -= {1}
    game.comment += "Start"
    node.starting_comments.append("first")
    assert movetext(game) == "{Start} 1. {first} e4 $14 $2 {[%clk 0:01:01.5]} {good} {very} *"
    assert (comments, repr(node.nags)) == (node.comments, "{2, 14}")
    node.comments.clear()
    assert (node.comment, node.clock()) == ("", None)


def test_comments_after_a_variation_or_the_result_belong_to_the_move():
    game = notation.parse("1. e4 {a} (1. d4) {b} * {c}")
    game.next().comments.remove("a")
    assert movetext(game) == "1. e4 {b} {c} (1. d4) *"


def test_commands_are_set_and_removed():
    game = notation.parse("1. e4 {good} *")
    for node in game, game.next():
        node.set_eval(chess.engine.PovScore(chess.engine.Mate(2), chess.BLACK), depth=9)
        node.set_emt(3)
        node.set_clock(0)
        node.set_arrows([(0, 9), notation.Arrow(5, 5, "red")])
        assert (node.eval().white(), node.eval_depth(), node.emt(), node.clock()) == (notation.Mate(-2), 9, 3, 0)
        assert node.arrows() == [(5, 5, "red"), (0, 9, "green")]
        for remove in node.set_eval, node.set_emt, node.set_clock:
            remove(None)
        node.set_arrows([])
    assert movetext(game) == "1. e4 {good} *"


def test_an_engines_report_is_turned_to_whites_side():
    game = notation.parse("1. e4 {+0.35/15 0.48s} e5 {-0.20/14 0.5s} *")
    found = [(node.eval().white().score(), node.eval_depth(), node.emt()) for node in game.mainline()]
    assert found == [(35, 15, 0.48), (20, 14, 0.5)]


def test_to_pgn_takes_the_flags_of_fmt_and_leaves_the_game_alone():
    game = notation.parse(ANNOTATED)
    text = game.to_pgn(move_style="long", piece_style="de", strip=["comments", "variations", "nags"], keep_plies=3)
    assert text.endswith("1. e2-e4 c7-c5 2. Sg1-f3 *")
    assert ("ECO" in game.to_pgn(drop_tags=["eco"]), "Leeds" in game.to_pgn(set_tag={"Site": "Leeds"})) == (False, True)
    assert str(game) == str(notation.parse(ANNOTATED))
    with pytest.raises(TypeError, match="did you mean 'width'"):
        game.to_pgn(widht=1)


def test_scores_are_those_of_python_chess():
    def table(kind):
        scores = [kind.Cp(-5), kind.Cp(0), kind.Cp(7), *map(kind.Mate, (-3, -1, 0, 1, 3)), -kind.Mate(0)]
        return [[str(a), str(-a), a.mate(), a.score(), a.score(mate_score=99), [a < b for b in scores]] for a in scores]

    assert table(notation) == table(chess.engine)


def test_the_list_of_variations_removes_and_reorders():
    game = notation.parse("1. e4 (1. d4 d5) (1. c4) e5 *")
    e4, d4, c4 = game.variations
    game.variations.sort(key=lambda node: node.san())
    assert (movetext(game), game.variations) == ("1. c4 (1. d4 d5) (1. e4 e5) *", [c4, d4, e4])
    reply = d4.next()
    game.variations.remove(d4)
    with pytest.raises(ValueError, match="only be removed or reordered"):
        game.variations.append(d4)
    for call in reply.board, lambda: d4.set_clock(1), lambda: d4.add_variation(reply.move), lambda: pickle.dumps(d4):
        with pytest.raises(ValueError, match="no longer in its game"):
            call()
    assert (movetext(game), e4.next().san()) == ("1. c4 (1. e4 e5) *", "e5")


def test_an_edit_that_fails_changes_nothing():
    game = notation.parse("1. e4 *")
    for call in (
        lambda: game.add_variation(Move.from_uci("e7e5")),
        lambda: game.add_line(map(Move.from_uci, ["d2d4", "d4d5"])),
        lambda: game.add_variation(Move.from_uci("d2d4"), nags=[256]),
        lambda: game.setup("4k3/8/8/8/8/8/8/4K3 w - - 0 1"),
        lambda: game.headers.update({"no spaces": "x"}),
        lambda: game.nags.add(1),
        lambda: game.next().set_clock(float("nan")),
    ):
        with pytest.raises(ValueError, match=r"\w"):
            call()
    assert str(game) == str(notation.parse("1. e4 *"))


def test_a_line_that_starts_as_the_game_does_is_a_variation():
    game = notation.parse("1. e4 e5 1-0")
    game.add_line(map(Move.from_uci, ["e2e4", "e7e5", "g1f3"]))
    game.remove_variation(game.add_variation(Move.from_uci("e2e4")))
    assert movetext(game) == "1. e4 (1. e4 e5 2. Nf3) 1... e5 1-0"


def test_removing_a_mate_keeps_the_result():
    game = notation.parse("1. f3 e5 2. g4 Qh4# 0-1")
    game.end().parent.variations.clear()
    assert movetext(game) == "1. f3 e5 2. g4 0-1"


@pytest.mark.parametrize("start", ['[Round "1"] *', "1. e4 *"])
def test_a_line_grows_in_linear_time(start):
    def seconds(plies):
        node, began = notation.parse(start), time.process_time()
        for move in [Move.from_uci(uci) for uci in ("g1f3", "g8f6", "f3g1", "f6g8")] * (plies // 4):
            node = node.add_variation(move, comment="next")
            node.set_clock(node.ply())
        return time.process_time() - began

    assert seconds(4000) < 30 * seconds(400)


def test_a_deep_game_needs_no_deep_stack():
    said = script("""
        import copy, threading, notation
        def work():
            game = notation.parse("1. e4 " + "(1. d4 " * 255 + ")" * 255 + " *")
            game.setup(notation.STARTING_FEN)
            game.headers["Variant"] = "Chess960"
            print(copy.copy(game).to_pgn(move_style="long").count("d2-d4"))
        threading.stack_size(128 << 10)
        threading.Thread(target=work).start()
    """)
    assert said == "255"


def test_a_deleted_tag_is_gone_until_it_is_set():
    game = Game()
    del game.headers["Site"]
    for same in game, copy.copy(game), pickle.loads(pickle.dumps(game)):
        assert ("Site" in same.headers, "Site" in str(same), "Site" in same.to_pgn()) == (False, False, True)
    game.headers["site"] = "Leeds"
    assert (list(game.headers)[1], str(Game.without_tag_roster())) == ("Site", "*")


@pytest.mark.parametrize("text", ["40/7200:20/3600:900+30", "180+0.5", "5400+30d", "-"])
def test_a_time_control_is_that_of_python_chess(text):
    ours, theirs = (kind({"TimeControl": text}).time_control() for kind in (Game, chess.pgn.Game))
    assert (dataclasses.asdict(ours), ours.pgn()) == (dataclasses.asdict(theirs), text)


def test_headers_are_the_same_before_and_after_the_tree_is_built():
    (game,) = notation.games(b'[ECO "C20"] [date "2024-05-01"] [Site "a \\"b\\""] 1. e4 1-0')
    before = list(game.headers.items())
    assert before[1:3] + before[6:] == [("Site", 'a "b"'), ("Date", "2024.05.01"), ("Result", "1-0"), ("ECO", "C20")]
    assert (game.comments, list(game.headers.items())) == ([], before)


def test_headers_change_the_game():
    game = notation.parse(ANNOTATED)
    game.headers["result"] = "0-1"
    del game.headers["ECO"], game.headers["White"]
    assert str(game).endswith("0-1")
    assert (repr(game), "ECO" in game.headers, 5 in game.headers) == ("<Game ? - ?, ????.??.??, 0-1>", False, False)
    game.headers = {"Black": "Birch", "BlackElo": 1900}
    known = {name: value for name, value in game.headers.items() if value.strip("?.*")}
    assert known == {"Black": "Birch", "BlackElo": "1900"}


def test_another_start_changes_the_moves_of_known_nodes():
    game = Game({"FEN": "4k3/8/8/8/8/8/8/R3K3/ w - - 0 7", "Variant": "Crazyhouse"})
    node = game.add_variation(Move.from_uci("a1a4"))
    game.setup("4k3/8/8/8/7R/8/8/4K3 w - - 0 9")
    assert (node.uci(), repr(node), "Variant" in game.headers) == ("h4a4", "<ChildNode 9. Ra4>", False)


def test_a_board_becomes_a_game():
    board = notation.Board(variant="atomic")
    for san in "Nf3", "a6", "Ne5", "a5", "Nxd7":
        board.push_san(san)
    game = Game.from_board(board)
    assert (game.headers["Variant"], movetext(game)) == ("Atomic", "1. Nf3 a6 2. Ne5 a5 3. Nxd7# 1-0")
    assert game.end().board() == board


def test_a_broken_game_is_left_out_with_one_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        games = notation.games(BROKEN)
        assert [game.headers["White"] for game in games] == ["A", "D"]
    assert (len(caught), [problem.game for problem in games.problems]) == (1, [2, 3])


def test_raising_comes_after_the_games_before():
    games = notation.games(BROKEN, errors="raise")
    assert next(games).headers["White"] == "A"
    with pytest.raises(notation.NotationError, match="e5"):
        next(games)
    assert list(games) == []


def test_without_validation_no_move_is_read_until_it_is_asked_for():
    games = [pickle.loads(pickle.dumps(game)) for game in notation.games(BROKEN, validate=False, errors="raise")]
    assert [game.headers["White"] for game in games] == list("ABCD")
    with pytest.raises(notation.NotationError, match="e5"):
        games[2].mainline_moves()


def test_options_select_and_a_closed_reading_ends():
    with notation.games(BROKEN * 3000, where='white == "D"', skip=1, threads=2) as games:
        assert str(next(games).mainline_moves()) == "1. d4"
    assert list(games) == []
    (game,) = notation.games("1. Sf3 {schön} *".encode("latin-1"), pieces="de", encoding="latin1")
    assert movetext(pickle.loads(pickle.dumps(game))) == "1. Nf3 {schön} *"
    with pytest.raises(TypeError, match="limit"):
        notation.games(BROKEN, limt=1)


def test_an_unknown_variant_has_tags_and_text_but_no_board():
    (game,) = notation.games(b'[Variant "Duck"] 1. e5 *')
    assert (game.headers["Variant"], movetext(game), game._repr_svg_()) == ("Duck", "1. e5 *", None)
    for call in game.board, game.mainline_moves, game.mainline:
        with pytest.raises(notation.NotationError, match="not played"):
            call()


def test_a_line_of_epd_is_a_game_with_no_moves():
    first, second = notation.games(b'4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; id "rook";\n4k3/8/8/8/8/8/8/4K3 b - - 3 9\n')
    assert (first.headers["id"], first.headers["bm"], first.is_end(), second.ply()) == ("rook", "Ra7", True, 17)


@pytest.mark.parametrize(("text", "cause"), [("", "0 games"), ("1. e4 * 1. d4 *", "2 games"), ("1. e5 *", "illegal")])
def test_parse_takes_one_sound_game(text, cause):
    with pytest.raises(notation.NotationError, match=cause):
        notation.parse(text)


def test_check_lists_errors_and_warnings():
    text = b'[White "A"]\n[Date "2024-05-01"]\n\n1. e4 (1. e5) *\n\n[White "B"\n\n1. e4 *\n'
    found = [(problem.game, problem.severity, problem.code) for problem in notation.check(text)]
    assert found[:2] == [(1, "warning", "nonstandard-value"), (1, "error", "illegal-move")]
    assert found[2][0] == 2
    assert notation.check(b'[White "A"]\n\n1. e4 *\n') == []
    assert {problem.severity for problem in notation.check(b'[White "A"]\n\n1. e4 *\n', strict=True)} == {"error"}


def test_games_and_nodes_are_pickled_and_copied():
    game = notation.parse(ANNOTATED)
    node = game.variation(1).variation(1).next()
    for _ in range(2):
        for other in pickle.loads(pickle.dumps(game)), copy.copy(game), copy.deepcopy(game):
            assert (describe(other), str(other)) == (describe(game), str(game))
            other.variations.clear()
        assert describe(pickle.loads(pickle.dumps(node))) == describe(node)
        node.comment = "changed"
    assert pickle.loads(pickle.dumps([node.comments, node.nags])) == [["changed"], set()]


def test_a_very_long_game_needs_no_recursion():
    game = notation.parse("Nf3 Nf6 Ng1 Ng8 " * 1500 + "*")
    assert pickle.loads(pickle.dumps(game.end())).ply() == 6000


def test_games_and_nodes_draw_themselves():
    game = notation.parse(ANNOTATED)
    assert game._repr_svg_() == game.end().board()._repr_svg_()
    node = game.next().next()
    assert node._repr_svg_() == node.board().to_svg(arrows=[(notation.E2, notation.E4)]) != node.board().to_svg()
