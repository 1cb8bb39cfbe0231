"""`notation explore`, as a browser and Lichess's own client use it."""

import os
import statistics
import subprocess
from contextlib import contextmanager

import berserk
import pytest
from playwright.sync_api import expect
from support import (
    DESKTOP,
    LESSON,
    PHONE,
    PHONE_SIDEWAYS,
    TABLET,
    TOUCH,
    copied,
    current,
    drag,
    drawn,
    press,
    saved,
    tap,
)

MARKUP = "<img src=x onerror=alert(1)>"
ITALIAN = "e2e4,e7e5,g1f3,b8c6,f1c4,f8c5"


def game(white, black, rating, year, moves):
    tags = {"White": white, "Black": black, "WhiteElo": rating, "BlackElo": rating, "Date": f"{year}.01.01"}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n\n"


GAMES = "".join(
    [
        LESSON + "\n",
        *(
            game("Korchnoi, Viktor", "Elm", 2000 + n, 2000 + n, "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0")
            for n in range(14)
        ),
        game("Elm", "Korchnoi,V", 2400, 1990, "1. e4 c5 0-1"),
        game("Kortchnoi, Viktor", "Elm", 2300, 1980, "1. d4 d5 1/2-1/2"),
        f'[Event "{MARKUP}"]\n' + game(MARKUP, "Elm", 1000, 1970, f"1. b3 {{{MARKUP}}} e5 0-1"),
    ]
)


@contextmanager
def serving(path):
    command = [os.environ["NOTATION"], "explore", path, "--port", "0", "--no-open", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as child:
        try:
            yield child.stdout.readline().strip()
        finally:
            child.terminate()


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "club.pgn"
    path.write_text(GAMES, encoding="utf-8")
    with serving(path) as address:
        yield address


def expect_moves(page, *moves):
    expect(page.locator("#results[aria-busy=false] #moves tbody button")).to_have_text(list(moves))


def test_berserk_gets_positions_and_games(root):
    explorer = berserk.Client(explorer_url=root).opening_explorer
    answer = explorer.get_masters_games(play=ITALIAN.split(","), since=2010, until=2012, top_games=2)
    assert [(move["uci"], move["white"], move["averageRating"]) for move in answer["moves"]] == [("e1h1", 3, 2011)]
    assert [listed["year"] for listed in answer["topGames"]] == [2012, 2011]
    assert explorer.get_otb_master_game(answer["topGames"][0]["id"]).strip() in GAMES
    with pytest.raises(berserk.exceptions.ResponseError, match="400"):
        explorer.get_masters_games(play=["e2e5"])


def test_moves_are_made_by_drag_row_and_keys_and_taken_back_by_the_browser(visit, root):
    page = visit(root)
    drag(page, "e2e5")
    drag(page, "e2e4")
    expect_moves(page, "e5", "c5")
    page.click("#moves tbody tr")
    expect_moves(page, "♘f3")
    page.keyboard.type("Nf3\n")
    expect_moves(page, "♘c6", "d6")
    press(page, "ArrowDown", "ArrowDown", "Enter")
    expect_moves(page, "♗c4")
    page.go_back()
    expect_moves(page, "♘c6", "d6")
    press(page, "ArrowRight")
    expect(current(page)).to_have_text("♘c6")
    press(page, "ArrowLeft", "ArrowLeft", "F")
    link = copied(page, "#copy-link")
    assert link == f"{root}?play=e2e4,e7e5,g1f3,b8c6&at=2&side=black"
    page.reload()
    expect_moves(page, "♘f3")
    assert drawn(page) == "RNBKQBNR/PPP1PPPP/8/3P4/3p4/8/ppp1pppp/rnbkqbnr"
    drag(page, "f2f4")
    expect(page.locator("#nothing")).to_have_text("No game had this position.")
    assert copied(page, "#copy-fen") == "rnbqkbnr/pppp1ppp/8/4p3/4PP2/8/PPPP2PP/RNBQKBNR b KQkq f3 0 2"


@pytest.mark.parametrize("target", ["g1", "h1"])
def test_a_tap_castles_by_either_square(visit, root, target):
    page = visit(root, f"?play={ITALIAN}", **TOUCH)
    tap(page, "e1", target)
    expect(current(page)).to_have_text("4.O-O")
    assert page.url.endswith(",e1g1")


def test_games_come_in_pages_and_open_at_the_position_with_their_notes(visit, root):
    page = visit(root, "?play=g1f3,e7e5,e2e4")
    expect(page.locator("#range")).to_have_text("1–12 of 15")
    page.click("#next-page")
    expect(page.locator("#range")).to_have_text("13–15 of 15")
    page.click("#games a:has-text('Ash, Mira')")
    for _ in range(2):
        expect(current(page)).to_have_text("2.♘f3")
        expect(page.locator("#text")).to_contain_text("Solid, but it shuts in the bishop")
        expect(page.locator("#games [aria-current]")).to_contain_text("Ash, Mira")
        page.reload()
    expect_moves(page, "♘c6", "d6")
    assert "Too greedy" in saved(page, "#save-game")
    press(page, "ArrowRight", "ArrowDown")
    expect_moves(page, "♗c4")
    drag(page, "d2d4")
    expect(page.locator("#text .moves")).to_contain_text("1.e4 e5 2.♘f3 ♘c6 3.d4")
    page.go_back()
    expect(current(page)).to_have_text("2…♘c6")
    press(page, "Escape", "Escape")
    expect(current(page)).to_have_text("2.e4")


def test_filters_select_say_what_a_name_matched_and_are_saved(visit, root):
    page = visit(root)
    page.fill("[name=player]", "Viktor Korchnoi")
    press(page, "Enter")
    expect(page.locator("#spellings bdi")).to_have_text(["Korchnoi, Viktor", "Korchnoi,V"])
    expect(page.locator("#score-heading")).to_have_text("Won / drawn / lost")
    page.click("#spellings button:has-text('Kortchnoi')")
    expect_moves(page, "e4", "d4")
    page.click("#color label:has-text('White')")
    for name, value in {"min_elo": "2005", "until": "2010", "where": "result == 1-0"}.items():
        page.fill(f"[name={name}]", value)
    press(page, "Enter")
    page.reload()
    expect(page.locator("#range")).to_have_text("1–6 of 6")
    assert saved(page, "#save").count("[White ") == 6
    page.fill("[name=where]", "whte == 1")
    press(page, "Enter")
    expect(page.locator("#problem")).to_contain_text("there is no column `whte`")
    expect(page.locator("#results")).to_be_hidden()
    page.go_back()
    expect(page.locator("[name=where]")).to_have_value("result == 1-0")
    page.click("#clear")
    expect(page.locator("#range")).to_have_text("1–12 of 18")


def test_the_board_takes_the_keys_back_from_the_filters(visit, root):
    page = visit(root)
    page.fill("[name=player]", "Elm")
    page.click("#color label:has-text('White')", delay=300)
    expect(page.locator("#range")).to_have_text("1–1 of 1")
    press(page, "ArrowRight")
    expect_moves(page, "c5")
    page.focus("[name=player]")
    drag(page, "c7c5")
    expect(current(page)).to_have_text("c5")
    page.keyboard.type("nf3\n")
    expect(current(page)).to_have_text("2.♘f3")


def test_on_a_phone_the_board_stays_in_view_above_the_moves(visit, root):
    page = visit(root, **TOUCH)
    page.locator("#games li").last.scroll_into_view_if_needed()
    expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_a_position_is_pasted_and_a_wrong_one_is_explained(visit, root):
    page = visit(root, "?play=e2e4,e2e4")
    expect(page.locator("#problem")).to_contain_text("cannot play `e2e4`")
    paste = """text => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    page.evaluate(paste, "1. d4")
    expect_moves(page, "d5")
    page.evaluate(paste, "r3k3/8/8/8/1p6/8/P6p/R3K3 w Qq - 0 40")
    expect_moves(page, "a4")
    page.evaluate(paste, "8/8/8/8/8/8/8/8 w - - 0 1")
    expect(page.locator("#problem")).to_contain_text("king")


def test_a_games_text_stays_text(visit, root):
    page = visit(root, "?play=b2b3&player=Elm")
    page.click("#games li a")
    expect(page.locator("#text .comment")).to_have_text(MARKUP)
    expect(page.locator("#far-seat, #near-seat")).to_contain_text(["Elm", MARKUP])
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("size", [DESKTOP, (1024, 700), PHONE, PHONE_SIDEWAYS, TABLET], ids=str)
def test_the_board_and_the_first_move_are_both_in_view(visit, root, size):
    page = visit(root, "?play=e2e4", size=size)
    for part in ["#board", "#controls", "#moves tbody tr"]:
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


# Plays the commonest moves, and gives the milliseconds from each click until the new board and tables are laid out.
TIMING = """async (plies) => {
    const [results, board, times] = [document.getElementById("results"), document.getElementById("board"), []];
    const settled = () => new Promise((done) => {
        const observer = new MutationObserver(() => {
            if (results.ariaBusy === "true" || !board.matches(".movable")) return;
            observer.disconnect();
            done(document.body.offsetHeight);
        });
        observer.observe(document.body, { attributes: true, subtree: true });
    });
    for (let row; times.length < plies && (row = document.querySelector("#moves:not([hidden]) tbody tr")); ) {
        await new Promise((done) => setTimeout(done, 200));
        const start = performance.now();
        row.click();
        await settled();
        times.push(performance.now() - start);
    }
    return times;
}"""


@pytest.mark.skipif("GAMES" not in os.environ, reason="GAMES names no file to time")
def test_print_the_time_from_a_move_to_the_updated_page(visit, capsys):
    player = os.environ.get("PLAYER", "Carlsen")
    with serving(os.environ["GAMES"]) as address:
        for filters in [
            "",
            f"player={player}&color=white",
            "min_elo=2500&since=2000",
            "where=plies<60 and result!=0-1",
        ]:
            page = visit(address, f"?{filters}")
            page.wait_for_selector("#results[aria-busy=false]", timeout=120_000)
            times = page.evaluate(TIMING, int(os.environ.get("PLIES", "20")))
            assert times, f"no game passes {filters}"
            with capsys.disabled():
                figures = f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms"
                print(f"\n{filters or 'no filter'}: {len(times)} moves, {figures}", end="")
