//! All that a picture of a divergence needs, so that it can be drawn without the inputs.

mod assemble;
mod frames;
mod scenery;
mod small_case;
mod stand_in;

pub use assemble::{of_causes, of_frame};
