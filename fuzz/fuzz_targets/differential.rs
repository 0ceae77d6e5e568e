//! Any frame that differs from retail's.

#![no_main]

use asheron_oracle::hunt::fuzz::{Goal, movement};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| movement(Goal::Divergence, bytes));
