//! The README's pictures.
