//! An object that is passed through.

#![no_main]

use asheron_fuzz::movement;
use asheron_results::hunt::Goal;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| movement(Goal::PartId, bytes));
libfuzzer_sys::fuzz_mutator!(
    |bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
        asheron_fuzz::mutate_plan(bytes, size, max_size, seed)
    }
);
