//! Games, boards and moves as Python objects.

mod arguments;
mod board;
mod games;
mod moves;
mod pgn;
mod piece;
mod square_set;
mod tree;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<board::Board>()?;
    module.add_class::<games::Trees>()?;
    module.add_class::<board::move_lists::LegalMoveGenerator>()?;
    module.add_class::<board::move_lists::PseudoLegalMoveGenerator>()?;
    module.add_class::<moves::Move>()?;
    module.add_class::<piece::Piece>()?;
    module.add_class::<square_set::SquareSet>()?;
    module.add_class::<tree::Tree>()?;
    module.add_function(wrap_pyfunction!(pgn::ends_with_result, module)?)?;
    module.add_function(wrap_pyfunction!(pgn::first_game_len, module)?)?;
    module.add_function(wrap_pyfunction!(pgn::read_one, module)?)?;
    module.add_function(wrap_pyfunction!(pgn::time_periods, module)?)?;
    module.add_function(wrap_pyfunction!(games::reads_moves, module)?)?;
    module.add_function(wrap_pyfunction!(games::read_text, module)?)
}
