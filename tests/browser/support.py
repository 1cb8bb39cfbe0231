"""Reads and works the board that the viewer and the explorer share."""

from pathlib import Path

HERE = Path(__file__).parent
LESSON = (HERE / "lesson.pgn").read_text(encoding="utf-8")
DESKTOP, PHONE, PHONE_SIDEWAYS, TABLET = (1366, 768), (360, 680), (740, 340), (820, 1100)
TOUCH = {"size": PHONE, "has_touch": True, "is_mobile": True}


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


def middle(page, square):
    """Where a square is on the screen."""
    box, column, row = page.locator("#board").bounding_box(), "abcdefgh".index(square[0]), 8 - int(square[1])
    if "black" in page.get_attribute("#near-seat", "class"):
        column, row = 7 - column, 7 - row
    return box["x"] + (column + 0.5) * box["width"] / 8, box["y"] + (row + 0.5) * box["height"] / 8


def drag(page, move):
    page.wait_for_selector("#board.movable")
    page.mouse.move(*middle(page, move[:2]))
    page.mouse.down()
    page.mouse.move(*middle(page, move[2:]), steps=2)
    page.mouse.up()


def tap(page, *squares):
    page.wait_for_selector("#board.movable")
    for square in squares:
        page.touchscreen.tap(*middle(page, square))


def copied(page, button):
    page.click(button)
    return page.evaluate("copied")


def saved(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_text(encoding="utf-8")
