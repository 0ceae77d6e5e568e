mod differences;
mod nudge;

pub use differences::{differences, have_a_common_field, separation};
pub use nudge::{Nudge, TRIALS};
