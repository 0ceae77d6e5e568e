//! A mover that is pinned with nothing in its way.

#![no_main]

use asheron_oracle::hunt::fuzz::{Goal, movement};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| movement(Goal::SlidingNormal, bytes));
