//! Putting an outcome into words.

mod causes;
mod divergence;
mod symptoms;
mod text;
pub(crate) mod values;

pub use text::write_text;
