//! Tests of the public interface, one module a topic. Everything random is seeded.

mod perft;
