//! Fresh vectors for one function: its calls in the bundled scenarios, and variations on them.

mod capture;
mod generate;
mod model;
mod outcome;
mod vary;

pub use generate::fresh_vectors;
