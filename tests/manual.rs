//! Runs the Rust examples of the README and the manual as doctests.

#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident $path:literal)+) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )+};
}

pages! {
    readme "../README.md"
    analysis "../docs/analysis.md"
    chess "../docs/chess.md"
    collections "../docs/collections.md"
    cookbook "../docs/cookbook.md"
    editing "../docs/editing.md"
    html "../docs/html.md"
    input "../docs/input.md"
    positions "../docs/positions.md"
    serde "../docs/serde.md"
    tables "../docs/tables.md"
    tutorial "../docs/tutorial.md"
    writing "../docs/writing.md"
}
