//! What the oracle finds, as the types that every format and rendering is made from.

pub mod baseline;
mod call_difference;
mod calls;
mod cause;
mod check;
mod diff;
pub mod explanation;
mod fields;
mod frame_results;
mod frame_set;
mod function_counts;
pub mod hunt;
mod object_key;
mod patch;
pub mod picture;
mod read;
mod suspect;
mod symptom;
mod tolerance;
pub mod values;

pub use call_difference::CallDifference;
pub use calls::{Call, FunctionList, find_functions, location, our_function_names};
pub use cause::{Cause, Confidence, Example};
pub use check::{Check, CheckKey, Counts, Divergence, Input, Subject, Verdict};
pub use diff::DiffResult;
pub use fields::{Difference, Field, Reading};
pub use frame_results::{CALLS, Fingerprint, FrameResults};
pub use frame_set::FrameSet;
pub use function_counts::FunctionCounts;
pub use object_key::ObjectKey;
pub use patch::{Patch, Removal};
pub use read::AnyResult;
pub use suspect::Suspect;
pub use symptom::{Kind, Symptom};
pub use tolerance::Tolerance;
