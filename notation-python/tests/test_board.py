"""Boards, moves and pieces, with python-chess as the oracle."""

import copy
import pickle
import random

import chess
import chess.polyglot
import chess.variant
import notation
import pytest
from notation import Board, Move, Piece, SquareSet

VARIANTS = ["Crazyhouse", "Atomic", "Antichess", "Horde", "King of the Hill", "Racing Kings", "Three-check"]

OF_POSITION = """board_fen epd ply is_check is_checkmate is_stalemate is_insufficient_material is_game_over result
    has_legal_en_passant is_repetition is_fivefold_repetition is_fifty_moves is_valid __str__"""
OF_MOVE = """san uci is_legal is_capture is_en_passant is_castling is_kingside_castling is_queenside_castling
    is_zeroing gives_check"""
OF_COLOR = "king has_castling_rights has_kingside_castling_rights has_queenside_castling_rights"
ATTRIBUTES = "turn fullmove_number halfmove_clock ep_square castling_rights occupied chess960"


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


def answers(board, move):
    origin, square, color = move.from_square, move.to_square, board.turn
    piece = board.piece_at(origin)
    return [
        [getattr(board, name)() for name in OF_POSITION.split()],
        [getattr(board, name)(move) for name in OF_MOVE.split()],
        [getattr(board, name)(color) for name in OF_COLOR.split()],
        [getattr(board, name) for name in ATTRIBUTES.split()],
        [board.fen(en_passant="legal"), board.fen(en_passant="fen"), board.legal_moves.count(), ending(board)],
        [origin, square, move.promotion, board.parse_san(board.san(move)) == move],
        [piece.piece_type, piece.color, piece.symbol(), piece.unicode_symbol(), repr(piece)],
        [board.piece_type_at(square), board.color_at(square), board.is_attacked_by(not color, square)],
        [list(board.attackers(color, square)), list(board.attacks(origin)), list(board.checkers())],
        [int(board.pieces(piece.piece_type, color)), board.occupied_co[color], board.is_pinned(color, origin)],
        [(at, str(piece)) for at, piece in board.piece_map().items()],
        board.mirror().board_fen(),
    ]


@pytest.mark.parametrize("number", [None, 0, 333, 959])
def test_every_question_has_the_answer_of_python_chess(number, request):
    ours, theirs = (kind() if number is None else kind.from_chess960_pos(number) for kind in (Board, chess.Board))
    for our_move, their_move in random_game(ours, theirs, request.node.name, 220):
        assert answers(ours, our_move) == answers(theirs, their_move)
        assert ours.polyglot_key() == chess.polyglot.zobrist_hash(theirs)
    assert ending(ours) == ending(theirs)
    assert ours.root().variation_san(ours.move_stack) == theirs.root().variation_san(theirs.move_stack)
    while theirs.move_stack:
        assert (ours.pop().uci(), ours.epd()) == (theirs.pop().uci(), theirs.epd())


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_have_the_moves_and_results_of_python_chess(variant):
    ours, theirs = Board(variant=variant), chess.variant.find_variant(variant)()
    assert len(list(random_game(ours, theirs, variant, 150))) > 5
    assert (ours.result(), ours.variant) == (theirs.result(), variant)
    assert eval(repr(ours)) == ours == pickle.loads(pickle.dumps(ours))
    assert Board.from_epd(ours.epd())[0].epd() == ours.epd()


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
        lambda: Board("8/8/8/8/8/8/8/8 w - - 0 1"),
        lambda: Board(variant="duck"),
        lambda: Board.from_chess960_pos(-1),
        lambda: Board().piece_at(64),
        lambda: Board().piece_at(-1),
        lambda: Board().pieces(0, True),
        lambda: Board().king(2),
        lambda: Board().fen(en_passant="xfen"),
        lambda: Board().epd(bm="e5"),
        lambda: Board().to_svg(arrows=[(1, 2, "pink")]),
        lambda: setattr(Board(), "fullmove_number", 0),
        lambda: setattr(Board(), "castling_rights", 2**64 - 1),
        lambda: Board().__setstate__(("", "", "", "", True)),
        lambda: Move(1, 2, promotion=notation.PAWN),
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
    with pytest.raises(ValueError, match="black needs one king"):
        board.legal_moves.count()
    board.set_board_fen("4k3/8/8/8/8/8/8/4K2R")
    board.castling_rights = SquareSet([notation.H1])
    board.push_san("Kd8")
    assert (board.fen(), board.is_valid()) == ("3k4/8/8/8/8/8/8/4K2R w K - 1 2", True)


def test_an_edit_keeps_the_rights_that_it_can_and_may_be_undone():
    board = Board()
    board.push_san("e4")
    board.turn = notation.WHITE
    assert board.legal_moves.count() == 30
    board.turn = notation.BLACK
    rook = board.remove_piece_at(notation.H1)
    assert board.fen().endswith("RNBQKBN1 b Qkq - 0 1")
    board.set_piece_at(notation.H1, rook)
    assert board.fen().endswith("b KQkq e3 0 1")
    assert (board.pop().uci(), board) == ("e2e4", Board())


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
    squares.add(notation.H8)
    squares.discard(notation.E4)
    assert (repr(squares), squares.pop(), squares.pop(), bool(squares)) == ("SquareSet([A1, H8])", 0, 63, False)


def test_constants_have_the_values_of_python_chess():
    names = [name for name in notation.__all__ if name.isupper() and hasattr(chess, name)]
    assert len(names) > 75
    for name in names:
        ours, theirs = getattr(notation, name), getattr(chess, name)
        assert (list(ours) == list(theirs)) if isinstance(ours, range) else ours == theirs
    for name in "square_file", "square_rank", "square_name", "square_mirror":
        assert list(map(getattr(notation, name), range(64))) == list(map(getattr(chess, name), range(64)))
    assert notation.square_distance(notation.B1, notation.E8) == 7


def test_values_are_pickled_and_copied():
    board = Board.from_chess960_pos(7)
    board.push_san("e4")
    moves = [Move.from_uci(uci) for uci in ("e7e8k", "N@f3", "0000", "e4e4q")]
    for value in board, *moves, Piece(1, False), SquareSet(5), notation.PovScore(notation.Mate(2), True):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == copy.copy(value) == value
    loaded = pickle.loads(pickle.dumps(board))
    assert (loaded.move_stack, loaded.chess960) == (board.move_stack, True)
    assert len({*moves, *moves}) == 4
