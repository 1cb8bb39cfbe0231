"""`pgn.read_game` and its kin, on every kind of open file."""

import gzip
import io
import random
import warnings
from pathlib import Path

import notation
import pytest
from notation import pgn

MOVETEXTS = [
    "1. e4 e5 1-0",
    "1. e4 {and 1-0\n\nfollows *\n[%clk 0:01:00]} *",
    "1. e4 ; could resign 0-1\n\n1... e5 *",
    "1. d4 1-0 {Weiß gewinnt}",
    "1. d4 (1. c4\n\n1... e5) d5",
    "1. e4 {" + "long ♘ " * 2000 + "} *",
    "",
]


class Pipe(io.StringIO):
    def tell(self):
        raise io.UnsupportedOperation


def on_disk(text):
    Path("some.pgn").write_bytes(text.encode())
    return open("some.pgn", encoding="utf-8")


def compressed(text):
    return gzip.open(io.BytesIO(gzip.compress(text.encode())), "rt", encoding="utf-8")


def read_all(file):
    return [str(game) for game in iter(lambda: pgn.read_game(file), None) if not game.errors]


def random_file(seed, gaps, movetexts=MOVETEXTS):
    chance = random.Random(seed)
    games = [f'[Event "é"]\n[Round "{n}"]\n\n{chance.choice(movetexts)}{chance.choice(gaps)}' for n in range(12)]
    return "".join(games).replace("\n", chance.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("opened", [io.StringIO, on_disk, Pipe])
@pytest.mark.filterwarnings("ignore::notation.NotationWarning")
def test_the_games_are_those_of_games(opened, seed):
    text = random_file(seed, ["\n", "\n\n\n", "\n\n{a last word}\n\n", "\n\nRound 3 report\n\n"])
    with opened(text) as file:
        assert read_all(file) == [str(game) for game in notation.games(text.encode())]


@pytest.mark.parametrize("step", [pgn.read_game, pgn.read_headers, pgn.skip_game])
@pytest.mark.parametrize("opened", [io.StringIO, on_disk, compressed])
def test_an_offset_leads_back_to_its_game(opened, step):
    # A compressed file cannot go back, so there a game must end with a result and a blank line.
    text = random_file(1, ["\n\n"], MOVETEXTS[:4]) if opened is compressed else random_file(1, ["\n", "\n\n"])
    offsets = []
    games = [str(game) for game in notation.games(text.encode())]
    with opened(text) as file:
        while (offset := file.tell()) >= 0 and step(file):
            offsets.append(offset)
    with opened(text) as file:
        for offset, game in reversed(list(zip(offsets, games, strict=True))):
            file.seek(offset)
            assert str(pgn.read_game(file)) == game


def test_many_games_on_one_line_are_read_one_at_a_time():
    file = io.StringIO('[White "A"] 1. e4 * ' * 5000)
    assert (pgn.read_game(file).next().san(), file.tell()) == ("e4", 20)


def test_text_between_games_gets_a_warning():
    with pytest.warns(notation.NotationWarning, match="left out"):
        assert len(read_all(io.StringIO('Round 3 report\n\n[White "A"]\n\n1. e4 *\n'))) == 1


def test_a_broken_game_has_its_error_and_loses_no_move():
    with pytest.warns(notation.NotationWarning, match="broken"):
        game = pgn.read_game(io.StringIO('[White "A"]\n\n1. e4 (1. d4) e5 2. Ke3 {oh} Nc6 1-0'))
    assert ([type(error) for error in game.errors], game.end().san()) == ([notation.IllegalMoveError], "e5")
    assert game.to_pgn(headers=False) == "1. e4 e5 {as written: 1. e4 (1. d4) e5 2. Ke3 (oh) Nc6 1-0} 1-0"


def test_headers_are_those_that_were_written():
    headers = pgn.read_headers(io.StringIO('[Board "2"]\n[White "A"]\n\n1. e5 1-0'))
    assert list(headers.items()) == [("White", "A"), ("Board", "2")]


def test_builders_give_a_game_its_tags_or_its_last_board():
    text = '[FEN "8/4k3/8/8/8/8/8/PP6 w - - 0 1"]\n[Variant "Horde"]\n\n1. a3 ({or} 1. b3 $1) {here} Ke6 *'
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        plain, built, headers, board = (
            pgn.read_game(io.StringIO(text), Visitor=visitor)
            for visitor in (pgn.GameBuilder, pgn.Game.builder, pgn.HeadersBuilder, pgn.BoardBuilder)
        )
    assert built.accept(pgn.StringExporter(headers=False)) == plain.accept(pgn.StringExporter(headers=False))
    assert (headers.board(), board) == (plain.board(), plain.end().board())


def test_exporters_gather_their_games():
    game, file = notation.parse("1. e4 $1 {good} (1. d4) e5 *"), io.StringIO()
    exporter = pgn.StringExporter(headers=False, comments=False, variations=False)
    assert [game.accept(exporter), game.accept(exporter)][1] == str(exporter) == "1. e4 e5 *\n\n1. e4 e5 *"
    assert game.accept(pgn.FileExporter(file, headers=False)) == len(file.getvalue())
    assert file.getvalue() == "1. e4 $1 { good } ( 1. d4 ) 1... e5 *\n\n"


def test_a_file_that_was_read_is_not_replaced_by_some_of_its_games(sample):
    with open("games.pgn", encoding="utf-8") as file:
        game = pgn.read_game(file)
    with pytest.raises((notation.NotationError, OSError)):
        notation.write([game], "games.pgn")
    assert Path("games.pgn").read_bytes() == sample


def test_a_late_comment_in_a_compressed_file_is_a_game_of_its_own():
    game = '[Event "Club"]\n[White "Ash"]\n\n1. e4 1-0\n\n'
    file = compressed(game + "{one}\n\n" + game + game + "{last}\n")
    assert [game.comment for game in iter(lambda: pgn.read_game(file), None)] == ["", "one", "", "", "last"]
