//! Games, boards and moves as Python objects.

mod arguments;
mod board;
pub mod board_state;
mod epd;
mod games;
mod legal_moves;
mod moves;
mod piece;
mod place;
mod square_set;
mod tree;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<board::Board>()?;
    module.add_class::<games::Trees>()?;
    module.add_class::<legal_moves::LegalMoveGenerator>()?;
    module.add_class::<moves::Move>()?;
    module.add_class::<piece::Piece>()?;
    module.add_class::<square_set::SquareSet>()?;
    module.add_class::<tree::Tree>()?;
    module.add_function(wrap_pyfunction!(games::read_text, module)?)
}
