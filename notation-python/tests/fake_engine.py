"""A UCI engine that sees only a mate in one. After 1. h3 it dies, and after 1. a3 it never moves."""

import sys

import chess

board, lines = chess.Board(), 1
for command in map(str.split, sys.stdin):
    with open("engine.log", "a") as log:
        print(*command, file=log)
    first = board.move_stack[0].uci() if board.move_stack else None
    if command == ["uci"]:
        print("id name Fake 1.0\noption name Hash type spin default 16 min 1 max 64")
        print(
            "option name MultiPV type spin default 1 min 1 max 9\noption name UCI_Chess960 type check default false\nuciok"
        )
    elif command == ["isready"]:
        print("readyok")
    elif command[:3] == ["setoption", "name", "MultiPV"]:
        lines = int(command[-1])
    elif command[0] == "position":
        start, _, moves = " ".join(command[1:]).partition(" moves ")
        board = chess.Board() if start == "startpos" else chess.Board(start[4:], chess960=True)
        for move in moves.split():
            board.push_uci(move)
    elif command == ["quit"] or (command[0] == "go" and first == "h2h3"):
        break
    elif command[0] == "go" and first != "a2a3":
        allowed = command[command.index("searchmoves") :] if "searchmoves" in command else None
        choices = [move for move in board.legal_moves if not allowed or move.uci() in allowed]
        choices.sort(key=lambda move: not board.san(move).endswith("#"))
        for rank, move in enumerate(choices[:lines], 1):
            score = "mate 1" if board.san(move).endswith("#") else f"cp {-rank}"
            print(f"info depth 1 multipv {rank} score {score} nodes 20 time 1500 pv {move}")
        print(f"bestmove {choices[0]}" if choices else "info depth 0 score mate 0\nbestmove (none)")
    sys.stdout.flush()
