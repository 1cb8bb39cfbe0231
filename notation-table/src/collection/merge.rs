//! Merges games into trees, and takes trees apart.
