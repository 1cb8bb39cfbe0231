//! A command's scan, with the rules that keep its outputs from destroying its inputs.

mod open;
mod outputs;
mod replace;

pub use self::open::Job;
