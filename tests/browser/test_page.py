"""The pages of `notation convert --to html`, as a browser shows and prints them."""

import io
import os
import subprocess

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from support import (
    DESKTOP,
    HERE,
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

PUZZLES = (HERE / "puzzles.epd").read_text(encoding="utf-8")


def notation(*arguments, games):
    command = [os.environ["NOTATION"], *arguments, "-q"]
    return subprocess.run(command, input=games, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


@pytest.fixture
def show(visit, tmp_path):
    """Converts games and opens the page."""

    def show(games, *flags, command="convert", **context):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        notation(command, "-o", path, *flags, games=games)
        return visit(path.as_uri(), **context)

    return show


def printed(page, name, paper="A4"):
    """The text of each sheet of paper."""
    folder = os.environ.get("PICTURES")
    pdf = page.pdf(format=paper, path=f"{folder}/{name}.pdf" if folder else None)
    return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(pdf)).pages]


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
    expect(page.locator('#board use[href="#p"][y="-100"]')).to_have_count(1)


def test_a_game_with_no_board_and_with_markup_in_its_text(show):
    page = show(LESSON, address="#game-4")
    press(page, "ArrowRight", "f", "End")
    expect(page.locator("#board")).to_be_hidden()
    expect(page.locator("#text")).to_contain_text("</script><blink>")
    expect(page.locator("#text")).to_contain_text("<img src=x")
    expect(page.locator("blink, img")).to_have_count(0)
    expect(page).to_have_title("Opening traps")


def test_the_list_is_searched_and_followed_on_a_phone(show):
    page = show(LESSON, **TOUCH)
    page.locator("#search").press_sequentially("ZOE el")
    expect(page.locator("#list a:visible")).to_have_count(1)
    page.tap("#list a:visible")
    expect(page.locator("#text h2")).to_contain_text("Cedar, Zoë")
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
    page.tap("#forward")
    page.go_back()
    expect(page.locator("#list a:visible")).to_have_count(1)
    page.go_forward()
    expect(current(page)).to_have_text("1.e4")
    page.tap("#show-list")
    expect(page.locator("#search")).to_be_visible()


@pytest.mark.parametrize("size", [DESKTOP, PHONE, PHONE_SIDEWAYS, TABLET], ids=str)
def test_the_board_and_the_move_are_both_in_view(show, size):
    page = show(LESSON, size=size, address="#game-1")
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
    assert page.url.endswith("#game-3/1")
    assert drawn(page) == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"


def print_list(page):
    """Headless Chromium has no dialog, so the button only chooses the games for the next print."""
    page.evaluate("window.print = () => {}")
    page.click("#print-list")
    return page


def test_the_open_game_is_printed_or_else_the_searchs(show):
    page = show(LESSON, address="#game-3")

    def names():
        text = " ".join(printed(page, "some"))
        return [name for name in ["Mira", "Castling", "Cedar"] if name in text]

    assert names() == ["Cedar"]
    page.fill("#search", "philidor")
    assert names() == ["Mira"]


def test_the_whole_list_is_printed_on_request(show):
    text = " ".join(printed(print_list(show(LESSON, address="#game-3", color_scheme="dark")), "handout"))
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
    page = show(games, java_script_enabled=has_script)
    text = " ".join(printed(print_list(page) if has_script else page, "long"))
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


def test_a_link_a_reload_and_the_fen_are_of_the_move(show):
    page = show(LESSON)
    page.locator("#text b", has_text="4…g6").click()
    assert copied(page, "#copy-link") == page.url
    page.reload()
    expect(current(page)).to_have_text("4…g6")
    assert copied(page, "#copy-fen") == "rnbqkbnr/pppp3p/6p1/4p2Q/4P3/8/PPPP1PPP/RNB1KB1R w KQkq - 0 5"
    expect(page.locator(".seat")).to_have_text(["Birch, Tom 1325", "Ash, Mira 1480"])
    press(page, "Escape")
    expect(current(page)).to_have_text("♔e7")
    press(page, "Escape", "f")
    expect(current(page)).to_have_text("d6")
    expect(page.locator("#near-seat")).to_contain_text("Birch")


def test_each_fen_is_the_one_that_the_command_gives(show):
    games = (
        LESSON.rpartition('[Event "')[0]
        + """
        1. Nf3 Nf6 2. Rg1 -- 3. e4 d5 4. e5 Kd7 5. Ke2 *

        [Variant "Chess960"] [FEN "1k6/8/8/8/8/8/7R/1K3R2 w F - 7 9"] 9. Rhh1 Kc8 10. Rh2 Kb8 11. O-O *

        [Variant "Three-check"] 1. e4 f6 2. Qh5+ g6 *"""
    )
    fens, page = [], show(games)
    for _ in range(page.locator("#list a").count()):
        fens += page.evaluate("""() => {
            const [forward, button, fens] = [...["forward", "copy-fen"].map((id) => document.getElementById(id)), []];
            while (!forward.disabled) forward.click(), button.click(), fens.push(copied);
            return fens;
        }""")
        press(page, "n")
    assert fens == notation("convert", "--per", "move", "--columns", "fen_after", games=games).splitlines()[1:]


def test_the_saved_pgn_is_the_games(show):
    page = show(LESSON, address="#game-4")
    whole = notation("fmt", games=LESSON)
    assert saved(page, "#save-list") == whole
    assert saved(page, "#save-game") == whole[whole.rindex("[Event ") :]


def test_a_search_knows_initials_and_accents(show):
    names = ["Rapport,R", "Rapport,J", "Wojtaszek, Radosław", "Hübner, Robert", "Petrosian,TL", "Pert, Richard"]
    tags = '[Black "Elm"] [Round "3"] [Date "2024.03.05"]'
    page = show(
        "".join(
            f'[White "{name}"] {tags} [Site "{site}"] 1. e4 *\n\n' for name, site in zip(names, ["Oslo", "Riga"] * 3)
        )
    )
    expect(page.locator("#list a").first).to_contain_text("round 3 · 5 Mar 2024")
    for query, found in {
        "Richard Rapport": [0],
        "rapport riga": [1],
        "Radoslaw": [2],
        "huebner": [3],
        "Tigran Levonovich Petrosian": [4],
        "richard": [5],
        "round 3 Oslo": [0, 2, 4],
        "round 5": [],
        "Carlsen": [],
    }.items():
        page.fill("#search", query)
        expect(page.locator("#list a:visible .white")).to_have_text([names[place] for place in found])
    expect(page.locator("#found")).to_have_text("No game matches")


def test_the_text_stays_under_the_finger(show):
    page = show(LESSON, address="#game-1", **TOUCH)
    move = page.locator("#text b", has_text="2.♘f3")
    move.evaluate("move => move.scrollIntoView({ block: 'end' })")
    before = move.bounding_box()
    move.tap()
    expect(current(page)).to_have_text("2.♘f3")
    assert move.bounding_box() == before


def test_arrows_before_a_variation_are_on_the_board(show):
    page = show("1. e4 e5 ({[%cal Gc7c5]} 1... c5) *")
    for key, arrows in [("ArrowRight", 1), ("ArrowRight", 0), ("ArrowDown", 1)]:
        press(page, key)
        expect(page.locator("#board .marks path")).to_have_count(arrows)


def test_a_puzzle_is_solved_by_moving_the_pieces(show):
    page = show(PUZZLES, address="#game-3")
    drag(page, "b5b6")
    expect(page.locator("#verdict")).to_have_text("Move a piece.")
    drag(page, "b5d6")
    expect(page.locator("#verdict")).to_contain_text("not it")
    drag(page, "b5c7")
    expect(page.locator("#status")).to_contain_text("♔d7")
    page.reload()
    press(page, "End")
    assert "a8" not in page.inner_text("body")
    drag(page, "c7a8")
    expect(page.locator("#verdict")).to_have_text("Solved!")
    expect(current(page)).to_have_text("2.♘xa8")


def test_each_best_move_solves_a_puzzle_by_tap_or_by_keys(show):
    page = show(PUZZLES, address="#game-4", **TOUCH)
    tap(page, "b2", "b1")
    expect(page.locator("#verdict")).to_contain_text("not it")
    tap(page, "b2", "b7")
    expect(page.locator("#verdict")).to_have_text("Solved!")
    page = show(PUZZLES)
    page.focus("#board")
    press(page, *["ArrowLeft"] * 4, "ArrowDown", "Enter", *["ArrowUp"] * 7, "Enter")
    expect(page.locator("#verdict")).to_have_text("Solved!")


def test_a_promotion_asks_for_the_piece(show):
    page = show("8/5P1k/5K2/8/8/8/8/8 w - - bm f8=R;", **TOUCH)
    tap(page, "f7", "f8", "f8")
    expect(page.locator("#verdict")).to_contain_text("not it")
    tap(page, "f7", "f8", "f6")
    expect(page.locator("#verdict")).to_have_text("Solved!")


def test_standings_fit_a_phone(show):
    games = "".join(f'[White "Player {n}"] [Black "Player {m}"] 1. e4 1-0\n\n' for n in range(9) for m in range(n))
    page = show(games, "--crosstable", command="standings", **TOUCH)
    expect(page.locator("tbody tr").first.locator("td")).to_contain_text(["1", "Player 8", "x", *"11111111", "8.0"])
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
