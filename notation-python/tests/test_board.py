"""Boards, moves and pieces, with python-chess as the oracle."""

import copy
import pickle
import random
import sys
from xml.etree import ElementTree

import chess
import chess.engine
import chess.pgn
import chess.polyglot
import chess.variant
import notation
import pytest
from notation import Board, Move, Piece, SquareSet

VARIANTS = ["Crazyhouse", "Atomic", "Antichess", "Horde", "King of the Hill", "Racing Kings", "Three-check"]


def ucis(moves):
    return sorted(move.uci() for move in moves)


def random_game(ours, theirs, seed, plies):
    """Gives each move before it is played on both boards."""
    chance = random.Random(seed)
    for _ in range(plies):
        assert ucis(ours.legal_moves) == ucis(theirs.legal_moves)
        if not ours.legal_moves:
            return
        uci = chance.choice(ucis(ours.legal_moves))
        yield Move.from_uci(uci), chess.Move.from_uci(uci)
        ours.push_uci(uci)
        theirs.push_uci(uci)


def ending(board, **options):
    outcome = board.outcome(**options)
    return outcome and (outcome.termination.name, outcome.winner, outcome.result())


@pytest.mark.parametrize("number", [None, 0, 333, 959])
def test_a_whole_game_is_that_of_python_chess(number, request):
    ours, theirs = (kind() if number is None else kind.from_chess960_pos(number) for kind in (Board, chess.Board))
    for our_move, their_move in random_game(ours, theirs, request.node.name, 220):
        assert (ours.fen(), ours.san(our_move), ours.status()) == (theirs.fen(), theirs.san(their_move), 0)
    assert ending(ours) == ending(theirs)
    assert ours.root().variation_san(ours.move_stack) == theirs.root().variation_san(theirs.move_stack)
    while theirs.move_stack:
        assert (ours.pop().uci(), ours.epd()) == (theirs.pop().uci(), theirs.epd())


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_have_the_moves_and_results_of_python_chess(variant):
    ours, theirs = Board(variant=variant), chess.variant.find_variant(variant)()
    assert len(list(random_game(ours, theirs, variant, 150))) > 5
    assert (ours.result(), ours.variant) == (theirs.result(), variant)
    assert eval(repr(ours), vars(notation.variant)) == ours == pickle.loads(pickle.dumps(ours))
    assert type(ours).from_epd(ours.epd())[0].epd() == ours.epd() == theirs.epd()
    assert type(ours) is type(notation.Game.from_board(ours).end().board()) is notation.variant.find_variant(variant)


def test_a_pocket_or_a_count_of_checks_tells_the_variant():
    board = Board("4k3/8/8/8/8/8/8/4K3[Nn] w - - 0 1")
    drop = board.push_san("N@f3")
    assert (board.variant, drop.drop, drop.from_square) == ("Crazyhouse", notation.KNIGHT, notation.F3)
    assert [board.in_pocket(notation.KNIGHT, color) for color in notation.COLORS] == [0, 1]
    assert Board("4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +2+0").checks_given(notation.WHITE) == 2


@pytest.mark.parametrize("halfmoves", [0, 95, 146])
def test_draws_are_claimed_as_in_python_chess(halfmoves):
    ours, theirs = (kind(f"r3k3/8/8/8/8/8/8/4K2R w - - {halfmoves} 90") for kind in (Board, chess.Board))
    seen = set()
    for san in ["Rh2", "Ra7", "Rh1", "Ra8"] * 4:
        for board in ours, theirs:
            board.push_san(san)
        for name in "can_claim_draw", "can_claim_fifty_moves", "can_claim_threefold_repetition", "is_seventyfive_moves":
            assert getattr(ours, name)() == getattr(theirs, name)()
        assert ours.result(claim_draw=True) == theirs.result(claim_draw=True)
        assert ending(ours, claim_draw=True) == ending(theirs, claim_draw=True)
        seen.add(ending(ours, claim_draw=True))
    assert len(seen) > 1


def test_a_bad_move_says_why_and_changes_nothing():
    board = Board("4k3/8/8/8/8/8/8/1N2KN2 w - - 0 1")
    before = board.copy()
    with pytest.raises(notation.AmbiguousMoveError, match="write Nbd2 or Nfd2"):
        board.push_san("Nd2")
    with pytest.raises(notation.IllegalMoveError, match="1N2KN2"):
        board.push(Move(notation.E1, notation.E3))
    with pytest.raises(notation.InvalidMoveError):
        board.push_uci("Nd2")
    with pytest.raises(TypeError, match="a Move is needed"):
        board.push("e1e2")
    with pytest.raises(IndexError):
        board.pop()
    assert (board, board.move_stack) == (before, [])


@pytest.mark.parametrize(
    "call",
    [
        lambda: Board("8/8 w"),
        lambda: Board(variant="duck"),
        lambda: Board.from_chess960_pos(-1),
        lambda: Board().piece_at(64),
        lambda: Board().piece_at(-1),
        lambda: Board().pieces(0, True),
        lambda: Board().king(2),
        lambda: Board().fen(en_passant="never"),
        lambda: Board().to_svg(arrows=[(1, 2, "pink")]),
        lambda: Board().__setstate__(("Standard", False, [], None)),
        lambda: Move.from_uci("e2e2"),
        lambda: Board().epd({"a b": 1}),
        lambda: Piece.from_symbol("é"),
        lambda: notation.parse_square("j9"),
        lambda: notation.piece_name(0),
    ],
)
def test_a_bad_argument_is_a_value_error(call):
    with pytest.raises(ValueError, match=r"\w"):
        call()


def test_legal_moves_follow_the_board_and_allow_a_search():
    def perft(board, depth):
        count = 0
        for move in board.legal_moves:
            board.push(move)
            count += perft(board, depth - 1) if depth > 1 else 1
            board.pop()
        return count

    board = Board()
    moves = board.legal_moves
    assert perft(board, 3) == 8902
    e4 = board.push_san("e4")
    assert (e4 in moves, Move.null() in moves, Move.from_uci("e7e5") in moves) == (False, False, True)
    board.push(Move.null())
    assert (board.turn, board.peek(), bool(board.peek())) == (notation.WHITE, Move(0, 0), False)


def test_find_move_promotes_and_castles():
    board = Board("8/P6k/8/8/8/8/8/4K2R b K - 0 1")
    board.push_san("Kg7")
    found = [board.find_move(notation.A7, notation.A8), board.find_move(notation.A7, notation.A8, notation.ROOK)]
    assert ucis([*found, board.find_move(notation.E1, notation.H1)]) == ["a7a8q", "a7a8r", "e1g1"]


def test_a_move_of_python_chess_is_taken():
    board, theirs = Board(), chess.Move.from_uci("e2e4")
    assert theirs in board.legal_moves
    assert (board.san_and_push(theirs), board.peek() == theirs, board.peek() == "e2e4") == ("e4", True, False)


@pytest.mark.parametrize(("stack", "kept"), [(True, 3), (False, 0), (1, 1), (2, 2), (9, 3)])
def test_a_copy_changes_apart(stack, kept):
    board = Board()
    moves = [board.push_san(san) for san in ("e4", "e5", "Nf3")]
    other = board.copy(stack=stack)
    assert (other, other.move_stack) == (board, moves[3 - kept :])
    other.push_san("Nc6")
    assert (other != board, board.move_stack) == (True, moves)


def test_a_board_is_set_up_piece_by_piece():
    board = Board(None)
    board.set_piece_at(notation.E1, Piece(notation.KING, notation.WHITE))
    board.turn = notation.BLACK
    assert (board.fen(), board.is_valid()) == ("8/8/8/8/8/8/8/4K3 b - - 0 1", False)
    assert pickle.loads(pickle.dumps(board)) == board
    assert board._repr_svg_().startswith("<svg")
    assert (board.status(), board.legal_moves.count()) == (notation.STATUS_MISSING_KING, 0)
    with pytest.raises(ValueError, match="black needs one king"):
        notation.Game.from_board(board)
    board.set_board_fen("4k3/8/8/8/8/8/8/4K2R")
    board.castling_rights = SquareSet([notation.H1])
    board.push_san("Kd8")
    assert (board.fen(), board.is_valid()) == ("3k4/8/8/8/8/8/8/4K2R w K - 1 2", True)


def test_an_edit_keeps_what_it_does_not_touch():
    board = Board("4k3/8/8/3pP3/8/8/P7/4K2R w K d6 0 2")
    rook = board.remove_piece_at(notation.H1)
    assert (board.fen(), board.status()) == (
        "4k3/8/8/3pP3/8/8/P7/4K3 w - d6 0 2",
        notation.STATUS_INVALID_CASTLING_RIGHTS,
    )
    board.set_piece_at(notation.H1, rook)
    move = board.push_san("O-O")
    board.turn = notation.WHITE
    assert (board.pop(), board.fen()) == (move, "4k3/8/8/3pP3/8/8/P7/4K2R w K d6 0 2")


@pytest.mark.parametrize("kind", notation.variant.VARIANTS, ids=lambda kind: kind.uci_variant)
def test_any_pieces_can_be_played_with(kind):
    chance = random.Random(kind.uci_variant)
    for _ in range(5):
        board = kind(None, chess960=chance.random() < 0.5)
        squares = chance.sample(range(64), chance.randrange(24))
        board.set_piece_map({square: Piece.from_symbol(chance.choice("PNBRQKpnbrqk")) for square in squares})
        board.castling_rights, board.ep_square = chance.getrandbits(64), chance.choice([None, *range(64)])
        start = board.fen()
        for _ in range(12):
            moves, legal = list(board.pseudo_legal_moves), list(board.legal_moves)
            assert sorted(map(str, legal)) == sorted(str(move) for move in moves if board.is_legal(move)), repr(board)
            assert [board.parse_san(board.san(move)) for move in legal] == legal, repr(board)
            assert board.is_valid() == (not board.status())
            assert legal or board.is_game_over()
            board.push(chance.choice([*moves, Move.null()]))
        assert board.root().fen() == start


def test_a_subclass_keeps_its_class_and_attributes():
    board = Named("study")
    board.push_san("e4")
    assert {type(other) for other in (board.copy(), board.mirror(), board.root(), Named.empty())} == {Named}
    loaded = pickle.loads(pickle.dumps(board))
    assert (loaded.name, loaded.move_stack) == ("study", board.move_stack)
    assert isinstance(board, notation.BaseBoard)
    assert notation.BaseBoard().mirror() == notation.BaseBoard() != notation.BaseBoard.empty()


class Named(Board):
    def __init__(self, name):
        super().__init__()
        self.name = name


def test_pockets_and_checks_change_their_board():
    board, counted = notation.variant.CrazyhouseBoard("4k3/8/8/8/8/8/8/r3K3[] w - -"), Board(variant="three-check")
    board.pockets[notation.WHITE].add(notation.PAWN)
    board.pockets[notation.WHITE].add(notation.KNIGHT)
    assert (str(board.pockets[notation.WHITE]), ucis(board.generate_legal_drops())) == ("np", ["N@b1", "N@c1", "N@d1"])
    assert list(board.legal_drop_squares()) == [notation.B1, notation.C1, notation.D1]
    counted.remaining_checks[notation.BLACK] = 1
    assert counted.epd().endswith(" 3+1")


ENGINE = """
import sys
for line in sys.stdin:
    if line.startswith(("position", "setoption name UCI")):
        print(line.strip(), file=open("told.txt", "a"), flush=True)
    variants = "option name UCI_Variant type combo default chess var chess var atomic"
    answers = {"uci": f"{variants}\\nuciok", "isready": "readyok", "go": "info score cp 7 pv e7e5\\nbestmove e7e5"}
    if line.startswith("quit"):
        break
    print(answers.get(line.split()[0], ""), flush=True)
"""


@pytest.mark.parametrize("variant", [None, "atomic"])
def test_an_engine_of_python_chess_takes_a_board(variant, tmp_path):
    board = Board(variant=variant)
    board.push_san("e4")
    with chess.engine.SimpleEngine.popen_uci([sys.executable, "-c", ENGINE], timeout=60) as engine:
        info = engine.analyse(board, chess.engine.Limit(time=1))
        board.push(engine.play(board, chess.engine.Limit(time=1)).move)
    assert (info["pv"], info["score"].white()) == (board.move_stack[1:], notation.Cp(-7))
    told = (tmp_path / "told.txt").read_text()
    assert ("moves e2e4" in told, "atomic" in told) == (True, bool(variant))


def test_a_book_is_read_as_python_chess_reads_it():
    notation.tree(b"1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O 1-0\n1. d4 1-0\n1. e4 c5 1-0", plies=8).write("book.bin")
    with notation.polyglot.open_reader("book.bin") as ours, chess.polyglot.open_reader("book.bin") as theirs:
        assert list(ours) == list(theirs)
        board, their_board = Board(), chess.Board()
        for san in ["e4", "e5", "Nf3", "Nf6", "Bc4", "Bc5", "O-O"]:
            assert list(ours.find_all(board, minimum_weight=0)) == list(theirs.find_all(their_board, minimum_weight=0))
            assert ours.get(board) == theirs.get(their_board)
            their_board.push(board.push_san(san))
        for seed in range(8):
            chosen = ours.weighted_choice(Board(), random=random.Random(seed))
            assert chosen == theirs.weighted_choice(chess.Board(), random=random.Random(seed))
        with pytest.raises(IndexError):
            ours.find(board)


def test_a_picture_has_its_marks_and_keeps_text_as_text():
    arrows = [notation.svg.Arrow(0, 9, color="#0000cccc"), chess.pgn.Arrow(3, 3, color="red")]
    options = {"fill": {28: '"/><script/>'}, "style": "</style><script/>", "lastmove": Move(12, 28), "size": 200}
    root = ElementTree.fromstring(notation.svg.board(Board(), arrows=arrows, squares=[5], **options))
    paints = {element.get(name) for element in root.iter() for name in ("fill", "stroke")}
    assert (root.get("width"), {"#0000cccc", "#c4281c", "#e3dd78"} <= paints) == ("200", True)
    assert not [element for element in root.iter() if "script" in element.tag]


def test_epd_has_the_values_of_python_chess():
    line = 'r3k3/8/8/8/8/8/8/4K2R w Kq - bm O-O Rh8+; pv Rh7 O-O-O; sm Kd1; id "12"; ce -30; acs 1.5; noop; hmvc 7;'
    (ours, operations), (theirs, expected) = Board.from_epd(line), chess.Board.from_epd(line)
    assert (ours.fen(), operations) == (theirs.fen(), expected)
    assert ours.epd(operations) == ours.epd(**operations) == line
    assert (board := Board()).set_epd(line) == operations
    assert board == ours


def test_a_square_set_acts_as_a_set():
    squares, theirs = SquareSet([notation.A1, notation.E4]), chess.SquareSet([0, 28])
    assert list(map(list, [squares & 1, squares | [1], squares ^ [0, 1]])) == [[0], [0, 1, 28], [1, 28]]
    assert (str(squares), squares.tolist(), len(~squares)) == (str(theirs), theirs.tolist(), 62)
    assert list(map(list, [1 & squares, [1] | squares, 3 ^ squares, {0, 1} - squares])) == [
        [0],
        [0, 1, 28],
        [1, 28],
        [1],
    ]
    alias = squares
    alias |= [notation.H8]
    squares.discard(notation.E4)
    assert (repr(squares), squares.pop(), squares.pop(), bool(squares)) == ("SquareSet([A1, H8])", 0, 63, False)


def test_values_are_pickled_and_copied():
    board = Board.from_chess960_pos(7)
    board.push_san("e4")
    moves = [Move.from_uci(uci) for uci in ("e7e8k", "N@f3", "0000", "g7g8p")]
    for value in board, *moves, Piece(1, False), SquareSet(5), notation.PovScore(notation.Mate(2), True):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == copy.copy(value) == value
    loaded = pickle.loads(pickle.dumps(board))
    assert (loaded.move_stack, loaded.chess960) == (board.move_stack, True)
    assert len({*moves, *moves}) == 4
