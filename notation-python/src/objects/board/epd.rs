//! A board as a line of EPD, whose operations are a dict of Python values.

use notation_core::{Code, Epd, LoosePosition, MoveStyle, Uci, Variant};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};

use super::parts::NamesEnPassant;
use super::play::{parse_san, write_move};
use super::{Board, Start, fen_error, variant_of_fen};
use crate::objects::arguments::{Arg, items, value_error};
use crate::objects::moves::Move;
use crate::problems::to_exception;

/// Stands in for a position that `Epd` refuses. It has no legal move, so no operand is respelled by it.
const STALEMATE: &str = "7k/5Q2/6K1/8/8/8/8/8 b - -";

/// The fields of the position, and the rest of the line.
fn split_position(line: &str) -> (&str, &str) {
    let mut rest = line.trim_start();
    for field in 0..5 {
        let word = rest.split([' ', '\t', ';', '\r', '\n']).next().unwrap_or_default();
        let counts_checks = word.contains('+') && word.chars().all(|c| c == '+' || c.is_ascii_digit());
        if field < 4 || counts_checks {
            rest = rest[word.len()..].trim_start();
        }
    }
    line.split_at(line.len() - rest.len())
}

fn read_line(line: &str) -> PyResult<Epd> {
    match line.parse::<Epd>() {
        Err(error) if error.code() == Code::BadFen => format!("{STALEMATE} {}", split_position(line).1).parse(),
        read => read,
    }
    .map_err(to_exception)
}

/// Plays the moves of `pv` one after another. Those of other opcodes are all of the same position.
fn each_move<T, U>(
    position: &LoosePosition,
    opcode: &str,
    moves: impl IntoIterator<Item = T>,
    convert: impl Fn(&LoosePosition, T) -> PyResult<(Uci, U)>,
) -> PyResult<Vec<U>> {
    let mut line = Board::from(position.clone());
    let step = |given| {
        let (uci, converted) = convert(&line.now, given)?;
        if opcode == "pv" {
            line.play(uci)?;
        }
        Ok(converted)
    };
    moves.into_iter().map(step).collect()
}

fn read_operand<'py>(
    py: Python<'py>,
    position: &LoosePosition,
    opcode: &str,
    text: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let moves = || {
        each_move(position, opcode, words.clone(), |at, san| {
            parse_san(at, san).and_then(|uci| Ok((uci, Move::of(py, uci)?)))
        })
    };
    match (opcode, text.parse::<i128>(), text.parse::<f64>()) {
        ("am" | "bm" | "pv", ..) => moves()?.into_bound_py_any(py),
        ("pm" | "sm", ..) => moves()?.into_iter().next().into_bound_py_any(py),
        _ if text.is_empty() => Ok(py.None().into_bound(py)),
        (_, Ok(whole), _) => whole.into_bound_py_any(py),
        (_, _, Ok(number)) if number.is_finite() => number.into_bound_py_any(py),
        _ => match parse_san(position, text) {
            Ok(uci) => Move::of(py, uci)?.into_bound_py_any(py),
            Err(_) => text.into_bound_py_any(py),
        },
    }
}

/// The words that follow an opcode.
fn write_operand(position: &LoosePosition, opcode: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let san = |at: &LoosePosition, Arg(uci)| Ok((uci, write_move(at, uci, MoveStyle::San)?));
    let is_list = value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>();
    Ok(if value.is_none() {
        Vec::new()
    } else if let Ok(only) = value.extract::<Arg<Uci>>() {
        each_move(position, opcode, [only], san)?
    } else if is_list || matches!(opcode, "am" | "bm" | "pv") && !value.is_instance_of::<PyString>() {
        let mut words = each_move(position, opcode, items::<Arg<Uci>>(value)?, san)?;
        if opcode != "pv" {
            words.sort();
        }
        words
    } else if value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() {
        vec![value.str()?.to_string()]
    } else {
        let text = value.str()?.to_string().replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], " ");
        vec![format!("\"{text}\"")]
    })
}

#[pymethods]
impl Board {
    /// The board and the operations of a line of EPD.
    ///
    /// >>> board, operations = notation.Board.from_epd('4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7; id "rook"; acd 9;')
    /// >>> operations
    /// {'bm': [Move.from_uci('a1a7')], 'id': 'rook', 'acd': 9}
    #[classmethod]
    #[pyo3(signature = (epd, *, chess960 = false))]
    fn from_epd<'py>(
        cls: &Bound<'py, PyType>,
        epd: &str,
        chess960: bool,
    ) -> PyResult<(Bound<'py, Board>, Bound<'py, PyDict>)> {
        let board = Board::blank(cls)?;
        let named =
            epd.contains("ariant ").then(|| epd.parse::<Epd>().ok()).flatten().map(|read| read.position().variant());
        let shown =
            Some(named.unwrap_or(variant_of_fen(split_position(epd).0))).filter(|&shown| shown != Variant::Standard);
        Board::__init__(&board, Start::Empty, chess960, shown.map(Variant::name))?;
        let operations = board.try_borrow_mut()?.set_epd(cls.py(), epd)?;
        Ok((board, operations))
    }

    /// Sets the position of a line of EPD, with the same rules, and gives its operations.
    fn set_epd<'py>(&mut self, py: Python<'py>, epd: &str) -> PyResult<Bound<'py, PyDict>> {
        let (fields, rest) = split_position(epd);
        let mut position =
            LoosePosition::from_fen(fields, self.now.rules(), self.now.is_chess960()).map_err(fen_error)?;
        let (read, operations) = (read_line(epd)?, PyDict::new(py));
        position.set_counters(read.position().halfmove_clock(), read.position().fullmove_number());
        // `Epd` names the variant by itself where the FEN alone would not tell it.
        for (opcode, text) in read.operations().filter(|&(opcode, _)| opcode != "variant" || rest.contains(opcode)) {
            if read.is_string(opcode) && !matches!(opcode, "am" | "bm" | "pv" | "pm" | "sm") {
                operations.set_item(opcode, text)?;
            } else {
                operations.set_item(opcode, read_operand(py, &position, opcode, text)?)?;
            }
        }
        *self = position.into();
        Ok(operations)
    }

    /// The position without its counters, which is the same by any move order, and then any operations.
    ///
    /// >>> notation.Board("4k3/8/8/8/8/8/8/R3K3 w - - 7 40").epd(bm=notation.Move.from_uci("a1a8"), id="rook")
    /// '4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+; id "rook";'
    #[pyo3(
        signature = (operations = None, *, shredder = false, en_passant = NamesEnPassant::IfLegal, promoted = None, **more),
        text_signature = "($self, operations=None, *, shredder=False, en_passant='legal', promoted=None, **more)"
    )]
    fn epd(
        &self,
        operations: Option<&Bound<'_, PyDict>>,
        shredder: bool,
        en_passant: NamesEnPassant,
        promoted: Option<bool>,
        more: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<String> {
        let mut line = self.fen(shredder, en_passant, promoted);
        line.truncate(line.rmatch_indices(' ').nth(1).map_or(line.len(), |(counters, _)| counters));
        for pair in operations.into_iter().chain(more).flat_map(|dict| dict.items()) {
            let (opcode, value): (String, Bound<'_, PyAny>) = pair.extract()?;
            let is_word = opcode.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_word || !opcode.starts_with(|c: char| c.is_ascii_alphabetic()) {
                return Err(value_error(format!(
                    "an opcode is a letter, then letters, digits and underscores, not {opcode:?}"
                )));
            }
            let words = write_operand(&self.now, &opcode, &value)?;
            line += &format!(" {};", [vec![opcode], words].concat().join(" "));
        }
        Ok(line)
    }
}
