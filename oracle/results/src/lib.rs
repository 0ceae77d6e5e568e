//! What the oracle finds, as the types that every format and rendering is made from.

mod call_difference;
mod calls;
mod cause;
mod check;
pub mod explanation;
mod fields;
mod frame_set;
mod function_counts;
pub mod hunt;
mod ledger;
mod outcome;
pub mod picture;
mod suspect;
mod symptom;
mod tolerance;
pub mod values;

pub use call_difference::CallDifference;
pub use calls::{Call, FunctionList, find_functions, location, our_function_names};
pub use cause::{Cause, Confidence, Example};
pub use check::{Check, Counts, Divergence, Input, Subject, Verdict};
pub use fields::{Difference, Field, Reading};
pub use frame_set::FrameSet;
pub use function_counts::Exercise;
pub use ledger::{CALLS, Fingerprint, Ledger};
pub use outcome::Outcome;
pub use suspect::Suspect;
pub use symptom::{Kind, Symptom};
pub use tolerance::Tolerance;
