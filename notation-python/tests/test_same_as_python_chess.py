"""Seeded random sequences of calls, which must give the same in python-chess and here."""

import copy
import io
import pickle
import random

import chess
import chess.pgn
import chess.polyglot
import chess.variant
import notation
import pytest

LIBRARIES = notation, chess

OF_BOARD = """fen shredder_fen board_fen epd ply is_check is_checkmate is_stalemate is_game_over result outcome
    is_variant_end is_variant_win is_variant_loss is_variant_draw has_legal_en_passant is_repetition is_fifty_moves
    is_fivefold_repetition is_seventyfive_moves can_claim_draw checkers was_into_check clean_castling_rights
    castling_xfen has_chess960_castling_rights piece_map piece_count unicode root mirror __str__ __repr__
    generate_legal_captures generate_castling_moves generate_legal_ep is_valid"""
OF_STANDARD_BOARD = "status is_insufficient_material generate_pseudo_legal_captures has_pseudo_legal_en_passant"
ATTRIBUTES = """turn fullmove_number halfmove_clock ep_square castling_rights occupied occupied_co chess960 promoted
    pawns kings move_stack legal_moves"""
OF_ANY_MOVE = "is_legal is_capture is_en_passant is_castling is_kingside_castling is_zeroing"
OF_LEGAL_MOVE = "san lan uci xboard is_irreversible gives_check gives_checkmate"
OF_COLOR_AND_SQUARE = "attackers is_attacked_by pin is_pinned"

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/1P4p1/8/2pP4/8/8/p4P2/R3K2R w KQkq c6 92 40",
    "4k3/8/8/8/8/8/8/R3K2N b Q - 140 90",
    "1r2k1r1/pp4pp/8/8/8/8/PP4PP/1R2K1R1 w KQkq - 0 1",
]


def plain(value):
    """A value of either library, in a form that can be compared."""
    kind = type(value).__name__
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    if kind == "SquareSet":
        return int(value)
    if kind == "Outcome":
        return value.termination.name, value.winner
    if kind.endswith("Board"):
        return kind, value.fen(en_passant="fen"), plain(value.move_stack)
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if kind.endswith("MoveGenerator") or hasattr(value, "__next__"):
        return sorted(map(str, value))
    return str(value) if kind in ("Move", "Piece") else value


class Pair:
    """One object of each library."""

    def __init__(self, make):
        self.objects = [make(library) for library in LIBRARIES]
        self.theirs = self.objects[1]

    def check(self, name, call):
        """Calls a function with each library and its object. Both must give the same, or raise the same."""
        before, results = repr(self.theirs), []
        for library, value in zip(LIBRARIES, self.objects, strict=True):
            try:
                results.append(plain(call(library, value)))
            except (ValueError, LookupError) as error:
                results.append(type(error).__name__.replace("NotationError", "ValueError"))
        assert results[0] == results[1], f"{name} on {before}"

    def call(self, name, *arguments, **keywords):
        """A move is given as `["e2e4"]`."""

        def call(library, value):
            given = [library.Move.from_uci(*one) if isinstance(one, list) else one for one in arguments]
            return getattr(value, name)(*given, **keywords)

        self.check(f"{name}{arguments}", call)


def ucis(moves):
    return sorted(move.uci() for move in moves)


def ask_about_board(pair, chance):
    is_standard = pair.theirs.uci_variant == "chess"
    for name in OF_BOARD.split() + OF_STANDARD_BOARD.split() * is_standard:
        pair.call(name)
    for name in ATTRIBUTES.split() + ["pseudo_legal_moves"] * is_standard:
        pair.check(name, lambda _, board, name=name: getattr(board, name))
    pair.call("fen", en_passant=chance.choice(["legal", "fen", "xfen"]), promoted=chance.choice([None, True, False]))
    pair.call("outcome", claim_draw=True)
    pair.call("copy", stack=chance.choice([True, False, 2]))
    pair.call("generate_legal_moves", chance.getrandbits(64), chance.getrandbits(64))
    pair.check("hash", lambda library, board: library.polyglot.zobrist_hash(board))
    pair.check("copies", lambda _, board: [copy.copy(board), copy.deepcopy(board), pickle.loads(pickle.dumps(board))])
    color, square = chance.random() < 0.5, chance.randrange(64)
    for name in OF_COLOR_AND_SQUARE.split() * is_standard:
        pair.call(name, color, square)
    for name in "king", "has_kingside_castling_rights", "has_queenside_castling_rights":
        pair.call(name, color)
    any_move = chess.Move(*chance.sample(range(64), 2)).uci()
    legal = ucis(pair.theirs.legal_moves)
    for uci in any_move, chance.choice(legal or [any_move]):
        for name in OF_ANY_MOVE.split() + OF_LEGAL_MOVE.split() * (uci in legal):
            pair.call(name, [uci])
        pair.call("parse_uci", uci)
        if uci in legal:
            pair.call("parse_san", pair.theirs.san(chess.Move.from_uci(uci)))


def change_board(pair, chance):
    theirs, square = pair.theirs, chance.randrange(64)
    name, value = chance.choice(
        [
            ("turn", not theirs.turn),
            ("halfmove_clock", chance.choice([0, 99, 149])),
            ("fullmove_number", square + 1),
            ("castling_rights", chance.getrandbits(64) & chess.BB_CORNERS),
        ]
    )
    symbol, pseudo_legal = chance.choice("PNBRQpnbrq"), ucis(theirs.pseudo_legal_moves)
    match chance.randrange(8):
        case 0 | 1:
            pair.check(name, lambda _, board: [setattr(board, name, value), board.move_stack, board.turn])
            # python-chess looks for repetitions by taking back moves and playing them again, which undoes the change.
            pair.call("clear_stack")
        case 2:
            pair.check("set", lambda library, board: board.set_piece_at(square, library.Piece.from_symbol(symbol)))
        case 3:
            pair.call("remove_piece_at", chance.choice([square, *theirs.piece_map()]))
        case 4:
            pair.call("push", [chance.choice([*pseudo_legal, "0000"])])
        case 5:
            pair.call("apply_mirror")
        case 6:
            pair.call("set_epd", theirs.epd({"hmvc": square, "id": 'a "b"'}))
        case 7:
            pair.call("set_fen", theirs.fen())


def play(pair, chance, steps, *, edits):
    for _ in range(steps):
        legal, roll = ucis(pair.theirs.legal_moves), chance.random()
        if roll < edits and pair.theirs.ep_square is None:
            change_board(pair, chance)
        elif roll > 0.9 or not legal:
            pair.call("pop")
        else:
            # Going back and forth brings about repetitions.
            earlier = [move.uci()[2:4] + move.uci()[:2] for move in pair.theirs.move_stack[-2:-1]]
            pair.call("push_uci", earlier[0] if roll > 0.65 and set(earlier) & set(legal) else chance.choice(legal))
        ask_about_board(pair, chance)


@pytest.mark.parametrize("seed", range(8))
def test_a_board_that_is_played_on_and_changed(seed):
    chess960 = seed >= 4
    pair = Pair(lambda library: library.Board(STARTS[seed % 4], chess960=chess960))
    play(pair, random.Random(seed), 60, edits=0.25)


@pytest.mark.parametrize("kind", notation.variant.VARIANTS[1:], ids=lambda kind: kind.uci_variant)
def test_a_board_of_a_variant(kind):
    play(Pair(lambda library: library.variant.find_variant(kind.aliases[0])()), random.Random(1), 120, edits=0)


GAME = """[White "Ash"]
[Result "1-0"]

{Notes} 1. e4 $1 {[%clk 0:02:59.5] [%eval 0.31,20]} ({Or} 1. d4 d5 (1... f5 $6 2. g3) 2. {then} c4) (1. e4 e6)
1... c5 2. {why} Nf3 (2. b4 $5) 2... d6 1-0
"""


def node_at(game, way):
    for index in way:
        game = game[index]
    return game


def describe(library, game, way):
    node = node_at(game, way)
    return [
        [node.comments, sorted(node.nags), node.clock(), node.ply(), node.board(), way and node.starting_comments],
        [node.is_end(), node.is_mainline(), node.starts_variation(), [child.move for child in node.variations]],
        [str(node.mainline_moves()), way and str(node), node.accept_subgame(library.pgn.StringExporter())],
        [dict(game.headers), game.accept(library.pgn.StringExporter(columns=40))],
        game.accept(library.pgn.GameBuilder()).accept(library.pgn.StringExporter()),
    ]


def change_game(pair, chance, way, step):
    theirs = node_at(pair.theirs, way)
    board, line = theirs.board(), []
    # An engine's line often starts as the game goes on.
    for known in [*theirs.mainline_moves()][: chance.randrange(3)] + [None]:
        line.append((known or chess.Move.from_uci(chance.choice(ucis(board.legal_moves) or ["0000"]))).uci())
        board.push_uci(line[-1])
    index, tag, text = chance.randrange(3), chance.choice(["Site", "White", "ECO"]), f"note {step}"
    reorder = chance.choice(["promote", "demote", "promote_to_main", "remove_variation"])
    change = chance.choice(
        [
            lambda library, node: node.add_variation(library.Move.from_uci(line[0]), comment=text, nags=[index]).ply(),
            lambda library, node: node.add_main_variation(library.Move.from_uci(line[0])).ply(),
            lambda library, node: node.add_line(map(library.Move.from_uci, line), starting_comment=text).ply(),
            lambda _, node: getattr(node, reorder)(index),
            lambda _, node: getattr(node, reorder)(index),
            lambda _, node: node.comments.append(text),
            lambda _, node: node.game().headers.update({tag: text}),
            lambda _, node: node.game().headers.pop(tag),
        ]
    )
    pair.check(f"step {step}", lambda library, game: change(library, node_at(game, way)))


def random_way(game, chance):
    way = []
    while game.variations and chance.random() < 0.75:
        way.append(chance.randrange(len(game.variations)))
        game = game[way[-1]]
    return way


@pytest.mark.parametrize("seed", range(12))
def test_a_game_that_is_changed(seed):
    chance, pair = random.Random(seed), Pair(lambda library: library.pgn.read_game(io.StringIO(GAME)))
    for step in range(40):
        way = random_way(pair.theirs, chance)
        pair.check(f"node {way}", lambda library, game, way=way: describe(library, game, way))
        change_game(pair, chance, random_way(pair.theirs, chance), step)


def test_a_visitor_is_shown_the_same():
    def trace(library, _):
        calls = []

        def recorder(name):
            return lambda _, *arguments: calls.append([name, *map(plain, arguments)])

        names = [name for name in vars(chess.pgn.BaseVisitor) if name.startswith(("begin", "visit", "end"))]
        visitor = type("Trace", (library.pgn.BaseVisitor,), {name: recorder(name) for name in [*names, "result"]})
        game = library.pgn.read_game(io.StringIO(GAME))
        library.pgn.read_game(io.StringIO(GAME.replace("{then}", "")), Visitor=visitor)
        for part in game, game[1], game.mainline():
            part.accept(visitor())
        return calls

    Pair(lambda _: None).check("visitor", trace)


def test_every_shared_constant_and_function_of_squares():
    chance = random.Random(1)
    for ours, theirs in (notation, chess), (notation.pgn, chess.pgn):
        for name in set(ours.__all__) & set(vars(theirs)) - {"SKIP"}:
            mine, other = getattr(ours, name), getattr(theirs, name)
            if name.isupper():
                assert mine == other, name
            elif name.endswith("distance") or name in ("ray", "between"):
                assert all(mine(a, b) == other(a, b) for a in range(64) for b in range(64)), name
            elif name.startswith("square_"):
                assert list(map(mine, range(64))) == list(map(other, range(64))), name
            elif name.startswith(("shift", "flip", "rotate")) or name in ("lsb", "msb", "popcount"):
                assert all(mine(bits) == other(bits) for bits in [0, *map(chance.getrandbits, [64] * 20)]), name
