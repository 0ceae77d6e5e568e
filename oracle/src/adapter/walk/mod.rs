//! `oracle adapter check`: a new adapter's way through the protocol, the simplest step first.

mod lessons;
mod steps;

pub use steps::{Verdict, Walk, walk};
