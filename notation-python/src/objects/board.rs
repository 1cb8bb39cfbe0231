//! `Board`: a position with the moves that led to it.

use notation_core::diagram::Diagram;
use notation_core::{
    Bitboard, CastlingSide, Color, DrawClaim, EnPassant, Ending, File, Game, History, Position, Rank, Role, Setup,
    Square, Uci, Variant,
};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::arguments::{Arg, Mark, is_white, items, value_error};
use super::board_state::{BoardState, read_fen, read_variant, resolve};
use super::epd;
use super::legal_moves::LegalMoveGenerator;
use super::moves::{Move, move_error};
use super::piece::Piece;
use super::square_set::SquareSet;
use crate::problems::to_exception;

/// A position with the moves that led to it. It never takes an illegal move.
///
/// `Board()` is the start of a game, and `Board(None)` is empty. `variant` names one of Lichess's variants.
///
/// >>> board = notation.Board()
/// >>> board.push_san("e4")
/// Move.from_uci('e2e4')
/// >>> board.fen()
/// 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1'
/// >>> notation.Board(variant="horde").legal_moves.count()
/// 8
#[pyclass(module = "notation")]
pub struct Board(pub BoardState);

/// The first argument of `Board`: left out, a FEN, or None.
enum Start {
    Usual,
    Fen(String),
    Empty,
}

impl FromPyObject<'_, '_> for Start {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(object.extract::<Option<String>>()?.map_or(Start::Empty, Start::Fen))
    }
}

impl FromPyObject<'_, '_> for Arg<EnPassant> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract::<&str>()? {
            "legal" => Ok(Arg(EnPassant::Legal)),
            "always" | "fen" => Ok(Arg(EnPassant::Always)),
            other => Err(value_error(format!("en_passant is \"always\" or \"legal\", not {other:?}"))),
        }
    }
}

fn no_move() -> PyErr {
    PyIndexError::new_err("no move has been played on this board")
}

impl Board {
    fn resolve(&self, candidate: Arg<Uci>) -> PyResult<notation_core::Move> {
        resolve(self.0.position()?, candidate.0)
    }

    fn resolve_text(&self, text: &str) -> PyResult<notation_core::Move> {
        let position = self.0.position()?;
        position.clone().play(text).map_err(|error| move_error(&error, position))
    }

    fn object_of(&self, py: Python<'_>, played: notation_core::Move) -> PyResult<Py<Move>> {
        Move::of(py, self.0.position()?.uci(played))
    }

    fn play(&mut self, py: Python<'_>, legal: notation_core::Move) -> PyResult<Py<Move>> {
        self.0.push_resolved(legal)?;
        self.object_of(py, legal)
    }

    fn after(&self, candidate: Arg<Uci>) -> PyResult<Position> {
        let mut position = self.0.position()?.clone();
        position.play_uci(candidate.0).map_err(|error| move_error(&error, &position))?;
        Ok(position)
    }

    fn moves(&self) -> &[notation_core::Move] {
        self.0.history().map_or(&[], History::moves)
    }

    fn rules(&self) -> Variant {
        self.0.nearest().variant()
    }

    fn change_pieces<T>(&mut self, change: impl FnOnce(&mut notation_core::Board) -> T) -> T {
        let mut pieces = self.0.pieces().clone();
        let changed = change(&mut pieces);
        self.0.arrange(pieces, self.0.turn());
        changed
    }

    fn change_setup(&mut self, change: impl FnOnce(Setup) -> Setup) -> PyResult<()> {
        self.0 = change(self.0.position()?.to_setup()).build().map_err(|error| to_exception(error.into()))?.into();
        Ok(())
    }

    /// The name of the `Termination`, if the game is over.
    fn termination(&self, claim_draw: bool) -> PyResult<Option<&'static str>> {
        let history = self.0.history()?;
        let claims = |claim| claim_draw && history.can_claim_with_move(claim);
        Ok(Some(match (history.ending(), history.position().winner()) {
            (Some(Ending::Checkmate), _) => "CHECKMATE",
            (Some(_), Some(winner)) if winner == self.0.turn() => "VARIANT_WIN",
            (Some(_), Some(_)) => "VARIANT_LOSS",
            (Some(Ending::Stalemate), _) => "STALEMATE",
            (Some(Ending::InsufficientMaterial), _) => "INSUFFICIENT_MATERIAL",
            (Some(Ending::SeventyFiveMoves), _) => "SEVENTYFIVE_MOVES",
            (Some(Ending::FivefoldRepetition), _) => "FIVEFOLD_REPETITION",
            (Some(_), _) => "VARIANT_DRAW",
            (None, _) if claims(DrawClaim::FiftyMoves) => "FIFTY_MOVES",
            (None, _) if claims(DrawClaim::Repetition) => "THREEFOLD_REPETITION",
            (None, _) => return Ok(None),
        }))
    }

    fn rows(&self, empty: char, symbol: impl Fn(notation_core::Piece) -> String) -> String {
        let cell = |square| self.0.pieces().piece_at(square).map_or(empty.into(), &symbol);
        let row = |rank| (0..8).filter_map(File::from_index).map(|file| cell(Square::new(file, rank))).collect();
        let rows = (0..8).rev().filter_map(Rank::from_index).map(row).map(|cells: Vec<_>| cells.join(" "));
        rows.collect::<Vec<_>>().join("\n")
    }

    pub fn diagram(&self) -> Diagram {
        let bare = self.0.position().map_or_else(|_| Diagram::from_board(self.0.pieces()), Diagram::new);
        self.moves().last().into_iter().copied().fold(bare, Diagram::last_move)
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(
        signature = (fen = Start::Usual, *, chess960 = false, variant = None),
        text_signature = "(fen=..., *, chess960=False, variant=None)"
    )]
    fn new(fen: Start, chess960: bool, variant: Option<&str>) -> PyResult<Board> {
        let variant = read_variant(variant, chess960)?;
        Ok(Board(match fen {
            Start::Usual => Position::start_of(variant).into(),
            Start::Fen(fen) => read_fen(&fen, variant)?.into(),
            Start::Empty => BoardState::empty(variant)?,
        }))
    }

    /// A board with no pieces, for `set_piece_at`.
    #[staticmethod]
    #[pyo3(signature = (*, chess960 = false, variant = None))]
    fn empty(chess960: bool, variant: Option<&str>) -> PyResult<Board> {
        Board::new(Start::Empty, chess960, variant)
    }

    /// The start of Chess960 with this number, from 0 to 959.
    #[staticmethod]
    fn from_chess960_pos(scharnagl: i64) -> PyResult<Board> {
        let start = scharnagl.try_into().ok().and_then(Position::chess960);
        Ok(Board(start.ok_or_else(|| value_error("the starts of Chess960 are numbered from 0 to 959"))?.into()))
    }

    /// The board and the operations of a line of EPD.
    ///
    /// >>> board, operations = notation.Board.from_epd('4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; id "rook"; acd 9;')
    /// >>> operations
    /// {'bm': [Move.from_uci('a1a7')], 'id': 'rook', 'acd': 9}
    #[staticmethod]
    fn from_epd<'py>(py: Python<'py>, epd: &str) -> PyResult<(Board, Bound<'py, PyDict>)> {
        epd::read(py, epd).map(|(position, operations)| (Board(position.into()), operations))
    }

    // Playing moves.

    /// Plays a move, or the null move. An illegal one raises `IllegalMoveError` and changes nothing.
    fn push(&mut self, r#move: Arg<Uci>) -> PyResult<()> {
        self.0.push(r#move.0)
    }

    /// Plays a move in SAN, and gives it.
    fn push_san(&mut self, py: Python<'_>, san: &str) -> PyResult<Py<Move>> {
        self.play(py, self.resolve_text(san)?)
    }

    /// Plays a move in UCI, and gives it.
    fn push_uci(&mut self, py: Python<'_>, uci: &str) -> PyResult<Py<Move>> {
        self.play(py, self.resolve(Arg(Move::parse(uci)?))?)
    }

    /// Plays a move, and gives its SAN.
    fn san_and_push(&mut self, r#move: Arg<Uci>) -> PyResult<String> {
        let san = self.san(Arg(r#move.0))?;
        self.push(r#move).map(|()| san)
    }

    /// Takes back the last move, and gives it.
    fn pop(&mut self, py: Python<'_>) -> PyResult<Py<Move>> {
        let last = self.peek(py)?;
        self.0.history_mut()?.take_back();
        Ok(last)
    }

    /// The last move.
    fn peek(&self, py: Python<'_>) -> PyResult<Py<Move>> {
        self.object_of(py, *self.moves().last().ok_or_else(no_move)?)
    }

    /// A new list of the moves that have been played.
    #[getter]
    fn move_stack(&self, py: Python<'_>) -> PyResult<Vec<Py<Move>>> {
        Move::all_of(py, self.0.nearest(), self.moves())
    }

    /// The legal moves, in no particular order.
    #[getter]
    fn legal_moves(slf: Py<Board>) -> LegalMoveGenerator {
        LegalMoveGenerator(slf)
    }

    /// A board that changes apart from this one. `stack` is whether it has the moves so far, or how many of the last.
    #[pyo3(signature = (*, stack = None), text_signature = "($self, *, stack=True)")]
    fn copy(&self, stack: Option<&Bound<'_, PyAny>>) -> PyResult<Board> {
        let kept = match stack.map(|stack| (stack.extract::<bool>(), stack)) {
            None | Some((Ok(true), _)) => usize::MAX,
            Some((_, stack)) => stack.extract()?,
        };
        let Some(dropped @ 1..) = self.moves().len().checked_sub(kept) else { return Ok(Board(self.0.clone())) };
        let mut start = if kept == 0 { History::new(self.0.position()?.clone()) } else { self.0.history()?.clone() };
        (0..kept).for_each(|_| _ = start.take_back());
        let mut copy = BoardState::from(start.position().clone());
        self.moves()[dropped..].iter().try_for_each(|&played| copy.push_resolved(played))?;
        Ok(Board(copy))
    }

    /// A new board with the position before the first move.
    fn root(&self) -> PyResult<Board> {
        Ok(Board(self.0.history()?.start().clone().into()))
    }

    /// A new board with the colours swapped and rank 1 swapped with rank 8.
    fn mirror(&self) -> PyResult<Board> {
        Ok(Board(self.0.position()?.mirrored().into()))
    }

    // Moves as text.

    /// The SAN of a legal move.
    fn san(&self, r#move: Arg<Uci>) -> PyResult<String> {
        let (position, legal) = (self.0.position()?, self.resolve(r#move)?);
        Ok(position.san(legal).map_err(|error| move_error(&error, position))?.to_string())
    }

    /// The UCI of a legal move, with castling as this board writes it.
    fn uci(&self, r#move: Arg<Uci>) -> PyResult<String> {
        Ok(self.0.position()?.uci(self.resolve(r#move)?).to_string())
    }

    /// The legal move that this SAN stands for.
    fn parse_san(&self, py: Python<'_>, san: &str) -> PyResult<Py<Move>> {
        self.object_of(py, self.resolve_text(san)?)
    }

    /// The legal move that this UCI stands for.
    fn parse_uci(&self, py: Python<'_>, uci: &str) -> PyResult<Py<Move>> {
        self.object_of(py, self.resolve(Arg(Move::parse(uci)?))?)
    }

    /// The legal move between two squares. A pawn becomes a queen unless `promotion` says otherwise.
    #[pyo3(signature = (from_square, to_square, promotion = None))]
    fn find_move(
        &self,
        py: Python<'_>,
        from_square: Arg<Square>,
        to_square: Arg<Square>,
        promotion: Option<Arg<Role>>,
    ) -> PyResult<Py<Move>> {
        let resolve = |role| self.resolve(Arg(Uci::new(from_square.0, to_square.0, role)));
        let legal = match promotion {
            Some(Arg(role)) => resolve(Some(role)),
            None => resolve(Some(Role::Queen)).or_else(|_| resolve(None)),
        };
        self.object_of(py, legal?)
    }

    /// Moves that follow one another from here, in SAN and with their numbers.
    ///
    /// >>> notation.Board().variation_san(map(notation.Move.from_uci, ["e2e4", "c7c5", "g1f3"]))
    /// '1. e4 c5 2. Nf3'
    fn variation_san(&self, variation: &Bound<'_, PyAny>) -> PyResult<String> {
        let mut line = BoardState::from(self.0.position()?.clone());
        items::<Arg<Uci>>(variation)?.into_iter().try_for_each(|played| line.push(played.0))?;
        let text = game_of(line.history()?)?.movetext().to_string();
        Ok(text.trim_end_matches('*').trim_end().into())
    }

    // Questions about a move. All but `is_legal` raise `IllegalMoveError` for an illegal one.

    /// Whether the move is among the legal ones.
    pub fn is_legal(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.0.position()?.resolve_uci(r#move.0).is_ok_and(|legal| !legal.is_null()))
    }

    /// Whether a legal move takes a piece, en passant included.
    fn is_capture(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.resolve(r#move)?.captured().is_some())
    }

    /// Whether a legal move takes a pawn en passant.
    fn is_en_passant(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.resolve(r#move)?.is_en_passant())
    }

    /// Whether a legal move is castling.
    fn is_castling(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.resolve(r#move)?.castling_side().is_some())
    }

    /// Whether a legal move is `O-O`.
    fn is_kingside_castling(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.resolve(r#move)?.castling_side() == Some(CastlingSide::Kingside))
    }

    /// Whether a legal move is `O-O-O`.
    fn is_queenside_castling(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.resolve(r#move)?.castling_side() == Some(CastlingSide::Queenside))
    }

    /// Whether a legal move sets the halfmove clock to 0.
    fn is_zeroing(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.after(r#move)?.halfmove_clock() == 0)
    }

    /// Whether a legal move gives check.
    fn gives_check(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.after(r#move)?.is_check())
    }

    /// Whether a legal move gives mate.
    fn gives_checkmate(&self, r#move: Arg<Uci>) -> PyResult<bool> {
        Ok(self.after(r#move)?.is_checkmate())
    }

    // The position as text and as a picture.

    /// The FEN. As the standard says, it names the square that a pawn has just skipped; with `en_passant="legal"`,
    /// only if the pawn can be taken there, as Lichess and python-chess write it.
    #[pyo3(signature = (*, en_passant = Arg(EnPassant::Always)), text_signature = "($self, *, en_passant='always')")]
    fn fen(&self, en_passant: Arg<EnPassant>) -> String {
        self.0.fen(en_passant.0)
    }

    /// The first field of a FEN: where the pieces stand.
    fn board_fen(&self) -> String {
        self.0.pieces().to_string()
    }

    /// The position without its counters, which is the same by any move order, and then any operations.
    ///
    /// >>> notation.Board("4k3/8/8/8/8/8/8/R3K3 w - - 7 40").epd(bm=notation.Move.from_uci("a1a8"), id="rook")
    /// '4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+; id "rook";'
    #[pyo3(
        signature = (operations = None, *, en_passant = Arg(EnPassant::Legal), **more),
        text_signature = "($self, operations=None, *, en_passant='legal', **more)"
    )]
    fn epd(
        &self,
        operations: Option<&Bound<'_, PyDict>>,
        en_passant: Arg<EnPassant>,
        more: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<String> {
        epd::write(self.0.position()?, en_passant.0, &Vec::from_iter(operations.into_iter().chain(more)))
    }

    /// The hash that Polyglot books use.
    fn polyglot_key(&self) -> PyResult<u64> {
        Ok(self.0.position()?.polyglot_key())
    }

    /// The board as eight lines of figurines.
    fn unicode(&self) -> String {
        self.rows('·', |piece| Piece(piece).unicode_symbol().into())
    }

    /// The board as SVG, with the last move tinted and the side of `orientation` at the bottom.
    ///
    /// An arrow is `(tail, head)` or `(tail, head, color)`. One from a square to itself marks that square.
    #[pyo3(
        signature = (*, orientation = Arg(Color::White), arrows = None),
        text_signature = "($self, *, orientation=True, arrows=None)"
    )]
    fn to_svg(&self, orientation: Arg<Color>, arrows: Option<&Bound<'_, PyAny>>) -> PyResult<String> {
        let marks = arrows.map(items::<Mark>).transpose()?.unwrap_or_default();
        let draw = |diagram: Diagram, mark| match mark {
            Mark::Arrow(arrow) => diagram.arrow(arrow),
            Mark::Highlight(highlight) => diagram.highlight(highlight),
        };
        Ok(marks.into_iter().fold(self.diagram().seen_by(orientation.0), draw).to_svg())
    }

    // The parts of the position.

    /// The side to move: True (`WHITE`) or False (`BLACK`).
    #[getter]
    fn turn(&self) -> bool {
        is_white(self.0.turn())
    }

    #[setter]
    fn set_turn(&mut self, turn: Arg<Color>) {
        self.0.arrange(self.0.pieces().clone(), turn.0);
    }

    /// The number of the move to be played, from 1. Setting it forgets the moves so far.
    #[getter]
    fn fullmove_number(&self) -> u32 {
        self.0.nearest().fullmove_number()
    }

    #[setter]
    fn set_fullmove_number(&mut self, number: u32) -> PyResult<()> {
        self.change_setup(|setup| setup.fullmove_number(number))
    }

    /// The plies since the last capture or pawn move. Setting it forgets the moves so far.
    #[getter]
    fn halfmove_clock(&self) -> u32 {
        self.0.nearest().halfmove_clock()
    }

    #[setter]
    fn set_halfmove_clock(&mut self, plies: u32) -> PyResult<()> {
        self.change_setup(|setup| setup.halfmove_clock(plies))
    }

    /// The plies since White's first move, by the move number.
    fn ply(&self) -> u64 {
        2 * u64::from(self.fullmove_number() - 1) + u64::from(!self.turn())
    }

    /// The square that a pawn has just skipped, or None.
    #[getter]
    fn ep_square(&self) -> PyResult<Option<usize>> {
        Ok(self.0.position()?.en_passant().map(Square::index))
    }

    /// Whether a pawn may take en passant.
    fn has_legal_en_passant(&self) -> PyResult<bool> {
        Ok(self.0.position()?.legal_moves().into_iter().any(notation_core::Move::is_en_passant))
    }

    /// The squares of the rooks that may still castle, as the bits of a number. Setting it forgets the moves so far.
    #[getter]
    fn castling_rights(&self) -> PyResult<u64> {
        Ok(self.0.position()?.castling_rooks().bits())
    }

    #[setter]
    fn set_castling_rights(&mut self, rooks: Arg<Bitboard>) -> PyResult<()> {
        self.change_setup(|setup| setup.castling_rooks(rooks.0))
    }

    /// Whether a side has the right to castle on either wing.
    fn has_castling_rights(&self, color: Arg<Color>) -> PyResult<bool> {
        Ok(self.has_kingside_castling_rights(Arg(color.0))? || self.has_queenside_castling_rights(color)?)
    }

    /// Whether a side has the right to `O-O`, whatever stands in the way now.
    fn has_kingside_castling_rights(&self, color: Arg<Color>) -> PyResult<bool> {
        Ok(self.0.position()?.has_castling_right(color.0, CastlingSide::Kingside))
    }

    /// Whether a side has the right to `O-O-O`, whatever stands in the way now.
    fn has_queenside_castling_rights(&self, color: Arg<Color>) -> PyResult<bool> {
        Ok(self.0.position()?.has_castling_right(color.0, CastlingSide::Queenside))
    }

    /// Whether the kings castle as in Chess960.
    #[getter]
    fn chess960(&self) -> bool {
        self.0.nearest().is_chess960()
    }

    /// The rules, as Lichess's Variant tag names them.
    #[getter]
    fn variant(&self) -> &'static str {
        self.rules().name()
    }

    /// How many of a piece a side has in hand, in Crazyhouse.
    fn in_pocket(&self, piece_type: Arg<Role>, color: Arg<Color>) -> u32 {
        self.0.nearest().in_pocket(notation_core::Piece::new(color.0, piece_type.0))
    }

    /// How many checks a side has given, in Three-check.
    fn checks_given(&self, color: Arg<Color>) -> u32 {
        self.0.nearest().checks_given(color.0)
    }

    // The pieces.

    /// The piece on a square, or None.
    fn piece_at(&self, py: Python<'_>, square: Arg<Square>) -> PyResult<Option<Py<Piece>>> {
        self.0.pieces().piece_at(square.0).map(|piece| Piece::of(py, piece)).transpose()
    }

    /// The type of the piece on a square, or None.
    fn piece_type_at(&self, square: Arg<Square>) -> Option<u8> {
        self.0.pieces().piece_at(square.0).map(|piece| piece.role() as u8)
    }

    /// The colour of the piece on a square, or None.
    fn color_at(&self, square: Arg<Square>) -> Option<bool> {
        self.0.pieces().piece_at(square.0).map(|piece| is_white(piece.color()))
    }

    /// The squares of one side's pieces of one type.
    fn pieces(&self, piece_type: Arg<Role>, color: Arg<Color>) -> SquareSet {
        SquareSet(self.0.pieces().by_piece(notation_core::Piece::new(color.0, piece_type.0)))
    }

    /// The same as the bits of a number.
    fn pieces_mask(&self, piece_type: Arg<Role>, color: Arg<Color>) -> u64 {
        self.pieces(piece_type, color).0.bits()
    }

    /// The squares that hold a piece, as the bits of a number.
    #[getter]
    fn occupied(&self) -> u64 {
        self.0.pieces().occupied().bits()
    }

    /// The same for each side: `occupied_co[WHITE]`.
    #[getter]
    fn occupied_co(&self) -> (u64, u64) {
        [Color::Black, Color::White].map(|color| self.0.pieces().by_color(color).bits()).into()
    }

    /// The pieces by square, from h8 down to a1.
    fn piece_map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let map = PyDict::new(py);
        for square in self.0.pieces().occupied().iter().rev() {
            map.set_item(square.index(), self.piece_at(py, Arg(square))?)?;
        }
        Ok(map)
    }

    /// The square of a side's king, or None unless it has exactly one.
    fn king(&self, color: Arg<Color>) -> Option<usize> {
        self.0.pieces().king(color.0).map(Square::index)
    }

    /// The squares that the piece on a square attacks or defends.
    fn attacks(&self, square: Arg<Square>) -> SquareSet {
        SquareSet(self.0.pieces().attacks_from(square.0))
    }

    /// The pieces of one side that attack or defend a square, pinned or not.
    fn attackers(&self, color: Arg<Color>, square: Arg<Square>) -> SquareSet {
        SquareSet(self.0.pieces().attackers(square.0, color.0))
    }

    /// Whether a side attacks or defends a square.
    fn is_attacked_by(&self, color: Arg<Color>, square: Arg<Square>) -> bool {
        !self.attackers(color, square).0.is_empty()
    }

    /// Whether this side's piece on the square is pinned to its king.
    fn is_pinned(&self, color: Arg<Color>, square: Arg<Square>) -> bool {
        self.0.pieces().pinned(color.0).contains(square.0)
    }

    /// The pieces that check the side to move.
    fn checkers(&self) -> PyResult<SquareSet> {
        Ok(SquareSet(self.0.position()?.checkers()))
    }

    // The end of the game.

    /// Whether the side to move is in check.
    fn is_check(&self) -> PyResult<bool> {
        Ok(self.0.position()?.is_check())
    }

    /// Whether the side to move is mated.
    fn is_checkmate(&self) -> PyResult<bool> {
        Ok(self.0.position()?.is_checkmate())
    }

    /// Whether the side to move is stalemated.
    fn is_stalemate(&self) -> PyResult<bool> {
        Ok(self.0.position()?.is_stalemate())
    }

    /// Whether a rule of the variant has ended the game.
    fn is_variant_end(&self) -> PyResult<bool> {
        Ok(self.0.position()?.ending() == Some(Ending::VariantEnd))
    }

    /// Whether a side lacks the pieces to win.
    fn has_insufficient_material(&self, color: Arg<Color>) -> PyResult<bool> {
        Ok(self.0.position()?.has_insufficient_material(color.0))
    }

    /// Whether both sides do.
    fn is_insufficient_material(&self) -> PyResult<bool> {
        Ok(self.has_insufficient_material(Arg(Color::White))? && self.has_insufficient_material(Arg(Color::Black))?)
    }

    /// Whether the position has stood at least `count` times.
    #[pyo3(signature = (count = 3))]
    fn is_repetition(&self, count: i64) -> PyResult<bool> {
        Ok(i64::from(self.0.history()?.repetitions()) >= count)
    }

    /// Whether the position has stood five times, which draws with no claim.
    fn is_fivefold_repetition(&self) -> PyResult<bool> {
        self.is_repetition(5)
    }

    /// Whether each side has made fifty moves with no capture and no pawn move.
    fn is_fifty_moves(&self) -> PyResult<bool> {
        Ok(self.0.history()?.can_claim(DrawClaim::FiftyMoves))
    }

    /// Whether seventy-five such moves have drawn the game, and nothing else has ended it.
    fn is_seventyfive_moves(&self) -> PyResult<bool> {
        Ok(self.0.history()?.ending() == Some(Ending::SeventyFiveMoves))
    }

    /// Whether the side to move may claim a draw by fifty moves, now or with its next move.
    fn can_claim_fifty_moves(&self) -> PyResult<bool> {
        Ok(self.0.history()?.can_claim_with_move(DrawClaim::FiftyMoves))
    }

    /// Whether the side to move may claim a draw by repetition, now or with its next move.
    fn can_claim_threefold_repetition(&self) -> PyResult<bool> {
        Ok(self.0.history()?.can_claim_with_move(DrawClaim::Repetition))
    }

    /// Whether it may claim either.
    fn can_claim_draw(&self) -> PyResult<bool> {
        Ok(self.can_claim_fifty_moves()? || self.can_claim_threefold_repetition()?)
    }

    /// Whether the game is over. With `claim_draw`, a draw that may be claimed counts too.
    #[pyo3(signature = (*, claim_draw = false))]
    fn is_game_over(&self, claim_draw: bool) -> PyResult<bool> {
        Ok(self.termination(claim_draw)?.is_some())
    }

    /// How the game has ended and who has won, or None.
    ///
    /// >>> notation.Board("R3k3/8/4K3/8/8/8/8/8 b - - 0 1").outcome()
    /// Outcome(termination=<Termination.CHECKMATE: 1>, winner=True)
    #[pyo3(signature = (*, claim_draw = false))]
    fn outcome<'py>(&self, py: Python<'py>, claim_draw: bool) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(name) = self.termination(claim_draw)? else { return Ok(None) };
        let (values, winner) = (py.import("notation._values")?, self.0.position()?.winner().map(is_white));
        values.getattr("Outcome")?.call1((values.getattr("Termination")?.getattr(name)?, winner)).map(Some)
    }

    /// `1-0`, `0-1`, `1/2-1/2`, or `*` if the game goes on.
    #[pyo3(signature = (*, claim_draw = false))]
    fn result(&self, claim_draw: bool) -> PyResult<&'static str> {
        Ok(match self.0.history()?.outcome() {
            notation_core::Outcome::Unknown if claim_draw && self.can_claim_draw()? => notation_core::Outcome::Draw,
            outcome => outcome,
        }
        .as_str())
    }

    // Setting up. Until the pieces make a position that can be played, a question about the rules raises.

    /// Whether the position can be played, and simple rules do not show that no game can reach it.
    fn is_valid(&self) -> bool {
        self.0.position().is_ok_and(|position| {
            let read = Position::from_variant_fen(&position.to_string(), position.variant());
            read.is_ok_and(|(_, repairs)| !repairs.contains(&notation_core::FenRepair::Unreachable))
        })
    }

    /// Sets the position of a FEN, with the same rules.
    fn set_fen(&mut self, fen: &str) -> PyResult<()> {
        self.0 = read_fen(fen, self.rules())?.into();
        Ok(())
    }

    /// Sets the position of a line of EPD, and gives its operations.
    fn set_epd<'py>(&mut self, py: Python<'py>, epd: &str) -> PyResult<Bound<'py, PyDict>> {
        let operations;
        (*self, operations) = Board::from_epd(py, epd)?;
        Ok(operations)
    }

    /// Sets the pieces from the first field of a FEN.
    fn set_board_fen(&mut self, fen: &str) -> PyResult<()> {
        let new = fen.parse().map_err(|error: notation_core::FenError| to_exception(error.into()))?;
        self.change_pieces(|pieces| *pieces = new);
        Ok(())
    }

    /// Puts a piece on a square, or with None clears it.
    ///
    /// >>> board = notation.Board.empty()
    /// >>> board.set_piece_at(notation.E1, notation.Piece.from_symbol("K"))
    /// >>> board.is_valid()
    /// False
    /// >>> board.set_piece_at(notation.E8, notation.Piece.from_symbol("k"))
    /// >>> board.legal_moves.count()
    /// 5
    fn set_piece_at(&mut self, square: Arg<Square>, piece: Option<&Piece>) {
        self.change_pieces(|pieces| match piece {
            Some(piece) => pieces.set(square.0, piece.0),
            None => pieces.remove(square.0),
        });
    }

    /// Takes the piece off a square, and gives it.
    fn remove_piece_at(&mut self, py: Python<'_>, square: Arg<Square>) -> PyResult<Option<Py<Piece>>> {
        self.change_pieces(|pieces| pieces.remove(square.0)).map(|piece| Piece::of(py, piece)).transpose()
    }

    /// Sets the start of a game.
    fn reset(&mut self) {
        self.0 = Position::start_of(self.rules()).into();
    }

    /// Takes off every piece, and starts again from White's first move.
    fn clear(&mut self) -> PyResult<()> {
        self.0 = BoardState::empty(self.rules())?;
        Ok(())
    }

    /// Forgets the moves so far.
    fn clear_stack(&mut self) {
        if let Ok(position) = self.0.position() {
            self.0 = position.clone().into();
        }
    }

    // Python's own protocols.

    /// The moves that led to the positions do not count.
    fn __eq__(&self, other: &Board) -> bool {
        let parts = |board: &Board| {
            let key = board.0.position().ok().map(Position::key);
            (key, board.0.pieces().clone(), board.turn(), board.halfmove_clock(), board.fullmove_number())
        };
        parts(self) == parts(other)
    }

    fn __copy__(&self) -> Board {
        Board(self.0.clone())
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Board {
        _ = memo;
        self.__copy__()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (history, start) = (&self.0.unedited, self.0.unedited.start());
        let moves: Vec<_> = history.moves().iter().map(|&played| start.uci(played).to_string()).collect();
        let state = (start.to_string(), start.variant().name(), moves.join(" "), self.board_fen(), self.turn());
        (py.get_type::<Board>(), (), state).into_pyobject(py)
    }

    fn __setstate__(&mut self, state: (String, String, String, String, Arg<Color>)) -> PyResult<()> {
        let (start, variant, moves, pieces, turn) = state;
        *self = Board::new(Start::Fen(start), false, Some(&variant))?;
        moves.split_whitespace().try_for_each(|uci| self.0.push(Move::parse(uci)?))?;
        self.0.arrange(pieces.parse().map_err(value_error)?, turn.0);
        Ok(())
    }

    fn __str__(&self) -> String {
        self.rows('.', |piece| piece.to_string())
    }

    fn __repr__(&self) -> String {
        let rules = match self.rules() {
            Variant::Standard => String::new(),
            Variant::Chess960 => ", chess960=True".into(),
            variant => format!(", variant='{variant}'"),
        };
        format!("Board('{}'{rules})", self.0.fen(EnPassant::Always))
    }

    fn _repr_svg_(&self) -> String {
        self.diagram().to_svg()
    }
}

/// A game with these moves and no result.
pub fn game_of(history: &History) -> PyResult<Game> {
    let (start, mut game) = (history.start(), Game::from_position(history.start()));
    for &played in history.moves() {
        game.play(&start.uci(played).to_string()).map_err(to_exception)?;
    }
    Ok(game)
}
