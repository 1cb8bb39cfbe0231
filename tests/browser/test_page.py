"""The pages of `notation convert --to html`, as a browser shows and prints them. Start it with `run`."""

import io
import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

HERE = Path(__file__).parent
LESSON = (HERE / "lesson.pgn").read_text(encoding="utf-8")
PUZZLES = (HERE / "puzzles.epd").read_text(encoding="utf-8")
DESKTOP, PHONE, PHONE_SIDEWAYS, TABLET = (1366, 768), (360, 680), (740, 340), (820, 1100)
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path, request):
    """Converts games and opens the page. Any error or request of the page fails the test."""
    faults, pages = [], []

    def show(games, *flags, size=DESKTOP, address="", **context):
        path = tmp_path / f"{len(pages)}.html"
        subprocess.run([os.environ["NOTATION"], "convert", "-q", "-o", path, *flags], input=games.encode(), check=True)
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **context)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(path.as_uri()) or faults.append(sent.url))
        page.goto(path.as_uri() + address, timeout=120_000)
        pages.append(page)
        return page

    yield show
    for index, page in enumerate(pages):
        if folder := os.environ.get("PICTURES"):
            page.screenshot(path=f"{folder}/{request.node.name}-{index}.png")
        page.close()
    assert faults == []


def printed(page, name, paper="A4"):
    """The text of each sheet of paper."""
    folder = os.environ.get("PICTURES")
    pdf = page.pdf(format=paper, path=f"{folder}/{name}.pdf" if folder else None)
    return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(pdf)).pages]


def drawn(page, board="#board"):
    """The rows of a board as they are drawn, from the top, in FEN's letters."""
    rows = [["1"] * 8 for _ in range(8)]
    script = "all => all.map(use => [use.href.baseVal[1], use.x.baseVal.value, use.y.baseVal.value])"
    for piece, x, y in page.locator(f"{board} use[x]").evaluate_all(script):
        if 0 <= y < 800:
            rows[y // 100][x // 100] = piece
    text = "/".join(map("".join, rows))
    for run in range(8, 1, -1):
        text = text.replace("1" * run, str(run))
    return text


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def current(page):
    return page.locator("#text [aria-current]")


def test_keys_step_through_moves_and_variations(show):
    page = show(LESSON)
    assert drawn(page) == "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
    press(page, *["ArrowRight"] * 4, "ArrowDown")
    expect(current(page)).to_have_text("2…♘c6")
    press(page, "End")
    assert drawn(page) == "r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R"
    press(page, *["ArrowLeft"] * 3)
    expect(current(page)).to_have_text("2.♘f3")
    expect(page.locator("#status button")).to_have_text(["2…d6", "2…♘c6", "2…f6?"])
    press(page, "Home", "End")
    assert drawn(page) == "rn1q1bnr/ppp1kB1p/3p2p1/3NN3/4P3/8/PPPP1PPP/R1BbK2R"
    expect(page.locator("#board .check")).to_have_count(1)
    press(page, "ArrowLeft", "ArrowLeft")
    expect(page.locator("#status")).to_contain_text("White mates in 1, clock 0:12:40")


def test_clicks_do_the_same(show):
    page = show(LESSON)
    page.locator("#text b", has_text="4…g6").click()
    assert drawn(page) == "rnbqkbnr/pppp3p/6p1/4p2Q/4P3/8/PPPP1PPP/RNB1KB1R"
    page.click("#back")
    page.locator("#status button").first.click()
    expect(current(page)).to_have_text("♔e7")
    page.click("#board", position={"x": 450, "y": 200})
    expect(current(page)).to_have_text("5.♕xe5+")
    page.click("#first")
    expect(page.locator("#back")).to_be_disabled()


def test_marks_stay_on_their_squares_when_the_board_turns(show):
    page = show(LESSON, color_scheme="dark")
    page.locator("#text b", has_text="g6?").click()
    for f7 in ['x="500" y="100"', 'x="200" y="600"']:
        expect(page.locator("#board .marks > *")).to_have_count(3)
        ring = page.locator("#board .marks circle").bounding_box()
        pawn = page.locator("#board use" + "".join(f"[{place}]" for place in f7.split())).bounding_box()
        assert abs(ring["x"] + ring["width"] / 2 - pawn["x"] - pawn["width"] / 2) < 2
        assert ring["y"] < pawn["y"] + pawn["height"] / 2 < ring["y"] + ring["height"]
        press(page, "f")


def test_special_moves_from_a_fen_seen_by_black(show):
    page = show(LESSON, "--piece-style", "de", address="#game-2")
    assert drawn(page) == drawn(page, "#game-2 figure:first-of-type[data-move='0']") == "3K3R/p6P/8/6p1/8/8/8/3k3r"
    expect(page.locator("#board .marks path")).to_have_count(1)
    press(page, "End")
    expect(current(page)).to_have_text("h1=S")
    assert drawn(page) == "n3RK2/8/7p/8/8/8/8/3k3r"


def test_pieces_in_hand_are_drawn(show):
    page = show(LESSON, address="#game-3")
    press(page, "End")
    expect(page.locator("#board .count")).to_have_text(["2"])
    expect(page.locator('#board use[href="#p"][y="-110"]')).to_have_count(1)


def test_a_game_with_no_board_and_with_markup_in_its_text(show):
    page = show(LESSON, address="#game-4")
    press(page, "ArrowRight", "f", "End")
    expect(page.locator("#board")).to_be_hidden()
    expect(page.locator("#text")).to_contain_text("</script><blink>")
    expect(page.locator("#text")).to_contain_text("<img src=x")
    expect(page.locator("blink, img")).to_have_count(0)
    expect(page).to_have_title("Opening traps")


def test_the_list_is_searched_and_followed_on_a_phone(show):
    page = show(LESSON, size=PHONE, has_touch=True, is_mobile=True)
    page.tap("#show-list")
    page.locator("#search").press_sequentially("ZOE el")
    expect(page.locator("#list a:visible")).to_have_count(1)
    page.tap("#list a:visible")
    expect(page.locator("#text h2")).to_contain_text("Cedar, Zoë")
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
    page.go_back()
    expect(page.locator("#text h2")).to_contain_text("Ash, Mira")


@pytest.mark.parametrize("size", [DESKTOP, PHONE, PHONE_SIDEWAYS, TABLET], ids=str)
def test_the_board_and_the_move_are_both_in_view(show, size):
    page = show(LESSON, size=size)
    press(page, "End")
    for part in [page.locator("#board"), page.locator("#controls"), current(page)]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


def test_with_no_script_it_is_a_document(show):
    page = show(LESSON, size=PHONE, java_script_enabled=False)
    expect(page.locator("button:visible")).to_have_count(0)
    expect(page.locator("#game-1 figcaption")).to_have_text(["After 4…g6", "After 7.♘d5#"])
    page.click("#list a[href='#game-3']")
    expect(page.locator("#game-3 h2")).to_be_in_viewport()


def test_a_puzzle_keeps_its_solution_until_asked(show):
    page = show(PUZZLES, size=PHONE)
    press(page, "n", "n", "ArrowRight")
    expect(page.locator("#text h2")).to_contain_text("Fork")
    assert "c7" not in page.inner_text("body")
    page.click("#reveal")
    press(page, "End")
    assert drawn(page) == "N7/3k4/8/8/8/8/8/4K3"
    press(page, "n")
    expect(page.locator("#text")).to_contain_text("Black to move")
    assert drawn(page) == "R6K/6r1/8/8/8/8/8/3k4"


def test_no_key_is_lost_however_quickly_it_follows_another(show):
    page = show("1. a3 *\n\n1. b3 *\n\n1. e4 *\n")
    page.evaluate("['n', 'n', 'End'].forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key })))")
    page.evaluate("new Promise((done) => setTimeout(done, 100))")
    assert page.url.endswith("#game-3")
    assert drawn(page) == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"


def test_all_games_are_printed_whichever_is_open(show):
    text = " ".join(printed(show(LESSON, address="#game-3", color_scheme="dark"), "handout"))
    for words in ["Ash, Mira", "why it is free", "After 4…g6", "Three special moves", "Cedar", "brilliant move"]:
        assert text.count(words) == 1, words
    assert "Keys and symbols" not in text


def test_solutions_are_printed_on_their_own_sheet(show):
    *questions, solutions = printed(show(PUZZLES * 4, "--piece-style", "en"), "puzzles")
    assert sum(sheet.count("to move") for sheet in questions) == 16
    assert len(questions) == 2
    assert not any("Ra8" in sheet or "Solution" in sheet for sheet in questions)
    assert solutions.count("1.Ra8#") == 4


@pytest.mark.parametrize("has_script", [True, False])
def test_a_long_page_is_printed_whole(show, has_script):
    games = "".join(
        f'[White "Player {number}"]\n[Variant "Duck"]\n\n1. e4 {{note {number}.}} *\n\n' for number in range(120)
    )
    text = " ".join(printed(show(games, java_script_enabled=has_script), "long"))
    assert all(f"note {number}." in text for number in range(120))


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_nine_puzzles_fit_a_sheet(show, paper):
    tags = '[White "Ash, Mira"]\n[Black "Birch, Tom"]\n[Site "Riga"]\n[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]\n'
    sheets = printed(show(f"{tags}\n1. Ra7 *\n\n" * 10, "--puzzles"), f"nine-{paper}", paper)
    assert [sheet.count("to move") for sheet in sheets] == [9, 1, 0]


def test_of_a_thousand_games_most_are_not_built(show):
    page = show((LESSON + "\n") * 250, address="#game-997")
    expect(page.locator("#list [aria-current]")).to_be_in_viewport()
    press(page, "End")
    expect(current(page)).to_have_text("7.♘d5#")
    assert page.locator("main .moves").count() == 101
    page.fill("#search", "crazyhouse")
    expect(page.locator("#list li:not([hidden])")).to_have_count(250)
