"""Writes one CSV row a ply with python-chess, in the way that its manual suggests."""

import csv
import sys

import chess.pgn


def main(path: str) -> None:
    rows = csv.writer(sys.stdout, lineterminator="\n")
    rows.writerow(["san", "uci", "fen_after", "clock"])
    with open(path, encoding="utf-8") as pgn:
        while (game := chess.pgn.read_game(pgn)) is not None:
            board = game.board()
            for node in game.mainline():
                san, uci = board.san(node.move), board.uci(node.move)
                board.push(node.move)
                rows.writerow([san, uci, board.fen(en_passant="fen"), node.clock()])


if __name__ == "__main__":
    main(sys.argv[1])
