//! All that a picture of a divergence needs, so that it can be drawn without the inputs.

mod assemble;
mod piped;
mod scenery;
mod small_case;
mod space;
mod suspected;
mod view;

pub use assemble::{of_causes, of_frame};
