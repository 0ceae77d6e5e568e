//! Blame and shrink, called directly.

mod blame;
mod faults;
mod quirks;
mod real_bugs;
mod shared_data;
mod shrink;
mod support;
mod whole_answers;
