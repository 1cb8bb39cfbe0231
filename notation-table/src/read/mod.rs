//! Reads tables back into games.
