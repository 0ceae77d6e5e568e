//! Playing a case in a patched `physics`, beside the frames of another side.

mod agreement;
mod differences;
mod lockstep;
mod nudge;
mod printing;
mod restart;
mod set_up;
mod spare;
mod tick_differences;
mod verdict;

pub use agreement::{FieldMismatch, Mismatch, Observed, Restart, Rules};
pub(crate) use differences::have_a_common_field;
pub use lockstep::{Excuses, Halt, Replay, recorded_calls};
pub(crate) use nudge::{Nudge, TRIALS};
pub use printing::Printing;
pub use verdict::{FrameVerdict, NO_KNOWN_FIELD, Verdict};
